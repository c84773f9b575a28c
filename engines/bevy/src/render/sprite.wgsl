#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping
#endif

@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var page_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(perspective, centroid) covered_uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) @interpolate(flat) uv_bounds: vec4<f32>,
}

@vertex
fn vertex(
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) uv_bounds: vec4<f32>,
) -> Corner {
    return Corner(view.clip_from_world * vec4(position, 1.0), uv, uv, color, uv_bounds);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    // With multisampling a pixel's centre may lie outside the triangle, on another piece. A diced patch has no texel
    // to spare beyond its bounds, and a polygon has half a texel beyond its outline.
    let reach = 0.5 / vec2<f32>(textureDimensions(page));
    let uv = clamp(clamp(in.uv, in.covered_uv - reach, in.covered_uv + reach), in.uv_bounds.xy, in.uv_bounds.zw);
    var color = textureSampleGrad(page, page_sampler, uv, dpdx(in.uv), dpdy(in.uv));

#ifdef PREMULTIPLIED
    color = vec4(srgb_to_linear(saturate(color.rgb / max(color.a, 1e-4))), color.a);
#endif
    color *= in.color;

#ifdef TONEMAP_IN_SHADER
    color = tonemapping::tone_mapping(color, view.color_grading);
#endif
#ifdef SRGB_OUTPUT
    color = vec4(linear_to_srgb(color.rgb), color.a);
#endif
#ifdef OKLAB_OUTPUT
    color = vec4(linear_rgb_to_oklab(color.rgb), color.a);
#endif
    return color;
}
