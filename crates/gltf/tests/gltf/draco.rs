//! Draco. Google's encoder made the fixture from the surface z = xy, in 16 x 16 squares from 0 to 1. Its UVs are x and
//! y, and its red and green are 240 times those.

use std::collections::BTreeSet;

use marquetry_gltf::{Draft, Model};
use serde_json::{Value, json};

use crate::sample::Sample;

const SADDLE: &[u8] = include_bytes!("../fixtures/draco-saddle.glb");
const EXTENSION: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";

fn saddle() -> Sample {
    let model = Model::from_slice(SADDLE).unwrap();
    Sample { json: serde_json::from_slice(model.json()).unwrap(), binary: model.buffer_view(0).unwrap().into() }
}

fn assert_is_the_saddle(model: &Model) {
    let primitive = &model.meshes()[0].primitives[0];
    let read = |name: &str| model.accessor(primitive.attributes.get(name).unwrap()).unwrap().to_f32s();
    let [positions, normals, uvs, colors] = ["POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"].map(read);
    let positions: &[[f32; 3]] = positions.as_chunks().0;
    assert_eq!(positions.len(), 17 * 17);
    for (vertex, &[x, y, z]) in positions.iter().enumerate() {
        let found = [z, uvs[2 * vertex], uvs[2 * vertex + 1], normals[3 * vertex], colors[3 * vertex + 1]];
        let expected = [x * y, x, y, -y / (x * x + y * y + 1.0).sqrt(), y * 240.0 / 255.0];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.005), "{found:?}, not {expected:?}");
    }
    let mut halves = BTreeSet::new();
    for triangle in model.indices(primitive).as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].map(|part| (16.0 * part).round() as i32));
        assert_eq!((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 1, "half a square, facing up");
        halves.insert([a[0] + b[0] + c[0], a[1] + b[1] + c[1]]);
    }
    assert_eq!(halves.len(), 2 * 16 * 16);
}

#[test]
fn every_attribute_and_triangle_is_decoded_whatever_counts_the_file_states() {
    assert_is_the_saddle(&saddle().model());
    assert_is_the_saddle(&saddle().with("/accessors/0/count", json!(280)).with("/accessors/4/count", json!(3)).model());
}

#[test]
fn a_draft_has_the_data_plain_or_in_meshopt_and_no_draco() {
    let model = saddle().model();
    for (keeps_compression, required) in [(false, Value::Null), (true, json!(["EXT_meshopt_compression"]))] {
        let mut draft = Draft::new(&model).unwrap();
        assert!(draft.had_draco());
        if keeps_compression {
            draft.keep_compression();
        }
        let glb = draft.into_glb().unwrap();
        assert!(!glb.windows(5).any(|word| word.eq_ignore_ascii_case(b"draco")));
        let written = Model::from_slice(&glb).unwrap();
        assert_is_the_saddle(&written);
        assert_eq!(serde_json::from_slice::<Value>(written.json()).unwrap()["extensionsRequired"], required);
    }
}

#[test]
fn what_does_not_match_its_stream_is_refused() {
    for (pointer, value, cause) in [
        (format!("{EXTENSION}/bufferView"), json!(7), "no buffer view 7"),
        (format!("{EXTENSION}/attributes/NORMAL"), json!(9), "has no NORMAL"),
        ("/accessors/2/type".into(), json!("VEC3"), "has no TEXCOORD_0"),
        ("/bufferViews/0/byteLength".into(), json!(200), "its data is damaged"),
        ("/meshes/0/primitives/0/mode".into(), json!(0), "only its indexed triangles"),
    ] {
        let message = saddle().with(&pointer, value).refusal();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_stream_is_refused_or_read_within_bounds() {
    let (whole, mut random, mut refused) = (saddle(), fastrand::Rng::with_seed(20), 0);
    for round in 0..600 {
        let mut damaged = whole.clone();
        // The counts are near the start.
        let reach = if round % 2 == 0 { 64 } else { damaged.binary.len() };
        (0..random.usize(1..4)).for_each(|_| damaged.binary[random.usize(..reach)] = random.u8(..));
        match Model::from_slice(&damaged.glb()) {
            Ok(model) => assert_eq!(model.unpack().unwrap().meshes.len(), 1),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}
