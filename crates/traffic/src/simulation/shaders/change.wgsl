// Changing lanes, by the MOBIL model (Kesting, Treiber and Helbing, 2007), and turning round.
//
// Each street lets one car start. That car joins its new lane at once, and glides over from where it was. Until it has,
// it is its old lane's `leaver`, and the cars behind it there mind it too. It sets off only if it will be over before it
// reaches what was ahead of it.

// How much a driver cares for the others' acceleration, and the gain in m/s² that is worth a change.
const POLITENESS = 0.3;
const THRESHOLD = 0.3;
// Outside towns, cars go back to the kerb.
const KERB_BIAS = 0.35;
const OPEN_ROAD_LENGTH = 300.0;
// The gain of a change that has to be, because of an obstacle this near.
const URGENT = 100.0;
const OBSTACLE_SIGHT = 160.0;
// A change takes about so many seconds, and at least so many, and covers at least so many metres.
const CHANGE_SECONDS = 3.0;
const QUICKEST_CHANGE = 1.6;
const SHORTEST_CHANGE = 3.0;
// A car turns round after standing for so many seconds before a blocked road, or in a queue whose first car has been
// refused for so long.
const BLOCKED_SECONDS = 4.0;
const JAMMED_SECONDS = 80.0;
// A car that has stopped to let another in drives on after so long, since something else must be in the way.
const COURTESY_SECONDS = 12.0;

struct Change {
    gain: f32,
    own: Body,
    follower: Body,
    lane: u32,
    target_lane: u32,
    // The metres in which it moves over, or 0 if it turns round.
    distance: f32,
}

const NO_CHANGE = Change(THRESHOLD, NOBODY, NOBODY, NONE, NONE, 0.0);

// The nearest obstacle that is ahead of this point.
struct Obstacle {
    gap: f32,
    speed: f32,
    flags: u32,
}

fn obstacle_ahead(lane: u32, front: f32) -> Obstacle {
    for (var number = read_queue(lane).span; read_span(number).lane == lane; number++) {
        let span = read_span(number);
        if span.end > front && span.link == NONE {
            return Obstacle(span.start - front, span.speed, span.flags);
        }
    }
    return Obstacle(FAR, 0.0, 0u);
}

// Whether a car is wholly in this lane, and has not been admitted to the next.
fn may_change(own: Body) -> bool {
    return own.car != NONE && !own.is_on_its_way && !own.is_leaving && own.front >= read_car(own.car).changes_until;
}

// Has a car that stands too near to a parked obstacle to get round it back off, for as long as until the next look.
fn back_off(own: Body, follower: Body, obstacle: Obstacle, needed: f32) {
    let metres = BACKING_SPEED * STEP * f32(STREET_PERIOD);
    let has_room = own.rear > metres && is_safe(own.rear - metres - follower.front - 0.3, follower.speed, 0.0, FAIR_BRAKING);
    if (obstacle.flags & PARKED) != 0u && obstacle.gap < needed && own.speed < 0.1 && has_room {
        cars[own.car].changes_until = metres - own.front;
    }
}

// The acceleration that following costs, for an ordinary car.
fn drag(gap: f32, speed: f32, other_speed: f32) -> f32 {
    let pressure = pressure_of(gap, speed, other_speed, 0.29);
    return min(1.5 * pressure * pressure, EMERGENCY_BRAKING);
}

