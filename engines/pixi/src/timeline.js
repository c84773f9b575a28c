// Times are nanoseconds from a clip's start. Events are numbered in the order in which they fire,
// through all laps, so whatever fires between two times is a range of numbers.

import { bisect } from "./lookup.js";

/** @import { Animation, FrameEvent } from "./manifest.js" */

/**
 * A frame's turn on screen, and how many `events` have fired once it has begun.
 * @typedef {{ frame: number, begins: number, ends: number, events: number }} Showing
 */

export const NS_PER_MS = 1e6;

/** An animation with its direction and repeat count worked out. */
export class Timeline {
  /**
   * The sequence that repeats: one pass, or there and back in ping-pong.
   * @type {Showing[]}
   */
  #lap = [];
  /** @type {FrameEvent[]} */
  #lapEvents = [];
  #lapLength = 0;
  /**
   * Where it comes to rest, unless it loops.
   * @type {Showing | undefined}
   */
  #rest;

  /** @param {Animation} animation */
  constructor({ name, frames = [], direction = "forward", repeat = 0 }) {
    this.name = name;
    this.frames = frames;

    const pass = [...frames.entries()];
    if (direction.endsWith("reverse")) pass.reverse();
    const bounces = pass.length > 1 && direction.startsWith("pingpong");
    const wayBack = bounces ? pass.slice(1, -1).reverse() : [];
    for (const [frame, { ms, events = [] }] of [...pass, ...wayBack]) {
      const begins = this.#lapLength;
      this.#lapLength += ms * NS_PER_MS;
      this.#lapEvents.push(...events);
      this.#lap.push({ frame, begins, ends: this.#lapLength, events: this.#lapEvents.length });
    }

    // Repeating what takes no time would fire events without end.
    const passes = this.#lapLength > 0 ? repeat : 1;
    if (passes > 0) {
      const last = bounces ? passes * (pass.length - 1) : passes * pass.length - 1;
      const { length } = this.#lap;
      const showing =
        length > 0
          ? this.#showing(Math.floor(last / length), last % length)
          : { frame: 0, ends: 0, events: 0 };
      this.#rest = { ...showing, begins: showing.ends, ends: Infinity };
    }
  }

  get loops() {
    return !this.#rest;
  }

  /** The length of all passes, or of a lap if it loops. */
  get length() {
    return this.#rest?.begins ?? this.#lapLength;
  }

  /** The number of events in that length. */
  get eventCount() {
    return this.#rest?.events ?? this.#lapEvents.length;
  }

  /**
   * Wraps a time round a loop, or stops it at the end.
   * @param {number} time
   */
  confine(time) {
    return this.loops ? time % this.length : Math.min(time, this.length);
  }

  /**
   * What shows at a time, which may lie beyond the length.
   * @param {number} time
   */
  at(time) {
    if (this.#rest && time >= this.length) return this.#rest;
    const inLap = time % this.#lapLength;
    const laps = Math.round((time - inLap) / this.#lapLength);
    return this.#showing(
      laps,
      bisect(this.#lap, ({ ends }) => ends > inLap),
    );
  }

  /** @param {number} time */
  eventsBefore(time) {
    return time > 0 ? this.at(time - 1).events : 0;
  }

  /**
   * The events numbered from `first` up to, but not at, `end`.
   * @param {number} first @param {number} end
   */
  *events(first, end) {
    for (let number = first; number < end; number++) {
      yield /** @type {FrameEvent} */ (this.#lapEvents[number % this.#lapEvents.length]);
    }
  }

  /**
   * The time that is as far through this timeline as `time` is through `other`.
   * @param {Timeline} other @param {number} time
   */
  inPhaseWith(other, time) {
    if (time >= other.length) return 0;
    return Number((BigInt(time) * BigInt(this.length)) / BigInt(other.length));
  }

  /**
   * The frame boundary nearest to a time, or the later of two.
   * @param {number} time
   */
  nearestBoundary(time) {
    const { begins, ends } = this.at(time);
    return time - begins < ends - time ? begins : ends;
  }

  /** @param {number} laps @param {number} slot */
  #showing(laps, slot) {
    const { frame, begins, ends, events } = /** @type {Showing} */ (this.#lap[slot]);
    const delay = laps * this.#lapLength;
    return {
      frame,
      begins: begins + delay,
      ends: ends + delay,
      events: events + laps * this.#lapEvents.length,
    };
  }
}
