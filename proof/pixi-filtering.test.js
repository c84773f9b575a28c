// How compressed pages blend and filter in the package in `engines/pixi`: alpha, mip levels and seams.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LIT, source } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { CHARACTER, DISC, SHRUNK_STRIPES, STRIPES, stripeShades } from "./support/encoded-art.js";
import { pack, readJson, unpack } from "./support/pack.js";
import { assertSame, CLEAR, Picture } from "./support/picture.js";

/** @import { Manifest } from "../engines/pixi/src/manifest.js" */

test("Straight alpha fades, tints and blends as a PNG sprite does", async (t) => {
  const stage = await openStage(t, "pixi-package");
  const atlas = pack(LIT, "a.json", "--texture", "bc7");
  assert.notEqual(readJson(atlas).alpha, "premultiplied");
  await stage.call("loadEncoded", urlOf(atlas));

  const places = ["normal", "add", "multiply", "screen"].flatMap((blendMode, row) =>
    [{}, { alpha: 0.5 }, { tint: 0x40ff80, alpha: 0.8 }, { groupAlpha: 0.5 }].map(
      (look, column) => ({
        name: "large",
        x: 70 * column,
        y: 50 * row,
        blendMode,
        ...look,
      }),
    ),
  );
  await stage.call("drawOver", 0x507090, places);
  const found = await stage.screenshot();
  const url = urlOf(join(unpack(atlas, LIT).folder, "large.png"));
  await stage.call(
    "drawOver",
    0x507090,
    places.map((place) => ({ ...place, url })),
  );
  assertSame(found, await stage.screenshot(), "the stage", 2);

  const crowd = Array.from({ length: 50 }, (_, x) => ({ name: "tall", x, y: 0 }));
  assert.equal(await stage.call("drawOver", 0, crowd), 2, "the backdrop, and one batch of sprites");
});

test("No encoding has a dark fringe", async (t) => {
  const stage = await openStage(t, "pixi-package");
  await stage.call("drawOver", 0xffffff, []);
  const white = await stage.screenshot();
  for (const kinds of ["bc1", "bc3,bc7,etc2,astc-6x6,uastc,etc1s"]) {
    const atlas = pack(DISC, "a.json", "--texture", kinds);
    for (const encoding of kinds.split(",")) {
      await stage.call("loadEncoded", urlOf(atlas), { encoding });
      const discs = [
        { name: "disc", x: 0.3, y: 0.3, scale: 5.3 },
        { name: "disc", x: 300, y: 0, tint: 0 },
      ];
      await stage.call("drawOver", 0xffffff, discs);
      assert.deepEqual(
        (await stage.screenshot()).at(320, 20).map((level) => level > 8),
        [false, false, false, true],
        "a black disc should show",
      );
      await stage.call("drawOver", 0xffffff, discs.slice(0, 1));
      // A fringe is off by up to 64 levels.
      assertSame(await stage.screenshot(), white, `a white disc in ${encoding}`, 8);
    }
  }
});

test("It samples the mip levels that were packed for, and no smaller ones", async (t) => {
  const stage = await openStage(t, "pixi-package");
  const shades = async (/** @type {string} */ atlas, /** @type {object} */ data) => {
    await stage.call("loadEncoded", urlOf(atlas), data);
    await stage.call("drawSprites", SHRUNK_STRIPES);
    return stripeShades(await stage.screenshot());
  };
  const kinds = ["png", "bc7", "etc2", "astc-6x6", "uastc", "etc1s"];
  const atlas = pack(STRIPES, "a.json", "--texture", kinds.join(), "--mips", "2");
  for (const encoding of kinds) {
    assert.deepEqual(await shades(atlas, { encoding }), ["grey", "white"], encoding);
  }

  const flat = pack(STRIPES, "a.json");
  assert.deepEqual(await shades(flat, {}), ["white", "white"], "with no levels");
  const textureOptions = { autoGenerateMipmaps: true };
  assert.deepEqual(await shades(flat, { textureOptions }), ["grey", "grey"], "with all levels");
});

