@group(0) @binding(3) var shadow_map: texture_depth_2d_array;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;

struct Surface {
    position: vec3f,
    // The normal before any normal map.
    smooth_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
}

// The normal of the triangle being drawn, on the side that the camera sees.
fn face_normal(position: vec3f) -> vec3f {
    return unit(cross(unit(dpdy(position)), unit(dpdx(position))));
}

// How much of the sun a point sees, in the finest cascade that holds it.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    var chosen = 0u;
    var point = vec3(0.0);
    for (var view = light.views - 1u; view > 0u; view--) {
        // A step off the surface keeps it from shadowing itself.
        let lifted = position + (normal + 0.5 * light.to_sun) * views[view].scale;
        let clip = (views[view].to_clip * vec4(lifted, 1.0)).xyz;
        if all(abs(clip) < vec3(0.995, 0.995, 1.0)) {
            chosen = view;
            point = clip;
        }
    }
    if chosen == 0u {
        return 1.0;
    }
    let uv = point.xy * vec2(0.5, -0.5) + 0.5;
    let reach = 0.25 * views[chosen].scale / views[chosen].half_width;
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let corner = vec2f(vec2(tap & 1u, tap >> 1u)) * 2.0 - 1.0;
        lit += 0.25 * textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach * corner, chosen - 1u, point.z);
    }
    let fade = smoothstep(0.85, 0.995, max(abs(point.x), abs(point.y)));
    return mix(lit, 1.0, select(0.0, fade, chosen == VIEWS - 1u));
}

fn sky_light(direction: vec3f) -> vec3f {
    return mix(light.ground.rgb, light.sky.rgb, 0.5 + 0.5 * direction.y);
}

// Lambert with a GGX highlight, under the sun and a sky of two colours.
fn shade(surface: Surface) -> vec3f {
    let normal = surface.normal;
    let to_eye = -unit(surface.position);
    let halfway = unit(to_eye + light.to_sun);
    let sun = light.sun * saturate(dot(normal, light.to_sun)) * sunlit(surface.position, surface.smooth_normal);

    let spread = pow(clamp(surface.roughness, 0.15, 1.0), 4.0);
    let aligned = saturate(dot(normal, halfway));
    let slope = aligned * aligned * (spread - 1.0) + 1.0;
    let grazing = max(dot(light.to_sun, halfway), 0.3);
    let highlight = spread / (4.0 * slope * slope * grazing * grazing);

    let reflectance = mix(vec3(0.04), surface.color, surface.metallic);
    let gloss = 1.0 - saturate(surface.roughness);
    let fresnel = mix(reflectance, vec3(1.0), gloss * gloss * pow(1.0 - saturate(dot(normal, to_eye)), 5.0));
    // Rough metal scatters much as paint does, and glTF's default material is rough metal.
    let diffuse = surface.color * (1.0 - surface.metallic * mix(0.5, 1.0, gloss));
    let mirrored = sky_light(reflect(-to_eye, normal)) * mix(0.5, 1.5, gloss);
    return diffuse * (sun + sky_light(normal)) + reflectance * highlight * sun + fresnel * mirrored;
}

fn for_target(color: vec3f, alpha: f32) -> vec4f {
    let linear = saturate(color);
    let encoded = select(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3(0.0031308));
    return vec4(select(color, encoded, light.encodes != 0u), alpha);
}