// The better of `earlier` and the best change from one lane to the next. Positions in the two lanes are taken to be in
// proportion here, which `try_change` puts right.
fn best_change(lane: u32, target_lane: u32, earlier: Change) -> Change {
    if read_queue(lane).leaver != NONE {
        return earlier;
    }
    var best = earlier;
    let is_inwards = target_lane > lane;
    let line = read_lane(lane).length;
    let ratio = read_lane(target_lane).length / line;
    let own_hops = read_lane(lane).hops;
    let target_hops = read_lane(target_lane).hops;
    let inner_hops = read_lane(lane).inner_hops;

    var follower = NOBODY;
    var own = NOBODY;
    var new_follower = NOBODY;
    var new_leader = Body(NONE, read_queue(target_lane).last, -FAR, -FAR, 0.0, false, false);
    var next = read_queue(lane).last;
    loop {
        let leader = body(next, lane);
        if may_change(own) {
            let size = own.front - own.rear;
            let front = own.front * ratio;
            while new_leader.front <= front - size {
                new_follower = new_leader;
                new_leader = body(new_leader.leader, target_lane);
            }
            let here = obstacle_ahead(lane, own.front);
            let there = obstacle_ahead(target_lane, front);
            let is_parked_there = (there.flags & PARKED) != 0u;
            let is_way_round = (here.flags & select(PASS_OUTSIDE, PASS_INSIDE, is_inwards)) != 0u;
            let is_urgent = here.gap < OBSTACLE_SIGHT && is_way_round && !(is_parked_there && there.gap < here.gap - WEAVE);
            if is_urgent {
                back_off(own, follower, here, SHORTEST_CHANGE + 0.15 * size + 0.9);
            }

            // It has to be over before it reaches its leader, and straight before an obstacle or the line.
            let old_room = min(leader.rear - own.front + 0.5 * leader.speed, here.gap + 0.5 * here.speed) - 0.15 * size - 0.8;
            let new_room = min(line - own.front - LINE_MARGIN, select(FAR, there.gap, there.speed < CREEP) - LEAST_GAP) - 0.7 * size - 0.4;
            let distance = min(max(CHANGE_SECONDS * own.speed, 8.0), min(old_room, new_room));
            let is_possible = distance >= max(QUICKEST_CHANGE * own.speed, select(2.0, 1.0, is_urgent) * SHORTEST_CHANGE);

            let before = max(drag(leader.rear - own.front, own.speed, leader.speed), drag(here.gap, own.speed, here.speed));
            let after = max(drag(new_leader.rear - front, own.speed, new_leader.speed), drag(there.gap, own.speed, there.speed));
            let imposed = drag(front - size - new_follower.front, new_follower.speed, own.speed);
            let others = imposed - drag(new_leader.rear - new_follower.front, new_follower.speed, new_leader.speed)
                + drag(leader.rear - follower.front, follower.speed, leader.speed) - drag(own.rear - follower.front, follower.speed, own.speed);
            var gain = before - after - POLITENESS * others;

            let wish = trips[own.car].wish;
            let to_go = line - own.front;
            if to_go > OPEN_ROAD_LENGTH {
                gain += select(KERB_BIAS, -KERB_BIAS, is_inwards);
            } else if has_bit(own_hops, wish) {
                gain -= select(0.6 + 200.0 / to_go, 0.0, has_bit(target_hops, wish));
            } else {
                gain += select(-1.0, 1.0, has_bit(inner_hops, wish) == is_inwards) * (0.6 + 200.0 / max(to_go, 40.0));
            }

            let braking = select(FAIR_BRAKING, HARD_BRAKING, is_urgent);
            let fits = is_safe(new_leader.rear - front, own.speed, new_leader.speed, braking)
                && is_safe(front - size - new_follower.front, new_follower.speed, own.speed, braking);
            var is_wise = fits && imposed < FAIR_BRAKING && (there.gap > OBSTACLE_SIGHT || !is_parked_there);
            if is_urgent {
                // One that stands is tried even if it does not fit, so that the other lane lets it in.
                gain = URGENT + STEP * f32(read_car(own.car).stood) - here.gap / OBSTACLE_SIGHT;
                is_wise = fits || (own.speed < 0.5 && leader.rear > own.front + here.gap);
            }
            if is_possible && is_wise && gain > best.gain {
                best = Change(gain, own, follower, lane, target_lane, distance);
            }
        }
        if leader.car == NONE {
            return best;
        }
        follower = own;
        own = leader;
        next = leader.leader;
    }
    return best;
}

// The better of `earlier` and the best car to turn round from the innermost lane.
fn best_turn_round(lane: u32, earlier: Change) -> Change {
    let opposite = read_lane(lane).opposite;
    let is_jammed = STEP * f32(read_queue(lane).refusals) > JAMMED_SECONDS;
    if opposite == NONE || read_queue(lane).leaver != NONE || (!is_jammed && read_span(read_queue(lane).span).lane != lane) {
        return earlier;
    }
    let is_alone = read_lane(lane).siblings.x == lane && read_lane(opposite).siblings.x == opposite;
    let is_other_open = read_span(read_queue(opposite).span).lane != opposite;
    var best = earlier;
    var follower = NOBODY;
    var own = NOBODY;
    var next = read_queue(lane).last;
    loop {
        let leader = body(next, lane);
        if may_change(own) {
            let obstacle = obstacle_ahead(lane, own.front);
            let stood = STEP * f32(read_car(own.car).stood);
            // A long vehicle would swing into the lanes beside, so it waits out a mere jam.
            let gives_up = is_jammed && is_other_open && (is_alone || own.front - own.rear < 6.0) && stood > 0.2 * JAMMED_SECONDS;
            let is_blocked = (obstacle.flags & BLOCKS_EDGE) != 0u && stood > BLOCKED_SECONDS;
            // The noise lets each have its try, since the other lane may be full beside one and not another.
            let gain = select(1.0, URGENT + 60.0, is_blocked) + f32(scrambled(own.car + world.steps * 747796405u) >> 24u) / 64.0;
            let has_room = min(leader.rear - own.front, obstacle.gap) > 1.2 && own.rear - follower.front > 0.6;
            if is_blocked {
                // If it has found no room to turn for long, there may be some further back.
                back_off(own, follower, obstacle, select(1.3, 2.0 * MAX_LENGTH, stood > JAMMED_SECONDS));
            }
            if (gives_up || is_blocked) && has_room && gain > best.gain {
                best = Change(gain, own, follower, lane, opposite, 0.0);
            }
        }
        if leader.car == NONE {
            return best;
        }
        follower = own;
        own = leader;
        next = leader.leader;
    }
    return best;
}

