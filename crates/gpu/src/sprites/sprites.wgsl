// Places a quad for each sprite, and shades it. `pipeline.rs` puts the shared structs and constants first.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> lights: array<Light, MAX_LIGHTS>;
@group(0) @binding(2) var<storage> instances: array<Instance>;
@group(0) @binding(3) var live: texture_2d_array<f32>;
@group(0) @binding(4) var live_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    // In pixels from the pivot.
    @location(0) local: vec2f,
    @location(1) @interpolate(flat) instance: u32,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Corner {
    let sprite = instances[instance];
    let local = select(sprite.bounds.xy, sprite.bounds.zw, vec2(corner % 2 == 1, corner >= 2));
    let from_center = (sprite.position - frame.center) + matrix(sprite.axes) * local;
    return Corner(vec4f(matrix(frame.axes) * from_center, 0, 1), local, instance);
}

@fragment
fn shade(in: Corner) -> @location(0) vec4f {
    let slopes = mat2x2f(dpdx(in.local), dpdy(in.local));
    let sprite = instances[in.instance];
    // With multisampling, a pixel on the quad's edge may have its centre outside.
    let local = clamp(in.local, sprite.bounds.xy, sprite.bounds.zw - 1 / STEPS);

    // The two pictures of a cross-fade are mixed here, and so are blended with what is behind as one.
    var color = vec4f();
    for (var side = u32(sprite.fade == 1); side <= u32(sprite.fade > 0); side++) {
        let is_next = side == 1;
        let point = local + select(sprite.pivot, sprite.next_pivot, is_next);
        var surface = Surface();
        if has(sprite.flags, LIVE) {
            surface.color = live_color(sprite, point, slopes);
        } else {
            let picture = select(sprite.picture, sprite.next_picture, is_next);
            surface = baked_surface(picture, point, slopes, sprite.flags);
        }
        color += select(1 - sprite.fade, sprite.fade, is_next) * shaded(sprite, surface, local);
    }
    return vec4f(color.rgb, select(color.a, 0, has(sprite.flags, ADDITIVE))) * saturate(sprite.tint.a);
}

fn live_color(sprite: Instance, point: vec2f, slopes: mat2x2f) -> vec4f {
    let per_pixel = sprite.region.zw / (sprite.bounds.zw - sprite.bounds.xy);
    let is_pixelated = has(sprite.flags, PIXELATED);
    let uv = sprite.region.xy + select(point, floor(point) + 0.5, is_pixelated) * per_pixel;
    let spread = select(per_pixel, vec2f(), is_pixelated);
    let sampled = textureSampleGrad(live, live_sampler, uv, sprite.picture, slopes[0] * spread, slopes[1] * spread);
    let color = premultiplied(sampled, sprite.flags);
    return select(color, vec4f(encoded(straight(color)) * color.a, color.a), frame.live_is_linear == 1);
}

// The premultiplied colour, in the space that the target blends in.
fn shaded(sprite: Instance, surface: Surface, local: vec2f) -> vec4f {
    let alpha = surface.color.a;
    let painted = straight(surface.color) * max(sprite.tint.rgb, vec3f());
    if !has(sprite.flags, LIT) {
        return vec4f(displayable(select(painted, decoded(painted), TARGET_IS_LINEAR)) * alpha, alpha);
    }
    // Emission may reach beyond the colour's outline, where it adds light and hides nothing.
    let cover = max(alpha, surface.emission.a);
    if cover == 0 {
        return vec4f();
    }
    let axes = matrix(sprite.axes);
    let reflected = decoded(painted) * light_at(sprite.position + axes * local, facing(surface.normal, axes));
    let light = (reflected * alpha + decoded(straight(surface.emission)) * surface.emission.a) / cover;
    return vec4f(displayable(select(encoded(light), light, TARGET_IS_LINEAR)) * cover, alpha);
}

// The normal in the world. A map's values are as drawn on the canvas, with green up, however the piece is stored.
fn facing(mapped: vec4f, axes: mat2x2f) -> vec3f {
    let drawn = (2 * mapped.rgb - mapped.a) * vec3f(1, -1, 1);
    // The inverse transpose, with the relief scaled by the mean of the two scales: stretching flattens a slope.
    let area = determinant(axes);
    let cofactors = mat2x2f(axes[1].y, -axes[1].x, -axes[0].y, axes[0].x);
    let slope = cofactors * drawn.xy * sign(area) * inverseSqrt(abs(area));
    // Where the map is clear or missing, only the last term is left.
    return normalize(vec3f(slope, drawn.z) + vec3f(0, 0, 1e-6));
}

fn light_at(point: vec2f, normal: vec3f) -> vec3f {
    var sum = frame.ambient;
    for (var index = 0u; index < frame.light_count; index++) {
        let light = lights[index];
        let toward = light.position - vec3f(point, 0);
        let nearness = saturate(1 - dot(toward.xy, toward.xy) / (light.reach * light.reach));
        sum += light.color.rgb * nearness * nearness * saturate(dot(normal, toward) / max(length(toward), 1e-6));
    }
    return max(sum, vec3f());
}

fn has(flags: u32, wanted: u32) -> bool {
    return (flags & wanted) == wanted;
}

fn matrix(columns: vec4f) -> mat2x2f {
    return mat2x2f(columns.xy, columns.zw);
}

fn premultiplied(color: vec4f, flags: u32) -> vec4f {
    return vec4f(color.rgb * select(color.a, 1, has(flags, PREMULTIPLIED)), color.a);
}

fn straight(color: vec4f) -> vec3f {
    return saturate(color.rgb / max(color.a, 1e-6));
}

fn displayable(color: vec3f) -> vec3f {
    return select(saturate(color), color, TARGET_IS_HDR);
}

fn decoded(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn encoded(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
