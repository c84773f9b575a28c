// Headless Chromium, and a server that gives it the repository and the scratch folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, delimiter, extname, join, relative } from "node:path";
import { chromium } from "playwright-core";
import { ROOT, SCRATCH } from "./pack.js";
import { Picture } from "./picture.js";
import { BACKDROP, STAGE } from "./stage.js";

/** @import { AddressInfo } from "node:net" */

/** Where a game has `engines/pixi`, which finds Pixi's transcoder from there. */
const INSTALLED = "/node_modules/marquetry-pixi/";
const FOLDERS = { "/scratch/": SCRATCH, [INSTALLED]: join(ROOT, "engines/pixi") };

const IMPORTS = {
  "/engines/pixi/": INSTALLED,
  fflate: "/node_modules/fflate/esm/browser.js",
  fzstd: "/node_modules/fzstd/esm/index.mjs",
  "ktx-parse": "/node_modules/ktx-parse/dist/index.mjs",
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
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--force-color-profile=srgb",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});

const server = createServer(async ({ url = "" }, response) => {
  const path = join("/", decodeURIComponent(url.replace(/\?.*/, "")));
  if (path === "/") return response.writeHead(200, { "content-type": "text/html" }).end(INDEX);
  const [prefix, folder] = Object.entries(FOLDERS).find(([prefix]) => path.startsWith(prefix)) ?? [
    "/",
    ROOT,
  ];
  const body = await readFile(join(folder, relative(prefix, path))).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "" }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const ORIGIN = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;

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
 * @typedef {object} PageOptions
 * @property {string[]} [formats] The only families of block formats that WebGL is to have, such as `astc`.
 * @property {string} [url] The page to open, in place of an empty one.
 */

/** Runs in the page, to stand for a device with fewer formats. @param {string[]} formats */
function keepFormats(formats) {
  for (const { prototype } of [
    globalThis.WebGLRenderingContext,
    globalThis.WebGL2RenderingContext,
  ]) {
    prototype.getExtension = new Proxy(prototype.getExtension, {
      apply(getExtension, gl, [name]) {
        const family = /(?:compressed_texture|texture_compression)_([^_]+)/.exec(name)?.[1];
        return family && !formats.includes(family) ? null : getExtension.call(gl, name);
      },
    });
  }
}

/**
 * Opens a fresh page. Closing it throws if the page ever did, or if it or one of its workers asked
 * another server for anything.
 * @param {string} stage The name of a module in `stages/`.
 * @param {PageOptions} [options]
 */
export async function openPage(stage, { formats, url = "/" } = {}) {
  const page = await browser.newPage({ viewport: STAGE });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  /** @type {URL[]} */
  const requests = [];
  page.on("request", (request) => {
    if (request.url().startsWith("http")) requests.push(new URL(request.url()));
  });
  if (formats) await page.addInitScript(keepFormats, formats);
  const address = new URL(url, ORIGIN);
  await page.goto(address.href);

  return {
    async close() {
      await page.close();
      const outside = requests.filter(({ origin }) => origin !== address.origin);
      assert.deepEqual(outside.map(String), [], "no request should leave the page's server");
      assert.deepEqual(errors, []);
    },
    /** The names of the files that have been asked for, each once. @param {RegExp} pattern */
    fetched: (pattern) =>
      [...new Set(requests.map(({ pathname }) => basename(pathname)))]
        .filter((name) => pattern.test(name))
        .sort(),
    /** Waits for an element, and gives its text. @param {string} selector */
    text: (selector) => page.textContent(selector, { timeout: 120_000 }),
    /** @param {string} expression */
    evaluate: (expression) => page.evaluate(expression),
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
