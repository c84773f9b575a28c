// A lane's queue as a list: walking it, and putting a car into it.

// The hardest braking that a car which cuts in may ask of another, as a rule and when it has to.
const FAIR_BRAKING = 2.5;
const HARD_BRAKING = 4.5;
// A change of lanes ends this far before the line, since cars stop short of it and cannot ask to go on until they are over.
const LINE_MARGIN = 1.0;

// A car as it is in one lane's queue. One that is still on its way there is before the lane's start.
struct Body {
    car: u32,
    leader: u32,
    front: f32,
    rear: f32,
    speed: f32,
    is_on_its_way: bool,
    // Whether it has been admitted to the junction at the lane's end.
    is_leaving: bool,
}

// What a walk finds beyond the first car, and what stands for the car behind the last.
const OPEN_ROAD = Body(NONE, NONE, FAR, FAR, 0.0, false, false);
const NOBODY = Body(NONE, NONE, -FAR, -FAR, 0.0, false, false);

// An index that can be read even if `car` is NONE. `is_in` then ignores what has been read.
fn in_bounds(car: u32) -> u32 {
    return min(car, sizes.cars - 1u);
}

// A queue's `last`, and a car's `leader` for one step, may still name a car that has left.
fn is_in(car: u32, own: Car, lane: u32) -> bool {
    return car != NONE && (own.lane == lane || own.next_lane == lane);
}

fn body_of(car: u32, own: Car, lane: u32) -> Body {
    if !is_in(car, own, lane) {
        return OPEN_ROAD;
    }
    let is_on_its_way = own.next_lane == lane;
    let front = own.front - select(0.0, own.exit, is_on_its_way);
    let leader = select(own.leader, own.next_leader, is_on_its_way);
    return Body(car, leader, front, front - own.length, own.speed, is_on_its_way, !is_on_its_way && own.next_lane != NONE);
}

fn body(car: u32, lane: u32) -> Body {
    return body_of(car, read_car(in_bounds(car)), lane);
}

fn set_leader(lane: u32, follower: Body, leader: u32) {
    if follower.car == NONE {
        queues[lane].last = leader;
    } else if follower.is_on_its_way {
        cars[follower.car].next_leader = leader;
    } else {
        cars[follower.car].leader = leader;
    }
}

fn is_safe(gap: f32, speed: f32, other_speed: f32, braking: f32) -> bool {
    return gap > 0.3 + 0.5 * speed + max(speed * speed - other_speed * other_speed, 0.0) / (2.0 * braking);
}

// The cars round a place in a lane. The leader may be alongside.
struct Gap {
    follower: Body,
    leader: Body,
    // Whether the follower can stop for a car there, and whether that car can be there.
    lets_in: bool,
    is_free: bool,
}

// `run` is how far the car must be able to go on, before an obstacle or the line.
fn find_gap(lane: u32, rear: f32, front: f32, speed: f32, braking: f32, run: f32) -> Gap {
    var follower = NOBODY;
    var leader = OPEN_ROAD;
    var next = read_queue(lane).last;
    loop {
        leader = body(next, lane);
        if leader.front > rear {
            break;
        }
        follower = leader;
        next = leader.leader;
    }
    let lets_in = !follower.is_leaving && is_safe(rear - follower.front, follower.speed, speed, braking);
    var is_free = lets_in && !leader.is_on_its_way && is_safe(leader.rear - front, speed, leader.speed, braking);
    is_free &= front + max(select(run, run + LINE_MARGIN, run > 0.0), speed * speed / (2.0 * braking)) <= read_lane(lane).length;

    for (var number = read_queue(lane).span; read_span(number).lane == lane; number++) {
        let span = read_span(number);
        let other_speed = max(span.speed, 0.0);
        let is_behind = is_safe(rear - span.end, other_speed, speed, braking);
        let gap = span.start - front;
        is_free &= is_behind || (is_safe(gap, speed, other_speed, braking) && (gap > run + LEAST_GAP || other_speed >= CREEP));
    }
    let leaver = read_queue(lane).leaver;
    if leaver != NONE {
        let other_front = cars[leaver].front + read_queue(lane).shift;
        let other_speed = cars[leaver].speed;
        is_free &= is_safe(other_front - cars[leaver].length - front - 1.5, speed, other_speed, braking)
            || cars[leaver].changes_until + read_queue(lane).shift + STANDING_GAP < rear
            || (other_speed < 0.1 && cars[leaver].changes_until >= FAR && other_front + STANDING_GAP < rear);
    }
    return Gap(follower, leader, lets_in, is_free);
}

// Whether the lane still has room for all that have been admitted to it, with one more car.
fn can_hold(lane: u32, size: f32) -> bool {
    return 0.01 * f32(queues[lane].booked - queues[lane].freed) + size + 1.0 <= read_lane(lane).length;
}

// Its `front`, `speed` and `changes_until` must have been set.
fn join(car: u32, lane: u32, gap: Gap) {
    set_leader(lane, gap.follower, car);
    let front = cars[car].front;
    let size = cars[car].length;
    queues[lane].booked += booking(size);
    cars[car].lane = lane;
    cars[car].leader = gap.leader.car;
    cars[car].next_lane = NONE;
    cars[car].last_link = NONE;
    cars[car].link = NONE;
    cars[car].answer = UNANSWERED;
    trips[car].changes_from = front;
    trips[car].began = world.steps;
    let next = select(NONE, CHANGING, front < cars[car].changes_until);
    tails[latest_tails() + car] = Tail(lane, next, front - size, cars[car].speed);
    request_plan(car);
}
