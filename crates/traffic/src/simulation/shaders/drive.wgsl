// One step of every car, by the Intelligent Driver Model (Treiber, Hennecke and Helbing, 2000).

const HEADWAY = 1.0;
const STANDING_GAP = 2.0;
const BRAKING = 2.0;
// The hardest that a car brakes for an obstacle. One that appears nearer than that allows is hit.
const EMERGENCY_BRAKING = 9.0;
// Whatever the model says, no car comes nearer than this to where its leader was.
const LEAST_GAP = 0.5;
// A car that has to give way asks only this near to the line, where it is slow.
const YIELD_DISTANCE = 14.0;
// In seconds of waiting, what it is worth to have the right of way, and to follow a car that is going. A junction
// that changed hands after every car would carry a third as many.
const RIGHT_OF_WAY = 8.0;
const PLATOON = 90.0;
const PLATOON_LENGTH = 7u;
// An obstacle that goes along a lane more slowly than this may keep a car from getting through its junction.
const CREEP = 1.0;
const BACKING_SPEED = 0.8;

struct Ahead {
    // The largest ratio of the gap that the driver wants to the one that there is.
    pressure: f32,
    // How far the car may go at most.
    room: f32,
}

fn pressure_of(gap: f32, speed: f32, other_speed: f32, eagerness: f32) -> f32 {
    return (STANDING_GAP + max(0.0, speed * (HEADWAY + (speed - other_speed) * eagerness))) / max(gap, 0.01);
}

fn stricter(a: Ahead, b: Ahead) -> Ahead {
    return Ahead(max(a.pressure, b.pressure), min(a.room, b.room));
}

fn mind(ahead: Ahead, gap: f32, speed: f32, other_speed: f32, eagerness: f32) -> Ahead {
    return stricter(ahead, Ahead(pressure_of(gap, speed, other_speed, eagerness), gap - LEAST_GAP));
}

// How much further back than behind a car one stops behind an obstacle, to be able to steer round it.
fn berth(crossings: f32, size: f32) -> f32 {
    return 1.0 + crossings * (3.5 + 0.6 * size);
}

// Keeps others off the paths that this one has yet to cross.
fn block(junction: u32, link: Link, progress: f32) {
    var paths = select(link.blocks_early, link.blocks_midway, 3.0 * progress >= 1.0);
    paths = select(paths, link.blocks_late, 3.0 * progress >= 2.0);
    for (var word = 0u; any(paths != vec4u()); word++) {
        atomicOr(&world.words[sizes.at_junctions + 5u * junction + word], paths.x);
        paths = vec4u(paths.yzw, 0u);
    }
}

// What is in a car's way and in no queue.
struct Hazards {
    obstacles: Ahead,
    // The cars that change out of its lane.
    leavers: Ahead,
    // Whether any is before the line. A car that may have to stop there would hold up the junction if it were admitted.
    is_before_line: bool,
    // Whether an obstacle stands on its path through the junction.
    is_on_path: bool,
}

// In the car's own lane, and then in the next, which starts at `exit`.
fn find_hazards(car: u32, own: Car, next_lane: u32, exit: f32, eagerness: f32, seen: u32) -> Hazards {
    var found = Hazards(Ahead(0.0, FAR), Ahead(0.0, FAR), false, false);
    var start = 0.0;
    for (var lane = own.lane; lane != NONE; lane = select(NONE, next_lane, lane == own.lane)) {
        let queue = read_queue(lane);
        for (var number = queue.span; ; number++) {
            let span = read_span(number);
            if span.lane != lane {
                break;
            }
            if start + span.end > own.front && (span.link == NONE || span.link == own.link) {
                let gap = start + span.start - own.front;
                let spare = select(berth(span.crossings, own.length), -1.0, own.front < own.changes_until);
                let pressure = pressure_of(gap - spare, own.speed, span.speed, eagerness);
                found.obstacles = stricter(found.obstacles, Ahead(pressure, gap - LEAST_GAP));
                found.is_before_line |= lane == own.lane && span.link == NONE;
                found.is_on_path |= span.link != NONE && span.speed < CREEP;
            }
        }
        let leaver = queue.leaver;
        if leaver != NONE && leaver != car {
            let tail = read_tail(seen + leaver);
            let gap = start + tail.rear + queue.shift - own.front;
            if tail.next_lane == CHANGING && gap > -STANDING_GAP {
                found.leavers = mind(found.leavers, gap, own.speed, tail.speed, eagerness);
                found.is_before_line |= lane == own.lane;
            }
        }
        start = exit;
    }
    return found;
}

