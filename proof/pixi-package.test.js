// Our own manifest, drawn by PixiJS through the package in `engines/pixi`.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  COPIES,
  LIT,
  LOW_PAGES,
  MARKUP,
  NORMALS,
  PIVOT,
  source,
  SPRITES,
  VARIANTS,
} from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { assertSeamless } from "./support/cracks.js";
import { pack, readJson, ROOT } from "./support/pack.js";
import { Picture, pixelsOf } from "./support/picture.js";
import { assertDrawn, layOut } from "./support/scene.js";

/** @import { TestContext } from "node:test" */
/** @import { Piece, Sprite } from "../engines/pixi/src/manifest.js" */

const DICE = ["--mode", "dice", "--max-size", "80", ...MARKUP];
const POLYGON = ["--mode", "polygon", ...LOW_PAGES, ...MARKUP];

/** @param {TestContext} t @param {string} atlas */
async function open(t, atlas) {
  const stage = await openStage(t, "pixi-package");
  /** @type {{ sprites: Sprite[] }} */
  const { sprites } = await stage.call("load", urlOf(atlas));
  return { ...stage, sprites };
}

/** @type {Record<string, (piece: Piece, sprite: Sprite) => unknown>} */
const CASES = {
  trimmed: ({ canvas }) => canvas[0] > 0,
  turned: ({ turns }) => turns,
  mirrored: ({ mirrored }) => mirrored,
  "stretched one way": ({ canvas, texels }) => canvas[2] > 9 && texels[2] * texels[3] === canvas[3],
  stretched: ({ canvas, texels }) => canvas[2] * canvas[3] > texels[2] * texels[3],
  "a turned mesh": ({ mesh, turns }) => mesh && turns,
  "on a later page": ({ page }) => page > 0,
  "on another page than its sprite's first": ({ page }, { pieces }) => page !== pieces?.[0]?.page,
};
const RECT_CASES = ["trimmed", "turned", "on a later page"];
const DICE_CASES = ["stretched", "on another page than its sprite's first"];

for (const { what, art, file, flags, cases } of [
  {
    what: "rectangles",
    art: SPRITES,
    file: "a.json",
    flags: [...LOW_PAGES, ...MARKUP],
    cases: RECT_CASES,
  },
  {
    what: "a premultiplied bundle",
    art: SPRITES,
    file: "a.marq",
    flags: [...LOW_PAGES, ...MARKUP, "--premultiply"],
    cases: RECT_CASES,
  },
  { what: "polygons", art: SPRITES, file: "a.json", flags: POLYGON, cases: ["a turned mesh"] },
  { what: "diced sprites", art: VARIANTS, file: "a.json", flags: DICE, cases: DICE_CASES },
  {
    what: "diced copies",
    art: COPIES,
    file: "a.json",
    flags: ["--mode", "dice"],
    cases: ["mirrored", "stretched one way"],
  },
]) {
  test(`It draws ${what}`, async (t) => {
    const stage = await open(t, pack(art, file, ...flags));
    for (const name of cases) {
      const occurs = stage.sprites.some((sprite) =>
        sprite.pieces?.some((piece) => CASES[name]?.(piece, sprite)),
      );
      assert.ok(occurs, `some piece should be ${name}`);
    }
    const sizes = await stage.call("drawSprites", layOut(art));
    assertDrawn(await stage.screenshot(), art);
    assert.deepEqual(
      sizes,
      Object.values(art).map(({ size }) => size),
    );

    const reversed = Object.fromEntries(Object.entries(art).reverse());
    await stage.call("changeSprites", layOut(reversed));
    assertDrawn(await stage.screenshot(), reversed);
  });
}

for (const { what, art, flags, name } of [
  { what: "diced", art: VARIANTS, flags: DICE, name: "face-b" },
  { what: "polygon", art: SPRITES, flags: POLYGON, name: "large" },
]) {
  test(`A ${what} sprite has no cracks when rotated and scaled`, async (t) => {
    const stage = await open(t, pack(art, "a.json", ...flags));
    for (const rotation of [0.13, 0.61, 1.07]) {
      const transform = { x: 300.3, y: 5.7, rotation, scale: 3.37 + rotation / 3 };
      await stage.call("drawSprites", [{ name, ...transform }]);
      assertSeamless(await stage.screenshot(), source(art, name), transform);
    }
  });
}

