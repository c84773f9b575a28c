import assert from "node:assert/strict";
import { PNG } from "pngjs";

/** @typedef {[x: number, y: number]} Pair */
/** @typedef {[r: number, g: number, b: number, a: number]} Color */

/** @type {Color} */
export const CLEAR = [0, 0, 0, 0];

/** Pixels with straight alpha. */
export class Picture {
  /** @param {Pair} size @param {Uint8Array} data */
  constructor(size, data) {
    this.size = size;
    this.data = data;
  }

  /** @param {Pair} size @param {(x: number, y: number) => number[]} colorAt */
  static paint([width, height], colorAt) {
    const data = new Uint8Array(width * height * 4);
    for (const [x, y] of pixelsOf([width, height])) {
      data.set(colorAt(x, y).map(Math.round), (y * width + x) * 4);
    }
    return new Picture([width, height], data);
  }

  /** @param {Buffer} png */
  static decode(png) {
    const { width, height, data } = PNG.sync.read(png);
    return new Picture([width, height], data);
  }

  encode() {
    const png = new PNG({ width: this.size[0], height: this.size[1] });
    png.data.set(this.data);
    return PNG.sync.write(png);
  }

  /**
   * The pixel that holds a point. All is clear outside.
   * @param {number} x @param {number} y
   * @returns {Color}
   */
  at(x, y) {
    const [width, height] = this.size;
    if (x < 0 || y < 0 || x >= width || y >= height) return CLEAR;
    const start = (Math.floor(y) * width + Math.floor(x)) * 4;
    const level = (/** @type {number} */ channel) => this.data[start + channel] ?? 0;
    return level(3) === 0 ? CLEAR : [level(0), level(1), level(2), level(3)];
  }
}

/** @param {Pair} size @returns {Generator<Pair>} */
export function* pixelsOf([width, height]) {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) yield [x, y];
}

/** The largest difference in any channel. @param {number[]} a @param {number[]} b */
export function distance(a, b) {
  return Math.max(...a.map((level, channel) => Math.abs(level - (b[channel] ?? NaN))));
}

/**
 * @param {Picture} found
 * @param {Picture} expected
 * @param {string} what
 * @param {number} [tolerance] In levels.
 */
export function assertSame(found, expected, what, tolerance = 0) {
  assert.deepEqual(found.size, expected.size, `the size of ${what}`);
  for (const [x, y] of pixelsOf(expected.size)) {
    const [is, should] = [found.at(x, y), expected.at(x, y)];
    if (distance(is, should) > tolerance)
      assert.fail(`${what} has (${is}) at ${x},${y}, not (${should})`);
  }
}
