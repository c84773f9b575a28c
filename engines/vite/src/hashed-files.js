// Gives an atlas's files names that change with their contents, so that browsers may keep them for good.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";

/** @typedef {{ hashedName: string, bytes: Buffer }} HashedFile */

const PAGE = /\.(png|webp|jpe?g|ktx2?|dds)$/;

/** @param {(string | Buffer)[]} parts */
export function hash(...parts) {
  return parts
    .reduce((sum, part) => sum.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 10);
}

/**
 * Reads an atlas's files, and renames them and every mention of them.
 *
 * A page has a hash of its own. Manifests may name each other, so they share one.
 * @param {string[]} paths
 * @param {string} stem What their names start with. No sprite has it in its name.
 * @param {string} name What stands in its place.
 * @returns {Promise<Map<string, HashedFile>>}
 */
export async function readHashed(paths, stem, name) {
  const files = await Promise.all(
    paths.map(async (path) => ({ own: basename(path), bytes: await readFile(path) })),
  );
  const names = new Map(files.map(({ own }) => [own, own.replace(stem, name)]));
  const pages = files.filter(({ own }) => PAGE.test(own));
  const texts = files.filter(({ own }) => !PAGE.test(own));

  /** @param {typeof files} renamed @param {(bytes: Buffer) => string} hashOf */
  const rename = (renamed, hashOf) => {
    for (const { own, bytes } of renamed)
      names.set(own, own.replace(stem, `${name}-${hashOf(bytes)}`));
  };
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const rewritten = (/** @type {Buffer} */ bytes) =>
    longestFirst.reduce((text, own) => text.replaceAll(own, names.get(own) ?? own), String(bytes));

  rename(pages, hash);
  const shared = hash(...texts.map(({ bytes }) => rewritten(bytes)));
  rename(texts, () => shared);
  return new Map(
    files.map(({ own, bytes }) => [
      own.replace(stem, name),
      {
        hashedName: names.get(own) ?? own,
        bytes: PAGE.test(own) ? bytes : Buffer.from(rewritten(bytes)),
      },
    ]),
  );
}
