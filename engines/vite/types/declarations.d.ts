/**
 * Declares one import. The others stay, since the development server packs only those that a page
 * has asked for.
 * @param {string} path
 * @param {string} source
 * @param {Packed} packed
 */
export function updateDeclarations(path: string, source: string, packed: Packed): void;
import type { Packed } from "./atlas-job.js";
