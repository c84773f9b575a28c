use std::fs;

use bevy::{asset::RenderAssetUsages, prelude::*, render::render_resource::TextureFormat};
use marquetry_bevy::{Atlas, AtlasLoaderSettings, AtlasSprite};
use marquetry_pixels::Image as Picture;

use crate::game::{Game, SIDE, example};

fn load_with(game: &mut Game, name: &'static str, encodings: &'static [&str]) -> Result<Atlas, String> {
    let settings = |settings: &mut AtlasLoaderSettings| {
        settings.encodings = encodings.iter().map(ToString::to_string).collect();
        settings.asset_usage = RenderAssetUsages::all();
    };
    let handle: Handle<Atlas> = game.assets().load_builder().with_settings(settings).load(name);
    game.finish_loading(&handle).map(|()| game.atlas(&handle))
}

#[test]
fn blocks_that_the_device_samples_stay_blocks_and_only_their_files_are_read() {
    let mut game = Game::new();
    for name in ["a", "b", "c"] {
        game.marquetry(&format!("pack -o assets/{name}.json --texture webp,bc7 --mips 1"), &example("knight.aseprite"));
    }
    fs::remove_file(game.path("assets/a-0.webp")).unwrap();
    let atlas = load_with(&mut game, "a.json", &[]).unwrap();
    let descriptor = |map: &str| {
        let image = game.app.world().resource::<Assets<Image>>().get(atlas.image(0, map).unwrap()).unwrap();
        (image.texture_descriptor.format, image.texture_descriptor.mip_level_count)
    };
    assert_eq!(atlas.encoding(), "bc7");
    assert_eq!(
        ["color", "normal"].map(descriptor),
        [(TextureFormat::Bc7RgbaUnormSrgb, 2), (TextureFormat::Bc5RgUnorm, 2)]
    );

    assert_eq!(load_with(&mut game, "b.json", &["etc2", "webp", "bc7"]).unwrap().encoding(), "webp");
    assert!(load_with(&mut game, "c.json", &["etc2"]).err().unwrap().contains("add one to --texture"));
}

#[test]
fn a_faulty_atlas_fails_with_the_file_the_cause_and_the_remedy() {
    let mut game = Game::new();
    for name in ["gone", "cut", "small", "broken"] {
        game.marquetry(&format!("pack -o assets/{name}.json"), &example("sprites/coin"));
    }
    fs::remove_file(game.path("assets/gone-0.png")).unwrap();
    fs::write(game.path("assets/cut-0.png"), &fs::read(game.path("assets/cut-0.png")).unwrap()[..200]).unwrap();
    game.write_png("assets/small-0.png", &Picture::new(2, 2));
    fs::write(game.path("assets/broken.json"), r#"{ "frames": {} }"#).unwrap();
    fs::write(game.path("assets/cut.marq"), "PK and no more").unwrap();
    for (name, phrases) in [
        ("gone.json", ["gone-0.png", "beside it"]),
        ("cut.json", ["cut-0.png", "cut short"]),
        ("small.json", ["small-0.png", "pack the atlas again"]),
        ("broken.json", ["broken.json", "not a Marquetry atlas"]),
        ("cut.marq", ["cut.marq", "bundle is damaged"]),
    ] {
        let error = load_with(&mut game, name, &[]).err().unwrap();
        assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
    }
}

#[test]
fn packing_again_shows_in_the_running_game() {
    let mut game = Game::new();
    for name in ["in a folder/勇者.json", "a.marq"] {
        let paint = |game: &Game, side: u32, color| {
            game.write_png("art/hero.png", &Picture::from_fn(side, side, |_, _| color));
            game.marquetry("pack art -o", &game.path("assets").join(name));
        };
        paint(&game, 8, [255, 0, 0, 255]);
        let handle = game.assets().load(name);
        let entity = game.spawn(AtlasSprite::new(handle, "hero"));
        game.run_until(|game| game.picture().pixel(SIDE / 2, SIDE / 2) == [255, 0, 0, 255]);

        for (side, color) in [(8, [0, 255, 0, 255]), (40, [0, 0, 255, 255])] {
            paint(&game, side, color);
            game.run_until(|game| game.picture().pixel((SIDE + side) / 2 - 1, SIDE / 2) == color);
        }
        game.app.world_mut().despawn(entity);
    }
}
