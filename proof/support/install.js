import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readJson, ROOT } from "./pack.js";

/**
 * Gives a game's folder the tarball of a package in `engines` and what it depends on, with no registry.
 * @param {string} game
 * @param {"pixi" | "vite"} [engine]
 */
export function installPackage(game, engine = "pixi") {
  const installed = join(game, `node_modules/marquetry-${engine}`);
  mkdirSync(installed, { recursive: true });
  const options = /** @type {const} */ ({ cwd: game, encoding: "utf8" });
  const tarball = execFileSync("npm", ["pack", "--silent", join(ROOT, "engines", engine)], options);
  execFileSync("tar", ["-xzf", tarball.trim(), "-C", installed, "--strip-components=1"], options);

  const { dependencies, peerDependencies } = readJson(join(installed, "package.json"));
  for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
    symlinkSync(join(ROOT, "node_modules", name), join(game, "node_modules", name));
  }
}
