// Each junction answers the cars that ask to enter it, the most urgent first.
//
// A car is admitted only if no conflicting path is in use and its exit has room for it, so it always gets clear.

// A car that cannot go thinks again once in so many refusals. If it only has to give way, it waits this many first.
const RETHINKING = 8u;
const PATIENCE = 4u;

fn take_word(junction: u32, word: u32) -> u32 {
    return atomicExchange(&world.words[sizes.at_junctions + 5u * junction + word], 0u);
}

fn has_room(lane: u32, size: f32) -> bool {
    let fits_before_obstacle = bitcast<i32>(queues[lane].booking_limit - queues[lane].booked - booking(size)) >= 0;
    return can_hold(lane, size) && fits_before_obstacle && read_lane(lane).is_closed == 0u;
}

@compute @workgroup_size(WORKGROUP)
fn admit(@builtin(global_invocation_id) id: vec3u) {
    let junction = id.x;
    if junction >= sizes.junctions {
        return;
    }
    if junction == 0u {
        world.steps += 1u;
    }
    var taken = vec4u(take_word(junction, 0u), take_word(junction, 1u), take_word(junction, 2u), take_word(junction, 3u));
    if take_word(junction, 4u) == 0u {
        return;
    }

    let entries = junctions[junction];
    // Exits that a more urgent car is waiting for, so that short cars cannot starve a long one.
    var awaited = vec2u(NONE);
    loop {
        var lane = NONE;
        var most = 0u;
        var askers = 0u;
        for (var entry = entries.x; entry < entries.y; entry++) {
            let urgency = queues[entry].urgency;
            lane = select(lane, entry, urgency > most);
            most = max(most, urgency);
            askers += u32(urgency > 0u);
        }
        queues[lane].urgency = 0u;

        let asker = queues[lane].asker;
        let car = asker & ~OBSTRUCTED;
        let link = read_link(cars[car].link);
        let exit = link.to_lane;
        let size = cars[car].length;
        let is_obstructed = asker != car;
        let is_free = !is_obstructed && all(awaited != vec2u(exit)) && has_room(exit, size);
        var is_clear = false;
        if is_free {
            // Even if it has to wait, the less urgent must not get in its way.
            let bit = bit_of(link.traits);
            let pair = select(taken.xy, taken.zw, bit >= 64u);
            is_clear = !has_bit(select(pair.x, pair.y, bit % 64u >= 32u), bit);
            taken |= link.blocks_early;
        } else if !is_obstructed && all(awaited != vec2u(exit)) {
            awaited = vec2u(exit, awaited.x);
            queues[exit].pressure = max(queues[exit].pressure, queues[lane].wait);
        }

        let refusals = select(queues[lane].refusals + 1u, 0u, is_clear);
        queues[lane].refusals = refusals;
        queues[lane].run = select(0xffu, select(0u, min(queues[lane].run + 1u, 0xffu), is_clear), is_free);
        cars[car].answer = select(REFUSED, JUST_ADMITTED, is_clear);
        if is_clear {
            let last = queues[exit].last;
            cars[car].next_leader = select(NONE, last, is_in(last, cars[in_bounds(last)], exit));
            cars[car].next_lane = exit;
            cars[car].exit = read_lane(lane).length + link.length;
            // No tail of this car is read before the next step, which may take either.
            tails[car].next_lane = exit;
            tails[sizes.cars + car].next_lane = exit;
            queues[exit].last = car;
            queues[exit].pressure = 0u;
            queues[exit].booked += booking(size);
            queues[lane].departures += 1u;
            queues[lane].debt = queues[lane].debt * 3u / 4u;
        }
        if is_clear || (refusals % RETHINKING == 1u && (!is_free || refusals > PATIENCE)) {
            request_plan(car);
        }
        if askers <= 1u {
            break;
        }
    }
}
