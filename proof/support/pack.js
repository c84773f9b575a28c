import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Picture } from "./picture.js";

/** @import { Art } from "./art.js" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MARQUETRY = resolve(process.env.MARQUETRY ?? join(ROOT, "target/debug/marquetry"));

/** Holds all that a test file writes. */
export const SCRATCH = mkdtempSync(join(tmpdir(), "marquetry-proof-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

/**
 * Packs pictures with the real command, and gives the output's path. They lie in `art` beside it.
 * @param {Art | string} input Pictures, or the path of a file.
 * @param {string} output A file name.
 * @param {string[]} flags
 */
export function pack(input, output, ...flags) {
  const folder = mkdtempSync(join(SCRATCH, "pack-"));
  const path = join(folder, output);
  const art = typeof input === "string" ? input : save(input, join(folder, "art"));
  execFileSync(MARQUETRY, ["pack", art, "-o", path, "--effort", "fast", ...flags], {
    stdio: "pipe",
  });
  return path;
}

/**
 * The sprites as `marquetry unpack` redraws them, and the folder that it wrote them to.
 * @param {string} atlas @param {Art} art The sources, for their names.
 * @param {string[]} flags
 */
export function unpack(atlas, art, ...flags) {
  const folder = mkdtempSync(join(SCRATCH, "unpack-"));
  execFileSync(MARQUETRY, ["unpack", atlas, "-o", folder, ...flags], { stdio: "pipe" });
  const read = (/** @type {string} */ name) =>
    Picture.decode(readFileSync(join(folder, `${name}.png`)));
  return { folder, art: Object.fromEntries(Object.keys(art).map((name) => [name, read(name)])) };
}

/** @param {Art} art @param {string} folder */
export function save(art, folder) {
  for (const [name, picture] of Object.entries(art)) {
    const path = join(folder, `${name}.png`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, picture.encode());
  }
  return folder;
}

/** @param {string} path */
export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}
