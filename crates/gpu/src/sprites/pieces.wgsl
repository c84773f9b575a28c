// Reads a baked sprite at a point of its canvas. `shapes.rs` describes the tables.

@group(1) @binding(0) var colors: texture_2d_array<f32>;
@group(1) @binding(1) var normals: texture_2d_array<f32>;
@group(1) @binding(2) var emissions: texture_2d_array<f32>;
@group(1) @binding(3) var<storage> shapes: array<Shape>;
@group(1) @binding(4) var<storage> cells: array<u32>;
@group(1) @binding(5) var<storage> faces: array<Face>;

// What the maps say at a point, each multiplied by its alpha and in sRGB as stored.
struct Surface { color: vec4f, normal: vec4f, emission: vec4f }

fn baked_surface(picture: u32, canvas_point: vec2f, slopes: mat2x2f, flags: u32) -> Surface {
    var surface = Surface();
    let shape = shapes[picture];
    let point = round(canvas_point * STEPS) / STEPS;
    if !contains(shape.bounds, point) {
        return surface;
    }
    let place = vec2u((point - shape.bounds.xy) * shape.cells_a_pixel);
    let cell = shape.first_cell + place.y * shape.columns + place.x;
    let end = cells[cell + 1];
    // Pieces may overlap where one of them is clear, so the search goes on until something shows.
    for (var entry = next_cover(cells[cell], end, point); entry < end; entry = next_cover(entry + 1, end, point)) {
        surface = face_surface(faces[cells[entry]], point, slopes, flags);
        if surface.color.a + surface.emission.a > 0 {
            break;
        }
    }
    return surface;
}

// The first entry from `start` whose face covers the point, or `end`.
fn next_cover(start: u32, end: u32, point: vec2f) -> u32 {
    var entry = start;
    for (; entry < end; entry++) {
        let face = &faces[cells[entry]];
        if contains(face.bounds, point) {
            // The slack is more than the rounding, so no point falls between two triangles.
            let inward = vec3f(point, 1) * mat3x3f(face.side_a, face.side_b, face.side_c);
            if all(inward >= vec3f(-0.5 / STEPS)) {
                break;
            }
        }
    }
    return entry;
}

fn contains(bounds: vec4f, point: vec2f) -> bool {
    return all(point >= bounds.xy) && all(point < bounds.zw);
}

fn face_surface(face: Face, point: vec2f, slopes: mat2x2f, flags: u32) -> Surface {
    // Half a step keeps the nearest texel the same when a piece is stored turned or mirrored.
    let within = point - face.bounds.xy + select(0.0, 0.5 / STEPS, has(flags, PIXELATED));
    let at = face.origin + within.x * face.across + within.y * face.down;
    let strides = mat2x2f(face.across, face.down) * slopes;
    let level = log2(max(max(length(strides[0]), length(strides[1])), 1));
    var surface = Surface();
    surface.color = filtered(colors, face, at, level, flags);
    if has(flags, LIT | HAS_NORMALS) {
        surface.normal = filtered(normals, face, at, level, flags & ~PREMULTIPLIED);
        if has(flags, NORMALS_LACK_Z) {
            let slant = 2 * surface.normal.xy - 1;
            surface.normal.z = 0.5 + 0.5 * sqrt(saturate(1 - dot(slant, slant)));
        }
    }
    if has(flags, LIT | HAS_EMISSION) {
        surface.emission = filtered(emissions, face, at, level, flags);
    }
    return surface;
}

// A sampler would let clear texels' colours in, and read past the page's edge into its neighbour in the layer.
fn filtered(map: texture_2d_array<f32>, face: Face, at: vec2f, wanted_level: f32, flags: u32) -> vec4f {
    if has(flags, PIXELATED) {
        return texel(map, face, vec2i(floor(at)), 0, flags);
    }
    let level = min(wanted_level, f32(textureNumLevels(map) - 1));
    let finer = bilinear(map, face, at, u32(level), flags);
    if fract(level) == 0 {
        return finer;
    }
    return mix(finer, bilinear(map, face, at, u32(level) + 1, flags), fract(level));
}

fn bilinear(map: texture_2d_array<f32>, face: Face, at: vec2f, level: u32, flags: u32) -> vec4f {
    let on_level = at / f32(1u << level) - 0.5;
    let first = vec2i(floor(on_level));
    let share = on_level - floor(on_level);
    let top_left = texel(map, face, first, level, flags);
    let top_right = texel(map, face, first + vec2i(1, 0), level, flags);
    let bottom_left = texel(map, face, first + vec2i(0, 1), level, flags);
    let bottom_right = texel(map, face, first + 1, level, flags);
    return mix(mix(top_left, top_right, share.x), mix(bottom_left, bottom_right, share.x), share.y);
}

fn texel(map: texture_2d_array<f32>, face: Face, on_page: vec2i, level: u32, flags: u32) -> vec4f {
    let page = face.page >> vec4u(level);
    return premultiplied(textureLoad(map, clamp(page.xy + on_page, page.xy, page.zw), face.layer, level), flags);
}
