//! Tells the caller how far a search has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts the steps of all threads.
pub(super) struct Meter<'a> {
    spent: AtomicU64,
    planned: u64,
    on_percent: &'a (dyn Fn() + Sync),
}

impl<'a> Meter<'a> {
    pub(super) fn new(planned: u64, on_percent: &'a (dyn Fn() + Sync)) -> Self {
        Self { spent: AtomicU64::new(0), planned: planned.max(1), on_percent }
    }

    pub(super) fn spend(&self, steps: u64) {
        let (before, percent) =
            (self.spent.fetch_add(steps, Relaxed), |spent: u64| (100 * spent / self.planned).min(100));
        (percent(before)..percent(before + steps)).for_each(|_| (self.on_percent)());
    }
}
