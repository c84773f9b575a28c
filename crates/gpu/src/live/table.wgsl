// Where a point of an image lies in the atlas. For a stale handle, `found` is false and the rest is 0.
struct LivePoint {
    uv: vec2f,
    layer: u32,
    found: bool,
}

// `id` is the handle's. `uv` runs from 0 to 1 across the image, and is clamped to that.
fn live_locate(id: vec2u, uv: vec2f) -> LivePoint {
    let slots = arrayLength(&live_table);
    let entry = live_table[min(id.x, slots - 1u)];
    if id.x >= slots || id.y == 0u || id.y != entry.generation {
        return LivePoint();
    }
    return LivePoint(entry.offset + entry.scale * saturate(uv), entry.layer, true);
}

// The image's premultiplied colour at `uv`, or clear for a stale handle. For fragment shaders.
fn live_sample(atlas: texture_2d_array<f32>, filtering: sampler, id: vec2u, uv: vec2f) -> vec4f {
    // The slopes come from the image's own coordinates, so the level is right where two images meet.
    let scale = live_table[min(id.x, arrayLength(&live_table) - 1u)].scale;
    let place = live_locate(id, uv);
    let color = textureSampleGrad(atlas, filtering, place.uv, place.layer, dpdx(uv) * scale, dpdy(uv) * scale);
    return select(vec4f(), color, place.found);
}
