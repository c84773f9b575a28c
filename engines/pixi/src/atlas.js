import { buildGeometry } from "./geometry.js";
import { named } from "./lookup.js";

/** @import { MeshGeometry, Texture } from "pixi.js" */
/** @import { Manifest } from "./manifest.js" */

/**
 * A manifest with its pages as textures. `Assets.load` gives one, and `loadAtlas` one that knows
 * its names.
 * @template {string} [SpriteName=string]
 * @template {string} [ClipName=string]
 */
export class Atlas {
  /** @type {Map<string, Map<number, MeshGeometry>>} */
  #geometries = new Map();

  /**
   * @param {Manifest} manifest
   * @param {Record<string, Texture>[]} pages Each page's textures, by the name of their map.
   * @param {string} [encoding]
   */
  constructor(manifest, pages, encoding) {
    /** @readonly */
    this.manifest = manifest;
    /** @readonly */
    this.pages = pages;
    /**
     * The encoding that was loaded, as `--texture` spells it.
     * @readonly
     */
    this.encoding = encoding;
    /**
     * The atlas's pixels for each pixel of the sources. The manifest is measured in the former, and
     * geometry and sprites in the latter.
     * @readonly
     */
    this.scale = manifest.scale ?? 1;
  }

  /** The names of the sprites. */
  get sprites() {
    return (this.manifest.sprites ?? []).map(({ name }) => /** @type {SpriteName} */ (name));
  }

  /** The names of the animations. */
  get animations() {
    return (this.manifest.animations ?? []).map(({ name }) => /** @type {ClipName} */ (name));
  }

  /**
   * A sprite's triangles about its pivot, by the index of their page, for drawing with a shader of
   * your own. They are built once, and belong to the atlas.
   * @param {SpriteName} name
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
