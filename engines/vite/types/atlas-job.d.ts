/** The hashed name of the manifest, which changes whenever any file does. @param {Packed} [packed] */
export function manifestOf(packed?: Packed): string | undefined;
/** @import { HashedFile } from "./hashed-files.js" */
/**
 * @typedef {object} Packed
 * @property {string} main The name of the manifest.
 * @property {Map<string, HashedFile>} files By the names that they would have with no hash.
 * @property {string[]} sprites
 * @property {string[]} animations
 */
/**
 * @typedef {object} Context
 * @property {string} root
 * @property {string} project It need not exist.
 * @property {string} command
 * @property {(message: string) => void} warn
 */
export const PREFIX: "atlas:";
export class AtlasJob {
    /** @param {string} source A path from Vite's root. @param {Context} context */
    constructor(source: string, context: Context);
    /**
     * The last result that was no error, and the one before, which a page may still be fetching.
     * @type {Packed[]}
     */
    served: Packed[];
    source: string;
    /** Not the path itself, whose extension Vite would heed, and whose dots a browser would. */
    moduleId: string;
    /** The result of the last packing, which may still be running. */
    latest(): Promise<Packed | {
        error: string;
    }>;
    /** Brings the atlas up to date, once any packing that is running has ended. */
    pack(): Promise<Packed | {
        error: string;
    } | {
        error: string;
    }>;
    /** The project file, and the folders in which a change may matter. */
    watchedPaths(): string[];
    /** @param {string} path */
    mayDependOn(path: string): boolean;
    #private;
}
export type Packed = {
    /**
     * The name of the manifest.
     */
    main: string;
    /**
     * By the names that they would have with no hash.
     */
    files: Map<string, HashedFile>;
    sprites: string[];
    animations: string[];
};
export type Context = {
    root: string;
    /**
     * It need not exist.
     */
    project: string;
    command: string;
    warn: (message: string) => void;
};
import type { HashedFile } from "./hashed-files.js";
