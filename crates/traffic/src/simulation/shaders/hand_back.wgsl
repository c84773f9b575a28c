// Puts the cars that the game hands back into their lanes. They are on the road already, so none can wait for a gap.

// A car whose middle is this near to a lane's is in the way of that lane's cars.
const LANE_REACH = 2.8;

// With what the earlier orders of this pass have done.
fn latest_body(car: u32, lane: u32) -> Body {
    return body_of(car, cars[in_bounds(car)], lane);
}

// It glides from where the game has left it to the middle of the lane, as if it changed lanes.
fn hand_back(order: Order) {
    let car = order.car;
    let size = cars[car].length;
    let line = read_lane(order.lane).length;
    let start = clamp(order.along + 0.5 * size, size, line - 0.7 * size - 2.0 * LINE_MARGIN);
    let until = min(start + max(CHANGE_SECONDS * order.speed, 8.0) + 0.7 * size, line - LINE_MARGIN);
    var follower = NOBODY;
    var leader = latest_body(queues[order.lane].last, order.lane);
    while leader.is_on_its_way || leader.front <= start {
        follower = leader;
        leader = latest_body(leader.leader, order.lane);
    }

    let front = max(start, min(start + order.lead, min(until, leader.rear - LEAST_GAP)));
    let speed = min(order.speed, sqrt(2.0 * HARD_BRAKING * (line - front)));
    cars[car].state = DRIVING;
    cars[car].front = front;
    cars[car].speed = speed;
    cars[car].moved = select(0.0, STEP * order.speed * (front - start) / max(order.lead, 1e-3), order.lead > 0.0);
    cars[car].changes_until = until;
    cars[car].changing_speed = max(speed, 4.0);
    join(car, order.lane, Gap(follower, leader, true, true));
    let old_place = vec2f(order.position.x, -order.position.z);
    trips[car].offset = old_place - place_on(read_lane(order.lane).points, start - 0.5 * size).at.xy;
    trips[car].swing = order.swing;
    trips[car].changes_from = start;
    trips[car].banned = 0u;
    leave_lane_beside(car, order.lane, old_place, (start - 0.5 * size) / line);
    if follower.is_leaving {
        admit_before(car, follower.car);
    }
}

// A car that reaches into the next lane is that lane's leaver until it is over. `share` is how far along its own it is.
fn leave_lane_beside(car: u32, lane: u32, place: vec2f, share: f32) {
    let siblings = read_lane(lane).siblings;
    for (var other = siblings.x; other < siblings.y; other++) {
        let other_length = read_lane(other).length;
        let is_reached = distance(place, place_on(read_lane(other).points, share * other_length).at.xy) < LANE_REACH;
        if other != lane && is_reached && queues[other].leaver == NONE {
            queues[other].leaver = car;
            queues[other].shift = share * (other_length - read_lane(lane).length);
        }
    }
}

// The car behind holds its path through the junction, and would hold it for good if this one waited for another.
fn admit_before(car: u32, follower: u32) {
    let exit = cars[follower].next_lane;
    cars[car].answer = JUST_ADMITTED;
    cars[car].link = cars[follower].link;
    cars[car].exit = cars[follower].exit;
    cars[car].next_lane = exit;
    cars[car].next_leader = cars[follower].next_leader;
    cars[follower].next_leader = car;
    queues[exit].booked += booking(cars[car].length);
    tails[latest_tails() + car].next_lane = exit;
}

// One invocation takes them in turn, since each may change the lists of two lanes.
@compute @workgroup_size(1)
fn hand_back_cars() {
    for (var number = 0u; orders[number].car != NONE; number++) {
        let order = orders[number];
        if order.action == HAND_BACK && cars[order.car].state == STEERED && trips[order.car].generation == order.generation {
            hand_back(order);
        }
    }
}
