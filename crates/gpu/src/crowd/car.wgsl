// The built-in car's shape. It is measured in widths, from the middle of its footprint, and faces +Z.

const BODY = 0u;
const CABIN = 1u;
const FIRST_WHEEL = 2u;

// A tall car becomes a van, and a long van a bus.
struct Build {
    height: f32,
    // Half the length.
    end: f32,
    van: f32,
    bus: f32,
    wheel: f32,
    // Where the axles are, rear and front.
    axles: vec2f,
    floor: f32,
    // Where the body ends and the cabin begins.
    belt: f32,
    // The cabin's rear and front at the belt, and at the roof.
    base: vec2f,
    roof: vec2f,
}

fn build(height: f32, length: f32) -> Build {
    var car: Build;
    car.height = height;
    car.end = 0.5 * length;
    car.van = smoothstep(0.88, 1.08, height);
    car.bus = car.van * smoothstep(3.1, 3.7, length);
    car.wheel = min(0.185, min(0.23 * height, 0.1 * length));
    car.axles = length * mix(vec2(-0.3, 0.31), vec2(-0.24, 0.3), car.bus);
    car.floor = 0.62 * car.wheel;
    car.belt = height * mix(mix(0.62, 0.54, car.van), 0.42, car.bus);
    let boot = mix(0.12, 0.003, car.van);
    let bonnet = mix(mix(0.26, 0.15, car.van), 0.002, car.bus);
    car.base = length * vec2(boot - 0.5, 0.5 - bonnet);
    let rake = vec2(mix(1.15, 0.08, car.van), -mix(mix(1.45, 0.75, car.van), 0.14, car.bus));
    car.roof = car.base + rake * min(height - car.belt, 0.2 * length);
    return car;
}

// A cross-section of the body, from the tail to the nose. Its corners run from the right sill over the top.
fn body_point(car: Build, ring: u32, corner: u32) -> vec3f {
    let is_front = ring >= 3u;
    // 0 under the cabin, 1 near the end of the car and 2 at it.
    let outward = select(2u - ring, ring - 3u, is_front);
    let roundness = 1.0 - select(car.van, car.bus, is_front);
    let cabin = select(-car.base.x, car.base.y, is_front);
    let along = vec3(cabin, mix(cabin, car.end, select(0.72, 0.82, is_front)), car.end)[outward];
    let drop = select(vec3(0.0, 0.02, 0.1), vec3(0.0, 0.1, 0.24), is_front)[outward] * roundness;
    let half_width = 0.485 - vec3(0.0, 0.012, 0.075)[outward] * roundness;

    let level = min(corner, 5u - corner);
    let top = car.belt * (1.0 - drop);
    let sill = car.floor * (1.0 + vec3(0.0, 0.1, 0.35)[outward] * roundness);
    let x = half_width - vec3(0.012, 0.0, mix(0.04, 0.008, car.van))[level];
    let y = vec3(sill, mix(sill, top, 0.8), top)[level];
    return vec3(select(-x, x, corner < 3u), y, select(-along, along, is_front));
}

fn cabin_half_width(car: Build, rise: f32) -> f32 {
    return mix(mix(0.445, 0.477, car.van), mix(0.35, mix(0.425, 0.46, car.bus), car.van), rise);
}

// The rings are the belt, the eaves and the roof.
fn cabin_point(car: Build, ring: u32, corner: u32) -> vec3f {
    let rise = vec3(0.0, 0.92, 1.0)[ring];
    let inset = select(0.0, 0.05, ring == 2u);
    let ends = mix(car.base, car.roof, rise) + vec2(inset, -inset);
    let x = cabin_half_width(car, rise) - inset;
    let is_positive = corner == 1u || corner == 2u;
    return vec3(select(-x, x, is_positive), mix(car.belt, car.height, rise), select(ends.x, ends.y, corner < 2u));
}

fn wheel_point(car: Build, wheel: u32, ring: u32, corner: u32) -> vec3f {
    let angle = 6.2831853 * f32(corner) / f32(WHEEL_SIDES) - 3.1415927;
    let x = select(-0.5, 0.37, (wheel & 1u) != 0u) + 0.13 * f32(ring);
    return vec3(x, car.wheel * (1.0 + cos(angle)), car.axles[wheel >> 1u] + car.wheel * sin(angle));
}

// The body of a distant car, which has no wheels.
fn block_point(car: Build, ring: u32, corner: u32) -> vec3f {
    let y = select(0.5 * car.floor, car.belt, corner == 1u || corner == 2u);
    return vec3(select(-0.485, 0.485, corner < 2u), y, select(-car.end, car.end, ring == 1u));
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) local: vec3f,
    @location(2) @interpolate(flat) paint: vec3f,
    // The height and the length.
    @location(3) @interpolate(flat) proportions: vec2f,
    @location(4) @interpolate(flat) piece: u32,
    @location(5) @interpolate(flat) lamps: u32,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) index: u32) -> Fragment {
    let corner = extractBits(number, 0u, CORNER_BITS);
    let ring = extractBits(number, CORNER_BITS, RING_BITS);
    var piece = number >> (CORNER_BITS + RING_BITS);
    let is_distant = piece >= FIRST_DISTANT;
    piece -= select(0u, FIRST_DISTANT, is_distant);

    let own = member(index, is_distant);
    let instance = own.instance;
    let size = max(instance.size, vec3(1e-3 * length(instance.size)));
    let proportions = size.yz / size.x;
    let car = build(proportions.x, proportions.y);
    var local: vec3f;
    if piece == CABIN {
        local = cabin_point(car, select(ring, 2u * ring, is_distant), corner);
    } else if is_distant {
        local = block_point(car, ring, corner);
    } else if piece == BODY {
        local = body_point(car, ring, corner);
    } else {
        local = wheel_point(car, piece - FIRST_WHEEL, ring, corner);
    }
    let position = instance.position - light.eye.xyz + own.turn * (local * size.x);
    return Fragment(to_clip(position), position, local, instance.color.rgb, proportions, piece, own.lamps);
}
