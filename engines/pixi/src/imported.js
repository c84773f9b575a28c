// Atlases that `marquetry-vite` has packed, which change while the game runs.

import { Assets } from "pixi.js";
import { Atlas } from "./atlas.js";
import { LiveAtlas } from "./live-atlas.js";

/** @import { AtlasOptions } from "./loader.js" */

/**
 * What importing `atlas:FOLDER` gives.
 * @template {string} SpriteName
 * @template {string} ClipName
 * @typedef {object} ImportedAtlas
 * @property {string} url
 * @property {readonly SpriteName[]} sprites
 * @property {readonly ClipName[]} animations
 * @property {(listener: () => void) => void} [onChange] Only the development server gives it.
 */

/** @type {WeakMap<object, Atlas<any, any>>} */
const liveAtlases = new WeakMap();

/**
 * Loads an atlas that was imported through `marquetry-vite`. Its sprites take only the names
 * that it has, and in development they change when the art does.
 * @template {string} SpriteName
 * @template {string} ClipName
 * @param {ImportedAtlas<SpriteName, ClipName>} imported
 * @param {AtlasOptions} [options]
 * @returns {Promise<Atlas<SpriteName, ClipName>>}
 */
export async function loadAtlas(imported, options) {
  const load = async (/** @type {string} */ src) => {
    const atlas = await Assets.load({ src, data: options });
    if (atlas instanceof Atlas) return atlas;
    throw new Error(`${src} is in another engine's format. Pass its url to Assets.load instead`);
  };
  let url = imported.url;
  const first = await load(url);
  if (!imported.onChange) return first;
  const known = liveAtlases.get(imported);
  // An atlas has no pages once the game has unloaded it.
  if (known?.pages.length) return known;

  const live = new LiveAtlas(first);
  const catchUp = async () => {
    const [earlier, latest] = [url, imported.url];
    if (earlier === latest) return;
    live.become(await load(latest));
    url = latest;
    await Assets.unload(earlier);
  };
  // One change at a time, so that a slow load never overtakes a later one.
  let queue = Promise.resolve();
  const follow = () => void (queue = queue.then(catchUp).catch(console.error));
  liveAtlases.set(imported, live);
  imported.onChange(follow);
  follow();
  return live;
}
