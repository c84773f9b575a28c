// The checks of `bake.test.js` fail when they should.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { LEAST_PSNR } from "./models/assert-baked.js";
import { writeGlb } from "./models/builder.js";
import { compareLooks } from "./models/looks.js";
import { Model } from "./models/model.js";
import { validate } from "./models/validate.js";
import { avatarOf } from "./models/vrm.js";
import { openStage } from "./support/browser.js";
import { ROOT } from "./support/pack.js";

/** @typedef {(json: any, vrm: any) => unknown} Damage */

/** @param {string} name @param {Damage} [damage] */
function sample(name, damage) {
  const { json, chunk } = new Model(join(ROOT, "examples/models", name));
  damage?.(json, json.extensions?.VRM ?? json.extensions?.VRMC_vrm);
  return new Model(writeGlb(name, json, chunk));
}

/** @type {Record<string, Record<string, Damage>>} */
const BROKEN_REFERENCES = {
  "avatar-0.vrm": {
    thumbnail: (_, vrm) => vrm.meta.texture--,
    licence: (_, vrm) => (vrm.meta.licenseName = "Other"),
    bone: (_, vrm) => vrm.humanoid.humanBones[0].node++,
    annotation: (_, vrm) => vrm.firstPerson.meshAnnotations.shift(),
    "bound mesh": (_, vrm) => vrm.blendShapeMaster.blendShapeGroups[0].binds[0].mesh++,
    "morph order": (json) => json.meshes[0].primitives[2].targets.reverse(),
    "bound name": (json, vrm) => (json.materials[0].name = vrm.materialProperties[0].name = "All"),
    "bound factor": (_, vrm) => (vrm.materialProperties[0].vectorProperties._Color[0] = 0.5),
    "bound sheet": (_, vrm) => vrm.materialProperties[2].textureProperties._MainTex++,
    "extra properties": (_, vrm) => vrm.materialProperties.push(vrm.materialProperties[1]),
    "material order": (json) => json.materials.push(...json.materials.splice(-2, 1)),
    collider: (_, vrm) => vrm.secondaryAnimation.colliderGroups[0].node++,
  },
  "avatar-1.vrm": {
    thumbnail: (_, vrm) => vrm.meta.thumbnailImage--,
    "node order": (json) => json.nodes.unshift(...json.nodes.splice(1, 1)),
    annotation: (_, vrm) => (vrm.firstPerson.meshAnnotations[0].type = "both"),
    "bound target": (_, vrm) => vrm.expressions.preset.blink.morphTargetBinds[0].index++,
    "bound material": (_, vrm) => vrm.expressions.preset.happy.materialColorBinds[0].material++,
    "bound factor": (json) => (json.materials[0].pbrMetallicRoughness.baseColorFactor[0] = 0.5),
    "bound material's reach": (json) => (json.meshes[0].primitives[1].material = 0),
    "bound sheet": (json) => json.materials[2].pbrMetallicRoughness.baseColorTexture.index++,
    spring: (json) => json.extensions.VRMC_springBone.springs[0].joints.pop(),
    constraint: (json) => json.nodes.forEach((/** @type {any} */ node) => delete node.extensions),
  },
};

for (const [name, damages] of Object.entries(BROKEN_REFERENCES)) {
  test(`a broken reference in ${name} is noticed`, () => {
    const intact = avatarOf(sample(name));
    assert.deepEqual(avatarOf(sample(name)), intact);
    for (const [what, damage] of Object.entries(damages)) {
      assert.notDeepEqual(avatarOf(sample(name, damage)), intact, what);
    }
  });
}

test("an invalid file is noticed", async () => {
  const { errors } = await validate(sample("car.glb", (json) => json.materials.pop()));
  assert.ok(errors.some(({ code }) => code === "UNRESOLVED_REFERENCE"));
});

test("a change to a material is seen", async (t) => {
  const page = await openStage(t, "three");
  /** @type {Record<string, (material: any) => unknown>} */
  const damages = {
    metal: (material) => (material.pbrMetallicRoughness.metallicFactor = 0.2),
    roughness: (material) => (material.pbrMetallicRoughness.roughnessFactor = 1),
  };
  for (const [what, damage] of Object.entries(damages)) {
    const damaged = sample("car.glb", (json) => json.materials.forEach(damage));
    const [worst] = await compareLooks(page, sample("car.glb").path, damaged.path);
    assert.ok(worst && worst.psnr < LEAST_PSNR, `${what}: ${worst?.psnr} dB`);
  }
});
