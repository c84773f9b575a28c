import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { LEAST_PSNR, MERGE_ALL } from "./models/assert-baked.js";
import { Builder } from "./models/builder.js";
import { compareLooks, describeView } from "./models/looks.js";
import { Model } from "./models/model.js";
import { ODDITIES } from "./models/oddities.js";
import { validate } from "./models/validate.js";
import { avatarOf } from "./models/vrm.js";
import { openStage } from "./support/browser.js";
import { MARQUETRY, ROOT, SCRATCH } from "./support/pack.js";

/** @import { Page } from "./models/looks.js" */

const CORPUS = process.env.MARQUETRY_CORPUS;

/**
 * Small models, each with one draw or few, so that nearly all that merges does so across models.
 * @type {Record<string, (model: Builder) => void>}
 */
const PROPS = {
  crate: (model) => model.place(model.square(model.painted())),
  "crate copy": (model) => model.place(model.square(model.painted({ name: "other name" }))),
  "rocks/flat": (model) =>
    model.place(model.square(model.material({ baseColorFactor: [0.8, 0.2, 0.1, 1] }))),
  "rocks/bumpy": (model) =>
    model.place(model.square(model.painted({ normalTexture: model.bumps() }))),
  bare: (model) => model.place(model.square(undefined)),
  floor: (model) => model.place(model.square(model.painted(), model.uvs(0, 3))),
  "rocks/wall"(model) {
    model.place(model.square(model.material({ baseColorFactor: [0.1, 0.3, 0.9, 1] })));
    model.place(model.square(model.painted(), model.uvs(-1, 4)));
  },
};

/** Gives the folder. @param {Record<string, (model: Builder) => void>} models */
function writeKit(models) {
  const folder = mkdtempSync(join(SCRATCH, "kit-"));
  for (const [name, build] of Object.entries(models)) {
    const model = new Builder();
    build(model);
    cpSync(model.write("model"), join(folder, `${name}.glb`));
  }
  return folder;
}

/** A model's materials by name, with each texture's image and sampler in place of its number. @param {Model} model */
function materialsOf(model) {
  const resolved = (/** @type {string} */ key, /** @type {any} */ value) => {
    if (!key.endsWith("Texture")) return value;
    const { source, sampler } = model.get("textures", value.index);
    const image = basename(model.get("images", source).uri);
    return { ...value, index: [image, model.json.samplers?.[sampler]] };
  };
  /** @type {any[]} */
  const materials = model.json.materials ?? [];
  return materials.map((material) => [material.name, JSON.stringify(material, resolved)]);
}

/** Bakes a kit, and asserts all that should hold for any. @param {Page} page @param {string[]} words */
async function assertKit(page, ...words) {
  const folder = join(mkdtempSync(join(SCRATCH, "baked-kit-")), "out");
  const printed = execFileSync(MARQUETRY, ["bake", ...words, "-o", folder, "--json"]);
  const report = JSON.parse(`${printed}`);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const sizes = files.map((file) => statSync(join(folder, file))).filter((file) => file.isFile());
  assert.equal(sizes.length, report.models.length + report.images.length);
  assert.equal(
    sizes.reduce((sum, { size }) => sum + size, 0),
    report.after.bytes,
  );

  let psnr = Infinity;
  const atlases = new Map();
  for (const { name, source, after: reported } of report.models) {
    const [before, after] = [new Model(source), new Model(join(folder, name))];
    const [was, is] = [await validate(before), await validate(after)];
    const known = new Set(was.errors.map(({ code }) => code));
    const errors = is.errors.filter(({ code }) => !known.has(code));
    assert.deepEqual(errors, [], `new validator errors in ${name}`);
    assert.deepEqual([reported.draws, reported.texels], [after.draws().length, is.texels], name);
    assert.deepEqual(avatarOf(after), avatarOf(before));
    for (const [material, json] of name.endsWith(".vrm") ? [] : materialsOf(after)) {
      if (!material?.startsWith("atlas ")) continue;
      assert.equal(json, atlases.get(material) ?? json, `${material} should be equal in ${name}`);
      atlases.set(material, json);
    }

    const pictures = { folder: join(ROOT, "target/proof/bake-kit", name), upTo: LEAST_PSNR };
    const views = await compareLooks(page, source, after.path, pictures);
    const poor = views.filter(({ psnr }) => !(psnr >= LEAST_PSNR));
    assert.ok(poor.length === 0, `${name} looks different:\n${poor.map(describeView).join("\n")}`);
    psnr = Math.min(psnr, ...views.map((view) => view.psnr));
  }
  const { before, after } = report;
  const figures = ["draws", "materials", "texels", "bytes"].map(
    (key) => `${before[key]} to ${after[key]} ${key}`,
  );
  return { before, after, note: `${figures.join(", ")}, ${psnr.toFixed(1)} dB` };
}

test("the models of a baked kit are valid, share their materials and look the same", async (t) => {
  const page = await openStage(t, "three");

  await t.test("props", async (t) => {
    const { after, note } = await assertKit(page, writeKit(PROPS), ...MERGE_ALL);
    t.diagnostic(note);
    assert.equal(after.materials, 2, "one atlas and one material that tiles");
  });

  await t.test("the samples", async (t) => {
    const kit = writeKit({});
    const names = { "car.glb": "car.glb", "cottage.glb": "cottage.glb", "avatar-0.vrm": "man.vrm" };
    for (const [sample, name] of Object.entries(names)) {
      cpSync(join(ROOT, "examples/models", sample), join(kit, name));
    }
    const { before, after, note } = await assertKit(page, kit);
    t.diagnostic(note);
    assert.ok(after.materials < before.materials && after.draws < before.draws);
    assert.ok(after.bytes <= Math.max(1.1 * before.bytes, before.bytes + 16_000));
  });

  await t.test("odd models", async (t) => {
    t.diagnostic((await assertKit(page, writeKit(ODDITIES), ...MERGE_ALL)).note);
  });

  await t.test("the corpus", { skip: !CORPUS && "MARQUETRY_CORPUS is not set" }, async (t) => {
    const globs = ["models/kenney*", "spec/*.gl{b,tf}"].map((glob) => `${CORPUS}/gltf/${glob}`);
    t.diagnostic((await assertKit(page, ...globs)).note);
  });
});