/**
 * Writes an atlas whose one page is a sprite as `unpack` gives it. The page is also its own normal
 * map, whose alpha stays straight on the GPU as that of block pages does.
 * @param {string} atlas @param {string} name
 */
function asOnePicture(atlas, name) {
  const { folder, art } = unpack(atlas, CHARACTER);
  const picture = source(art, name);
  const [size, whole] = [picture.size, [0, 0, ...picture.size]];
  const pages = [{ size, images: { color: `${name}.png`, normal: `${name}.png` } }];
  const sprites = [{ name, size, pieces: [{ page: 0, canvas: whole, texels: whole }] }];
  const path = join(folder, "whole.json");
  writeFileSync(path, JSON.stringify({ format: "marquetry", version: 1, pages, sprites }));
  return { path, picture };
}

const ZOOM = 4;

/**
 * Blanks the pixels that blend a clear texel in. `unpack` keeps no colour under those.
 * @param {Picture} screenshot @param {Picture} sprite
 */
function insideOf(screenshot, sprite) {
  const [width, height] = sprite.size;
  const clamp = (/** @type {number} */ at, /** @type {number} */ end) =>
    Math.min(Math.max(at, 0), end - 1);
  return Picture.paint([ZOOM * width, ZOOM * height], (x, y) => {
    const [left, top] = [(x + 0.5) / ZOOM - 0.5, (y + 0.5) / ZOOM - 0.5];
    const shows = (/** @type {number} */ right, /** @type {number} */ down) =>
      sprite.at(clamp(left + right, width), clamp(top + down, height))[3] > 0;
    const isInside = shows(0, 0) && shows(1, 0) && shows(0, 1) && shows(1, 1);
    return isInside ? screenshot.at(x, y) : CLEAR;
  });
}

test("A diced character filters as one picture does", async (t) => {
  const stage = await openStage(t, "pixi-package");
  const name = "glad";
  /** Gives the sprite in colour, and in black on white, which is its alpha. @param {string} atlas @param {string} map */
  const draw = async (atlas, map) => {
    const place = { name, map, x: 0, y: 0, scale: ZOOM };
    await stage.call("loadEncoded", urlOf(atlas));
    await stage.call("drawSprites", [place]);
    const color = await stage.screenshot();
    await stage.call("drawOver", 0xffffff, [{ ...place, tint: 0 }]);
    return { color, alpha: await stage.screenshot() };
  };
  /** @param {string} atlas @param {string} map How to draw the one picture. */
  const compare = async (atlas, map) => {
    const { path, picture } = asOnePicture(atlas, name);
    const [diced, whole] = [await draw(atlas, "color"), await draw(path, map)];
    assertSame(insideOf(diced.color, picture), insideOf(whole.color, picture), "its colour", 2);
    assertSame(diced.alpha, whole.alpha, "its alpha", 2);
  };
  const dice = (/** @type {string[]} */ ...flags) =>
    pack(CHARACTER, "a.json", "--mode", "dice", "--texture", ...flags);

  for (const kind of ["bc7", "etc2", "astc-6x6", "uastc"]) {
    await t.test(kind, async () => {
      const atlas = dice(kind);
      /** @type {Manifest} */
      const { sprites = [] } = readJson(atlas);
      const pieces = sprites.flatMap((sprite) => sprite.pieces ?? []);
      const places = new Set(pieces.map(({ page, texels }) => `${page} ${texels}`));
      assert.ok(places.size < pieces.length, "some texels should be shared");
      assert.ok(
        pieces.some(({ texels }) => texels[3] === 0),
        "some piece should clamp to the edge",
      );
      await compare(atlas, "normal");
    });
  }

  await t.test(
    "in lossless WebP, but not in lossy, which shows that the check can fail",
    async () => {
      await compare(dice("webp"), "color");
      const lossy = dice("webp", "--quality", "80", "--allow-seams");
      await assert.rejects(compare(lossy, "color"), /its colour has/);
    },
  );
});
