import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readPages } from "./xml.js";

/** @import { Element } from "@xmldom/xmldom" */
/** @import { Region } from "./region.js" */

/** @param {string} path */
export function readCocos(path) {
  return readPages(path).flatMap((plist) => {
    const [{ frames, metadata }] = values(plist);
    assert.equal(metadata.format, 3);
    const page = join(dirname(path), metadata.textureFileName);
    return Object.entries(frames).map(([name, frame]) => region(name, frame, page));
  });
}

/** The plist values inside an element. @param {Element} parent @returns {any[]} */
function values(parent) {
  return [...parent.children].map((element) => {
    switch (element.tagName) {
      case "dict":
        return Object.fromEntries(chunks(values(element), 2));
      case "array":
        return values(element);
      case "true":
      case "false":
        return element.tagName === "true";
      case "integer":
      case "real":
        return Number(element.textContent);
      default:
        return element.textContent;
    }
  });
}

/** @param {unknown[]} list @param {number} length @returns {any[]} */
function chunks(list, length) {
  return Array.from({ length: list.length / length }, (_, index) =>
    list.slice(index * length, (index + 1) * length),
  );
}

/** Reads `{1,2}` and `{{1,2},{3,4}}`. @param {string} text */
function braces(text) {
  return JSON.parse(text.replaceAll("{", "[").replaceAll("}", "]")).flat();
}

/** @param {string} name @param {any} frame @param {string} page @returns {Region} */
function region(name, frame, page) {
  assert.ok(Array.isArray(frame.aliases), "Cocos reads the aliases without looking for them");
  const [x, y] = braces(frame.textureRect);
  const [width, height] = braces(frame.spriteSize);
  const [fullWidth, fullHeight] = braces(frame.spriteSourceSize);
  const [right, up] = braces(frame.spriteOffset);
  const anchor = frame.anchor && braces(frame.anchor);
  const list = (/** @type {string} */ key, /** @type {number} */ length) =>
    chunks(frame[key].split(" ").map(Number), length);
  return {
    name,
    page,
    size: [fullWidth, fullHeight],
    rect: [x, y, width, height],
    offset: [(fullWidth - width) / 2 + right, (fullHeight - height) / 2 - up],
    turned: frame.textureRotated ? "clockwise" : undefined,
    mesh: frame.vertices && {
      vertices: list("vertices", 2),
      uvs: list("verticesUV", 2),
      triangles: list("triangles", 3),
    },
    pivot: anchor && [anchor[0] * fullWidth, (1 - anchor[1]) * fullHeight],
  };
}
