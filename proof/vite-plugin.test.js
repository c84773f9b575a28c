// The game in `examples/vite-game`, with the tarballs of `engines/vite` and `engines/pixi`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { build, createServer } from "vite";
import marquetry from "../engines/vite/src/index.js";
import { openStage, urlOf } from "./support/browser.js";
import { installPackage } from "./support/install.js";
import { MARQUETRY, ROOT, SCRATCH } from "./support/pack.js";
import { distance, Picture, pixelsOf } from "./support/picture.js";

/** @import { TestContext } from "node:test" */
/** @typedef {Awaited<ReturnType<typeof openStage>>} Page */

const EXAMPLE = join(ROOT, "examples/vite-game");
const [SKY, SUN_AT] = /** @type {const} */ ([
  [0xbf, 0xe3, 0xf2],
  [540, 80],
]);
const OVERLAY = "vite-error-overlay";
const SUN = Picture.decode(readFileSync(join(ROOT, "examples/sprites/sky/sun.png")));
const BLUE_SUN = Picture.paint(SUN.size, (x, y) => [0, 40, 200, SUN.at(x, y)[3]]);
const SQUARE_SUN = Picture.paint([40, 60], (x, y) => [6 * x, 4 * y, 90, 255]);

process.env.PATH = `${join(MARQUETRY, "..")}:${process.env.PATH}`;

/** A copy of the game and its art. */
function copyOfGame() {
  const folder = mkdtempSync(join(SCRATCH, "game-"));
  const [root, art] = [join(folder, "game"), join(folder, "sprites")];
  cpSync(EXAMPLE, root, {
    recursive: true,
    filter: (path) => !/(node_modules|dist|\.marquetry)$/.test(path),
  });
  cpSync(join(ROOT, "examples/sprites"), art, { recursive: true });
  installPackage(root);
  installPackage(root, "vite");
  const paintSun = (/** @type {Buffer} */ png) => writeFileSync(join(art, "sky/sun.png"), png);
  return { root, art, paintSun };
}

/** @param {TestContext} t @param {string} root */
async function develop(t, root) {
  const fs = { allow: [root, realpathSync(join(ROOT, "node_modules"))] };
  const server = await createServer({
    root,
    logLevel: "silent",
    server: { host: "127.0.0.1", port: 0, fs },
  });
  await server.listen();
  const page = await openStage(t, "", { url: server.resolvedUrls?.local[0] }).catch(
    async (error) => {
      await server.close();
      throw error;
    },
  );
  t.after(() => server.close());
  return page;
}

/** Whether the sky round the sun's place holds this picture and nothing else. @param {Picture} screenshot @param {Picture} sun */
function shows(screenshot, sun) {
  const [left, top] = [SUN_AT[0] - sun.size[0] / 2, SUN_AT[1] - sun.size[1] / 2];
  return [...pixelsOf([120, 120])].every(([column, row]) => {
    const [x, y] = [SUN_AT[0] - 60 + column, SUN_AT[1] - 60 + row];
    const color = sun.at(x - left, y - top);
    const expected = SKY.map((sky, at) => sky + (((color[at] ?? 0) - sky) * color[3]) / 255);
    return distance(expected, screenshot.at(x, y)) <= 2;
  });
}

/** @param {() => Promise<unknown> | unknown} isDone @param {string} what */
async function until(isDone, what) {
  const deadline = Date.now() + 120_000;
  // A page that is reloading cannot be asked.
  while (!(await Promise.resolve(isDone()).catch(() => false))) {
    assert.ok(Date.now() < deadline, `${what} never happened`);
    await sleep(50);
  }
}

/** @param {Page} page @param {Picture} sun */
function untilSunIs(page, sun) {
  return until(async () => shows(await page.screenshot(), sun), "the change of the sun");
}

/** @param {Page} page @param {RegExp} pattern */
async function untilOverlaySays(page, pattern) {
  const text = `document.querySelector("${OVERLAY}")?.shadowRoot.querySelector(".message").textContent`;
  await until(async () => pattern.test(String(await page.evaluate(text))), `the error ${pattern}`);
}

