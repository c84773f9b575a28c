// The tarball of `engines/pixi`, as a game sees it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installPackage } from "./support/install.js";
import { ROOT, SCRATCH } from "./support/pack.js";

const GAME = `
import { Assets, type Rectangle } from "pixi.js";
import { AnimatedAtlasSprite, type Atlas, type AtlasOptions } from "marquetry-pixi";

const data: AtlasOptions = { encoding: ["uastc", "png"] };
const atlas = await Assets.load<Atlas>({ src: "knight.marq", data });
export const encoding: string | undefined = atlas.encoding;
const knight = new AnimatedAtlasSprite({ atlas, clip: "run", x: 1 });
export const boxes: Rectangle[] = knight.boxes("hit");
// @ts-expect-error
knight.play("run", { when: "never" });
// @ts-expect-error
knight.onEvent = (event) => event.nothing;
// @ts-expect-error
knight.player.time = 0;
`;

/** @param {string} command @param {string[]} args */
function run(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: SCRATCH, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

test("The tarball imports, and its types catch mistakes", () => {
  installPackage(SCRATCH);

  // Pixi looks at the navigator as it loads, and Node 20 has none.
  const list = `globalThis.navigator ??= {}; console.log(...Object.keys(await import("marquetry-pixi")))`;
  assert.equal(
    run(process.execPath, "--input-type=module", "--eval", list),
    "AnimatedAtlasSprite Atlas AtlasSprite Player loadAtlas",
  );

  writeFileSync(join(SCRATCH, "game.mts"), GAME);
  const options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"];
  run(join(ROOT, "node_modules/.bin/tsc"), ...options, "game.mts");
});
