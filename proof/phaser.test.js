// `--format phaser`, drawn by Phaser.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { readMultiAtlas } from "./readers/texture-packer.js";
import { FRAMES, LIT, MARKUP, NORMALS, panel, SMALL_PAGES, SPRITES } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { assertHardCases } from "./support/cases.js";
import { pack } from "./support/pack.js";
import { assertSame } from "./support/picture.js";
import { assertDrawn, layOut } from "./support/scene.js";

test("Phaser draws", async (t) => {
  const atlas = pack(
    SPRITES,
    "atlas.json",
    "--format",
    "phaser",
    "--fps",
    "20",
    ...MARKUP,
    ...SMALL_PAGES,
  );
  const folder = urlOf(dirname(atlas));
  const stage = await openStage(t, "phaser");
  await stage.call("load", folder);

  await t.test("trimmed, blank and pivoted sprites from several pages", async () => {
    assertHardCases(readMultiAtlas(atlas), { turns: false });
    await stage.call("drawSprites", layOut(SPRITES));
    assertDrawn(await stage.screenshot(), SPRITES);
  });

  await t.test("a nine-slice sprite at another size", async () => {
    const stretched = { panel: panel([77, 52]) };
    await stage.call("drawNineSlice", ...layOut(stretched), ...stretched.panel.size);
    assertDrawn(await stage.screenshot(), stretched);
  });

  await t.test("an animation", async () => {
    const timing = await stage.call(
      "drawAnimation",
      `${folder}/atlas.anims.json`,
      "run",
      layOut(FRAMES),
    );
    assert.deepEqual(timing, { ms: [50, 50, 50], repeat: -1 });
    assertDrawn(await stage.screenshot(), FRAMES);
  });
});

test("Phaser lights an atlas as it lights the loose files", async (t) => {
  const atlas = pack(
    { ...LIT, ...NORMALS },
    "atlas.json",
    "--format",
    "phaser",
    "--map",
    "normal=_n",
  );
  const folder = urlOf(dirname(atlas));
  const stage = await openStage(t, "phaser");
  await stage.call("load", folder);

  const lit = async (/** @type {string[]} */ ...suffixes) => {
    await stage.call(
      "drawLit",
      layOut(LIT),
      suffixes.length ? { folder: `${folder}/art`, suffixes } : undefined,
    );
    return stage.screenshot();
  };
  const [packed, loose, flat] = [await lit(), await lit("", "_n"), await lit("")];
  assertSame(packed, loose, "the lit stage", 2);
  assert.throws(() => assertSame(packed, flat, "the lit stage", 20), "normals should matter");
});
