/** @import { Manifest, Pair, Piece, Sprite } from "./manifest.js" */
/**
 * A sprite's triangles about its pivot, in the sources' pixels, by the index of their page.
 * @param {Manifest} manifest
 * @param {Sprite} sprite
 * @returns {Map<number, MeshGeometry>}
 */
export function buildGeometry({ pages, scale }: Manifest, { name, pieces, pivot }: Sprite): Map<number, MeshGeometry>;
import type { Manifest } from "./manifest.js";
import type { Sprite } from "./manifest.js";
import { MeshGeometry } from "pixi.js";
