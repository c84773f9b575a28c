//! `bake --skin-parts`. How the result is lit, and its VRM data, are checked in `proof/`.

use std::{array, fs};

use marquetry_gltf::{Draft, Model};
use serde_json::{Value, json};

use crate::{
    bake::bake_file,
    model_file::{Quad, document, quads, reworked},
    scratch::{Scratch, repository},
};

const SKIN: &str = "--skin-parts --max-growth 100";
const TURN: [f32; 4] = [0.0, 0.6, 0.0, 0.8];

/// Quads of one material on nodes named `part 0` and up, each a root until `change` says otherwise.
fn parts(count: usize, change: impl FnOnce(&mut Draft)) -> Vec<u8> {
    let parts = (0..count).map(|part| Quad::flat(&format!("part {part}"), [1.0; 4])).collect();
    let share =
        |json: &mut Value| (0..count).for_each(|mesh| json["meshes"][mesh]["primitives"][0]["material"] = 0.into());
    reworked(&quads(parts, share), change)
}

fn node<'a>(draft: &'a mut Draft, node: usize) -> &'a mut Value {
    &mut draft.json_mut()["nodes"][node]
}

fn adopt(draft: &mut Draft, parent: usize, children: &[usize]) {
    node(draft, parent)["children"] = children.into();
    let roots = draft.json_mut()["scenes"][0]["nodes"].as_array_mut().unwrap();
    roots.retain(|root| children.iter().all(|child| root != child));
}

fn animate<const N: usize>(draft: &mut Draft, node: usize, path: &str, interpolation: &str, values: &[[f32; N]]) {
    let (input, output) = (draft.add_attribute(&[[0.0], [1.0]]), draft.add_attribute(values));
    let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
    let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
    draft.add("animations", json!({ "channels": [channel], "samplers": [sampler] }));
}

fn spin(draft: &mut Draft, node: usize) {
    animate(draft, node, "rotation", "LINEAR", &[[0.0, 0.0, 0.0, 1.0], TURN]);
}

fn grow(draft: &mut Draft, node: usize, scale: [f32; 3]) {
    animate(draft, node, "scale", "LINEAR", &[[1.0; 3], scale]);
}

/// Skins a quad to two joints, each of which has an inverse bind matrix that moves by `offsets` along x.
fn skin(draft: &mut Draft, quad: usize, joints: [usize; 2], offsets: [f32; 2]) {
    let matrices = offsets.map(|x| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.]);
    let skin = json!({ "joints": joints, "inverseBindMatrices": draft.add_matrices(&matrices) });
    node(draft, quad)["skin"] = draft.add("skins", skin).into();
    let numbers = draft.add_joints(&[[0, 1, 0, 0]; 4]);
    let weights = draft.add_attribute(&[0.125, 0.25, 0.5, 0.75].map(|weight| [weight, 1.0 - weight, 0.0, 0.0]));
    let attributes = &mut draft.json_mut()["meshes"][quad]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (numbers.into(), weights.into());
}

/// Adds two bones, the second a child of the first.
fn bones(draft: &mut Draft) -> [usize; 2] {
    let tip = draft.add("nodes", json!({ "translation": [0, 1, 0] }));
    let base = draft.add("nodes", json!({ "children": [tip] }));
    draft.json_mut()["scenes"][0]["nodes"].as_array_mut().unwrap().push(base.into());
    [base, tip]
}

fn apply(matrix: &[f32; 16], point: [f32; 3]) -> [f32; 3] {
    array::from_fn(|row| (0..3).map(|column| matrix[4 * column + row] * point[column]).sum::<f32>() + matrix[12 + row])
}

