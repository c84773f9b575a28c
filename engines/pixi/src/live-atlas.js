import { Atlas } from "./atlas.js";

/**
 * Stands for whichever version of an atlas is the latest, while a game is being developed.
 * @extends {Atlas<any, any>}
 */
export class LiveAtlas extends Atlas {
  /**
   * The sprites that show it. Each is called when it has changed.
   * @type {Set<() => void>}
   */
  listeners = new Set();
  #latest;

  /** @param {Atlas} first */
  constructor(first) {
    super(first.manifest, first.pages, first.encoding);
    this.#latest = first;
  }

  /** @param {Atlas} next It has every name that this atlas has had. */
  become(next) {
    const { manifest, pages, encoding, scale } = (this.#latest = next);
    Object.assign(this, { manifest, pages, encoding, scale });
    for (const listener of this.listeners) listener();
  }

  /** @param {string} name */
  geometry(name) {
    return this.#latest.geometry(name);
  }

  destroy() {
    this.#latest.destroy();
  }
}
