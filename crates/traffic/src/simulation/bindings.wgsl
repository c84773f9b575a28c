// A car's `answer`.
const UNANSWERED = 0u;
const REFUSED = 1u;
const NO_ROOM = 2u;
const JUST_ADMITTED = 3u;
const ADMITTED = 4u;

// Five words a junction follow the clock: its blocked paths, and whether anyone asks.
struct Shared {
    steps: u32,
    junctions: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage> lanes: array<Lane>;
@group(0) @binding(1) var<storage> links: array<Link>;
@group(0) @binding(2) var<storage> routes: array<u32>;
@group(0) @binding(3) var<storage> junctions: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> cars: array<Car>;
// Two for each car: one is read while the other is written.
@group(0) @binding(5) var<storage, read_write> tails: array<Tail>;
@group(0) @binding(6) var<storage, read_write> queues: array<Queue>;
@group(0) @binding(7) var<storage, read_write> world: Shared;

fn turn_of(traits: u32) -> u32 {
    return traits & 0xffu;
}

fn bit_of(traits: u32) -> u32 {
    return (traits >> 8u) & 0xffu;
}

fn gives_way(traits: u32) -> bool {
    return (traits >> 16u) != 0u;
}
