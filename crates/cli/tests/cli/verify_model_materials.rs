//! `verify` on the materials of models.

use marquetry_gltf::Draft;
use marquetry_pixels::{Image, JpegSteps, PngKind, encode_png};
use serde_json::json;

use crate::{
    model_file::{Quad, quads, reworked},
    scratch::noise,
    verify_model::{finds, set, set_attribute, verified},
};

const UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const BASE: &str = "/materials/1/pbrMetallicRoughness";

fn png(image: &Image) -> Vec<u8> {
    encode_png(image, PngKind::Plain).unwrap()
}

fn set_texture(draft: &mut Draft, pointer: &str, file: Vec<u8>) {
    let source = draft.add_image("", file);
    let texture = draft.add("textures", json!({ "source": source }));
    set(draft, pointer, json!({ "index": texture }));
}

/// Smooth, with some grain.
fn picture(seed: u64) -> Image {
    let grain = noise(48, 48, seed);
    Image::from_fn(48, 48, |x, y| [4 * x as u8 + grain.pixel(x, y)[0] / 16, 5 * y as u8, 60 * seed as u8, 255])
}

fn pair(images: [Image; 2]) -> Vec<u8> {
    let [brick, wood] = images;
    quads(
        vec![Quad::textured("brick", brick), Quad::textured("wood", wood), Quad::flat("paint", [0.2, 0.4, 0.6, 1.0])],
        |_| {},
    )
}

fn sample() -> Vec<u8> {
    pair([noise(16, 16, 1), noise(16, 16, 2)])
}

#[test]
fn a_wrong_uv_texel_or_factor_names_its_material_and_slot() {
    let words = ["material 1 \"wood\": its base colour is off by"];
    let shifted = UVS.map(|[u, v]| [u + 0.01, v]);
    finds(&sample(), "", &words, |draft| set_attribute(draft, 1, "TEXCOORD_0", &shifted));
    finds(&sample(), "", &words, |draft| set_attribute(draft, 1, "TEXCOORD_0", &[[0.5; 2]; 4]));
    finds(&sample(), "", &words, |draft| set(draft, &format!("{BASE}/baseColorFactor"), json!([1, 0.95, 1, 1])));
    finds(&sample(), "", &words, |draft| {
        let mut image = noise(16, 16, 2);
        image.pixels_mut()[5 * 16 + 9][2] ^= 32;
        set_texture(draft, &format!("{BASE}/baseColorTexture"), png(&image));
    });
    let words = ["material 2 \"paint\": its roughness or metalness is off by"];
    finds(&sample(), "", &words, |draft| set(draft, "/materials/2/pbrMetallicRoughness/roughnessFactor", 0.9));
    finds(&sample(), "", &["material 2 \"paint\": its emission"], |draft| {
        set(draft, "/materials/2/emissiveFactor", json!([0, 0.1, 0]))
    });
}

#[test]
fn a_wrong_state_names_its_material_and_what_has_no_effect_is_passed_over() {
    let words = ["material 1 \"wood\": alphaMode is MASK, and should be unset"];
    finds(&sample(), "", &words, |draft| set(draft, "/materials/1/alphaMode", "MASK"));
    finds(&sample(), "", &["material 1 \"wood\": doubleSided"], |draft| set(draft, "/materials/1/doubleSided", true));
    finds(&sample(), "", &["its shader is Unlit"], |draft| {
        set(draft, "/materials/1/extensions/KHR_materials_unlit", json!({}))
    });
    let idle = reworked(&sample(), |draft| {
        set(draft, "/materials/1/alphaCutoff", 0.2);
        set(draft, &format!("{BASE}/baseColorFactor"), json!([1, 1, 1, 0.5]));
    });
    verified(0, &idle, "", &sample());
}

#[test]
fn texels_are_found_through_transforms_and_wrapping() {
    let source = reworked(&sample(), |draft| {
        let transform = json!({ "offset": [1.25, 0.5], "rotation": 0.4, "scale": [0.5, 0.75] });
        set(draft, &format!("{BASE}/baseColorTexture/extensions/KHR_texture_transform"), transform);
        let sampler = draft.add("samplers", json!({ "wrapS": 33648, "wrapT": 33071 }));
        set(draft, "/textures/1/sampler", sampler);
    });
    verified(0, &source, "", &source);
    let words = ["material 1 \"wood\": its base colour"];
    finds(&source, "", &words, |draft| set(draft, "/samplers/0/wrapS", 10497));
    for filter in ["/samplers/0/magFilter", "/samplers/0/minFilter"] {
        finds(&source, "", &["material 1 \"wood\": the filtering of its base colour"], |draft| {
            set(draft, filter, 9728)
        });
    }
    let rotation = format!("{BASE}/baseColorTexture/extensions/KHR_texture_transform/rotation");
    finds(&source, "", &words, |draft| set(draft, &rotation, -0.4));
}

