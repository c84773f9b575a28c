import { detectCompressed, extensions } from "pixi.js";
import { bundleLoader, ktx2Loader, manifestLoader } from "./loader.js";
import { StraightAlphaBatcher } from "./straight-alpha.js";

export { AnimatedAtlasSprite } from "./animated-atlas-sprite.js";
export { Atlas } from "./atlas.js";
export { AtlasSprite } from "./atlas-sprite.js";
export { loadAtlas } from "./imported.js";
export { Player } from "./player.js";

/** @typedef {import("./loader.js").AtlasOptions} AtlasOptions */
/** @typedef {import("./manifest.js").Manifest} Manifest */
/** @typedef {import("./manifest.js").FrameEvent} FrameEvent */
/** @typedef {import("./player.js").Pose} Pose */
/** @typedef {import("./player.js").SwitchOptions} SwitchOptions */

extensions.add(manifestLoader, bundleLoader, StraightAlphaBatcher);
// For `--format pixi`. The detector lets Pixi's resolver choose among the encodings' manifests.
extensions.add(ktx2Loader, detectCompressed);
