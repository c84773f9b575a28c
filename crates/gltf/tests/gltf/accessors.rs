use marquetry_gltf::Model;
use serde_json::json;

use crate::sample::{F32, I16, Sample, U8, compressed, puppet};

#[test]
fn packed_floats_are_borrowed_from_the_callers_bytes() {
    let bytes = puppet().glb();
    let model = Model::from_slice(&bytes).unwrap();
    let positions = model.accessor(0).unwrap();
    let slice = positions.as_slice::<[f32; 3]>().unwrap();
    assert_eq!(slice[2], [1., 1., 1.]);
    assert!(bytes.as_ptr_range().contains(&slice.as_ptr().cast()));
    assert!(positions.read::<[f32; 2]>().is_none() && positions.iter::<[u32; 3]>().is_none());
}

#[test]
fn unaligned_bytes_read_the_same() {
    let shifted = [&[0], &puppet().glb()[..]].concat();
    let model = Model::from_slice(&shifted[1..]).unwrap();
    assert!(model.accessor(0).unwrap().as_slice::<[f32; 3]>().is_none());
    assert_eq!(model.accessor(0).unwrap().read::<[f32; 3]>(), puppet().model().accessor(0).unwrap().read());
    assert_eq!(model.unpack().unwrap(), puppet().model().unpack().unwrap());
}

#[test]
fn strided_integers_are_scaled_only_if_normalised() {
    let mut sample = Sample::new();
    sample.accessor(&[[32767i16, -32768, 9, 9], [0, -32767, 9, 9]], I16, "VEC2");
    let sample = sample.with("/bufferViews/0/byteStride", json!(8));
    assert_eq!(sample.model().accessor(0).unwrap().to_f32s(), [32767., -32768., 0., -32767.]);
    let model = sample.with("/accessors/0/normalized", json!(true)).model();
    let accessor = model.accessor(0).unwrap();
    assert_eq!(accessor.iter::<[f32; 2]>().unwrap().collect::<Vec<_>>(), [[1., -1.], [0., -1.]]);
    assert_eq!(*accessor.read::<[i16; 2]>().unwrap(), [[32767, -32768], [0, -32767]]);
}

#[test]
fn small_matrices_skip_their_padding() {
    let mut sample = Sample::new();
    sample.accessor(&[[1u8, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]], U8, "MAT3");
    assert_eq!(*sample.model().accessor(0).unwrap().read::<[u8; 9]>().unwrap(), [[1, 2, 3, 4, 5, 6, 7, 8, 9]]);
}

#[test]
fn sparse_values_replace_zeros_or_stored_ones() {
    for (view, other) in [(json!(null), [0.; 3]), (json!(1), [0., 0., 1.])] {
        let model = puppet().with("/accessors/8/bufferView", view).model();
        let (accessor, expected) = (model.accessor(8).unwrap(), [other, other, [1., 2., 3.], other]);
        assert_eq!(*accessor.read::<[f32; 3]>().unwrap(), expected);
        assert!(accessor.iter::<[f32; 3]>().unwrap().eq(expected));
    }
}

#[test]
fn every_mode_becomes_a_list() {
    let expected: [&[u32]; 7] = [
        &[0, 1, 2, 3, 4],
        &[0, 1, 2, 3],
        &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0],
        &[0, 1, 1, 2, 2, 3, 3, 4],
        &[0, 1, 2],
        &[0, 1, 2, 1, 3, 2, 2, 3, 4],
        &[1, 2, 0, 2, 3, 0, 3, 4, 0],
    ];
    for (mode, expected) in expected.into_iter().enumerate() {
        let mut sample = Sample::new();
        let primitive =
            json!({ "mode": mode, "attributes": { "POSITION": sample.accessor(&[[0f32; 3]; 5], F32, "VEC3") } });
        let model = sample.with("/meshes", json!([{ "primitives": [primitive] }])).model();
        assert_eq!(model.indices(&model.meshes()[0].primitives[0]), expected, "mode {mode}");
    }
}

#[test]
fn meshopt_is_decoded_under_both_names() {
    let vertices = [[0., 1., 2.], [3., 4., 5.], [6., 7., 8.]];
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let model = compressed(&vertices, &[0, 1, 2], extension).model();
        assert_eq!(*model.accessor(0).unwrap().read::<[f32; 3]>().unwrap(), vertices);
        assert_eq!(*model.accessor(1).unwrap().read::<u32>().unwrap(), [0, 1, 2]);
    }
}
