//! `verify` on the geometry of models. A fault is planted by baking a changed source.

use std::path::{Path, PathBuf};

use marquetry_gltf::Draft;
use serde_json::{Value, json};

use crate::{
    corpus::corpus,
    model_file::{Quad, quads, reworked},
    scratch::{Run, Scratch, noise},
};

pub(crate) const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
const FLOOR: usize = 0;
const WALL: usize = 1;
const WHEEL: usize = 2;
const ARM: usize = 3;
const FACE: usize = 4;
const WIRE: usize = 5;
const DUST: usize = 6;

/// Sets a value, and makes the objects that lead to it.
pub(crate) fn set(draft: &mut Draft, pointer: &str, new: impl Into<Value>) {
    let place = pointer.split('/').skip(1).fold(draft.json_mut(), |value, key| match key.parse::<usize>() {
        Ok(number) => &mut value[number],
        Err(_) => &mut value[key],
    });
    *place = new.into();
}

pub(crate) fn set_floats<const N: usize>(draft: &mut Draft, pointer: &str, values: &[[f32; N]]) {
    let accessor = draft.add_attribute(values);
    set(draft, pointer, accessor);
}

pub(crate) fn set_attribute<const N: usize>(draft: &mut Draft, mesh: usize, name: &str, values: &[[f32; N]]) {
    set_floats(draft, &format!("/meshes/{mesh}/primitives/0/attributes/{name}"), values);
}

fn set_triangles(draft: &mut Draft, mesh: usize, indices: &[u32]) {
    let accessor = draft.add_indices(indices);
    set(draft, &format!("/meshes/{mesh}/primitives/0/indices"), accessor);
    set(draft, &format!("/meshes/{mesh}/primitives/0/mode"), 4);
}

fn set_joints(draft: &mut Draft, joints: [u16; 4]) {
    let accessor = draft.add_joints(&joints.map(|joint| [joint, 1 - joint, 0, 0]));
    set(draft, "/meshes/3/primitives/0/attributes/JOINTS_0", accessor);
}

fn set_turns(draft: &mut Draft, angles: [f32; 3]) {
    let keys = angles.map(|angle| [0.0, 0.0, (angle / 2.0).sin(), (angle / 2.0).cos()]);
    set_floats(draft, "/animations/0/samplers/0/output", &keys);
}

/// Bakes `source` with these flags, and verifies the result against `truth`.
#[track_caller]
pub(crate) fn verified(code: i32, source: &[u8], flags: &str, truth: &[u8]) -> Run {
    let dir = Scratch::new();
    dir.write("source.glb", source);
    dir.write("truth.glb", truth);
    dir.run(&format!("bake source.glb -o baked.glb {flags}"));
    dir.exits(code, "verify baked.glb truth.glb --json")
}

/// Demands that `verify` finds the fault, and says these words of it.
#[track_caller]
pub(crate) fn finds(source: &[u8], flags: &str, words: &[&str], fault: impl FnOnce(&mut Draft)) -> Run {
    let run = verified(1, &reworked(source, fault), flags, source);
    run.says(words);
    run
}

/// Still, mirrored, turning, skinned and morphing quads, lines and points, in two scenes.
fn sample() -> Vec<u8> {
    let names = ["wall", "wheel", "arm", "face", "wire", "dust"];
    let flat = names.iter().zip(1..).map(|(name, n)| Quad::flat(name, [0.1 * n as f32, 0.5, 0.2, 1.0]));
    let glb = quads([Quad::textured("floor", noise(8, 8, 1))].into_iter().chain(flat).collect(), |_| {});
    reworked(&glb, |draft| {
        (FLOOR..=FACE).for_each(|mesh| set_attribute(draft, mesh, "NORMAL", &[[0.0, 0.6, 0.8]; 4]));
        set_attribute(draft, WALL, "COLOR_0", &[[1.0, 0.5, 0.25]; 4]);
        set(draft, "/nodes/1/scale", json!([-1, 2, 1]));
        set(draft, "/meshes/5/primitives/0/mode", 3);
        set(draft, "/meshes/6/primitives/0/mode", 0);

        draft.add("nodes", json!({ "name": "shoulder", "children": [8], "translation": [0, 0, 3] }));
        draft.add("nodes", json!({ "name": "elbow", "translation": [0, 0.5, 0] }));
        draft.add("skins", json!({ "joints": [7, 8] }));
        set(draft, "/nodes/3/skin", 0);
        set_joints(draft, [0, 0, 1, 1]);
        set_attribute(draft, ARM, "WEIGHTS_0", &[[0.75, 0.25, 0.0, 0.0]; 4]);

        set(draft, "/meshes/4/primitives/0/targets", json!([{}, {}]));
        set_floats(draft, "/meshes/4/primitives/0/targets/0/POSITION", &[[0.0, 0.1, 0.0]; 4]);
        set_floats(draft, "/meshes/4/primitives/0/targets/1/POSITION", &SQUARE);

        let times = draft.add_attribute(&[[0.0], [1.0], [2.0]]);
        let channel = |sampler, node, path| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
        let channels = [channel(0, WHEEL, "rotation"), channel(1, FACE, "weights")];
        let samplers = [json!({ "input": times }), json!({ "input": times })];
        draft.add("animations", json!({ "name": "go", "channels": channels, "samplers": samplers }));
        set_turns(draft, [0.0, 1.0, 2.0]);
        set_floats(draft, "/animations/0/samplers/1/output", &[[0.0], [0.0], [1.0], [0.0], [0.0], [1.0]]);
        set(draft, "/scenes", json!([{ "nodes": [0, 1, 2, 3, 4, 5, 7] }, { "nodes": [DUST] }]));
    })
}

