//! The ways to load an atlas, and what is refused.

use std::{fs, io::Cursor, path::Path};

use marquetry_atlas::{Atlas, Page};
use marquetry_compiler::Mode;
use marquetry_gpu::sprites::{PointLight, SpriteAtlas, SpriteCamera, SpriteError, SpriteList};
use marquetry_pixels::{Image, PngKind, encode_png};

use crate::{GPU, sprites_kit::*};

#[test]
fn a_manifest_a_bundle_and_memory_give_the_same_picture() {
    let (device, queue, folder) = (&GPU.device, &GPU.queue, tempfile::tempdir().unwrap());
    let knight = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/knight.aseprite");
    let [manifest, bundle] = ["knight.json", "騎士.marq"].map(|name| folder.path().join(name));
    for output in [&manifest, &bundle] {
        marquetry_compiler::pack(&[&knight], output, &settings(Mode::Rect), &()).unwrap();
    }
    let parsed = Atlas::from_json(&fs::read(&manifest).unwrap()).unwrap();
    let atlases = [
        SpriteAtlas::open(device, queue, &manifest),
        SpriteAtlas::open(device, queue, &bundle),
        SpriteAtlas::from_bundle(device, queue, Cursor::new(fs::read(&bundle).unwrap())),
        SpriteAtlas::from_files(device, queue, &parsed, |file| fs::read(folder.path().join(file))),
    ];
    let mut easel = Easel::new(SRGB);
    let pictures = atlases.map(|atlas| {
        let (atlas, mut list) = (atlas.unwrap(), SpriteList::new(SpriteCamera::new([64, 64])));
        assert!(atlas.sprite("nobody").is_none() && atlas.sprite_at(parsed.sprites.len()).is_none());
        list.push(atlas.sprite("knight/0").unwrap().at([30.0, 60.0]));
        list.add_light(PointLight::new([0.0; 2], 200.0, [1.0; 3]));
        easel.draw([64, 64], &list)
    });
    assert!(pictures[0].bounds_above(0).area() > 500 && pictures.iter().all(|picture| *picture == pictures[0]));
}

#[test]
fn bad_atlases_are_errors() {
    let png = encode_png(&Image::new(8, 8), PngKind::Plain).unwrap();
    let refusal = |change: fn(&mut Atlas), bytes: &[u8]| {
        let mut manifest = one_piece([8, 8], &[], false, 0);
        change(&mut manifest);
        SpriteAtlas::from_files(&GPU.device, &GPU.queue, &manifest, |_| Ok(bytes.into())).unwrap_err()
    };
    assert!(matches!(refusal(|_| {}, &png[..40]), SpriteError::Decode { .. }));
    assert!(matches!(refusal(|atlas| atlas.pages[0].size = [9, 8], &png), SpriteError::PageSize { .. }));
    assert!(matches!(refusal(|atlas| atlas.pages[0].size = [8, 8193], &png), SpriteError::PageTooLarge { .. }));
    assert!(matches!(refusal(|atlas| atlas.pages[0].size = [u32::MAX; 2], &png), SpriteError::PageTooLarge { .. }));
    let huge = |atlas: &mut Atlas| atlas.pages = vec![Page::new([8192; 2], "color"); 300];
    assert!(matches!(refusal(huge, &png), SpriteError::TooMany { .. }));
    assert!(matches!(refusal(|atlas| atlas.sprites[0].pieces[0].page = 1, &png), SpriteError::Atlas(_)));
    assert!(matches!(refusal(|atlas| atlas.sprites[0].pieces[0].canvas.x = f32::NAN, &png), SpriteError::Atlas(_)));
    assert_eq!(
        SpriteAtlas::from_images(&GPU.device, &GPU.queue, &Atlas::default(), |_| None).unwrap().texture_bytes(),
        0
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.json");
    let message = || SpriteAtlas::open(&GPU.device, &GPU.queue, &path).unwrap_err().to_string();
    assert!(message().contains("\"hero.json\" cannot be read"));
    fs::write(&path, one_piece([8, 8], &[], false, 0).to_json()).unwrap();
    assert!(message().contains("hero.json: \"color\" cannot be read"));
    fs::write(&path, "PK and no more").unwrap();
    assert!(message().contains("hero.json: the bundle is damaged"));
}

#[test]
fn bad_lists_are_errors() {
    let (atlases, mut easel) = ([0, 1].map(|level| flat([1, 1], [level; 4])), Easel::new(PLAIN));
    let mut refusal = |list: &SpriteList| easel.renderer.prepare(&GPU.device, &GPU.queue, list, None).unwrap_err();
    let mut list = SpriteList::new(SpriteCamera::new([1, 1]));
    list.push(atlases[0].sprite("s").unwrap().fading_to(atlases[1].sprite("s").unwrap(), 0.5));
    assert!(matches!(refusal(&list), SpriteError::Fade));
    (0..=SpriteList::MAX_LIGHTS).for_each(|_| list.add_light(PointLight::new([0.0; 2], 1.0, [1.0; 3])));
    assert!(matches!(refusal(&list), SpriteError::TooMany { limit: 256, .. }));
}
