// The built-in car's windows, lamps and trim, which are drawn and not modelled.

const GLASS = vec3(0.012, 0.022, 0.035);
const TRIM = vec3(0.018);
const HUB = vec3(0.5, 0.52, 0.55);
const HEADLAMP = vec3(1.0, 0.95, 0.75);

struct Finish {
    color: vec3f,
    roughness: f32,
    glow: vec3f,
}

// The share of a pixel, `blur` wide at `at`, that lies between `low` and `high`.
fn between(low: f32, high: f32, at: f32, blur: f32) -> f32 {
    return saturate((min(high, at + 0.5 * blur) - max(low, at - 0.5 * blur)) / blur);
}

fn coat(under: Finish, over: Finish, share: f32) -> Finish {
    let roughness = mix(under.roughness, over.roughness, share);
    return Finish(mix(under.color, over.color, share), roughness, mix(under.glow, over.glow, share));
}

fn matt(color: vec3f) -> Finish {
    return Finish(color, 0.85, vec3(0.0));
}

fn from_axle(car: Build, at: vec3f) -> f32 {
    let along = abs(at.zz - car.axles);
    return length(vec2(min(along.x, along.y), at.y - car.wheel));
}

fn paint_body(car: Build, paint: Finish, at: vec3f, normal: vec3f, blur: vec3f, lamps: u32) -> Finish {
    let x = abs(at.x);
    let span = car.belt - car.floor;
    let rise = (at.y - car.floor) / span;
    let rise_blur = blur.y / span;
    let arch = between(-1.0, 1.17 * car.wheel, from_axle(car, at), max(blur.y, blur.z)) * step(0.5, abs(normal.x));
    var finish = coat(paint, matt(TRIM), max(arch, between(-1.0, 0.16, rise, rise_blur)));

    // The lamps wrap round the corners, and show from above and from the side.
    let nose = between(car.end - mix(0.1, 0.04, car.bus), car.end + 1.0, at.z, blur.z);
    let tail = between(-car.end - 1.0, 0.05 - car.end, at.z, blur.z);
    let outer = between(0.23, 1.0, x, blur.x);
    let grille = nose * between(-0.19, 0.19, at.x, blur.x) * between(0.33, 0.56, rise, rise_blur);
    finish = coat(finish, matt(TRIM), grille);
    let headlamps = nose * outer * between(0.44, mix(0.72, 0.64, car.bus), rise, rise_blur);
    finish = coat(finish, Finish(0.3 * HEADLAMP, 0.3, HEADLAMP), headlamps);
    let plate = tail * between(-0.12, 0.12, at.x, blur.x) * between(0.32, 0.48, rise, rise_blur);
    finish = coat(finish, matt(HUB), plate);
    finish = coat(finish, matt(TRIM), tail * between(0.21, 1.0, x, blur.x) * between(0.52, 0.86, rise, rise_blur));
    let red = Finish(0.2 * BRAKE_LAMP, 0.3, BRAKE_LAMP * select(0.15, 1.0, (lamps & BRAKE) != 0u));
    finish = coat(finish, red, tail * outer * between(0.57, 0.81, rise, rise_blur));

    let corner = between(car.end - 0.16, car.end + 1.0, abs(at.z), blur.z) * between(0.33, 1.0, x, blur.x);
    let indicator = corner * between(0.44, 0.86, rise, rise_blur) * f32(indicates(lamps, at.x));
    return coat(finish, Finish(0.2 * INDICATOR, 0.3, INDICATOR), indicator);
}

fn paint_cabin(car: Build, paint: Finish, at: vec3f, normal: vec3f, blur: vec3f) -> Finish {
    let span = car.height - car.belt;
    let rise = (at.y - car.belt) / span;
    let rise_blur = blur.y / span;
    let ends = mix(car.base, car.roof, rise);
    let eaves = mix(0.85, 0.72, car.van);
    var glass: f32;
    if abs(normal.x) > abs(normal.z) {
        // A van has windows only in its doors, and a bus has a row of them.
        let pitch = mix(mix(0.5 * (car.base.y - car.base.x), 0.72, car.van), 0.56, car.bus);
        let rear = mix(ends.x + mix(0.13, 0.06, car.bus), car.base.y - pitch, car.van * (1.0 - car.bus));
        let from_pillar = (fract((car.base.y - at.z) / pitch + 0.5) - 0.5) * pitch;
        glass = between(rear, ends.y - 0.06, at.z, blur.z) * between(0.08, eaves, rise, rise_blur);
        glass *= 1.0 - between(-0.022, 0.022, from_pillar, blur.z);
    } else {
        let is_front = normal.z > 0.0;
        let edge = cabin_half_width(car, rise) - select(0.085, 0.035, is_front);
        let band = select(vec2(mix(0.2, 0.3, car.van), eaves), vec2(0.05, 0.87), is_front);
        glass = between(-edge, edge, at.x, blur.x) * between(band.x, band.y, rise, rise_blur);
    }
    return coat(paint, Finish(GLASS + 0.05 * rise * light.sky.rgb, 0.2, vec3(0.0)), glass);
}

@fragment
fn opaque(in: Fragment) -> @location(0) vec4f {
    let car = build(in.proportions.x, in.proportions.y);
    let normal = face_normal(in.position);
    let local_normal = face_normal(in.local);
    let blur = max(fwidth(in.local), vec3(1e-4));

    var finish = Finish(in.paint, 0.45, vec3(0.0));
    if in.piece == BODY {
        finish = paint_body(car, finish, in.local, local_normal, blur, in.lamps);
    } else if in.piece == CABIN {
        finish = paint_cabin(car, finish, in.local, local_normal, blur);
    } else {
        let hub = between(0.14 * car.wheel, 0.58 * car.wheel, from_axle(car, in.local), max(blur.y, blur.z));
        finish = coat(matt(1.5 * TRIM), matt(HUB), hub);
    }
    let surface = Surface(in.position, normal, normal, finish.color, 0.0, finish.roughness);
    return for_target(shade(surface) + finish.glow, 1.0);
}
