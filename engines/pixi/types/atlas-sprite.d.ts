/** @import { ContainerOptions, DestroyOptions, PointData } from "pixi.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Sprite } from "./manifest.js" */
/** Shows any sprite of an atlas, with its pivot at the origin. */
export class AtlasSprite extends Container<import("pixi.js").ContainerChild> {
    /** @param {ContainerOptions & { atlas: Atlas, sprite?: string, map?: string }} options */
    constructor({ atlas, sprite, map, width, height, ...options }: ContainerOptions & {
        atlas: Atlas;
        sprite?: string;
        map?: string;
    });
    set sprite(name: string | undefined);
    /**
     * The name of the sprite that shows, if any.
     * @returns {string | undefined}
     */
    get sprite(): string | undefined;
    /**
     * Whether a point in local space is on the sprite. Pixi asks this for pointer events.
     * @param {PointData} point
     */
    containsPoint({ x, y }: PointData): boolean;
    #private;
}
import { Container } from "pixi.js";
import type { PointData } from "pixi.js";
import type { ContainerOptions } from "pixi.js";
import type { Atlas } from "./atlas.js";
