// Makes the texels of a cell from a texture. `texels.rs` does the same on the CPU.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<uniform> crop: Crop;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn cell(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let inside = clamp(vec2i(at.xy) - crop.margin, vec2i(), crop.size - 1);
    let color = saturate(textureLoad(source, crop.corner + inside, 0));
    var rgb = select(color.rgb, color.rgb / max(color.a, 1e-6), crop.is_premultiplied != 0u);
    if crop.decodes != 0u {
        rgb = select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
    } else if crop.encodes != 0u {
        rgb = select(1.055 * pow(rgb, vec3f(1.0 / 2.4)) - 0.055, rgb * 12.92, rgb <= vec3f(0.0031308));
    } else if crop.is_premultiplied != 0u {
        return color;
    }
    return vec4f(rgb * color.a, color.a);
}

@fragment
fn halve(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let corner = 2 * vec2i(at.xy);
    let top = textureLoad(source, corner, 0) + textureLoad(source, corner + vec2i(1, 0), 0);
    let bottom = textureLoad(source, corner + vec2i(0, 1), 0) + textureLoad(source, corner + vec2i(1, 1), 0);
    return (top + bottom) / 4.0;
}
