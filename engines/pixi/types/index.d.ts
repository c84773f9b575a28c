export { AnimatedAtlasSprite } from "./animated-atlas-sprite.js";
export { Atlas } from "./atlas.js";
export { AtlasSprite } from "./atlas-sprite.js";
export { Player } from "./player.js";
export type Manifest = import("./manifest.js").Manifest;
export type FrameEvent = import("./manifest.js").FrameEvent;
export type Pose = import("./player.js").Pose;
export type SwitchOptions = import("./player.js").SwitchOptions;
