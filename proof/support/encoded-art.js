// Sources for the tests of page encodings.

import { source, SPRITES } from "./art.js";
import { CLEAR, Picture } from "./picture.js";

/** @import { Art } from "./art.js" */

/**
 * By how many levels the GPU's texels may differ from those of `unpack`. ASTC leaves its rounding to
 * the decoder. ETC1S is compressed a second time for the GPU, so it is exact only as plain RGBA.
 * @type {Record<string, number>}
 */
export const DECODING = { "astc-4x4": 1, "astc-6x6": 1, "astc-8x8": 1, uastc: 1, etc1s: 30 };

/** Trimmed and translucent sprites, which need several pages of `PAGES`. @type {Art} */
export const SOFT = Object.fromEntries(
  ["full", "pivoted", "large", "larger", "largest"].map((name) => [name, source(SPRITES, name)]),
);
export const PAGES = ["--max-size", "128", "--pivot", "pivoted=7,30px"];

/** For JPEG. @type {Art} */
export const OPAQUE = Object.fromEntries(
  [0, 1].map((index) => [
    `wall-${"ab"[index]}`,
    Picture.paint([100, 90 - index], (x, y) => [40 + 2 * x, 240 - 2 * y, 90 + 70 * index, 255]),
  ]),
);

/** White with a hard edge, which leaves no mark on white unless it has a dark fringe. @type {Art} */
export const DISC = {
  disc: Picture.paint([40, 40], (x, y) =>
    Math.hypot(x - 19, y - 20) < 17 ? [255, 255, 255, 255] : CLEAR,
  ),
};

/** White and black stripes, white first. @param {number} width */
function stripes(width) {
  return Picture.paint([96, 96], (x) => {
    const level = x % (2 * width) < width ? 255 : 0;
    return [level, level, level, 255];
  });
}

/** The narrow stripes are grey from mip level 2 on, and the wide ones from level 4 on. */
export const STRIPES = { narrow: stripes(2), wide: stripes(8) };

/** Shrinks the stripes so that the middle of every pixel lies in the middle of a white one. */
export const SHRUNK_STRIPES = [
  { name: "narrow", x: 0.25, y: 0, scale: 1 / 4 },
  { name: "wide", x: 40.25, y: 0, scale: 1 / 16 },
];

/** What each of `SHRUNK_STRIPES` shows. @param {Picture} screenshot */
export function stripeShades(screenshot) {
  return SHRUNK_STRIPES.map(({ x }) => {
    const [level] = screenshot.at(x + 3, 3);
    return level > 235 ? "white" : level > 100 && level < 210 ? "grey" : `level ${level}`;
  });
}

/** A bust with a soft outline, cut off by the canvas's lower edge, in three expressions. @type {Art} */
export const CHARACTER = Object.fromEntries(
  ["calm", "glad", "sad"].map((name, index) => [
    name,
    Picture.paint([144, 120], (x, y) => {
      const depth = Math.max(42 - Math.hypot(x - 70, y - 48), 80 - Math.hypot(x - 72, y - 160));
      if (depth <= 0) return CLEAR;
      const weave = 45 * Math.sin(x * 0.9 + y * 0.4) * Math.cos(y * 0.7);
      const isMouth = Math.hypot(x - 58 - 11 * index, y - 55) < 7 + 2 * index;
      const color = isMouth
        ? [200, 40 + 60 * index, 60 + weave]
        : [190 + weave, 60 + x, 200 - y - weave / 2];
      return [...color, Math.min(255, 30 + 90 * depth)];
    }),
  ]),
);
