@group(1) @binding(0) var<uniform> placement: mat4x4f;

fn place(member: u32) -> Placed {
    return Placed(axes_of(placement), placement[3].xyz - light.eye.xyz, vec4(1.0), 0u);
}

// Only the lamps of a crowd's members need it.
fn in_unit_box(point: vec4f) -> vec3f {
    return vec3(0.0);
}
