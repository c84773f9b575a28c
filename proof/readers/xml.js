import { existsSync, readFileSync } from "node:fs";
import { DOMParser, onWarningStopParsing } from "@xmldom/xmldom";

/** @import { Element } from "@xmldom/xmldom" */

/**
 * The root elements of OUT.EXT, OUT-1.EXT and so on. Anything ill-formed throws.
 * @param {string} first
 */
export function readPages(first) {
  const parser = new DOMParser({ onError: onWarningStopParsing });
  const roots = [];
  for (let path = first; existsSync(path); path = first.replace(/\.\w+$/, `-${roots.length}$&`)) {
    const { documentElement } = parser.parseFromString(readFileSync(path, "utf8"), "text/xml");
    roots.push(/** @type {Element} */ (documentElement));
  }
  return roots;
}
