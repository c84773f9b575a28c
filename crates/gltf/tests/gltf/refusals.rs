use marquetry_gltf::Model;
use serde_json::json;

use crate::sample::{F32, Sample, avatar_v0, avatar_v1, compressed, glb, puppet};

#[test]
fn a_bad_value_is_named_by_its_path() {
    let cases = [
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "bufferViews[0]: 48 bytes from"),
        ("/bufferViews/0/buffer", json!(1), "bufferViews[0].buffer: there is no buffer 1"),
        ("/bufferViews/0/byteStride", json!(4), "accessors[0]: elements of 12 bytes overlap"),
        ("/bufferViews/0/byteStride", json!(16), "accessors[0]: 60 bytes"),
        ("/accessors/0/count", json!(u64::MAX), "accessors[0]: "),
        ("/accessors/0/count", json!(1.5), "accessors[0].count: invalid type"),
        ("/accessors/0/componentType", json!(7), "accessors[0].componentType: 7 is not"),
        ("/accessors/0/count", json!(3), "meshes[0].primitives[0].attributes.POSITION: its accessor has 3"),
        ("/accessors/0/type", json!("VEC2"), "meshes[0].primitives[0].attributes.POSITION: accessor 0 has 2"),
        ("/accessors/8/count", json!(2), "accessors[8].sparse.indices: they must rise"),
        ("/accessors/6/bufferView", json!(1), "meshes[0].primitives[0].indices: there is no vertex"),
        ("/meshes/0/primitives/1/indices", json!(10), "meshes[0].primitives[1].indices: accessor 10 must"),
        ("/meshes/0/primitives/1/material", json!(1), "meshes[0].primitives[1].material: "),
        ("/skins/0/joints", json!([1]), "nodes[0].skin: mesh 0 uses joint 1"),
        ("/skins/0/joints", json!([1, 2, 3]), "skins[0].inverseBindMatrices: "),
        ("/nodes/2/children", json!([1]), "nodes[1]: it is its own ancestor"),
        ("/nodes/3/children", json!([2]), "nodes[3].children[0]: node 2 is already"),
        ("/scenes/0/nodes/0", json!(2), "scenes[0].nodes[0]: node 2 is not a root"),
        ("/animations/0/samplers/0/interpolation", json!("STEP"), "animations[0].samplers[0].output: "),
        ("/textures/0/source", json!(1), "textures[0].source: "),
        ("/materials/0/emissiveTexture/index", json!(1), "materials[0].emissiveTexture.index: "),
        (
            "/extensions/VRMC_vrm/humanoid/humanBones/hips/node",
            json!(4),
            "extensions.VRMC_vrm.humanoid.humanBones.hips",
        ),
        ("/extensionsRequired", json!(["ACME_x"]), "extensionsRequired: the extension \"ACME_x\" is not"),
        ("/asset/version", json!("1.0"), "this is glTF 1.0"),
    ];
    for (pointer, value, start) in cases {
        let mut sample = avatar_v1().with(pointer, value);
        // Puts large numbers where the indices are made to point.
        sample.binary[48..54].fill(9);
        let message = sample.refusal();
        assert!(message.starts_with(start), "{pointer}: {message}");
    }
    let message =
        avatar_v0().with("/extensions/VRM/materialProperties/0/textureProperties/_MainTex", json!(3)).refusal();
    assert!(message.starts_with("extensions.VRM.materialProperties[0].textureProperties._MainTex: "), "{message}");
}

#[test]
fn other_files_are_called_what_they_are() {
    let whole = puppet().glb();
    let cases: [(&[u8], &str); 7] = [
        (b"", "not a glTF"),
        (b"{\"name\": 1}", "not a glTF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"glTF\x01\0\0\0", "glTF 1.0"),
        (br#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#, "glTF 1.0"),
        (b"{\"asset\": ", "line 1 column"),
        (&whole[..whole.len() - 1], "cut short"),
    ];
    for (bytes, part) in cases {
        let message = Model::from_slice(bytes).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn sloppy_exports_read_like_clean_ones() {
    let sample = puppet()
        .with("/accessors/0/count", json!(4.0))
        .with("/nodes/1/mesh", json!(-1))
        .with("/nodes/0/children", json!(null))
        .with("/materials/0/normalTexture/index", json!(-1))
        .with("/meshes/0/primitives/0/targets/0/TANGENT", json!(-1))
        .with("/meshes/0/primitives/0/targets/0/extra/name", json!("bulge"));
    let text = format!("\u{feff}{}", sample.json);
    let mut bytes = glb(text.as_bytes(), &sample.binary);
    bytes.extend(b"trailing");
    let model = Model::from_slice(&bytes).unwrap();
    assert_eq!(model.unpack().unwrap(), puppet().model().unpack().unwrap());
    assert_eq!(model.materials(), puppet().model().materials());
    assert!(model.json().starts_with(b"{"));
    Model::from_slice(b"{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"caf\xe9\"}]}\0\0").unwrap();
}

#[test]
fn a_small_file_cannot_unfold_without_end() {
    let zeros = |count: u64| json!({ "componentType": F32, "count": count, "type": "VEC3" });
    let empty = Sample::new().with("/accessors", json!([zeros(1 << 40)]));
    let many = Sample::new().with("/accessors", json!(vec![zeros(1 << 20); 1000]));
    let primitives = vec![json!({ "attributes": { "POSITION": 0 } }); 1000];
    let reused = Sample::new()
        .with("/accessors", json!([zeros(1 << 20)]))
        .with("/meshes", json!([{ "primitives": primitives }]));
    let packed = compressed(&[[0.; 3]], &[0; 3], "EXT_meshopt_compression")
        .with("/bufferViews/0/extensions/EXT_meshopt_compression/count", json!(1u64 << 40));
    for sample in [empty, many, reused, packed] {
        assert!(sample.refusal().contains("beyond the limit"), "{}", sample.refusal());
    }
}

#[test]
fn a_deep_chain_of_nodes_needs_no_stack() {
    let mut nodes: Vec<_> = (1..50_000).map(|child| json!({ "children": [child], "translation": [1, 0, 0] })).collect();
    nodes.push(json!({}));
    let model = Sample::new().with("/nodes", nodes.into()).model();
    assert_eq!(model.world_matrices()[49_999][12], 49_999.);
}
