// The plug-in: which imports are atlases, and what Vite's server and its build each do with them.

import { existsSync, readFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { findCommand } from "./command.js";
import { updateDeclarations } from "./declarations.js";
import { AtlasJob, PREFIX } from "./atlas-job.js";
import { describe, serve } from "./server.js";

/** @import { Plugin, ResolvedConfig } from "vite" */
/** @import { Packed } from "./atlas-job.js" */

/**
 * @typedef {object} Options
 * @property {string} [project] The project file, from Vite's root. By default it is the
 *   `marquetry.toml` there or beside Vite's configuration, if there is one.
 * @property {string | false} [types] The file that declares the imports, from Vite's root. By
 *   default it is `marquetry-env.d.ts`, in `src` if there is such a folder.
 * @property {string} [command] The `marquetry` command. By default it is the npm package's, or the
 *   one on the path.
 */

/**
 * What importing `atlas:FOLDER` gives.
 * @template {string} SpriteName
 * @template {string} ClipName
 * @typedef {object} ImportedAtlas
 * @property {string} url The manifest's.
 * @property {Readonly<Record<string, string>>} files The address of every file, by its name with no hash.
 * @property {readonly SpriteName[]} sprites
 * @property {readonly ClipName[]} animations
 * @property {(listener: () => void) => void} [onChange] In development, has the listener called
 *   when the fields above have changed. With no listener, the page is reloaded.
 */

const CLIENT = "\0marquetry-client";

/**
 * Lets a game import `atlas:FOLDER`.
 * @param {Options} [options]
 * @returns {Plugin}
 */
export default function marquetry(options = {}) {
  /** @type {ResolvedConfig} */
  let config;
  /** @type {Map<string, AtlasJob>} */
  const atlases = new Map();
  /** @type {((atlas: AtlasJob) => void) | undefined} */
  let watch;

  /** @param {string} source */
  function atlasOf(source) {
    const atlas =
      atlases.get(source) ??
      new AtlasJob(source, {
        root: config.root,
        project: findProject(config, options),
        command: options.command ?? findCommand(config.root),
        warn: (message) => config.logger.warn(`[marquetry] ${message}`),
      });
    atlases.set(source, atlas);
    return atlas;
  }

  /** @param {string} source @param {Packed} packed */
  function declare(source, packed) {
    const usual = `${existsSync(join(config.root, "src")) ? "src/" : ""}marquetry-env.d.ts`;
    if (options.types === false) return;
    updateDeclarations(resolve(config.root, options.types ?? usual), source, packed);
  }

  return {
    name: "marquetry",

    configResolved(resolved) {
      config = resolved;
    },

    configureServer(server) {
      watch = serve(server, atlases);
    },

    resolveId(id) {
      if (id.startsWith(PREFIX)) return atlasOf(id.slice(PREFIX.length)).moduleId;
      return id === "virtual:marquetry-client" ? CLIENT : null;
    },

    async load(id) {
      if (id === CLIENT) return readFileSync(new URL("client.js", import.meta.url), "utf8");
      const atlas = [...atlases.values()].find(({ moduleId }) => moduleId === id);
      if (!atlas) return null;
      const result = await (watch ? atlas.latest() : atlas.pack());
      if (watch) watch(atlas);
      else for (const path of atlas.watchedPaths().filter(existsSync)) this.addWatchFile(path);
      if ("error" in result) return this.error({ message: result.error, stack: "" });
      declare(atlas.source, result);

      if (watch) {
        return `import { follow } from "virtual:marquetry-client";
          export default follow(import.meta.hot, ${JSON.stringify(describe(config, result))});
          if (import.meta.hot) import.meta.hot.accept();`;
      }
      const urls = [...result.files].map(([name, { hashedName, bytes }]) => {
        const fileName = posix.join(config.build.assetsDir, hashedName);
        const reference = this.emitFile({ type: "asset", fileName, source: bytes });
        return `[${JSON.stringify(name)}]: import.meta.ROLLUP_FILE_URL_${reference}`;
      });
      const { main, sprites, animations } = result;
      return `const files = { ${urls.join(", ")} };
        export default {
          url: files[${JSON.stringify(main)}],
          files,
          sprites: ${JSON.stringify(sprites)},
          animations: ${JSON.stringify(animations)},
        };`;
    },
  };
}

/** @param {ResolvedConfig} config @param {Options} options */
function findProject({ root, configFile }, { project }) {
  const name = "marquetry.toml";
  if (project === undefined) {
    const places = [join(root, name), resolve(configFile ?? join(root, name), "..", name)];
    return places.find(existsSync) ?? join(root, name);
  }
  const path = resolve(root, project);
  if (!existsSync(path)) throw new Error(`${path}: there is no such project file; check the path`);
  return path;
}
