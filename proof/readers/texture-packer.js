// TexturePacker's JSON, and the dialects of PixiJS and Phaser.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readJson } from "../support/pack.js";

/** @import { Region } from "./region.js" */

/** @param {string} path */
export function readJsonHash(path) {
  return sheets(path).flatMap(({ frames, meta }) =>
    Object.entries(frames).map(([filename, frame]) =>
      region(path, meta.image, { ...frame, filename }),
    ),
  );
}

/** @param {string} path */
export function readJsonArray(path) {
  return sheets(path).flatMap(({ frames, meta }) =>
    [...frames].map((frame) => region(path, meta.image, frame)),
  );
}

/** @param {string} path */
export function readMultiAtlas(path) {
  return [...readJson(path).textures].flatMap(({ frames, image }) =>
    [...frames].map((frame) => region(path, image, frame)),
  );
}

/** @param {string} path */
function sheets(path) {
  const first = readJson(path);
  const others = [...(first.meta.related_multi_packs ?? [])];
  return [first, ...others.map((file) => readJson(join(dirname(path), file)))];
}

/** @param {string} path @param {string} image @param {any} entry @returns {Region} */
function region(path, image, entry) {
  const { frame, sourceSize, spriteSourceSize, pivot, vertices, verticesUV, triangles } = entry;
  assert.deepEqual([spriteSourceSize.w, spriteSourceSize.h], [frame.w, frame.h]);
  return {
    name: entry.filename,
    page: join(dirname(path), image),
    size: entry.trimmed ? [sourceSize.w, sourceSize.h] : [frame.w, frame.h],
    rect: [frame.x, frame.y, frame.w, frame.h],
    offset: entry.trimmed ? [spriteSourceSize.x, spriteSourceSize.y] : [0, 0],
    turned: entry.rotated ? "clockwise" : undefined,
    mesh: vertices && { vertices, uvs: verticesUV, triangles },
    pivot: pivot && [pivot.x * sourceSize.w, pivot.y * sourceSize.h],
    borders: entry.borders,
  };
}
