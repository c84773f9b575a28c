//! Damaged files get an error or keep every promise, and never panic.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::exercise::exercise;
use crate::sample::{Sample, avatar_v0, avatar_v1, compressed};

const ROUNDS: usize = 2500;

fn samples() -> [Sample; 3] {
    let vertices: Vec<[f32; 3]> = (0..40).map(|i| [i as f32, (i * i) as f32, 1.]).collect();
    let indices: Vec<u32> = (0..90).map(|i| i * 7 % 40).collect();
    [avatar_v0(), avatar_v1(), compressed(&vertices, &indices, "KHR_meshopt_compression")]
}

fn pointers(value: &Value, pointer: &str, found: &mut Vec<String>) {
    found.push(pointer.into());
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, v)| pointers(v, &format!("{pointer}/{i}"), found))
        }
        Value::Object(members) => members.iter().for_each(|(key, v)| pointers(v, &format!("{pointer}/{key}"), found)),
        _ => {}
    }
}

/// Both outcomes must be common, or the damage proves little.
fn survives(mut damaged: impl FnMut() -> Vec<u8>) {
    let read = (0..ROUNDS).filter(|_| exercise(&damaged()).is_ok()).count();
    assert!((ROUNDS / 100..ROUNDS * 99 / 100).contains(&read), "{read} of {ROUNDS} were read");
}

#[test]
fn changed_values() {
    let odd = json!([null, -1, -2, 0.5, 1e39, 255, 5120, 5125, u32::MAX, u64::MAX, "", "MAT3", "VEC4", true, [], {}]);
    let mut random = Rng::with_seed(1);
    for sample in samples() {
        let mut places = Vec::new();
        pointers(&sample.json, "", &mut places);
        survives(|| {
            let mut sample = sample.clone();
            for _ in 0..random.usize(1..3) {
                let value = if random.bool() { random.u8(..16).into() } else { odd[random.usize(..16)].clone() };
                if let Some(place) = sample.json.pointer_mut(&places[random.usize(..places.len())]) {
                    *place = value;
                }
            }
            sample.glb()
        });
    }
}

#[test]
fn changed_bytes() {
    let mut random = Rng::with_seed(2);
    for sample in samples() {
        let whole = sample.glb();
        survives(|| {
            let mut bytes = whole.clone();
            let start = if random.bool() { 0 } else { whole.len() - sample.binary.len() };
            for _ in 0..random.usize(1..4) {
                bytes[random.usize(start..whole.len())] = random.u8(..);
            }
            bytes
        });
        assert!((0..whole.len()).all(|length| exercise(&whole[..length]).is_err()));
    }
}
