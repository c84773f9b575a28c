// Odd but valid models, each of which tempts a baker to merge what it must not, or merge it wrongly.

/** @import { Builder } from "./builder.js" */

const [NEAREST, CLAMP, MIRROR] = [9728, 33071, 33648];
const EIGHTH_TURN = [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)];

/** @type {Record<string, (model: Builder) => void>} */
export const ODDITIES = {
  "wrap modes"(model) {
    for (const [low, high] of /** @type {const} */ ([
      [-0.02, 1.02],
      [1.1, 1.9],
      [-0.7, 1.6],
    ])) {
      for (const sampler of [
        {},
        { wrapS: CLAMP, wrapT: MIRROR },
        { wrapS: MIRROR, wrapT: CLAMP },
      ]) {
        const material = model.material({ baseColorTexture: model.texture({ sampler }) });
        model.place(model.square(material, model.uvs(low, high)));
      }
    }
  },

  "filters and sizes"(model) {
    for (const sampler of [{ magFilter: NEAREST, minFilter: NEAREST }, undefined]) {
      for (const [width, height] of /** @type {const} */ ([
        [1, 1],
        [5, 3],
        [200, 40],
      ])) {
        const baseColorTexture = model.texture({ size: [width, height], sampler });
        model.place(model.square(model.material({ baseColorTexture })));
      }
    }
  },

  "slots of unequal sizes"(model) {
    for (const side of [6, 20, 50]) {
      const material = model.material(
        {
          baseColorTexture: model.texture({ size: [side, 33] }),
          baseColorFactor: [1, 0.4, 0.7, 0.2],
        },
        {
          emissiveTexture: model.texture({ size: [16, side] }),
          emissiveFactor: [0.1, side / 99, 0],
        },
      );
      model.place(model.square(material, model.uvs(0.1, 0.9)));
    }
  },

  "normal, occlusion and metal factors"(model) {
    for (const amount of [0.3, 1, 2]) {
      const pbr = { metallicRoughnessTexture: model.texture(), metallicFactor: amount / 2 };
      const normalTexture = { ...model.bumps(), scale: amount };
      const occlusionTexture = { ...model.texture(), strength: amount / 2 };
      model.place(model.square(model.material(pbr, { normalTexture, occlusionTexture })));
    }
    model.place(model.square(model.material({ metallicFactor: 1 })));
    model.place(model.square(undefined));
  },

  "texture transforms and UV sets"(model) {
    model.use("KHR_texture_transform");
    const TANGENT = model.accessor(model.corners(() => [1, 0, 0, 1]));
    const turned = { rotation: 0.5, scale: [0.5, 0.4], offset: [0.1, 0.4] };
    for (const transform of [turned, { scale: [-1, 1], offset: [1, 0] }, { texCoord: 1 }]) {
      const extensions = { KHR_texture_transform: transform };
      const material = model.material(
        { baseColorTexture: { ...model.texture(), extensions } },
        { normalTexture: { ...model.bumps(), extensions } },
      );
      model.place(model.square(material, model.uvs(0.7, 0.2, 1)));
      model.place(model.square(material, { ...model.uvs(0.7, 0.2, 1), TANGENT }));
    }
    for (const odd of [{ texCoord: 1 }, { extensions: { KHR_texture_transform: turned } }]) {
      const material = model.painted({ occlusionTexture: { ...model.texture(), ...odd } });
      model.place(model.square(material, model.uvs(0.7, 0.2, 1)));
    }
  },

  "mirrored and shared meshes"(model) {
    const TANGENT = model.accessor(model.corners(() => [1, 0, 0, 1]));
    for (const attributes of [{}, { TANGENT }]) {
      const material = model.painted({ normalTexture: model.bumps() });
      const mesh = model.add("meshes", { primitives: [model.square(material, attributes)] });
      model.place(mesh);
      model.place(mesh, { scale: [-1, 0.7, 3], rotation: EIGHTH_TURN });
      const node = model.place(mesh);
      model.animate({ node, path: "rotation" }, [[0, 0, 0, 1], EIGHTH_TURN]);
    }
  },

  "flattened nodes"(model) {
    for (const scale of [
      [0, 0, 0],
      [1, 1, 1],
      [1, 0, 1],
      [0.5, 1, 1],
    ]) {
      model.place(model.square(model.painted()), { scale });
    }
  },

  "alpha cutoffs"(model) {
    for (const [alphaCutoff, alpha] of [
      [0.2, 1],
      [0.5, 0.7],
      [0.8, 1],
      [0, 1],
      [1.5, 1],
    ]) {
      const pbr = { baseColorTexture: model.texture(), baseColorFactor: [1, 1, 1, alpha] };
      model.place(model.square(model.material(pbr, { alphaMode: "MASK", alphaCutoff })));
    }
  },

  "layered panes"(model) {
    for (const z of [0, 0.4, -0.4]) {
      const material = model.painted({ alphaMode: "BLEND", doubleSided: true });
      model.place(model.square(material), { translation: [0, 0, z] });
    }
  },

  "coincident faces"(model) {
    // The last one drawn shows, and it can merge only with the first.
    const primitives = [false, true, false].map((doubleSided) =>
      model.square(model.painted({ doubleSided })),
    );
    model.place(model.add("meshes", { primitives }));
  },

  "skins with unlike joints"(model) {
    const WEIGHTS_0 = model.accessor(model.corners((u) => [1 - 0.75 * u, 0.75 * u, 0, 0]));
    const JOINTS_0 = model.accessor(
      model.corners((u) => [0, u, 0, 0]),
      Uint8Array,
    );
    const bones = [-1, 0, 1].map((x) => model.add("nodes", { translation: [1.2 * x, x, 0] }));
    model.json.scenes[0].nodes.push(model.add("nodes", { children: bones }));
    for (const joints of [
      [0, 1],
      [2, 0],
      [1, 2],
    ]) {
      const fields = { skin: model.add("skins", { joints }), translation: undefined };
      model.place(model.square(model.painted(), { JOINTS_0, WEIGHTS_0 }), fields);
    }
    model.animate({ node: 2, path: "rotation" }, [[0, 0, 0, 1], EIGHTH_TURN]);
  },

  "glass in scaled nodes"(model) {
    model.use("KHR_materials_transmission", "KHR_materials_volume");
    const extensions = {
      KHR_materials_transmission: { transmissionFactor: 1 },
      KHR_materials_volume: {
        thicknessFactor: 0.3,
        attenuationDistance: 0.3,
        attenuationColor: [1, 0.3, 0.2],
      },
    };
    // Thickness is measured in the mesh's own space.
    const glass = model.material({}, { extensions });
    for (const size of [1, 0.4]) model.place(model.square(glass), { scale: [size, size, size] });
    model.place(model.square(model.painted()), { translation: [0.5, 0, -0.5], scale: [2, 1, 1] });
  },

  "unlike attributes"(model) {
    const tints = model.corners((u, v) => [255 * u, 255 * v, 99, 255]);
    const shades = model.corners((u, v) => [v, 0.5, u]);
    for (const attributes of [
      { COLOR_0: model.accessor(tints, Uint8Array, { normalized: true }) },
      { COLOR_0: model.accessor(shades) },
      { NORMAL: undefined },
      { _HEAT: model.accessor(shades) },
      {},
    ]) {
      model.place(model.square(model.painted(), attributes), { rotation: EIGHTH_TURN });
    }
    model.place(model.square(model.material(), { TEXCOORD_0: undefined }));
  },

  "lines, strips and fans"(model) {
    for (const mode of [0, 1, 2, 3, 5, 6]) {
      for (const scale of [
        [1, 1, 1],
        [-1, 1, 1],
      ]) {
        const material = model.material({ baseColorFactor: [mode / 6, 1, 0.2, 1] });
        model.place(model.square(material, {}, { mode, indices: undefined }), { scale });
      }
    }
  },

  "quantised and sparse data"(model) {
    model.use("KHR_mesh_quantization");
    model.add("extensionsRequired", "KHR_mesh_quantization");
    const POSITION = model.accessor(
      model.corners((u, v) => [100 * u - 50, 50 - 100 * v, 0, 0]),
      Int16Array,
      {
        type: "VEC3",
        min: [-50, -50, 0],
        max: [50, 50, 0],
      },
    );
    model.json.bufferViews.at(-1).byteStride = 8;
    const levels = model.corners((u, v) => [60000 * u, 40000 * v]);
    const TEXCOORD_0 = model.accessor(levels, Uint16Array, { normalized: true });
    model.place(model.square(model.painted(), { POSITION, TEXCOORD_0 }), {
      scale: [0.01, 0.01, 0.01],
    });
    const sparse = {
      count: 1,
      indices: { bufferView: model.view(new Uint8Array([3])), componentType: 5121 },
      values: { bufferView: model.view(new Float32Array([1, 1])) },
    };
    const fields = { sparse, min: undefined, max: undefined };
    const patched = model.accessor(
      model.corners((u, v) => [u / 2, v / 2]),
      Float32Array,
      fields,
    );
    model.place(model.square(model.painted(), { TEXCOORD_0: patched }));
  },

  "morphs and their default weights"(model) {
    const POSITION = model.accessor(model.corners((u, v) => [0, 0.3 * u, 0.4 * v]));
    const TEXCOORD_0 = model.accessor(model.corners(() => [0.5, 0.4]));
    const pane = (/** @type {object} */ target) =>
      model.square(model.painted(), model.uvs(0, 0.5), { targets: [target] });
    const bent = model.add("meshes", { primitives: [pane({ POSITION })], weights: [0.5] });
    model.place(bent, { rotation: EIGHTH_TURN });
    model.place(bent, { weights: [1] });
    for (const target of [{ POSITION }, { POSITION, TEXCOORD_0 }]) {
      model.animate({ node: model.place(pane(target)), path: "weights" }, [[0], [1]]);
    }
    model.place(model.square(model.painted()));
  },

  "several scenes"(model) {
    model.json.scenes.push({ nodes: [] }, { nodes: [] });
    const mesh = model.add("meshes", { primitives: [model.square(model.painted())] });
    for (const scene of [0, 1, 2]) {
      model.place(mesh, {}, scene);
      model.place(model.square(model.painted()), {}, scene);
    }
    model.json.scene = 1;
  },

  "material extensions"(model) {
    const kinds = {
      KHR_materials_unlit: () => ({}),
      KHR_materials_emissive_strength: (/** @type {number} */ n) => ({ emissiveStrength: 3 * n }),
      KHR_materials_sheen: () => ({
        sheenColorFactor: [1, 1, 1],
        sheenRoughnessFactor: 0.9,
        sheenColorTexture: model.texture(),
      }),
    };
    for (const [name, make] of Object.entries(kinds)) {
      model.use(name);
      for (const n of [1, 2]) {
        const material = model.painted({
          emissiveFactor: [0.1, 0, 0.05],
          extensions: { [name]: make(n) },
        });
        model.place(model.square(material, model.uvs(0.2, 0.7)));
      }
    }
  },

  "material variants"(model) {
    model.use("KHR_materials_variants");
    model.json.extensions = { KHR_materials_variants: { variants: [{ name: "Night" }] } };
    const day = model.painted();
    model.place(model.square(day));
    model.place(model.square(model.painted()));
    for (const night of [model.painted(), model.painted()]) {
      const extensions = {
        KHR_materials_variants: { mappings: [{ material: night, variants: [0] }] },
      };
      model.place(model.square(day, model.uvs(0.3, 0.8), { extensions }));
    }
  },
};
