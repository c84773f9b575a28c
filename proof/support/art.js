// The sources. No two of their orientations look alike, so any wrong turn or offset shows.

import { CLEAR, Picture } from "./picture.js";

/** @import { Color, Pair } from "./picture.js" */
/** @typedef {Record<string, Picture>} Art Pictures by the name of their sprite. */

/** @type {Pair} */
export const PIVOT = [7, 30];
export const BORDERS = { left: 3, top: 5, right: 7, bottom: 4 };
export const RUN = ["run_1", "run_2", "run_3"];

/** The flags that give the sprites `pivoted` and `panel` their pivot and borders. */
export const MARKUP = [
  "--pivot",
  `pivoted=${PIVOT}px`,
  "--borders",
  `panel=${Object.values(BORDERS)}`,
];

/**
 * A colour unlike its neighbours', and far from the backdrop's.
 * @param {number} seed @param {number} x @param {number} y @param {number} alpha
 * @returns {Color}
 */
function speckle(seed, x, y, alpha) {
  const level = (/** @type {number} */ channel) => {
    const mixed = Math.imul(x * 7919 + y * 104729 + seed * 1299709 + channel, 0x9e3779b1);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) % 40;
  };
  return [200 + level(0), 100 + ((seed * 37) % 100) + level(1), 120 + level(2), alpha];
}

/**
 * A right triangle with a soft slope, inside unequal margins.
 * @param {number} seed @param {Pair} size
 */
function wedge(seed, [width, height]) {
  const [left, top, right, bottom] = [1 + (seed % 3), 5, width - 6, height - 2];
  return Picture.paint([width, height], (x, y) => {
    if (x < left || y < top || x >= right || y >= bottom) return CLEAR;
    const depth = 1.1 - (x - left) / (right - left) - (y - top) / (bottom - top);
    return depth > 0 ? speckle(seed, x, y, Math.min(255, 40 + 600 * depth)) : CLEAR;
  });
}

/** Nine flat patches, which stretch alike under any sampling. @param {Pair} size */
export function panel([width, height]) {
  const { left, top, right, bottom } = BORDERS;
  return Picture.paint([width, height], (x, y) => {
    const column = Number(x >= left) + Number(x >= width - right);
    const row = Number(y >= top) + Number(y >= height - bottom);
    return [90 + 80 * column, 90 + 80 * row, 160, column + row === 0 ? 128 : 255];
  });
}

/** @type {Art} */
export const SPRITES = {
  blank: Picture.paint([9, 13], () => CLEAR),
  dot: Picture.paint([1, 1], () => [250, 200, 150, 255]),
  full: Picture.paint([23, 17], (x, y) => speckle(1, x, y, 30 + 9 * x)),
  panel: panel([21, 15]),
  pivoted: wedge(2, [33, 41]),
  tall: wedge(3, [27, 103]),
  wide: wedge(4, [101, 35]),
  large: wedge(5, [95, 67]),
  larger: wedge(6, [105, 69]),
  largest: wedge(7, [109, 71]),
  twin: wedge(2, [33, 41]),
  ...Object.fromEntries(RUN.map((name, index) => [name, wedge(8 + index, [29, 31])])),
  'say "hi"': wedge(11, [19, 25]),
  "it's <b> & co": wedge(12, [25, 19]),
  "size: 12": wedge(13, [17, 22]),
  "папка/木の葉": wedge(14, [22, 17]),
};

/** Pages that cannot hold all of `SPRITES`. The first kind holds `tall` only if it is turned. */
export const LOW_PAGES = ["--max-size", "112x80"];
export const SMALL_PAGES = ["--max-size", "112"];

/** @type {Art} */
export const LIT = { large: wedge(1, [61, 43]), tall: wedge(2, [27, 55]) };

/** Normal maps for `LIT`, under the suffix `_n`. @type {Art} */
export const NORMALS = Object.fromEntries(
  Object.entries(LIT).map(([name, color]) => [
    `${name}_n`,
    Picture.paint(color.size, (x, y) => [
      40 + ((x * 23) % 170),
      40 + ((y * 31) % 170),
      220,
      color.at(x, y)[3],
    ]),
  ]),
);

/** One translucent body with a flat band, so that a pixel drawn twice shows as a dropped one does. */
const body = Picture.paint([96, 96], (x, y) =>
  y >= 72 ? [210, 160, 140, 150] : speckle(0, x, y, 150),
);

/** Pictures that share most of their pixels. @type {Art} */
export const VARIANTS = {
  blank: Picture.paint([9, 13], () => CLEAR),
  pivoted: wedge(2, [33, 41]),
  ...Object.fromEntries(
    [..."abcd"].map((letter, index) => [
      `face-${letter}`,
      Picture.paint(body.size, (x, y) => {
        const changed = Math.hypot(x - 20 - 17 * index, y - 18 - 11 * index) < 13;
        return changed ? speckle(3 * index + 3, x, y, 150) : body.at(x, y);
      }),
    ]),
  ),
};

/** A body, its mirror image, and a band of it drawn out. @type {Art} */
export const COPIES = {
  body,
  mirrored: Picture.paint(body.size, (x, y) => body.at(95 - x, y)),
  stripes: Picture.paint(body.size, (_, y) => speckle(1, 0, y, 150)),
};

/** @param {Art} art @param {string} name */
export function source(art, name) {
  const picture = art[name];
  if (!picture) throw new Error(`No source is named ${name}`);
  return picture;
}

/** The frames of the animation `run`. @type {Art} */
export const FRAMES = Object.fromEntries(RUN.map((name) => [name, source(SPRITES, name)]));