#[test]
fn a_baked_model_matches_and_says_what_was_compared() {
    let run = verified(0, &sample(), "", &sample());
    run.says(&["matches its source in 10 triangles, 3 lines, 4 points, 1 animation, 2 morph targets"]);
    let verdict = run.json();
    assert_eq!((&verdict["triangles"], &verdict["mismatches"]), (&json!(10), &json!([])));
    assert!(verdict["largest"]["position"].as_f64().unwrap() < 1e-6, "{verdict}");
    assert!((0.01..1.0).contains(&verdict["largest"]["slot"].as_f64().unwrap()), "{verdict}");
}

#[test]
fn a_moved_missing_extra_or_flipped_triangle_names_its_node() {
    let mut moved = SQUARE;
    moved[3][2] = 0.002;
    let words = ["node 1 \"wall\": its triangle at -0.6667,1.3333,1 is missing or has moved", "is not in the source"];
    let run = finds(&sample(), "", &words, |draft| set_attribute(draft, WALL, "POSITION", &moved));
    let first = &run.json()["mismatches"][0];
    assert_eq!((&first["part"], &first["index"], &first["name"]), (&json!("node"), &json!(1), &json!("wall")));

    let only = |indices: &[u32], words: &str| {
        let run = finds(&sample(), "", &[words], |draft| set_triangles(draft, WHEEL, indices));
        assert_eq!(run.json()["mismatches"].as_array().unwrap().len(), 1, "{}", run.stderr);
    };
    only(&[0, 1, 2], "node 2 \"wheel\": its triangle at 0.6667,0.6667,2 is missing");
    only(&[0, 1, 2, 1, 3, 2, 0, 1, 2], "baked node 2 \"wheel\": its triangle at 0.3333,0.3333,2 is not in the source");
    only(&[0, 1, 2, 1, 2, 3], "node 2 \"wheel\": its triangle at 0.6667,0.6667,2 faces the other way");
    finds(&sample(), "", &["node 5 \"wire\": its line"], |draft| set_attribute(draft, WIRE, "POSITION", &moved));
    finds(&sample(), "", &["node 6 \"dust\": its point"], |draft| set_attribute(draft, DUST, "POSITION", &moved));
}

#[test]
fn triangles_may_be_reordered_and_those_without_area_dropped_unless_a_morph_opens_them() {
    let with_indices = |mesh, indices: &[u32]| reworked(&sample(), |draft| set_triangles(draft, mesh, indices));
    verified(0, &with_indices(FLOOR, &[3, 2, 1, 2, 0, 1]), "", &with_indices(FLOOR, &[0, 1, 2, 1, 1, 2, 1, 3, 2]));
    let folded = reworked(&sample(), |draft| set_attribute(draft, FACE, "POSITION", &[[0.0; 3]; 4]));
    finds(&folded, "", &["node 4 \"face\"", "is missing"], |draft| set_triangles(draft, FACE, &[0, 1, 2]));
}

#[test]
fn a_wrong_normal_or_vertex_colour_names_its_node() {
    let words = ["node 0 \"floor\": a normal", "36.9 degrees", "and 1 more"];
    finds(&sample(), "", &words, |draft| set_attribute(draft, FLOOR, "NORMAL", &[[0.0, 0.0, 1.0]; 4]));
    let words = ["node 1 \"wall\": a vertex colour", "13 levels"];
    finds(&sample(), "", &words, |draft| set_attribute(draft, WALL, "COLOR_0", &[[1.0, 0.5, 0.3]; 4]));
}

