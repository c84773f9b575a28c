@group(1) @binding(0) var<uniform> placement: mat4x4f;

fn place(member: u32) -> Placed {
    return Placed(axes_of(placement), placement[3].xyz - light.eye.xyz, vec4(1.0));
}
