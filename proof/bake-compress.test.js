import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";
import { bake, LEAST_PSNR } from "./models/assert-baked.js";
import { decompressed } from "./models/decompress.js";
import { compareLooks, describeView } from "./models/looks.js";
import { validate } from "./models/validate.js";
import { openStage } from "./support/browser.js";
import { ROOT } from "./support/pack.js";

/** @import { Model } from "./models/model.js" */

const MESHOPT = "EXT_meshopt_compression";
const BASIS = "KHR_texture_basisu";
/** For flags that lose on purpose. A wrong colour space or a flipped image gives under 20 dB. */
const LEAST_LOSSY_PSNR = 28;

/** @type {[string, string, string, number][]} */
const CASES = [
  ["examples/models/car.glb", "--compress", MESHOPT, LEAST_PSNR],
  ["examples/models/avatar-0.vrm", "--compress --texture webp", "EXT_texture_webp", LEAST_PSNR],
  ["examples/models/avatar-1.vrm", "--compress --texture uastc", BASIS, LEAST_LOSSY_PSNR],
  ["examples/models/cottage.glb", "--texture etc1s", BASIS, LEAST_LOSSY_PSNR],
  ["crates/gltf/tests/fixtures/draco-saddle.glb", "--max-growth 1", MESHOPT, LEAST_PSNR],
];

/** @param {Model} model */
async function errorsOf(model) {
  return (await validate(model)).errors;
}

/** What the flags must leave as a plain bake has it. @param {Model} model @param {string[]} emptied */
function meaningOf(model, emptied) {
  const { extensions, materials, nodes } = model.json;
  const thumbnail = extensions?.VRMC_vrm?.meta.thumbnailImage;
  const legacyThumbnail = extensions?.VRM?.meta.texture;
  return {
    extensions,
    materials,
    nodes: nodes.map((/** @type {any} */ { name, children, mesh }) => ({
      name,
      children,
      mesh: emptied.includes(name) || mesh,
    })),
    thumbnail: thumbnail >= 0 && model.image(thumbnail),
    legacyThumbnail: legacyThumbnail >= 0 && model.texture(legacyThumbnail),
  };
}

test("compressed models are valid, mean the same and look the same", async (t) => {
  const page = await openStage(t, "three");
  for (const [file, flags, extension, least] of CASES) {
    await t.test(`${basename(file)} ${flags}`, async (t) => {
      const path = join(ROOT, file);
      const { after, report } = bake(path, flags.split(" "));
      assert.ok(after.json.extensionsRequired.includes(extension));
      assert.equal(report.after.bytes, after.bytes.length);
      assert.deepEqual(await errorsOf(after), []);
      assert.deepEqual(await errorsOf(await decompressed(after)), []);
      assert.deepEqual(
        meaningOf(after, report.emptied_nodes),
        meaningOf(bake(path).after, report.emptied_nodes),
      );

      const folder = join(ROOT, "target/proof/compress", basename(path));
      const views = await compareLooks(page, path, after.path, { folder, upTo: least });
      const poor = views.filter(({ psnr }) => !(psnr >= least));
      assert.ok(poor.length === 0, `It looks different:\n${poor.map(describeView).join("\n")}`);
      const bytes = `${report.before.bytes} to ${report.after.bytes} bytes`;
      t.diagnostic(`${bytes}, ${views[0]?.psnr.toFixed(1)} dB`);
    });
  }
});
