@group(1) @binding(0) var<uniform> crowd: Roster;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage, read_write> lists: array<u32>;
@group(1) @binding(3) var<storage> details: array<Detail>;
// For each view, its near and its distant instances.
@group(1) @binding(4) var<storage, read_write> lengths: array<atomic<u32>>;
@group(1) @binding(5) var<storage, read_write> draws: array<Arguments>;

fn append(view: u32, is_distant: bool, instance: u32) {
    lists[list_entry(view, is_distant, atomicAdd(&lengths[2u * view + u32(is_distant)], 1u))] = instance;
}

fn reaches(plane: vec4f, center: vec4f, radius: f32) -> bool {
    return dot(plane, center) >= -radius * length(plane.xyz);
}

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= crowd.count || (crowd.kind != EVERY_KIND && details[id.x * crowd.has_details].kind != crowd.kind) {
        return;
    }
    let instance = instances[id.x];
    let radius = 0.5 * length(instance.size);
    if !(radius > 0.0 && all(instance.size >= vec3(0.0))) {
        return;
    }
    let center = vec4(instance.position - light.eye.xyz + vec3(0.0, 0.5 * instance.size.y, 0.0), 1.0);

    // Shadows take the camera's level of detail, so that a car fits its own.
    let rows = transpose(views[0].to_clip);
    let is_distant = radius * views[0].scale < crowd.distant_below * abs(dot(rows[3], center));
    if reaches(rows[3] + rows[0], center, radius) && reaches(rows[3] - rows[0], center, radius)
        && reaches(rows[3] + rows[1], center, radius) && reaches(rows[3] - rows[1], center, radius)
        && reaches(rows[2], center, radius) && reaches(rows[3] - rows[2], center, radius) {
        append(0u, is_distant, id.x);
    }

    for (var view = 1u; view < light.views && crowd.casts_shadows != 0u; view++) {
        let clip = views[view].to_clip * center;
        let edge = 1.0 + radius / views[view].half_width;
        // A shadow of less than two texels would only flicker.
        if max(abs(clip.x), abs(clip.y)) <= edge && clip.z <= edge && radius >= views[view].scale {
            append(view, is_distant, id.x);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn tally(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&draws) {
        draws[id.x].instance_count = atomicLoad(&lengths[draws[id.x].list]) * draws[id.x].copies;
    }
}
