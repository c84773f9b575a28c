// Loads a model in three.js, and lists the states to look at it in.

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { renderer } from "./studio.js";

/** @import { VRM } from "@pixiv/three-vrm" */
/** @import { GLTF } from "three/addons/loaders/GLTFLoader.js" */
/** @typedef {{ name: string, root: THREE.Object3D, frontOnly?: boolean }} Pose */

/** Euler angles, in radians. @type {[string, number, number, number][]} */
const STRIDE = [
  ["hips", 0, 0.3, 0.1],
  ["spine", 0.15, -0.2, 0],
  ["head", -0.1, 0.3, 0.25],
  ["leftUpperArm", 0, 0, 0.5],
  ["leftLowerArm", 0, -0.6, 0.5],
  ["leftHand", 1, 0, 0],
  ["rightUpperArm", 0, 0.4, 0.6],
  ["leftUpperLeg", -0.6, 0, 0],
  ["leftLowerLeg", 0.8, 0, 0],
  ["rightUpperLeg", 0.3, 0, 0],
];

/** How far each animation is played: a share that seldom falls on a key. */
const MIDWAY = 0.37;

const LIBRARIES = "/node_modules/three/examples/jsm/libs";
const draco = new DRACOLoader().setDecoderPath(`${LIBRARIES}/draco/gltf/`);
const ktx2 = new KTX2Loader().setTranscoderPath(`${LIBRARIES}/basis/`).detectSupport(renderer);

/** @param {string} url */
export function load(url) {
  return new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2)
    .register((parser) => new VRMLoaderPlugin(parser))
    .loadAsync(url);
}

/** Frees all but the shaders, which are slow to compile. @param {GLTF} gltf */
export function unload({ scenes, parser }) {
  for (const object of parser.associations.keys()) {
    if (object instanceof THREE.Texture) object.dispose();
  }
  for (const scene of scenes) {
    scene.traverse((object) => object instanceof THREE.Mesh && object.geometry.dispose());
  }
}

/**
 * Puts the model into each pose in turn.
 * @param {GLTF} gltf
 * @returns {AsyncGenerator<Pose>}
 */
export async function* posesOf(gltf) {
  const root = gltf.scene;
  /** @type {VRM | undefined} */
  const vrm = gltf.userData.vrm;
  if (vrm?.meta.metaVersion === "0") root.rotation.y = Math.PI;
  // MToon's cutoff and texture transforms reach its shaders only with an update.
  vrm?.update(0);
  // three.js culls a skinned mesh by the bounds of its first pose.
  root.traverse((object) => (object.frustumCulled = false));

  yield { name: "rest", root };
  for (const [index, scene] of gltf.scenes.entries()) {
    if (scene !== root) yield { name: `scene ${index}`, root: scene };
  }
  if (vrm) yield* avatarPoses(vrm);
  if (gltf.animations.length > 0) {
    const mixer = new THREE.AnimationMixer(root);
    for (const clip of gltf.animations) mixer.clipAction(clip).play().time = MIDWAY * clip.duration;
    mixer.update(0);
    yield { name: "animated", root };
  }
  yield* variantPoses(gltf);
}

/** @param {VRM} vrm @returns {Generator<Pose>} */
function* avatarPoses(vrm) {
  const { scene: root, expressionManager, humanoid } = vrm;
  /** @type {{ name: string, expressionName: string, weight: number, binds: unknown[] }[]} */
  const expressions = expressionManager?.expressions ?? [];
  for (const expression of expressions.toSorted((a, b) => a.name.localeCompare(b.name))) {
    if (expression.binds.length === 0) continue;
    expression.weight = 1;
    vrm.update(0);
    yield { name: `expression ${expression.expressionName}`, root, frontOnly: true };
    expression.weight = 0;
  }
  for (const [bone, x, y, z] of STRIDE) humanoid.getNormalizedBoneNode(bone)?.rotation.set(x, y, z);
  // Spring bones, constraints and UV animation all move on.
  for (let step = 0; step < 12; step++) vrm.update(1 / 30);
  yield { name: "striding", root };
}

/** three.js leaves `KHR_materials_variants` to its users. @param {GLTF} gltf */
async function* variantPoses({ scene: root, parser }) {
  const variants = parser.json.extensions?.KHR_materials_variants?.variants ?? [];
  /** @type {THREE.Mesh[]} */
  const meshes = [];
  root.traverse((object) => object instanceof THREE.Mesh && meshes.push(object));
  for (const [index, { name }] of variants.entries()) {
    for (const mesh of meshes) {
      /** @type {{ material: number, variants: number[] }[]} */
      const mappings = mesh.userData.gltfExtensions?.KHR_materials_variants?.mappings ?? [];
      const mapping = mappings.find((mapping) => mapping.variants.includes(index));
      if (!mapping) continue;
      mesh.material = await parser.getDependency("material", mapping.material);
      parser.assignFinalMaterial(mesh);
    }
    yield { name: `variant ${name}`, root };
  }
}
