// Each junction answers the cars that ask to enter it, the most urgent first.
//
// A car is admitted only if no conflicting path is in use and its exit has room for it, so it always gets clear.

@compute @workgroup_size(WORKGROUP)
fn admit(@builtin(global_invocation_id) id: vec3u) {
    let junction = id.x;
    if junction >= JUNCTIONS {
        return;
    }
    if junction == 0u {
        world.steps += 1u;
    }
    var taken = vec4u();
    for (var word = 0u; word < 4u; word++) {
        taken[word] = atomicExchange(&world.junctions[5u * junction + word], 0u);
    }
    if atomicExchange(&world.junctions[5u * junction + 4u], 0u) == 0u {
        return;
    }

    let entries = junctions[junction];
    // Exits that a more urgent car is waiting for, so that short cars cannot starve a long one.
    var awaited = vec2u(NONE);
    loop {
        var lane = NONE;
        var most = 0u;
        for (var entry = entries.x; entry < entries.y; entry++) {
            let urgency = queues[entry].urgency;
            lane = select(lane, entry, urgency > most);
            most = max(most, urgency);
        }
        if lane == NONE {
            break;
        }
        queues[lane].urgency = 0u;

        let car = queues[lane].asker;
        let link = cars[car].link;
        let exit = links[link].to_lane;
        let size = cars[car].length;
        let booked = queues[exit].booked;
        if any(awaited == vec2u(exit)) || 0.01 * f32(booked - queues[exit].freed) + size + 1.0 > lanes[exit].length {
            if all(awaited != vec2u(exit)) {
                awaited = vec2u(exit, awaited.x);
                queues[exit].pressure = max(queues[exit].pressure, queues[lane].wait);
            }
            queues[lane].run = 0xffu;
            cars[car].answer = NO_ROOM;
            continue;
        }

        // Even if it has to wait, the less urgent must not get in its way.
        let bit = bit_of(links[link].traits);
        let is_clear = ((taken[bit / 32u] >> (bit % 32u)) & 1u) == 0u;
        taken |= links[link].blocks_early;
        cars[car].answer = select(REFUSED, JUST_ADMITTED, is_clear);
        queues[lane].run = select(0u, min(queues[lane].run + 1u, 0xffu), is_clear);
        if is_clear {
            let booking = booked + u32(100.0 * (size + SPACING));
            cars[car].next_ticket = queues[exit].tickets;
            cars[car].next_leader = queues[exit].last;
            cars[car].next_booking = booking;
            queues[exit].tickets += 1u;
            queues[exit].last = car;
            queues[exit].pressure = 0u;
            queues[exit].booked = booking;
            queues[lane].serving += 1u;
            queues[lane].debt = queues[lane].debt * 3u / 4u;
        }
    }
}
