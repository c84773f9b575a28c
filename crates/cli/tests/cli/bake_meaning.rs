//! `bake` keeps what games, engines and importers read in a model beside its picture.

use std::{collections::BTreeSet, fs};

use marquetry_gltf::Model;
use serde_json::{Value, json};

use crate::{
    bake::{bake_file, why},
    model_file::{Quad, document, quads, reworked},
    scratch::{Scratch, noise, repository},
};

fn white(names: &[&str]) -> Vec<Quad> {
    names.iter().map(|name| Quad::flat(name, [1.0; 4])).collect()
}

fn report(source: &[u8]) -> Value {
    bake_file(source, "").0.json()
}

#[test]
fn nodes_that_engines_or_games_know_keep_their_meshes_and_the_rest_are_listed() {
    let names = ["Floor", "Rug", "Tree_LOD0", "Tree_LOD1", "Wall", "UCX_Wall_01", "Ramp-colonly", "Door", "Lamp"];
    let source = quads(white(&names), |json| json["nodes"][7]["extras"] = json!({ "opens": true }));
    let report = report(&source);
    assert_eq!((&report["after"]["draws"], &report["emptied_nodes"]), (&json!(7), &json!(["Rug", "Lamp"])));
    let scratch = Scratch::new();
    scratch.write("in.glb", source);
    scratch.run("bake in.glb -o out.glb").says(&["2 nodes left without a mesh", "Rug, Lamp"]);
}

#[test]
fn what_differs_in_extras_stays_apart_and_what_agrees_keeps_them() {
    for place in ["/meshes/N", "/meshes/N/primitives/0", "/materials/N"] {
        let source = quads(white(&["a", "b", "c"]), |json| {
            for (number, surface) in ["ice", "lava", "ice"].into_iter().enumerate() {
                json.pointer_mut(&place.replace('N', &number.to_string())).unwrap()["extras"] = surface.into();
            }
        });
        let (run, glb) = bake_file(&source, "");
        assert_eq!(run.json()["after"]["draws"], 2, "{place}");
        let extras =
            ["0", "1"].map(|number| document(&glb).pointer(&place.replace('N', number)).unwrap()["extras"].clone());
        assert_eq!(extras, ["ice", "lava"], "{place}");
    }
}

#[test]
fn blended_parts_join_only_where_their_order_cannot_show() {
    let blended = |quad: Quad| quad.with("alphaMode", "BLEND".into());
    let pane = |color: [f32; 4]| blended(Quad::flat("pane", color));
    let draws = |model, change: fn(&mut Value)| report(&quads(model, change))["after"]["draws"].clone();
    let leaves = || (0..2).map(|_| blended(Quad::textured("leaf", noise(8, 8, 1)))).collect();
    assert_eq!(draws(leaves(), |_| {}), 2);
    assert_eq!(bake_file(&quads(leaves(), |_| {}), "--merge-blended").0.json()["after"]["draws"], 1);

    let (red, blue) = ([1.0, 0.0, 0.0, 0.5], [0.0, 0.0, 1.0, 0.5]);
    let turn = |json: &mut Value| json["nodes"][1]["rotation"] = json!([0.6, 0, 0, 0.8]);
    assert_eq!(draws(vec![pane(red), pane(red)], turn), 2, "light falls on them differently");
    assert_eq!(draws(vec![pane(red), pane(red), pane(blue)], |_| {}), 3, "joining moves the centre that is sorted");
    assert_eq!(draws(vec![pane([1.0, 0.0, 0.0, 0.1]), pane([0.0, 0.0, 1.0, 0.1])], turn), 1, "both are faint");
}

/// The corners of each quad's lightmap chart, once two quads with these ranges are joined. The second is twice as wide.
fn joined_lightmaps(ranges: [[f32; 2]; 2]) -> [[f32; 4]; 2] {
    let source = reworked(&quads(white(&["small", "large"]), |_| {}), |draft| {
        for (mesh, range) in ranges.into_iter().enumerate() {
            let uvs = draft.add_attribute(&[[0, 0], [1, 0], [0, 1], [1, 1]].map(|corner| corner.map(|end| range[end])));
            draft.json_mut()["meshes"][mesh]["primitives"][0]["attributes"]["TEXCOORD_1"] = uvs.into();
        }
        draft.json_mut()["nodes"][1]["scale"] = json!([2, 2, 2]);
    });
    let glb = bake_file(&source, "").1;
    let baked = Model::from_slice(&glb).unwrap();
    let uvs = baked.accessor(baked.meshes()[0].primitives[0].attributes.get("TEXCOORD_1").unwrap()).unwrap().to_f32s();
    [0, 8].map(|start| [0, 1, 6, 7].map(|at| uvs[start + at]))
}