test("It draws a piece in each of the eight orientations that the format allows", async (t) => {
  const picture = source(SPRITES, "full");
  const atlas = pack({ picture }, "a.json", "--no-rotate");
  const manifest = readJson(atlas);
  const [stored] = manifest.sprites[0].pieces;

  /** @type {Record<string, Picture>} */
  const art = {};
  let shown = picture;
  for (const turns of [0, 1, 2, 3]) {
    const [upright, [width, height]] = [shown, shown.size];
    for (const mirrored of [false, true]) {
      const name = `${turns} turns, mirrored: ${mirrored}`;
      const pieces = [{ ...stored, canvas: [0, 0, width, height], turns, mirrored }];
      manifest.sprites.push({ name, size: upright.size, pieces });
      art[name] = Picture.paint(upright.size, (x, y) =>
        upright.at(mirrored ? width - 1 - x : x, y),
      );
    }
    // What was stored with one more turn clockwise shows one more counter-clockwise.
    shown = Picture.paint([height, width], (x, y) => upright.at(width - 1 - y, x));
  }
  writeFileSync(atlas, JSON.stringify(manifest));

  const stage = await open(t, atlas);
  await stage.call("drawSprites", layOut(art));
  assertDrawn(await stage.screenshot(), art);
});

test("It draws further maps, and never premultiplies normals", async (t) => {
  const emission = { large_e: source(NORMALS, "large_n") };
  const maps = ["--map", "normal=_n", "--map", "emission=_e", "--premultiply"];
  const stage = await open(t, pack({ ...LIT, ...NORMALS, ...emission }, "a.json", ...maps));
  const [first, second] = layOut(LIT);
  await stage.call("drawSprites", [
    { ...first, map: "emission" },
    { ...second, map: "normal" },
  ]);
  assertDrawn(await stage.screenshot(), { ...emission, tall_n: source(NORMALS, "tall_n") });
});

test("With a hit mask, exactly the visible pixels are hit", async (t) => {
  const stage = await open(t, pack(SPRITES, "a.json", "--hit-mask", ...MARKUP));
  for (const name of ["pivoted", "large", "full", "blank"]) {
    const picture = source(SPRITES, name);
    const [left, top] = name === "pivoted" ? PIVOT : [0, 0];
    const around = [...pixelsOf([picture.size[0] + 2, picture.size[1] + 2])].map(([x, y]) => ({
      x: x - 0.5,
      y: y - 0.5,
    }));
    const hits = await stage.call(
      "hitTest",
      name,
      around.map(({ x, y }) => ({ x: x - left, y: y - top })),
    );
    assert.deepEqual(
      hits,
      around.map(({ x, y }) => picture.at(x, y)[3] > 0),
      name,
    );
  }
});

for (const { flags, corner } of [
  { flags: ["--hit-mask"], corner: [] },
  { flags: ["--mode", "polygon"], corner: [] },
  { flags: ["--mode", "rect"], corner: ["pivoted"] },
]) {
  test(`Clicks follow the hit test with ${flags.join(" ")}`, async (t) => {
    const stage = await open(t, pack(SPRITES, "a.json", ...MARKUP, ...flags));
    await stage.call("drawSprites", [{ name: "pivoted", x: 100, y: 200, scale: 4 }]);
    const click = async (/** @type {number} */ x, /** @type {number} */ y) => {
      await stage.mouse.click(100 + 4 * (x - PIVOT[0]), 200 + 4 * (y - PIVOT[1]));
      return stage.call("takeClicks");
    };
    assert.deepEqual(await click(5, 8), ["pivoted"], "on the wedge");
    assert.deepEqual(await click(5, 2), [], "in the trimmed margin");
    assert.deepEqual(await click(25, 37), corner, "in the clear corner of its rectangle");
  });
}

