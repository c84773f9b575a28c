// Drives cars round the blocks of a town. They only ever turn right, so none meets another.

@group(0) @binding(0) var<uniform> town: Town;
@group(0) @binding(1) var<storage, read_write> cars: array<Instance>;

const QUARTER = 1.5707963;
const PAINTS = array(
    vec3(0.85, 0.85, 0.83), vec3(0.42, 0.45, 0.48), vec3(0.04, 0.045, 0.06), vec3(0.62, 0.03, 0.025),
    vec3(0.03, 0.13, 0.5), vec3(0.9, 0.55, 0.02), vec3(0.03, 0.3, 0.2), vec3(0.12, 0.42, 0.7),
);

fn random(seed: u32) -> f32 {
    var bits = seed * 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return f32(bits >> 8u) / 16777216.0;
}

fn size_of(kind: f32, stretch: f32) -> vec3f {
    if kind < 0.05 {
        return vec3(2.5, 3.1, 11.0);
    }
    if kind < 0.2 {
        return vec3(2.0, 2.3, 5.4);
    }
    return vec3(1.8, 1.45, 4.0 + 0.8 * stretch);
}

@compute @workgroup_size(256)
fn drive(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= town.cars {
        return;
    }
    let ring = id.x / town.cars_a_lane;
    let block = ring / 2u;
    let center = (vec2f(vec2(block % town.side, block / town.side)) - f32(town.side / 2u)) * town.pitch;

    // A lane is a square with round corners, and each of its quarters a straight and a bend.
    let reach = 0.5 * town.pitch - town.lane_width * (0.5 + f32(ring % 2u));
    let straight = 0.5 * town.pitch - 3.4 * town.lane_width;
    let radius = reach - straight;
    let quarter = 2.0 * straight + QUARTER * radius;
    let speed = 7.0 + 6.0 * random(~ring);
    let slot = (f32(id.x % town.cars_a_lane) + 0.4 * random(4u * id.x)) / f32(town.cars_a_lane);
    let gone = 4.0 * fract(slot + random(ring) + town.seconds * speed / (4.0 * quarter));
    let along = fract(gone) * quarter;
    let bend = max(along - 2.0 * straight, 0.0) / radius;
    let at = vec2(straight + radius * cos(bend), min(along - straight, straight) + radius * sin(bend));
    let turn = floor(gone) * QUARTER;
    let place = center + at.x * vec2(cos(turn), sin(turn)) + at.y * vec2(-sin(turn), cos(turn));

    let size = size_of(random(4u * id.x + 1u), random(4u * id.x + 2u));
    var paints = PAINTS;
    let paint = paints[u32(8.0 * random(4u * id.x + 3u))];
    cars[id.x] = Instance(vec3(place.x, 0.0, place.y), -turn - bend, size, speed, vec4(paint, 1.0));
}