#[test]
fn lightmap_charts_that_would_overlap_are_laid_out_by_their_size() {
    let [small, large] = joined_lightmaps([[0.0, 1.0]; 2]);
    assert!((0..2).any(|axis| small[axis + 2] < large[axis] || large[axis + 2] < small[axis]), "{small:?} {large:?}");
    assert!(small.iter().chain(&large).all(|uv| (0.0..=1.0).contains(uv)));
    assert!(((large[2] - large[0]) / (small[2] - small[0]) - 2.0).abs() < 0.01);
}

#[test]
fn charts_of_one_lightmap_stay_where_they_are() {
    assert_eq!(joined_lightmaps([[0.0, 0.5], [0.5, 1.0]]), [[0.0, 0.0, 0.5, 0.5], [0.5, 0.5, 1.0, 1.0]]);
}

#[test]
fn slots_that_shared_an_image_still_share_it() {
    let model = |slot: &str, red: f32| {
        quads(vec![Quad::textured("a", noise(16, 16, 1)), Quad::textured("b", noise(16, 16, 2))], |json| {
            for material in 0..2 {
                json["materials"][material][slot] = json!({ "index": material });
                json["materials"][material]["emissiveFactor"] = json!([1, 1, 1]);
            }
            json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][0] = red.into();
        })
    };
    for slot in ["occlusionTexture", "emissiveTexture"] {
        let (same, tinted) = (report(&model(slot, 1.0)), report(&model(slot, 0.5)));
        assert_eq!([&same["after"]["draws"], &same["after"]["images"]], [1, 1], "{slot}");
        assert!(why(&tinted, "a").contains("two images"), "{slot}");
    }
    let draws = |slot| bake_file(&model(slot, 0.5), "--max-growth 2").0.json()["after"]["draws"].clone();
    assert_eq!([draws("occlusionTexture"), draws("emissiveTexture")], [2, 1]);
}

#[test]
fn a_vrm_0_file_whose_primitives_shared_their_vertices_still_has_that_layout() {
    let source = fs::read(repository("examples/models/avatar-0.vrm")).unwrap();
    for flags in ["", "--max-growth 4"] {
        for mesh in document(&bake_file(&source, flags).1)["meshes"].as_array().unwrap() {
            let primitives = mesh["primitives"].as_array().unwrap().iter();
            let layouts: BTreeSet<String> =
                primitives.map(|it| format!("{} {}", it["attributes"], it["targets"])).collect();
            assert_eq!(layouts.len(), 1, "{}", mesh["name"]);
        }
    }
}

#[test]
fn diffuse_transmission_is_baked() {
    let leaf = |factor: f32| {
        let extensions = json!({ "KHR_materials_diffuse_transmission": { "diffuseTransmissionFactor": factor } });
        Quad::flat("leaf", [1.0; 4]).with("extensions", extensions)
    };
    let baked = document(&bake_file(&quads(vec![leaf(0.25), leaf(0.5)], |_| {}), "").1);
    let extension = &baked["materials"][0]["extensions"]["KHR_materials_diffuse_transmission"];
    assert_eq!(extension["diffuseTransmissionFactor"], 0.5);
    assert_eq!(extension["diffuseTransmissionTexture"]["index"], 0);
}

#[test]
fn a_strip_of_a_few_odd_rows_keeps_its_own_mip_levels() {
    let source = quads(vec![Quad::textured("strip", noise(200, 7, 1)), Quad::textured("b", noise(8, 8, 2))], |_| {});
    assert!(why(&report(&source), "strip").contains("200x7"));
}

#[test]
fn the_first_and_third_of_three_coincident_layers_keep_materials_of_their_own() {
    let middle = Quad::flat("middle", [0.0, 1.0, 0.0, 1.0]).with("doubleSided", json!(true));
    let layers = vec![Quad::flat("bottom", [1.0, 0.0, 0.0, 1.0]), middle, Quad::flat("top", [0.0, 0.0, 1.0, 1.0])];
    let source = quads(layers, |json| {
        // The bottom and the top material also lie side by side, where merging them would save a draw.
        let layer = |material: usize| {
            let mut primitive = json["meshes"][1]["primitives"][0].clone();
            primitive["material"] = material.into();
            primitive
        };
        json["meshes"][1]["primitives"] = json!([layer(0), layer(1), layer(2)]);
    });
    let baked = document(&bake_file(&source, "").1);
    let mesh = baked["nodes"][1]["mesh"].as_u64().unwrap() as usize;
    let materials = baked["meshes"][mesh]["primitives"].as_array().unwrap().iter().map(|it| it["material"].as_u64());
    assert!(materials.clone().count() == 3 && materials.is_sorted(), "{baked}");
}
