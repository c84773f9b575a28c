// Every kind of page, read by decoders that are not ours, and compared with its source and `unpack`.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as ktx from "ktx-parse";
import { PNG } from "pngjs";
import { decode, decodePage } from "./readers/page.js";
import { LIT, NORMALS, source } from "./support/art.js";
import { OPAQUE } from "./support/encoded-art.js";
import { pack, readJson, SCRATCH, unpack } from "./support/pack.js";
import { distance, Picture, pixelsOf } from "./support/picture.js";

const [WIDTH, HEIGHT] = [45, 38];
const ART = join(SCRATCH, "art");

/** @import { Manifest, Piece } from "../engines/pixi/src/manifest.js" */
/** @typedef {(x: number, y: number) => number[]} Paint */

/** A gradient, a hard edge and a band that fades. @type {Paint} */
const color = (x, y) => [...(x > y ? [5 * x, 6 * y, 40] : [30, 90 + x, 220]), y < 30 ? 255 : 5 * x];
/** @type {Paint} */
const normal = (x, y) => [80 + 2 * x, 170 - 2 * y, 240, 255];

mkdirSync(ART);
for (const [name, paint] of Object.entries({ a: color, a_n: normal })) {
  const png = new PNG({ width: WIDTH, height: HEIGHT });
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    png.data.set(paint(at % WIDTH, Math.floor(at / WIDTH)), 4 * at);
  }
  writeFileSync(join(ART, `${name}.png`), PNG.sync.write(png));
}

/** @param {string[]} flags */
function packed(...flags) {
  const path = pack(ART, "a.json", "--map", "normal=_n", ...flags);
  const { pages, sprites } = readJson(path);
  const [left, top] = sprites[0].pieces[0].texels;
  return {
    /** @type {[number, number]} */
    size: pages[0].size,
    /** @param {string} map */
    file: (map) => readFileSync(join(dirname(path), pages[0].images[map])),
    /**
     * The PSNR of so many channels over the pixels that are visible, down to a row.
     * @param {Buffer} page @param {Paint} paint @param {number} channels
     */
    psnr(page, paint, channels, rows = HEIGHT) {
      const squares = [];
      for (let at = 0; at < WIDTH * rows; at++) {
        const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
        const [pixel, texel] = [paint(x, y), 4 * ((top + y) * pages[0].size[0] + left + x)];
        if (pixel[3] === 0) continue;
        for (const [channel, wanted] of pixel.slice(0, channels).entries()) {
          squares.push((page.readUInt8(texel + channel) - wanted) ** 2);
        }
      }
      return 10 * Math.log10((255 ** 2 * squares.length) / squares.reduce((a, b) => a + b));
    },
  };
}

/** @param {number} psnr @param {number} least */
function assertAtLeast(psnr, least) {
  assert.ok(psnr >= least, `${psnr} dB is under ${least}`);
}

/** BC1 has no translucent texels, so it is compared above the band. @param {string | undefined} texture */
const rowsOf = (texture) => (texture === "bc1" ? 30 : HEIGHT);

for (const { flags, least } of [
  { flags: "--smallest-png", least: Infinity },
  { flags: "--texture webp", least: Infinity },
  { flags: "--texture png8", least: 28 },
  { flags: "--texture bc1 --container dds", least: 32 },
  { flags: "--texture bc3 --container dds --mips 2", least: 32 },
  { flags: "--texture bc7 --container dds --mips 1", least: 38 },
]) {
  test(`Pillow reads ${flags}`, () => {
    const words = flags.split(" ");
    const atlas = packed(...words);
    assertAtLeast(atlas.psnr(decode(atlas.file("color")), color, 4, rowsOf(words[1])), least);
    assertAtLeast(atlas.psnr(decode(atlas.file("normal")), normal, 2), Math.max(least, 45));
  });
}

