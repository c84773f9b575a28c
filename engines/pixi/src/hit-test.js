import { bisect, memoize } from "./lookup.js";

/** @import { Mesh, Pair, Rect, Sprite } from "./manifest.js" */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Whether a point of the canvas is on the sprite: by its hit mask, or else by its pieces.
 * @param {Sprite} sprite @param {number} x @param {number} y
 */
export function hitTest(sprite, x, y) {
  if (!inRect([0, 0, ...sprite.size], x, y)) return false;
  if (sprite.hit_mask === undefined) {
    const { pieces = [] } = sprite;
    return pieces.some(({ canvas, mesh }) => inRect(canvas, x, y) && (!mesh || inMesh(mesh, x, y)));
  }
  const pixel = Math.floor(y) * sprite.size[0] + Math.floor(x);
  return bisect(runEnds(sprite), (end) => end > pixel) % 2 === 1;
}

/** Where each run of the mask ends. Clear and solid runs alternate, the clear one first. */
const runEnds = memoize((/** @type {Sprite} */ { hit_mask = "" }) => {
  const ends = [];
  let [end, beforeLast, last] = [0, 0, 0];
  for (const difference of decodeVlq(hit_mask)) {
    [beforeLast, last] = [last, beforeLast + difference];
    end += last;
    ends.push(end);
  }
  return ends;
});

/** @param {string} text */
function* decodeVlq(text) {
  let [bits, weight] = [0, 1];
  for (const symbol of text) {
    const digit = DIGITS.indexOf(symbol);
    bits += (digit % 32) * weight;
    weight *= 32;
    if (digit < 32) {
      yield bits % 2 ? (1 - bits) / 2 : bits / 2;
      [bits, weight] = [0, 1];
    }
  }
}

/** @param {Rect} rect @param {number} x @param {number} y */
function inRect([left, top, width, height], x, y) {
  return x >= left && y >= top && x < left + width && y < top + height;
}

/** @param {Mesh} mesh @param {number} x @param {number} y */
function inMesh({ vertices, triangles }, x, y) {
  /** @type {(from: Pair, to: Pair) => number} */
  const side = ([ax, ay], [bx, by]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  return triangles.some((triangle) => {
    const [a, b, c] = /** @type {[Pair, Pair, Pair]} */ (triangle.map((index) => vertices[index]));
    const sides = [side(a, b), side(b, c), side(c, a)];
    return sides.some((side) => side < 0) !== sides.some((side) => side > 0);
  });
}
