// Where a car goes next.
//
// The table of routes says what each hop loses on empty roads. To that a car adds the delays and the closures that it
// would meet in the next few streets. `routes` has three words a hop, then the guides, and then the table's entries.

// How many streets a car looks ahead, and how much less the delay of each counts than that of the one before.
const HORIZON = 4u;
const FORESIGHT = 0.5;
// A delay of so many seconds is only a red light. Driving round that would take more of the roads than it saves.
const USUAL_DELAY = 40.0;
// In seconds: what a hop must lose to be a detour, and what it costs to have to change lanes for one.
const DETOUR = 10.0;
const WRONG_LANE = 10.0;
// A car changes lanes for a hop only if it has this far to go.
const SHORTEST_APPROACH = 45.0;
// After so many detours a car minds no more jams, which could keep it circling, and after so many it gives up.
// One that the game has sent tries for longer.
const JAM_DETOURS = 3u;
const MOST_DETOURS = 6u;
const MOST_DETOURS_IF_SENT = 30u;
// In seconds. The penalties of closed roads are multiples of it too.
const NEVER = 1000.0;

fn hop_target(hop: u32) -> u32 {
    return read_route(3u * hop);
}

fn hop_bans(hop: u32) -> u32 {
    return read_route(3u * hop + 1u);
}

fn hop_penalty(hop: u32) -> f32 {
    return NEVER * f32(read_route(3u * hop + 2u));
}

// Where `routes` has the regrets of an edge's hops, or NONE if any hop will do.
fn regrets_of(edge: u32, hops: vec2u, destination: u32, guide: u32) -> u32 {
    if edge == destination {
        return NONE;
    }
    if guide != NONE {
        return sizes.at_guides + guide * sizes.hops + hops.x;
    }
    let entries = read_way(edge).entries;
    let words = (hops.y - hops.x + 2u) / 3u;
    let count = (entries.y - entries.x) / words;
    let density = f32(count) / f32(1u << (32u - REGRET_BITS));
    var landmark = destination;
    while entries.x < entries.y {
        // An interpolation search.
        let key = ((landmark * KEY_FACTOR) << REGRET_BITS) >> REGRET_BITS;
        var low = 0u;
        var high = count;
        var guess = f32(key) * density;
        while low < high {
            let middle = clamp(u32(max(guess, 0.0)), low, high - 1u);
            let at = sizes.at_entries + entries.x + middle * words;
            let found = read_route(at) >> REGRET_BITS;
            if found == key {
                return at;
            }
            low = select(low, middle + 1u, found < key);
            high = select(middle, high, found < key);
            guess = f32(middle) + 0.5 + (f32(key) - f32(found)) * density;
        }
        let parent = read_way(landmark).parent;
        if parent == landmark {
            break;
        }
        landmark = parent;
    }
    return NONE;
}

fn regret(regrets: u32, hop: u32) -> f32 {
    if regrets == NONE {
        return 0.0;
    }
    let code = f32((read_route(regrets + hop / 3u) >> (4u * (hop % 3u))) & 15u);
    return REGRET_UNIT * code * code;
}

struct Outlook {
    seconds: f32,
    // The hop that it would take next, or NONE if any will do.
    next: u32,
}

// What a car would lose in the streets after this hop, if it took the best open hop at the end of each.
fn look_ahead(first: u32, destination: u32, guide: u32, heed: f32) -> Outlook {
    var outlook = Outlook(0.0, NONE);
    var hop = first;
    var weight = heed;
    let unavoidable = hop_penalty(first);
    for (var depth = 0u; depth < HORIZON && hop_target(hop) != destination; depth++) {
        let edge = hop_target(hop);
        let hops = read_way(edge).hops;
        let regrets = regrets_of(edge, hops, destination, guide);
        let banned = hop_bans(hop);
        var least = FAR;
        for (var next = hops.x; next < hops.y; next++) {
            let penalty = max(hop_penalty(next) - unavoidable, NEVER * f32(has_bit(banned, next - hops.x)));
            let cost = regret(regrets, next - hops.x) + min(penalty, 0.3 * NEVER);
            hop = select(hop, next, cost < least);
            least = min(least, cost);
        }
        outlook.next = select(outlook.next, hop - hops.x, depth == 0u && regrets != NONE);
        outlook.seconds += least + weight * max(read_queue(read_way(edge).first_lane).delay - USUAL_DELAY, 0.0);
        weight *= FORESIGHT;
    }
    return outlook;
}

fn end_trip(car: u32, happening: u32) {
    let is_given = trips[car].goal >= 0.0;
    if happening == ARRIVED || is_given {
        tell(car, trips[car].generation, happening, u32(is_given));
    }
    trips[car].arrivals += u32(happening == ARRIVED);
    trips[car].destination = NONE;
    trips[car].goal = -1.0;
    trips[car].detours = 0u;
    cars[car].state = DRIVING;
}

// The guide to the destination that the game has given, unless another has taken its place.
fn guide_of(car: u32) -> u32 {
    let guide = trips[car].guide;
    return select(NONE, guide, trips[car].goal >= 0.0 && read_route(sizes.at_guided + guide) == trips[car].destination);
}