test("It plays an Aseprite file's clips, with events, boxes and points", async (t) => {
  const stage = await open(t, pack(join(ROOT, "examples/knight.aseprite"), "a.marq"));
  const names = { box: "Hitbox", point: "Tip Point" };
  assert.deepEqual(await stage.call("play", "knight/attack", [0, 260, 1000, 1000], names), [
    { sprite: "knight/9", calls: [], boxes: [], point: [14, -23] },
    {
      sprite: "knight/11",
      calls: [{ name: "Swing" }],
      boxes: [[13.5, -19.5, 12, 12]],
      point: [25, -10],
    },
    { sprite: "knight/13", calls: ["knight/attack"], boxes: [], point: [22, -14] },
    { sprite: "knight/13", calls: [], boxes: [], point: [22, -14] },
  ]);
  assert.deepEqual(await stage.call("playByItself", "knight/run", "knight/attack"), {
    completed: "knight/attack",
    listenersLeft: 0,
  });
});

test("A scaled atlas has the sizes, pivots, hits, borders, boxes and points of its sources", async (t) => {
  // Art of doubled pixels loses nothing at half its size.
  const doubled = (/** @type {Picture} */ picture) =>
    Picture.paint([2 * picture.size[0], 2 * picture.size[1]], (x, y) => picture.at(x / 2, y / 2));
  const art = {
    pivoted: doubled(source(SPRITES, "pivoted")),
    panel: doubled(source(SPRITES, "panel")),
  };
  const markup = ["--hit-mask", "--pivot", `pivoted=${PIVOT}px`, "--borders", "panel=6,10,14,8"];
  const scales = ["--scales", "0.5,2", "--scale-filter", "nearest"];
  const atlas = pack(art, "a.json", ...markup, ...scales);
  const knight = pack(join(ROOT, "examples/knight.aseprite"), "a.json", ...scales);
  const points = [...pixelsOf(art.pivoted.size)].map(([x, y]) => ({ x: x + 0.5, y: y + 0.5 }));
  const stage = await openStage(t, "pixi-package");

  for (const suffix of ["@0.5x.json", "@2x.json"]) {
    await stage.call("load", urlOf(atlas.replace(/\.json$/, suffix)), { scaleMode: "nearest" });
    const sizes = await stage.call("drawSprites", layOut(art));
    assertDrawn(await stage.screenshot(), art);
    assert.deepEqual(sizes, [art.pivoted.size, art.panel.size]);
    assert.deepEqual(
      await stage.call(
        "hitTest",
        "pivoted",
        points.map(({ x, y }) => ({ x: x - PIVOT[0], y: y - PIVOT[1] })),
      ),
      points.map(({ x, y }) => art.pivoted.at(x, y)[3] > 0),
    );
    assert.deepEqual(await stage.call("bordersOf", "panel"), {
      left: 6,
      top: 10,
      right: 14,
      bottom: 8,
    });

    await stage.call("load", urlOf(knight.replace(/\.json$/, suffix)));
    const [{ boxes, point }] = await stage.call("play", "knight/attack", [260], {
      box: "Hitbox",
      point: "Tip Point",
    });
    assert.deepEqual({ boxes, point }, { boxes: [[13.5, -19.5, 12, 12]], point: [25, -10] });
  }
});

test("Texture options reach the pages", async (t) => {
  const stage = await openStage(t, "pixi-package");
  await stage.call("load", urlOf(pack(LIT, "a.json")), { scaleMode: "nearest" });
  const tall = source(LIT, "tall");
  const doubled = {
    tall: Picture.paint([2 * tall.size[0], 2 * tall.size[1]], (x, y) => tall.at(x / 2, y / 2)),
  };
  await stage.call(
    "drawSprites",
    layOut(doubled).map((place) => ({ ...place, scale: 2 })),
  );
  assertDrawn(await stage.screenshot(), doubled);
});

test("It unloads, and says what is wrong with a bad atlas", async (t) => {
  const atlas = pack(LIT, "a.json");
  const stage = await open(t, atlas);
  await assert.rejects(stage.call("drawSprites", [{ name: "nobody" }]), /no sprite named "nobody"/);
  await assert.rejects(
    stage.call("drawSprites", [{ name: "tall", map: "ao" }]),
    /no map named "ao"/,
  );
  assert.deepEqual(await stage.call("unload", urlOf(atlas)), [true]);

  rmSync(atlas.replace(/\.json$/, "-0.png"));
  await assert.rejects(stage.call("load", `${urlOf(atlas)}?v=2`), /a-0\.png\?v=2 answered 404/);
  writeFileSync(atlas, JSON.stringify({ ...readJson(atlas), version: 2 }));
  await assert.rejects(stage.call("load", `${urlOf(atlas)}?v=3`), /has version 2/);
});
