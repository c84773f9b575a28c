import assert from "node:assert/strict";
import { distance, pixelsOf } from "./picture.js";
import { overBackdrop } from "./scene.js";

/** @import { Picture } from "./picture.js" */

/** The rasteriser snaps vertices, which moves samples a little. A crack is off by 30 or more. */
const TOLERANCE = 6;

/**
 * Asserts that the inside of a transformed sprite is its source, filtered bilinearly.
 * @param {Picture} screenshot
 * @param {Picture} source
 * @param {{ x: number, y: number, rotation: number, scale: number }} transform
 */
export function assertSeamless(screenshot, source, { x: left, y: top, rotation, scale }) {
  const [cos, sin] = [Math.cos(rotation) / scale, Math.sin(rotation) / scale];
  let compared = 0;
  for (const [x, y] of pixelsOf(screenshot.size)) {
    const [dx, dy] = [x + 0.5 - left, y + 0.5 - top];
    const expected = filter(source, dx * cos + dy * sin - 0.5, dy * cos - dx * sin - 0.5);
    if (!expected) continue;
    compared++;
    const found = screenshot.at(x, y);
    if (distance(found, expected) > TOLERANCE) {
      assert.fail(
        `(${found}) at ${x},${y}, not (${expected.map(Math.round)}), when turned by ${rotation}`,
      );
    }
  }
  assert.ok(compared > 10_000, "the sprite should be on the stage");
}

/**
 * The blend of four pixels over the backdrop, unless one is clear: a mesh may end there.
 * @param {Picture} source @param {number} x @param {number} y
 */
function filter(source, x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  let sum = [0, 0, 0, 0];
  for (const [right, down] of pixelsOf([2, 2])) {
    const color = source.at(column + right, row + down);
    if (color[3] === 0) return undefined;
    const weight = (1 - Math.abs(column + right - x)) * (1 - Math.abs(row + down - y));
    sum = overBackdrop(color).map((level, channel) => (sum[channel] ?? NaN) + level * weight);
  }
  return sum;
}
