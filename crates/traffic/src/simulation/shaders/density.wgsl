// Keeps the background cars round the camera. They come and go only where they cannot be seen.

// How far beyond the radius a car may go, so that one at the rim does not come and go all the time.
const SLACK = 1.15;

fn can_be_seen(at: vec3f) -> bool {
    let from_eye = distance(at, surroundings.eye);
    let is_in_view = all(vec4f(at, 1.0) * surroundings.sides > vec4f(-CAR_RADIUS));
    return from_eye < CLOSEST || (is_in_view && from_eye < surroundings.sight);
}

@compute @workgroup_size(WORKGROUP)
fn keep_density(@builtin(global_invocation_id) id: vec3u) {
    let car = id.x;
    if car >= sizes.background || trips[car].is_kept != 0u {
        return;
    }
    let is_wanted = car < surroundings.wanted;
    let state = cars[car].state;
    if state == RESTING && is_wanted && surroundings.spots > 0u {
        let spot = spots[random(car) % surroundings.spots];
        trips[car].generation = (trips[car].generation + 1u) & 0x7fffffffu;
        renew(car, spot.lane, spot.along);
    } else if state >= DRIVING && cars[car].next_lane == NONE {
        let at = place_on(read_lane(cars[car].lane).points, cars[car].front - 0.5 * cars[car].length).at;
        let is_needed = is_wanted && distance(at.xy, surroundings.centre) < SLACK * surroundings.radius;
        if !is_needed && !can_be_seen(vec3f(at.x, at.z, -at.y)) {
            cars[car].state = RESTING;
            tell(car, trips[car].generation, GONE, 0u);
        }
    }
}
