import { Application } from "pixi.js";
import { STAGE } from "../support/stage.js";

/** @import { Container, WebGLRenderer } from "pixi.js" */

export const app = new Application();
await app.init({ ...STAGE, backgroundAlpha: 0, autoStart: false, preference: "webgl" });
document.body.append(app.canvas);

/** Draws these and nothing else. @param {Container[]} objects */
export function show(...objects) {
  for (const old of app.stage.removeChildren()) old.destroy();
  app.stage.addChild(...objects);
  app.render();
  const error = /** @type {WebGLRenderer} */ (app.renderer).gl.getError();
  if (error) throw new Error(`WebGL has error ${error}`);
}
