// What goes back to the CPU: cars as they are posed, and which of them touch an obstacle.

fn sighting_of(car: u32) -> Sighting {
    let own = read_car(car);
    return Sighting(
        instances[car].position, instances[car].heading, car, trips[car].generation, own.state, trips[car].kind,
        details[car].pitch, instances[car].speed, own.length, trips[car].width, trips[car].level,
        trips[car].arrivals, own.longest_stand, details[car].lamps,
    );
}

@compute @workgroup_size(WORKGROUP)
fn report_near(@builtin(global_invocation_id) id: vec3u) {
    if id.x < min(atomicLoad(&world.near_count), NEAR) {
        sightings[id.x] = sighting_of(atomicLoad(&world.words[sizes.at_near + id.x]));
    }
}

@compute @workgroup_size(WORKGROUP)
fn report_all(@builtin(global_invocation_id) id: vec3u) {
    if id.x < sizes.cars {
        sightings[id.x] = sighting_of(id.x);
    }
}

// Two rectangles overlap unless a side of one has all of the other beyond it.
fn touches(car: u32, obstacle: Footprint) -> bool {
    let position = instances[car].position;
    let heading = instances[car].heading;
    let ahead = vec2f(sin(heading), -cos(heading));
    let half = 0.5 * vec2f(read_car(car).length, trips[car].width);
    let between = obstacle.centre - vec2f(position.x, -position.z);
    let turn = abs(vec2f(dot(ahead, obstacle.ahead), ahead.x * obstacle.ahead.y - ahead.y * obstacle.ahead.x));
    let from_car = abs(vec2f(dot(between, ahead), between.x * ahead.y - between.y * ahead.x));
    let from_obstacle = abs(vec2f(dot(between, obstacle.ahead), between.x * obstacle.ahead.y - between.y * obstacle.ahead.x));
    return all(from_car < half + vec2f(dot(obstacle.half, turn), dot(obstacle.half, turn.yx)))
        && all(from_obstacle < obstacle.half + vec2f(dot(half, turn), dot(half, turn.yx)))
        && position.y >= obstacle.heights.x && position.y <= obstacle.heights.y;
}

// Each span looks at the cars of its lane: those in its queue, and then its leaver.
@compute @workgroup_size(WORKGROUP)
fn report_contacts(@builtin(global_invocation_id) id: vec3u) {
    let span = read_span(id.x);
    let lane = span.lane;
    let obstacle = span.obstacle;
    if lane == NONE || obstacle == NONE {
        return;
    }
    // The cars are shown up to a step behind where they are, and the obstacle may have moved since its span was found.
    let reach = vec2f(span.start - MAX_LENGTH, span.end + 3.0 * MAX_LENGTH);
    var next = read_queue(lane).last;
    let leaver = read_queue(lane).leaver;
    loop {
        // Most cars are behind the span. A loop of their own spares them the test below, even on a software adapter.
        var own = body(next, lane);
        while own.front <= reach.x {
            own = body(own.leader, lane);
        }
        let is_past = own.rear > reach.y;
        let car = select(own.car, leaver, is_past);
        if car != NONE && touches(car, footprints[obstacle]) {
            tell(car, trips[car].generation, TOUCHED, obstacle);
        }
        if is_past {
            return;
        }
        next = own.leader;
    }
}
