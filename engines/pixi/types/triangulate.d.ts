/**
 * Each of a sprite's pieces with triangles on the canvas that leave no cracks between them.
 * @param {Piece[]} pieces
 * @returns {{ piece: Piece, mesh: Mesh }[]}
 */
export function triangulate(pieces: Piece[]): {
    piece: Piece;
    mesh: Mesh;
}[];
import type { Piece } from "./manifest.js";
import type { Mesh } from "./manifest.js";
