import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { assertBaked } from "./models/assert-baked.js";
import { Builder, writeGlb } from "./models/builder.js";
import { Model } from "./models/model.js";
import { validate } from "./models/validate.js";
import { openStage } from "./support/browser.js";
import { ROOT } from "./support/pack.js";

const SKIN_PARTS = ["--skin-parts", "--max-growth", "4"];
const CORPUS = process.env.MARQUETRY_CORPUS && join(process.env.MARQUETRY_CORPUS, "gltf");
/** Those whose parts move apart: by animation, and under a humanoid's bones. */
const CORPUS_MODELS = ["models/ww1_plane.glb", "vrm/v1_debug_robot.vrm"];

const STILL = [0, 0, 0, 1];
const TURNED = [0.36, 0.48, 0, 0.8];
const WHOLE = [1, 1, 1];

/** A square whose normals bulge, so that any wrong turn of them shows. @param {Builder} model @param {number} material */
function bulge(model, material, attributes = {}) {
  const normals = model.corners((u, v) => [0.96 * (u - 0.5), 1.2 * (0.5 - v), 0.64]);
  return model.square(material, { NORMAL: model.accessor(normals), ...attributes });
}

/** @param {Builder} model @param {number} node */
function spin(model, node) {
  model.animate({ node, path: "rotation" }, [STILL, TURNED]);
  return node;
}

/** Each model, with the draws that it should keep. @type {Record<string, [number, (model: Builder) => void]>} */
const MODELS = {
  "turning, mirrored and stretched parts": [
    1,
    (model) => {
      const mesh = model.add("meshes", { primitives: [bulge(model, model.painted())] });
      model.place(mesh);
      for (const scale of [WHOLE, [-1, 1, 1], [-1, -1, -1], [0.5, 1, 2]]) {
        spin(model, model.place(mesh, { scale }));
      }
    },
  ],

  "scales that change": [
    3,
    (model) => {
      const mesh = model.add("meshes", { primitives: [bulge(model, model.painted())] });
      const tiny = [1e-12, 1e-12, 1e-12];
      for (const scales of [
        [WHOLE, WHOLE],
        [WHOLE, [0, 0, 0]],
        [tiny, WHOLE],
        [WHOLE, [1, 0.2, 4]],
        [WHOLE, [-4, -4, -4]],
      ]) {
        model.animate({ node: model.place(mesh, { scale: scales[0] }), path: "scale" }, scales);
      }
    },
  ],

  "normal maps with and without tangents": [
    3,
    (model) => {
      const material = model.material({}, { normalTexture: model.bumps() });
      const TANGENT = model.accessor(model.corners(() => [1, 0, 0, 1]));
      for (const attributes of [{ TANGENT }, {}]) {
        for (const scale of [WHOLE, WHOLE, [-1, 1, 1]]) {
          spin(model, model.place(model.square(material, attributes), { scale }));
        }
      }
    },
  ],
};

/**
 * A sample avatar with copies of its rigid lantern's frame: on its head, on a spring and on a constraint.
 * Its body loses its morph target and takes the lantern's first-person flag, so that the two may join.
 * @param {string} name
 */
function withLanterns(name) {
  const { json, chunk } = new Model(join(ROOT, "examples/models", name));
  /** @type {any[]} */
  const nodes = json.nodes;
  const named = (/** @type {string} */ name) => nodes.find((node) => node.name === name);
  const [body, lantern] = [named("Body"), named("Lantern")];
  const isOfBody = (/** @type {any} */ entry) =>
    entry.mesh === body.mesh || nodes[entry.node] === body;
  const { VRM, VRMC_vrm } = json.extensions;
  /** @type {any[]} */
  const annotations = (VRM ?? VRMC_vrm).firstPerson.meshAnnotations;
  Object.assign(annotations.find(isOfBody), VRM ? { firstPersonFlag: "Both" } : { type: "both" });
  // An expression binds the flame, which three-vrm would change once for each node that shows it.
  const frame = json.meshes.push({ primitives: [json.meshes[lantern.mesh].primitives[0]] }) - 1;
  if (VRM) annotations.push({ mesh: frame, firstPersonFlag: "Both" });
  for (const parent of ["head", "braid2", "cuff"].map(named)) {
    const node = nodes.push({ name: `on ${parent.name}`, mesh: frame }) - 1;
    parent.children = [...(parent.children ?? []), node];
    if (VRMC_vrm) annotations.push({ node, type: "both" });
  }

  const mesh = json.meshes[body.mesh];
  for (const holder of [mesh, ...mesh.primitives]) {
    for (const key of ["targets", "weights", "extras"]) delete holder[key];
  }
  const text = JSON.stringify(json, (key, value) => {
    if (key !== "binds" && key !== "morphTargetBinds") return value;
    return value.filter((/** @type {any} */ bind) => !isOfBody(bind));
  });
  return writeGlb(name, JSON.parse(text), chunk);
}

test("skinned parts are valid, and look the same at rest and in motion", async (t) => {
  const page = await openStage(t, "three");

  for (const [name, [draws, build]] of Object.entries(MODELS)) {
    await t.test(name, async (t) => {
      const model = new Builder();
      build(model);
      const path = model.write(name.replaceAll(/\W+/g, "-"));
      assert.deepEqual((await validate(new Model(path))).errors, [], "the input should be valid");
      const { counted, psnr } = await assertBaked(page, path, SKIN_PARTS);
      t.diagnostic(`${psnr.toFixed(1)} dB`);
      assert.equal(counted.after.draws, draws);
    });
  }

  /** @param {import("node:test").TestContext} t @param {string} path */
  async function assertSkinned(t, path) {
    const { before, after, counted, psnr } = await assertBaked(page, path, SKIN_PARTS);
    t.diagnostic(`${counted.before.draws} to ${counted.after.draws} draws, ${psnr.toFixed(1)} dB`);
    assert.ok(after.json.skins?.length > (before.json.skins?.length ?? 0), "a skin should be new");
    return after;
  }

  for (const name of ["avatar-0.vrm", "avatar-1.vrm"]) {
    await t.test(name, async (t) => {
      const after = await assertSkinned(t, withLanterns(name));
      const brass = after
        .draws()
        .filter(({ material }) => after.get("materials", material).name === "Brass");
      assert.equal(brass.length, 1, "the frames should join the body's brass");
    });
  }
  for (const name of CORPUS_MODELS) {
    const skip = !CORPUS && "MARQUETRY_CORPUS is not set";
    await t.test(name, { skip }, async (t) => {
      await assertSkinned(t, join(`${CORPUS}`, name));
    });
  }
});
