//! The report of `bake`, where names do not tell materials apart.

use serde_json::{Value, json};

use crate::{
    bake::bake_file,
    model_file::{Quad, document, quads},
    scratch::{Run, Scratch, noise},
};

fn printed(source: &[u8]) -> Run {
    let scratch = Scratch::new();
    scratch.write("in.glb", source);
    scratch.run("bake in.glb -o out.glb")
}

fn shades(name: &str, count: u8) -> Vec<Quad> {
    (0..count).map(|shade| Quad::flat(name, [f32::from(shade) / 32.0, 0.0, 0.0, 1.0])).collect()
}

#[test]
fn a_name_that_many_have_is_given_once() {
    printed(&quads(shades("Mat", 20), |_| {})).says(&["merges Mat (20 times)\n", "Mat (19 times)\n"]);
}

#[test]
fn what_has_no_name_is_given_as_a_range_of_numbers() {
    for name in ["", " "] {
        printed(&quads(shades(name, 20), |_| {})).says(&["merges material 0 to 19\n", "node 1 to 19\n"]);
    }
}

#[test]
fn many_materials_that_stay_apart_for_one_reason_share_an_entry() {
    let tiling = (0..6).map(|seed| Quad::textured("Mat", noise(8, 8, seed)).uvs(0.0, 3.0)).collect();
    printed(&quads(tiling, |_| {})).says(&["Mat (6 times): 6 draws\n    each apart, because it tiles"]);
}

#[test]
fn materials_of_one_name_are_told_apart_by_their_numbers() {
    let twin = || Quad::flat("Twin", [1.0; 4]).with("alphaMode", "MASK".into());
    let two_sided = Quad::flat("Mat", [1.0; 4]).with("doubleSided", true.into());
    let source = quads(vec![twin(), twin(), Quad::flat("Mat", [1.0; 4]), two_sided], |_| {});
    printed(&source).says(&["  Twin: 1 draw", "  Mat (material 3): 1 draw", "differs from Mat (material 2) in"]);

    for flags in ["", "--skin-parts --keep-node Twin"] {
        let (run, glb) = bake_file(&source, flags);
        let (report, baked) = (run.json(), document(&glb));
        let found = |label: &str| -> &Value {
            let entry = report["materials"].as_array().unwrap().iter().find(|entry| entry["label"] == label).unwrap();
            &baked["materials"][entry["index"].as_u64().unwrap() as usize]
        };
        assert_eq!(found("Twin")["alphaMode"], "MASK");
        assert_eq!(found("Mat (material 3)")["doubleSided"], true);
        assert_eq!(
            [&found("Mat (material 2)")["name"], &found("Mat (material 2)")["doubleSided"]],
            [&json!("Mat"), &Value::Null]
        );
    }
}
