// Decodes pages with other code than ours: ktx-parse, fzstd, texture2ddecoder, Pillow and the Basis
// transcoder of three.js.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { decompress } from "fzstd";
import * as ktx from "ktx-parse";
import { ROOT } from "../support/pack.js";

/** Each block format's decoder, block, and numbers in Vulkan (linear, sRGB) and OpenGL. */
const BLOCKS = [
  { decoder: "bc1", vk: [133, 134], gl: 0x83f1 },
  { decoder: "bc3", vk: [137, 138], gl: 0x83f3 },
  { decoder: "bc5", vk: [141], gl: 0x8dbd },
  { decoder: "bc7", vk: [145, 146], gl: 0x8e8c },
  { decoder: "etc2a8", vk: [151, 152], gl: 0x9278 },
  { decoder: "eacrg", vk: [155], gl: 0x9272 },
  { decoder: "astc", block: [4, 4], vk: [157, 158], gl: 0x93b0 },
  { decoder: "astc", block: [6, 6], vk: [165, 166], gl: 0x93b4 },
  { decoder: "astc", block: [8, 8], vk: [171, 172], gl: 0x93b7 },
];

/**
 * RGBA bytes from a file that Pillow knows, or from bare blocks of the given format and size.
 * @param {Uint8Array} input @param {(string | number)[]} format
 */
export function decode(input, ...format) {
  const script = join(ROOT, "proof/readers/decode_page.py");
  return execFileSync("python3", [script, ...format.map(String)], { input });
}

/**
 * The RGBA bytes of a page's largest level, going only by what the file says of itself.
 * @param {string} path
 * @returns {Promise<Uint8Array>}
 */
export async function decodePage(path) {
  const file = readFileSync(path);
  if (path.endsWith(".ktx2")) return decodeKtx2(file);
  return path.endsWith(".ktx") ? decodeKtx1(file) : decode(file);
}

/** @param {Buffer} file */
function decodeKtx2(file) {
  const { vkFormat, pixelWidth, pixelHeight, levels, supercompressionScheme } = ktx.read(file);
  if (vkFormat === ktx.VK_FORMAT_UNDEFINED) return transcode(file);
  const format =
    BLOCKS.find(({ vk }) => vk.includes(vkFormat)) ?? assert.fail(`format ${vkFormat}`);
  const [largest] = levels.map(({ levelData, uncompressedByteLength }) => {
    const isZstd = supercompressionScheme === ktx.KHR_SUPERCOMPRESSION_ZSTD;
    const blocks = isZstd ? decompress(levelData) : levelData;
    assert.equal(blocks.length, uncompressedByteLength);
    return blocks;
  });
  assert.ok(largest);
  return decode(largest, format.decoder, pixelWidth, pixelHeight, ...(format.block ?? []));
}

/** @param {Buffer} file */
function decodeKtx1(file) {
  assert.equal(file.toString("latin1", 0, 12), "\xabKTX 11\xbb\r\n\x1a\n");
  const word = (/** @type {number} */ offset) => file.readUInt32LE(offset);
  const format = BLOCKS.find(({ gl }) => gl === word(28)) ?? assert.fail(`format ${word(28)}`);
  const start = 64 + word(60);
  const largest = file.subarray(start + 4, start + 4 + word(start));
  return decode(largest, format.decoder, word(36), word(40), ...(format.block ?? []));
}

/** @type {Promise<any> | undefined} */
let transcoder;

/** @param {Buffer} file */
async function transcode(file) {
  const basis = await (transcoder ??= startTranscoder());
  const texture = new basis.KTX2File(file);
  assert.ok(texture.isValid() && texture.startTranscoding(), "the transcoder should take the file");
  const RGBA32 = 13;
  const pixels = new Uint8Array(texture.getImageTranscodedSizeInBytes(0, 0, 0, RGBA32));
  assert.ok(texture.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1));
  texture.delete();
  return pixels;
}

/** The transcoder is a CommonJS script inside a package of ES modules, so Node cannot import it. */
async function startTranscoder() {
  const folder = join(ROOT, "node_modules/three/examples/jsm/libs/basis");
  const script = `${readFileSync(join(folder, "basis_transcoder.js"))}; return BASIS;`;
  const start = compileFunction(script, ["require", "__dirname"])(
    createRequire(import.meta.url),
    folder,
  );
  const basis = await start();
  basis.initializeBasis();
  return basis;
}