#[test]
fn a_wrong_joint_or_parent_is_found_even_where_nothing_moves_at_rest() {
    let bound = reworked(&sample(), |draft| set(draft, "/nodes/8/translation", json!([0, 0, 0])));
    let words = ["node 3 \"arm\"", "follows other joints"];
    finds(&bound, "", &words, |draft| set_joints(draft, [0, 0, 1, 0]));
    finds(&bound, "", &words, |draft| set_attribute(draft, ARM, "WEIGHTS_0", &[[0.74, 0.26, 0.0, 0.0]; 4]));
    // Without its channel, the wheel is joined to the floor.
    let words = ["node 2 \"wheel\": its triangle", "follows other joints or nodes", "differs in its rotation"];
    finds(&sample(), "", &words, |draft| {
        drop(draft.json_mut()["animations"][0]["channels"].as_array_mut().unwrap().remove(0))
    });
    finds(&sample(), "", &["node 8 \"elbow\": its transform differs"], |draft| {
        set(draft, "/nodes/8/scale", json!([1, 1, 2]))
    });
    finds(&sample(), "", &["node 8 \"elbow\": its parent is node 0, and should be node 7"], |draft| {
        set(draft, "/nodes/7/children", json!([]));
        set(draft, "/nodes/0/children", json!([8]));
    });
}

#[test]
fn a_wrong_key_names_its_node_animation_and_time() {
    let words = ["node 2 \"wheel\": animation 0 \"go\" differs in its rotation at 1.333 s"];
    finds(&sample(), "", &words, |draft| set_turns(draft, [0.0, 1.0, 2.01]));
    let words = ["node 2 \"wheel\"", "differs in its rotation at 0.333 s"];
    finds(&sample(), "", &words, |draft| set(draft, "/animations/0/samplers/0/interpolation", "STEP"));
    finds(&sample(), "", &["node 4 \"face\"", "differs in its weights"], |draft| {
        set_floats(draft, "/animations/0/samplers/1/output", &[[0.0], [0.0], [1.0], [0.0], [0.0], [0.9]]);
    });
    finds(&sample(), "", &["the number of animations is 0"], |draft| set(draft, "/animations", json!([])));

    let resampled = reworked(&sample(), |draft| {
        set_floats(draft, "/animations/0/samplers/0/input", &[[0.0], [0.5], [2.0]]);
        set_turns(draft, [0.0, 0.5, 2.0]);
    });
    verified(0, &resampled, "", &sample());
}

#[test]
fn a_wrong_morph_or_scene_names_its_node() {
    finds(&sample(), "", &["node 4 \"face\": morph target 0 changes its triangle"], |draft| {
        set_floats(draft, "/meshes/4/primitives/0/targets/0/POSITION", &[[0.0, 0.11, 0.0]; 4]);
    });
    finds(&sample(), "", &["node 4 \"face\": morph target 1"], |draft| {
        set_floats(draft, "/meshes/4/primitives/0/targets/1/NORMAL", &[[0.5, 0.0, 0.0]; 4]);
    });
    let words = ["node 4 \"face\": the weight of morph target 1 is 0.5"];
    finds(&sample(), "", &words, |draft| set(draft, "/meshes/4/weights", json!([0, 0.5])));
    let words = ["node 6 \"dust\": the list of scenes that show its mesh is [], and should be [1]"];
    finds(&sample(), "", &words, |draft| set(draft, "/scenes/1", json!({})));
}

#[test]
fn compressed_and_skinned_parts_pass_and_faults_still_show() {
    let source = reworked(&sample(), |draft| {
        let places = [[0.123, 0.2, 0.0], [1.457, 0.1, 0.3], [2.789, 0.3, 0.7]];
        let instances = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
        set_floats(draft, &format!("{instances}/TRANSLATION"), &places);
        set_floats(draft, &format!("{instances}/SCALE"), &places.map(|place| place.map(|it| it + 0.5)));
        set_floats(draft, &format!("{instances}/ROTATION"), &[[0.36, 0.48, 0.0, 0.8]; 3]);
        set_attribute(draft, WHEEL, "POSITION", &SQUARE.map(|corner| corner.map(|it| it * 0.777)));
    });
    for flags in ["--compress", "--skin-parts --max-growth 4", "--compress --skin-parts --max-growth 4"] {
        verified(0, &source, flags, &source);
        finds(&source, flags, &["node 2 \"wheel\"", "has moved"], |draft| {
            set_attribute(draft, WHEEL, "POSITION", &SQUARE.map(|corner| corner.map(|it| it * 0.78)));
        });
        finds(&source, flags, &["differs in its rotation"], |draft| set_turns(draft, [0.0, 1.0, 2.01]));
        finds(&source, flags, &["node 3 \"arm\""], |draft| set_joints(draft, [0, 0, 1, 0]));
    }
}

