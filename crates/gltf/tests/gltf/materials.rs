use image::{ColorType, ImageFormat};
use marquetry_gltf::{AlphaMode, Channels, Filter, Texels, TextureTransform, VrmVersion, Wrap};
use serde_json::json;

use crate::sample::{Sample, TEXELS, avatar_v0, avatar_v1, encoded, puppet};

fn with_image(bytes: &[u8]) -> Sample {
    let mut sample = Sample::new();
    let view = sample.view(bytes);
    sample.with("/images", json!([{ "bufferView": view, "mimeType": "image/jpeg" }]))
}

#[test]
fn transforms_and_samplers_are_typed() {
    let transform = json!({ "offset": [0.5, 0.25], "rotation": 0.5, "scale": [2, 3], "texCoord": 1 });
    let slot = json!({ "index": 0, "scale": 0.5, "extensions": { "KHR_texture_transform": transform } });
    let model = puppet().with("/materials/0/normalTexture", slot).model();
    let slot = model.materials()[0].normal_texture.unwrap();
    assert_eq!((slot.uv_set, slot.strength), (1, 0.5));
    let [u, v] = slot.transform.apply([1., 0.]);
    assert_eq!([u, v], [2. * 0.5f32.cos() + 0.5, -2. * 0.5f32.sin() + 0.25]);
    let [flipped_u, flipped_v] = slot.transform.with_v_flipped().apply([1., 1.]);
    assert!((flipped_u - u).abs() < 1e-6 && (1. - flipped_v - v).abs() < 1e-6);

    let sampler = model.samplers()[0];
    assert_eq!(
        [sampler.magnify, sampler.minify, sampler.mipmap],
        [Filter::Nearest, Filter::Linear, Filter::Nearest].map(Some)
    );
    assert_eq!(sampler.wrap, [Wrap::Repeat, Wrap::ClampToEdge]);
}

#[test]
fn images_are_known_by_their_bytes_and_keep_hidden_colour() {
    for format in [ImageFormat::Png, ImageFormat::WebP] {
        let model = with_image(&encoded(format)).model();
        assert_eq!(model.image_size(0).unwrap(), [2, 1]);
        assert_eq!(model.decode_images().unwrap()[0].rgba, TEXELS);
    }
}

#[test]
fn narrow_pixels_become_rgba() {
    let cases = [
        (ColorType::L8, [1, 1, 1, 255, 2, 2, 2, 255]),
        (ColorType::La8, [1, 1, 1, 2, 3, 3, 3, 4]),
        (ColorType::Rgb8, [1, 2, 3, 255, 4, 5, 6, 255]),
    ];
    for (color, expected) in cases {
        let stored: Vec<u8> = (1..=2 * color.bytes_per_pixel()).collect();
        assert_eq!(with_image(&png(&stored, [2, 1], color)).model().decode_image(0).unwrap().rgba, expected);
    }
}

fn png(bytes: &[u8], [width, height]: [u32; 2], color: ColorType) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut png, bytes, width, height, color, ImageFormat::Png).unwrap();
    png.into_inner()
}

#[test]
fn texels_keep_their_channels() {
    let cases = [
        (ColorType::L8, Channels::Grey),
        (ColorType::La8, Channels::GreyAlpha),
        (ColorType::Rgb8, Channels::Rgb),
        (ColorType::Rgba8, Channels::Rgba),
    ];
    for (color, channels) in cases {
        let stored: Vec<u8> = (1..=6 * channels.count() as u8).collect();
        let texels = with_image(&png(&stored, [3, 2], color)).model().decode_texels(0).unwrap();
        assert_eq!((texels.width, texels.height, texels.channels, texels.bytes), (3, 2, channels, stored));
    }
    let deep = with_image(&png(&[7, 7], [1, 1], ColorType::L16)).model().decode_texels(0).unwrap();
    assert_eq!((deep.channels, deep.bytes), (Channels::Rgba, vec![7, 7, 7, 255]));
}

#[test]
fn threads_keep_the_order_of_images_and_of_their_errors() {
    let sides = [100, 400, 200, 500, 300];
    let model = |cut_short: &[u32]| {
        let mut sample = Sample::new();
        let images = sides.map(|side| {
            let whole = png(&vec![side as u8; (side * side) as usize], [side; 2], ColorType::L8);
            let length = if cut_short.contains(&side) { whole.len() / 2 } else { whole.len() };
            json!({ "bufferView": sample.view(&whole[..length]) })
        });
        sample.with("/images", json!(images)).model()
    };
    let whole = model(&[]);
    let one_by_one: Vec<Texels> = (0..sides.len()).map(|index| whole.decode_texels(index).unwrap()).collect();
    assert!(whole.decode_all_texels().unwrap() == one_by_one);
    assert!(whole.decode_images().unwrap().iter().map(|pixels| pixels.width).eq(sides));
    assert!(model(&[200, 500]).decode_all_texels().unwrap_err().to_string().starts_with("images[2]: "));
}

