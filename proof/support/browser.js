// Runs the modules of `stages/` in headless Chromium, for tests.

import { after } from "node:test";
import { closeBrowser, openPage } from "./chromium.js";

/** @import { TestContext } from "node:test" */
/** @import { PageOptions } from "./chromium.js" */

export { urlOf } from "./chromium.js";

after(closeBrowser);

/**
 * Opens a fresh page for one test, which fails if the page throws.
 * @param {TestContext} test
 * @param {string} stage The name of a module in `stages/`.
 * @param {PageOptions} [options]
 */
export async function openStage(test, stage, options) {
  const page = await openPage(stage, options);
  test.after(page.close);
  return page;
}
