import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @import { Region } from "./region.js" */
/** @typedef {{ title: string, fields: Record<string, string> }} Entry */

/**
 * Regions have the names that libGDX sees, and an `index` of -1 unless they are frames.
 * @param {string} path
 */
export function readLibgdx(path) {
  const pages = readFileSync(path, "utf8")
    .trim()
    .split(/\n\s*\n/);
  return pages
    .map(entries)
    .flatMap(([page, ...regions]) =>
      regions.map((entry) => region(entry, join(dirname(path), page?.title ?? ""))),
    );
}

/** Any line with a colon is a field of the last line without one. @param {string} text */
function entries(text) {
  /** @type {Entry[]} */
  const found = [];
  for (const line of text.split("\n")) {
    const [key = "", value] = line.split(":").map((part) => part.trim());
    if (value === undefined) found.push({ title: key, fields: {} });
    else Object.assign(found.at(-1)?.fields ?? {}, { [key]: value });
  }
  return found;
}

/** @param {Entry} entry @param {string} page @returns {Region & { index: number }} */
function region({ title, fields }, page) {
  const numbers = (/** @type {string} */ key) => fields[key] && JSON.parse(`[${fields[key]}]`);
  const rect = numbers("bounds");
  const [left, bottom, width, height] = numbers("offsets") ?? [0, 0, rect[2], rect[3]];
  const split = numbers("split");
  return {
    name: title,
    index: Number(fields.index ?? -1),
    page,
    size: [width, height],
    rect,
    offset: [left, height - rect[3] - bottom],
    turned: fields.rotate === "true" || fields.rotate === "90" ? "counter-clockwise" : undefined,
    borders: split && { left: split[0], right: split[1], top: split[2], bottom: split[3] },
  };
}
