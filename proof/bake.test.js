import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertBaked, MERGE_ALL } from "./models/assert-baked.js";
import { Model } from "./models/model.js";
import { validate } from "./models/validate.js";
import { openStage } from "./support/browser.js";
import { ROOT } from "./support/pack.js";

/** @import { TestContext } from "node:test" */

const SAMPLES = join(ROOT, "examples/models");
const CORPUS = process.env.MARQUETRY_CORPUS && join(process.env.MARQUETRY_CORPUS, "gltf");

/** @param {TestContext} t @param {Awaited<ReturnType<typeof assertBaked>>} baked */
function note(t, { counted: { before, after }, psnr }) {
  const texels = `${before.texels} to ${after.texels} texels`;
  t.diagnostic(`${before.draws} to ${after.draws} draws, ${texels}, ${psnr.toFixed(1)} dB`);
}

/** @param {string} folder */
function baselines(folder) {
  const lines = readFileSync(join(folder, "BASELINES.tsv"), "utf8").trim().split("\n");
  const [header = [], ...rows] = lines.map((line) => line.split("\t"));
  return new Map(
    rows.map((row) => {
      const figure = (/** @type {string} */ name) => Number(row[header.indexOf(name)]);
      return [
        row[0],
        { draws: figure("draws"), texels: figure("texels"), target: figure("target_draws") },
      ];
    }),
  );
}

// One page serves every model, so that they share their compiled shaders.
test("baked models are valid, mean the same and look the same", async (t) => {
  const page = await openStage(t, "three");

  for (const name of readdirSync(SAMPLES)) {
    await t.test(name, async (t) => {
      assert.deepEqual((await validate(new Model(join(SAMPLES, name)))).errors, []);
      const baked = await assertBaked(page, join(SAMPLES, name));
      note(t, baked);
      assert.ok(baked.counted.after.draws < baked.counted.before.draws, "draws should be saved");
      note(t, await assertBaked(page, join(SAMPLES, name), MERGE_ALL));
    });
  }

  await t.test("the corpus", { skip: !CORPUS && "MARQUETRY_CORPUS is not set" }, async (t) => {
    assert.ok(CORPUS);
    const unmet = baselines(CORPUS);
    const texels = { before: 0, after: 0 };
    const files = readdirSync(CORPUS, { recursive: true, encoding: "utf8" });
    for (const file of files.filter((file) => /\.(gltf|glb|vrm)$/.test(file)).sort()) {
      await t.test(file, async (t) => {
        const path = join(CORPUS, file);
        const baked = await assertBaked(page, path);
        note(t, baked);
        const [{ before, after }, baseline] = [baked.counted, unmet.get(file)];
        if (!baseline) return;
        texels.before += before.texels;
        texels.after += after.texels;
        assert.deepEqual(before, { draws: baseline.draws, texels: baseline.texels });
        // The targets say how far a model can be merged, whatever that costs.
        const merged =
          after.draws <= baseline.target ? baked : await assertBaked(page, path, MERGE_ALL);
        const { draws } = merged.counted.after;
        assert.ok(draws <= baseline.target, `${draws} draws, not ${baseline.target}`);
        unmet.delete(file);
      });
    }
    assert.deepEqual([...unmet.keys()], [], "every baseline should be met");
    assert.ok(texels.after <= 1.1 * texels.before, `${texels.after} texels from ${texels.before}`);
  });
});
