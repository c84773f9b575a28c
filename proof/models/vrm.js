// Puts what each reference in a VRM means in the place of its number. The numbers may change in
// baking, and the meanings may not.

import { digest } from "./model.js";

/** @import { Model } from "./model.js" */

/** Each factor that VRM 1.0 can bind. @type {Record<string, (material: any) => unknown>} */
const FACTORS = {
  color: (material) => material.pbrMetallicRoughness?.baseColorFactor ?? [1, 1, 1, 1],
  emissionColor: (material) => material.emissiveFactor ?? [0, 0, 0],
  shadeColor: (material) => mtoon(material).shadeColorFactor,
  matcapColor: (material) => mtoon(material).matcapFactor,
  rimColor: (material) => mtoon(material).parametricRimColorFactor,
  outlineColor: (material) => mtoon(material).outlineColorFactor,
};

/** All of a model's VRM data, or nothing if it has none. @param {Model} model */
export function avatarOf(model) {
  const { VRM, VRMC_vrm, VRMC_springBone } = structuredClone(model.json.extensions ?? {});
  if (VRM) return version0(model, VRM);
  if (VRMC_vrm) return version1(model, VRMC_vrm, VRMC_springBone);
}

/** @param {Model} model @param {any} vrm */
function version0(model, vrm) {
  const { meta, humanoid, firstPerson = {}, blendShapeMaster, secondaryAnimation } = vrm;
  /** @type {any[]} */
  const properties = vrm.materialProperties ?? [];
  /** @type {any[]} */
  const materials = model.json.materials ?? [];

  if (meta?.texture >= 0) meta.texture = model.texture(meta.texture);
  nameNodes(model, humanoid?.humanBones, "node");
  nameNodes(model, [firstPerson], "firstPersonBone");
  nameNodes(model, secondaryAnimation?.colliderGroups, "node");
  nameNodes(model, secondaryAnimation?.boneGroups, "center");
  for (const group of secondaryAnimation?.boneGroups ?? []) {
    group.bones = group.bones?.map((/** @type {number} */ node) => nodeName(model, node));
  }

  const flags = new Map();
  for (const { mesh, firstPersonFlag } of firstPerson.meshAnnotations ?? []) {
    if (mesh >= 0) flags.set(model.get("meshes", mesh), firstPersonFlag);
  }
  firstPerson.meshAnnotations = cornersByFlag(
    model,
    (node) => flags.get(model.get("meshes", model.get("nodes", node).mesh)) ?? "Auto",
  );

  for (const group of blendShapeMaster?.blendShapeGroups ?? []) {
    group.binds = motion(model, group.binds, (bind) => bind.mesh);
    for (const bind of group.materialValues ?? []) {
      const slides = /_ST(_[ST])?$/;
      const property = bind.propertyName.replace(slides, "");
      bind.materials = properties.flatMap(
        ({ name, vectorProperties, textureProperties }, index) => {
          if (name !== bind.materialName) return [];
          const texture = slides.test(bind.propertyName) ? textureProperties[property] : undefined;
          const sheet = texture === undefined ? undefined : model.texture(texture);
          return { ...boundMaterial(model, index), value: vectorProperties[property], sheet };
        },
      );
    }
  }

  for (const { textureProperties = {} } of properties) {
    for (const texture of Object.values(textureProperties)) model.get("textures", texture);
  }
  vrm.materialProperties = {
    surplus: properties.length - materials.length,
    parallel: properties.every(({ name }, index) => name === materials[index]?.name),
  };
  const matcaps = matcapsOf(model, (index) => properties[index]?.textureProperties?._SphereAdd);
  return { ...vrm, firstPerson, matcaps };
}

