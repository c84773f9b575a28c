import { buildGeometry } from "./geometry.js";
import { named } from "./lookup.js";

/** @import { MeshGeometry, Texture } from "pixi.js" */
/** @import { Manifest } from "./manifest.js" */

/** A manifest with its pages as textures. `Assets.load` gives one. */
export class Atlas {
  /** @type {Map<string, Map<number, MeshGeometry>>} */
  #geometries = new Map();

  /**
   * @param {Manifest} manifest
   * @param {Record<string, Texture>[]} pages Each page's textures, by the name of their map.
   */
  constructor(manifest, pages) {
    /** @readonly */
    this.manifest = manifest;
    /** @readonly */
    this.pages = pages;
  }

  /**
   * A sprite's triangles about its pivot, by the index of their page, for drawing with a shader of
   * your own. They are built once, and belong to the atlas.
   * @param {string} name
   * @returns {ReadonlyMap<number, MeshGeometry>}
   */
  geometry(name) {
    let geometry = this.#geometries.get(name);
    if (!geometry) {
      geometry = buildGeometry(this.manifest, named(this.manifest.sprites, name, "sprite"));
      this.#geometries.set(name, geometry);
    }
    return geometry;
  }

  /** Frees the textures and geometry. `Assets.unload` calls it. */
  destroy() {
    for (const byPage of this.#geometries.values()) {
      for (const geometry of byPage.values()) geometry.destroy(true);
    }
    this.#geometries.clear();
    for (const texture of this.pages.splice(0).flatMap(Object.values)) texture.destroy(true);
  }
}
