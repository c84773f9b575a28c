import { strFromU8, unzipSync } from "fflate";
import {
  checkExtension,
  DOMAdapter,
  ExtensionType,
  ImageSource,
  LoaderParserPriority,
  path,
  Texture,
} from "pixi.js";
import { Atlas } from "./atlas.js";

/** @import { LoaderParser, ResolvedAsset, TextureSourceOptions } from "pixi.js" */
/** @import { Manifest } from "./manifest.js" */

const extension = { type: ExtensionType.LoadParser, priority: LoaderParserPriority.Normal };
const unload = (/** @type {Atlas} */ atlas) => atlas.destroy();

/**
 * Takes over from Pixi's JSON loader when what it has read is a manifest.
 * @type {LoaderParser}
 */
export const manifestLoader = {
  extension,
  id: "marquetry",
  name: "marquetry",
  testParse: async (json) => json?.format === "marquetry",
  parse: (manifest, asset) =>
    open(manifest, asset, async (file) => (await download(beside(asset?.src ?? "", file))).blob()),
  unload,
};

/** @type {LoaderParser} */
export const bundleLoader = {
  extension,
  id: "marq",
  name: "marq",
  test: (url) => checkExtension(url, ".marq"),
  async load(url, asset) {
    const files = unzipSync(new Uint8Array(await (await download(url)).arrayBuffer()));
    const read = (/** @type {string} */ file) => {
      if (!Object.hasOwn(files, file)) throw new Error(`The bundle has no ${file}`);
      return /** @type {Uint8Array<ArrayBuffer>} */ (files[file]);
    };
    const manifest = JSON.parse(strFromU8(read("atlas.json")));
    return open(manifest, asset, async (file) => new Blob([read(file)]));
  },
  unload,
};

/**
 * @param {Manifest} manifest
 * @param {ResolvedAsset | undefined} asset
 * @param {(file: string) => Promise<Blob>} read
 */
async function open(manifest, asset, read) {
  const { format, version, alpha, pages = [] } = manifest;
  if (format !== "marquetry") throw new Error("This is no Marquetry atlas");
  if (version !== 1) throw new Error(`The atlas has version ${version}, and this package reads 1`);

  const loadPage = async (/** @type {Record<string, string>} */ images) => {
    const textures = Object.entries(images).map(async ([map, file]) => {
      const options = {
        ...asset?.data?.textureOptions,
        label: file,
        alphaMode: alphaMode(map, alpha),
      };
      return [map, await decode(await read(file), options)];
    });
    return Object.fromEntries(await Promise.all(textures));
  };
  return new Atlas(manifest, await Promise.all(pages.map((page) => loadPage(page.images))));
}

/** @param {string} map @param {Manifest["alpha"]} alpha */
function alphaMode(map, alpha) {
  if (map === "normal") return "no-premultiply-alpha";
  return alpha === "premultiplied" ? "premultiplied-alpha" : "premultiply-alpha-on-upload";
}

/**
 * WebGL takes a bitmap as it was decoded, and Pixi's own loader would premultiply normals there.
 * @param {Blob} image
 * @param {TextureSourceOptions} options
 */
async function decode(image, options) {
  const resource = await createImageBitmap(image, {
    premultiplyAlpha: options.alphaMode === "premultiply-alpha-on-upload" ? "premultiply" : "none",
    colorSpaceConversion: "none",
  });
  return new Texture({ source: new ImageSource({ ...options, resource }), label: options.label });
}

/**
 * The address of a file beside the manifest, with the same query so that cache busting reaches it.
 * @param {string} manifestUrl @param {string} file
 */
function beside(manifestUrl, file) {
  const base = new URL(path.toAbsolute(manifestUrl));
  return new URL(file.split("/").map(encodeURIComponent).join("/") + base.search, base).href;
}

/** @param {string} url */
async function download(url) {
  const response = await DOMAdapter.get().fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}
