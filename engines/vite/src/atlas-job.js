// One import: packing it, and knowing which files it is made from.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { build } from "./command.js";
import { hash, readHashed } from "./hashed-files.js";

/** @import { HashedFile } from "./hashed-files.js" */

/**
 * @typedef {object} Packed
 * @property {string} main The name of the manifest.
 * @property {Map<string, HashedFile>} files By the names that they would have with no hash.
 * @property {string[]} sprites
 * @property {string[]} animations
 */

/**
 * @typedef {object} Context
 * @property {string} root
 * @property {string} project It need not exist.
 * @property {string} command
 * @property {(message: string) => void} warn
 */

export const PREFIX = "atlas:";

export class AtlasJob {
  #context;
  /** The command's cache, which hides itself from Git. The atlas is packed into it too. */
  #cache;
  /** @type {string[]} */
  #inputs;
  /** @type {Promise<Packed | { error: string }> | undefined} */
  #latest;
  /** @type {Set<string>} */
  #told = new Set();
  /**
   * The last result that was no error, and the one before, which a page may still be fetching.
   * @type {Packed[]}
   */
  served = [];

  /** @param {string} source A path from Vite's root. @param {Context} context */
  constructor(source, context) {
    this.source = source;
    /** Not the path itself, whose extension Vite would heed, and whose dots a browser would. */
    this.moduleId = `\0${PREFIX}${plainName(source)}-${hash(source)}`;
    this.#context = context;
    this.#cache = join(dirname(context.project), ".marquetry");
    this.#inputs = [source];
  }

  /** The result of the last packing, which may still be running. */
  latest() {
    return this.#latest ?? this.pack();
  }

  /** Brings the atlas up to date, once any packing that is running has ended. */
  pack() {
    const run = () => this.#run().catch((error) => ({ error: String(error) }));
    return (this.#latest = this.#latest?.then(run) ?? run());
  }

  /** The project file, and the folders in which a change may matter. */
  watchedPaths() {
    const { root, project } = this.#context;
    // A file has its markup and its maps beside it, and a glob its matches.
    return [project, ...this.#inputs.map((input) => nearestFolder(resolve(root, input)))];
  }

  /** @param {string} path */
  mayDependOn(path) {
    if (!this.#latest) return false;
    return !holds(this.#cache, path) && this.watchedPaths().some((own) => holds(own, path));
  }

  /** @returns {Promise<Packed | { error: string }>} */
  async #run() {
    const { root, project, command, warn } = this.#context;
    const stem = `atlas-${hash(resolve(root, this.source))}`;
    const output = join(this.#cache, "vite", `${stem}.json`);
    const args = [`--source=${this.source}`, `--output=${output}`, "--", relative(root, project)];
    const built = await build(command, args, root);
    this.#inputs = built.inputs ?? this.#inputs;
    for (const note of built.notes.filter((note) => !this.#told.has(note))) warn(note);
    this.#told = new Set([...this.#told, ...built.notes]);
    if ("error" in built) return { error: built.error };

    const { sprites = [], animations = [] } = built;
    const name = plainName(resolve(root, this.source));
    const paths = built.files.map((file) => resolve(root, file));
    const files = await readHashed(paths, stem, name);
    const packed = { main: basename(built.path).replace(stem, name), files, sprites, animations };
    if (manifestOf(packed) !== manifestOf(this.served[0]))
      this.served = [packed, ...this.served.slice(0, 1)];
    return packed;
  }
}

/** The hashed name of the manifest, which changes whenever any file does. @param {Packed} [packed] */
export function manifestOf(packed) {
  return packed?.files.get(packed.main)?.hashedName;
}

/** A name for a source's files that needs no escaping in an address or in a manifest. @param {string} path */
function plainName(path) {
  return basename(path, extname(path)).match(/\w+/g)?.join("-") ?? "atlas";
}

/** @param {string} path @returns {string} */
function nearestFolder(path) {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  return isFolder || dirname(path) === path ? path : nearestFolder(dirname(path));
}

/** Whether the path is this file, or lies in this folder. @param {string} outer @param {string} path */
function holds(outer, path) {
  const way = relative(outer, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
