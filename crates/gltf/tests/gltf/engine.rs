use std::array;

use marquetry_gltf::{Mirror, Transform};
use serde_json::json;

use crate::sample::{F32, avatar_v0, avatar_v1, puppet};

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    array::from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn moved(matrix: [f32; 16], point: [f32; 3]) -> [f32; 3] {
    array::from_fn(|row| (0..3).map(|k| matrix[4 * k + row] * point[k]).sum::<f32>() + matrix[12 + row])
}

#[test]
fn shared_vertices_are_loaded_once_and_others_are_padded() {
    let mut sample = puppet();
    let position = sample.accessor(&[[7f32; 3]; 3], F32, "VEC3");
    let color = sample.accessor(&[[0.5f32; 3]; 3], F32, "VEC3");
    let primitives = sample.json["meshes"][0]["primitives"].as_array_mut().unwrap();
    primitives.insert(1, json!({ "attributes": { "POSITION": position, "COLOR_0": color } }));
    let model = sample.model();
    let data = model.mesh_data(&model.meshes()[0]).unwrap();

    assert_eq!(data.indices, [0, 1, 2, 4, 5, 6, 0, 2, 3]);
    assert_eq!(data.submeshes.iter().map(|s| s.vertices.clone()).collect::<Vec<_>>(), [0..4, 4..7, 0..4]);
    assert_eq!(data.colors[3..5], [[1.; 4], [0.5, 0.5, 0.5, 1.]]);
    assert_eq!(data.normals[3..5], [[0., 0., 1.], [0.; 3]]);
    assert_eq!(data.joints[0][3..5], [[0, 1, 0, 0], [0; 4]]);
    assert_eq!((data.targets[0].positions.len(), data.targets[0].positions[2]), (7, [1., 2., 3.]));
    assert_eq!(model.meshes()[0].target_names(), ["bulge"]);
}

#[test]
fn world_matrices_apply_the_child_first() {
    // The child takes the origin to (4, 5, 6). Its parent scales, turns x into y, y into z and z into x, and moves.
    assert_eq!(moved(puppet().model().world_matrices()[2], [0.; 3]), [25., 10., 18.]);
}

#[test]
fn a_mirrored_model_is_the_models_mirror_image() {
    let before = puppet().model().unpack().unwrap();
    for (mirror, axis) in [(Mirror::X, 0), (Mirror::Z, 2)] {
        let image = |vector: [f32; 3]| array::from_fn::<f32, 3, _>(|i| if i == axis { -vector[i] } else { vector[i] });
        let assert_mirrored = |old: [f32; 16], new: [f32; 16]| {
            assert_eq!(moved(new, image([1., 2., 3.])), image(moved(old, [1., 2., 3.])));
        };
        let mut after = before.clone();
        after.mirror(mirror);

        let (old, new) = (&before.meshes[0], &after.meshes[0]);
        assert_eq!(new.positions[2], image(old.positions[2]));
        assert_eq!(new.targets[0].positions[2], image([1., 2., 3.]));
        let bitangent = |normal, [x, y, z, w]: [f32; 4]| cross(normal, [x, y, z]).map(|n| n * w);
        assert_eq!(bitangent(new.normals[0], new.tangents[0]), image(bitangent(old.normals[0], old.tangents[0])));
        for triangle in new.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| new.positions[index as usize]);
            assert_eq!(cross(array::from_fn(|i| b[i] - a[i]), array::from_fn(|i| c[i] - a[i])), new.normals[0]);
        }

        for (old, new) in before.transforms.iter().zip(&after.transforms) {
            assert_mirrored(old.matrix(), new.matrix());
        }
        assert_mirrored(before.inverse_bind_matrices[0][1], after.inverse_bind_matrices[0][1]);
        let turn = |&rotation: &[f32; 4]| Transform::Parts { translation: [0.; 3], rotation, scale: [1.; 3] }.matrix();
        let (old, new) = (&before.animations[0], &after.animations[0]);
        assert_mirrored(turn(old[0].values.last_chunk().unwrap()), turn(new[0].values.last_chunk().unwrap()));
        assert_eq!(new[1].values[3..], image([1., 2., 3.]));
        assert_eq!(new[2..], old[2..]);
        assert_eq!(after.instances[0].translations[1], image([1., 2., 3.]));

        after.mirror(mirror);
        assert_eq!(format!("{after:?}"), format!("{before:?}"));
    }
}

#[test]
fn bulk_conversion_flips_exactly_the_sign_at_any_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..70 {
        let bits: Vec<[u32; 3]> = (0..length).map(|_| array::from_fn(|_| random.u32(..))).collect();
        let mut mirrored = bits.clone();
        Mirror::Z.vectors(bytemuck::cast_slice_mut(&mut mirrored));
        assert!(mirrored.into_iter().eq(bits.into_iter().map(|[x, y, z]| [x, y, z ^ 1 << 31])));
    }
}

#[test]
fn the_mirror_follows_the_kind_of_file() {
    let mirrors = [puppet(), avatar_v0(), avatar_v1()].map(|sample| sample.model().left_handed_mirror());
    assert_eq!(mirrors, [Mirror::X, Mirror::Z, Mirror::X]);
}

#[test]
fn flipping_v_twice_is_exact_above_a_half() {
    let mut unpacked = puppet().model().unpack().unwrap();
    unpacked.flip_v();
    assert_eq!(unpacked.meshes[0].uvs[0][0], [0., 0.75]);
    unpacked.flip_v();
    let uvs = &unpacked.meshes[0].uvs[0];
    assert_eq!(uvs[3], [0., 0.7]);
    assert!((uvs[1][1] - 0.1).abs() <= 2f32.powi(-25));
}
