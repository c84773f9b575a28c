import { Point, Rectangle, Ticker, UPDATE_PRIORITY } from "pixi.js";
import { AtlasSprite } from "./atlas-sprite.js";
import { named } from "./lookup.js";
import { Player } from "./player.js";

/** @import { ContainerOptions, DestroyOptions } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { FrameEvent } from "./manifest.js" */
/** @import { SwitchOptions } from "./player.js" */

/**
 * An {@link AtlasSprite} that plays the atlas's animations.
 * @template {string} [ClipName=string]
 * @extends {AtlasSprite<string>}
 */
export class AnimatedAtlasSprite extends AtlasSprite {
  /**
   * Called with each event of each frame that begins.
   * @type {((event: FrameEvent) => void) | undefined}
   */
  onEvent;
  /**
   * Called with a clip's name when it has played its last pass, unless a switch was waiting.
   * @type {((clip: string) => void) | undefined}
   */
  onComplete;

  #atlas;

  /**
   * It follows `Ticker.shared`, unless `autoUpdate` is false.
   * @param {ContainerOptions & { atlas: Atlas<string, ClipName>, clip: NoInfer<ClipName>, map?: string, autoUpdate?: boolean }} options
   */
  constructor({ clip, autoUpdate = true, ...options }) {
    const player = new Player(options.atlas.manifest, clip);
    super({ ...options, sprite: player.sprite });
    this.#atlas = options.atlas;
    /** @readonly */
    this.player = player;
    if (autoUpdate) Ticker.shared.add(this.update, this, UPDATE_PRIORITY.HIGH);
  }

  /**
   * Changes clips. A looping clip that is playing plays on, so ask on every update if you like.
   * @param {ClipName} clip
   * @param {SwitchOptions} [options]
   */
  play(clip, options) {
    this.player.switch(clip, options);
    this.sprite = this.player.sprite;
  }

  /** @param {{ deltaMS: number }} ticker */
  update({ deltaMS }) {
    const { player } = this;
    const [wasFinished, waiting] = [player.finished, player.nextClip];
    const events = player.advance(deltaMS);
    const switched = waiting !== player.nextClip;
    const completed = player.finished && (switched || !wasFinished) ? player.clip : undefined;
    this.sprite = player.sprite;

    for (const event of events) {
      if (!this.destroyed) this.onEvent?.(event);
    }
    if (completed !== undefined && !this.destroyed) this.onComplete?.(completed);
  }

  /**
   * The current frame's boxes of this name, in local space.
   * @param {string} name
   */
  boxes(name) {
    const [left, top] = this.#pivot();
    return (this.player.pose()?.boxes ?? [])
      .filter((box) => box.name === name)
      .map(({ rect: [x, y, width, height] }) =>
        new Rectangle(x - left, y - top, width, height).scale(1 / this.#atlas.scale),
      );
  }

  /**
   * The current frame's point of this name in local space, if it has one.
   * @param {string} name
   */
  point(name) {
    const [left, top] = this.#pivot();
    const at = this.player.pose()?.points.find((point) => point.name === name)?.at;
    const { scale } = this.#atlas;
    return at && new Point((at[0] - left) / scale, (at[1] - top) / scale);
  }

  /** @param {DestroyOptions} [options] */
  destroy(options) {
    Ticker.shared.remove(this.update, this);
    super.destroy(options);
  }

  /** @protected */
  refresh() {
    super.refresh();
    this.player.continueIn(this.#atlas.manifest);
    this.sprite = this.player.sprite;
  }

  /** @returns {[number, number]} */
  #pivot() {
    const { sprite } = this.player;
    if (sprite === undefined) return [0, 0];
    return named(this.#atlas.manifest.sprites, sprite, "sprite").pivot ?? [0, 0];
  }
}
