/** @import { TextureSource, TextureSourceOptions } from "pixi.js" */
/** @import { Bytes } from "./containers.js" */
/**
 * @typedef {object} PageFile
 * @property {string} name
 * @property {Bytes} bytes
 * @property {string} encoding
 * @property {"straight" | "premultiplied" | "data"} alpha `data` must never be premultiplied.
 * @property {number} [mips] How many levels to make below a plain image.
 */
/**
 * @param {PageFile} file
 * @param {TextureSourceOptions} [options] The game's own.
 * @returns {Promise<TextureSource>}
 */
export function createSource(file: PageFile, options?: TextureSourceOptions): Promise<TextureSource>;
export type PageFile = {
    name: string;
    bytes: Bytes;
    encoding: string;
    /**
     * `data` must never be premultiplied.
     */
    alpha: "straight" | "premultiplied" | "data";
    /**
     * How many levels to make below a plain image.
     */
    mips?: number | undefined;
};
import type { TextureSourceOptions } from "pixi.js";
import type { TextureSource } from "pixi.js";
import type { Bytes } from "./containers.js";
