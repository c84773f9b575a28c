// Puts new cars, which wait for a gap, into their lanes, one car a lane at a time.

fn is_waiting(car: u32) -> bool {
    return car < sizes.cars && cars[car].state == ENTERING;
}

// The least goes first. It changes with time, so that a car for which there is no gap holds up no other.
fn rank_of(car: u32) -> u32 {
    return (car + scrambled(world.steps * 747796405u) % sizes.cars) % sizes.cars;
}

@compute @workgroup_size(WORKGROUP)
fn claim(@builtin(global_invocation_id) id: vec3u) {
    if is_waiting(id.x) {
        atomicMin(&world.words[sizes.at_claims + cars[id.x].lane], rank_of(id.x));
    }
}

@compute @workgroup_size(WORKGROUP)
fn enter(@builtin(global_invocation_id) id: vec3u) {
    let car = id.x;
    if !is_waiting(car) {
        return;
    }
    let lane = cars[car].lane;
    if atomicLoad(&world.words[sizes.at_claims + lane]) == rank_of(car) {
        atomicStore(&world.words[sizes.at_claims + lane], NONE);
        let front = cars[car].front;
        let size = cars[car].length;
        let gap = find_gap(lane, front - size, front, 0.0, FAIR_BRAKING, 0.0);
        if gap.is_free && can_hold(lane, size) && read_lane(lane).is_closed == 0u {
            cars[car].state = DRIVING;
            join(car, lane, gap);
            if trips[car].is_kept != 0u {
                tell(car, trips[car].generation, ENTERED, 0u);
            }
            return;
        }
    }
    // The density draws another place for it.
    if trips[car].is_kept == 0u {
        cars[car].state = RESTING;
    }
}
