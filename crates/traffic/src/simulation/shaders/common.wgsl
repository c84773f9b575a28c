// The buffers, in the order of `Binding`, and what several passes need. Each pass binds only those that it uses.
// `read_car(index)` and the like give what a buffer holds, but perhaps not what this pass has written to it.

// A car's `answer`.
const UNANSWERED = 0u;
const REFUSED = 1u;
const JUST_ADMITTED = 2u;
const ADMITTED = 3u;
// Added to a queue's `asker` if an obstacle stands on its path.
const OBSTRUCTED = 0x80000000u;
// A tail's `next_lane` while its car changes lanes.
const CHANGING = NONE - 1u;

// `words` has the events, and then the sections that `sizes` gives: the cars near the watched point;
// five words a junction, for its blocked paths and whether anyone asks; the cars that need a plan; which car may
// enter each lane; and the first lane of each street.
struct World {
    steps: u32,
    plan_count: atomic<u32>,
    event_count: atomic<u32>,
    near_count: atomic<u32>,
    words: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage> lanes: array<Lane>;
@group(0) @binding(1) var<storage> links: array<Link>;
@group(0) @binding(2) var<storage> waypoints: array<Waypoint>;
// The lanes that lead into each.
@group(0) @binding(3) var<storage> junctions: array<vec2u>;
@group(0) @binding(4) var<storage> ways: array<Way>;
@group(0) @binding(5) var<storage> routes: array<u32>;
@group(0) @binding(6) var<storage> spans: array<Span>;
@group(0) @binding(7) var<storage> footprints: array<Footprint>;
@group(0) @binding(8) var<storage> orders: array<Order>;
@group(0) @binding(9) var<storage> spots: array<Spot>;
@group(0) @binding(10) var<uniform> frame: Frame;
@group(0) @binding(11) var<uniform> surroundings: Surroundings;
@group(0) @binding(12) var<uniform> sizes: Sizes;
@group(0) @binding(13) var<storage, read_write> cars: array<Car>;
@group(0) @binding(14) var<storage, read_write> trips: array<Trip>;
// Two for each car: one is read while the other is written.
@group(0) @binding(15) var<storage, read_write> tails: array<Tail>;
@group(0) @binding(16) var<storage, read_write> queues: array<Queue>;
@group(0) @binding(17) var<storage, read_write> world: World;
@group(0) @binding(18) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(19) var<storage, read_write> details: array<Detail>;
@group(0) @binding(20) var<storage, read_write> sightings: array<Sighting>;

fn hop_of(traits: u32) -> u32 {
    return traits & 0xffu;
}

fn bit_of(traits: u32) -> u32 {
    return (traits >> 8u) & 0xffu;
}

fn has_bit(bits: u32, bit: u32) -> bool {
    return ((bits >> (bit % 32u)) & 1u) != 0u;
}

// What a car takes of a lane's `booked`.
fn booking(size: f32) -> u32 {
    return u32(100.0 * (size + SPACING));
}

// Where the tails start that the next step reads.
fn latest_tails() -> u32 {
    return (world.steps & 1u) * sizes.cars;
}

fn scrambled(state: u32) -> u32 {
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn random(car: u32) -> u32 {
    let state = trips[car].random * 747796405u + 2891336453u;
    trips[car].random = state;
    return scrambled(state);
}

// Each car is planned alone, so the order of the list never shows.
fn request_plan(car: u32) {
    if trips[car].is_listed == 0u {
        trips[car].is_listed = 1u;
        atomicStore(&world.words[sizes.at_plans + atomicAdd(&world.plan_count, 1u)], car);
    }
}

// The CPU sorts the events.
fn tell(car: u32, generation: u32, happening: u32, detail: u32) {
    let number = atomicAdd(&world.event_count, 1u);
    if number < EVENTS {
        atomicStore(&world.words[5u * number], world.steps);
        atomicStore(&world.words[5u * number + 1u], car);
        atomicStore(&world.words[5u * number + 2u], generation);
        atomicStore(&world.words[5u * number + 3u], happening);
        atomicStore(&world.words[5u * number + 4u], detail);
    }
}

struct Place {
    // The map's x and y, and the height.
    at: vec3f,
    direction: vec2f,
    level: f32,
}

// So far along a range of waypoints. Beyond its ends, the line goes straight on.
fn place_on(points: vec2u, along: f32) -> Place {
    var low = points.x;
    var high = points.y - 1u;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_past = read_waypoint(middle).distance <= along;
        low = select(low, middle, is_past);
        high = select(middle, high, is_past);
    }
    let a = read_waypoint(low);
    let b = read_waypoint(high);
    let start = vec3f(a.x, a.y, a.height);
    let step = (vec3f(b.x, b.y, b.height) - start) / max(b.distance - a.distance, 1e-4);
    return Place(start + (along - a.distance) * step, step.xy, a.level);
}
