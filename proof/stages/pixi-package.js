// PixiJS with the package in `engines/pixi`.

import { Assets, Container, setKTXTranscoderPath, Sprite, Texture, Ticker } from "pixi.js";
import { AnimatedAtlasSprite, AtlasSprite } from "../../engines/pixi/src/index.js";
import { app, show } from "./pixi-app.js";

/** @import { ContainerOptions } from "pixi.js" */
/** @import { Atlas, AtlasOptions, FrameEvent } from "../../engines/pixi/src/index.js" */
/** @import { Place } from "../support/stage.js" */

/** @type {Atlas} */
let atlas;
/** @type {string[]} */
const clicks = [];
let loads = 0;

/** @param {string} src @param {object} [textureOptions] */
export async function load(src, textureOptions) {
  atlas = await Assets.load({ src, data: { textureOptions } });
  return atlas.manifest;
}

/**
 * Loads an atlas afresh, and says what was chosen for it.
 * @param {string} url @param {AtlasOptions} [data]
 */
export async function loadEncoded(url, data) {
  atlas = await Assets.load({ src: `${url}?load=${loads++}`, data });
  return { encoding: atlas.encoding, format: atlas.pages[0]?.color?.source.format };
}

/** @param {{ jsUrl: string, wasmUrl: string }} urls */
export function moveTranscoder(urls) {
  setKTXTranscoderPath(urls);
}

/** Gives whether each texture was destroyed. @param {string} src */
export async function unload(src) {
  const textures = atlas.pages.flatMap(Object.values);
  await Assets.unload(src);
  return textures.map((texture) => texture.destroyed);
}

/**
 * Draws sprites that note clicks, and gives their sizes.
 * @param {(Place & { map?: string, rotation?: number, scale?: number })[]} places
 */
export function drawSprites(places) {
  const sprites = places.map(({ name, ...options }) =>
    new AtlasSprite({ atlas, sprite: name, eventMode: "static", ...options }).on(
      "pointerdown",
      () => clicks.push(name),
    ),
  );
  show(...sprites);
  return sprites.map(({ width, height }) => [width, height]);
}

/**
 * Draws over a colour, each in a render group that may fade too. A place with a `url` is Pixi's own
 * sprite of that image, and any other a sprite of the atlas. Gives the number of batches.
 * @param {number} tint
 * @param {(Place & Omit<ContainerOptions, "name"> & { url?: string, groupAlpha?: number })[]} places
 */
export async function drawOver(tint, places) {
  const groups = places.map(async ({ name, url, groupAlpha, ...options }) => {
    const sprite = url
      ? new Sprite({ texture: await Assets.load(url), ...options })
      : new AtlasSprite({ atlas, sprite: name, ...options });
    return new Container({
      children: [sprite],
      alpha: groupAlpha ?? 1,
      isRenderGroup: !!groupAlpha,
    });
  });
  const { width, height } = app.screen;
  show(new Sprite({ texture: Texture.WHITE, tint, width, height }), ...(await Promise.all(groups)));
  return app.stage.renderGroup.instructionSet.instructionSize;
}

/** @param {string} name */
export function bordersOf(name) {
  return new AtlasSprite({ atlas, sprite: name }).borders;
}

/** Changes what the sprites on the stage show. @param {Place[]} places */
export function changeSprites(places) {
  for (const [index, { name, x, y }] of places.entries()) {
    Object.assign(app.stage.getChildAt(index), { sprite: name, x, y });
  }
  app.render();
}

export function takeClicks() {
  return clicks.splice(0);
}

/** @param {string} name @param {{ x: number, y: number }[]} points */
export function hitTest(name, points) {
  const sprite = new AtlasSprite({ atlas, sprite: name });
  return points.map((point) => sprite.containsPoint(point));
}

/**
 * Plays a clip, and says after each step what showed and what was called.
 * @param {string} clip @param {number[]} steps @param {{ box: string, point: string }} names
 */
export function play(clip, steps, { box, point }) {
  const sprite = new AnimatedAtlasSprite({ atlas, clip, autoUpdate: false });
  /** @type {(FrameEvent | string)[]} */
  const calls = [];
  sprite.onEvent = (event) => calls.push(event);
  sprite.onComplete = (name) => calls.push(name);
  return steps.map((deltaMS) => {
    sprite.update({ deltaMS });
    return {
      sprite: sprite.sprite,
      calls: calls.splice(0),
      boxes: sprite.boxes(box).map(({ x, y, width, height }) => [x, y, width, height]),
      point: [sprite.point(point)?.x, sprite.point(point)?.y],
    };
  });
}

/**
 * Lets the shared ticker play one clip and then another, and destroys the sprite at the end.
 * @param {string} first @param {string} second
 */
export async function playByItself(first, second) {
  const listeners = Ticker.shared.count;
  const sprite = new AnimatedAtlasSprite({ atlas, clip: first });
  sprite.player.speed = 5;
  sprite.play(second);
  const completed = await new Promise((resolve) => (sprite.onComplete = resolve));
  sprite.destroy();
  return { completed, listenersLeft: Ticker.shared.count - listeners };
}
