import { dirname, join } from "node:path";
import { readPages } from "./xml.js";

/** @import { Element } from "@xmldom/xmldom" */
/** @import { Region } from "./region.js" */

/** @param {string} path */
export function readStarling(path) {
  return readPages(path).flatMap((atlas) => {
    const page = join(dirname(path), atlas.getAttribute("imagePath") ?? "");
    return [...atlas.getElementsByTagName("SubTexture")].map((element) => region(element, page));
  });
}

/** @param {Element} element @param {string} page @returns {Region} */
function region(element, page) {
  const number = (/** @type {string} */ name) => Number(element.getAttribute(name));
  const rotated = element.getAttribute("rotated") === "true";
  const [width, height] = [
    number(rotated ? "height" : "width"),
    number(rotated ? "width" : "height"),
  ];
  const framed = number("frameWidth") > 0 && number("frameHeight") > 0;
  return {
    name: element.getAttribute("name") ?? "",
    page,
    size: framed ? [number("frameWidth"), number("frameHeight")] : [width, height],
    rect: [number("x"), number("y"), width, height],
    offset: framed ? [-number("frameX"), -number("frameY")] : [0, 0],
    turned: rotated ? "clockwise" : undefined,
    pivot: number("pivotX") || number("pivotY") ? [number("pivotX"), number("pivotY")] : undefined,
  };
}
