/** @import { MeshGeometry, Texture } from "pixi.js" */
/** @import { Manifest } from "./manifest.js" */
/**
 * A manifest with its pages as textures. `Assets.load` gives one, and `loadAtlas` one that knows
 * its names.
 * @template {string} [SpriteName=string]
 * @template {string} [ClipName=string]
 */
export class Atlas<SpriteName extends string = string, ClipName extends string = string> {
    /**
     * @param {Manifest} manifest
     * @param {Record<string, Texture>[]} pages Each page's textures, by the name of their map.
     * @param {string} [encoding]
     */
    constructor(manifest: Manifest, pages: Record<string, Texture>[], encoding?: string);
    /** @readonly */
    readonly manifest: Manifest;
    /** @readonly */
    readonly pages: Record<string, Texture<import("pixi.js").TextureSource<any>>>[];
    /**
     * The encoding that was loaded, as `--texture` spells it.
     * @readonly
     */
    readonly encoding: string | undefined;
    /**
     * The atlas's pixels for each pixel of the sources. The manifest is measured in the former, and
     * geometry and sprites in the latter.
     * @readonly
     */
    readonly scale: number;
    /** The names of the sprites. */
    get sprites(): SpriteName[];
    /** The names of the animations. */
    get animations(): ClipName[];
    /**
     * A sprite's triangles about its pivot, by the index of their page, for drawing with a shader of
     * your own. They are built once, and belong to the atlas.
     * @param {SpriteName} name
     * @returns {ReadonlyMap<number, MeshGeometry>}
     */
    geometry(name: SpriteName): ReadonlyMap<number, MeshGeometry>;
    /** Frees the textures and geometry. `Assets.unload` calls it. */
    destroy(): void;
    #private;
}
import type { Manifest } from "./manifest.js";
import type { Texture } from "pixi.js";
import type { MeshGeometry } from "pixi.js";
