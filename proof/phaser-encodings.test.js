// `--format phaser` in every encoding, drawn by Phaser.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { openStage, urlOf } from "./support/browser.js";
import { DECODING, OPAQUE, PAGES, SOFT as BRIGHT } from "./support/encoded-art.js";
import { pack, readJson, unpack } from "./support/pack.js";
import { Picture } from "./support/picture.js";
import { assertDrawn, layOut } from "./support/scene.js";

// Compressing a premultiplied page can lift a bright texel's colour above its alpha. The GPU draws
// that, but the straight alpha of `unpack` cannot hold it, so this art is dim.
const SOFT = Object.fromEntries(
  Object.entries(BRIGHT).map(([name, picture]) => [
    name,
    Picture.paint(picture.size, (x, y) =>
      picture.at(x, y).map((level, channel) => (channel < 3 ? level / 2 : level)),
    ),
  ]),
);

/** @param {string} flags Those that follow `--texture`. */
function multiAtlas(flags, art = SOFT) {
  const pages = art === SOFT ? PAGES : [];
  return pack(art, "a.json", "--format", "phaser", ...pages, "--texture", ...flags.split(" "));
}

test("Phaser's `load.texture` draws", async (t) => {
  const stage = await openStage(t, "phaser");
  for (const { flags, family, art = SOFT } of [
    { flags: "bc1", family: "S3TC" },
    { flags: "bc3", family: "S3TC" },
    { flags: "bc7", family: "BPTC" },
    { flags: "etc2", family: "ETC" },
    { flags: "astc-4x4", family: "ASTC" },
    { flags: "astc-8x8", family: "ASTC" },
    { flags: "webp", family: "IMG" },
    { flags: "webp --quality 80", family: "IMG" },
    { flags: "jpeg", family: "IMG", art: OPAQUE },
  ]) {
    await t.test(flags, async () => {
      const atlas = multiAtlas(flags, art);
      assert.ok(
        art !== SOFT || readJson(atlas).textures.length > 1,
        "there should be several pages",
      );
      await stage.call("loadTexture", urlOf(dirname(atlas)), { [family]: "a.json" });
      await stage.call("drawSprites", layOut(art));
      assertDrawn(
        await stage.screenshot(),
        unpack(atlas, art).art,
        DECODING[flags.replace(/ .*/, "")],
      );
    });
  }
});

const several = multiAtlas("png,astc-6x6,bc7,etc2");

for (const { formats, encoding, ending } of [
  { formats: ["astc", "etc"], encoding: "astc-6x6", ending: ".astc-6x6.ktx" },
  { formats: ["bptc"], encoding: "bc7", ending: ".bc7.ktx" },
  { formats: [], encoding: "png", ending: ".png" },
]) {
  test(`Phaser takes ${encoding} on a device with [${formats}]`, async (t) => {
    const stage = await openStage(t, "phaser", { formats });
    const manifests = {
      ASTC: "a.astc.json",
      BPTC: "a.bc7.json",
      ETC: "a.etc2.json",
      IMG: "a.json",
    };
    await stage.call("loadTexture", urlOf(dirname(several)), manifests);
    await stage.call("drawSprites", layOut(SOFT));
    assertDrawn(
      await stage.screenshot(),
      unpack(several, SOFT, "--texture", encoding).art,
      DECODING[encoding],
    );
    assert.deepEqual(
      stage.fetched(/\.(png|ktx)$/),
      [...readJson(several).textures.keys()].map((page) => `a-${page}${ending}`),
    );
  });
}
