// Phaser alone, with none of our code.

import * as Phaser from "phaser";
import { STAGE } from "../support/stage.js";

/** @import { Place } from "../support/stage.js" */

const KEY = "atlas";

/** @type {Phaser.Scene} */
const scene = await new Promise((resolve) => {
  new Phaser.Game({
    ...STAGE,
    type: Phaser.WEBGL,
    transparent: true,
    pixelArt: true,
    banner: false,
    audio: { noAudio: true },
    scene: {
      create() {
        resolve(this);
      },
    },
  });
});

scene.lights.enable().addLight(100, 20, 400, 0xffffff, 1);

/** @param {(loader: Phaser.Loader.LoaderPlugin) => void} queue */
function loaded(queue) {
  return new Promise((resolve, reject) => {
    queue(scene.load);
    scene.load.once("loaderror", (/** @type {{ src: string }} */ file) =>
      reject(new Error(file.src)),
    );
    scene.load.once("complete", () => resolve(undefined)).start();
  });
}

/** Draws what `add` adds and nothing else. @param {() => void} add */
async function show(add) {
  for (const old of [...scene.children.list]) old.destroy();
  add();
  await new Promise((resolve) => scene.game.events.once("postrender", resolve));
}

/** @param {string} folder */
export function load(folder) {
  return loaded((loader) => loader.multiatlas(KEY, `${folder}/${KEY}.json`, folder));
}

/**
 * Loads the first manifest whose family of formats the device has, in place of the last atlas.
 * @param {string} folder @param {Record<string, string>} manifests By family, such as `ASTC`.
 */
export async function loadTexture(folder, manifests) {
  await show(() => {});
  if (scene.textures.exists(KEY)) scene.textures.remove(KEY);
  scene.cache.json.remove(KEY);
  const entries = Object.entries(manifests).map(([family, file]) => [
    family,
    { type: "KTX", multiAtlasURL: `${folder}/${file}`, multiPath: folder },
  ]);
  await loaded((loader) => loader.texture(KEY, Object.fromEntries(entries)));
  const error = /** @type {Phaser.Renderer.WebGL.WebGLRenderer} */ (scene.renderer).gl.getError();
  if (error) throw new Error(`WebGL has error ${error}`);
}

/** @param {Place[]} places */
export function drawSprites(places) {
  return show(() => {
    for (const { name, x, y } of places) {
      const image = scene.add.image(x, y, KEY, name);
      if (!image.frame.customPivot) image.setOrigin(0);
    }
  });
}

/** @param {Place} place @param {number} width @param {number} height */
export function drawNineSlice({ name, x, y }, width, height) {
  return show(() => scene.add.nineslice(x, y, KEY, name).setOrigin(0).setSize(width, height));
}

/**
 * Draws an animation's frames, one in each place, and gives its timing.
 * @param {string} url @param {string} key @param {Place[]} places
 */
export async function drawAnimation(url, key, places) {
  await loaded((loader) => loader.animation("animations", url));
  await show(() => {
    for (const [startFrame, { x, y }] of places.entries()) {
      scene.add.sprite(x, y, KEY).play({ key, startFrame }).setOrigin(0).anims.pause();
    }
  });
  const { frames, msPerFrame, repeat } = /** @type {Phaser.Animations.Animation} */ (
    scene.anims.get(key)
  );
  return { ms: frames.map((frame) => Math.round(frame.duration || msPerFrame)), repeat };
}

/**
 * Draws sprites under a light: from the atlas, or else from loose files, with or without normals.
 * @param {Place[]} places
 * @param {{ folder: string, suffixes: string[] }} [loose]
 */
export async function drawLit(places, loose) {
  const key = (/** @type {string} */ name) => `${name} ${loose?.suffixes}`;
  if (loose) {
    await loaded((loader) => {
      for (const { name } of places) {
        loader.image(
          key(name),
          loose.suffixes.map((suffix) => `${loose.folder}/${name}${suffix}.png`),
        );
      }
    });
  }
  await show(() => {
    for (const { name, x, y } of places) {
      const image = loose ? scene.add.image(x, y, key(name)) : scene.add.image(x, y, KEY, name);
      image.setOrigin(0).setLighting(true);
    }
  });
}
