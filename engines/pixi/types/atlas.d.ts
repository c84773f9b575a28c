/** @import { MeshGeometry, Texture } from "pixi.js" */
/** @import { Manifest } from "./manifest.js" */
/** A manifest with its pages as textures. `Assets.load` gives one. */
export class Atlas {
    /**
     * @param {Manifest} manifest
     * @param {Record<string, Texture>[]} pages Each page's textures, by the name of their map.
     */
    constructor(manifest: Manifest, pages: Record<string, Texture>[]);
    /** @readonly */
    readonly manifest: Manifest;
    /** @readonly */
    readonly pages: Record<string, Texture<import("pixi.js").TextureSource<any>>>[];
    /**
     * A sprite's triangles about its pivot, by the index of their page, for drawing with a shader of
     * your own. They are built once, and belong to the atlas.
     * @param {string} name
     * @returns {ReadonlyMap<number, MeshGeometry>}
     */
    geometry(name: string): ReadonlyMap<number, MeshGeometry>;
    /** Frees the textures and geometry. `Assets.unload` calls it. */
    destroy(): void;
    #private;
}
import type { Manifest } from "./manifest.js";
import type { Texture } from "pixi.js";
import type { MeshGeometry } from "pixi.js";
