//! A drawn sprite against its source.

use std::{
    collections::HashSet,
    env,
    f32::consts::FRAC_PI_2,
    fs,
    hash::{BuildHasher, RandomState},
    path::Path,
};

use glam::{Affine2, Vec2, Vec4};
use marquetry_compiler::{Mode, Pivot, Rule};
use marquetry_gpu::{
    Target,
    sprites::{PointLight, Sprite, SpriteAtlas, SpriteCamera, SpriteList},
};
use marquetry_layout::Size;
use marquetry_pixels::{Image, decode_still};
use wgpu::TextureFormat::{Bgra8UnormSrgb, Depth24PlusStencil8, Depth32Float};

use crate::{GPU, sprites_kit::*};

fn list<'a>(size: [u32; 2], sprites: impl IntoIterator<Item = Sprite<'a>>) -> SpriteList<'a> {
    let mut list = SpriteList::new(SpriteCamera::new(size));
    list.extend(sprites);
    list
}

fn pixel_at(image: &Image, point: Vec2) -> Vec4 {
    let is_inside = point.min_element() >= 0.0 && image.rect().contains(point.x as u32, point.y as u32);
    if is_inside { weighted(image.pixel(point.x as u32, point.y as u32)) } else { Vec4::ZERO }
}

fn assert_exact(easel: &mut Easel, sprite: Sprite, source: &Image, case: &str) {
    let size = [source.width() + 5, source.height() + 4];
    for sprite in [sprite, sprite.pixelated()] {
        let drawn = easel.draw(size, &list(size, [sprite.at([3.0, 2.0])]));
        assert_shows(&drawn, 0.51, case, |point| Some(pixel_at(source, point - Vec2::new(3.0, 2.0))));
    }
}

fn assert_seamless(easel: &mut Easel, sprite: Sprite, source: &Image, mode: Mode, scale: Vec2, angle: f32, case: &str) {
    let whole = Vec2::new(source.width() as f32, source.height() as f32);
    let side = (whole * scale).length().min(700.0) as u32;
    let position = Vec2::splat(side as f32 / 2.0 + 0.3);
    let sprite = sprite.anchored([0.5, 0.5]).scaled(scale.into()).rotated(angle).at(position.into());
    let drawn = easel.draw([side; 2], &list([side; 2], [sprite]));
    assert_eq!(easel.prepared.draw_calls, 1);

    // Only dicing always keeps the half pixel of fringe round the visible pixels' box, and multisampling thins it.
    let kept = if mode == Mode::Dice && easel.target.samples == 1 { source.rect() } else { source.bounds_above(0) };
    let [low, high] = [[kept.x, kept.y], [kept.right(), kept.bottom()]].map(|at| glam::UVec2::from(at).as_vec2());
    let margin = 0.5 + 1.0 / scale.abs().min_element();
    let to_canvas = Affine2::from_scale_angle_translation(scale, angle, position).inverse();
    assert_shows(&drawn, 3.0, &format!("{case} at {scale} and {angle}"), |pixel| {
        let point = to_canvas.transform_point2(pixel) + whole / 2.0;
        let depth = (point - low).min(high - point).min_element();
        (depth.abs() > margin).then(|| if depth > 0.0 { bilinear(source, point) } else { Vec4::ZERO })
    });
}

#[test]
fn sprites_match_their_sources_in_every_mode_over_several_pages() {
    let sources = [0, 1, 2, 3].map(variant);
    let (mut easel, mut multisampled) = (Easel::new(PLAIN), Easel::new(PLAIN.with_samples(4)));
    for (mode, premultiply) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let mut settings = settings(mode);
        settings.paint.premultiply = premultiply;
        settings.pages.max_size = Some(if mode == Mode::Dice { Size::new(50, 61) } else { Size::new(150, 99) });
        let atlas = packed(&sources, &settings);
        assert!(atlas.manifest().pages.len() > 1);
        for (index, source) in sources.iter().enumerate() {
            let (sprite, case) = (atlas.sprite_at(index).unwrap(), format!("{mode:?}, {premultiply}, {index}"));
            assert_exact(&mut easel, sprite, source, &case);
            for (scale, angle) in [([2.7, 2.7], 0.4), ([-1.3, 3.1], 4.0), ([0.8, 0.7], -1.1), ([2.0, 2.0], 0.0)] {
                assert_seamless(&mut easel, sprite, source, mode, scale.into(), angle, &case);
            }
            assert_seamless(&mut multisampled, sprite, source, mode, Vec2::splat(1.9), 0.7, &case);
        }
    }
}