/** @param {Model} model @param {any} vrm @param {any} springBone */
function version1(model, vrm, springBone) {
  const { meta, humanoid, firstPerson = {}, expressions = {} } = vrm;
  if ("thumbnailImage" in meta) meta.thumbnailImage = model.image(meta.thumbnailImage);
  nameNodes(model, Object.values(humanoid.humanBones), "node");
  nameNodes(model, springBone?.colliders, "node");
  nameNodes(model, springBone?.springs, "center");
  for (const spring of springBone?.springs ?? []) nameNodes(model, spring.joints, "node");

  /** @type {any[]} */
  const nodes = structuredClone(model.json.nodes);
  const constraints = nodes.flatMap(({ extensions }, node) => {
    const constraint = extensions?.VRMC_node_constraint?.constraint;
    nameNodes(model, Object.values(constraint ?? {}), "source");
    return constraint ? { node: nodeName(model, node), constraint } : [];
  });

  const types = new Map();
  for (const { node, type } of firstPerson.meshAnnotations ?? []) {
    model.get("meshes", model.get("nodes", node).mesh);
    types.set(node, type);
  }
  firstPerson.meshAnnotations = cornersByFlag(model, (node) => types.get(node) ?? "auto");

  for (const expression of [expressions.preset ?? {}, expressions.custom ?? {}].flatMap(
    Object.values,
  )) {
    const { morphTargetBinds, materialColorBinds = [], textureTransformBinds = [] } = expression;
    expression.morphTargetBinds = motion(
      model,
      morphTargetBinds,
      (bind) => model.get("nodes", bind.node).mesh,
    );
    for (const bind of materialColorBinds) {
      const value = FACTORS[bind.type]?.(model.get("materials", bind.material));
      bind.material = { ...boundMaterial(model, bind.material), value };
    }
    for (const bind of textureTransformBinds) {
      const slot = model.get("materials", bind.material).pbrMetallicRoughness?.baseColorTexture;
      const sheet = slot && { ...slot, index: model.texture(slot.index) };
      bind.material = { ...boundMaterial(model, bind.material), sheet };
    }
  }
  const matcaps = matcapsOf(
    model,
    (index) => mtoon(model.get("materials", index)).matcapTexture?.index,
  );
  return { ...vrm, firstPerson, springBone, constraints, matcaps };
}

/** @param {any} material */
function mtoon(material) {
  return material.extensions?.VRMC_materials_mtoon ?? {};
}

/** @param {Model} model @param {number} node */
function nodeName(model, node) {
  return node >= 0 ? `${model.get("nodes", node).name} (node ${node})` : node;
}

/** @param {Model} model @param {any[] | undefined} holders @param {string} key */
function nameNodes(model, holders, key) {
  for (const holder of holders ?? []) holder[key] = nodeName(model, holder[key]);
}

/** A bound material has to draw what it drew, and no more. @param {Model} model @param {number} index */
function boundMaterial(model, index) {
  const draws = model.draws().filter(({ material }) => material === index);
  return { name: model.get("materials", index).name, corners: countCorners(model, draws) };
}

/** @param {Model} model @param {any[]} primitives */
function countCorners(model, primitives) {
  return primitives.reduce((sum, primitive) => sum + model.cornersOf(primitive).length, 0);
}

/** How much is drawn under each first-person flag. @param {Model} model @param {(node: number) => string} flagOf */
function cornersByFlag(model, flagOf) {
  /** @type {Record<string, number>} */
  const corners = {};
  for (const node of model.drawnNodes()) {
    const flag = flagOf(node);
    corners[flag] = (corners[flag] ?? 0) + countCorners(model, model.primitivesOn(node));
  }
  return corners;
}

/** The images of the matcaps in use. @param {Model} model @param {(material: number) => number | undefined} textureOf */
function matcapsOf(model, textureOf) {
  const materials = model.draws().flatMap(({ material }) => material ?? []);
  const textures = materials.flatMap((material) => textureOf(material) ?? []);
  return new Set(textures.map((texture) => model.texture(texture)));
}

/**
 * Which points some morph binds move, and how far, in whatever meshes and order they lie.
 * @param {Model} model @param {any[] | undefined} binds @param {(bind: any) => number} meshOf
 */
function motion(model, binds, meshOf) {
  const moves = new Set();
  for (const bind of binds ?? []) {
    for (const primitive of model.get("meshes", meshOf(bind)).primitives) {
      const target = primitive.targets?.[bind.index];
      if (!target) moves.add(`no target ${bind.index}`);
      if (target?.POSITION === undefined) continue;
      const positions = model.rows(primitive.attributes.POSITION);
      const deltas = model.rows(target.POSITION);
      for (const vertex of new Set(model.cornersOf(primitive))) {
        const delta = deltas[vertex] ?? [];
        if (delta.some(Boolean)) moves.add(`${positions[vertex]} by ${delta} at ${bind.weight}`);
      }
    }
  }
  return { moved: moves.size, digest: digest([...moves].sort().join()) };
}
