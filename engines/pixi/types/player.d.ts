/** Where one character is in its animations. It draws nothing. Times are in milliseconds. */
export class Player {
    /**
     * @param {Manifest} manifest
     * @param {string} clip The name of an animation. The first step fires its first frame's events.
     */
    constructor(manifest: Manifest, clip: string);
    /** While it is set, `advance` does nothing. */
    paused: boolean;
    get clip(): string;
    /** The clip that a switch is waiting to play. */
    get nextClip(): string | undefined;
    /** The name of the sprite to show, unless the clip has no frames. */
    get sprite(): string | undefined;
    get time(): number;
    /** How long the clip takes to play all its passes, or to come round once if it loops. */
    get duration(): number;
    /** Whether the clip has played its last pass. Its last frame goes on showing. */
    get finished(): boolean;
    set speed(speed: number);
    /** How fast it plays, to the nearest thousandth from 0 to 1000. */
    get speed(): number;
    /**
     * Plays on by `elapsed` times the speed, and gives the events of every frame that began. The
     * player has moved whether or not they are read.
     * @param {number} elapsed
     * @returns {Iterable<FrameEvent>}
     */
    advance(elapsed: number): Iterable<FrameEvent>;
    /**
     * Changes clips, in place of any switch that is waiting. A loop that is playing plays on.
     * @param {string} clip
     * @param {SwitchOptions} [options]
     */
    switch(clip: string, { when, inPhase }?: SwitchOptions): void;
    /**
     * Goes to a time, skipping the events between. A frame that begins then fires in the next step.
     * @param {number} time
     */
    seek(time: number): void;
    /**
     * Plays on from the same time in another version of the atlas, which has to have the clip.
     * @param {Manifest} manifest
     */
    continueIn(manifest: Manifest): void;
    /**
     * The current frame, unless the clip has none. `mirrored` reflects it about the sprite's pivot,
     * or about the canvas's middle if it has none.
     * @param {{ mirrored?: boolean }} [options]
     * @returns {Pose | undefined}
     */
    pose({ mirrored }?: {
        mirrored?: boolean;
    }): Pose | undefined;
    #private;
}
export type SwitchOptions = {
    /**
     * By default, when the current frame ends.
     */
    when?: "next_frame" | "now" | "clip_end" | undefined;
    /**
     * Enter the new clip as far through as the old one is left.
     */
    inPhase?: boolean | undefined;
};
/**
 * A frame's boxes and points, on its sprite's canvas.
 */
export type Pose = {
    /**
     * Its index in the animation's `frames`.
     */
    frame: number;
    boxes: {
        name: string;
        rect: Rect;
    }[];
    points: {
        name: string;
        at: Pair;
    }[];
};
import type { FrameEvent } from "./manifest.js";
import type { Manifest } from "./manifest.js";
import type { Rect } from "./manifest.js";
import type { Pair } from "./manifest.js";
