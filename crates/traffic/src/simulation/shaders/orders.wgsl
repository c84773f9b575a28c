// Carries out the game's orders, of which no two in one dispatch are for the same car, and takes in its obstacles.

// A car that is new in its place in the buffers, and waits for a gap with its middle at `along`.
fn renew(car: u32, lane: u32, along: f32) {
    let size = cars[car].length;
    cars[car].state = ENTERING;
    cars[car].lane = lane;
    cars[car].next_lane = NONE;
    cars[car].front = clamp(along + 0.5 * size, size, read_lane(lane).length - LEAST_GAP);
    cars[car].speed = 0.0;
    cars[car].moved = 0.0;
    cars[car].changes_until = 0.0;
    cars[car].stood = 0u;
    cars[car].longest_stand = 0u;
    trips[car].destination = NONE;
    trips[car].goal = -1.0;
    trips[car].banned = 0u;
    trips[car].detours = 0u;
    trips[car].is_detour = 0u;
    trips[car].arrivals = 0u;
}

fn add(order: Order) {
    let car = order.car;
    cars[car].length = order.size.z;
    cars[car].acceleration = order.acceleration;
    cars[car].pace = order.pace;
    trips[car].width = order.size.x;
    trips[car].height = order.size.y;
    trips[car].kind = order.kind;
    trips[car].random = order.random;
    trips[car].generation = order.generation;
    instances[car].color = order.color;
    instances[car].size = vec3f();
    renew(car, order.lane, order.along);
}

@compute @workgroup_size(WORKGROUP)
fn obey(@builtin(global_invocation_id) id: vec3u) {
    let order = orders[id.x];
    let car = order.car;
    if car == NONE {
        return;
    }
    let state = cars[car].state;
    if order.action == ADD {
        add(order);
    } else if trips[car].generation != order.generation || state <= RESTING {
        tell(car, order.generation, GONE, 0u);
        return;
    }
    trips[car].is_kept = u32(order.action != REST);

    if order.action == REMOVE {
        cars[car].state = ABSENT;
    } else if order.action == REST {
        cars[car].state = RESTING;
    } else if order.action == STEER {
        cars[car].state = STEERED;
        instances[car].position = order.position;
        instances[car].heading = order.heading;
        instances[car].speed = order.speed;
        details[car].pitch = order.pitch;
        details[car].lamps = order.lamps;
    } else if order.action == SEND {
        trips[car].destination = read_lane(order.lane).edge;
        trips[car].goal = order.along / read_lane(order.lane).length;
        trips[car].guide = order.guide;
        trips[car].detours = 0u;
        if state >= DRIVING {
            cars[car].state = DRIVING;
            request_plan(car);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn mark_spans(@builtin(global_invocation_id) id: vec3u) {
    let lane = read_span(id.x).lane;
    if lane != NONE && (id.x == 0u || read_span(id.x - 1u).lane != lane) {
        queues[lane].span = id.x;
    }
}
