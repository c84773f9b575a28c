/**
 * A map's encoding, as `--texture` spells it. The manifest states none for lossless images.
 * @param {ImageSet} set @param {string} map
 */
export function encodingOf({ images, encodings }: ImageSet, map: string): string;
/**
 * Picks one of a page's sets of images: block formats that the device samples, else Basis, else
 * plain images.
 * @param {ImageSet[]} sets
 * @param {string[]} [wanted] The encodings to pick from instead, the best first.
 * @returns {Promise<{ index: number, encoding: string }>}
 */
export function chooseSet(sets: ImageSet[], wanted?: string[]): Promise<{
    index: number;
    encoding: string;
}>;
/** @param {string} encoding */
export function canUse(encoding: string): Promise<boolean>;
/** @import { TEXTURE_FORMATS } from "pixi.js" */
/** @import { ImageSet } from "./manifest.js" */
/**
 * @typedef {object} BlockFormat
 * @property {TEXTURE_FORMATS} format Never an sRGB one, since Pixi blends colours as they are stored.
 * @property {number[]} vkFormats The numbers that KTX2 has for it.
 * @property {number} side Of a block, in texels.
 * @property {number} bytes Of a block.
 */
/**
 * `eac_rg`, the normal map of `etc2`, is left out: Pixi uploads it to WebGL as signed.
 * @type {ReadonlyMap<string, BlockFormat>}
 */
export const BLOCK_FORMATS: ReadonlyMap<string, BlockFormat>;
export const BASIS: string[];
export const PLAIN: string[];
export type BlockFormat = {
    /**
     * Never an sRGB one, since Pixi blends colours as they are stored.
     */
    format: TEXTURE_FORMATS;
    /**
     * The numbers that KTX2 has for it.
     */
    vkFormats: number[];
    /**
     * Of a block, in texels.
     */
    side: number;
    /**
     * Of a block.
     */
    bytes: number;
};
import type { ImageSet } from "./manifest.js";
import type { TEXTURE_FORMATS } from "pixi.js";
