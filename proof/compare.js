// Draws two models in three.js, and prints the PSNR of every view, the worst first.

import { parseArgs } from "node:util";
import { compareLooks, describeView } from "./models/looks.js";
import { closeBrowser, openPage } from "./support/chromium.js";

try {
  const { values, positionals } = parseArgs({
    options: { pictures: { type: "string" } },
    allowPositionals: true,
  });
  const [before, after] = positionals;
  if (!before || !after) throw new Error("usage: compare.js BEFORE AFTER [--pictures FOLDER]");
  const pictures = values.pictures ? { folder: values.pictures, upTo: Infinity } : undefined;
  const page = await openPage("three");
  for (const view of await compareLooks(page, before, after, pictures)) {
    console.log(describeView(view));
  }
  await page.close();
} finally {
  await closeBrowser();
}
