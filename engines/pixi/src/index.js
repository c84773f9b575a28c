import { extensions } from "pixi.js";
import { bundleLoader, manifestLoader } from "./loader.js";

export { AnimatedAtlasSprite } from "./animated-atlas-sprite.js";
export { Atlas } from "./atlas.js";
export { AtlasSprite } from "./atlas-sprite.js";
export { Player } from "./player.js";

/** @typedef {import("./manifest.js").Manifest} Manifest */
/** @typedef {import("./manifest.js").FrameEvent} FrameEvent */
/** @typedef {import("./player.js").Pose} Pose */
/** @typedef {import("./player.js").SwitchOptions} SwitchOptions */

extensions.add(manifestLoader, bundleLoader);
