// Does with free-tex-packer-core what `marquetry pack --padding 2 --extrude 0` does:
// reads a folder of PNGs, and writes pages and their manifests.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packAsync } from "free-tex-packer-core";

/** @import { PackerType, TexturePackerOptions } from "free-tex-packer-core" */

/** @type {TexturePackerOptions} */
const options = {
  textureName: "atlas",
  packer: /** @type {PackerType} */ ("OptimalPacker"),
  width: 4096,
  height: 4096,
  padding: 1, // on every side of a sprite, so the gap is 2
  allowTrim: true,
  allowRotation: true,
  detectIdentical: true,
};

const [input, output] = process.argv.slice(2);
if (!input || !output) {
  console.error("usage: free-tex-packer.js INPUT_DIR OUTPUT_DIR");
  process.exit(2);
}

const paths = await readdir(input, { recursive: true });
const images = await Promise.all(
  paths
    .filter((path) => path.endsWith(".png"))
    .map(async (path) => ({ path, contents: await readFile(join(input, path)) })),
);

await mkdir(output, { recursive: true });
for (const { name, buffer } of await packAsync(images, options)) {
  await writeFile(join(output, name), buffer);
}
