// `--format css`, drawn by Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { FRAMES, SMALL_PAGES, SPRITES } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { pack } from "./support/pack.js";
import { assertDrawn, layOut } from "./support/scene.js";

/** @param {import("node:test").TestContext} t */
async function openStyled(t) {
  const sheet = pack(SPRITES, "my atlas.css", "--format", "css", "--fps", "20", ...SMALL_PAGES);
  assert.ok(existsSync(sheet.replace(/\.css$/, "-1.png")), "there should be several pages");
  const stage = await openStage(t, "css");
  await stage.call("load", urlOf(sheet));
  return stage;
}

test("Chromium draws every sprite by its attribute", async (t) => {
  const stage = await openStyled(t);
  await stage.call("drawSprites", layOut(SPRITES, { pivots: false }), "data-sprite");
  assertDrawn(await stage.screenshot(), SPRITES);
});

test("Chromium draws sprites by their class", async (t) => {
  // A class cannot hold a space.
  const art = Object.fromEntries(Object.entries(SPRITES).filter(([name]) => !name.includes(" ")));
  const stage = await openStyled(t);
  await stage.call("drawSprites", layOut(art, { pivots: false }), "class");
  assertDrawn(await stage.screenshot(), art);
});

test("Chromium plays an animation", async (t) => {
  const stage = await openStyled(t);
  await stage.call("drawAnimation", "run", layOut(FRAMES), 50);
  assertDrawn(await stage.screenshot(), FRAMES);
});