#[test]
fn a_plain_grid_of_blocks_has_no_seams() {
    let (sources, mut settings) = ([0, 1].map(variant), settings(Mode::Dice));
    settings.dice.block = Some(16);
    let atlas = packed(&sources, &settings);
    let sprite = atlas.sprite_at(1).unwrap();
    assert_seamless(&mut Easel::new(PLAIN), sprite, &sources[1], Mode::Dice, Vec2::splat(3.3), 0.5, "blocks");
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_variants_match_their_sources() {
    let corpus = env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder");
    let mut easel = Easel::new(PLAIN);
    for (set, mode) in ["godette", "sylvie"].into_iter().flat_map(|set| MODES.map(|mode| (set, mode))) {
        let folder = Path::new(&corpus).join("variants").join(set);
        let mut settings = settings(mode);
        settings.pages.max_size = Some(if mode == Mode::Dice { Size::new(400, 400) } else { Size::new(1100, 1100) });
        let atlas = packed_source(&folder, &settings);
        for (index, sprite) in atlas.manifest().sprites.iter().enumerate().step_by(2) {
            let canvas = decode_still(&fs::read(folder.join(format!("{}.png", sprite.name))).unwrap()).unwrap();
            let (source, case) = (canvas.crop(canvas.rect()), format!("{} in {mode:?}", sprite.name));
            let sprite = atlas.sprite_at(index).unwrap();
            assert_exact(&mut easel, sprite, &source, &case);
            assert_seamless(&mut easel, sprite, &source, mode, Vec2::new(1.17, 0.9), 0.6, &case);
        }
    }
}

#[test]
fn every_kind_of_target_shows_the_source() {
    let source = variant(0);
    let targets = [
        PLAIN.with_depth(Depth32Float),
        SRGB,
        Target::new(Bgra8UnormSrgb).with_depth(Depth24PlusStencil8).with_samples(4),
    ];
    for premultiply in [false, true] {
        let mut settings = settings(Mode::Rect);
        settings.paint.premultiply = premultiply;
        let atlas = packed(std::slice::from_ref(&source), &settings);
        for target in targets {
            let drawn = Easel::new(target).draw([90, 70], &list([90, 70], atlas.sprite_at(0)));
            assert_shows(&drawn, 1.5, &format!("{target:?}"), |point| {
                let color = pixel_at(&source, point);
                if !target.color.is_srgb() || color.w == 0.0 {
                    return Some(color);
                }
                // Premultiplying has rounded a faint pixel's colour away, and sRGB shows that.
                let is_rounded = premultiply && color.w < 0.3;
                (!is_rounded).then(|| map_rgb(map_rgb(color / color.w, decoded) * color.w, encoded))
            });
        }
    }
}

#[test]
fn a_piece_shows_upright_however_it_is_stored() {
    let (source, mut easel) = (variant(0), Easel::new(PLAIN));
    for (mirrored, turns) in (0..8).map(|way| (way >= 4, way % 4)) {
        let stored = if mirrored { source.mirrored() } else { source.clone() }.turned(turns);
        let manifest = one_piece([90, 70], &[], mirrored, turns);
        let atlas = SpriteAtlas::from_images(&GPU.device, &GPU.queue, &manifest, |_| Some(&stored)).unwrap();
        assert_exact(&mut easel, atlas.sprite("s").unwrap(), &source, &format!("{mirrored}, {turns}"));
    }
}

#[test]
fn a_piece_shows_through_the_clear_part_of_an_earlier_one() {
    let mut manifest = one_piece([1, 1], &[], false, 0);
    let mut second = manifest.sprites[0].pieces[0].clone();
    second.texels.x = 1.0;
    manifest.sprites[0].pieces.push(second);
    manifest.pages[0].size = [2, 1];
    let page = Image::from_fn(2, 1, |x, _| [[0; 4], [9, 8, 7, 255]][x as usize]);
    let atlas = SpriteAtlas::from_images(&GPU.device, &GPU.queue, &manifest, |_| Some(&page)).unwrap();
    assert_eq!(Easel::new(PLAIN).draw([1, 1], &list([1, 1], atlas.sprite("s"))).pixels(), [[9, 8, 7, 255]]);
}

#[test]
fn sprites_flip_and_turn_about_their_pivots_under_a_camera() {
    let (source, mut settings, mut easel) = (variant(0), settings(Mode::Rect), Easel::new(PLAIN));
    let unpivoted = packed(std::slice::from_ref(&source), &settings);
    settings.sprites.pivot.push(Rule::all(Pivot::Pixels([30.0, 60.0])));
    let pivoted = packed(std::slice::from_ref(&source), &settings);
    let (free, pinned) = (unpivoted.sprite_at(0).unwrap(), pivoted.sprite_at(0).unwrap().at([100.0, 100.0]));

    let still = SpriteCamera::new([200, 200]);
    let moved = still.looking_at([110.0, 90.0]).zoomed(2.0).rotated(FRAC_PI_2);
    /// The point of the canvas that a pixel of the screen shows.
    type Shown = fn(f32, f32) -> [f32; 2];
    let cases: [(Sprite, SpriteCamera, Shown); 6] = [
        (pinned, still, |x, y| [x - 70.0, y - 40.0]),
        (pinned.flipped_x(true), still, |x, y| [130.0 - x, y - 40.0]),
        (pinned.flipped_y(true), still, |x, y| [x - 70.0, 160.0 - y]),
        (pinned.flipped_x(true).rotated(FRAC_PI_2), still, |x, y| [130.0 - y, 160.0 - x]),
        (free.flipped_x(true), still, |x, y| [90.0 - x, y]),
        (pinned.pixelated(), moved, |x, y| [90.0 - y / 2.0, x / 2.0]),
    ];
    for (case, (sprite, camera, shown)) in cases.into_iter().enumerate() {
        let mut list = SpriteList::new(camera);
        list.push(sprite);
        let drawn = easel.draw([200, 200], &list);
        assert_shows(&drawn, 0.51, &case.to_string(), |at| Some(pixel_at(&source, shown(at.x, at.y).into())));

        let canvas_point = sprite.to_canvas(camera.to_world([12.0, 34.0]));
        assert!(Vec2::from(canvas_point).abs_diff_eq(shown(12.0, 34.0).into(), 1e-3));
        assert!(Vec2::from(camera.to_screen(sprite.to_world(canvas_point))).abs_diff_eq([12.0, 34.0].into(), 1e-3));
    }
}

#[test]
fn order_tint_and_addition_decide_the_colour() {
    let (white, mut easel) = (flat([1, 1], [255; 4]), Easel::new(PLAIN));
    let [red, green, veil] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.2]]
        .map(|tint| white.sprite("s").unwrap().tinted(tint));
    let mut color = |sprites: &[Sprite]| easel.draw([1, 1], &list([1, 1], sprites.iter().copied())).pixel(0, 0);
    assert_eq!(color(&[]), [0; 4]);
    assert_eq!(color(&[red, green.order(-0.0)]), [0, 255, 0, 255]);
    assert_eq!(color(&[red.order(0.5), green]), [255, 0, 0, 255]);
    assert_eq!(color(&[veil, red.order(-1.0)]), [204, 0, 51, 255]);
    assert_eq!(color(&[red, green.additive()]), [255, 255, 0, 255]);
    assert_eq!(color(&[red, green.scaled([0.0, 1.0]), green.at([f32::NAN; 2])]), [255, 0, 0, 255]);
}

