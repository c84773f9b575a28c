// Draws two models in three.js in the same poses, and measures how they differ.

import { load, posesOf, unload } from "./three/poses.js";
import { frame, pointsOf, shoot, SIDES, SIZE } from "./three/studio.js";

/**
 * @typedef {object} View
 * @property {string} pose
 * @property {string} side
 * @property {number} covered The pixels that either model covers.
 * @property {number} psnr In decibels, over the covered pixels. Infinite if they are equal.
 * @property {string} [picture] Before, after and their difference, as the data URL of a PNG.
 */

const DIFFERENCE_GAIN = 8;
const BACKDROP = 90;

/**
 * @param {string} beforeUrl @param {string} afterUrl
 * @param {number} pictureUpTo Views with this PSNR or less come with a picture.
 */
export async function compare(beforeUrl, afterUrl, pictureUpTo) {
  const models = await Promise.all([load(beforeUrl), load(afterUrl)]);
  const afterPoses = posesOf(models[1]);
  /** @type {View[]} */
  const views = [];
  for await (const pose of posesOf(models[0])) {
    const { value: twin } = await afterPoses.next();
    if (twin?.name !== pose.name) throw new Error(`The second model lacks the pose "${pose.name}"`);
    const points = pointsOf(pose.root);
    for (const [side, direction] of Object.entries(SIDES)) {
      if (pose.frontOnly && side !== "front") continue;
      frame(points, direction);
      // The first frame that three.js draws with transmission differs from all later ones.
      if (views.length === 0) shoot(pose.root);
      const [before, after] = [shoot(pose.root), shoot(twin.root)];
      const { covered, psnr } = measure(before, after);
      if (covered === 0) continue;
      const picture = psnr <= pictureUpTo ? triptych(before, after) : undefined;
      views.push({ pose: pose.name, side, covered, psnr, picture });
    }
  }
  models.forEach(unload);
  return views;
}

/** @param {Uint8Array} before @param {Uint8Array} after */
function measure(before, after) {
  let [covered, squares] = [0, 0];
  for (let pixel = 0; pixel < before.length; pixel += 4) {
    if (before[pixel + 3] === 0 && after[pixel + 3] === 0) continue;
    covered++;
    for (let at = pixel; at < pixel + 3; at++) {
      squares += (overBackdrop(before, at) - overBackdrop(after, at)) ** 2;
    }
  }
  return { covered, psnr: 10 * Math.log10((255 ** 2 * 3 * covered) / squares) };
}

/** One channel over grey, where a missing black part shows. @param {Uint8Array} pixels @param {number} at */
function overBackdrop(pixels, at) {
  return (pixels[at] ?? NaN) + BACKDROP * (1 - (pixels[at | 3] ?? NaN) / 255);
}

/** @param {Uint8Array} before @param {Uint8Array} after */
function triptych(before, after) {
  const image = new ImageData(3 * SIZE, SIZE);
  image.data.fill(255);
  for (let at = 0; at < before.length; at++) {
    if (at % 4 === 3) continue;
    const [was, is] = [overBackdrop(before, at), overBackdrop(after, at)];
    const row = SIZE - 1 - Math.floor(at / (4 * SIZE));
    const left = row * 12 * SIZE + (at % (4 * SIZE));
    image.data[left] = was;
    image.data[left + 4 * SIZE] = is;
    image.data[left + 8 * SIZE] = DIFFERENCE_GAIN * Math.abs(was - is);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * SIZE, height: SIZE });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}
