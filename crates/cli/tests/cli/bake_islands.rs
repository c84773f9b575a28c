//! How `bake` places UV islands, and what `--scale`, `--max-size` and `--split` do to textures.

use marquetry_gltf::Model;
use marquetry_pixels::{Image, PngKind, encode_png};
use serde_json::json;

use crate::{
    bake::bake_file,
    model_file::{Quad, quads, reworked},
    scratch::noise,
    verify_model::{set, verified},
};

/// The size of each image after a bake that `verify` accepts.
#[track_caller]
fn baked_sizes(source: &[u8], flags: &str) -> Vec<[u32; 2]> {
    verified(0, source, flags, source);
    let glb = bake_file(source, flags).1;
    let model = Model::from_slice(&glb).unwrap();
    (0..model.image_count()).map(|image| model.image_size(image).unwrap()).collect()
}

#[track_caller]
fn baked_texels(source: &[u8], flags: &str) -> u32 {
    baked_sizes(source, flags).iter().map(|[width, height]| width * height).sum()
}

/// Two materials, each on one triangle that covers the top left half of its own texture.
fn two_halves(has_normal_map: bool) -> Vec<u8> {
    let both = vec![Quad::textured("a", noise(256, 256, 1)), Quad::textured("b", noise(256, 256, 2))];
    reworked(&quads(both, |_| {}), |draft| {
        for mesh in 0..2 {
            let triangle = draft.add_indices(&[0, 1, 2]);
            set(draft, &format!("/meshes/{mesh}/primitives/0/indices"), triangle);
            set(draft, &format!("/meshes/{mesh}/primitives/0/mode"), 4);
            if has_normal_map {
                let bumps = Image::from_fn(256, 256, |x, y| [x as u8 / 2 + 64, y as u8 / 4 + 128, 230, 255]);
                let source = draft.add_image("bumps", encode_png(&bumps, PngKind::Plain).unwrap());
                let texture = draft.add("textures", json!({ "source": source }));
                set(draft, &format!("/materials/{mesh}/normalTexture/index"), texture);
            }
        }
    })
}

#[test]
fn two_triangles_are_turned_to_share_one_square() {
    assert!(baked_texels(&two_halves(false), "--mips 2") < 256 * 256 * 5 / 4);
}

#[test]
fn islands_under_a_normal_map_stay_upright() {
    let glb = bake_file(&two_halves(true), "--mips 2 --max-growth 4").1;
    let model = Model::from_slice(&glb).unwrap();
    let primitive = &model.meshes()[0].primitives[0];
    let read = |name: &str| model.accessor(primitive.attributes.get(name).unwrap()).unwrap().to_f32s();
    let (positions, uvs) = (read("POSITION"), read("TEXCOORD_0"));
    for z in [0.0, 1.0] {
        let uv_at = |x: f32, y: f32| &uvs[2 * positions.chunks(3).position(|it| it == [x, y, z]).unwrap()..];
        let (corner, right, below) = (uv_at(0.0, 0.0), uv_at(1.0, 0.0), uv_at(0.0, 1.0));
        assert!(right[0] > corner[0] && below[1] > corner[1], "{uvs:?}");
    }
    verified(0, &two_halves(true), "--mips 2 --max-growth 4", &two_halves(true));
}

#[test]
fn islands_that_show_the_same_texels_are_stored_once() {
    // The images differ, but not in the quarter that is shown.
    let (shown, other) = (noise(256, 256, 1), noise(256, 256, 2));
    let alike = Image::from_fn(256, 256, |x, y| if x < 200 { shown.pixel(x, y) } else { other.pixel(x, y) });
    let texels = |second: &Image| {
        let both = [("a", &shown), ("b", second)].map(|(name, it)| Quad::textured(name, it.clone()).uvs(0.125, 0.625));
        baked_texels(&quads(both.into(), |_| {}), "--mips 2")
    };
    assert_eq!(2 * texels(&alike), texels(&other));
}

#[test]
fn a_lone_material_is_repacked_only_where_that_saves_a_quarter() {
    let showing = |share: f32| quads(vec![Quad::textured("a", noise(256, 256, 1)).uvs(0.0, share)], |_| {});
    assert!(baked_texels(&showing(0.5), "") <= 256 * 256 * 3 / 4);
    assert_eq!(baked_sizes(&showing(0.9), ""), [[256, 256]]);
}

#[test]
fn a_repacked_palette_keeps_six_mip_levels() {
    let speck = quads(vec![Quad::textured("palette", noise(512, 512, 1)).uvs(0.3, 0.31)], |_| {});
    assert_eq!(baked_sizes(&speck, ""), baked_sizes(&speck, "--mips 6"));
    assert!(baked_texels(&speck, "") < 512 * 512 / 4);
}

#[test]
fn the_sides_of_an_atlas_are_multiples_of_four() {
    let odd = quads(vec![Quad::textured("a", noise(37, 21, 1)), Quad::textured("b", noise(19, 45, 2))], |_| {});
    for flags in ["", "--scale 0.7", "--max-size 50"] {
        let sizes = baked_sizes(&odd, flags);
        assert!(matches!(sizes[..], [size] if size.map(|side| side % 4) == [0, 0]), "{flags}: {sizes:?}");
    }
}

#[test]
fn a_tiling_texture_shrinks_unless_its_material_is_kept() {
    let tiling = quads(vec![Quad::textured("floor", noise(128, 64, 1)).uvs(0.0, 8.0)], |_| {});
    assert_eq!(baked_sizes(&tiling, "--scale 0.5"), [[64, 32]]);
    assert_eq!(baked_sizes(&tiling, "--max-size 32"), [[32, 16]]);
    assert_eq!(baked_sizes(&tiling, "--scale 0.5 --keep-material floor"), [[128, 64]]);
}

#[test]
fn split_keeps_the_scale_where_max_size_alone_would_lower_it() {
    let three = quads(
        (0..3)
            .map(|seed| Quad::textured(&format!("m{seed}"), noise(48, 48, seed)))
            .map(|quad| quad.uvs(0.1, 0.9))
            .collect(),
        |_| {},
    );
    assert_eq!(baked_sizes(&three, "--max-size 64").len(), 1);
    assert_eq!(baked_sizes(&three, "--max-size 64 --split"), [[48, 48]; 3]);
}
