@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the level.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = 2.0 * vec2f(vec2(corner & 1u, corner >> 1u));
    return Fragment(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}