for (const { texture, least, decoders, formats } of [
  { texture: "bc1", least: 32, decoders: ["bc1", "bc5"], formats: [134, 141] },
  { texture: "bc3", least: 32, decoders: ["bc3", "bc5"], formats: [138, 141] },
  { texture: "bc7", least: 38, decoders: ["bc7", "bc5"], formats: [146, 141] },
  { texture: "etc2", least: 32, decoders: ["etc2a8", "eacrg"], formats: [152, 155] },
]) {
  test(`ktx-parse and texture2ddecoder read ${texture}`, () => {
    const atlas = packed("--texture", texture, "--mips", "2");
    const [width, height] = atlas.size;
    ["color", "normal"].forEach((map, index) => {
      const file = ktx.read(atlas.file(map));
      const [[descriptor], [largest]] = [file.dataFormatDescriptor, file.levels];
      const decoder = decoders[index];
      assert.ok(descriptor && largest && decoder);
      assert.deepEqual([file.pixelWidth, file.pixelHeight], atlas.size);
      assert.equal(file.vkFormat, formats[index]);
      assert.equal(file.keyValue.KTXwriter, "Marquetry");
      assert.equal(
        descriptor.transferFunction,
        map === "color" ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR,
      );
      assert.deepEqual(
        file.levels.map((level) => level.levelData.length),
        [16, 64, 256].map((texels) => ((width * height) / texels) * descriptor.bytesPlane[0]),
      );
      const page = decode(largest.levelData, decoder, width, height);
      if (map === "color") assertAtLeast(atlas.psnr(page, color, 4, rowsOf(texture)), least);
      else assertAtLeast(atlas.psnr(page, normal, 2), 45);
    });
  });
}

/** Decoders of these may round differently, by one level. All others have to agree exactly. */
const ROUNDED = /^(bc1|bc3|bc5|eac_rg|astc)/;

/** @param {Picture} page @param {Picture} sprite @param {Piece} piece @param {string} encoding */
function assertAgree(page, sprite, { canvas, texels }, encoding) {
  const hasOnlyXY = ["bc5", "eac_rg"].includes(encoding);
  for (const [x, y] of pixelsOf([canvas[2], canvas[3]])) {
    const [found, wanted] = [
      page.at(texels[0] + x, texels[1] + y),
      sprite.at(canvas[0] + x, canvas[1] + y),
    ];
    // A clear pixel has no colour.
    const channels = hasOnlyXY ? [0, 2] : found[3] && wanted[3] ? [0, 4] : [3, 4];
    if (
      distance(found.slice(...channels), wanted.slice(...channels)) > Number(ROUNDED.test(encoding))
    ) {
      assert.fail(`${encoding} has (${found}) at ${x},${y}, not (${wanted})`);
    }
  }
}

const BLOCKS = "bc3,bc7,etc2,astc-4x4,astc-6x6,astc-8x8";

for (const { kinds, flags = "", art = LIT, maps = NORMALS } of [
  { kinds: `png8,webp,${BLOCKS},uastc,etc1s` },
  { kinds: "bc7,etc2,astc-6x6", flags: "--zstd --mips 1", maps: {} },
  { kinds: "uastc", flags: "--no-zstd --mips 1", maps: {} },
  { kinds: BLOCKS, flags: "--container ktx --mips 1" },
  { kinds: "bc3,bc7", flags: "--container dds" },
  ...["ktx2", "ktx", "dds"].map((container) => ({
    kinds: "bc1",
    flags: `--container ${container}`,
    art: OPAQUE,
    maps: {},
  })),
  { kinds: "png8", flags: "--dither", maps: {} },
  { kinds: "webp", flags: "--quality 60" },
  { kinds: "jpeg", flags: "--quality 90", art: OPAQUE, maps: {} },
]) {
  test(`Other decoders agree with \`unpack\` on ${kinds} ${flags}`, async () => {
    const normals = maps === NORMALS ? ["--map", "normal=_n"] : [];
    const words = ["--texture", kinds, "--no-rotate", ...normals, ...(flags.match(/\S+/g) ?? [])];
    const atlas = pack({ ...art, ...maps }, "a.json", ...words);
    /** @type {Required<Manifest>} */
    const {
      pages: [page],
      sprites,
    } = readJson(atlas);
    assert.ok(page);
    const sets = [page, ...(page.alternatives ?? [])];
    const kindOf = (/** @type {typeof sets[0]} */ set) => set.encodings?.color ?? "webp";
    assert.deepEqual(sets.map(kindOf).sort(), kinds.split(",").sort());

    for (const set of sets) {
      for (const [map, file] of Object.entries(set.images)) {
        const decoded = new Picture(page.size, await decodePage(join(dirname(atlas), file)));
        const unpacked = unpack(atlas, art, "--texture", kindOf(set), "--map", map).art;
        const encoding = set.encodings?.[map] ?? "";
        for (const { name, pieces = [] } of sprites) {
          const piece = pieces[0] ?? assert.fail(`${name} has no piece`);
          assertAgree(decoded, source(unpacked, name), piece, encoding);
        }
      }
    }
  });
}