#[test]
fn a_mesh_that_is_shown_very_often_is_compared_once() {
    // Matched one by one, these 40 million triangles would be refused.
    let forest = |last: f32, peak: f32| {
        reworked(&quads(vec![Quad::flat("tree", [1.0; 4])], |_| {}), |draft| {
            let height = |vertex: u16| if vertex == 9 { peak } else { f32::from(vertex % 3) };
            let strip: Vec<_> = (0..2002).map(|it| [f32::from(it / 2), f32::from(it % 2), height(it)]).collect();
            set(draft, "/meshes/0/primitives/0/attributes", json!({}));
            set_attribute(draft, 0, "POSITION", &strip);
            let mut places: Vec<_> =
                (0..20_000).map(|tree| [0.0, (tree % 200) as f32, (tree / 200 * 3) as f32]).collect();
            places[0][0] = last;
            set_floats(draft, "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", &places);
        })
    };
    verified(0, &forest(0.0, 1.0), "", &forest(0.0, 1.0)).says(&["40,000,000 triangles"]);
    verified(1, &forest(0.5, 1.0), "", &forest(0.0, 1.0)).says(&["node 0 \"tree\"", "and 1999 more"]);
    verified(1, &forest(0.0, 1.5), "", &forest(0.0, 1.0)).says(&["node 0 \"tree\"", "and 2 more"]);
}

#[test]
fn wrong_usage_is_explained() {
    let dir = Scratch::new();
    dir.write("source.glb", sample());
    dir.run("bake source.glb -o baked.glb");
    dir.exits(2, "verify baked.glb").says(&["name the one model that it was baked from"]);
    dir.exits(2, "verify source.glb baked.glb").says(&["name the baked model first"]);
    dir.exits(1, "verify baked.glb gone.glb").says(&["gone.glb", "cannot read"]);
}

#[test]
fn a_project_verifies_its_models() {
    let dir = Scratch::new();
    dir.write("source.glb", sample());
    dir.write("marquetry.toml", "[[model]]\ninput = 'source.glb'\noutput = 'out/baked.glb'\n");
    dir.exits(1, "verify").says(&["baked.glb: is not built"]);
    dir.run("build");
    assert_eq!(dir.run("verify --json").json()["models"][0]["verdict"]["triangles"], 10);
    dir.write("source.glb", reworked(&sample(), |draft| set_turns(draft, [0.0, 1.0, 3.0])));
    dir.exits(1, "verify").says(&["baked.glb differs from its source; run `marquetry build`", "node 2 \"wheel\""]);
}

#[test]
fn each_model_of_a_kit_is_verified_with_the_images_beside_it() {
    let dir = Scratch::new();
    let model = |seed| quads(vec![Quad::textured("bark", noise(16, 16, seed))], |_| {});
    dir.write("town/house.glb", model(1));
    dir.write("town/plants/tree.glb", model(2));
    dir.write("marquetry.toml", "[[model]]\ninputs = ['town']\noutput = 'out'\n");
    dir.run("build");
    assert_eq!(dir.run("verify out town --json").json()["models"].as_array().unwrap().len(), 2);
    dir.run("verify out/plants/tree.glb town/plants/tree.glb");

    dir.write("town/plants/tree.glb", model(3));
    for command in ["verify", "verify out town"] {
        dir.exits(1, command).says(&["house.glb matches", "tree.glb differs", "material 0 \"bark\""]);
    }
    dir.write("town/shed.glb", model(4));
    dir.exits(1, "verify out town").says(&["shed.glb: is not in the kit"]);
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| path.extension().is_some_and(|it| it == "glb" || it == "gltf" || it == "vrm");
    entries.flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] }).filter(is_model).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_of_the_corpus_matches_its_source_once_baked() {
    let models = ["gltf", "../cases/models"].map(|folder| models_in(&corpus().join(folder))).concat();
    assert!(models.len() > 40);
    for model in models {
        let dir = Scratch::new();
        dir.exits_on(0, "bake -o baked.glb", &[&model]);
        dir.exits_on(0, "verify baked.glb", &[&model]);
    }
}
