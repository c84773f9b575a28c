//! When each frame of an animation shows. Times are nanoseconds from its start.
//!
//! Events are numbered in the order in which they fire, through all laps. Whatever fires between two times is
//! then a range of numbers, found without visiting the frames between.

use crate::{Animation, Direction, Event};

/// Clips are cut off after 146 years, which leaves room to add times without overflow.
const LONGEST: u64 = 1 << 62;
/// Later than any clip ends.
const NEVER: u64 = 2 * LONGEST;

/// An animation with its direction and repeat count worked out.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// The sequence that repeats: one pass, or there and back in ping-pong.
    lap: Box<[Showing]>,
    lap_events: Box<[Event]>,
    lap_length: u64,
    /// The length of all passes, or of a lap if it loops.
    length: u64,
    /// Where it comes to rest, unless it loops.
    rest: Option<Showing>,
}

/// A frame's turn on screen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Showing {
    /// Its index in the lap.
    pub(super) slot: u32,
    /// Its index among the animation's frames.
    frame: u32,
    pub(super) begins: u64,
    pub(super) ends: u64,
    /// How many events have fired once it has begun.
    pub(super) events: u64,
}

impl Timeline {
    pub(super) fn new(animation: &Animation) -> Self {
        let count = animation.frames.len();
        let takes_time = animation.frames.iter().any(|frame| frame.ms > 0);
        let bounces = count > 1 && matches!(animation.direction, Direction::PingPong | Direction::PingPongReverse);
        let reversed = matches!(animation.direction, Direction::Reverse | Direction::PingPongReverse);
        let way_back = if bounces { 1..count - 1 } else { 0..0 };
        let order = (0..count).chain(way_back.rev()).map(|index| if reversed { count - 1 - index } else { index });

        let (mut lap, mut events, mut time) = (Vec::new(), Vec::new(), 0);
        for (frame, slot) in order.zip(0..) {
            let begins = time;
            time = LONGEST.min(time + u64::from(animation.frames[frame].ms) * 1_000_000);
            events.extend_from_slice(&animation.frames[frame].events);
            lap.push(Showing { slot, frame: frame as u32, begins, ends: time, events: events.len() as u64 });
        }
        let mut timeline =
            Self { lap: lap.into(), lap_events: events.into(), lap_length: time, length: time, rest: None };

        // Repeating what takes no time would fire events without end.
        let passes = if takes_time { u64::from(animation.repeat) } else { 1 };
        if passes > 0 {
            let count = count as u64;
            timeline.stop_after(if bounces { 1 + passes * (count - 1) } else { passes * count });
        }
        timeline
    }

    fn stop_after(&mut self, showings: u64) {
        let per_lap = self.lap.len() as u64;
        let last = match showings.checked_sub(1) {
            Some(last) => self.after_laps(last / per_lap, self.lap[(last % per_lap) as usize]),
            None => Showing::default(),
        };
        self.length = last.ends.min(LONGEST);
        self.rest = Some(Showing { begins: self.length, ends: NEVER, ..last });
    }

    pub(super) fn length(&self) -> u64 {
        self.length
    }

    pub(super) fn loops(&self) -> bool {
        self.rest.is_none()
    }

    pub(super) fn lap_events(&self) -> &[Event] {
        &self.lap_events
    }

    /// Wraps a time round a loop, or stops it at the end.
    pub(super) fn confine(&self, time: u128) -> u64 {
        let length = u128::from(self.length);
        (if self.loops() { time % length } else { time.min(length) }) as u64
    }

    /// What shows at this time, which may lie beyond the length.
    #[inline]
    pub(super) fn at(&self, time: u64) -> Showing {
        match self.rest {
            Some(rest) if time >= self.length => rest,
            _ if time < self.lap_length => self.in_first_lap(time),
            _ => self.after_laps(time / self.lap_length, self.in_first_lap(time % self.lap_length)),
        }
    }

    /// The showing after this slot, if it is the one at this time. It nearly always is, which saves a search.
    #[inline]
    pub(super) fn successor_at(&self, slot: u32, time: u64) -> Option<Showing> {
        self.lap.get(slot as usize + 1).filter(|next| next.begins <= time && time < next.ends.min(self.length)).copied()
    }

    /// The index of the frame in this slot of the lap.
    #[inline]
    pub(super) fn frame_in(&self, slot: u32) -> Option<usize> {
        self.lap.get(slot as usize).map(|showing| showing.frame as usize)
    }

    /// How many events fire earlier than this time.
    pub(super) fn events_before(&self, time: u64) -> u64 {
        time.checked_sub(1).map_or(0, |earlier| self.at(earlier).events)
    }

    /// How many events fire in all passes, or in a lap if it loops.
    pub(super) fn event_count(&self) -> u64 {
        self.rest.map_or(self.lap_events.len() as u64, |rest| rest.events)
    }

    /// The time that is as far through this timeline as `time` is through `other`.
    pub(super) fn in_phase_with(&self, other: &Self, time: u64) -> u64 {
        if time >= other.length {
            return 0;
        }
        (u128::from(time) * u128::from(self.length) / u128::from(other.length)) as u64
    }

    /// The frame boundary nearest to this time, or the later of two.
    pub(super) fn nearest_boundary(&self, time: u64) -> u64 {
        let Showing { begins, ends, .. } = self.at(time);
        if time - begins < ends - time { begins } else { ends }
    }

    #[inline]
    fn in_first_lap(&self, time: u64) -> Showing {
        // Where every loop lands when it comes round.
        if time < self.lap[0].ends {
            return self.lap[0];
        }
        self.lap[self.lap.partition_point(|showing| showing.ends <= time)]
    }

    fn after_laps(&self, laps: u64, showing: Showing) -> Showing {
        let delay = laps.saturating_mul(self.lap_length);
        Showing {
            begins: showing.begins.saturating_add(delay),
            ends: showing.ends.saturating_add(delay),
            events: showing.events.saturating_add(laps.saturating_mul(self.lap_events.len() as u64)),
            ..showing
        }
    }
}
