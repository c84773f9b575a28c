// PixiJS alone, with none of our code unless `importPackage` is called.

import {
  AnimatedSprite,
  Assets,
  Cache,
  detectCompressed,
  extensions,
  loadKTX,
  loadKTX2,
  NineSliceSprite,
  resolveCompressedTextureUrl,
  setKTXTranscoderPath,
  Sprite,
} from "pixi.js";
import { show } from "./pixi-app.js";

/** @import { Spritesheet } from "pixi.js" */
/** @import { Place } from "../support/stage.js" */

/** @type {Spritesheet} */
let sheet;

/** @param {string} src */
export async function load(src) {
  sheet = await Assets.load({ src, data: { textureOptions: { scaleMode: "nearest" } } });
}

/** What `import "pixi.js/ktx"` and its like do, and where the transcoder is served. */
export function addCompressedLoaders(folder = "/node_modules/pixi.js/transcoders/ktx") {
  extensions.add(loadKTX, loadKTX2, resolveCompressedTextureUrl, detectCompressed);
  setKTXTranscoderPath({ jsUrl: `${folder}/libktx.js`, wasmUrl: `${folder}/libktx.wasm` });
}

export async function importPackage() {
  await import("../../engines/pixi/src/index.js");
}

/**
 * Loads the manifest that Pixi's resolver picks, in place of the last atlas, and gives its pages' files.
 * @param {(string | { src: string })[]} src
 */
export async function loadOneOf(src) {
  Cache.reset();
  sheet = await Assets.load({ alias: JSON.stringify(src), src });
  return [sheet, ...sheet.linkedSheets].map(({ data }) => data.meta.image);
}

/** The step that the manual gives for `--premultiply`. */
export function markPremultiplied() {
  for (const { data, textureSource } of [sheet, ...sheet.linkedSheets]) {
    const { premultiplyAlpha } = /** @type {{ premultiplyAlpha?: boolean }} */ (data.meta);
    if (premultiplyAlpha) textureSource.alphaMode = "premultiplied-alpha";
  }
}

/** Loads each page's file by its own name, and gives the names of their frames. @param {string[]} urls */
export async function loadEach(urls) {
  const sheets = await Assets.load(urls);
  return urls.flatMap((url) => Object.keys(sheets[url].textures));
}

/** @param {(Place & { alpha?: number, scale?: number })[]} places */
export function drawSprites(places) {
  show(
    ...places.map(({ name, ...options }) => new Sprite({ texture: Assets.get(name), ...options })),
  );
}

/** @param {Place} place @param {number} width @param {number} height */
export function drawNineSlice({ name, x, y }, width, height) {
  show(new NineSliceSprite({ texture: Assets.get(name), x, y, width, height }));
}

/**
 * Draws an animation's frames, one in each place.
 * @param {string} name @param {Place[]} places
 */
export function drawAnimation(name, places) {
  const textures = [sheet, ...sheet.linkedSheets].flatMap((page) => page.animations[name] ?? []);
  show(
    ...places.map(({ x, y }, frame) => {
      const sprite = new AnimatedSprite({ textures, x, y, autoUpdate: false });
      sprite.gotoAndStop(frame);
      return sprite;
    }),
  );
  return textures.length;
}

/**
 * The same for an animation that lies on several pages, whose frames are found by their names.
 * @param {string} name @param {Place[]} places
 */
export function drawLargeAnimation(name, places) {
  const frames = sheet.data.animations?.[name] ?? [];
  show(
    ...places.map(({ x, y }, frame) => {
      const sprite = AnimatedSprite.fromFrames(frames);
      sprite.position.set(x, y);
      sprite.gotoAndStop(frame);
      return sprite;
    }),
  );
}
