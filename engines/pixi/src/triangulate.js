// A GPU rounds a corner that lies on another quad's edge to just off that edge, and pixels between
// the two are dropped or drawn twice. That cannot happen if the edge has the same vertex.

/** @import { Mesh, Pair, Piece, Rect } from "./manifest.js" */

/** Corners are snapped, since one quad's `x + width` may round past the next one's `x`. */
const STEPS_A_PIXEL = 256;

/**
 * Each of a sprite's pieces with triangles on the canvas that leave no cracks between them.
 * @param {Piece[]} pieces
 * @returns {{ piece: Piece, mesh: Mesh }[]}
 */
export function triangulate(pieces) {
  const [columns, rows] = [new Lines(), new Lines()];
  for (const piece of pieces.filter((piece) => !piece.mesh)) {
    const { left, top, right, bottom } = edges(piece.canvas);
    for (const x of [left, right]) columns.add(x, top, bottom);
    for (const y of [top, bottom]) rows.add(y, left, right);
  }
  return pieces.map((piece) => ({ piece, mesh: piece.mesh ?? fill(piece.canvas, columns, rows) }));
}

/** Parallel lines, each with the places along it where some quad has a corner. */
class Lines {
  /** @type {Map<number, Set<number>>} */
  #corners = new Map();

  /** @param {number} line @param {number} start @param {number} end */
  add(line, start, end) {
    this.#corners.set(line, (this.#corners.get(line) ?? new Set()).add(start).add(end));
  }

  /**
   * The corners met on the way from `start` up to, but not at, `end`.
   * @param {number} line @param {number} start @param {number} end
   */
  walk(line, start, end) {
    const way = Math.sign(end - start);
    return [...(this.#corners.get(line) ?? [])]
      .filter((place) => (place - start) * way >= 0 && (end - place) * way > 0)
      .sort((a, b) => (a - b) * way);
  }
}

/** @param {Rect} rect */
function edges([x, y, width, height]) {
  const snap = (/** @type {number} */ edge) => Math.round(edge * STEPS_A_PIXEL) / STEPS_A_PIXEL;
  return { left: snap(x), top: snap(y), right: snap(x + width), bottom: snap(y + height) };
}

/**
 * @param {Rect} quad @param {Lines} columns @param {Lines} rows
 * @returns {Mesh}
 */
function fill(quad, columns, rows) {
  const { left, top, right, bottom } = edges(quad);
  if (left === right || top === bottom) return { vertices: [], triangles: [] };

  const outline = /** @type {Pair[]} */ ([
    ...rows.walk(top, left, right).map((x) => [x, top]),
    ...columns.walk(right, top, bottom).map((y) => [right, y]),
    ...rows.walk(bottom, right, left).map((x) => [x, bottom]),
    ...columns.walk(left, bottom, top).map((y) => [left, y]),
  ]);
  const count = outline.length;
  if (count === 4)
    return {
      vertices: outline,
      triangles: [
        [0, 1, 2],
        [0, 2, 3],
      ],
    };

  // A fan from a corner would have flat triangles along that corner's edges.
  return {
    vertices: [...outline, [(left + right) / 2, (top + bottom) / 2]],
    triangles: outline.map((_, index) => [count, index, (index + 1) % count]),
  };
}
