//! Lights against the geometry of the surface that a normal map describes.

use std::path::Path;

use glam::{Affine2, Vec2, Vec3, Vec4};
use marquetry_compiler::Mode;
use marquetry_gpu::sprites::{PointLight, Sprite, SpriteAtlas, SpriteCamera, SpriteList};
use marquetry_pixels::Image;

use crate::{GPU, sprites_kit::*};

const GREY: u8 = 200;

/// A grey sprite of 40 x 30 with the slopes of a dome, which glows red left of x = 10.
fn dome(mirrored: bool, turns: u8) -> (SpriteAtlas, Image) {
    let normals = Image::from_fn(40, 30, |x, y| {
        let normal = Vec3::new(x as f32 - 20.0, 15.0 - y as f32, 18.0).normalize();
        (normal.extend(1.0) * 127.5 + 127.5).to_array().map(|level| level.round() as u8)
    });
    let color = Image::from_fn(40, 30, |_, _| [GREY, GREY, GREY, 255]);
    let emission = Image::from_fn(40, 30, |x, _| [100, 0, 0, if x < 10 { 255 } else { 0 }]);
    let stored = [("color", &color), ("normal", &normals), ("emission", &emission)]
        .map(|(map, image)| (map, if mirrored { image.mirrored() } else { image.clone() }.turned(turns)));
    let manifest = one_piece([40, 30], &["normal", "emission"], mirrored, turns);
    let image = |file: &str| stored.iter().find(|(map, _)| *map == file).map(|(_, image)| image);
    (SpriteAtlas::from_images(&GPU.device, &GPU.queue, &manifest, image).unwrap(), normals)
}

fn lit_by(light: PointLight, point: Vec2, normal: Vec3) -> Vec3 {
    let toward = (Vec2::from(light.position) - point).extend(light.height);
    let falloff = (1.0 - toward.truncate().length_squared() / light.reach.powi(2)).max(0.0).powi(2);
    Vec3::from(light.color) * falloff * normal.dot(toward.normalize()).max(0.0)
}

#[test]
fn light_falls_rightly_however_a_sprite_is_placed_or_stored() {
    let lights = [
        PointLight::new([20.0, 10.0], 200.0, [0.9, 0.5, 0.1]),
        PointLight::new([120.0, 80.0], 70.0, [0.0, 0.4, 0.9]).with_height(30.0),
    ];
    let placements = [
        ([2.0, 2.0], [false, false], 0.0),
        ([2.0, 2.0], [true, false], 0.0),
        ([2.0, 2.0], [false, true], 2.2),
        ([3.0, 1.2], [true, true], -0.7),
        ([-1.0, 3.0], [false, false], 1.0),
    ];
    let mut easels = [PLAIN, SRGB].map(Easel::new);
    for (mirrored, turns) in [(false, 0), (false, 1), (true, 0), (true, 3)] {
        let (atlas, normals) = dome(mirrored, turns);
        for (case, (scale, [flip_x, flip_y], angle)) in placements.into_iter().enumerate() {
            let sprite = atlas.sprite("s").unwrap().pixelated().anchored([0.5, 0.5]).at([70.0, 70.0]);
            let mut list = SpriteList::new(SpriteCamera::new([140, 140]));
            list.push(sprite.scaled(scale).flipped_x(flip_x).flipped_y(flip_y).rotated(angle));
            list.set_ambient([0.05; 3]);
            lights.into_iter().for_each(|light| list.add_light(light));
            let drawn = easels[case % 2].draw([140, 140], &list);

            let signed = Vec2::from(scale) * Vec2::from([flip_x, flip_y].map(|flip| if flip { -1.0 } else { 1.0 }));
            let to_world = Affine2::from_scale_angle_translation(signed, angle, Vec2::splat(70.0));
            assert_shows(&drawn, 1.5, &format!("{case}, {mirrored}, {turns}"), |point| {
                let at = to_world.inverse().transform_point2(point) + Vec2::new(20.0, 15.0);
                if at.cmplt(Vec2::splat(-0.02)).any() || at.cmpgt(Vec2::new(40.02, 30.02)).any() {
                    return Some(Vec4::ZERO);
                }
                if (at - at.round()).abs().min_element() < 0.03 {
                    return None;
                }
                // Two tangents of the surface are carried into the world, and give the normal there.
                let [x, up, z, _] = normals.pixel(at.x as u32, at.y as u32).map(|level| f32::from(level) / 127.5 - 1.0);
                let depth = signed.element_product().abs().sqrt();
                let [across, down] = [(Vec2::X, -x / z), (Vec2::Y, up / z)]
                    .map(|(step, rise)| to_world.transform_vector2(step).extend(rise * depth));
                let normal = across.cross(down).normalize();
                let light: Vec3 = lights.iter().map(|&light| lit_by(light, point, normal * normal.z.signum())).sum();
                let glow = if at.x < 10.0 { Vec3::X * decoded(100.0 / 255.0) } else { Vec3::ZERO };
                let color = (light + 0.05) * decoded(f32::from(GREY) / 255.0) + glow;
                Some(map_rgb(color.min(Vec3::ONE).extend(1.0), encoded))
            });
        }
    }
}

