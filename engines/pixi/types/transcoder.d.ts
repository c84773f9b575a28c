/** @param {Bytes} ktx2 @returns {Promise<Levels>} */
export function transcode(ktx2: Bytes): Promise<Levels>;
import type { Bytes } from "./containers.js";
import type { Levels } from "./containers.js";
