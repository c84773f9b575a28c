// From distances along lanes to places in the world, where the map's x and y are x and -z.

const PI = 3.1415927;
// An indicator starts this far before a turn, and blinks once in so many steps.
const INDICATING_DISTANCE = 35.0;
const BLINK_STEPS = 3u;
// A car that turns round is this fast, and swings this far forwards.
const TURNING_SPEED = 1.5;
const TURNING_BULGE = 0.6;

fn locate(own: Car, along: f32) -> Place {
    let lane = read_lane(own.lane);
    var points = lane.points;
    var origin = vec2f();
    var left = along;
    var link = NONE;
    if along < 0.0 && own.last_link != NONE {
        link = own.last_link;
        left += read_link(link).length;
    } else if along > lane.length && own.link != NONE {
        link = own.link;
        left -= lane.length;
        if left > read_link(link).length {
            left -= read_link(link).length;
            points = read_lane(read_link(link).to_lane).points;
            link = NONE;
        }
    }
    if link != NONE {
        points = read_link(link).points;
        origin = read_link(link).origin;
    }
    var place = place_on(points, left);
    place.at += vec3f(origin, 0.0);
    return place;
}

fn turned_by(vector: vec2f, angle: f32) -> vec2f {
    return cos(angle) * vector + sin(angle) * vec2f(-vector.y, vector.x);
}

fn pose_driving(car: u32, own: Car) {
    let size = own.length;
    let moved = own.moved;
    let front = own.front - frame.lag * moved;
    let fore = locate(own, front - (0.5 - AXLE) * size);
    let aft = locate(own, front - (0.5 + AXLE) * size);
    var centre = 0.5 * (fore.at + aft.at);
    var ahead = fore.at - aft.at;
    var speed = own.speed;
    var lamps = select(0u, BRAKE, speed < 0.3 || moved > STEP * (speed + 0.1));

    var indicator = 0u;
    let link = own.link;
    if link != NONE && front > read_lane(own.lane).length - INDICATING_DISTANCE {
        let traits = read_link(link).traits;
        indicator = select(0u, LEFT, (traits & TURNS_LEFT) != 0u) | select(0u, RIGHT, (traits & TURNS_RIGHT) != 0u);
    }

    let until = own.changes_until;
    if front < until {
        let offset = trips[car].offset;
        let side = sign(ahead.x * offset.y - ahead.y * offset.x);
        if until >= FAR {
            // It is on the centre line from 40 degrees to 140, so that its ends swing out as little as they can.
            let done = smoothstep(0.0, f32(TURNING_STEPS), f32(world.steps - trips[car].began) - frame.lag);
            let share = 0.5 + 0.5 * (smoothstep(0.0, 0.25, 0.25 - done) - smoothstep(0.0, 0.25, done - 0.75));
            centre += vec3f(share * offset - TURNING_BULGE * sin(PI * done) * normalize(ahead.xy), 0.0);
            ahead = vec3f(turned_by(ahead.xy, -side * PI * (1.0 - done)), -ahead.z * cos(PI * done));
            speed = TURNING_SPEED;
            lamps = 0u;
            indicator = select(RIGHT, LEFT, side > 0.0);
        } else {
            // Each axle follows the same smooth path, the rear one a wheelbase later.
            let start = trips[car].changes_from;
            let wheelbase = 2.0 * AXLE * size;
            let gone = saturate((vec2f(front, front - wheelbase) - start) / max(until - start - wheelbase, 0.1));
            let left = 1.0 - gone * gone * (3.0 - 2.0 * gone);
            centre += vec3f(0.5 * (left.x + left.y) * offset, 0.0);
            ahead = vec3f(turned_by(ahead.xy + (left.x - left.y) * offset, left.x * trips[car].swing), ahead.z);
            indicator = select(LEFT, RIGHT, side > 0.0) * u32(length(offset) > 1.0);
        }
    }

    // Each car blinks in its own time.
    let blink = fract((f32((world.steps + car) % BLINK_STEPS) - frame.lag) / f32(BLINK_STEPS));
    instances[car].position = vec3f(centre.x, centre.z, -centre.y);
    instances[car].heading = atan2(ahead.x, -ahead.y);
    instances[car].speed = speed;
    details[car].pitch = atan2(ahead.z, length(fore.at.xy - aft.at.xy));
    details[car].lamps = lamps | select(0u, indicator, blink < 0.6);
    trips[car].level = fore.level;
}

@compute @workgroup_size(WORKGROUP)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let car = id.x;
    if car >= sizes.cars {
        return;
    }
    let own = read_car(car);
    let is_seen = own.state >= STEERED;
    // A size is written only when the car comes or goes, so that a game may change it.
    if is_seen != (instances[car].size.x > 0.0) {
        instances[car].size = f32(is_seen) * vec3f(trips[car].width, trips[car].height, own.length);
        details[car].kind = trips[car].kind;
    }
    if own.state >= DRIVING {
        pose_driving(car, own);
    }
    if is_seen && frame.radius >= 0.0 {
        if distance(vec2f(instances[car].position.x, -instances[car].position.z), frame.centre) <= frame.radius {
            let number = atomicAdd(&world.near_count, 1u);
            if number < NEAR {
                atomicStore(&world.words[sizes.at_near + number], car);
            }
        }
    }
}
