/** @import { Animation, FrameEvent } from "./manifest.js" */
/**
 * A frame's turn on screen, and how many `events` have fired once it has begun.
 * @typedef {{ frame: number, begins: number, ends: number, events: number }} Showing
 */
export const NS_PER_MS: 1000000;
/** An animation with its direction and repeat count worked out. */
export class Timeline {
    /** @param {Animation} animation */
    constructor({ name, frames, direction, repeat }: Animation);
    name: string;
    frames: import("./manifest.js").Frame[];
    get loops(): boolean;
    /** The length of all passes, or of a lap if it loops. */
    get length(): number;
    /** The number of events in that length. */
    get eventCount(): number;
    /**
     * Wraps a time round a loop, or stops it at the end.
     * @param {number} time
     */
    confine(time: number): number;
    /**
     * What shows at a time, which may lie beyond the length.
     * @param {number} time
     */
    at(time: number): Showing;
    /** @param {number} time */
    eventsBefore(time: number): number;
    /**
     * The events numbered from `first` up to, but not at, `end`.
     * @param {number} first @param {number} end
     */
    events(first: number, end: number): Generator<FrameEvent, void, unknown>;
    /**
     * The time that is as far through this timeline as `time` is through `other`.
     * @param {Timeline} other @param {number} time
     */
    inPhaseWith(other: Timeline, time: number): number;
    /**
     * The frame boundary nearest to a time, or the later of two.
     * @param {number} time
     */
    nearestBoundary(time: number): number;
    #private;
}
/**
 * A frame's turn on screen, and how many `events` have fired once it has begun.
 */
export type Showing = {
    frame: number;
    begins: number;
    ends: number;
    events: number;
};
import type { FrameEvent } from "./manifest.js";
import type { Animation } from "./manifest.js";