test("In development", async (t) => {
  const { root, art, paintSun } = copyOfGame();
  const types = join(root, "src/marquetry-env.d.ts");
  rmSync(types);
  paintSun(SUN.encode().subarray(0, 100));
  const page = await develop(t, root);

  await t.test("a game that starts with a damaged file runs once that is mended", async () => {
    await untilOverlaySays(page, /sun\.png: the PNG data is damaged/);
    paintSun(SUN.encode());
    await untilSunIs(page, SUN);
    assert.equal(
      readFileSync(types, "utf8"),
      readFileSync(join(EXAMPLE, "src/marquetry-env.d.ts"), "utf8"),
    );
  });

  await t.test("saved art shows in the running game, which plays on", async () => {
    await page.evaluate("window.isFirstLoad = true");
    for (const sun of [BLUE_SUN, SQUARE_SUN, SUN]) {
      const saved = Date.now();
      paintSun(sun.encode());
      await untilSunIs(page, sun);
      t.diagnostic(`a screenshot showed the change ${Date.now() - saved} ms after it was saved`);
    }
    await page.mouse.move(400, 300);
    await until(
      async () => (await page.evaluate("document.title")) === "Coins: 1",
      "the first coin",
    );
    assert.equal(await page.evaluate("window.isFirstLoad"), true);
  });

  await t.test(
    "a mistake in the art or the project is in the overlay until it is mended",
    async () => {
      paintSun(Buffer.from("no picture"));
      await untilOverlaySays(page, /sun\.png/);
      paintSun(BLUE_SUN.encode());
      await untilSunIs(page, BLUE_SUN);

      const project = readFileSync(join(root, "marquetry.toml"), "utf8");
      writeFileSync(join(root, "marquetry.toml"), `${project}pading = 2\n`);
      await untilOverlaySays(page, /marquetry\.toml.*"padding"/s);
      writeFileSync(join(root, "marquetry.toml"), `${project}mode = "dice"\n`);
      await untilSunIs(page, BLUE_SUN);
      assert.equal(await page.evaluate("window.isFirstLoad"), true);
    },
  );

  await t.test("a new file joins the types, and the loss of one reloads the page", async () => {
    writeFileSync(join(art, "sky/it's a 星.png"), SQUARE_SUN.encode());
    await until(() => readFileSync(types, "utf8").includes(`"sky/it's a 星"`), "the new type");
    paintSun(SUN.encode());
    await untilSunIs(page, SUN);
    rmSync(join(art, "sky/it's a 星.png"));
    await until(async () => !(await page.evaluate("window.isFirstLoad")), "the reload");
    await untilSunIs(page, SUN);
  });
});

test("A build has hashed files that do not depend on its folder, and draws the art", async (t) => {
  const [first, second] = [copyOfGame(), copyOfGame()];
  const assetsOf = async (/** @type {string} */ root) => {
    await build({ root, logLevel: "error", build: { minify: false, reportCompressedSize: false } });
    return readdirSync(join(root, "dist/assets")).filter((name) => name.startsWith("sprites"));
  };
  const names = await assetsOf(first.root);
  assert.deepEqual(names.map((name) => name.replace(/-[0-9a-f]{10}/, "-HASH")).sort(), [
    "sprites-HASH-0.png",
    "sprites-HASH.json",
  ]);
  assert.deepEqual(await assetsOf(second.root), names);

  second.paintSun(BLUE_SUN.encode());
  assert.ok((await assetsOf(second.root)).every((name) => !names.includes(name)));
  await untilSunIs(
    await openStage(t, "", { url: urlOf(join(second.root, "dist/index.html")) }),
    BLUE_SUN,
  );

  second.paintSun(Buffer.from("no picture"));
  await assert.rejects(build({ root: second.root, logLevel: "silent" }), /sun\.png/);
});

test("A table in Pixi's own format is packed so, with all of its files renamed", async (t) => {
  const { root } = copyOfGame();
  const table = `[[atlas]]\ninputs = "../sprites"\noutput = "build/world.json"\nformat = "pixi"\nmax-size = 512\n`;
  writeFileSync(join(root, "marquetry.toml"), table);
  const game = `import world from "atlas:build/world.json";
    import { Application, Assets, Sprite } from "pixi.js";
    const app = new Application();
    app.init({ background: "#bfe3f2" }).then(async () => {
      await Assets.load(world.url);
      for (const name of world.sprites) Assets.get(name).source.uid.toFixed();
      app.stage.addChild(Object.assign(Sprite.from("sky/sun"), { anchor: 0.5, x: ${SUN_AT[0]}, y: ${SUN_AT[1]} }));
      document.body.append(app.canvas);
    });`;
  writeFileSync(join(root, "src/main.js"), game);
  const plugins = [marquetry({ types: false })];
  await build({
    root,
    configFile: false,
    base: "./",
    plugins,
    logLevel: "error",
    build: { minify: false, reportCompressedSize: false },
  });
  const page = await openStage(t, "", { url: urlOf(join(root, "dist/index.html")) });
  await untilSunIs(page, SUN);
  assert.ok(page.fetched(/^world-.*\.json$/).length > 1);
  assert.ok(!readdirSync(root).includes("build"));
});

test("The types let no mistyped name compile", () => {
  const { root } = copyOfGame();
  const game = `import art from "atlas:../sprites";
    import { AnimatedAtlasSprite, AtlasSprite, loadAtlas } from "marquetry-pixi";
    const atlas = await loadAtlas(art);
    const sun = new AtlasSprite({ atlas, sprite: "sky/sun" });
    sun.sprite = "sky/moon";
    const fox = new AnimatedAtlasSprite({ atlas, clip: "fox/run" });
    fox.play("coin/spin");
    export const untyped: AtlasSprite[] = [sun, fox];
    // @ts-expect-error
    new AtlasSprite({ atlas, sprite: "sky/son" });
    // @ts-expect-error
    sun.sprite = "fox/run";
    // @ts-expect-error
    fox.play("fox/walk");`;
  writeFileSync(join(root, "game.mts"), game);
  const options = [
    "--strict",
    "--noEmit",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "game.mts",
    "src/marquetry-env.d.ts",
  ];
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), options, {
    cwd: root,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
});
