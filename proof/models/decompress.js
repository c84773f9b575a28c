// Undoes meshopt with its own decoder, since the validator does not look into compressed data.

import { writeFileSync } from "node:fs";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { Model } from "./model.js";

const MESHOPT = "EXT_meshopt_compression";

/** @param {Buffer} bytes @param {number} [filling] */
function padded(bytes, filling = 0) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filling)]);
}

/** The same model with plain buffer views, in a file beside it. @param {Model} model */
export async function decompressed(model) {
  await MeshoptDecoder.ready;
  const json = structuredClone(model.json);
  const blocks = [];
  let length = 0;
  for (const view of json.bufferViews) {
    const packed = view.extensions?.[MESHOPT];
    const { byteOffset = 0, byteLength } = packed ?? view;
    const stored = model.chunk.subarray(byteOffset, byteOffset + byteLength);
    const plain = packed ? Buffer.alloc(view.byteLength) : stored;
    if (packed) {
      const { count, byteStride, mode, filter } = packed;
      MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, stored, mode, filter);
    }
    Object.assign(view, { buffer: 0, byteOffset: length, extensions: undefined });
    blocks.push(padded(plain));
    length += padded(plain).length;
  }
  json.buffers = [{ byteLength: length }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) {
    const left = json[list]?.filter((/** @type {string} */ name) => name !== MESHOPT);
    json[list] = left?.length ? left : undefined;
  }
  const text = padded(Buffer.from(JSON.stringify(json)), 0x20);
  const word = (/** @type {number} */ number) => Buffer.from(Uint32Array.of(number).buffer);
  const head = [Buffer.from("glTF"), word(2), word(28 + text.length + length)];
  const chunks = [word(text.length), Buffer.from("JSON"), text, word(length), Buffer.from("BIN\0")];
  writeFileSync(`${model.path}.plain.glb`, Buffer.concat([...head, ...chunks, ...blocks]));
  return new Model(`${model.path}.plain.glb`);
}
