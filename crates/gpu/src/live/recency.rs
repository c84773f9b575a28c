//! Which image was used longest ago.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::LiveHandle;

#[derive(Debug, Default)]
struct Times {
    /// Its key in the queue.
    queued: u64,
    used: AtomicU64,
}

/// A touch only notes the time. The queue catches up when it is asked for its oldest.
#[derive(Debug, Default)]
pub(super) struct Recency {
    clock: AtomicU64,
    by_slot: Vec<Times>,
    queue: BTreeMap<u64, LiveHandle>,
}

impl Recency {
    pub(super) fn add(&mut self, handle: LiveHandle) {
        self.by_slot.resize_with(self.by_slot.len().max(handle.slot() + 1), Times::default);
        self.touch(handle);
        self.enqueue(handle);
    }

    pub(super) fn touch(&self, handle: LiveHandle) {
        self.by_slot[handle.slot()].used.store(self.clock.fetch_add(1, Relaxed), Relaxed);
    }

    pub(super) fn remove(&mut self, handle: LiveHandle) {
        self.queue.remove(&self.by_slot[handle.slot()].queued);
    }

    pub(super) fn oldest(&mut self) -> Option<LiveHandle> {
        loop {
            let (&queued, &handle) = self.queue.first_key_value()?;
            if self.by_slot[handle.slot()].used.load(Relaxed) == queued {
                return Some(handle);
            }
            self.remove(handle);
            self.enqueue(handle);
        }
    }

    fn enqueue(&mut self, handle: LiveHandle) {
        let times = &mut self.by_slot[handle.slot()];
        times.queued = times.used.load(Relaxed);
        self.queue.insert(times.queued, handle);
    }
}
