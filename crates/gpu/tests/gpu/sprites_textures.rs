//! Pages in block formats, and their mip levels.

use std::fs;

use glam::Vec4;
use marquetry_atlas::Atlas;
use marquetry_compiler::{Mode, Settings, Texture};
use marquetry_gpu::sprites::{PointLight, SpriteAtlas, SpriteCamera, SpriteError, SpriteList, SpriteRenderer};
use marquetry_pixels::{BlockTexture, Image, PngKind, encode_png};
use tempfile::TempDir;

use crate::{GPU, sprites_kit::*};

/// Two sprites with normal maps, on a page each.
fn lit_atlas(texture: Texture, mips: u8) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let normals = Image::from_fn(90, 70, |x, y| [83 + x as u8, 93 + y as u8, 245, 255]);
    for (name, image) in [("a", &variant(0)), ("b", &variant(1)), ("a_n", &normals), ("b_n", &normals)] {
        fs::write(folder.path().join(format!("{name}.png")), encode_png(image, PngKind::Plain).unwrap()).unwrap();
    }
    let mut settings: Settings = settings(Mode::Rect);
    (settings.textures.texture, settings.textures.mips) = (vec![texture], mips);
    settings.pages.max_size = Some(marquetry_layout::Size::new(112, 112));
    settings.import.layers.map = vec!["normal=_n".parse().unwrap()];
    marquetry_compiler::pack(&[folder.path()], folder.path().join("out/atlas.json"), &settings, &()).unwrap();
    folder
}

fn scene(atlas: &SpriteAtlas) -> SpriteList<'_> {
    let mut list = SpriteList::new(SpriteCamera::new([140, 70]));
    list.push(atlas.sprite("a").unwrap());
    list.push(atlas.sprite("b").unwrap().scaled([0.4; 2]).at([92.0, 0.0]));
    list.set_ambient([0.2; 3]);
    list.add_light(PointLight::new([60.0, 10.0], 300.0, [0.8; 3]));
    list
}

#[test]
fn blocks_draw_as_their_decoded_pixels_do() {
    let mut easel = Easel::new(PLAIN);
    for (texture, mips) in [
        (Texture::Bc1, 0),
        (Texture::Bc3, 0),
        (Texture::Bc7, 2),
        (Texture::Etc2, 1),
        (Texture::Astc4x4, 0),
        (Texture::Astc6x6, 1),
        (Texture::Astc8x8, 0),
        (Texture::Uastc, 1),
    ] {
        let folder = lit_atlas(texture, mips);
        let read = |file: &str| fs::read(folder.path().join("out").join(file));
        let stored = Atlas::from_json(&read("atlas.json").unwrap()).unwrap();
        // With no encodings stated, the pages are decoded, as they are for a device that cannot sample them.
        let mut unstated = stored.clone();
        unstated.pages.iter_mut().for_each(|page| page.encodings.clear());
        let [blocks, decoded] =
            [&stored, &unstated].map(|atlas| SpriteAtlas::from_files(&GPU.device, &GPU.queue, atlas, read).unwrap());

        let feature = match texture {
            Texture::Etc2 => wgpu::Features::TEXTURE_COMPRESSION_ETC2,
            Texture::Astc4x4 | Texture::Astc6x6 | Texture::Astc8x8 => wgpu::Features::TEXTURE_COMPRESSION_ASTC,
            _ => wgpu::Features::TEXTURE_COMPRESSION_BC,
        };
        let is_smaller = 4 * blocks.texture_bytes() <= decoded.texture_bytes();
        assert_eq!(is_smaller, GPU.device.features().contains(feature), "{texture:?}");
        let [found, wanted] = [&blocks, &decoded].map(|atlas| easel.draw([140, 70], &scene(atlas)));
        // Transcoding to BC7 rounds each block again.
        assert_shows(&found, if texture == Texture::Uastc { 8.0 } else { 4.0 }, &format!("{texture:?}"), |at| {
            Some(Vec4::from(wanted.pixel(at.x as u32, at.y as u32).map(f32::from)) / 255.0)
        });
    }
}

