// Lays sprites out on the stage, and judges a screenshot of it.

import { PIVOT, source } from "./art.js";
import { assertSame, Picture } from "./picture.js";
import { BACKDROP, STAGE } from "./stage.js";

/** @import { Art } from "./art.js" */
/** @import { Color } from "./picture.js" */

const CELL = 128;
/** Clear space round each sprite, where anything drawn beyond its canvas shows. */
const MARGIN = 8;
/** Premultiplying and blending each round once. */
const ROUNDING = 2;

/** @param {number} index */
function cell(index) {
  const columns = STAGE.width / CELL;
  return { left: (index % columns) * CELL, top: Math.floor(index / columns) * CELL };
}

/**
 * Gives each sprite a cell of its own.
 * @param {Art} art
 * @param {{ pivots?: boolean }} [options] Whether the engine places `pivoted` by its pivot.
 */
export function layOut(art, { pivots = true } = {}) {
  return Object.keys(art).map((name, index) => {
    const { left, top } = cell(index);
    const [x, y] = pivots && name === "pivoted" ? PIVOT : [0, 0];
    return { name, x: left + MARGIN + x, y: top + MARGIN + y };
  });
}

/** @param {Color} color */
export function overBackdrop(color) {
  const alpha = color[3] / 255;
  return [
    ...BACKDROP.map((behind, channel) => behind + ((color[channel] ?? NaN) - behind) * alpha),
    255,
  ];
}

/**
 * Asserts that each cell holds its source and nothing else.
 * @param {Picture} screenshot @param {Art} art
 * @param {number} [decoding] By how many levels two decoders of a lossy page may differ.
 */
export function assertDrawn(screenshot, art, decoding = 0) {
  for (const [index, name] of Object.keys(art).entries()) {
    const [{ left, top }, picture] = [cell(index), source(art, name)];
    const found = Picture.paint([CELL, CELL], (x, y) => screenshot.at(left + x, top + y));
    const expected = Picture.paint([CELL, CELL], (x, y) =>
      overBackdrop(picture.at(x - MARGIN, y - MARGIN)),
    );
    assertSame(found, expected, `the cell of ${name}`, ROUNDING + decoding);
  }
}