/// Every triangle in the world, front face first, once each of the nodes `moved` is put somewhere else.
fn triangles(glb: &[u8], moved: &[usize]) -> Vec<[[f32; 3]; 3]> {
    let posed = reworked(glb, |draft| {
        for &number in moved {
            node(draft, number)["rotation"] = json!(TURN);
            node(draft, number)["translation"] = json!([number, 2, 1]);
        }
    });
    let model = Model::from_slice(&posed).unwrap();
    let (worlds, mut all) = (model.world_matrices(), Vec::new());
    for (node, world) in model.nodes().iter().zip(&worlds) {
        let minor = |a: usize, b: usize| world[4 + a] * world[8 + b] - world[4 + b] * world[8 + a];
        let mirrors = world[0] * minor(1, 2) + world[1] * minor(2, 0) + world[2] * minor(0, 1) < 0.0;
        for primitive in node.mesh.iter().flat_map(|&mesh| &model.meshes()[mesh].primitives) {
            let read = |name: &str| model.accessor(primitive.attributes.get(name).unwrap()).unwrap().to_f32s();
            let positions = read("POSITION");
            let skin = node.skin.map(|skin| &model.skins()[skin]);
            let skin = skin.map(|skin| (skin, model.inverse_bind_matrices(skin), read("JOINTS_0"), read("WEIGHTS_0")));
            let place = |vertex: u32| {
                let (vertex, point) = (vertex as usize, positions.as_chunks().0[vertex as usize]);
                let Some((skin, binds, joints, weights)) = &skin else { return apply(world, point) };
                let by = |joint: usize| apply(&worlds[skin.joints[joint]], apply(&binds[joint], point));
                array::from_fn(|axis| {
                    (4 * vertex..).take(4).map(|at| weights[at] * by(joints[at] as usize)[axis]).sum()
                })
            };
            let indices = model.indices(primitive);
            let faces = indices.as_chunks().0.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
            all.extend(faces.map(|corners| corners.map(place)));
        }
    }
    all
}

/// Bakes, asserts that the triangles are the source's at rest and with `moved` moved, and gives the report and the file.
fn bake_alike(source: &[u8], flags: &str, moved: &[usize]) -> (Value, Value) {
    let (run, glb) = bake_file(source, &format!("{SKIN} {flags}"));
    for moved in [&[], moved] {
        let (before, after) = (triangles(source, moved), triangles(&glb, moved));
        assert_eq!(before.len(), after.len());
        for was in before {
            let is_near = |a: [f32; 3], b: [f32; 3]| (0..3).all(|axis| (a[axis] - b[axis]).abs() < 1e-3);
            let is_same =
                |is: &[[f32; 3]; 3]| (0..3).any(|turn| (0..3).all(|at| is_near(was[at], is[(at + turn) % 3])));
            assert!(after.iter().any(is_same), "{was:?} is lost with {moved:?} moved");
        }
    }
    (run.json(), document(&glb))
}

fn draws(source: &[u8], moved: &[usize]) -> Value {
    bake_alike(source, "", moved).0["after"]["draws"].clone()
}

/// Asserts that exactly one part stays out of the skinned draw, and that the report says why.
fn assert_one_apart(source: &[u8], flags: &str, reason: &str) {
    let report = bake_file(source, &format!("{SKIN} {flags}")).0.json();
    assert_eq!(report["after"]["draws"], 2, "{reason}");
    let reasons = &report["materials"][0]["parted_by"];
    assert!(reasons[0].as_str().unwrap().contains(reason) && reasons[1].is_null(), "{reasons}, not {reason}");
}

#[test]
fn kept_wheels_still_turn_in_one_draw() {
    let source = fs::read(repository("examples/models/car.glb")).unwrap();
    let (report, baked) = bake_alike(&source, "--keep-node Front* --keep-node Rear*", &[3, 4, 5, 6, 7]);
    assert_eq!(report["after"]["draws"], 1);
    assert_eq!(report["bones"], json!(["Body", "Front left", "Front right", "Rear left", "Rear right"]));
    assert_eq!(report["emptied_nodes"], json!(["Cabin", "Lamps"]));
    assert_eq!(baked["scenes"][0]["nodes"], json!([7, 8]), "the car is a common root already");

    let scratch = Scratch::new();
    scratch.write("in.glb", source);
    scratch.run(&format!("bake in.glb -o out.glb --keep-node Front* {SKIN}")).says(&["3 bones", "Front left"]);
}

#[test]
fn a_skinned_model_verifies_with_and_without_compression() {
    let scratch = Scratch::new();
    scratch.write("in.glb", fs::read(repository("examples/models/car.glb")).unwrap());
    for flags in ["", "--compress"] {
        let report = scratch.run(&format!("bake in.glb -o out.glb --json --keep-node Front* {SKIN} {flags}")).json();
        assert_eq!([&report["after"]["draws"], &report["materials"][0]["index"]], [1, 0]);
        scratch.run("verify out.glb in.glb").says(&["matches its source"]);
    }
}

#[test]
fn joints_in_several_trees_get_a_common_root_in_each_of_their_scenes() {
    let source = parts(3, |draft| {
        spin(draft, 1);
        draft.add("scenes", json!({ "nodes": [2, 1, 0] }));
    });
    let (report, baked) = bake_alike(&source, "", &[1]);
    assert_eq!(report["after"]["draws"], 1);
    assert_eq!(baked["nodes"][3]["children"], json!([0, 1]));
    assert_eq!(baked["scenes"], json!([{ "nodes": [2, 3, 4] }, { "nodes": [2, 3, 4] }]));
    assert_eq!(baked["animations"].as_array().unwrap().len(), 1);
}