/// `scripts/test` runs it on Chromium's software adapter, as the usual one has only BC.
#[test]
#[ignore = "needs an adapter with ETC2 and ASTC"]
fn the_formats_of_phones_are_sampled_as_they_decode() {
    let formats = wgpu::Features::TEXTURE_COMPRESSION_ETC2 | wgpu::Features::TEXTURE_COMPRESSION_ASTC;
    assert!(GPU.device.features().contains(formats), "{} lacks them", GPU.describe());
    blocks_draw_as_their_decoded_pixels_do();
}

#[test]
fn a_small_sprite_is_drawn_from_its_mip_levels() {
    let checks = Image::from_fn(64, 64, |x, y| if (x / 2 + y / 2) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let mut easel = Easel::new(PLAIN);
    for (texture, premultiply) in [(Texture::Png, false), (Texture::Png, true), (Texture::Bc7, false)] {
        let mut settings = settings(Mode::Rect);
        (settings.textures.texture, settings.textures.mips, settings.paint.premultiply) =
            (vec![texture], 3, premultiply);
        let atlas = packed(std::slice::from_ref(&checks), &settings);
        let mut list = SpriteList::new(SpriteCamera::new([16, 16]));
        list.push(atlas.sprite("0").unwrap().scaled([0.25; 2]).at([0.2, 0.2]));
        // Half of white's light, and not a sample of either colour.
        let grey = Vec4::splat(encoded(0.5)).with_w(1.0);
        assert_shows(&easel.draw([16, 16], &list), 3.0, &format!("{texture:?}"), |at| {
            (at.min_element() > 1.0 && at.max_element() < 15.0).then_some(grey)
        });
    }
}

#[test]
fn of_several_encodings_only_the_one_that_suits_the_device_is_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.png"), encode_png(&variant(0), PngKind::Plain).unwrap()).unwrap();
    let mut settings = settings(Mode::Dice);
    settings.textures.texture = vec![Texture::Png, Texture::Bc3];
    marquetry_compiler::pack(&[folder.path()], folder.path().join("out/atlas.json"), &settings, &()).unwrap();
    let manifest = Atlas::from_json(&fs::read(folder.path().join("out/atlas.json")).unwrap()).unwrap();
    let mut read = Vec::new();
    let atlas = SpriteAtlas::from_files(&GPU.device, &GPU.queue, &manifest, |file| {
        fs::read(folder.path().join("out").join(read.push_mut(file.to_owned())))
    });
    let has_bc = GPU.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    assert_eq!(read, [if has_bc { "atlas-0.bc3.ktx2" } else { "atlas-0.png" }]);

    let (atlas, source) = (atlas.unwrap(), variant(0));
    let mut list = SpriteList::new(SpriteCamera::new([90, 70]));
    list.push(atlas.sprite("a").unwrap());
    let drawn = Easel::new(PLAIN).draw([90, 70], &list);
    assert!(drawn.pixels().iter().zip(source.pixels()).all(|(drawn, source)| drawn[3].abs_diff(source[3]) <= 20));
}

#[test]
fn a_device_with_no_block_formats_draws_them_all_the_same() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let folder = lit_atlas(Texture::Bc7, 1);
    let atlas = SpriteAtlas::open(&device, &queue, folder.path().join("out/atlas.json")).unwrap();
    let prepared = SpriteRenderer::new(&device, PLAIN).unwrap().prepare(&device, &queue, &scene(&atlas), None);
    assert_eq!(prepared.unwrap().sprites, 2);
    let page = BlockTexture::parse(&fs::read(folder.path().join("out/atlas-0.ktx2")).unwrap()).unwrap();
    assert!(atlas.texture_bytes() >= 4 * 4 * page.levels.concat().len() as u64);
}

#[test]
fn a_page_that_is_not_what_the_manifest_says_is_an_error() {
    let (folder, other) = (lit_atlas(Texture::Bc7, 0), lit_atlas(Texture::Bc3, 0));
    let manifest = Atlas::from_json(&fs::read(folder.path().join("out/atlas.json")).unwrap()).unwrap();
    let load = |read: &dyn Fn(&str) -> Vec<u8>| {
        SpriteAtlas::from_files(&GPU.device, &GPU.queue, &manifest, |file| Ok(read(file)))
    };
    let of_other = |file: &str| fs::read(other.path().join("out").join(file)).unwrap();
    assert!(matches!(load(&|file| of_other(file)[..200].into()), Err(SpriteError::Decode { .. })));
    let is_sampled = GPU.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    assert_eq!(load(&of_other).is_err(), is_sampled);
}
