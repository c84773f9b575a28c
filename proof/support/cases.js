import assert from "node:assert/strict";

/** @import { Region } from "../readers/region.js" */

/**
 * Asserts that an export holds the hard cases, so that drawing it proves something.
 * @param {Region[]} regions
 * @param {{ turns: boolean }} format
 */
export function assertHardCases(regions, { turns }) {
  const trimmed = regions.filter(({ offset: [x, y] }) => x > 0 && y > 0);
  assert.ok(trimmed.length > 0, "some sprite should be trimmed");
  assert.equal(
    trimmed.some((region) => region.turned),
    turns,
    "whether any is also turned",
  );
  assert.ok(
    new Set(regions.map((region) => region.page)).size > 1,
    "there should be several pages",
  );
  const blank = regions.find((region) => region.name === "blank");
  assert.deepEqual(blank?.rect.slice(2), [1, 1], "a blank sprite should have one texel");
}