#[test]
fn parts_of_another_scene_are_not_drawn_in_this_one() {
    let source = parts(4, |draft| {
        [1, 3].into_iter().for_each(|part| spin(draft, part));
        draft.json_mut()["scenes"] = json!([{ "nodes": [0, 1] }, { "nodes": [2, 3] }]);
    });
    let (report, baked) = bake_alike(&source, "", &[1, 3]);
    assert_eq!(report["after"]["draws"], 1);
    assert_eq!(baked["scenes"], json!([{ "nodes": [4, 5] }, { "nodes": [6, 7] }]));
    assert_eq!([&baked["skins"][0]["joints"], &baked["skins"][1]["joints"]], [&json!([0, 1]), &json!([2, 3])]);
}

#[test]
fn a_scale_that_never_changes_goes_into_the_vertices() {
    for scale in [[-1.0, 1.0, 1.0], [-1.0; 3], [3.0, 0.5, 1.0]] {
        let source = parts(3, |draft| {
            adopt(draft, 1, &[2]);
            node(draft, 1)["scale"] = json!(scale);
            spin(draft, 1);
        });
        assert_eq!(draws(&source, &[1]), 1, "{scale:?}");
    }
}

#[test]
fn a_part_that_grows_from_almost_nothing_keeps_its_shape() {
    let source = parts(2, |draft| {
        node(draft, 1)["scale"] = json!([1e-12, 1e-12, 1e-12]);
        animate(draft, 1, "scale", "LINEAR", &[[0.0; 3], [1.0; 3]]);
    });
    let (run, glb) = bake_file(&source, SKIN);
    assert_eq!(run.json()["after"]["draws"], 1);
    let grown = |glb: &[u8]| triangles(&reworked(glb, |draft| node(draft, 1)["scale"] = json!([1, 1, 1])), &[]);
    assert_eq!(grown(&glb), grown(&source));
}

#[test]
fn what_a_skin_would_draw_differently_stays_apart_with_its_reason() {
    type Change = fn(&mut Draft);
    let cases: [(&str, Change); 10] = [
        ("uneven scales", |draft| grow(draft, 2, [1.0, 2.0, 1.0])),
        ("uneven scales", |draft| {
            adopt(draft, 0, &[2]);
            node(draft, 0)["scale"] = json!([1, 2, 1]);
        }),
        ("mirroring", |draft| grow(draft, 2, [-1.0; 3])),
        ("mirroring", |draft| animate(draft, 2, "scale", "CUBICSPLINE", &[0., 1., -9., 9., 1., 0.].map(|it| [it; 3]))),
        ("scaled to nothing", |draft| node(draft, 2)["scale"] = json!([0, 0, 0])),
        ("morph targets", |draft| {
            let deltas = draft.add_deltas(&[[0.0, 0.0, 1.0]; 4]);
            draft.json_mut()["meshes"][2]["primitives"][0]["targets"] = json!([{ "POSITION": deltas }]);
        }),
        ("node extensions", |draft| {
            let parent = json!({ "extensions": { "KHR_node_visibility": { "visible": false } }, "children": [2] });
            draft.json_mut()["scenes"][0]["nodes"][2] = draft.add("nodes", parent).into();
        }),
        ("names that engines read", |draft| node(draft, 2)["name"] = "Door_LOD1".into()),
        ("extras", |draft| node(draft, 2)["extras"] = json!({ "opens": true })),
        ("points and lines", |draft| draft.json_mut()["meshes"][2]["primitives"][0]["mode"] = 1.into()),
    ];
    for (reason, change) in cases {
        let source = parts(3, |draft| {
            [1, 2].into_iter().for_each(|part| spin(draft, part));
            change(draft);
        });
        assert_one_apart(&source, "", reason);
        // Naming a node does not hide what else keeps it apart.
        assert_one_apart(&source, "--keep-node *", reason);
    }
}

#[test]
fn an_uneven_scale_does_not_matter_to_a_part_with_no_light_on_it() {
    let source = parts(2, |draft| {
        grow(draft, 1, [1.0, 2.0, 1.0]);
        draft.json_mut()["materials"][0]["extensions"] = json!({ "KHR_materials_unlit": {} });
    });
    assert_eq!(draws(&source, &[1]), 1);
}