// Ends a car's trip if that is due, and gives the destination of the one that it is on then. `share` is how far along
// the edge it is. It is the edge itself if no destination has been found that the open roads lead to.
fn destination_of(car: u32, edge: u32, share: f32) -> u32 {
    let destination = trips[car].destination;
    let goal = trips[car].goal;
    let is_there = edge == destination;
    let home = read_way(edge).home;
    var ending = NONE;
    if !is_there && cars[car].state == ARRIVING {
        ending = ARRIVED;
    } else if is_there {
        cars[car].state = select(cars[car].state, ARRIVING, goal < 0.0 || share <= goal);
    } else if destination != NONE {
        // A guide's first word of an edge is all ones if there is no way from it.
        let guide = guide_of(car);
        var is_cut_off = goal < 0.0 && read_way(destination).part != home;
        if guide != NONE {
            is_cut_off = read_route(sizes.at_guides + guide * sizes.hops + read_way(edge).hops.x) == NONE;
        }
        ending = select(NONE, GAVE_UP, is_cut_off || trips[car].detours > select(MOST_DETOURS_IF_SENT, MOST_DETOURS, goal < 0.0));
    }
    if ending != NONE {
        end_trip(car, ending);
    } else if destination != NONE {
        return destination;
    }
    for (var attempt = 0u; attempt < 8u; attempt++) {
        let drawn = (edge + 1u + random(car) % (sizes.edges - 1u)) % sizes.edges;
        if read_way(drawn).part == home {
            trips[car].destination = drawn;
            return drawn;
        }
    }
    return edge;
}

struct Choice {
    cost: f32,
    link: u32,
}

// The best of a lane's links for a hop. Links come in order of how far they change lanes, which only a shorter queue
// or the hop after that is worth. `waited` is for how many seconds the car has been refused its `refused` link.
fn choose_link(lane: u32, hop: u32, after: u32, size: f32, refused: u32, waited: f32) -> Choice {
    var best = Choice(FAR, NONE);
    var change = 0.0;
    let range = read_lane(lane).links;
    for (var link = range.x; link < range.y; link++) {
        if hop_of(read_link(link).traits) != hop {
            continue;
        }
        let exit = read_link(link).to_lane;
        let queue = read_queue(exit);
        let booked = queue.booked;
        let used = 0.01 * f32(booked - queue.freed);
        let length = read_lane(exit).length;
        let before_obstacle = 0.01 * f32(bitcast<i32>(queue.booking_limit - booked));
        var cost = change + used / 13.0;
        if after != NONE && !has_bit(read_lane(exit).hops, after) {
            cost += select(WRONG_LANE, 6.0 * WRONG_LANE, length - used < SHORTEST_APPROACH);
        }
        cost += select(0.0, 2.0 * WRONG_LANE + 200.0 / max(before_obstacle, 2.0), before_obstacle < length);
        cost += select(0.0, 3.0 * waited, link == refused || min(length - used - 1.0, before_obstacle - SPACING) < size);
        cost += select(0.0, 5.0 * NEVER, has_bit(read_queue(lane).obstructed_links, link - range.x));
        if cost < best.cost {
            best = Choice(cost, link);
        }
        change += 2.0;
    }
    return best;
}

// Chooses the link at the end of a car's lane, or of the next one if it has been admitted to that.
fn plan_car(car: u32) {
    trips[car].is_listed = 0u;
    if cars[car].state < DRIVING {
        return;
    }
    var lane = cars[car].lane;
    var front = cars[car].front;
    let link = cars[car].link;
    let is_admitted = cars[car].next_lane != NONE;
    var waited = 0.0;
    if is_admitted {
        trips[car].banned = hop_bans(read_way(read_lane(lane).edge).hops.x + hop_of(read_link(link).traits));
        trips[car].detours += trips[car].is_detour;
        lane = cars[car].next_lane;
        front = 0.0;
    } else if cars[car].answer == REFUSED {
        waited = STEP * f32(read_queue(lane).refusals);
    }
    let edge = read_lane(lane).edge;
    let hops = read_way(edge).hops;
    let destination = destination_of(car, edge, front / read_lane(lane).length);
    let guide = guide_of(car);
    let regrets = regrets_of(edge, hops, destination, guide);
    let heed = f32(trips[car].detours < JAM_DETOURS);
    let can_change = read_lane(lane).length - front > SHORTEST_APPROACH;

    var best = Choice(FAR, NONE);
    var least = FAR;
    for (var hop = 0u; hop < hops.y - hops.x; hop++) {
        let outlook = look_ahead(hops.x + hop, destination, guide, heed);
        let own = regret(regrets, hop);
        // Without noise, all cars would take the one route that has just become the best.
        let noise = f32(scrambled(trips[car].random + 0x9e3779b9u * (hops.x + hop)) >> 24u) / select(80.0, 4.0, regrets == NONE);
        let ban = select(0.0, 20.0 * NEVER, has_bit(trips[car].banned, hop));
        let cost = own + outlook.seconds + hop_penalty(hops.x + hop) + ban + noise;
        let choice = choose_link(lane, hop, outlook.next, cars[car].length, select(NONE, link, waited > 0.0), waited);
        if cost + choice.cost < best.cost {
            best = Choice(cost + choice.cost, choice.link);
            trips[car].is_detour = u32(own > DETOUR);
        }
        let anywhere = cost + min(choice.cost, select(FAR, WRONG_LANE, can_change && choice.link == NONE));
        if anywhere < least {
            least = anywhere;
            trips[car].wish = hop;
        }
    }
    if is_admitted {
        cars[car].next_link = best.link;
    } else {
        cars[car].link = best.link;
    }
}

@compute @workgroup_size(WORKGROUP)
fn plan(@builtin(global_invocation_id) id: vec3u) {
    let count = atomicLoad(&world.plan_count);
    for (var listed = id.x; listed < count; listed += sizes.planners) {
        plan_car(atomicLoad(&world.words[sizes.at_plans + listed]));
    }
}

// After the open roads have changed.
@compute @workgroup_size(WORKGROUP)
fn request_all_plans(@builtin(global_invocation_id) id: vec3u) {
    if id.x < sizes.cars && cars[id.x].state >= DRIVING {
        request_plan(id.x);
    }
}
