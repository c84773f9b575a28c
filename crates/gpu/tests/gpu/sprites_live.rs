//! Live sprites among baked ones.

use glam::{Vec2, Vec4};
use marquetry_gpu::{
    LiveAtlas, LiveOptions,
    sprites::{Sprite, SpriteCamera, SpriteError, SpriteList},
};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use crate::{GPU, sprites_kit::*};

#[test]
fn live_and_baked_sprites_interleave_in_one_draw_call() {
    let (sources, veil) = ([0, 2].map(variant), [10, 200, 90, 100]);
    let baked = flat([90, 70], veil);
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut options = LiveOptions::default();
        (options.format, options.size) = (format, [128, 128]);
        let mut live = LiveAtlas::new(&GPU.device, &options).unwrap();
        // The second image makes the atlas grow, after the first sprite was made.
        let [below, above] = sources.each_ref().map(|source| {
            let handle = live.insert(&GPU.queue, source).unwrap();
            Sprite::live(&live, handle).unwrap()
        });
        let mut list = SpriteList::new(SpriteCamera::new([90, 70]));
        list.extend([above.order(2.0).flipped_x(true), baked.sprite("s").unwrap().order(1.0), below.pixelated()]);

        let mut easel = Easel::new(PLAIN);
        easel.live = Some(live);
        let drawn = easel.draw([90, 70], &list);
        assert_eq!((easel.prepared.sprites, easel.prepared.draw_calls), (3, 1));
        assert_shows(&drawn, 2.5, &format!("{format:?}"), |point| {
            let under = over(weighted(veil), bilinear(&sources[0], point));
            Some(over(bilinear(&sources[1], Vec2::new(90.0 - point.x, point.y)), under))
        });
    }
}

#[test]
fn a_live_sprite_scales_and_is_left_out_once_it_is_stale() {
    let (source, mut options) = (variant(1), LiveOptions::default());
    (options.format, options.size) = (Rgba8Unorm, [256, 256]);
    let mut live = LiveAtlas::new(&GPU.device, &options).unwrap();
    let handle = live.insert(&GPU.queue, &source).unwrap();
    let mut list = SpriteList::new(SpriteCamera::new([270, 140]));
    list.push(Sprite::live(&live, handle).unwrap().anchored([0.5, 1.0]).scaled([3.0, 2.0]).at([135.0, 140.0]));

    let mut easel = Easel::new(PLAIN);
    assert!(matches!(easel.renderer.prepare(&GPU.device, &GPU.queue, &list, None), Err(SpriteError::NoLiveAtlas)));
    easel.live = Some(live);
    let drawn = easel.draw([270, 140], &list);
    assert_shows(&drawn, 3.0, "scaled", |point| Some(bilinear(&source, point / Vec2::new(3.0, 2.0))));

    easel.live.as_mut().unwrap().remove(&GPU.queue, handle);
    let drawn = easel.draw([270, 140], &list);
    assert!(drawn.pixels().iter().all(|&pixel| weighted(pixel) == Vec4::ZERO));
    assert_eq!((easel.prepared.sprites, easel.prepared.stale), (0, 1));
}
