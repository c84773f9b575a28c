// Draws one part of a model, wherever `place` puts it.

@group(2) @binding(0) var<uniform> part: Copies;
@group(2) @binding(1) var<storage> matrices: array<mat4x4f>;

@group(3) @binding(0) var<uniform> material: Factors;
@group(3) @binding(1) var<uniform> slots: array<Slot, 4>;
@group(3) @binding(2) var color_map: texture_2d<f32>;
@group(3) @binding(3) var color_sampler: sampler;
@group(3) @binding(4) var normal_map: texture_2d<f32>;
@group(3) @binding(5) var normal_sampler: sampler;
@group(3) @binding(6) var emission_map: texture_2d<f32>;
@group(3) @binding(7) var emission_sampler: sampler;
// Roughness and metalness, or MToon's shade.
@group(3) @binding(8) var finish_map: texture_2d<f32>;
@group(3) @binding(9) var finish_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) uv01: vec4f,
    @location(5) uv23: vec4f,
}

struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) uv01: vec4f,
    @location(5) uv23: vec4f,
    @location(6) @interpolate(flat) tint: vec4f,
    @location(7) @interpolate(flat) is_surface: u32,
    @location(8) in_box: vec3f,
    @location(9) @interpolate(flat) lamps: u32,
}

@vertex
fn vertex(in: Vertex, @builtin(instance_index) index: u32) -> Fragment {
    let placed = place(index / part.count);
    let matrix = matrices[part.first + index % part.count];
    let local = matrix * vec4(in.position, 1.0);
    let position = placed.origin + placed.axes * local.xyz;

    let axes = placed.axes * axes_of(matrix);
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let normal = unit(cofactors * in.normal) * handedness;
    let tangent = vec4(unit(axes * in.tangent.xyz), in.tangent.w * handedness);
    let clip = to_clip(position);
    return Fragment(
        clip, position, normal, tangent, in.color, in.uv01, in.uv23, placed.tint, part.is_surface, in_unit_box(local), placed.lamps,
    );
}

fn uv_for(slot: Slot, in: Fragment) -> vec2f {
    let pair = select(in.uv01, in.uv23, slot.uv_set >= 2u);
    let uv = vec3(select(pair.xy, pair.zw, (slot.uv_set & 1u) != 0u), 1.0);
    return vec2(dot(slot.to_u, uv), dot(slot.to_v, uv));
}

fn texel(map: texture_2d<f32>, filtering: sampler, slot: u32, in: Fragment) -> vec4f {
    if slots[slot].is_used == 0u {
        return vec4(1.0);
    }
    return textureSample(map, filtering, uv_for(slots[slot], in));
}

fn base_color(in: Fragment) -> vec4f {
    return material.color * in.color * texel(color_map, color_sampler, 0u, in);
}

// Applies the normal map to the normal of a front face.
fn bent(normal: vec3f, in: Fragment) -> vec3f {
    if slots[1].is_used == 0u {
        return normal;
    }
    // Without stored tangents, the way that U and V run across the pixel gives them.
    let uv = uv_for(slots[1], in);
    let across = dpdx(uv);
    let down = dpdy(uv);
    let turn = sign(across.x * down.y - across.y * down.x);
    let along_u = (dpdx(in.position) * down.y - dpdy(in.position) * across.y) * turn;
    let along_v = (dpdy(in.position) * across.x - dpdx(in.position) * down.x) * turn;
    let derived = vec4(unit(along_u), -sign(dot(cross(normal, unit(along_u)), along_v)));

    let given = select(derived, in.tangent, in.tangent.w != 0.0);
    let tangent = unit(given.xyz - normal * dot(normal, given.xyz));
    let bitangent = cross(normal, tangent) * sign(given.w);
    let stored = texel(normal_map, normal_sampler, 1u, in).xyz * 2.0 - 1.0;
    return unit((tangent * stored.x + bitangent * stored.y) * material.normal_scale + normal * stored.z);
}

// Stands in for MToon: the lit colour and the shade colour meet at a soft edge, under even light.
fn toon(surface: Surface, shade_color: vec3f) -> vec3f {
    let facing = smoothstep(-0.05, 0.25, dot(surface.normal, light.to_sun));
    let lit = facing * sunlit(surface.position, surface.smooth_normal);
    let sky = sky_light(vec3(0.0));
    return surface.color * sky + light.sun * mix(0.45 * shade_color, 0.8 * surface.color, lit);
}

// The light of a vehicle's lamps. A model with no material for a lamp has it at the corners of its box.
fn lamp_light(in: Fragment) -> vec3f {
    let at = in.in_box;
    let is_low_at_an_end = abs(at.z) > 0.44 && at.y > 0.36 && at.y < 0.52;
    let is_indicator = has_role(IS_INDICATOR) || (has_role(LACKS_INDICATORS) && is_low_at_an_end && abs(at.x) > 0.36);
    let is_brake_lamp = has_role(IS_BRAKE_LAMP) || (has_role(LACKS_BRAKE_LAMPS) && is_low_at_an_end && abs(at.x) > 0.22);
    if is_indicator && indicates(in.lamps, at.x) {
        return INDICATOR;
    }
    return BRAKE_LAMP * f32(is_brake_lamp && at.z < 0.0 && (in.lamps & BRAKE) != 0u);
}

fn has_role(role: u32) -> bool {
    return (material.roles & role) != 0u;
}

fn radiance(in: Fragment, base: vec3f, is_front: bool) -> vec3f {
    let tint = select(in.tint.rgb, vec3(1.0), has_role(IS_UNTINTED));
    let color = base * tint;
    if material.shading == UNLIT {
        return color + lamp_light(in);
    }
    let side = select(-1.0, 1.0, is_front || in.is_surface == 0u);
    let has_normal = dot(in.normal, in.normal) > 0.0;
    let front = select(face_normal(in.position) * side, unit(in.normal), has_normal);
    let normal = bent(front, in) * side;
    let emission = material.emission * texel(emission_map, emission_sampler, 2u, in).rgb * tint + lamp_light(in);
    let finish = material.finish * texel(finish_map, finish_sampler, 3u, in).rgb;

    let surface = Surface(in.position, front * side, normal, color, finish.b, finish.g);
    // As glTF advises, points and lines with no normals are not lit.
    if !has_normal && in.is_surface == 0u {
        return color + emission;
    }
    if material.shading == TOON {
        return toon(surface, finish * in.color.rgb * tint) + emission;
    }
    return shade(surface) + emission;
}

@fragment
fn opaque(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return for_target(radiance(in, base_color(in).rgb, is_front), 1.0);
}

@fragment
fn masked(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    let color = radiance(in, base.rgb, is_front);
    if base.a < material.cutoff {
        discard;
    }
    return for_target(color, 1.0);
}

@fragment
fn blended(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    let color = radiance(in, base.rgb, is_front);
    let alpha = saturate(base.a * in.tint.a);
    // Some blended materials write depth, and their clear texels must not.
    if alpha == 0.0 {
        discard;
    }
    return for_target(color, alpha);
}

@fragment
fn masked_shadow(in: Fragment) {
    if base_color(in).a < material.cutoff {
        discard;
    }
}
