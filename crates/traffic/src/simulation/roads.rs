//! The state of the roads as the game changes it, and keeping the GPU's copy up to date.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::{self, offset_of},
};

use marquetry_gpu::wgpu;

use super::{
    Traffic,
    buffers::{Binding, Buffers, Counts},
    closures::Access,
    spans::Blockages,
};
use crate::{
    Error, Light, StreetId,
    network::{Lane, Routes, Tables, Timing},
};

/// Parked obstacles change the routes once in so many steps at most, and less often by one for so many edges.
const SHORTEST_PERIOD: u64 = 4;
const EDGES_A_STEP: u64 = 500;

pub(super) struct Roads {
    pub(super) access: Access,
    /// With no entries, which are on the GPU.
    routes: Routes,
    closed: BTreeSet<StreetId>,
    /// Those that `access` knows, the step in which it was made, and whether `closed` has changed since.
    blockages: Blockages,
    made_at: u64,
    is_stale: bool,
    /// The destination of each guide, the least recently asked for first, with its place in the buffer.
    guides: Vec<(u32, u32)>,
    max_guides: usize,
    unwritten_guides: BTreeSet<u32>,
    held: BTreeMap<usize, Light>,
    /// Words for the lanes' buffer, by their offset.
    unwritten_words: BTreeMap<usize, Vec<u32>>,
}

impl Roads {
    pub(super) fn new(access: Access, routes: &Routes, counts: Counts) -> Self {
        let routes = Routes { starts: routes.starts.clone(), parents: routes.parents.clone(), entries: Vec::new() };
        let (closed, blockages, guides, unwritten_guides, held, unwritten_words) = Default::default();
        let max_guides = counts.guides as usize;
        Self {
            access,
            routes,
            closed,
            blockages,
            made_at: 0,
            is_stale: true,
            guides,
            max_guides,
            unwritten_guides,
            held,
            unwritten_words,
        }
    }

    /// The place of the guide to an edge. When all are in use, the oldest goes, and its cars go by the table.
    pub(super) fn guide_to(&mut self, destination: u32) -> u32 {
        let known = self.guides.iter().position(|&(edge, _)| edge == destination);
        let reused = known.or((self.guides.len() == self.max_guides).then_some(0));
        let place = reused.map(|at| self.guides.remove(at).1).unwrap_or(self.guides.len() as u32);
        self.unwritten_guides.extend(known.is_none().then_some(place));
        self.guides.push((destination, place));
        place
    }

    /// Writes what has changed before a step. Returns whether every car has to plan again.
    pub(super) fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        tables: &Tables,
        counts: Counts,
        blockages: &Blockages,
        step: u64,
    ) -> bool {
        let is_due = step >= self.made_at + SHORTEST_PERIOD + u64::from(counts.edges) / EDGES_A_STEP;
        let has_changed = mem::take(&mut self.is_stale) || (is_due && self.blockages != *blockages);
        if has_changed {
            (self.blockages, self.made_at) = (blockages.clone(), step);
            self.access = Access::new(tables, &self.closed, blockages);
            buffers.write(encoder, Binding::Routes, 0, &self.access.hops(tables));
            buffers.write(encoder, Binding::Ways, 0, &self.access.ways(tables, &self.routes));
            self.unwritten_guides.extend(self.guides.iter().map(|&(_, place)| place));
        }
        let sizes = counts.sizes();
        for &(destination, place) in self.guides.iter().filter(|(_, place)| self.unwritten_guides.remove(place)) {
            buffers.write(encoder, Binding::Routes, 4 * (sizes.at_guided + place) as usize, &[destination]);
            buffers.write(
                encoder,
                Binding::Routes,
                4 * (sizes.at_guides + place * counts.hops) as usize,
                &self.access.guide(tables, destination),
            );
        }
        for (offset, words) in mem::take(&mut self.unwritten_words) {
            buffers.write(encoder, Binding::Lanes, offset, &words);
        }
        has_changed
    }
}

impl Traffic {
    /// Closes a street in both directions, or opens it again. The cars that are on it drive off, and no other enters.
    ///
    /// If that cuts the map in two, the cars of each part drive on in it.
    pub fn set_closed(&mut self, street: StreetId, is_closed: bool) -> Result<(), Error> {
        let edge = self
            .tables
            .edges
            .get(street.0 as usize)
            .ok_or_else(|| Error::Invalid("that street is of another network".into()))?;
        let opposite = edge.opposite.map(|other| &self.tables.edges[other as usize]);
        for lane in [edge].into_iter().chain(opposite).flat_map(|edge| edge.lanes.clone()) {
            self.roads
                .unwritten_words
                .insert(lane * size_of::<Lane>() + offset_of!(Lane, is_closed), vec![is_closed.into()]);
        }
        self.roads.is_stale |=
            if is_closed { self.roads.closed.insert(street) } else { self.roads.closed.remove(&street) };
        Ok(())
    }

    /// Has one of the [signals](crate::Network::signals) show a light until it is given `None`. The others keep their
    /// times, and cars never meet in a junction, even if all are green.
    pub fn hold_signal(&mut self, signal: usize, light: Option<Light>) -> Result<(), Error> {
        let count = self.tables.signals.len();
        let own = self
            .tables
            .signals
            .get(signal)
            .ok_or_else(|| Error::Invalid(format!("a signal's number must be below {count}")))?;
        let Timing { cycle, offset, green } = own.timing;
        let green = match light {
            None => green,
            Some(Light::Green) => cycle,
            Some(_) => 0,
        };
        self.roads
            .unwritten_words
            .insert(own.lane as usize * size_of::<Lane>() + offset_of!(Lane, cycle), vec![cycle, offset, green]);
        match light {
            Some(light) => self.roads.held.insert(signal, light),
            None => self.roads.held.remove(&signal),
        };
        Ok(())
    }

    /// What one of the [signals](crate::Network::signals) shows now, held or not.
    pub fn light(&self, signal: usize) -> Option<Light> {
        self.roads.held.get(&signal).copied().or_else(|| Some(self.tables.signals.get(signal)?.light(self.steps)))
    }
}
