use marquetry_gltf::{Draft, Model};
use serde_json::{Value, json};

/// A triangle for each material, each with data of its own.
fn triangles(mut document: Value) -> Vec<u8> {
    document["asset"] = json!({ "version": "2.0" });
    let empty = Model::from_slice(br#"{"asset": {"version": "2.0"}}"#).unwrap();
    let mut draft = Draft::new(&empty).unwrap();
    let materials = document["materials"].as_array().unwrap().len();
    *draft.json_mut() = document;
    for material in 0..materials {
        let positions = draft.add_attribute(&[[material as f32, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
        let primitive = json!({ "attributes": { "POSITION": positions }, "material": material });
        let mesh = draft.add("meshes", json!({ "primitives": [primitive] }));
        draft.add("nodes", json!({ "mesh": mesh }));
    }
    draft.into_glb().unwrap()
}

fn without_mesh(glb: &[u8], node: usize) -> Vec<u8> {
    let model = Model::from_slice(glb).unwrap();
    let mut draft = Draft::new(&model).unwrap();
    draft.json_mut()["nodes"][node] = json!({});
    draft.prune();
    draft.into_glb().unwrap()
}

fn document(glb: &[u8]) -> Value {
    serde_json::from_slice(Model::from_slice(glb).unwrap().json()).unwrap()
}

#[test]
fn what_is_unknown_survives_and_a_second_trip_changes_nothing() {
    let strange = json!({ "extensions": { "ACME_rust": { "amount": 0.1 + 0.2, "notes": ["é", null] } }, "extras": [] });
    let glb = triangles(json!({ "materials": [strange], "extensionsUsed": ["ACME_rust"], "future": { "a": 1 } }));
    let again = Draft::new(&Model::from_slice(&glb).unwrap()).unwrap().into_glb().unwrap();
    assert_eq!(again, glb);
    assert_eq!(document(&again)["materials"][0], strange);
    assert_eq!(document(&again)["future"]["a"], 1);
}

#[test]
fn pruning_renumbers_what_is_left() {
    let glb = triangles(json!({ "materials": [{ "name": "a" }, { "name": "b" }] }));
    let pruned = without_mesh(&glb, 0);
    assert_eq!(document(&pruned)["materials"], json!([{ "name": "b" }]));
    let model = Model::from_slice(&pruned).unwrap();
    assert_eq!((model.nodes()[1].mesh, model.meshes()[0].primitives[0].material), (Some(0), Some(0)));
    assert_eq!(model.accessor(0).unwrap().to_f32s()[0], 1.0);
    assert!(model.accessor(1).is_none() && model.buffer_view(1).is_none());
}

#[test]
fn what_an_unknown_extension_may_mean_keeps_its_number() {
    let materials = ["a", "b", "c"].map(|name| json!({ "name": name }));
    let glb = triangles(json!({ "materials": materials, "extensions": { "ACME_paint": { "material": 1 } } }));
    let pruned = document(&without_mesh(&glb, 0));
    assert_eq!(pruned["materials"], json!([{ "name": "c" }, { "name": "b" }]));
    let material_of = |node: usize| {
        let mesh = &pruned["meshes"][pruned["nodes"][node]["mesh"].as_u64().unwrap() as usize];
        mesh["primitives"][0]["material"].clone()
    };
    assert_eq!([material_of(1), material_of(2)], [1, 0]);
}

#[test]
fn sparse_deltas_read_back_as_they_were_given() {
    let empty = Model::from_slice(br#"{"asset": {"version": "2.0"}}"#).unwrap();
    let mut draft = Draft::new(&empty).unwrap();
    let mut deltas = [[0.0; 3]; 100];
    deltas[70] = [1.0, -2.0, 0.0];
    let accessor = draft.add_deltas(&deltas);
    let glb = draft.into_glb().unwrap();
    assert!(glb.len() < 600);
    assert_eq!(Model::from_slice(&glb).unwrap().accessor(accessor).unwrap().to_f32s(), deltas.as_flattened());
}