#[test]
fn only_a_change_of_atlas_takes_another_draw_call() {
    let atlases = [[255, 0, 0, 255], [0, 0, 255, 255]].map(|color| flat([1, 1], color));
    let sprites = (0..3000).map(|x| atlases[x / 1000 % 2].sprite("s").unwrap().at([x as f32, 0.0]));
    let mut easel = Easel::new(PLAIN);
    let drawn = easel.draw([3000, 1], &list([3000, 1], sprites));
    assert_eq!((easel.prepared.sprites, easel.prepared.draw_calls), (3000, 3));
    assert!((0..3000).all(|x| drawn.pixel(x, 0) == [[255, 0, 0, 255], [0, 0, 255, 255]][x as usize / 1000 % 2]));
}

#[test]
fn a_list_s_hash_changes_with_whatever_changes_its_picture() {
    let hasher = RandomState::new();
    // Each atlas is dropped before the next is loaded, as in an editor that reloads it.
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]]
        .map(|color| hasher.hash_one(list([9, 9], flat([1, 1], color).sprite("s"))));
    let atlas = flat([1, 1], [255; 4]);
    let sprite = atlas.sprite("s").unwrap();
    let sprites =
        [sprite, sprite.at([1.0, 0.0]), sprite.pixelated(), sprite.tinted([0.5; 4]), sprite.fading_to(sprite, 0.5)];
    let mut lists = sprites.map(|sprite| list([9, 9], [sprite])).to_vec();
    lists.push(list([9, 8], [sprite]));
    lists.push_mut(list([9, 9], [sprite])).set_ambient([0.0; 3]);
    lists.push_mut(list([9, 9], [sprite])).add_light(PointLight::new([0.0; 2], 5.0, [1.0; 3]));
    let hashes: HashSet<u64> = lists.iter().map(|list| hasher.hash_one(list)).chain([red, blue]).collect();
    assert!(hashes.len() == lists.len() + 2 && hashes.contains(&hasher.hash_one(list([9, 9], [sprite]))));
}

