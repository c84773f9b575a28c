// Reads the mip levels of block and Basis pages out of KTX2, KTX 1 and DDS files.

import { KTX, parseDDS } from "pixi.js";
import { transcode } from "./transcoder.js";

/** @import { TEXTURE_FORMATS } from "pixi.js" */
/** @import { KTX2Container } from "ktx-parse" */
/** @import { BlockFormat } from "./encodings.js" */

/**
 * What the GPU is given. `resource` holds the levels, the largest first.
 * @typedef {{ format: TEXTURE_FORMATS, width: number, height: number, resource: Uint8Array[] }} Levels
 */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const ZSTANDARD = 2;

/**
 * Parses a KTX2 file. The parser is fetched on first use, so that other games do not pay for it.
 * @param {Bytes} bytes
 * @returns {Promise<KTX2Container>}
 */
export async function parseKtx2(bytes) {
  const { read } = await import("ktx-parse");
  return orDamaged(() => read(bytes));
}

/**
 * @param {Bytes} bytes
 * @param {BlockFormat | undefined} blocks The page's block format, or none for Basis.
 * @returns {Promise<Levels>}
 */
export async function readLevels(bytes, blocks) {
  if (!blocks) {
    // The transcoder does not say what is wrong with a file.
    await parseKtx2(bytes);
    return transcode(bytes);
  }
  const { width, height, resource } = await readBlocks(bytes, blocks.format);
  // WebGL would draw black for a level of the wrong length, and throw nothing.
  for (const [level, { length }] of resource.entries()) {
    const across = (/** @type {number} */ texels) =>
      Math.ceil((texels >> level || 1) / blocks.side);
    if (length !== across(width) * across(height) * blocks.bytes) throw damaged();
  }
  return { format: blocks.format, width, height, resource };
}

/** @param {Bytes} bytes @param {TEXTURE_FORMATS} format */
async function readBlocks(bytes, format) {
  const magic = String.fromCharCode(...bytes.subarray(0, 7));
  if (magic.startsWith("DDS ")) return orDamaged(() => readDds(bytes, format));
  if (magic.endsWith("KTX 11")) return orDamaged(() => readKtx1(bytes));

  const { pixelWidth, pixelHeight, levels, supercompressionScheme } = await parseKtx2(bytes);
  let resource = levels.map(({ levelData }) => levelData);
  if (supercompressionScheme === ZSTANDARD) {
    const { decompress } = await import("fzstd");
    resource = orDamaged(() => resource.map((level) => /** @type {Bytes} */ (decompress(level))));
  }
  return { width: pixelWidth, height: pixelHeight, resource };
}

/** @param {Bytes} bytes @param {TEXTURE_FORMATS} format */
function readDds(bytes, format) {
  const formats = /** @type {TEXTURE_FORMATS[]} */ ([format, `${format}-srgb`]);
  return /** @type {Levels} */ (parseDDS(bytes.slice().buffer, formats));
}

/** Pixi's own parser miscounts the bytes of 6x6 blocks. @param {Bytes} bytes */
function readKtx1(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (/** @type {number} */ offset) => view.getUint32(offset, true);
  const resource = [];
  let offset = KTX.FILE_HEADER_SIZE + word(KTX.FIELDS.BYTES_OF_KEY_VALUE_DATA);
  do {
    const end = offset + 4 + word(offset);
    resource.push(bytes.subarray(offset + 4, end));
    offset = end;
  } while (resource.length < word(KTX.FIELDS.NUMBER_OF_MIPMAP_LEVELS));
  return { width: word(KTX.FIELDS.PIXEL_WIDTH), height: word(KTX.FIELDS.PIXEL_HEIGHT), resource };
}

/** @template T @param {() => T} parse */
function orDamaged(parse) {
  try {
    return parse();
  } catch (cause) {
    throw damaged(cause);
  }
}

/** @param {unknown} [cause] */
export function damaged(cause) {
  const remedy = "Pack the atlas again, and check that the server sends the file unchanged";
  return new Error(`It is damaged, or is another kind of file. ${remedy}`, { cause });
}
