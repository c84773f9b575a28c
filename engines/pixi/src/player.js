import { memoize, named } from "./lookup.js";
import { NS_PER_MS, Timeline } from "./timeline.js";

/** @import { Animation, FrameEvent, Manifest, Pair, Rect } from "./manifest.js" */

/**
 * @typedef {object} SwitchOptions
 * @property {"next_frame" | "now" | "clip_end"} [when] By default, when the current frame ends.
 * @property {boolean} [inPhase] Enter the new clip as far through as the old one is left.
 */

/**
 * A frame's boxes and points, on its sprite's canvas.
 * @typedef {object} Pose
 * @property {number} frame Its index in the animation's `frames`.
 * @property {{ name: string, rect: Rect }[]} boxes
 * @property {{ name: string, at: Pair }[]} points
 */

/** Speeds are counted in thousandths. */
const NORMAL_SPEED = 1000n;
const TOP_SPEED = 1000;
/** The most that one step plays: 100 days, whose nanoseconds a double still counts exactly. */
const LONGEST_STEP = 100n * 24n * 60n * 60n * 1_000_000_000n;

const timelineOf = memoize((/** @type {Animation} */ animation) => new Timeline(animation));

/** Where one character is in its animations. It draws nothing. Times are in milliseconds. */
export class Player {
  /** While it is set, `advance` does nothing. */
  paused = false;

  #manifest;
  #timeline;
  #time = 0;
  #nextEvent = 0;
  #speed = NORMAL_SPEED;
  /** The thousandths of a nanosecond that scaling by the speed left over. */
  #remainder = 0n;
  /** @type {Required<SwitchOptions> & { timeline: Timeline } | undefined} */
  #waiting;

  /**
   * @param {Manifest} manifest
   * @param {string} clip The name of an animation. The first step fires its first frame's events.
   */
  constructor(manifest, clip) {
    this.#manifest = manifest;
    this.#timeline = this.#find(clip);
  }

  get clip() {
    return this.#timeline.name;
  }

  /** The clip that a switch is waiting to play. */
  get nextClip() {
    return this.#waiting?.timeline.name;
  }

  /** The name of the sprite to show, unless the clip has no frames. */
  get sprite() {
    return this.#timeline.frames[this.#timeline.at(this.#time).frame]?.sprite;
  }

  get time() {
    return this.#time / NS_PER_MS;
  }

  /** How long the clip takes to play all its passes, or to come round once if it loops. */
  get duration() {
    return this.#timeline.length / NS_PER_MS;
  }

  /** Whether the clip has played its last pass. Its last frame goes on showing. */
  get finished() {
    return this.#time >= this.#timeline.length;
  }

