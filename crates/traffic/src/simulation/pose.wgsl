// From distances along lanes to places in the world, where the map's x and y are x and -z.

@group(0) @binding(0) var<storage> lanes: array<Lane>;
@group(0) @binding(1) var<storage> links: array<Link>;
@group(0) @binding(2) var<storage> waypoints: array<Waypoint>;
// How far back into the last step to look, from 0 to 1.
@group(0) @binding(3) var<storage> lag: f32;
@group(0) @binding(4) var<storage, read_write> cars: array<Car>;
@group(0) @binding(5) var<storage, read_write> instances: array<Instance>;

// The map's x and y, the height and the level.
fn locate(car: u32, along: f32) -> vec4f {
    let lane = cars[car].lane;
    var points = lanes[lane].points;
    var origin = vec2f();
    var left = along;
    var link = NONE;
    if along < 0.0 && cars[car].last_link != NONE {
        link = cars[car].last_link;
        left += links[link].length;
    } else if along > lanes[lane].length && cars[car].link != NONE {
        link = cars[car].link;
        left -= lanes[lane].length;
        if left > links[link].length {
            left -= links[link].length;
            points = lanes[links[link].to_lane].points;
            link = NONE;
        }
    }
    if link != NONE {
        points = links[link].points;
        origin = links[link].origin;
    }

    var low = points.x;
    var high = points.y - 1u;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_past = waypoints[middle].distance <= left;
        low = select(low, middle, is_past);
        high = select(middle, high, is_past);
    }
    let a = waypoints[low];
    let b = waypoints[high];
    let share = (left - a.distance) / max(b.distance - a.distance, 1e-4);
    let start = vec3f(a.x, a.y, a.height);
    return vec4f(vec3f(origin, 0.0) + start + share * (vec3f(b.x, b.y, b.height) - start), a.level);
}

@compute @workgroup_size(WORKGROUP)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let car = id.x;
    if car >= CARS {
        return;
    }
    let size = cars[car].length;
    let middle = cars[car].front - lag * cars[car].moved - 0.5 * size;
    let fore = locate(car, middle + AXLE * size);
    let aft = locate(car, middle - AXLE * size);
    let centre = 0.5 * (fore + aft);
    instances[car].position = vec3f(centre.x, centre.z, -centre.y);
    instances[car].heading = atan2(fore.x - aft.x, aft.y - fore.y);
    instances[car].speed = cars[car].speed;
    cars[car].level = fore.w;
}
