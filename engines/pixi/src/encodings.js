// The encodings that pages come in, and the choice among them.

import { getSupportedCompressedTextureFormats } from "pixi.js";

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
export const BLOCK_FORMATS = new Map([
  ["bc1", { format: "bc1-rgba-unorm", vkFormats: [133, 134], side: 4, bytes: 8 }],
  ["bc3", { format: "bc3-rgba-unorm", vkFormats: [137, 138], side: 4, bytes: 16 }],
  ["bc5", { format: "bc5-rg-unorm", vkFormats: [141], side: 4, bytes: 16 }],
  ["bc7", { format: "bc7-rgba-unorm", vkFormats: [145, 146], side: 4, bytes: 16 }],
  ["etc2", { format: "etc2-rgba8unorm", vkFormats: [151, 152], side: 4, bytes: 16 }],
  ["astc-4x4", { format: "astc-4x4-unorm", vkFormats: [157, 158], side: 4, bytes: 16 }],
  ["astc-6x6", { format: "astc-6x6-unorm", vkFormats: [165, 166], side: 6, bytes: 16 }],
  ["astc-8x8", { format: "astc-8x8-unorm", vkFormats: [171, 172], side: 8, bytes: 16 }],
]);
export const BASIS = ["uastc", "etc1s"];
export const PLAIN = ["png", "png8", "webp", "jpeg"];

/**
 * A map's encoding, as `--texture` spells it. The manifest states none for lossless images.
 * @param {ImageSet} set @param {string} map
 */
export function encodingOf({ images, encodings }, map) {
  return encodings?.[map] ?? (/\.webp$/i.test(images[map] ?? "") ? "webp" : "png");
}

/**
 * Picks one of a page's sets of images: block formats that the device samples, else Basis, else
 * plain images.
 * @param {ImageSet[]} sets
 * @param {string[]} [wanted] The encodings to pick from instead, the best first.
 * @returns {Promise<{ index: number, encoding: string }>}
 */
export async function chooseSet(sets, wanted) {
  const offers = sets.map((set, index) => ({
    index,
    encoding: encodingOf(set, "color"),
    maps: Object.keys(set.images).map((map) => encodingOf(set, map)),
  }));
  const ranked = wanted
    ? wanted.flatMap((name) => offers.filter(({ encoding }) => encoding === name))
    : [[...BLOCK_FORMATS.keys()], BASIS, PLAIN].flatMap((family) =>
        offers.filter(({ encoding }) => family.includes(encoding)),
      );
  for (const offer of ranked) {
    if ((await Promise.all(offer.maps.map(canUse))).every(Boolean)) return offer;
  }

  const has = offers.map(({ maps }) => [...new Set(maps)].join(" with ")).join(", ");
  throw new Error(
    wanted && ranked.length === 0
      ? `The atlas has ${has}, but \`encoding\` asks for ${wanted.join(" or ")}. Add that to --texture, or ask for one that it has`
      : wanted
        ? `PixiJS cannot use ${wanted.join(" or ")} on this device. The atlas has ${has}: add another of those to \`encoding\`, or leave the option out`
        : `The atlas has ${has}, which PixiJS cannot use on this device. Add uastc, webp or png to --texture`,
  );
}

/** @param {string} encoding */
export async function canUse(encoding) {
  if (PLAIN.includes(encoding)) return true;
  if (BASIS.includes(encoding)) return "WebAssembly" in globalThis && "Worker" in globalThis;
  const format = BLOCK_FORMATS.get(encoding)?.format;
  return format !== undefined && (await getSupportedCompressedTextureFormats()).includes(format);
}
