/** @import { ContainerOptions, DestroyOptions } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { FrameEvent } from "./manifest.js" */
/** @import { SwitchOptions } from "./player.js" */
/**
 * An {@link AtlasSprite} that plays the atlas's animations.
 * @template {string} [ClipName=string]
 * @extends {AtlasSprite<string>}
 */
export class AnimatedAtlasSprite<ClipName extends string = string> extends AtlasSprite<string> {
    /**
     * It follows `Ticker.shared`, unless `autoUpdate` is false.
     * @param {ContainerOptions & { atlas: Atlas<string, ClipName>, clip: NoInfer<ClipName>, map?: string, autoUpdate?: boolean }} options
     */
    constructor({ clip, autoUpdate, ...options }: ContainerOptions & {
        atlas: Atlas<string, ClipName>;
        clip: NoInfer<ClipName>;
        map?: string;
        autoUpdate?: boolean;
    });
    /**
     * Called with each event of each frame that begins.
     * @type {((event: FrameEvent) => void) | undefined}
     */
    onEvent: ((event: FrameEvent) => void) | undefined;
    /**
     * Called with a clip's name when it has played its last pass, unless a switch was waiting.
     * @type {((clip: string) => void) | undefined}
     */
    onComplete: ((clip: string) => void) | undefined;
    /** @readonly */
    readonly player: Player;
    /**
     * Changes clips. A looping clip that is playing plays on, so ask on every update if you like.
     * @param {ClipName} clip
     * @param {SwitchOptions} [options]
     */
    play(clip: ClipName, options?: SwitchOptions): void;
    /** @param {{ deltaMS: number }} ticker */
    update({ deltaMS }: {
        deltaMS: number;
    }): void;
    /**
     * The current frame's boxes of this name, in local space.
     * @param {string} name
     */
    boxes(name: string): Rectangle[];
    /**
     * The current frame's point of this name in local space, if it has one.
     * @param {string} name
     */
    point(name: string): Point | undefined;
    #private;
}
import { AtlasSprite } from "./atlas-sprite.js";
import type { FrameEvent } from "./manifest.js";
import { Player } from "./player.js";
import type { SwitchOptions } from "./player.js";
import { Rectangle } from "pixi.js";
import { Point } from "pixi.js";
import type { ContainerOptions } from "pixi.js";
import type { Atlas } from "./atlas.js";