fn ask(car: u32, lane: u32, junction: u32, debt: u32, merit: f32, is_obstructed: bool) {
    // It inherits the wait of those who queue for its lane, so that a jam drains from all of its branches.
    let wait = max(debt, read_queue(lane).pressure);
    queues[lane].asker = car | select(0u, OBSTRUCTED, is_obstructed);
    queues[lane].wait = wait;
    queues[lane].urgency = wait + u32(merit / STEP);
    atomicStore(&world.words[sizes.at_junctions + 5u * junction + 4u], 1u);
}

// Accelerates or brakes for a step, and goes so far. It stores all that this changes but the front.
fn move_on(car: u32, before: Car, limit: f32, is_turning: bool, ahead: Ahead, obstacles: Ahead) -> Car {
    var own = before;
    let speed = own.speed;
    let haste = speed / (limit * own.pace);
    let free = max(own.acceleration * (1.0 - haste * haste * haste * haste), -BRAKING);
    let crowding = own.acceleration * ahead.pressure * ahead.pressure;
    // The model spreads cars far apart as they near their limit, which in a slow turn would choke the junction. So
    // there a car minds only the stricter of its limit and its gap, as in IDM+ (Schakel, van Arem and Netten, 2010).
    let following = select(free - crowding, min(free, own.acceleration - crowding), is_turning);
    let avoiding = max(own.acceleration * (1.0 - obstacles.pressure * obstacles.pressure), -EMERGENCY_BRAKING);
    let wished = max(speed + STEP * min(following, avoiding), 0.0);
    let skid = min(speed, EMERGENCY_BRAKING * STEP);
    let shortest = (speed - 0.5 * skid) * skid / EMERGENCY_BRAKING;
    let room = min(ahead.room, max(obstacles.room, shortest));
    own.moved = clamp(0.5 * STEP * (speed + wished), 0.0, max(room, 0.0));
    let held = select(own.moved / STEP, max(speed - skid, 2.0 * own.moved / STEP - speed), room < ahead.room);
    own.speed = select(wished, min(wished, held), own.moved >= room);

    let is_backing = own.changes_until < 0.0 && own.answer < JUST_ADMITTED;
    if is_backing {
        own.moved = -BACKING_SPEED * STEP;
        own.speed = 0.0;
    }
    own.front += own.moved;
    if is_backing && own.front < 0.01 - own.changes_until {
        own.changes_until = 0.0;
        cars[car].changes_until = 0.0;
    }
    let stood = select(0u, own.stood + 1u, own.speed < 0.1 && own.changes_until < FAR);
    if stood != own.stood {
        cars[car].stood = stood;
        cars[car].longest_stand = max(own.longest_stand, stood);
    }
    cars[car].moved = own.moved;
    cars[car].speed = own.speed;
    return own;
}

