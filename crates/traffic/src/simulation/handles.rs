//! Handles of cars, and which of them the CPU knows to be stale.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::Error;

/// Set in the generation of every car that the game has added. The density counts the others up from 0.
const ADDED: u32 = 1 << 31;

/// One car of one [`Traffic`](crate::Traffic), for as long as it is there. No later car has the same handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CarId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl CarId {
    /// Its place among the [instances](crate::Traffic::instances), which a later car may take.
    pub fn index(self) -> u32 {
        self.index
    }
}

/// The places in the buffers. The first are those of the background cars.
pub(super) struct Handles {
    background: u32,
    /// The generation of the car that the game has added at a place, or of the last one that it has removed there.
    added: HashMap<u32, u32>,
    removed: HashMap<u32, u32>,
    free: BTreeSet<u32>,
    additions: u32,
    /// Whether the density has ever run. From then on only the GPU knows which car a background place has.
    pub(super) is_recycling: bool,
}

impl Handles {
    pub(super) fn new(background: u32, all: u32) -> Self {
        let (added, removed) = Default::default();
        Self { background, added, removed, free: (background..all).collect(), additions: 0, is_recycling: false }
    }

    pub(super) fn check(&self, CarId { index, generation }: CarId) -> Result<(), Error> {
        let may_be_there = match self.added.get(&index) {
            Some(&added) => added == generation,
            None => {
                index < self.background
                    && !self.free.contains(&index)
                    && generation <= if self.is_recycling { !ADDED } else { 0 }
                    && self.removed.get(&index).is_none_or(|&removed| generation > removed)
            }
        };
        if may_be_there { Ok(()) } else { Err(Error::NoSuchCar) }
    }

    pub(super) fn add(&mut self) -> Result<CarId, Error> {
        let index = self.free.pop_first().ok_or(Error::NoSpareCar)?;
        self.additions = (self.additions + 1) & !ADDED;
        self.added.insert(index, ADDED | self.additions);
        Ok(CarId { index, generation: ADDED | self.additions })
    }

    /// Returns whether the place is free for [`add`](Self::add) now. If not, it stays the density's.
    pub(super) fn remove(&mut self, car: CarId) -> Result<bool, Error> {
        self.check(car)?;
        let is_free = self.added.remove(&car.index).is_some() || !self.is_recycling;
        if is_free {
            self.free.insert(car.index);
        } else {
            self.removed.insert(car.index, car.generation);
        }
        Ok(is_free)
    }
}
