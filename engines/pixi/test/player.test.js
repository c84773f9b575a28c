import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Player } from "../src/player.js";

const vectors = JSON.parse(
  readFileSync(new URL("../../../docs/player-vectors.json", import.meta.url), "utf8"),
);
assert.ok(vectors.cases.length > 0);

/**
 * Takes a step's action, and gives all that a step can expect.
 * @param {Player} player
 * @param {Record<string, any>} step
 * @returns {Record<string, unknown>}
 */
function take(player, step) {
  const events = [];
  if ("advance" in step) {
    for (let left = step.times ?? 1; left > 0; left--) events.push(...player.advance(step.advance));
  }
  if ("seek" in step) player.seek(step.seek);
  if ("speed" in step) player.speed = step.speed;
  if ("paused" in step) player.paused = step.paused;
  if ("switch" in step) player.switch(step.switch, { when: step.when, inPhase: step.in_phase });

  const pose = player.pose({ mirrored: step.mirrored });
  return {
    events: events.map(({ name, argument }) => (argument ? `${name}:${argument}` : name)),
    clip: player.clip,
    frame: pose?.frame,
    sprite: player.sprite ?? "",
    time: player.time,
    finished: player.finished,
    boxes: pose?.boxes.map(({ name, rect }) => [name, rect]),
    points: pose?.points.map(({ name, at }) => [name, at]),
  };
}

for (const { name, play, steps } of vectors.cases) {
  test(name, () => {
    const player = new Player(vectors.atlas, play);
    for (const [index, step] of steps.entries()) {
      const [found, expected] = [take(player, step), { events: [], ...step }];
      for (const key of Object.keys(vectors.expectations).filter((key) => key in expected)) {
        assert.deepEqual(found[key], expected[key], `${key} in step ${index}`);
      }
    }
  });
}

test("Steps that are no lengths of time leave the player sound", () => {
  const player = new Player(vectors.atlas, "forward");
  for (const elapsed of [NaN, -5, Infinity, 150]) player.advance(elapsed);
  assert.equal(player.time, 150);
});

test("An unknown clip is an error that names it", () => {
  assert.throws(() => new Player(vectors.atlas, "toString"), /no animation named "toString"/);
});