@compute @workgroup_size(WORKGROUP)
fn drive(@builtin(global_invocation_id) id: vec3u) {
    let car = id.x;
    let steps = world.steps;
    if car == 0u {
        atomicStore(&world.plan_count, 0u);
    }
    if car >= sizes.cars {
        return;
    }
    var own = read_car(car);
    if own.state < DRIVING {
        return;
    }
    let seen = (steps & 1u) * sizes.cars;
    let lane = read_lane(own.lane);
    let queue = read_queue(own.lane);
    let front = own.front;
    let speed = own.speed;
    let eagerness = 0.5 * inverseSqrt(own.acceleration * BRAKING);
    let line = lane.length;
    let is_admitted = own.answer >= JUST_ADMITTED;
    let is_changing = front < own.changes_until;
    var limit = select(lane.speed_limit, lane.bend_speed, has_bit(lane.bends, min(u32(32.0 * front / line), 31u)));
    limit = min(limit, select(FAR, own.changing_speed, is_changing));
    var ahead = Ahead(0.0, select(select(line - front, FAR, is_admitted), 0.0, own.changes_until >= FAR));

    var is_first = true;
    if own.leader != NONE {
        let tail = read_tail(seen + own.leader);
        if tail.lane == own.lane {
            ahead = mind(ahead, tail.rear - front, speed, tail.speed, eagerness);
            is_first = tail.next_lane < CHANGING;
        } else {
            own.leader = NONE;
            cars[car].leader = NONE;
        }
    }

    // Far enough to stop in comfort. Behind a car that has not been admitted, the junction does not matter yet.
    let sight = 8.0 + speed * (0.5 + speed / (2.0 * BRAKING));
    let minds_junction = is_admitted || (is_first && line - front < 1.5 * sight);
    // The cars that need no link all read the first, which stays in the cache.
    let link = read_link(select(0u, own.link, minds_junction));
    let next_lane = select(NONE, link.to_lane, minds_junction);
    let exit = line + link.length;

    let hazards = find_hazards(car, own, next_lane, exit, eagerness, seen);
    ahead = stricter(ahead, hazards.leavers);
    let courtesy = queue.courtesy;
    let is_courteous = courtesy < FAR && courtesy >= front && !is_admitted;
    if is_courteous {
        ahead = mind(ahead, courtesy - front, speed, 0.0, eagerness);
    }

    var is_turning = false;
    if minds_junction {
        let turn_limit = sqrt(link.speed_limit * link.speed_limit + BRAKING * max(line - front, 0.0));
        is_turning = turn_limit < limit;
        limit = min(limit, turn_limit);

        // The car before it in the next lane has either got there, or is still on its way.
        let next_leader = select(read_queue(next_lane).last, own.next_leader, is_admitted);
        if next_leader != NONE && next_leader != car {
            let tail = read_tail(seen + next_leader);
            let is_there = tail.lane == next_lane;
            if is_there || (tail.next_lane == next_lane && tail.lane == own.lane) {
                ahead = mind(ahead, select(0.0, exit, is_there) + tail.rear - front, speed, tail.speed, eagerness);
            } else if is_admitted && tail.next_lane != next_lane {
                own.next_leader = NONE;
                cars[car].next_leader = NONE;
            }
        }

        var stop = FAR;
        if is_admitted {
            block(lane.junction, link, (front - own.length - line + MAX_LENGTH) / (exit - line + MAX_LENGTH));
            // It is certain to leave, so its room can be promised to another.
            if own.answer == JUST_ADMITTED {
                queues[own.lane].freed += booking(own.length);
                cars[car].answer = ADMITTED;
            }
            // It cannot ask the next junction before it is clear of this one.
            let next_line = exit + read_lane(next_lane).length;
            ahead.room = min(ahead.room, next_line - front);
            stop = select(FAR, next_line, next_line - exit - own.length < sight);
        } else if line - front < sight + select(0.0, 4.0, hazards.is_on_path) {
            let is_green = lane.cycle == 0u || (steps + lane.offset) % max(lane.cycle, 1u) < lane.green;
            let gives_way = (link.traits & GIVES_WAY) != 0u;
            let is_ready = !is_changing && own.changes_until >= 0.0 && !is_courteous && !hazards.is_before_line;
            let asks = is_ready && is_green && (!gives_way || line - front < YIELD_DISTANCE);
            let debt = queue.debt + 1u;
            queues[own.lane].debt = debt;
            if asks {
                let follows = own.leader != NONE && queue.run < PLATOON_LENGTH;
                let merit = select(RIGHT_OF_WAY, 0.0, gives_way) + select(0.0, PLATOON, follows);
                ask(car, own.lane, lane.junction, debt, merit, hazards.is_on_path);
            }
            stop = select(line, FAR, asks && own.answer == UNANSWERED);
        }
        if stop < FAR {
            ahead = mind(ahead, stop + STANDING_GAP - LEAST_GAP - front, speed, 0.0, eagerness);
        }
    }

    own = move_on(car, own, limit, is_turning, ahead, hazards.obstacles);
    var next = select(select(NONE, CHANGING, own.front < own.changes_until), next_lane, is_admitted);
    if is_admitted && own.front - own.length >= exit {
        next = NONE;
        own.front -= exit;
        own.lane = next_lane;
        cars[car].lane = next_lane;
        cars[car].leader = own.next_leader;
        cars[car].last_link = own.link;
        cars[car].link = own.next_link;
        cars[car].next_lane = NONE;
        cars[car].answer = UNANSWERED;
        cars[car].changes_until = 0.0;
    }
    cars[car].front = own.front;
    tails[sizes.cars - seen + car] = Tail(own.lane, next, own.front - own.length, own.speed);
}