fn try_change(change: Change) {
    let car = change.own.car;
    let size = change.own.front - change.own.rear;
    let turns_round = change.distance == 0.0;

    // The point of the other lane that is abreast of the car's middle.
    let middle = change.own.front - 0.5 * size;
    let old_place = place_on(read_lane(change.lane).points, middle).at.xy;
    let share = middle / read_lane(change.lane).length;
    var along = select(share, 1.0 - share, turns_round) * read_lane(change.target_lane).length;
    var offset = vec2f();
    var error = FAR;
    for (var round = 0u; round < 4u && abs(error) > 0.02; round++) {
        let place = place_on(read_lane(change.target_lane).points, along);
        offset = old_place - place.at.xy;
        error = dot(offset, place.direction);
        along += select(error, 0.0, round == 3u || abs(error) <= 0.02);
    }
    let front = along + 0.5 * size;
    if abs(error) > 0.5 || front < size {
        return;
    }

    let is_urgent = change.gain > 0.5 * URGENT;
    let speed = select(change.own.speed, 0.0, turns_round);
    let margin = select(0.0, 1.2, turns_round);
    let run = select(change.distance + 0.7 * size, -margin, turns_round);
    let gap = find_gap(change.target_lane, front - size - margin, front + margin, speed, select(FAIR_BRAKING, HARD_BRAKING, is_urgent), run);
    if !gap.is_free || !(is_urgent || can_hold(change.target_lane, size + select(0.0, 20.0, turns_round))) {
        let has_patience = gap.follower.car == NONE || STEP * f32(cars[gap.follower.car].stood) < COURTESY_SECONDS;
        if is_urgent && speed < 0.5 {
            if gap.lets_in && has_patience {
                queues[change.target_lane].courtesy = front - size - margin;
            }
            // Near the lane's start, the cars that could make room have been admitted, and do not stop. So half of the
            // time, no more are.
            if front - size < 2.0 * MAX_LENGTH && u32(STEP * f32(cars[car].stood) / (2.0 * COURTESY_SECONDS)) % 2u == 1u {
                queues[change.target_lane].booking_limit = queues[change.target_lane].booked;
            }
        }
        return;
    }

    set_leader(change.lane, change.follower, change.own.leader);
    queues[change.lane].booked -= booking(size);
    queues[change.lane].leaver = car;
    queues[change.lane].shift = change.own.front - front;
    cars[car].front = front;
    cars[car].speed = speed;
    cars[car].changes_until = select(front + run, FAR, turns_round);
    cars[car].changing_speed = max(change.distance / (1.5 * QUICKEST_CHANGE), 0.1);
    trips[car].offset = offset;
    trips[car].swing = 0.0;
    trips[car].banned = select(trips[car].banned, 0u, turns_round);
    trips[car].detours += u32(turns_round);
    join(car, change.target_lane, gap);
}

@compute @workgroup_size(WORKGROUP)
fn change_lanes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= sizes.streets {
        return;
    }
    // Changes towards the middle of the street and towards the kerb take turns.
    let is_inwards = (world.steps / STREET_PERIOD + id.x) % 2u == 0u;
    var best = NO_CHANGE;
    for (var rest = lanes_of_street(id.x); rest.x < rest.y; rest = vec4u(rest.zw, 0u, 0u)) {
        for (var outer = rest.x; outer + 1u < rest.y; outer++) {
            best = best_change(outer + u32(!is_inwards), outer + u32(is_inwards), best);
        }
        best = best_turn_round(rest.y - 1u, best);
    }
    if best.own.car != NONE {
        try_change(best);
    }
}
