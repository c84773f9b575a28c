// What every reader makes of a sprite, and how that is drawn.

import { readFileSync } from "node:fs";
import { CLEAR, Picture } from "../support/picture.js";

/** @import { Pair } from "../support/picture.js" */

/**
 * @typedef {object} Region
 * @property {string} name
 * @property {string} page The path of its image.
 * @property {Pair} size The untrimmed size.
 * @property {[number, number, number, number]} rect Its corner on the page, and its upright size.
 * @property {Pair} offset Where that goes in the untrimmed size, y down.
 * @property {"clockwise" | "counter-clockwise"} [turned]
 * @property {{ vertices: Pair[], uvs: Pair[], triangles: number[][] }} [mesh]
 * @property {Pair} [pivot] In pixels.
 * @property {{ left: number, top: number, right: number, bottom: number }} [borders]
 */

/** @param {Region} region */
export function redraw(region) {
  const page = Picture.decode(readFileSync(region.page));
  return Picture.paint(region.size, (x, y) => {
    /** @type {Pair} */
    const centre = [x + 0.5, y + 0.5];
    const texel = region.mesh ? throughMesh(region.mesh, centre) : throughRect(region, centre);
    return texel ? page.at(...texel) : CLEAR;
  });
}

/** @param {Region} region @param {Pair} point @returns {Pair | undefined} */
function throughRect({ rect: [left, top, width, height], offset, turned }, point) {
  const [x, y] = [point[0] - offset[0], point[1] - offset[1]];
  if (x < 0 || y < 0 || x > width || y > height) return undefined;
  if (turned === "clockwise") return [left + height - y, top + x];
  if (turned === "counter-clockwise") return [left + y, top + width - x];
  return [left + x, top + y];
}

/** @param {NonNullable<Region["mesh"]>} mesh @param {Pair} point @returns {Pair | undefined} */
function throughMesh({ vertices, uvs, triangles }, point) {
  /** @type {(a: Pair, b: Pair, c: Pair) => number} */
  const area = ([ax, ay], [bx, by], [cx, cy]) => (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  for (const triangle of triangles) {
    const corners = (/** @type {Pair[]} */ list) =>
      /** @type {[Pair, Pair, Pair]} */ (triangle.map((index) => list[index]));
    const [[a, b, c], [p, q, r]] = [corners(vertices), corners(uvs)];
    const whole = area(a, b, c);
    const [u, v, w] = [
      area(point, b, c) / whole,
      area(a, point, c) / whole,
      area(a, b, point) / whole,
    ];
    if (u >= 0 && v >= 0 && w >= 0)
      return [u * p[0] + v * q[0] + w * r[0], u * p[1] + v * q[1] + w * r[1]];
  }
  return undefined;
}
