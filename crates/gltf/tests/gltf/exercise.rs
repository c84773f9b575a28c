//! Uses all of a model, and asserts what loading promises. The fuzzer shares this file.

use marquetry_gltf::{Error, Model};

/// Larger jobs are allowed, but would only make the search slow.
const SMALL: usize = 1 << 16;

pub(crate) fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let model = Model::from_slice(bytes)?;
    let accessors: Vec<_> = (0..model.accessor_count()).filter_map(|index| model.accessor(index)).collect();
    if accessors.iter().any(|accessor| accessor.count() > SMALL) {
        return Ok(());
    }
    for accessor in accessors {
        let floats = accessor.to_f32s();
        assert_eq!(floats.len(), accessor.count() * accessor.width());
        if let Some(vectors) = accessor.iter::<[f32; 3]>() {
            assert!(vectors.flatten().map(f32::to_bits).eq(floats.into_iter().map(f32::to_bits)));
        }
    }
    assert_eq!(model.world_matrices().len(), model.nodes().len());
    for (_, slot) in model.materials().iter().flat_map(|material| material.texture_slots()) {
        assert!(model.textures()[slot.texture].image.is_none_or(|image| image < model.image_count()));
    }
    for bind in model.vrm().iter().flat_map(|vrm| &vrm.expressions).flat_map(|expression| &expression.morphs) {
        assert!(bind.target < model.meshes()[bind.mesh].target_count());
    }

    let mut unpacked = model.unpack()?;
    unpacked.mirror(model.left_handed_mirror());
    unpacked.flip_v();
    for mesh in &unpacked.meshes {
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.positions.len()));
    }
    for index in 0..model.image_count() {
        if model.image_size(index)?.iter().all(|&side| side <= 256) {
            let pixels = model.decode_image(index)?;
            assert_eq!(pixels.rgba.len() as u32, 4 * pixels.width * pixels.height);
        }
    }
    Ok(())
}
