// Every encoding of our own manifest, sampled by WebGL through the package in `engines/pixi`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { LIT, NORMALS } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { openPage } from "./support/chromium.js";
import { DECODING, OPAQUE, PAGES, SOFT } from "./support/encoded-art.js";
import { pack, readJson, unpack } from "./support/pack.js";
import { assertDrawn, layOut } from "./support/scene.js";

/** @import { AddressInfo } from "node:net" */

const PAGE_OR_TRANSCODER = /^a-|^libktx/;
const TRANSCODER = ["libktx.js", "libktx.wasm"];

/** The format that WebGL samples for each kind. @type {Record<string, string>} */
const FORMATS = {
  bc1: "bc1-rgba-unorm",
  bc3: "bc3-rgba-unorm",
  bc7: "bc7-rgba-unorm",
  etc2: "etc2-rgba8unorm",
  "astc-4x4": "astc-4x4-unorm",
  "astc-6x6": "astc-6x6-unorm",
  "astc-8x8": "astc-8x8-unorm",
  uastc: "astc-4x4-unorm",
  etc1s: "astc-4x4-unorm",
};

test("It draws what `unpack` gives", async (t) => {
  const stage = await openStage(t, "pixi-package");
  for (const { kinds, flags = "", file = "a.json", art = SOFT } of [
    { kinds: "webp,bc3,bc7,etc2,astc-4x4,astc-8x8,uastc,etc1s" },
    { kinds: "png8,bc7,astc-6x6", flags: "--zstd --mips 1", file: "a.marq" },
    { kinds: "bc1,uastc", flags: "--no-zstd" },
    { kinds: "etc2,astc-6x6", flags: "--container ktx --mips 1" },
    { kinds: "bc3,bc7", flags: "--container dds --mips 1" },
    { kinds: "webp", flags: "--quality 80" },
    { kinds: "jpeg", art: OPAQUE },
  ]) {
    const pages = art === SOFT ? PAGES : [];
    const atlas = pack(art, file, "--texture", kinds, ...pages, ...(flags.match(/\S+/g) ?? []));
    for (const encoding of kinds.split(",")) {
      await t.test(`${encoding} ${flags} in ${file}`, async () => {
        const loaded = await stage.call("loadEncoded", urlOf(atlas), { encoding });
        assert.deepEqual(loaded, { encoding, format: FORMATS[encoding] ?? "bgra8unorm" });
        await stage.call("drawSprites", layOut(art));
        const expected = unpack(atlas, art, "--texture", encoding).art;
        assertDrawn(await stage.screenshot(), expected, DECODING[encoding]);
      });
    }
  }
});

const several = pack(LIT, "a.json", "--texture", "astc-6x6,bc7,etc2,uastc,png");

for (const { formats, encoding, fetched } of [
  { formats: ["astc", "etc", "bptc"], encoding: "astc-6x6", fetched: ["a-0.astc-6x6.ktx2"] },
  { formats: ["s3tc", "bptc"], encoding: "bc7", fetched: ["a-0.bc7.ktx2"] },
  { formats: ["etc"], encoding: "etc2", fetched: ["a-0.etc2.ktx2"] },
  { formats: [], encoding: "uastc", fetched: ["a-0.uastc.ktx2", ...TRANSCODER] },
]) {
  test(`A device with [${formats}] fetches and draws only ${encoding}`, async (t) => {
    const stage = await openStage(t, "pixi-package", { formats });
    assert.equal((await stage.call("loadEncoded", urlOf(several))).encoding, encoding);
    await stage.call("drawSprites", layOut(LIT));
    const expected = unpack(several, LIT, "--texture", encoding).art;
    assertDrawn(await stage.screenshot(), expected, DECODING[encoding]);
    assert.deepEqual(stage.fetched(PAGE_OR_TRANSCODER), fetched);
  });
}

