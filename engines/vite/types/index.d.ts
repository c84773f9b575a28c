/**
 * Lets a game import `atlas:FOLDER`.
 * @param {Options} [options]
 * @returns {Plugin}
 */
export default function marquetry(options?: Options): Plugin;
export type Options = {
    /**
     * The project file, from Vite's root. By default it is the
     * `marquetry.toml` there or beside Vite's configuration, if there is one.
     */
    project?: string | undefined;
    /**
     * The file that declares the imports, from Vite's root. By
     * default it is `marquetry-env.d.ts`, in `src` if there is such a folder.
     */
    types?: string | false | undefined;
    /**
     * The `marquetry` command. By default it is the npm package's, or the
     * one on the path.
     */
    command?: string | undefined;
};
/**
 * What importing `atlas:FOLDER` gives.
 */
export type ImportedAtlas<SpriteName extends string, ClipName extends string> = {
    /**
     * The manifest's.
     */
    url: string;
    /**
     * The address of every file, by its name with no hash.
     */
    files: Readonly<Record<string, string>>;
    sprites: readonly SpriteName[];
    animations: readonly ClipName[];
    /**
     * In development, has the listener called
     * when the fields above have changed. With no listener, the page is reloaded.
     */
    onChange?: ((listener: () => void) => void) | undefined;
};
import type { Plugin } from "vite";
