//! `verify` on each kind of reference in both versions of VRM.

use marquetry_pixels::{PngKind, encode_png};
use serde_json::{Value, json};

use crate::{
    model_file::{Quad, quads, reworked},
    scratch::noise,
    verify_model::{SQUARE, finds, set, set_floats, verified},
};

/// Two quads that merge, two that morph, and two bones. The last image and texture are the thumbnail.
fn avatar(extensions: Value, change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let named = ["shirt", "shoes", "face", "hair"].into_iter().zip(1..);
    let glb = quads(named.map(|(name, seed)| Quad::textured(name, noise(8, 8, seed))).collect(), change);
    reworked(&glb, |draft| {
        for mesh in [2, 3] {
            set(draft, &format!("/meshes/{mesh}/primitives/0/targets"), json!([{}, {}]));
            set_floats(draft, &format!("/meshes/{mesh}/primitives/0/targets/0/POSITION"), &SQUARE);
            set_floats(draft, &format!("/meshes/{mesh}/primitives/0/targets/1/POSITION"), &[[0.1; 3]; 4]);
        }
        draft.add("nodes", json!({ "name": "hips", "children": [5] }));
        let constraint = json!({ "specVersion": "1.0", "constraint": { "rotation": { "source": 4 } } });
        draft.add("nodes", json!({ "name": "head", "extensions": { "VRMC_node_constraint": constraint } }));
        set(draft, "/scenes/0/nodes", json!([0, 1, 2, 3, 4]));
        let source = draft.add_image("", encode_png(&noise(4, 4, 9), PngKind::Plain).unwrap());
        draft.add("textures", json!({ "source": source }));
        set(draft, "/extensions", extensions);
    })
}

/// Each fault is a pointer, the wrong value there, and what `verify` says of it.
fn finds_each(source: &[u8], faults: &[(&str, Value, &str)]) {
    verified(0, source, "", source);
    for (pointer, wrong, words) in faults {
        finds(source, "", &[words], |draft| set(draft, pointer, wrong.clone()));
    }
}

#[test]
fn each_reference_of_vrm_1_is_checked() {
    let happy = json!({
        "morphTargetBinds": [{ "node": 2, "index": 0, "weight": 1 }],
        "materialColorBinds": [{ "material": 2, "type": "color", "targetValue": [1, 0, 0, 1] }],
        "textureTransformBinds": [{ "material": 3, "offset": [0.5, 0] }],
    });
    let extensions = json!({
        "VRMC_vrm": {
            "specVersion": "1.0",
            "meta": { "name": "A", "authors": ["B"], "thumbnailImage": 4 },
            "humanoid": { "humanBones": { "hips": { "node": 4 }, "head": { "node": 5 } } },
            "firstPerson": { "meshAnnotations": [{ "node": 3, "type": "thirdPersonOnly" }] },
            "expressions": { "preset": { "happy": happy } },
        },
        "VRMC_springBone": {
            "colliders": [{ "node": 4, "shape": { "sphere": { "radius": 0.1 } } }],
            "colliderGroups": [{ "colliders": [0] }],
            "springs": [{ "joints": [{ "node": 5 }], "center": 4, "colliderGroups": [0] }],
        },
    });
    let source = avatar(extensions, |json| {
        for material in json["materials"].as_array_mut().unwrap() {
            let toon =
                json!({ "specVersion": "1.0", "shadeColorFactor": [0.5, 0.5, 0.5], "matcapTexture": { "index": 0 } });
            material["extensions"]["VRMC_materials_mtoon"] = toon;
        }
    });
    let happy = |rest: &str| format!("/extensions/VRMC_vrm/expressions/preset/happy/{rest}");
    let toon = |key: &str| format!("/materials/1/extensions/VRMC_materials_mtoon/{key}");
    let faults = [
        ("/extensions/VRMC_vrm/humanoid/humanBones/head/node", json!(3), "humanBones/head/node is 3, and should be 5"),
        ("/extensions/VRMC_vrm/meta/thumbnailImage", json!(0), "meta/thumbnailImage is"),
        ("/extensions/VRMC_vrm/firstPerson/meshAnnotations/0/node", json!(2), "node 3 \"hair\": its first-person flag"),
        (
            &happy("morphTargetBinds/0/node"),
            json!(3),
            "node 2 \"face\": the morph target in bind 0 of expression \"happy\"",
        ),
        (&happy("morphTargetBinds/0/index"), json!(1), "expression \"happy\" is 1, and should be 0"),
        (&happy("morphTargetBinds/0/weight"), json!(0.5), "morphTargetBinds/0/weight is 0.5"),
        (&happy("materialColorBinds/0/material"), json!(1), "material 2 \"face\": materialColorBinds/0 of expression"),
        (&happy("textureTransformBinds/0/material"), json!(1), "material 3 \"hair\""),
        ("/extensions/VRMC_springBone/colliders/0/node", json!(5), "colliders/0/node is 5"),
        ("/extensions/VRMC_springBone/springs/0/joints/0/node", json!(4), "springs/0/joints/0/node is 4"),
        ("/extensions/VRMC_springBone/springs/0/center", json!(5), "springs/0/center is 5"),
        ("/extensions/VRMC_springBone/springs/0/colliderGroups", json!([]), "springs/0/colliderGroups is unset"),
        (
            "/nodes/5/extensions/VRMC_node_constraint/constraint/rotation/source",
            json!(0),
            "node 5 \"head\": extensions/",
        ),
        (&toon("shadeColorFactor"), json!([0.5, 0.4, 0.5]), "material 1 \"shoes\": its shade colour"),
        (&toon("shadingShiftFactor"), json!(0.2), "material 1 \"shoes\": its shading shift"),
        (&toon("matcapTexture/index"), json!(1), "material 1 \"shoes\": its matcap"),
    ];
    finds_each(&source, &faults);
}