test("A device with no block formats gets exactly the texels of ETC1S", async (t) => {
  const stage = await openStage(t, "pixi-package", { formats: [] });
  const atlas = pack(LIT, "a.json", "--texture", "etc1s");
  assert.equal((await stage.call("loadEncoded", urlOf(atlas))).format, "rgba8unorm");
  await stage.call("drawSprites", layOut(LIT));
  assertDrawn(await stage.screenshot(), unpack(atlas, LIT).art);
});

test("It falls back to plain images, and fetches no decoder for them", async (t) => {
  const stage = await openStage(t, "pixi-package", { formats: ["etc"] });
  const chosen = async (/** @type {string} */ atlas, data = {}) =>
    (await stage.call("loadEncoded", urlOf(atlas), data)).encoding;

  assert.equal(await chosen(pack(LIT, "a.json", "--texture", "bc7,png")), "png");
  assert.equal(await chosen(several, { encoding: ["jpeg", "bc7", "png", "etc2"] }), "png");
  // Pixi cannot upload the normal map of ETC2.
  const maps = ["--texture", "etc2,png", "--map", "normal=_n"];
  assert.equal(await chosen(pack({ ...LIT, ...NORMALS }, "a.json", ...maps)), "png");
  // `index.mjs` is the name of both the KTX2 parser and the Zstandard decoder.
  assert.deepEqual(stage.fetched(/^a-|^libktx|^index\.mjs/), ["a-0.normal.png", "a-0.png"]);
});

test("Errors name the file, the cause and the remedy", async (t) => {
  const stage = await openStage(t, "pixi-package", { formats: ["etc"] });
  const load = (/** @type {string} */ atlas, data = {}) =>
    stage.call("loadEncoded", urlOf(atlas), data);

  await assert.rejects(
    load(pack(LIT, "a.json", "--texture", "bc7,astc-4x4")),
    /a\.json[^]*has bc7, astc-4x4, which PixiJS cannot use on this device\. Add uastc, webp or png to --texture/,
  );
  await assert.rejects(
    load(several, { encoding: "jpeg" }),
    /asks for jpeg\. Add that to --texture/,
  );
  await assert.rejects(load(several, { encoding: "bc7" }), /cannot use bc7 on this device/);

  for (const flags of ["png", "uastc", "etc2", "etc2 --zstd", "etc2 --container ktx"]) {
    const atlas = pack(LIT, "a.json", "--texture", ...flags.split(" "));
    const page = join(dirname(atlas), readJson(atlas).pages[0].images.color);
    writeFileSync(page, readFileSync(page).subarray(0, -200));
    await assert.rejects(
      load(atlas),
      /a-0\.\w+ cannot be loaded\. It is damaged.*Pack the atlas again/,
      flags,
    );
  }

  const folder = "/node_modules/pixi.js/transcoders/ktx";
  await stage.call("moveTranscoder", { jsUrl: `${folder}/libktx.js`, wasmUrl: "/gone.wasm" });
  const basis = { encoding: "uastc" };
  await assert.rejects(
    load(several, basis),
    /transcoder, which is not at \S+gone\.wasm.*setKTXTranscoderPath/,
  );
  await stage.call("moveTranscoder", { wasmUrl: `${folder}/libktx.wasm` });
  assert.equal((await load(several, basis)).encoding, "uastc");
});

test("The proofs notice when Pixi's worker asks another server for its transcoder", async (t) => {
  const other = createServer((_, response) => response.writeHead(404).end());
  await once(other.listen(0, "127.0.0.1"), "listening");
  t.after(() => other.close());
  const origin = `http://127.0.0.1:${/** @type {AddressInfo} */ (other.address()).port}`;

  const page = await openPage("pixi");
  await page.call("addCompressedLoaders", origin);
  await assert.rejects(page.call("load", urlOf(join(dirname(several), "a-0.uastc.ktx2"))));
  await assert.rejects(page.close(), /no request should leave/);
});
