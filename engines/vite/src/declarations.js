// The file that gives TypeScript the names in each imported atlas.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PREFIX } from "./atlas-job.js";

/** @import { Packed } from "./atlas-job.js" */

const HEAD =
  "// Written by marquetry-vite. Commit it, so that the game type-checks before it has run.\n";

/**
 * Declares one import. The others stay, since the development server packs only those that a page
 * has asked for.
 * @param {string} path
 * @param {string} source
 * @param {Packed} packed
 */
export function updateDeclarations(path, source, packed) {
  const earlier = existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : HEAD;
  if (!earlier.includes("Written by marquetry-vite")) {
    throw new Error(`${path} is in the way; move it, or name another file in the option \`types\``);
  }
  const own = declaration(source, packed);
  const moduleOf = (/** @type {string} */ block) =>
    block.slice(0, block.indexOf("{\n")).replaceAll("'", '"');
  const others = (earlier.match(/^declare module .*?^}\n/gms) ?? []).filter(
    (it) => moduleOf(it) !== moduleOf(own),
  );
  const text = [HEAD, ...[own, ...others].sort()].join("\n");
  if (text === earlier) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** @param {string} source @param {Packed} packed */
function declaration(source, { sprites, animations }) {
  const union = (/** @type {string[]} */ names) =>
    names.map((name) => `\n    | ${quoted(name)}`).join("") || " never";
  return `declare module ${quoted(PREFIX + source)} {
  export type SpriteName =${union(sprites)};
  export type ClipName =${union(animations)};
  const atlas: import("marquetry-vite").ImportedAtlas<SpriteName, ClipName>;
  export default atlas;
}
`;
}

/** JSON leaves two characters as they are that end a line in a regular expression. @param {string} text */
function quoted(text) {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}