#[test]
fn in_the_dark_only_emission_and_unlit_sprites_show() {
    let ((atlas, _), mut easel) = (dome(false, 0), Easel::new(SRGB));
    let mut in_the_dark = |sprite: Sprite| {
        let mut list = SpriteList::new(SpriteCamera::new([40, 30]));
        list.set_ambient([0.0; 3]);
        list.push(sprite);
        let drawn = easel.draw([40, 30], &list);
        [drawn.pixel(5, 5), drawn.pixel(30, 5)]
    };
    let sprite = atlas.sprite("s").unwrap();
    assert_eq!(in_the_dark(sprite), [[100, 0, 0, 255], [0, 0, 0, 255]]);
    assert_eq!(in_the_dark(sprite.unlit()), [[GREY, GREY, GREY, 255]; 2]);
}

#[test]
fn a_sprite_with_no_normal_map_faces_the_viewer() {
    let (atlas, light) = (flat([30, 30], [255; 4]), PointLight::new([10.0, 12.0], 25.0, [1.0; 3]));
    let mut list = SpriteList::new(SpriteCamera::new([30, 30]));
    list.push(atlas.sprite("s").unwrap());
    list.add_light(light);
    let expected = |point| Some(map_rgb(lit_by(light, point, Vec3::Z).extend(1.0), encoded));
    assert_shows(&Easel::new(PLAIN).draw([30, 30], &list), 1.0, "flat", expected);
}

#[test]
fn emission_beyond_the_outline_adds_light_and_hides_nothing() {
    let (clear, glow) = (Image::new(1, 1), Image::from_fn(1, 1, |_, _| [255, 0, 0, 51]));
    let image = |file: &str| Some(if file == "color" { &clear } else { &glow });
    let atlas = SpriteAtlas::from_images(&GPU.device, &GPU.queue, &one_piece([1, 1], &["emission"], false, 0), image);
    let (atlas, wall) = (atlas.unwrap(), flat([1, 1], [0, 0, 90, 255]));
    let mut list = SpriteList::new(SpriteCamera::new([1, 1]));
    list.set_ambient([1.0; 3]);
    list.extend([&wall, &atlas].map(|atlas| atlas.sprite("s").unwrap()));
    assert_eq!(Easel::new(PLAIN).draw([1, 1], &list).pixels(), [[51, 0, 90, 255]]);
}

#[test]
fn a_lit_cross_fade_is_the_same_mix_in_every_mode() {
    let knight = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/knight.aseprite");
    let mut easel = Easel::new(PLAIN);
    let mut lit = |atlas: &SpriteAtlas, amount: f32| {
        let [from, to] = ["knight/0", "knight/6"].map(|name| atlas.sprite(name).unwrap());
        let mut list = SpriteList::new(SpriteCamera::new([64, 64]));
        list.push(from.fading_to(to, amount).flipped_x(true).at([36.5, 56.5]));
        list.add_light(PointLight::new([10.0, 5.0], 120.0, [2.0, 1.5, 1.0]));
        easel.draw([64, 64], &list)
    };
    let plain = packed_source(&knight, &settings(Mode::Rect));
    let ends = [0.0, 1.0].map(|amount| lit(&plain, amount));
    assert_ne!(ends[0].pixels(), ends[1].pixels());
    for mode in MODES {
        let mut settings = settings(mode);
        settings.paint.premultiply = mode != Mode::Rect;
        assert_shows(&lit(&packed_source(&knight, &settings), 0.25), 1.5, &format!("{mode:?}"), |at| {
            let [from, to] = ends.each_ref().map(|end| Vec4::from(end.pixel(at.x as u32, at.y as u32).map(f32::from)));
            Some(from.lerp(to, 0.25) / 255.0)
        });
    }
}
