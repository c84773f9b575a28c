// `--format pixi` in every encoding, drawn by PixiJS's own sprites.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as ktx from "ktx-parse";
import { source } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import {
  DECODING,
  OPAQUE,
  PAGES,
  SHRUNK_STRIPES,
  SOFT,
  STRIPES,
  stripeShades,
} from "./support/encoded-art.js";
import { pack, readJson, unpack } from "./support/pack.js";
import { Picture } from "./support/picture.js";
import { assertDrawn, layOut } from "./support/scene.js";

/** @import { Art } from "./support/art.js" */
/** @typedef {Awaited<ReturnType<typeof openStage>>} Stage */

/** @param {string} flags Those that follow `--texture`. */
function sheet(flags, art = SOFT) {
  const pages = art === SOFT ? PAGES : [];
  return pack(art, "a.json", "--format", "pixi", ...pages, "--texture", ...flags.split(" "));
}

/** @param {Stage} stage @param {string} flags @param {Art} [art] */
async function assertDraws(stage, flags, art = SOFT) {
  const atlas = sheet(flags, art);
  const pages = await stage.call("loadOneOf", [urlOf(atlas)]);
  assert.ok(art !== SOFT || pages.length > 1, "there should be several pages");
  await stage.call("drawSprites", layOut(art));
  assertDrawn(await stage.screenshot(), unpack(atlas, art).art, DECODING[flags.replace(/ .*/, "")]);
}

/** @param {Stage} stage @param {string} flags */
async function assertDrawsScaled(stage, flags) {
  const art = { large: source(SOFT, "large") };
  const atlas = sheet(`${flags} --scales 0.5`, art).replace(/\.json$/, "@0.5x.json");
  await stage.call("loadOneOf", [urlOf(atlas)]);
  await stage.call(
    "drawSprites",
    layOut(art).map((place) => ({ ...place, scale: 0.5 })),
  );
  assertDrawn(await stage.screenshot(), unpack(atlas, art).art);
}

/** @param {Stage} stage @param {string} flags @param {() => unknown} [afterLoading] */
async function assertFades(stage, flags, afterLoading) {
  const atlas = sheet(`${flags} --premultiply`);
  await stage.call("loadOneOf", [urlOf(atlas)]);
  await afterLoading?.();
  await stage.call(
    "drawSprites",
    layOut(SOFT).map((place) => ({ ...place, alpha: 0.6 })),
  );
  const faded = Object.entries(unpack(atlas, SOFT).art).map(([name, picture]) => [
    name,
    Picture.paint(picture.size, (x, y) =>
      picture.at(x, y).map((level, channel) => (channel === 3 ? 0.6 * level : level)),
    ),
  ]);
  assertDrawn(await stage.screenshot(), Object.fromEntries(faded));
}

test("PixiJS alone draws", async (t) => {
  const stage = await openStage(t, "pixi");
  await stage.call("addCompressedLoaders");
  const blocks = ["bc3", "bc7", "etc2", "astc-4x4", "astc-8x8"];
  for (const flags of [...blocks, "webp", "webp --quality 80"]) {
    await t.test(flags, () => assertDraws(stage, flags));
  }
  await t.test("jpeg", () => assertDraws(stage, "jpeg", OPAQUE));
  await t.test("a scaled atlas", () => assertDrawsScaled(stage, "etc2"));
  await t.test("a premultiplied page that fades", () =>
    assertFades(stage, "bc7", () => stage.call("markPremultiplied")),
  );
  await t.test("the stored mip levels", async () => {
    await stage.call("loadOneOf", [urlOf(sheet("etc2 --mips 2", STRIPES))]);
    await stage.call("drawSprites", SHRUNK_STRIPES);
    assert.deepEqual(stripeShades(await stage.screenshot()), ["grey", "white"]);
  });
});

test("PixiJS alone draws Basis, with the transcoder from the game's server", async (t) => {
  const stage = await openStage(t, "pixi", { formats: ["astc"] });
  await stage.call("addCompressedLoaders");
  for (const flags of ["uastc", "etc1s"]) await t.test(flags, () => assertDraws(stage, flags));
  assert.deepEqual(stage.fetched(/^libktx/), ["libktx.js", "libktx.wasm"]);
});

test("Importing the package is all that KTX2 pages need", async (t) => {
  const stage = await openStage(t, "pixi");
  await stage.call("importPackage");
  for (const flags of ["astc-6x6 --container ktx2", "bc7 --container ktx2 --zstd", "uastc"]) {
    await t.test(flags, () => assertDraws(stage, flags));
  }
  await t.test("scaled", () => assertDrawsScaled(stage, "etc2 --container ktx2"));
  await t.test("premultiplied", () => assertFades(stage, "uastc"));

  await t.test("and another tool's file is left to Pixi's loader", async () => {
    const art = { large: source(SOFT, "large") };
    const atlas = sheet("bc7 --container ktx2", art);
    const page = join(dirname(atlas), readJson(atlas).meta.image);
    const file = ktx.read(readFileSync(page));
    file.keyValue.KTXwriter = "Another tool";
    writeFileSync(page, ktx.write(file, { keepWriter: true }));
    await assert.rejects(stage.call("loadOneOf", [urlOf(atlas)]), /Unsupported VkFormat/);
  });
});

for (const { formats, flags, setUp, encoding, ending } of [
  {
    formats: ["astc", "etc"],
    flags: "",
    setUp: "addCompressedLoaders",
    encoding: "astc-4x4",
    ending: ".astc-4x4.ktx",
  },
  { formats: ["s3tc"], flags: "", setUp: "addCompressedLoaders", encoding: "png", ending: ".png" },
  {
    formats: ["bptc"],
    flags: " --container ktx2",
    setUp: "importPackage",
    encoding: "bc7",
    ending: ".bc7.ktx2",
  },
]) {
  test(`Pixi's resolver takes ${encoding} on a device with [${formats}]`, async (t) => {
    const atlas = sheet(`png,astc-4x4,bc7,etc2${flags}`);
    /** @type {string[]} */
    const others = readJson(atlas).meta.alternatives;
    const stage = await openStage(t, "pixi", { formats });
    await stage.call(setUp);
    // The resolver gives a resolution to the other names only, and would prefer them for having one.
    const main = { src: urlOf(atlas), resolution: 1 };
    const src = [main, ...others.map((name) => urlOf(join(dirname(atlas), name)))];
    /** @type {string[]} */
    const pages = await stage.call("loadOneOf", src);
    assert.ok(pages.length > 1);
    assert.deepEqual(
      stage.fetched(/\.(png|ktx2?)$/),
      pages.map((_, page) => `a-${page}${ending}`),
    );
    await stage.call("drawSprites", layOut(SOFT));
    assertDrawn(
      await stage.screenshot(),
      unpack(atlas, SOFT, "--texture", encoding).art,
      DECODING[encoding],
    );
  });
}
