use bevy::{camera::visibility::RenderLayers, prelude::*};
use marquetry_bevy::{AtlasDrawCalls, AtlasSprite};
use marquetry_pixels::Image as Picture;

use crate::game::{BACKGROUND, Game, SIDE, difference, example, over_background, read_picture};

/// Where the top left of a portrait lies, when its centre is in the middle.
const PORTRAIT_CORNER: [u32; 2] = [(SIDE - 320) / 2, (SIDE - 480) / 2];

#[test]
fn every_sprite_in_every_mode_is_its_source() {
    let mut game = Game::new();
    for (mode, name) in [("rect", "a.json"), ("polygon", "b.marq"), ("dice --max-size 256", "c.json")] {
        let handle = game.pack(&example("sprites"), name, &format!("--mode {mode} --pivot 0,0 --exclude ui"));
        let atlas = game.atlas(&handle);
        assert!(atlas.manifest().sprites.len() > 50);
        // As many as fit are drawn at once, in rows.
        let mut sprites = atlas.manifest().sprites.iter().peekable();
        while sprites.peek().is_some() {
            let (mut all, parent) = (Picture::new(SIDE, SIDE), game.spawn((Transform::IDENTITY, Visibility::Visible)));
            let (mut x, mut y, mut row_height) = (0, 0, 0);
            while let Some([width, height]) = sprites.peek().map(|sprite| sprite.size) {
                if x + width > SIDE {
                    (x, y, row_height) = (0, y + row_height, 0);
                }
                let Some(sprite) = sprites.next_if(|_| y + height <= SIDE) else { break };
                let source = read_picture(&example(&format!("sprites/{}.png", sprite.name)));
                all.copy_from(x, y, &source, source.rect());
                let place = Transform::from_xyz(x as f32 - SIDE as f32 / 2.0, SIDE as f32 / 2.0 - y as f32, 0.0);
                game.spawn((AtlasSprite::new(handle.clone(), sprite.name.clone()), place, ChildOf(parent)));
                (x, row_height) = (x + width, row_height.max(height));
            }
            let error = difference(&game.picture(), &over_background(&all, [0, 0]));
            assert!(error <= 2, "{mode}: {error}");
            game.app.world_mut().despawn(parent);
        }
    }
}

#[test]
fn each_encoding_draws_what_it_holds() {
    let mut game = Game::new();
    let encodings =
        ["webp", "png8", "bc7", "bc3 --zstd", "bc7 --container dds", "uastc", "etc2", "astc-6x6", "bc7 --mips 2"];
    for (index, texture) in encodings.into_iter().enumerate() {
        let (name, flags) = (format!("{index}.json"), format!("--mode dice --texture {texture}"));
        let handle = game.pack(&example("portraits"), &name, &flags);
        game.marquetry(&format!("unpack -o {index}"), &game.path(&format!("assets/{name}")));
        let expected = over_background(&read_picture(&game.path(&format!("{index}/sad.png"))), PORTRAIT_CORNER);
        let error = difference(&game.picture_of(AtlasSprite::new(handle, "sad")), &expected);
        // Basis is transcoded to other blocks, which loses a little more.
        assert!(error <= if texture == "uastc" { 12 } else { 3 }, "{texture}: {error}");
    }
}

#[test]
fn premultiplied_pages_look_like_straight_ones() {
    let mut game = Game::new();
    let veil = Picture::from_fn(64, 64, |x, y| [255 - 2 * x as u8, 180, 4 * y as u8, 64 + 3 * x as u8]);
    game.write_png("art/veil.png", &veil);
    let handle = game.pack(&game.path("art"), "a.json", "--premultiply");
    let drawn = game.picture_of(AtlasSprite::new(handle, "veil"));
    assert!(difference(&drawn, &over_background(&veil, [SIDE / 2 - 32; 2])) <= 3);
}

