// The browser alone.

/** @import { Place } from "../support/stage.js" */

/** @param {string} href */
export async function load(href) {
  await new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }),
    );
  });
}

/** @param {Place} place @param {string} attribute @param {string} value */
function add({ x, y }, attribute, value) {
  const element = document.createElement("div");
  element.setAttribute(attribute, value);
  element.style.cssText = `position: absolute; left: ${x}px; top: ${y}px`;
  return document.body.appendChild(element);
}

/** Waits for the images that these elements show. @param {Element[]} elements */
async function decoded(elements) {
  for (const element of elements) {
    const src = JSON.parse(getComputedStyle(element).backgroundImage.slice("url(".length, -1));
    await Object.assign(new Image(), { src }).decode();
  }
}

/** @param {Place[]} places @param {"class" | "data-sprite"} attribute */
export function drawSprites(places, attribute) {
  const prefix = attribute === "class" ? "sprite-" : "";
  return decoded(places.map((place) => add(place, attribute, prefix + place.name)));
}

/**
 * Draws an animation in the middle of each of its frames, one in each place.
 * @param {string} name @param {Place[]} places @param {number} ms
 */
export function drawAnimation(name, places, ms) {
  const elements = places.map((place, frame) => {
    const element =
      frame % 2 ? add(place, "class", `animation-${name}`) : add(place, "data-animation", name);
    for (const animation of element.getAnimations()) {
      animation.pause();
      // In its second lap, which shows that it loops.
      animation.currentTime = (places.length + frame + 0.5) * ms;
    }
    return element;
  });
  return decoded(elements);
}
