use std::iter::FusedIterator;
use std::ops::Range;

use super::timeline::Timeline;
use crate::Event;

/// The events of one step of a [`Player`](crate::Player), in order. Those that are not read cost nothing.
///
/// It does not borrow the player, so an event's handler may switch clips.
#[derive(Clone, Debug, Default)]
pub struct Events<'a> {
    /// Those of the clip that the step switched away from, if any.
    pub(super) outgoing: Fired<'a>,
    pub(super) current: Fired<'a>,
}

impl<'a> Iterator for Events<'a> {
    type Item = &'a Event;

    #[inline]
    fn next(&mut self) -> Option<&'a Event> {
        self.outgoing.next().or_else(|| self.current.next())
    }
}

impl FusedIterator for Events<'_> {}

/// A range of one timeline's events.
#[derive(Clone, Debug, Default)]
pub(super) struct Fired<'a> {
    lap: &'a [Event],
    numbers: Range<u64>,
}

impl<'a> Fired<'a> {
    #[inline]
    pub(super) fn new(timeline: &'a Timeline, numbers: Range<u64>) -> Self {
        Self { lap: timeline.lap_events(), numbers }
    }

    #[inline]
    fn next(&mut self) -> Option<&'a Event> {
        self.numbers.next().map(|number| &self.lap[(number % self.lap.len() as u64) as usize])
    }
}
