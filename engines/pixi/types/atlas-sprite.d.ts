/** @import { ContainerOptions, DestroyOptions, PointData } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Sprite } from "./manifest.js" */
/**
 * Shows any sprite of an atlas, at its source's size and with its pivot at the origin.
 * @template {string} [SpriteName=string]
 */
export class AtlasSprite<SpriteName extends string = string> extends Container<import("pixi.js").ContainerChild> {
    /** @param {ContainerOptions & { atlas: Atlas<SpriteName, string>, sprite?: NoInfer<SpriteName>, map?: string }} options */
    constructor({ atlas, sprite, map, width, height, ...options }: ContainerOptions & {
        atlas: Atlas<SpriteName, string>;
        sprite?: NoInfer<SpriteName>;
        map?: string;
    });
    set sprite(name: SpriteName | undefined);
    /**
     * The name of the sprite that shows, if any.
     * @returns {SpriteName | undefined}
     */
    get sprite(): SpriteName | undefined;
    /**
     * The nine-slice borders of the sprite that shows, in local space, if it has any.
     * @returns {Sprite["borders"]}
     */
    get borders(): Sprite["borders"];
    /**
     * Whether a point in local space is on the sprite. Pixi asks this for pointer events.
     * @param {PointData} point
     */
    containsPoint({ x, y }: PointData): boolean;
    /**
     * Shows the sprite as the atlas has it now.
     * @protected
     */
    protected refresh(): void;
    #private;
}
import { Container } from "pixi.js";
import type { Sprite } from "./manifest.js";
import type { PointData } from "pixi.js";
import type { ContainerOptions } from "pixi.js";
import type { Atlas } from "./atlas.js";
