// Where a car goes next. `routes` holds each edge's start, then each edge's parent, then the entries.

fn random(car: u32) -> u32 {
    let state = cars[car].random * 747796405u + 2891336453u;
    cars[car].random = state;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// The turn to take at an edge's end, or NONE if any will do.
fn best_turn(edge: u32, destination: u32) -> u32 {
    let first = routes[edge];
    let end = routes[edge + 1u];
    var landmark = destination;
    while first < end && edge != destination {
        var low = first;
        var high = end;
        while low < high {
            let middle = (low + high) / 2u;
            let entry = routes[2u * EDGES + 1u + middle];
            let found = entry >> TURN_BITS;
            if found == landmark {
                return entry % (1u << TURN_BITS);
            }
            low = select(low, middle + 1u, found < landmark);
            high = select(middle, high, found < landmark);
        }
        let parent = routes[EDGES + 1u + landmark];
        if parent == landmark {
            break;
        }
        landmark = parent;
    }
    return NONE;
}

// Chooses the path at the end of a car's lane, into a lane from which the turn after that can be taken.
fn plan(car: u32, lane: u32) {
    let edge = lanes[lane].edge;
    var destination = cars[car].destination;
    if edge == destination {
        cars[car].arrivals += 1u;
        destination = (edge + 1u + random(car) % (EDGES - 1u)) % EDGES;
        cars[car].destination = destination;
    }

    let range = lanes[lane].links;
    let wanted = best_turn(edge, destination);
    var link = range.x;
    while link < range.y && turn_of(links[link].traits) != wanted {
        link += 1u;
    }
    if link == range.y {
        // It is in the wrong lane, after a detour or a change of destination.
        link = range.x + random(car) % (range.y - range.x);
    }

    let turn = turn_of(links[link].traits);
    let after = best_turn(lanes[links[link].to_lane].edge, destination);
    // Links come in order of how far they change lanes, which only a much shorter queue is worth.
    var least = NONE;
    var change = 0u;
    for (var other = range.x; other < range.y; other++) {
        let next = links[other].to_lane;
        if turn_of(links[other].traits) == turn && (after == NONE || ((lanes[next].turns >> after) & 1u) != 0u) {
            let cost = queues[next].tickets - queues[next].serving + change;
            link = select(link, other, cost < least);
            least = min(least, cost);
            change += 2u;
        }
    }
    cars[car].link = link;
}
