//! Measures the live atlas's allocator beside `etagere` and `guillotiere`. It needs no GPU.
//!
//! On one page of 2048 x 2048, requests arrive with log-uniform sides. When one fails, items are evicted at random
//! until it fits. Occupancy is the requested area on the page after each request, averaged over the second half.

use std::{ops::RangeInclusive, time::Instant};

use clap::Parser;
use marquetry_gpu::LiveOptions;
use marquetry_layout::{Size, online};
use serde_json::json;

const PAGE: Size = Size::new(2048, 2048);
const REQUESTS: usize = 50_000;
const TIMED_RUNS: usize = 5;
const WORKLOADS: [(&str, RangeInclusive<f64>); 2] = [("glyphs", 8.0..=32.0), ("sprites", 16.0..=256.0)];

/// Measures the live atlas's allocator under churn, beside its peers
#[derive(Parser)]
struct Arguments {
    /// Print JSON: our occupancy from 0 to 1 under each workload's name, and every figure under "details"
    #[arg(long)]
    json: bool,

    /// Chooses the sizes and the evictions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

trait Packer {
    type Id;

    fn insert(&mut self, size: Size) -> Option<Self::Id>;
    fn remove(&mut self, id: Self::Id);

    /// All the area that it has moved so far.
    fn moved(&self) -> u64 {
        0
    }
}

/// Calls the allocator as the live atlas does, with each request as a frame of its own.
struct Ours {
    allocator: online::Allocator,
    budget: u64,
    moved: u64,
}

impl Ours {
    fn new(budget: u64) -> Self {
        Self { allocator: online::Allocator::new(PAGE).expect("the page is within limits"), budget, moved: 0 }
    }
}

impl Packer for Ours {
    type Id = online::Id;

    fn insert(&mut self, size: Size) -> Option<Self::Id> {
        let inserted = self.allocator.insert_compacting(size, self.budget).ok()?;
        self.moved += inserted.moves.iter().map(|moved| moved.to.size.area()).sum::<u64>();
        Some(inserted.id)
    }

    fn remove(&mut self, id: Self::Id) {
        self.allocator.remove(id);
    }

    fn moved(&self) -> u64 {
        self.moved
    }
}

impl Packer for etagere::AtlasAllocator {
    type Id = etagere::AllocId;

    fn insert(&mut self, size: Size) -> Option<Self::Id> {
        self.allocate(signed(size).into()).map(|allocation| allocation.id)
    }

    fn remove(&mut self, id: Self::Id) {
        self.deallocate(id);
    }
}

impl Packer for guillotiere::AtlasAllocator {
    type Id = guillotiere::AllocId;

    fn insert(&mut self, size: Size) -> Option<Self::Id> {
        self.allocate(signed(size).into()).map(|allocation| allocation.id)
    }

    fn remove(&mut self, id: Self::Id) {
        self.deallocate(id);
    }
}

fn signed(size: Size) -> [i32; 2] {
    [size.width as i32, size.height as i32]
}

struct Outcome {
    occupancy: f64,
    /// Texels moved for each one inserted, over the second half. The first half moves less: the page starts empty.
    moved: f64,
    /// For a request, with its failed attempts and its evictions.
    nanoseconds: f64,
}

fn churn(mut packer: impl Packer, requests: &[Size], mut rng: fastrand::Rng) -> Outcome {
    let mut present = Vec::new();
    let (mut used, mut used_sum, mut inserted, mut moved_early) = (0, 0, 0, 0);
    let start = Instant::now();
    for (index, &size) in requests.iter().enumerate() {
        let id = loop {
            if let Some(id) = packer.insert(size) {
                break id;
            }
            let (victim, area) = present.swap_remove(rng.usize(..present.len()));
            packer.remove(victim);
            used -= area;
        };
        present.push((id, size.area()));
        used += size.area();
        if index < REQUESTS / 2 {
            moved_early = packer.moved();
        } else {
            used_sum += used;
            inserted += size.area();
        }
    }
    Outcome {
        nanoseconds: start.elapsed().as_nanos() as f64 / REQUESTS as f64,
        occupancy: used_sum as f64 / (REQUESTS / 2) as f64 / PAGE.area() as f64,
        moved: (packer.moved() - moved_early) as f64 / inserted as f64,
    }
}

/// Every packer gets the same requests. They run in turns, and the run of median time counts.
fn compare(sides: RangeInclusive<f64>, seed: u64) -> [(&'static str, Outcome); 4] {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut side = || (sides.start() * (sides.end() / sides.start()).powf(rng.f64())).round() as u32;
    let requests: Vec<_> = (0..REQUESTS).map(|_| Size::new(side(), side())).collect();

    let (page, budget) = (signed(PAGE).into(), LiveOptions::default().compaction_budget);
    let two_columns = etagere::AllocatorOptions { num_columns: 2, ..Default::default() };
    let mut runs = ["marquetry", "marquetry without compaction", "etagere", "guillotiere"].map(|name| (name, vec![]));
    for _ in 0..TIMED_RUNS {
        runs[0].1.push(churn(Ours::new(budget), &requests, rng.clone()));
        runs[1].1.push(churn(Ours::new(0), &requests, rng.clone()));
        runs[2].1.push(churn(etagere::AtlasAllocator::with_options(page, &two_columns), &requests, rng.clone()));
        runs[3].1.push(churn(guillotiere::AtlasAllocator::new(signed(PAGE).into()), &requests, rng.clone()));
    }
    runs.map(|(name, mut outcomes)| {
        outcomes.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        (name, outcomes.swap_remove(TIMED_RUNS / 2))
    })
}

fn main() {
    let arguments = Arguments::parse();
    let mut report = json!({});
    for (workload, sides) in WORKLOADS {
        let outcomes = compare(sides, arguments.seed);
        report[workload] = outcomes[0].1.occupancy.into();
        for (name, Outcome { occupancy, moved, nanoseconds }) in outcomes {
            report["details"][workload][name] =
                json!({ "occupancy": occupancy, "moved": moved, "nanoseconds": nanoseconds });
            if !arguments.json {
                let percent = 100.0 * occupancy;
                println!(
                    "{workload:8} {name:29} {percent:.1}% full, moves {moved:.2}x, {nanoseconds:6.0} ns a request"
                );
            }
        }
    }
    if arguments.json {
        println!("{report}");
    }
}
