// Positions in these shaders are relative to the camera's eye.

@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var<uniform> views: array<View, VIEWS>;
@group(0) @binding(2) var<uniform> current_view: u32;

// Where a model, or one member of a crowd, stands.
struct Placed {
    axes: mat3x3f,
    origin: vec3f,
    tint: vec4f,
    lamps: u32,
}

const BRAKE_LAMP = vec3(1.0, 0.012, 0.008);
const INDICATOR = vec3(1.0, 0.42, 0.01);

// Whether the indicator on this side is lit. A vehicle faces +Z, so +X is on its left.
fn indicates(lamps: u32, x: f32) -> bool {
    return (lamps & select(RIGHT, LEFT, x > 0.0)) != 0u;
}

fn to_clip(position: vec3f) -> vec4f {
    var clip = views[current_view].to_clip * vec4(position, 1.0);
    // What is nearer to the sun than a cascade still casts into it.
    if current_view > 0u {
        clip.z = max(clip.z, 0.0);
    }
    return clip;
}

fn axes_of(matrix: mat4x4f) -> mat3x3f {
    return mat3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

// Like `normalize`, but zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}
