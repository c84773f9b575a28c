/**
 * Takes over from Pixi's JSON loader when what it has read is a manifest.
 * @type {LoaderParser}
 */
export const manifestLoader: LoaderParser;
/** @type {LoaderParser} */
export const bundleLoader: LoaderParser;
/**
 * Loads the KTX2 pages of `--format pixi`, since Pixi's own loader knows only Basis and fetches its
 * transcoder from a CDN. Files that other tools wrote are left to that loader.
 * @type {LoaderParser}
 */
export const ktx2Loader: LoaderParser;
/**
 * What `Assets.load` takes as an atlas's `data`.
 */
export type AtlasOptions = {
    /**
     * The encodings to pick from, the best first.
     */
    encoding?: string | string[] | undefined;
    textureOptions?: TextureSourceOptions<any> | undefined;
};
import type { LoaderParser } from "pixi.js";
import type { TextureSourceOptions } from "pixi.js";
