@group(1) @binding(0) var<uniform> crowd: Roster;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> lists: array<u32>;

// One of the instances that culling left for the view being drawn.
fn member(index: u32, is_distant: bool) -> Instance {
    return instances[lists[list_entry(current_view, is_distant, index)]];
}

fn turned(heading: f32) -> mat3x3f {
    // GPUs promise accurate sines only within half a turn of zero.
    let angle = heading - 6.2831853 * round(heading / 6.2831853);
    let ahead = vec3(sin(angle), 0.0, cos(angle));
    return mat3x3(vec3(ahead.z, 0.0, -ahead.x), vec3(0.0, 1.0, 0.0), ahead);
}

fn place(index: u32) -> Placed {
    let instance = member(index, false);
    let turn = turned(instance.heading);
    // A side of exactly zero would take the normals with it.
    let size = max(instance.size, vec3(1e-4 * length(instance.size)));
    let axes = mat3x3(turn[0] * size.x, turn[1] * size.y, turn[2] * size.z);
    let origin = instance.position - light.eye.xyz + axes * crowd.fit[3].xyz;
    return Placed(axes * axes_of(crowd.fit), origin, instance.color);
}
