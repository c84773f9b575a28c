// Finds and runs the `marquetry` command.

import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";

/**
 * What `marquetry build --json` says of an atlas that it has built.
 * @typedef {object} Built
 * @property {string[]} inputs
 * @property {string} path
 * @property {string[]} files
 * @property {string[]} [sprites]
 * @property {string[]} [animations]
 */

/** @typedef {{ inputs?: string[], error: string }} Failed */

/**
 * The program of the game's `marquetry` package, or else the name to look for on the path.
 * @param {string} root
 * @returns {string}
 */
export function findCommand(root) {
  const require = createRequire(join(root, "package.json"));
  try {
    require.resolve("marquetry");
  } catch {
    return "marquetry";
  }
  return require("marquetry").programPath();
}

/**
 * Runs `marquetry build --json`.
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<(Built | Failed) & { notes: string[] }>}
 */
export function build(command, args, cwd) {
  const options = { cwd, maxBuffer: Infinity, windowsHide: true };
  return new Promise((resolve) => {
    execFile(command, ["build", "--json", ...args], options, (failure, stdout, stderr) => {
      const notes = stderr.split("\n").filter((line) => line.startsWith("note: "));
      const remedy = "install it, or name it in the plug-in's option `command`";
      const error =
        failure?.code === "ENOENT"
          ? `There is no command ${command}; ${remedy}`
          : stderr.replace(/^error: /, "").trim() || String(failure);
      // A fault in the project file leaves no atlas to say anything of.
      resolve({ ...(stdout.endsWith("\n") ? JSON.parse(stdout) : { error }), notes });
    });
  });
}
