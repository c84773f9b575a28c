import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @import { Region } from "./region.js" */

/**
 * Reads the AtlasTextures in OUT.sprites, each named by its file.
 * @param {string} path OUT.tres
 */
export function readGodot(path) {
  const folder = path.replace(/\.tres$/, ".sprites");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".tres"))
    .map((file) => region(file.replace(/\.tres$/, ""), load(join(folder, file), "AtlasTexture")));
}

/**
 * Reads the animations of a SpriteFrames, with regions for their frames' textures.
 * @param {string} path
 * @returns {{ name: string, loop: boolean, speed: number, frames: { duration: number, texture: Region }[] }[]}
 */
export function readSpriteFrames(path) {
  return [...load(path, "SpriteFrames").animations].map((animation) => ({
    ...animation,
    frames: [...animation.frames].map((frame) => ({
      ...frame,
      texture: region("", frame.texture),
    })),
  }));
}

/**
 * A text resource's properties. An external resource becomes its path, and `Rect2(...)` an array.
 * @param {string} path @param {string} type
 */
function load(path, type) {
  const [header, ...sections] = readFileSync(path, "utf8").split(/^(?=\[[a-z_]+[ \]])/m);
  assert.ok(header?.startsWith(`[gd_resource type="${type}"`), `${path} should be of type ${type}`);

  const resources = new Map();
  for (const section of sections) {
    const [heading = "", ...assignments] = section.split(/^(?=[\w/]+ = )/m);
    const properties = Object.fromEntries(assignments.map((text) => property(text, resources)));
    if (heading.startsWith("[resource]")) return properties;

    const attribute = (/** @type {string} */ key) =>
      JSON.parse(new RegExp(` ${key}=("(?:[^"\\\\]|\\\\.)*")`).exec(heading)?.[1] ?? "");
    if (heading.startsWith("[sub_resource")) resources.set(`Sub ${attribute("id")}`, properties);
    else resources.set(`Ext ${attribute("id")}`, join(dirname(path), attribute("path")));
  }
  assert.fail(`${path} has no main resource`);
}

/** @param {string} assignment @param {Map<string, unknown>} resources Those defined so far. */
function property(assignment, resources) {
  const [, key, value = ""] = /^(\S+) = (.*)/s.exec(assignment) ?? [];
  const json = value
    .replace(/(Ext|Sub)Resource\("(\w+)"\)/g, (_, kind, id) =>
      JSON.stringify(resources.get(`${kind} ${id}`)),
    )
    .replace(/^\w+\((.*)\)/, "[$1]")
    .replaceAll(': &"', ': "');
  return [key, JSON.parse(json)];
}

/** @param {string} name @param {any} texture @returns {Region} */
function region(name, { atlas, region: rect, margin = [0, 0, 0, 0], ...metadata }) {
  const borders = metadata["metadata/borders"];
  return {
    name,
    page: atlas,
    size: [rect[2] + margin[2], rect[3] + margin[3]],
    rect,
    offset: [margin[0], margin[1]],
    pivot: metadata["metadata/pivot"],
    borders: borders && {
      left: borders[0],
      top: borders[1],
      right: borders[2],
      bottom: borders[3],
    },
  };
}