#[test]
fn a_diced_sprite_that_is_turned_flipped_and_tinted_is_bevys_own_sprite_with_no_cracks() {
    let mut game = Game::new();
    // Opaque and smooth, with a part that each variant has to itself.
    let variant = |own: u32| {
        Picture::from_fn(200, 160, |x, y| {
            let is_own = (x + 13 * own) % 70 < 15 && (y + 17 * own) % 60 < 11;
            [x as u8, (y + x * y / 400) as u8, if is_own { 230 } else { 200 - (x * y % 7) as u8 }, 255]
        })
    };
    (1..4).for_each(|own| game.write_png(&format!("assets/art/v{own}x.png"), &variant(own)));
    let handle = game.pack(&game.path("assets/art"), "a.json", "--mode dice --quads 64");
    assert!(game.atlas(&handle).manifest().sprite("v2x").unwrap().pieces.len() > 3);
    let image = game.assets().load("art/v2x.png");
    game.finish_loading::<Image>(&image).unwrap();

    let color = Color::srgb(1.0, 0.8, 0.9);
    for (scale, flip_x, flip_y) in [(1.7, true, false), (0.83, false, true)] {
        let place = Transform::from_xyz(3.3, -7.1, 0.0).with_rotation(Quat::from_rotation_z(0.4));
        let place = place.with_scale(Vec3::new(scale, scale, 1.0));
        let own =
            game.picture_of((AtlasSprite { color, flip_x, flip_y, ..AtlasSprite::new(handle.clone(), "v2x") }, place));
        let bevys = game.picture_of((Sprite { color, flip_x, flip_y, ..Sprite::from_image(image.clone()) }, place));
        assert!(own.pixel(SIDE / 2, SIDE / 2) != BACKGROUND);
        // On the outline, the two meshes may cover different samples of a pixel.
        let is_inside = |x: u32, y: u32| {
            (0..25).all(|n| bevys.pixel((x + n % 5).clamp(2, SIDE) - 2, (y + n / 5).clamp(2, SIDE) - 2) != BACKGROUND)
        };
        let inside = |picture: &Picture| {
            Picture::from_fn(SIDE, SIDE, |x, y| if is_inside(x, y) { picture.pixel(x, y) } else { BACKGROUND })
        };
        let worst = difference(&inside(&own), &inside(&bevys));
        // Where patches meet, each is sampled within its own bounds. A crack would show as 20 or more.
        assert!(worst <= 5, "{scale}: {worst}");
    }
}

#[test]
fn a_scaled_atlas_draws_at_the_size_of_its_sources() {
    let mut game = Game::new();
    game.write_png("art/wall.png", &Picture::from_fn(64, 32, |_, _| [200, 0, 0, 255]));
    game.marquetry("pack -o assets/a.json --scales 0.5 --pivot bottom --", &game.path("art"));
    let handle = game.assets().load("a@0.5x.json");
    game.finish_loading(&handle).unwrap();
    let expected = over_background(&read_picture(&game.path("art/wall.png")), [SIDE / 2 - 32, SIDE / 2 - 32]);
    assert!(difference(&game.picture_of(AtlasSprite::new(handle, "wall")), &expected) <= 1);
}

#[test]
fn sprites_of_one_page_take_one_draw_call_and_are_sorted_among_bevys() {
    let mut game = Game::new();
    let handle = game.pack(&example("sprites"), "a.json", "--mode polygon");
    let names: Vec<String> = game.atlas(&handle).manifest().sprites.iter().map(|sprite| sprite.name.clone()).collect();
    for (z, name) in (0..500).zip(names.iter().cycle()) {
        game.spawn((AtlasSprite::new(handle.clone(), name.clone()), Transform::from_xyz(0.0, 0.0, z as f32)));
    }
    let draw_calls = game.app.world().resource::<AtlasDrawCalls>().clone();
    let all = game.picture();
    assert_eq!(draw_calls.get(), 1);

    let wall = game.spawn((Sprite::from_color(Color::BLACK, Vec2::splat(600.0)), Transform::from_xyz(0.0, 0.0, 498.5)));
    let in_front_of_the_wall = game.picture();
    assert_eq!(draw_calls.get(), 2);
    game.app.insert_resource(ClearColor(Color::BLACK)).world_mut().despawn(wall);
    game.app.world_mut().entity_mut(game.camera).insert(RenderLayers::layer(1));
    let last = game.picture_of((AtlasSprite::new(handle, names[499 % names.len()].clone()), RenderLayers::layer(1)));
    assert!(difference(&in_front_of_the_wall, &last) == 0 && difference(&last, &all) > 100);
}

#[test]
fn only_what_is_visible_and_in_view_is_drawn() {
    let mut game = Game::new();
    let handle = game.pack(&example("portraits"), "a.json", "--pivot 0,0.5");
    let sprite = AtlasSprite::new(handle, "calm");
    let (beside, draw_calls) =
        (Transform::from_xyz(400.0, 0.0, 0.0), game.app.world().resource::<AtlasDrawCalls>().clone());
    game.spawn((sprite.clone(), Visibility::Hidden));
    game.spawn(AtlasSprite { name: "nobody".into(), ..sprite.clone() });
    let entity = game.spawn((sprite, beside));
    game.picture();
    assert_eq!(draw_calls.get(), 0);

    game.edit::<AtlasSprite>(entity).flip_x = true;
    assert!(game.picture().pixel(SIDE - 10, SIDE / 2) != BACKGROUND);
}

#[test]
fn a_mesh_draws_the_sprite_with_another_material() {
    let mut game = Game::new();
    let handle = game.pack(&example("portraits"), "a.json", "--mode dice");
    let atlas = game.atlas(&handle);
    for (page, mesh) in atlas.meshes("waving").unwrap() {
        let material = ColorMaterial::from(atlas.image(page, "color").unwrap().clone());
        let (mesh, material) = (game.assets().add(mesh), game.assets().add(material));
        game.spawn((Mesh2d(mesh), MeshMaterial2d(material)));
    }
    let expected = over_background(&read_picture(&example("portraits/waving.png")), PORTRAIT_CORNER);
    assert!(difference(&game.picture(), &expected) <= 2);
}