#[test]
fn a_turned_island_has_to_keep_the_directions_of_its_normal_map() {
    let bumps = noise(16, 16, 3);
    // A quarter turn takes the texel at x, y to 15 - y, x.
    let bumpy = |is_turned: bool, turns_texels: bool, tangent: Option<[f32; 4]>| {
        let image = Image::from_fn(16, 16, |x, y| {
            let [right, up, ..] = if is_turned { bumps.pixel(y, 15 - x) } else { bumps.pixel(x, y) };
            if turns_texels { [up, 255 - right, 220, 255] } else { [right, up, 220, 255] }
        });
        reworked(&quads(vec![Quad::flat("bumpy", [1.0; 4])], |_| {}), |draft| {
            set_texture(draft, "/materials/0/normalTexture", png(&image));
            set_attribute(draft, 0, "NORMAL", &[[0.0, 0.0, 1.0]; 4]);
            set_attribute(draft, 0, "TEXCOORD_0", &UVS.map(|[u, v]| if is_turned { [1.0 - v, u] } else { [u, v] }));
            tangent.into_iter().for_each(|tangent| set_attribute(draft, 0, "TANGENT", &[tangent; 4]));
        })
    };
    let words = ["material 0 \"bumpy\": its normal map is off by"];
    verified(0, &bumpy(true, true, None), "", &bumpy(false, false, None));
    verified(1, &bumpy(true, false, None), "", &bumpy(false, false, None)).says(&words);

    let (along, across) = (Some([1.0, 0.0, 0.0, -1.0]), Some([0.0, -1.0, 0.0, -1.0]));
    let source = bumpy(false, false, along);
    verified(0, &bumpy(true, false, along), "", &source);
    verified(0, &bumpy(true, true, across), "", &source);
    verified(1, &bumpy(true, false, across), "", &source).says(&words);
    verified(1, &bumpy(false, false, Some([1.0, 0.0, 0.0, 1.0])), "", &source).says(&words);
}

/// Demands that a lossy bake passes with a PSNR, and that faults still show through it.
#[track_caller]
fn passes_and_still_fails(source: &[u8], flags: &str) -> serde_json::Value {
    let verdict = verified(0, source, flags, source).json();
    assert!(verdict["psnr"]["base colour"].as_f64().unwrap() > 25.0, "{verdict}");
    let words = ["material 1 \"wood\": its base colour"];
    finds(source, flags, &words, |draft| set_attribute(draft, 1, "TEXCOORD_0", &UVS.map(|[u, v]| [v, u])));
    finds(source, flags, &words, |draft| set(draft, &format!("{BASE}/baseColorFactor"), json!([0.75, 0.75, 0.75, 1])));
    verdict
}

#[test]
fn scaled_textures_pass_with_their_scale_and_faults_still_show() {
    let verdict = passes_and_still_fails(&pair([picture(1), picture(2)]), "--scale 0.5");
    assert!((verdict["texture_scale"].as_f64().unwrap() - 0.5).abs() < 0.01, "{verdict}");

    let on_a_line = reworked(&pair([picture(1), noise(64, 64, 2)]), |draft| {
        set_attribute(draft, 1, "TEXCOORD_0", &UVS.map(|[_, v]| [0.5, v]));
    });
    verified(0, &on_a_line, "--scale 0.5", &on_a_line);

    // Each point of shrunk noise lies within the range of the texels round it, so only their sum can tell.
    let noisy = pair([noise(64, 64, 1), noise(64, 64, 2)]);
    verified(0, &noisy, "--scale 0.3", &noisy);
    verified(1, &pair([noise(64, 64, 1), noise(64, 64, 3)]), "--scale 0.3", &noisy).says(&["material 1 \"wood\""]);
}

#[test]
fn a_jpeg_atlas_passes_and_faults_still_show() {
    let source = reworked(&sample(), |draft| {
        for material in 0..2 {
            let pointer = format!("/materials/{material}/pbrMetallicRoughness/baseColorTexture");
            set_texture(draft, &pointer, JpegSteps::FINE.encode(&picture(material + 1)).unwrap());
        }
    });
    passes_and_still_fails(&source, "");
}

#[test]
fn lossy_encodings_pass_and_faults_still_show() {
    for texture in ["webp --quality 60", "uastc", "etc1s"] {
        passes_and_still_fails(&pair([picture(1), picture(2)]), &format!("--texture {texture}"));
    }
}

#[test]
fn each_variant_of_a_material_is_compared() {
    let source = reworked(&sample(), |draft| {
        set(draft, "/extensions/KHR_materials_variants/variants", json!([{ "name": "painted" }]));
        let mappings = json!([{ "material": 2, "variants": [0] }]);
        set(draft, "/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings", mappings);
    });
    verified(0, &source, "", &source);
    let mapping = "/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings/0/material";
    finds(&source, "", &["material 2 \"paint\": its base colour"], |draft| set(draft, mapping, 1));
}
