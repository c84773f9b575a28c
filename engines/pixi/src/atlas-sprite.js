import { Container, Mesh, Rectangle } from "pixi.js";
import { hitTest } from "./hit-test.js";
import { LiveAtlas } from "./live-atlas.js";
import { named } from "./lookup.js";
import { StraightAlphaMesh } from "./straight-alpha.js";

/** @import { ContainerOptions, DestroyOptions, PointData } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Sprite } from "./manifest.js" */

/**
 * Shows any sprite of an atlas, at its source's size and with its pivot at the origin.
 * @template {string} [SpriteName=string]
 */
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
  #onAtlasChange = () => this.refresh();

  /** @param {ContainerOptions & { atlas: Atlas<SpriteName, string>, sprite?: NoInfer<SpriteName>, map?: string }} options */
  constructor({ atlas, sprite, map = "color", width, height, ...options }) {
    super(options);
    this.#atlas = atlas;
    this.#map = map;
    this.sprite = sprite;
    if (atlas instanceof LiveAtlas) atlas.listeners.add(this.#onAtlasChange);
    // These set the scale from the bounds, so they have to wait for the sprite.
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
  }

  /**
   * The name of the sprite that shows, if any.
   * @returns {SpriteName | undefined}
   */
  get sprite() {
    return /** @type {SpriteName | undefined} */ (this.#shown?.sprite.name);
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
   * The nine-slice borders of the sprite that shows, in local space, if it has any.
   * @returns {Sprite["borders"]}
   */
  get borders() {
    const borders = this.#shown?.sprite.borders;
    if (!borders) return undefined;
    const [{ left, top, right, bottom }, { scale }] = [borders, this.#atlas];
    return { left: left / scale, top: top / scale, right: right / scale, bottom: bottom / scale };
  }

  /**
   * Whether a point in local space is on the sprite. Pixi asks this for pointer events.
   * @param {PointData} point
   */
  containsPoint({ x, y }) {
    if (!this.#shown) return false;
    const [left, top] = this.#shown.sprite.pivot ?? [0, 0];
    const { scale } = this.#atlas;
    return hitTest(this.#shown.sprite, x * scale + left, y * scale + top);
  }

  /**
   * Leaves the atlas as it is, whatever the options.
   * @param {DestroyOptions} [options]
   */
  destroy(options) {
    if (this.#atlas instanceof LiveAtlas) this.#atlas.listeners.delete(this.#onAtlasChange);
    this.#dropViews();
    super.destroy(options);
  }

  /**
   * Shows the sprite as the atlas has it now.
   * @protected
   */
  refresh() {
    const { sprite } = this;
    this.#dropViews();
    this.sprite = sprite;
  }

  #dropViews() {
    for (const view of this.#views.values()) view.destroy({ children: true });
    this.#views.clear();
    this.#shown = undefined;
  }

  /** @param {Sprite} sprite */
  #addView(sprite) {
    const [left, top] = sprite.pivot ?? [0, 0];
    const boundsArea = new Rectangle(-left, -top, ...sprite.size).scale(1 / this.#atlas.scale);
    const view = new Container({ boundsArea, eventMode: "none" });
    for (const [page, geometry] of this.#atlas.geometry(/** @type {SpriteName} */ (sprite.name))) {
      const texture = this.#atlas.pages[page]?.[this.#map];
      if (!texture) throw new Error(`The atlas has no map named ${JSON.stringify(this.#map)}`);
      const straight = texture.source.alphaMode === "no-premultiply-alpha";
      view.addChild(new (straight ? StraightAlphaMesh : Mesh)({ geometry, texture }));
    }
    this.#views.set(sprite, view);
    return view;
  }
}