#[test]
fn a_ktx2_header_is_measured_and_held_to_the_limit() {
    let ktx2 = |width: u32| {
        with_image(&[&b"\xabKTX 20\xbb\r\n\x1a\n"[..], bytemuck::cast_slice(&[0, 1, width, 32768])].concat()).model()
    };
    assert_eq!(ktx2(8).image_size(0).unwrap(), [8, 32768]);
    assert!(ktx2(8).decode_image(0).unwrap_err().to_string().contains("KTX2"));
    assert!(ktx2(8).decode_texels(0).unwrap_err().to_string().contains("KTX2"));
    assert!(ktx2(65536).decode_images().unwrap_err().to_string().contains("beyond the limit"));
}

#[test]
fn a_huge_image_is_refused_by_its_header() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let mut jpeg = jpeg.into_inner();
    assert_eq!(with_image(&jpeg).model().decode_image(0).unwrap().rgba, [0, 0, 0, 255].repeat(64));
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0x80);
    assert!(with_image(&jpeg).model().decode_image(0).unwrap_err().to_string().contains("32896x32896 is beyond"));
    assert!(with_image(&jpeg).model().decode_texels(0).unwrap_err().to_string().contains("32896x32896 is beyond"));
}

#[test]
fn both_versions_of_vrm_read_alike() {
    for (sample, version) in [(avatar_v0(), VrmVersion::V0), (avatar_v1(), VrmVersion::V1)] {
        let model = sample.model();
        let vrm = model.vrm().unwrap();
        assert_eq!((vrm.version, vrm.meta.name.as_deref(), vrm.meta.thumbnail), (version, Some("Puppet"), Some(0)));
        assert_eq!((vrm.humanoid["hips"], vrm.humanoid.get("jaw")), (1, None));
        let happy = &vrm.expressions[0];
        assert_eq!((&*happy.name, happy.is_preset), ("happy", true));
        assert_eq!(
            happy.morphs.iter().map(|bind| (bind.mesh, bind.target, bind.weight)).collect::<Vec<_>>(),
            [(0, 0, 0.5)]
        );
        assert_eq!((&*happy.colors[0].property, happy.colors[0].value), ("color", [1., 0., 0., 0.5]));
        assert_eq!((happy.texture_transforms[0].scale, happy.texture_transforms[0].offset), ([1., 0.5], [0.25, 0.375]));
        assert_eq!(model.materials()[0].mtoon.as_ref().unwrap().outline_width_factor, 0.5);
    }
}

#[test]
fn unity_materials_replace_their_fallbacks() {
    let model = avatar_v0().model();
    let (material, mtoon) = (&model.materials()[0], model.materials()[0].mtoon.as_ref().unwrap());
    assert!((material.base_color[0] - 0.2140).abs() < 1e-4 && material.base_color[3] == 0.5);
    assert_eq!((material.alpha_mode, material.double_sided, material.normal_texture), (AlphaMode::Blend, true, None));
    assert_eq!(material.base_color_texture.unwrap().transform.offset, [0.25, 0.375]);
    assert_eq!(mtoon.matcap_texture.unwrap().transform, TextureTransform::default());
    assert_eq!(
        (mtoon.render_queue_offset_number, mtoon.shading_shift_factor, mtoon.shading_toony_factor),
        (-2, -0.25, 0.75)
    );
    assert_eq!(model.vrm().unwrap().humanoid["leftThumbMetacarpal"], 2);
}

#[test]
fn bright_unity_colours_follow_a_power_of_2_2() {
    let sample = avatar_v0().with("/extensions/VRM/materialProperties/0/vectorProperties/_Color", json!([2, 1, 0, 1]));
    assert!((sample.model().materials()[0].base_color[0] - 4.5948).abs() < 1e-3);
}

#[test]
fn licences_that_forbid_modification_are_recognised() {
    let forbids = |sample: Sample| sample.model().vrm().unwrap().meta.forbids_modification();
    assert!(forbids(avatar_v1()));
    assert!(!forbids(avatar_v1().with("/extensions/VRMC_vrm/meta/modification", json!("allowModification"))));
    assert!(!forbids(avatar_v0()));
    assert!(forbids(avatar_v0().with("/extensions/VRM/meta/licenseName", json!("CC_BY_NC_ND"))));
    let terms = json!("https://example.com/license?credit=necessary&modification=disallow");
    assert!(forbids(avatar_v0().with("/extensions/VRM/meta/otherPermissionUrl", terms)));
}