#[test]
fn each_reference_of_vrm_0_is_checked() {
    let properties = ["shirt", "shoes", "face", "hair"].into_iter().enumerate().map(|(texture, name)| {
        json!({
            "name": name, "shader": "VRM/MToon", "renderQueue": 2000,
            "floatProperties": { "_BlendMode": 0, "_CullMode": 2 },
            "vectorProperties": { "_Color": [1, 0.8, 0.2 * texture as f32, 1], "_MainTex": [0, 0.25, 1, 0.5] },
            "textureProperties": { "_MainTex": texture },
        })
    });
    let joy = json!({
        "name": "Joy", "presetName": "joy",
        "binds": [{ "mesh": 2, "index": 0, "weight": 100 }],
        "materialValues": [{ "materialName": "face", "propertyName": "_Color", "targetValue": [1, 0, 0, 1] }],
    });
    let vrm = json!({
        "meta": { "title": "A", "texture": 4 },
        "humanoid": { "humanBones": [{ "bone": "hips", "node": 4 }, { "bone": "head", "node": 5 }] },
        "firstPerson": { "firstPersonBone": 5, "meshAnnotations": [{ "mesh": 3, "firstPersonFlag": "ThirdPersonOnly" }] },
        "blendShapeMaster": { "blendShapeGroups": [joy] },
        "secondaryAnimation": {
            "boneGroups": [{ "bones": [5], "center": -1, "colliderGroups": [0] }],
            "colliderGroups": [{ "node": 4, "colliders": [{ "radius": 0.1 }] }],
        },
        "materialProperties": properties.collect::<Vec<_>>(),
    });
    let joy = |rest: &str| format!("/extensions/VRM/blendShapeMaster/blendShapeGroups/0/{rest}");
    let shoes = |key: &str| format!("/extensions/VRM/materialProperties/1/{key}");
    let faults = [
        ("/extensions/VRM/humanoid/humanBones/1/node", json!(3), "humanBones/1/node is 3, and should be 5"),
        ("/extensions/VRM/meta/texture", json!(0), "meta/texture is"),
        ("/extensions/VRM/firstPerson/firstPersonBone", json!(4), "firstPersonBone is 4"),
        ("/extensions/VRM/firstPerson/meshAnnotations/0/mesh", json!(2), "node 3 \"hair\": its first-person flag"),
        (&joy("binds/0/mesh"), json!(3), "node 2 \"face\": the morph target in bind 0 of expression \"Joy\""),
        (&joy("binds/0/index"), json!(1), "expression \"Joy\" is 1, and should be 0"),
        ("/extensions/VRM/materialProperties/3/name", json!("face"), "material 3 \"hair\": the bind of _Color"),
        (&joy("materialValues/0/materialName"), json!("gone"), "material 2 \"face\": the bind of _Color"),
        ("/extensions/VRM/secondaryAnimation/boneGroups/0/bones", json!([4]), "boneGroups/0/bones is [4]"),
        ("/extensions/VRM/secondaryAnimation/boneGroups/0/center", json!(4), "boneGroups/0/center is 4"),
        ("/extensions/VRM/secondaryAnimation/colliderGroups/0/node", json!(5), "colliderGroups/0/node is 5"),
        (&shoes("textureProperties/_MainTex"), json!(0), "material 1 \"shoes\""),
        (&shoes("vectorProperties/_MainTex"), json!([0, 0, 1, 0.5]), "material 1 \"shoes\": its base colour"),
        (&shoes("vectorProperties/_Color"), json!([1, 0.7, 0.2, 1]), "material 1 \"shoes\": its base colour"),
        (&shoes("floatProperties/_CullMode"), json!(0), "_CullMode is 0, and should be 2"),
        (&shoes("renderQueue"), json!(2100), "its render queue is 2100"),
        ("/materials/3/pbrMetallicRoughness/baseColorTexture/index", json!(0), "for plain glTF viewers"),
    ];
    finds_each(&avatar(json!({ "VRM": vrm }), |_| {}), &faults);
}
