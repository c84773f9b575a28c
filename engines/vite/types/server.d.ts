/**
 * What an import gives in development.
 * @param {ResolvedConfig} config @param {Packed} packed
 */
export function describe({ base, server }: ResolvedConfig, { main, files, sprites, animations }: Packed): {
    url: string | undefined;
    files: {
        [k: string]: string;
    };
    sprites: string[];
    animations: string[];
};
/**
 * @param {ViteDevServer} server
 * @param {ReadonlyMap<string, AtlasJob>} atlases
 * @returns {(atlas: AtlasJob) => void} Has the files of an atlas watched.
 */
export function serve(server: ViteDevServer, atlases: ReadonlyMap<string, AtlasJob>): (atlas: AtlasJob) => void;
import type { ResolvedConfig } from "vite";
import type { Packed } from "./atlas-job.js";
import type { ViteDevServer } from "vite";
import type { AtlasJob } from "./atlas-job.js";