  /** How fast it plays, to the nearest thousandth from 0 to 1000. */
  get speed() {
    return Number(this.#speed) / Number(NORMAL_SPEED);
  }

  set speed(speed) {
    this.#speed = BigInt(Math.round(clamp(speed, TOP_SPEED) * Number(NORMAL_SPEED)));
  }

  /**
   * Plays on by `elapsed` times the speed, and gives the events of every frame that began. The
   * player has moved whether or not they are read.
   * @param {number} elapsed
   * @returns {Iterable<FrameEvent>}
   */
  advance(elapsed) {
    if (this.paused) return [];
    const before = this.#time;
    this.#time += this.#scale(elapsed);
    const outgoing = this.#switchIfDue(before);

    const timeline = this.#timeline;
    const current = timeline.events(this.#nextEvent, timeline.at(this.#time).events);
    this.#time = timeline.confine(this.#time);
    this.#nextEvent = timeline.at(this.#time).events;
    return chain(outgoing, current);
  }

  /**
   * Changes clips, in place of any switch that is waiting. A loop that is playing plays on.
   * @param {string} clip
   * @param {SwitchOptions} [options]
   */
  switch(clip, { when = "next_frame", inPhase = false } = {}) {
    const request = { timeline: this.#find(clip), when, inPhase };
    if (request.timeline === this.#timeline && this.#timeline.loops) this.#waiting = undefined;
    else if (when === "now") this.#enter(request, this.#time);
    else this.#waiting = request;
  }

  /**
   * Goes to a time, skipping the events between. A frame that begins then fires in the next step.
   * @param {number} time
   */
  seek(time) {
    this.#jump(nanoseconds(time));
  }

  /**
   * Plays on from the same time in another version of the atlas, which has to have the clip.
   * @param {Manifest} manifest
   */
  continueIn(manifest) {
    const hasBegun = this.#nextEvent > this.#timeline.eventsBefore(this.#time);
    this.#manifest = manifest;
    this.#timeline = this.#find(this.clip);
    if (this.#waiting) this.#waiting.timeline = this.#find(this.#waiting.timeline.name);
    this.#jump(this.#time);
    if (hasBegun) this.#nextEvent = this.#timeline.at(this.#time).events;
  }

  /**
   * The current frame, unless the clip has none. `mirrored` reflects it about the sprite's pivot,
   * or about the canvas's middle if it has none.
   * @param {{ mirrored?: boolean }} [options]
   * @returns {Pose | undefined}
   */
  pose({ mirrored = false } = {}) {
    const { frame } = this.#timeline.at(this.#time);
    const shown = this.#timeline.frames[frame];
    if (!shown) return undefined;
    const { pivot, size } = named(this.#manifest.sprites, shown.sprite, "sprite");
    const axis = pivot?.[0] ?? size[0] / 2;
    const place = (/** @type {number} */ x, width = 0) => (mirrored ? 2 * axis - x - width : x);
    const { boxes = [], points = [] } = shown;
    return {
      frame,
      boxes: boxes.map(({ name, rect: [x, y, w, h] }) => ({ name, rect: [place(x, w), y, w, h] })),
      points: points.map(({ name, at: [x, y] }) => ({ name, at: [place(x), y] })),
    };
  }

  /** @param {string} clip */
  #find(clip) {
    return timelineOf(named(this.#manifest.animations, clip, "animation"));
  }

  /**
   * The nanoseconds to play in this much time.
   * @param {number} elapsed
   */
  #scale(elapsed) {
    const [wanted, most] = [
      BigInt(nanoseconds(elapsed)) * this.#speed,
      LONGEST_STEP * NORMAL_SPEED,
    ];
    const scaled = (wanted < most ? wanted : most) + this.#remainder;
    this.#remainder = scaled % NORMAL_SPEED;
    return Number(scaled / NORMAL_SPEED);
  }

  /**
   * Switches if the step from `before` reached the moment, and gives the old clip's last events.
   * @param {number} before
   */
  #switchIfDue(before) {
    const [request, old] = [this.#waiting, this.#timeline];
    if (!request) return [];
    const moment =
      request.when === "clip_end" ? old.length : Math.min(old.at(before).ends, old.length);
    const leftOver = this.#time - moment;
    if (leftOver < 0) return [];

    const end = moment === old.length ? old.eventCount : old.eventsBefore(moment);
    const events = old.events(this.#nextEvent, end);
    this.#enter(request, moment);
    this.#time += leftOver;
    return events;
  }

  /**
   * Leaves the current clip at this moment of it.
   * @param {Required<SwitchOptions> & { timeline: Timeline }} request
   * @param {number} moment
   */
  #enter({ timeline, when, inPhase }, moment) {
    let start = inPhase ? timeline.inPhaseWith(this.#timeline, moment) : 0;
    // Landing just inside a frame would cut it short and lose its events.
    if (inPhase && when !== "now") start = timeline.nearestBoundary(start);
    this.#timeline = timeline;
    this.#waiting = undefined;
    this.#jump(start);
  }

  /** @param {number} time */
  #jump(time) {
    this.#time = this.#timeline.confine(time);
    this.#nextEvent = this.#timeline.eventsBefore(this.#time);
  }
}

/** @param {number} ms */
function nanoseconds(ms) {
  return Math.round(clamp(ms * NS_PER_MS, 2 ** 64));
}

/**
 * Keeps a number from 0 to `most`, and takes NaN as 0.
 * @param {number} number @param {number} most
 */
function clamp(number, most) {
  return number > 0 ? Math.min(number, most) : 0;
}

/** @param {Iterable<FrameEvent>[]} lists */
function* chain(...lists) {
  for (const list of lists) yield* list;
}
