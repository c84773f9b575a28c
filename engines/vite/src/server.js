// The development server: it serves the atlases' files, and packs again when their art is saved.

import { extname } from "node:path";
import { manifestOf } from "./atlas-job.js";

/** @import { ResolvedConfig, ViteDevServer } from "vite" */
/** @import { AtlasJob, Packed } from "./atlas-job.js" */

const FOLDER = "@marquetry/";
/** An editor saves in several steps, and Vite's watcher drops a change within 50 ms of another. */
const REST_MS = 60;
/** Engines go by the bytes of any other kind of file. */
const TYPES = new Map([
  [".json", "application/json"],
  [".png", "image/png"],
  [".webp", "image/webp"],
  [".jpg", "image/jpeg"],
]);

/**
 * What an import gives in development.
 * @param {ResolvedConfig} config @param {Packed} packed
 */
export function describe({ base, server }, { main, files, sprites, animations }) {
  const folder = `${server.origin ?? ""}${base}${FOLDER}`;
  const urls = Object.fromEntries(
    [...files].map(([name, file]) => [name, folder + file.hashedName]),
  );
  return { url: urls[main], files: urls, sprites, animations };
}

/**
 * @param {ViteDevServer} server
 * @param {ReadonlyMap<string, AtlasJob>} atlases
 * @returns {(atlas: AtlasJob) => void} Has the files of an atlas watched.
 */
export function serve(server, atlases) {
  const watch = (/** @type {AtlasJob} */ atlas) => void server.watcher.add(atlas.watchedPaths());

  server.middlewares.use(({ url = "" }, response, next) => {
    const wanted = url.split(FOLDER)[1]?.replace(/\?.*/, "").replace("%40", "@");
    if (wanted === undefined) return next();
    const files = [...atlases.values()].flatMap(({ served }) =>
      served.flatMap(({ files }) => [...files.values()]),
    );
    const file = files.find(({ hashedName }) => hashedName === wanted);
    const type = TYPES.get(extname(wanted)) ?? "application/octet-stream";
    response
      .writeHead(file ? 200 : 404, { ...server.config.server.headers, "content-type": type })
      .end(file?.bytes);
  });

  /** @param {AtlasJob} atlas */
  async function repack(atlas) {
    const hasLoaded = atlas.served.length > 0;
    const results = await Promise.all([atlas.latest(), atlas.pack()]);
    watch(atlas);
    const [before, after] = results.map((it) => ("error" in it ? it.error : manifestOf(it)));
    if (before === after) return;
    // Loading the module again gives the new atlas, or puts its error in the overlay.
    for (const environment of Object.values(server.environments)) {
      const module = environment.moduleGraph.getModuleById(atlas.moduleId);
      if (module) await environment.reloadModule(module);
    }
    // Vite does not update a module that has never loaded.
    if (!hasLoaded) server.hot.send({ type: "full-reload" });
  }

  /** @type {Map<AtlasJob, NodeJS.Timeout>} */
  const timers = new Map();
  server.watcher.on("all", (_event, path) => {
    for (const atlas of [...atlases.values()].filter((atlas) => atlas.mayDependOn(path))) {
      clearTimeout(timers.get(atlas));
      timers.set(atlas, setTimeout(repack, REST_MS, atlas).unref());
    }
  });
  return watch;
}
