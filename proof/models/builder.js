// Builds small models: panels that stand side by side, each facing +Z.

import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SCRATCH } from "../support/pack.js";
import { Picture } from "../support/picture.js";

/** @import { Pair } from "../support/picture.js" */

const COMPONENTS = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Float32Array: 5126,
};
const COLUMNS = 3;
const SPACING = 1.1;

/** Gives the file's path. @param {string} name @param {object} json @param {Buffer} binary */
export function writeGlb(name, json, binary) {
  const words = (/** @type {number[]} */ ...values) => Buffer.from(new Uint32Array(values).buffer);
  const text = padded(Buffer.from(JSON.stringify(json)), " ");
  const chunks = [words(text.length), Buffer.from("JSON"), text];
  const body = Buffer.concat([...chunks, words(binary.length), Buffer.from("BIN\0"), binary]);
  const path = join(mkdtempSync(join(SCRATCH, "model-")), name);
  writeFileSync(path, Buffer.concat([Buffer.from("glTF"), words(2, 12 + body.length), body]));
  return path;
}

/** @param {Uint8Array} bytes @param {string | number} filler */
function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

export class Builder {
  /** @type {any} */
  json = { asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [] }] };
  #binary = Buffer.alloc(0);

  /** @param {string} collection @param {unknown} entry @returns {number} */
  add(collection, entry) {
    return (this.json[collection] ??= []).push(entry) - 1;
  }

  /** @param {string[]} extensions */
  use(...extensions) {
    for (const name of extensions) this.add("extensionsUsed", name);
  }

  /** @param {ArrayBufferView} data */
  view({ buffer, byteOffset, byteLength }) {
    const view = this.add("bufferViews", {
      buffer: 0,
      byteOffset: this.#binary.length,
      byteLength,
    });
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    this.#binary = Buffer.concat([this.#binary, padded(bytes, 0)]);
    return view;
  }

  /**
   * @param {number[][]} rows
   * @param {{ name: string, new (values: number[]): ArrayBufferView }} [array]
   * @param {object} [fields]
   */
  accessor(rows, array = Float32Array, fields = {}) {
    const columns = (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] ?? NaN));
    return this.add("accessors", {
      bufferView: this.view(new array(rows.flat())),
      componentType: COMPONENTS[/** @type {keyof COMPONENTS} */ (array.name)],
      count: rows.length,
      type: columns.length === 1 ? "SCALAR" : `VEC${columns.length}`,
      min: columns.map((column) => Math.fround(Math.min(...column))),
      max: columns.map((column) => Math.fround(Math.max(...column))),
      ...fields,
    });
  }

  /**
   * A slot with a new texture of waves, whose opposite edges differ.
   * @param {{ size?: Pair, sampler?: object, tint?: (rgba: number[]) => number[] }} [options]
   */
  texture({ size = [64, 64], sampler, tint = (rgba) => rgba } = {}) {
    const seed = this.json.images?.length ?? 0;
    const picture = Picture.paint(size, (x, y) => {
      const [u, v] = [(x + 0.5) / size[0], (y + 0.5) / size[1]];
      const waves = [9 * u + 2 * v, 11 * v - u, 5 * (u + v), 4 * u - 3 * v];
      return tint(
        waves.map((phase, channel) => 135 + 110 * Math.sin(phase + seed * (channel + 1))),
      );
    });
    const source = this.add("images", {
      bufferView: this.view(picture.encode()),
      mimeType: "image/png",
    });
    return {
      index: this.add("textures", { source, sampler: sampler && this.add("samplers", sampler) }),
    };
  }

  /** A slot with a new normal map. */
  bumps() {
    return this.texture({ tint: ([r = 0, g = 0]) => [64 + r / 2, 64 + g / 2, 230, 255] });
  }

  /** @param {object} [pbr] @param {object} [fields] */
  material(pbr = {}, fields = {}) {
    const name = `material ${this.json.materials?.length ?? 0}`;
    const pbrMetallicRoughness = { metallicFactor: 0, roughnessFactor: 0.5, ...pbr };
    return this.add("materials", { name, pbrMetallicRoughness, ...fields });
  }

  /** A material with a new colour texture. @param {object} [fields] */
  painted(fields = {}) {
    return this.material({ baseColorTexture: this.texture() }, fields);
  }

  /** A value for each corner of a square. @param {(u: number, v: number) => number[]} at */
  corners(at) {
    return [at(0, 0), at(0, 1), at(1, 0), at(1, 1)];
  }

  /** A unit square. @param {number | undefined} material @param {object} [attributes] @param {object} [fields] */
  square(material, attributes = {}, fields = {}) {
    return {
      attributes: {
        POSITION: this.accessor(this.corners((u, v) => [u - 0.5, 0.5 - v, 0])),
        NORMAL: this.accessor(this.corners(() => [0, 0, 1])),
        ...this.uvs(0, 1),
        ...attributes,
      },
      indices: this.accessor(
        [0, 1, 2, 2, 1, 3].map((index) => [index]),
        Uint16Array,
      ),
      material,
      ...fields,
    };
  }

  /** UVs that span a range on both axes. @param {number} low @param {number} high */
  uvs(low, high, set = 0) {
    const rows = this.corners((u, v) => [u, v].map((share) => low + share * (high - low)));
    return { [`TEXCOORD_${set}`]: this.accessor(rows) };
  }

  /** Puts a mesh, or a new one of one primitive, in the next place. @param {number | object} mesh @param {object} [fields] */
  place(mesh, fields = {}, scene = 0) {
    const count = this.json.nodes?.length ?? 0;
    const node = this.add("nodes", {
      name: `node ${count}`,
      mesh: typeof mesh === "number" ? mesh : this.add("meshes", { primitives: [mesh] }),
      translation: [SPACING * (count % COLUMNS), -SPACING * Math.floor(count / COLUMNS), 0],
      ...fields,
    });
    this.json.scenes[scene].nodes.push(node);
    return node;
  }

  /** Moves a target between two values in a second. @param {object} target @param {number[][]} values */
  animate(target, values) {
    const samplers = [{ input: this.accessor([[0], [1]]), output: this.accessor(values) }];
    this.add("animations", { samplers, channels: [{ sampler: 0, target }] });
  }

  /** @param {string} name */
  write(name) {
    const buffers = [{ byteLength: this.#binary.length }];
    return writeGlb(`${name}.glb`, { ...this.json, buffers }, this.#binary);
  }
}
