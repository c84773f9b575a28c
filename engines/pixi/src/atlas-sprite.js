import { Container, Mesh, Rectangle } from "pixi.js";
import { hitTest } from "./hit-test.js";
import { named } from "./lookup.js";

/** @import { ContainerOptions, DestroyOptions, PointData } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Sprite } from "./manifest.js" */

/** Shows any sprite of an atlas, with its pivot at the origin. */
export class AtlasSprite extends Container {
  #atlas;
  #map;
  /** @type {{ sprite: Sprite, view: Container } | undefined} */
  #shown;
  /**
   * Each sprite that has been shown keeps its meshes. Giving one mesh another geometry would not
   * do: Pixi's batch keeps the old indices if their number is the same.
   * @type {Map<Sprite, Container>}
   */
  #views = new Map();

  /** @param {ContainerOptions & { atlas: Atlas, sprite?: string, map?: string }} options */
  constructor({ atlas, sprite, map = "color", width, height, ...options }) {
    super(options);
    this.#atlas = atlas;
    this.#map = map;
    this.sprite = sprite;
    // These set the scale from the bounds, so they have to wait for the sprite.
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
  }

  /**
   * The name of the sprite that shows, if any.
   * @returns {string | undefined}
   */
  get sprite() {
    return this.#shown?.sprite.name;
  }

  set sprite(name) {
    if (name === this.sprite) return;
    const sprite =
      name === undefined ? undefined : named(this.#atlas.manifest.sprites, name, "sprite");
    const next = sprite && { sprite, view: this.#views.get(sprite) ?? this.#addView(sprite) };
    this.#shown?.view.removeFromParent();
    if (next) this.addChildAt(next.view, 0);
    this.#shown = next;
  }

  /**
   * Whether a point in local space is on the sprite. Pixi asks this for pointer events.
   * @param {PointData} point
   */
  containsPoint({ x, y }) {
    if (!this.#shown) return false;
    const [left, top] = this.#shown.sprite.pivot ?? [0, 0];
    return hitTest(this.#shown.sprite, x + left, y + top);
  }

  /**
   * Leaves the atlas as it is, whatever the options.
   * @param {DestroyOptions} [options]
   */
  destroy(options) {
    for (const view of this.#views.values()) view.destroy({ children: true });
    this.#views.clear();
    this.#shown = undefined;
    super.destroy(options);
  }

  /** @param {Sprite} sprite */
  #addView(sprite) {
    const [left, top] = sprite.pivot ?? [0, 0];
    const boundsArea = new Rectangle(-left, -top, ...sprite.size);
    const view = new Container({ boundsArea, eventMode: "none" });
    for (const [page, geometry] of this.#atlas.geometry(sprite.name)) {
      const texture = this.#atlas.pages[page]?.[this.#map];
      if (!texture) throw new Error(`The atlas has no map named ${JSON.stringify(this.#map)}`);
      view.addChild(new Mesh({ geometry, texture }));
    }
    this.#views.set(sprite, view);
    return view;
  }
}
