/**
 * Takes over from Pixi's JSON loader when what it has read is a manifest.
 * @type {LoaderParser}
 */
export const manifestLoader: LoaderParser;
/** @type {LoaderParser} */
export const bundleLoader: LoaderParser;
import type { LoaderParser } from "pixi.js";