#[test]
fn normals_are_left_out_only_if_they_are_flat_and_no_light_reads_them() {
    let has_normals = |extensions: Value, normal: [f32; 3]| {
        let source = parts(2, |draft| {
            spin(draft, 1);
            let (normals, json) = (draft.add_attribute(&[normal; 4]), draft.json_mut());
            (0..2).for_each(|mesh| json["meshes"][mesh]["primitives"][0]["attributes"]["NORMAL"] = normals.into());
            json["materials"][0]["extensions"] = extensions;
        });
        bake_alike(&source, "", &[1]).1["meshes"][0]["primitives"][0]["attributes"]["NORMAL"].is_number()
    };
    let unlit = || json!({ "KHR_materials_unlit": {} });
    assert!(!has_normals(unlit(), [0.0, 0.0, 1.0]));
    assert!(has_normals(unlit(), [0.0, 0.6, 0.8]));
    assert!(has_normals(json!({}), [0.0, 0.0, 1.0]));
}

#[test]
fn blended_parts_keep_their_order_unless_that_is_given_up() {
    let source = parts(2, |draft| {
        spin(draft, 1);
        draft.json_mut()["materials"][0]["alphaMode"] = "BLEND".into();
    });
    assert_one_apart(&source, "", "the order of blending");
    assert_eq!(bake_alike(&source, "--merge-blended", &[1]).0["after"]["draws"], 1);
}

#[test]
fn parts_under_a_node_with_extras_stay_under_it() {
    let source = parts(3, |draft| {
        let (extras, children) = (json!({ "kind": "mill" }), [0, 1, 2]);
        let mill = draft.add("nodes", json!({ "extras": extras, "children": children, "translation": [5, 0, 0] }));
        draft.json_mut()["scenes"][0]["nodes"] = json!([mill]);
        spin(draft, 1);
    });
    let (report, baked) = bake_alike(&source, "", &[1, 3]);
    assert_eq!((&report["after"]["draws"], &baked["nodes"][3]["children"]), (&json!(1), &json!([0, 1, 2, 4])));
}

#[test]
fn rigid_parts_and_other_skins_join_a_skinned_mesh_if_their_bind_poses_agree() {
    let model = |offsets: [f32; 2]| {
        parts(3, |draft| {
            let [base, tip] = bones(draft);
            skin(draft, 0, [base, tip], [0.0, 1.0]);
            skin(draft, 1, [tip, base], offsets);
            adopt(draft, tip, &[2]);
        })
    };
    assert_eq!(draws(&model([1.0, 0.0]), &[3, 4]), 1, "the joints are only listed in another order");
    assert_eq!(draws(&model([4.0, 3.0]), &[3, 4]), 1, "the whole mesh was bound somewhere else");
    assert_eq!(draws(&model([2.0, 0.0]), &[3, 4]), 2);
    assert_one_apart(&model([2.0, 0.0]), "", "different poses");
    assert_one_apart(&model([1.0, 0.0]), "--keep-node part?1", "--keep-node");
}

#[test]
fn no_skin_has_more_joints_than_engines_take() {
    let (report, baked) = bake_alike(&parts(260, |_| {}), "--keep-node *", &[0, 255, 256, 259]);
    let joints = baked["skins"].as_array().unwrap().iter().map(|skin| skin["joints"].as_array().unwrap().len());
    assert_eq!(joints.collect::<Vec<_>>(), [256, 4]);
    assert_eq!(report["materials"][0]["parted_by"], json!(["the limit of 256 joints in a skin"]));
}

#[test]
fn a_model_with_nothing_to_skin_is_as_without_the_flag() {
    let source = parts(3, |_| {});
    assert_eq!(bake_file(&source, "--skin-parts").1, bake_file(&source, "").1);
}

#[test]
fn parts_that_are_too_large_to_skin_still_join_what_they_move_with() {
    let source = parts(3, |draft| {
        for mesh in 0..3 {
            let positions: Vec<[f32; 3]> = (0..3000).map(|at| [at, at % 2, mesh].map(|it| it as f32)).collect();
            let attributes = json!({ "POSITION": draft.add_attribute(&positions) });
            let primitive = json!({ "attributes": attributes, "material": 0, "indices": draft.add_indices(&Vec::from_iter(0..3000)) });
            draft.json_mut()["meshes"][mesh]["primitives"][0] = primitive;
        }
        spin(draft, 2);
    });
    let report = bake_file(&source, "--skin-parts").0.json();
    assert_eq!(report["after"]["draws"], 2);
    assert!(report["materials"][0]["parted_by"].to_string().contains("--max-growth"));
    assert_eq!(bake_file(&source, "--skin-parts --max-growth 2").0.json()["after"]["draws"], 1);
}
