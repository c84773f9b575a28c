// A game that installs the tarball of `engines/pixi` and runs through Vite, with no configuration.

import assert from "node:assert/strict";
import { cpSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { LIT } from "./support/art.js";
import { openStage, urlOf } from "./support/browser.js";
import { installPackage } from "./support/install.js";
import { pack, ROOT, SCRATCH, unpack } from "./support/pack.js";
import { assertDrawn, layOut } from "./support/scene.js";
import { BACKDROP, STAGE } from "./support/stage.js";

const GAME = `
import { Application, Assets } from "pixi.js";
import { AtlasSprite } from "marquetry-pixi";

async function main() {
  const app = new Application();
  await app.init({ ...${JSON.stringify(STAGE)}, backgroundAlpha: 0, autoStart: false });
  document.body.append(app.canvas);
  const encoding = new URLSearchParams(location.search).get("encoding");
  const atlas = await Assets.load({ src: "hero @home.json", data: { encoding } });
  for (const { name, x, y } of ${JSON.stringify(layOut(LIT))}) {
    app.stage.addChild(new AtlasSprite({ atlas, sprite: name, x, y }));
  }
  app.render();
  return atlas.encoding;
}
main().catch(String).then((textContent) => {
  document.body.append(Object.assign(document.createElement("output"), { textContent }));
});
`;

const root = join(SCRATCH, "game");
const atlas = pack(LIT, "hero @home.json", "--texture", "png,uastc,bc7", "--zstd");
installPackage(root);
cpSync(dirname(atlas), join(root, "public"), { recursive: true });
writeFileSync(join(root, "game.js"), GAME);
writeFileSync(
  join(root, "index.html"),
  `<!doctype html><body style="margin: 0; background: rgb(${BACKDROP})"><script type="module" src="game.js"></script>`,
);

/** @param {import("node:test").TestContext} t @param {string} url @param {string[]} encodings */
async function assertPlays(t, url, encodings) {
  for (const encoding of encodings) {
    await t.test(encoding, async (t) => {
      const page = await openStage(t, "", { url: `${url}?encoding=${encoding}` });
      assert.equal(await page.text("output"), encoding);
      assertDrawn(await page.screenshot(), unpack(atlas, LIT, "--texture", encoding).art);
      assert.equal(page.fetched(/^libktx/).length, encoding === "uastc" ? 2 : 0);
    });
  }
}

test("Vite's build holds the transcoder, and only Basis pages fetch it", async (t) => {
  await build({
    root,
    base: "./",
    logLevel: "error",
    build: { minify: false, reportCompressedSize: false },
  });
  await assertPlays(t, urlOf(join(root, "dist/index.html")), ["png", "bc7", "uastc"]);
});

test("Vite's development server finds the transcoder", async (t) => {
  // Vite serves no file from outside the game unless it is allowed to, and the dependencies are links.
  const options = {
    host: "127.0.0.1",
    port: 0,
    watch: null,
    fs: { allow: [root, realpathSync(join(ROOT, "node_modules"))] },
  };
  const server = await createServer({ root, logLevel: "error", server: options });
  t.after(() => server.close());
  await server.listen();
  await assertPlays(t, server.resolvedUrls?.local[0] ?? assert.fail("Vite has no address"), [
    "uastc",
  ]);
});
