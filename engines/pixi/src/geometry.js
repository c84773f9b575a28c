import { MeshGeometry } from "pixi.js";
import { triangulate } from "./triangulate.js";

/** @import { Manifest, Pair, Piece, Sprite } from "./manifest.js" */

/**
 * A sprite's triangles about its pivot, in the sources' pixels, by the index of their page.
 * @param {Manifest} manifest
 * @param {Sprite} sprite
 * @returns {Map<number, MeshGeometry>}
 */
export function buildGeometry({ pages = [], scale = 1 }, { name, pieces = [], pivot = [0, 0] }) {
  /** @type {Map<number, { positions: number[], uvs: number[], indices: number[] }>} */
  const batches = new Map();
  for (const { piece, mesh } of triangulate(pieces)) {
    const size = pages[piece.page]?.size;
    if (!size)
      throw new Error(`A piece of ${JSON.stringify(name)} is on a page that does not exist`);
    const batch = batches.get(piece.page) ?? { positions: [], uvs: [], indices: [] };
    batches.set(piece.page, batch);

    const first = batch.positions.length / 2;
    for (const index of mesh.triangles.flat()) batch.indices.push(first + index);
    for (const vertex of mesh.vertices) {
      const [u, v] = texelAt(piece, vertex);
      batch.positions.push((vertex[0] - pivot[0]) / scale, (vertex[1] - pivot[1]) / scale);
      batch.uvs.push(u / size[0], v / size[1]);
    }
  }

  const geometries = new Map();
  for (const [page, { positions, uvs, indices }] of batches) {
    const geometry = new MeshGeometry({
      positions: new Float32Array(positions),
      uvs: new Float32Array(uvs),
      indices: new Uint32Array(indices),
    });
    // Pixi would transform small meshes on the CPU and large ones on the GPU. The two round
    // differently, which opens cracks between a sprite's pages.
    geometry.batchMode = "batch";
    geometries.set(page, geometry);
  }
  return geometries;
}

/**
 * The point of the page that a point of the canvas shows.
 * @param {Piece} piece
 * @param {Pair} point
 * @returns {Pair}
 */
function texelAt({ canvas, texels, mirrored, turns = 0 }, [x, y]) {
  let [u, v] = [(x - canvas[0]) / canvas[2], (y - canvas[1]) / canvas[3]];
  if (mirrored) u = 1 - u;
  for (let turn = 0; turn < turns % 4; turn++) [u, v] = [1 - v, u];
  return [texels[0] + u * texels[2], texels[1] + v * texels[3]];
}
