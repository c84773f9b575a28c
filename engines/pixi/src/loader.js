import { strFromU8, unzipSync } from "fflate";
import {
  Assets,
  checkExtension,
  createTexture,
  DOMAdapter,
  ExtensionType,
  getResolutionOfUrl,
  loadKTX2,
  LoaderParserPriority,
  path,
  Texture,
} from "pixi.js";
import { Atlas } from "./atlas.js";
import { parseKtx2 } from "./containers.js";
import { BLOCK_FORMATS, canUse, chooseSet, encodingOf } from "./encodings.js";
import { createSource } from "./sources.js";

/** @import { LoaderParser, ResolvedAsset, TextureSourceOptions } from "pixi.js" */
/** @import { Bytes } from "./containers.js" */
/** @import { Manifest, Page } from "./manifest.js" */

/**
 * What `Assets.load` takes as an atlas's `data`.
 * @typedef {object} AtlasOptions
 * @property {string | string[]} [encoding] The encodings to pick from, the best first.
 * @property {TextureSourceOptions} [textureOptions]
 */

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
    open(manifest, asset, (file) => download(beside(asset?.src ?? "", file))),
  unload,
};

/** @type {LoaderParser} */
export const bundleLoader = {
  extension,
  id: "marq",
  name: "marq",
  test: (url) => checkExtension(url, ".marq"),
  async load(url, asset) {
    const bundle = await download(url);
    const read = async (/** @type {string} */ file) => {
      const [bytes] = Object.values(unzipSync(bundle, { filter: ({ name }) => name === file }));
      if (!bytes) throw new Error(`The bundle has no ${file}. Pack the atlas again`);
      return /** @type {Bytes} */ (bytes);
    };
    return open(JSON.parse(strFromU8(await read("atlas.json"))), asset, read);
  },
  unload,
};

/**
 * Loads the KTX2 pages of `--format pixi`, since Pixi's own loader knows only Basis and fetches its
 * transcoder from a CDN. Files that other tools wrote are left to that loader.
 * @type {LoaderParser}
 */
export const ktx2Loader = {
  extension: { ...extension, priority: LoaderParserPriority.High + 1 },
  id: "marquetry-ktx2",
  name: "marquetry-ktx2",
  test: (url) => checkExtension(url, ".ktx2"),
  async load(url, asset = {}, loader = Assets.loader) {
    const bytes = await download(url);
    if (!strFromU8(bytes.subarray(0, 4096), true).includes("KTXwriter\0Marquetry")) {
      return loadKTX2.load?.(url, asset, loader);
    }
    const { vkFormat, dataFormatDescriptor } = await parseKtx2(bytes);
    const blocks = [...BLOCK_FORMATS].find(([, { vkFormats }]) => vkFormats.includes(vkFormat));
    // Only Basis has no format, and its two kinds are transcoded alike.
    const encoding = vkFormat === 0 ? "uastc" : (blocks?.[0] ?? `format ${vkFormat}`);
    if (!(await canUse(encoding))) {
      const remedy = "Add uastc, webp or png to --texture, and list every manifest in `src`";
      throw new Error(`PixiJS cannot use ${encoding} on this device. ${remedy}`);
    }
    const alpha = dataFormatDescriptor[0]?.flags ? "premultiplied" : "straight";
    const options = { resolution: getResolutionOfUrl(url), ...asset.data };
    const source = await createSource({ name: url, bytes, encoding, alpha }, options);
    return createTexture(source, loader, url);
  },
  unload: (/** @type {Texture} */ texture) => texture.destroy(true),
};

/**
 * @param {Manifest} manifest
 * @param {ResolvedAsset<AtlasOptions> | undefined} asset
 * @param {(file: string) => Promise<Bytes>} read
 */
async function open(manifest, asset, read) {
  const { format, version, alpha = "straight", pages = [] } = manifest;
  if (format !== "marquetry") throw new Error("This is no Marquetry atlas");
  if (version !== 1) throw new Error(`The atlas has version ${version}, and this package reads 1`);
  if (!pages[0]) return new Atlas(manifest, []);

  const { encoding: wanted, textureOptions } = asset?.data ?? {};
  const setsOf = (/** @type {Page} */ page) => [page, ...(page.alternatives ?? [])];
  const chosen = await chooseSet(setsOf(pages[0]), wanted ? [wanted].flat() : undefined);

  const loadPage = async (/** @type {Page} */ page) => {
    const set = setsOf(page)[chosen.index];
    if (!set) throw new Error(`A page has no ${chosen.encoding} images. Pack the atlas again`);
    const textures = Object.entries(set.images).map(async ([map, name]) => {
      const source = await createSource(
        {
          name,
          bytes: await read(name),
          encoding: encodingOf(set, map),
          alpha: map === "normal" ? "data" : alpha,
          mips: page.mips,
        },
        textureOptions,
      );
      return [map, new Texture({ source, label: name })];
    });
    return Object.fromEntries(await Promise.all(textures));
  };
  return new Atlas(manifest, await Promise.all(pages.map(loadPage)), chosen.encoding);
}

/**
 * The address of a file beside the manifest, with the same query so that cache busting reaches it.
 * @param {string} manifestUrl @param {string} file
 */
function beside(manifestUrl, file) {
  const base = new URL(path.toAbsolute(manifestUrl));
  // Only what must be is escaped: Vite's server does not find `a@2x.png` as `a%402x.png`.
  const escaped = encodeURI(file).replace(/[?#]/g, encodeURIComponent);
  return new URL(`./${escaped}${base.search}`, base).href;
}

/** @param {string} url */
async function download(url) {
  const response = await DOMAdapter.get().fetch(url);
  if (!response.ok) {
    throw new Error(`${url} answered ${response.status}. Serve every file that the atlas has`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