#[test]
fn a_cross_fade_is_the_mix_of_two_pictures_blended_once() {
    let sources = [variant(0), variant(2), variant(3), Image::new(4, 4)];
    let pivots = [[0.0, 0.0], [7.0, -5.0], [0.0, 0.0], [0.0, 0.0]].map(Vec2::from);
    let size = [110, 90];
    for (mode, target) in MODES.into_iter().flat_map(|mode| [(mode, PLAIN), (mode, SRGB)]) {
        let mut settings = settings(mode);
        settings.pages.max_size = Some(Size::new(100, 100));
        settings.sprites.pivot.push(Rule::matching("1", Pivot::Pixels(pivots[1].into())).unwrap());
        let (atlas, mut easel) = (packed(&sources, &settings), Easel::new(target));
        let sprite = |index| atlas.sprite_at(index).unwrap();
        let is_linear = target.color.is_srgb();
        let layer = |index: usize, point: Vec2| match pixel_at(&sources[index], point + pivots[index]) {
            color if is_linear && color.w > 0.0 => map_rgb(color / color.w, decoded) * color.w,
            color => color,
        };

        for (to, amount) in [(1, 0.0), (1, 0.3), (1, 0.5), (1, 1.0), (3, 0.6)] {
            let fading = sprite(0).fading_to(sprite(to), amount).at([10.0, 8.0]);
            let above = sprite(2).at([40.0, 30.0]).tinted([1.0, 1.0, 1.0, 0.5]);
            let drawn = easel.draw(size, &list(size, [above.order(1.0), sprite(2), fading]));
            assert_eq!(easel.prepared.draw_calls, 1);
            assert_shows(&drawn, 2.5, &format!("{mode:?} to {to} by {amount} on {target:?}"), |point| {
                let [from, to] = [0, to].map(|index| layer(index, point - Vec2::new(10.0, 8.0)));
                let under = over(from.lerp(to, amount), layer(2, point));
                let color = over(layer(2, point - Vec2::new(40.0, 30.0)) * 0.5, under);
                Some(if is_linear { map_rgb(color, encoded) } else { color })
            });
        }
    }
}
