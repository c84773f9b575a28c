/**
 * Loads an atlas that was imported through `marquetry-vite`. Its sprites take only the names
 * that it has, and in development they change when the art does.
 * @template {string} SpriteName
 * @template {string} ClipName
 * @param {ImportedAtlas<SpriteName, ClipName>} imported
 * @param {AtlasOptions} [options]
 * @returns {Promise<Atlas<SpriteName, ClipName>>}
 */
export function loadAtlas<SpriteName extends string, ClipName extends string>(imported: ImportedAtlas<SpriteName, ClipName>, options?: AtlasOptions): Promise<Atlas<SpriteName, ClipName>>;
/**
 * What importing `atlas:FOLDER` gives.
 */
export type ImportedAtlas<SpriteName extends string, ClipName extends string> = {
    url: string;
    sprites: readonly SpriteName[];
    animations: readonly ClipName[];
    /**
     * Only the development server gives it.
     */
    onChange?: ((listener: () => void) => void) | undefined;
};
import type { AtlasOptions } from "./loader.js";
import { Atlas } from "./atlas.js";
