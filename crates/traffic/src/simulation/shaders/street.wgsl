// Each street puts its queues in order, and measures its jams.
//
// One invocation has both directions of a street to itself, so it may change their lists as it likes.

// The seconds over which a jam is measured, and the most that it is taken to cost.
const MEMORY = 60.0;
const LONGEST_DELAY = 240.0;
const TURNING_STEPS = 24u;

// The lanes of a street's one direction and of its other, which may be none.
fn lanes_of_street(street: u32) -> vec4u {
    let first = atomicLoad(&world.words[sizes.at_streets + street]);
    let opposite = read_lane(first).opposite;
    if opposite == NONE {
        return vec4u(read_lane(first).siblings, 0u, 0u);
    }
    return vec4u(read_lane(first).siblings, read_lane(opposite).siblings);
}

// Forgets a leaver that has left, and ends its turn if it has been turning round for long enough.
fn follow_leaver(lane: u32) {
    let leaver = read_queue(lane).leaver;
    if leaver == NONE {
        return;
    }
    var until = cars[leaver].changes_until;
    if until >= FAR && world.steps - trips[leaver].began >= TURNING_STEPS {
        until = 0.0;
        cars[leaver].changes_until = 0.0;
    }
    if cars[leaver].state < DRIVING || cars[leaver].front >= until {
        queues[lane].leaver = NONE;
    }
}

// Takes the cars that have gone out of a queue, and counts its room afresh. Returns how many cars are held up.
fn tidy(lane: u32) -> f32 {
    follow_leaver(lane);
    var obstacle = FAR;
    var obstructed = 0u;
    for (var number = read_queue(lane).span; read_span(number).lane == lane; number++) {
        let span = read_span(number);
        let link = span.link;
        if link == NONE && span.speed < CREEP {
            obstacle = min(obstacle, span.start - berth(span.crossings, 4.5));
        } else if (span.flags & PARKED) != 0u {
            obstructed |= 1u << ((link - read_lane(lane).links.x) % 32u);
        }
    }

    let limit = read_lane(lane).speed_limit;
    var used = 0u;
    var before_obstacle = 100.0 * obstacle;
    var held_up = 0.0;
    var follower = NOBODY;
    var next = read_queue(lane).last;
    var is_relinked = false;
    loop {
        let car = read_car(in_bounds(next));
        let own = body_of(next, car, lane);
        let state = select(DRIVING, car.state, own.car != NONE);
        is_relinked |= own.car != next || state < DRIVING;
        next = own.leader;
        if state < DRIVING {
            continue;
        }
        if is_relinked {
            set_leader(lane, follower, own.car);
            is_relinked = false;
        }
        if own.car == NONE {
            break;
        }
        // A car gives its room back in the step after it is admitted.
        if !own.is_leaving || car.answer == JUST_ADMITTED {
            let booked = booking(car.length);
            used += booked;
            before_obstacle -= select(0.0, f32(booked), own.rear < obstacle + MAX_LENGTH);
            held_up += select(0.0, max(1.0 - 1.4 * own.speed / limit, 0.0), !own.is_on_its_way);
        }
        if state == ARRIVING && !own.is_on_its_way {
            arrive_if_there(own.car, lane, own.front);
        }
        follower = own;
    }
    let booked = read_queue(lane).freed + used;
    queues[lane].booked = booked;
    queues[lane].booking_limit = booked + bitcast<u32>(i32(before_obstacle));
    queues[lane].obstructed_links = obstructed;
    return held_up;
}

fn arrive_if_there(car: u32, lane: u32, front: f32) {
    if read_lane(lane).edge == trips[car].destination && front + 1.0 >= trips[car].goal * read_lane(lane).length {
        end_trip(car, ARRIVED);
        request_plan(car);
    }
}

// By Little's law, the time that a car loses is the number that are held up over the number that leave in a second.
fn measure(first_lane: u32, held_up: f32, departures: u32) {
    let period = STEP * f32(STREET_PERIOD);
    let mean_held_up = mix(read_queue(first_lane).held_up, held_up, period / MEMORY);
    let flow = mix(read_queue(first_lane).flow, f32(departures) / period, period / MEMORY);
    queues[first_lane].held_up = mean_held_up;
    queues[first_lane].flow = flow;
    queues[first_lane].delay = min(mean_held_up / (flow + 0.02), LONGEST_DELAY);
}

// After the game has taken cars out.
@compute @workgroup_size(WORKGROUP)
fn tidy_streets(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= sizes.streets {
        return;
    }
    for (var rest = lanes_of_street(id.x); rest.x < rest.y; rest = vec4u(rest.zw, 0u, 0u)) {
        for (var lane = rest.x; lane < rest.y; lane++) {
            tidy(lane);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn survey_streets(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= sizes.streets {
        return;
    }
    for (var rest = lanes_of_street(id.x); rest.x < rest.y; rest = vec4u(rest.zw, 0u, 0u)) {
        var held_up = 0.0;
        var departures = 0u;
        for (var lane = rest.x; lane < rest.y; lane++) {
            held_up += tidy(lane);
            departures += read_queue(lane).departures;
            queues[lane].departures = 0u;
            queues[lane].courtesy = FAR;
        }
        measure(rest.x, held_up, departures);
    }
}
