// Turns a page's file into a texture source.

import { CompressedSource, ImageSource } from "pixi.js";
import { damaged, readLevels } from "./containers.js";
import { BLOCK_FORMATS, PLAIN } from "./encodings.js";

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
export async function createSource(file, options) {
  const create = PLAIN.includes(file.encoding) ? imageSource : compressedSource;
  try {
    return await create(file, { ...options, label: file.name });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new Error(`${file.name} cannot be loaded. ${reason}`, { cause });
  }
}

/** @param {PageFile} file @param {TextureSourceOptions} options */
async function imageSource({ bytes, alpha, mips = 0 }, options) {
  // WebGL takes a bitmap as it was decoded, and Pixi's own loader would premultiply normals there.
  const resource = await createImageBitmap(new Blob([bytes]), {
    premultiplyAlpha: alpha === "straight" ? "premultiply" : "none",
    colorSpaceConversion: "none",
  }).catch((cause) => Promise.reject(damaged(cause)));
  const alphaMode = alpha === "straight" ? "premultiply-alpha-on-upload" : storedAlphaMode(alpha);
  if (mips === 0) return new ImageSource({ ...options, resource, alphaMode });

  const source = new ImageSource({ autoGenerateMipmaps: true, ...options, resource, alphaMode });
  // Pixi sets the count to that of a full chain as it uploads, but sprites run into each other
  // below the levels that they were packed for.
  let count = source.mipLevelCount;
  return Object.defineProperty(source, "mipLevelCount", {
    get: () => Math.min(count, mips + 1),
    set(value) {
      count = value;
    },
  });
}

/** @param {PageFile} file @param {TextureSourceOptions} options */
async function compressedSource({ bytes, encoding, alpha }, { resolution = 1, ...options }) {
  const source = new CompressedSource({
    ...options,
    ...(await readLevels(bytes, BLOCK_FORMATS.get(encoding))),
    alphaMode: storedAlphaMode(alpha),
    autoGenerateMipmaps: false,
    // The constructor would multiply the size in texels by any other.
    resolution: 1,
  });
  source.resolution = resolution;
  return source;
}

/** @param {PageFile["alpha"]} alpha */
function storedAlphaMode(alpha) {
  return alpha === "premultiplied" ? "premultiplied-alpha" : "no-premultiply-alpha";
}
