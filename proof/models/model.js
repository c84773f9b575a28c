// Reads as much of glTF as the checks need.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

/** @typedef {{ size: number, one: number, read: (bytes: Buffer, at: number) => number }} Component */
/** @type {Record<number, Component>} */
const COMPONENTS = {
  5120: { size: 1, one: 127, read: (bytes, at) => bytes.readInt8(at) },
  5121: { size: 1, one: 255, read: (bytes, at) => bytes.readUInt8(at) },
  5122: { size: 2, one: 32767, read: (bytes, at) => bytes.readInt16LE(at) },
  5123: { size: 2, one: 65535, read: (bytes, at) => bytes.readUInt16LE(at) },
  5125: { size: 4, one: 1, read: (bytes, at) => bytes.readUInt32LE(at) },
  5126: { size: 4, one: 1, read: (bytes, at) => bytes.readFloatLE(at) },
};

export class Model {
  /** @param {string} path A GLB, VRM or glTF file. */
  constructor(path) {
    this.path = path;
    this.bytes = readFileSync(path);
    const binary = this.bytes.toString("latin1", 0, 4) === "glTF";
    const [start, end] = binary ? [20, 20 + this.bytes.readUInt32LE(12)] : [0, this.bytes.length];
    this.json = JSON.parse(this.bytes.toString("utf8", start, end));
    this.chunk = this.bytes.subarray(end + 8);
  }

  /** Throws if a reference dangles. @param {string} collection @param {number} index */
  get(collection, index) {
    const entry = this.json[collection]?.[index];
    if (!entry) throw new Error(`${this.path} has no ${collection}[${index}]`);
    return entry;
  }

  /** @param {string} uri */
  resource(uri) {
    if (uri.startsWith("data:")) return Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64");
    return readFileSync(join(dirname(this.path), decodeURIComponent(uri)));
  }

  /** The nodes of the default scene that have a mesh. @returns {number[]} */
  drawnNodes() {
    /** @type {(node: number) => number[]} */
    const family = (node) => [node, ...(this.get("nodes", node).children ?? []).flatMap(family)];
    /** @type {number[]} */
    const roots = this.get("scenes", this.json.scene ?? 0).nodes ?? [];
    return roots.flatMap(family).filter((node) => "mesh" in this.get("nodes", node));
  }

  /** @param {number} node @returns {any[]} */
  primitivesOn(node) {
    return this.get("meshes", this.get("nodes", node).mesh).primitives;
  }

  /** A draw is a primitive on a node of the default scene. */
  draws() {
    return this.drawnNodes().flatMap((node) => this.primitivesOn(node));
  }

  /** The vertex numbers that a primitive draws. @param {any} primitive */
  cornersOf({ indices, attributes }) {
    if (indices !== undefined) return this.rows(indices).flat();
    return [...Array(this.get("accessors", attributes.POSITION).count).keys()];
  }

  /** An accessor's elements. @param {number} index */
  rows(index) {
    const accessor = this.get("accessors", index);
    const rows = this.#dense(accessor);
    if (accessor.sparse) {
      const { count, indices, values } = accessor.sparse;
      const places = this.#dense({ ...indices, count, type: "SCALAR" }).flat();
      const changes = this.#dense({ ...accessor, byteOffset: 0, ...values, count });
      places.forEach((place, at) => (rows[place] = changes[at] ?? []));
    }
    return rows;
  }

  /** A digest of an image's file. @param {number} index */
  image(index) {
    const { uri, bufferView } = this.get("images", index);
    return digest(uri ? this.resource(uri) : this.#view(bufferView));
  }

  /** A digest of a texture's image. @param {number} index */
  texture(index) {
    return this.image(this.get("textures", index).source);
  }

  /** @param {number} index */
  #view(index) {
    const { buffer, byteOffset = 0, byteLength } = this.get("bufferViews", index);
    const { uri } = this.get("buffers", buffer);
    return (uri ? this.resource(uri) : this.chunk).subarray(byteOffset, byteOffset + byteLength);
  }

  /** @param {any} accessor @returns {number[][]} */
  #dense({ bufferView, byteOffset = 0, componentType, type, count, normalized }) {
    const width = WIDTHS[/** @type {keyof WIDTHS} */ (type)];
    if (bufferView === undefined) return Array(count).fill(Array(width).fill(0));
    const { size, one, read } = /** @type {Component} */ (COMPONENTS[componentType]);
    const stride = this.get("bufferViews", bufferView).byteStride ?? size * width;
    const bytes = this.#view(bufferView);
    return Array.from({ length: count }, (_, row) =>
      Array.from({ length: width }, (_, column) => {
        const value = read(bytes, byteOffset + row * stride + column * size);
        return normalized ? Math.max(value / one, -1) : value;
      }),
    );
  }
}

/** @param {Buffer | string} data */
export function digest(data) {
  return createHash("sha1").update(data).digest("hex");
}
