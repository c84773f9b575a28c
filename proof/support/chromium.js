// Headless Chromium, and a server that gives it the repository and the scratch folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, relative } from "node:path";
import { chromium } from "playwright-core";
import { ROOT, SCRATCH } from "./pack.js";
import { Picture } from "./picture.js";
import { BACKDROP, STAGE } from "./stage.js";

/** @import { AddressInfo } from "node:net" */

const IMPORTS = {
  fflate: "/node_modules/fflate/esm/browser.js",
  phaser: "/node_modules/phaser/dist/phaser.esm.js",
  "pixi.js": "/node_modules/pixi.js/dist/pixi.mjs",
  three: "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/",
  "@pixiv/three-vrm": "/node_modules/@pixiv/three-vrm/lib/three-vrm.module.js",
};
const INDEX = `<!doctype html><meta charset="utf-8">
<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
<body style="margin: 0; background: rgb(${BACKDROP})">`;

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".png": "image/png",
};

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--force-color-profile=srgb"],
});

const server = createServer(async ({ url = "" }, response) => {
  const path = join("/", decodeURIComponent(url.replace(/\?.*/, "")));
  if (path === "/") return response.writeHead(200, { "content-type": "text/html" }).end(INDEX);
  const file = path.startsWith("/scratch/")
    ? join(SCRATCH, relative("/scratch", path))
    : join(ROOT, path);
  const body = await readFile(file).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "" }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");

export async function closeBrowser() {
  await browser.close();
  server.close();
}

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  return found ?? assert.fail("These tests need Chromium: put it on PATH, or its path in CHROMIUM");
}

/** The address of a file that `pack` wrote. @param {string} path */
export function urlOf(path) {
  return `/scratch/${relative(SCRATCH, path)}`;
}

/**
 * Opens a fresh page. Closing it throws if the page ever did.
 * @param {string} stage The name of a module in `stages/`.
 */
export async function openPage(stage) {
  const page = await browser.newPage({ viewport: STAGE });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`);

  return {
    async close() {
      await page.close();
      assert.deepEqual(errors, []);
    },
    mouse: page.mouse,
    screenshot: async () => Picture.decode(await page.screenshot()),
    /**
     * Calls one of the module's exports.
     * @param {string} name @param {unknown[]} args
     * @returns {Promise<any>}
     */
    call: (name, ...args) =>
      page.evaluate(async ({ module, name, args }) => (await import(module))[name](...args), {
        module: `/proof/stages/${stage}.js`,
        name,
        args,
      }),
  };
}
