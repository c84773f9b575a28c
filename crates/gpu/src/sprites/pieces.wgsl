// Reads a baked sprite at a point of its canvas. `shapes.rs` describes the tables.

@group(1) @binding(0) var colors: texture_2d_array<f32>;
@group(1) @binding(1) var normals: texture_2d_array<f32>;
@group(1) @binding(2) var emissions: texture_2d_array<f32>;
@group(1) @binding(3) var<storage> shapes: array<Shape>;
@group(1) @binding(4) var<storage> cells: array<u32>;
@group(1) @binding(5) var<storage> faces: array<Face>;

// What the maps say at a point, each multiplied by its alpha and in sRGB as stored.
struct Surface { color: vec4f, normal: vec4f, emission: vec4f }

fn baked_surface(picture: u32, canvas_point: vec2f, flags: u32) -> Surface {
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
        surface = face_surface(faces[cells[entry]], point, flags);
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

fn face_surface(face: Face, point: vec2f, flags: u32) -> Surface {
    // Half a step keeps the nearest texel the same when a piece is stored turned or mirrored.
    let within = point - face.bounds.xy + select(0.0, 0.5 / STEPS, has(flags, PIXELATED));
    let at = face.origin + within.x * face.across + within.y * face.down;
    var surface = Surface();
    surface.color = filtered(colors, face, at, flags);
    if has(flags, LIT | HAS_NORMALS) {
        surface.normal = filtered(normals, face, at, flags & ~PREMULTIPLIED);
    }
    if has(flags, LIT | HAS_EMISSION) {
        surface.emission = filtered(emissions, face, at, flags);
    }
    return surface;
}

// A sampler would let clear texels' colours in, and read past the page's edge into its neighbour in the layer.
fn filtered(map: texture_2d_array<f32>, face: Face, at: vec2f, flags: u32) -> vec4f {
    if has(flags, PIXELATED) {
        return texel(map, face, vec2i(floor(at)), flags);
    }
    let corner = floor(at - 0.5);
    let share = at - 0.5 - corner;
    let first = vec2i(corner);
    let top = mix(texel(map, face, first, flags), texel(map, face, first + vec2i(1, 0), flags), share.x);
    let bottom = mix(texel(map, face, first + vec2i(0, 1), flags), texel(map, face, first + 1, flags), share.x);
    return mix(top, bottom, share.y);
}

fn texel(map: texture_2d_array<f32>, face: Face, on_page: vec2i, flags: u32) -> vec4f {
    let place = clamp(face.page.xy + on_page, face.page.xy, face.page.zw);
    return premultiplied(textureLoad(map, place, face.layer, 0), flags);
}
