@group(1) @binding(0) var<uniform> crowd: Roster;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> lists: array<u32>;
@group(1) @binding(3) var<storage> details: array<Detail>;

// Below this speed, in metres a second, an instance with no detail has its brake lamps on.
const CRAWL = 0.5;

struct Member {
    instance: Instance,
    turn: mat3x3f,
    lamps: u32,
}

// One of the instances that culling left for the view being drawn.
fn member(index: u32, is_distant: bool) -> Member {
    let number = lists[list_entry(current_view, is_distant, index)];
    let instance = instances[number];
    var detail = Detail(0.0, select(0u, BRAKE, abs(instance.speed) < CRAWL), 0u);
    if crowd.has_details != 0u {
        detail = details[number];
    }
    return Member(instance, turned(instance.heading, detail.pitch), detail.lamps);
}

fn turned(heading: f32, pitch: f32) -> mat3x3f {
    // GPUs promise accurate sines only within half a turn of zero.
    let angle = heading - 6.2831853 * round(heading / 6.2831853);
    let level = vec3(sin(angle), 0.0, cos(angle));
    let up = vec3(0.0, 1.0, 0.0);
    let rise = vec2(cos(pitch), sin(pitch));
    return mat3x3(vec3(level.z, 0.0, -level.x), rise.x * up - rise.y * level, rise.x * level + rise.y * up);
}

fn place(index: u32) -> Placed {
    let own = member(index, false);
    // A side of exactly zero would take the normals with it.
    let size = max(own.instance.size, vec3(1e-4 * length(own.instance.size)));
    let axes = mat3x3(own.turn[0] * size.x, own.turn[1] * size.y, own.turn[2] * size.z);
    let origin = own.instance.position - light.eye.xyz + axes * crowd.fit[3].xyz;
    return Placed(axes * axes_of(crowd.fit), origin, own.instance.color, own.lamps);
}

// Where a point of the shape lies in a box of size 1 that stands on the origin.
fn in_unit_box(point: vec4f) -> vec3f {
    return (crowd.fit * point).xyz;
}
