/**
 * Stands for whichever version of an atlas is the latest, while a game is being developed.
 * @extends {Atlas<any, any>}
 */
export class LiveAtlas extends Atlas<any, any> {
    /** @param {Atlas} first */
    constructor(first: Atlas);
    /**
     * The sprites that show it. Each is called when it has changed.
     * @type {Set<() => void>}
     */
    listeners: Set<() => void>;
    /** @param {Atlas} next It has every name that this atlas has had. */
    become(next: Atlas): void;
    /** @param {string} name */
    geometry(name: string): ReadonlyMap<number, import("pixi.js").MeshGeometry>;
    #private;
}
import { Atlas } from "./atlas.js";
