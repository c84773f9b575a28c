// Compares how two models look in three.js.

import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { urlOf } from "../support/chromium.js";
import { SCRATCH } from "../support/pack.js";

/** @import { View } from "../stages/three.js" */
/** @typedef {Awaited<ReturnType<typeof import("../support/chromium.js").openPage>>} Page */

/**
 * Every view, the worst first. `picture` is the path of a file.
 * @param {Page} page The stage `three`.
 * @param {string} before @param {string} after
 * @param {{ folder: string, upTo: number }} [pictures] Saves the views with this PSNR or less.
 */
export async function compareLooks(page, before, after, pictures) {
  /** @type {View[]} */
  const views = await page.call("compare", serve(before), serve(after), pictures?.upTo ?? -1);
  if (views.length === 0) throw new Error(`Nothing of ${before} was drawn`);
  for (const view of views) {
    if (!pictures || !view.picture) continue;
    const png = Buffer.from(view.picture.replace(/.*,/, ""), "base64");
    const name = `${view.pose} ${view.side}`.replace(/[^\p{L}\p{N}]+/gu, "-");
    view.picture = join(pictures.folder, `${name}.png`);
    mkdirSync(pictures.folder, { recursive: true });
    writeFileSync(view.picture, png);
  }
  return views.sort((a, b) => a.psnr - b.psnr || 0);
}

/** @param {View} view */
export function describeView({ psnr, pose, side, covered, picture }) {
  const line = `${psnr.toFixed(1)} dB: ${pose}, from the ${side}, over ${covered} pixels`;
  return picture ? `${line} (${picture})` : line;
}

/** An address for a model, with its buffers and images beside it or one folder up. @param {string} path */
function serve(path) {
  const link = join(mkdtempSync(join(SCRATCH, "served-")), "folder");
  const folder = dirname(resolve(path));
  symlinkSync(dirname(folder), link);
  return [urlOf(link), ...[folder, path].map((it) => encodeURIComponent(basename(it)))].join("/");
}
