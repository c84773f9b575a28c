/**
 * Whether a point of the canvas is on the sprite: by its hit mask, or else by its pieces.
 * @param {Sprite} sprite @param {number} x @param {number} y
 */
export function hitTest(sprite: Sprite, x: number, y: number): boolean;
import type { Sprite } from "./manifest.js";
