// Transcodes Basis pages in Pixi's worker, with the transcoder that the pixi.js package holds.

import {
  DOMAdapter,
  getSupportedTextureFormats,
  ktxTranscoderUrls,
  loadKTX2onWorker,
  setKTXTranscoderPath,
} from "pixi.js";

/** @import { Bytes, Levels } from "./containers.js" */

/** @type {Promise<void> | undefined} */
let located;

/** @param {Bytes} ktx2 @returns {Promise<Levels>} */
export async function transcode(ktx2) {
  await (located ??= locateTranscoder().catch((error) => {
    located = undefined;
    throw error;
  }));

  // Pixi prefers BC7, but UASTC becomes ASTC with no loss.
  const supported = await getSupportedTextureFormats();
  const hasAstc = supported.includes("astc-4x4-unorm");
  const targets = supported.filter((format) => !(hasAstc && format.startsWith("bc7")));

  const url = URL.createObjectURL(new Blob([ktx2]));
  try {
    const levels = /** @type {Levels} */ (await loadKTX2onWorker(url, targets));
    const { format, width, height, resource } = levels;
    return { format, width, height, resource };
  } catch (cause) {
    throw new Error(`It could not be transcoded (${cause}). Pack the atlas again`, { cause });
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** Points Pixi away from its CDN, unless the game has chosen a place itself. */
async function locateTranscoder() {
  if (ktxTranscoderUrls.jsUrl.startsWith("https://cdn.jsdelivr.net/npm/pixi.js/")) {
    // pixi.js does not export these files, so they are reached through `node_modules`. Bundlers
    // know this form of expression, and copy the files that it names.
    setKTXTranscoderPath({
      jsUrl: new URL("../../pixi.js/transcoders/ktx/libktx.js", import.meta.url).href,
      wasmUrl: new URL("../../pixi.js/transcoders/ktx/libktx.wasm", import.meta.url).href,
    });
  }
  // Pixi's worker would wait for ever for a file that is missing.
  await Promise.all(Object.values(ktxTranscoderUrls).map(assertServed));
}

/** @param {string} path */
async function assertServed(path) {
  const url = new URL(path, location.origin).href;
  const response = await DOMAdapter.get()
    .fetch(url, { method: "HEAD" })
    .catch(() => undefined);
  // Development servers answer with the game's page for a file that they lack.
  const isPage = response?.headers.get("content-type")?.startsWith("text/html");
  if (response && response.status !== 404 && !(response.ok && isPage)) return;
  throw new Error(
    `It needs the Basis transcoder, which is not at ${url}. Serve the two files of ` +
      "node_modules/pixi.js/transcoders/ktx, and give their addresses to Pixi's setKTXTranscoderPath",
  );
}
