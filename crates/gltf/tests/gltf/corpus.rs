//! Real files, beside the `gltf` crate.

use std::fs;
use std::path::PathBuf;

use bytemuck::Pod;
use gltf::accessor::{DataType, Item, Iter};
use marquetry_gltf::{Accessor, Element, Model};

fn corpus() -> PathBuf {
    PathBuf::from(std::env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder"))
        .join("gltf")
}

fn models(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| models(entry.unwrap().path())).collect();
    }
    let is_model = path.extension().is_some_and(|end| end == "gltf" || end == "glb" || end == "vrm");
    is_model.then_some(path).into_iter().collect()
}

struct Pair<'a> {
    ours: Accessor<'a>,
    theirs: gltf::Accessor<'a>,
    buffers: &'a [gltf::buffer::Data],
}

impl Pair<'_> {
    fn agree<T: Element + Item + Pod>(&self) -> bool {
        let bits = |elements: &[T]| bytemuck::cast_slice::<T, u8>(elements).to_vec();
        let theirs = Iter::<T>::new(self.theirs.clone(), |buffer| Some(&self.buffers[buffer.index()]));
        // The peer has no iterator for an accessor that is all zeros.
        let theirs: Vec<T> = theirs.map_or_else(|| vec![T::zeroed(); self.theirs.count()], Iterator::collect);
        let iterated: Vec<T> = self.ours.iter().unwrap().collect();
        bits(&theirs) == bits(&self.ours.read().unwrap()) && bits(&theirs) == bits(&iterated)
    }

    fn agree_as<C: marquetry_gltf::Component + Item>(&self) -> bool {
        match self.theirs.dimensions().multiplicity() {
            1 => self.agree::<C>(),
            2 => self.agree::<[C; 2]>(),
            3 => self.agree::<[C; 3]>(),
            4 => self.agree::<[C; 4]>(),
            _ => {
                let matrices = Iter::<[[C; 4]; 4]>::new(self.theirs.clone(), |b| Some(&self.buffers[b.index()]));
                let theirs: Vec<C> = matrices.unwrap().flatten().flatten().collect();
                bytemuck::cast_slice::<C, u8>(&theirs)
                    == bytemuck::cast_slice::<_, u8>(&self.ours.read::<[C; 16]>().unwrap())
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_accessor_and_node_agrees_with_the_gltf_crate() {
    let corpus = corpus();
    let mut compared = 0;
    for file in models(corpus) {
        let model = Model::open(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        // The peer does not decode Draco.
        if model.extensions_used().iter().any(|name| name.contains("draco")) {
            continue;
        }
        // Without validation, the peer also reads files that require extensions which it was not built with.
        let Ok(gltf::Gltf { document, blob }) = gltf::Gltf::from_slice_without_validation(&fs::read(&file).unwrap())
        else {
            continue;
        };
        let Ok(buffers) = gltf::import_buffers(&document, file.parent(), blob) else { continue };
        assert_eq!(model.accessor_count(), document.accessors().len());
        for theirs in document.accessors() {
            let (index, kind) = (theirs.index(), theirs.data_type());
            let pair = Pair { ours: model.accessor(index).unwrap(), theirs, buffers: &buffers };
            let agree = match kind {
                DataType::I8 => pair.agree_as::<i8>(),
                DataType::U8 => pair.agree_as::<u8>(),
                DataType::I16 => pair.agree_as::<i16>(),
                DataType::U16 => pair.agree_as::<u16>(),
                DataType::U32 => pair.agree_as::<u32>(),
                DataType::F32 => pair.agree_as::<f32>(),
            };
            assert!(agree && pair.ours.normalized() == pair.theirs.normalized(), "{}: {index}", file.display());
        }
        for (ours, theirs) in model.nodes().iter().zip(document.nodes()) {
            let theirs = theirs.transform().matrix();
            assert!(
                ours.matrix().iter().zip(theirs.as_flattened()).all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs().max(1.))
            );
        }
        compared += 1;
    }
    assert!(compared >= 35, "only {compared} files were compared");
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_decodes_and_mirrors_back() {
    let corpus = corpus();
    for file in models(corpus) {
        let model = Model::open(&file).unwrap();
        assert_eq!(model.decode_images().unwrap().len(), model.image_count());
        assert_eq!(
            model.vrm().is_some_and(|vrm| vrm.humanoid.contains_key("hips")),
            file.extension().unwrap() == "vrm"
        );
        let before = model.unpack().unwrap();
        let mut after = before.clone();
        after.mirror(model.left_handed_mirror());
        assert!(after != before, "{}", file.display());
        after.mirror(model.left_handed_mirror());
        assert!(after == before, "{}", file.display());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_compressed_fox_has_the_plain_ones_triangles_and_unit_rotations() {
    let corpus = corpus();
    let [plain, packed] =
        ["Fox", "Fox-meshopt"].map(|name| Model::open(corpus.join(format!("spec/{name}.glb"))).unwrap());
    let (plain, packed) = (plain.unpack().unwrap(), packed.unpack().unwrap());
    assert_eq!(packed.meshes[0].indices.len(), plain.meshes[0].indices.len());
    let turns = packed.animations.iter().flatten().filter(|track| track.property == marquetry_gltf::Property::Rotation);
    let lengths: Vec<f32> =
        turns.flat_map(|track| track.values.chunks(4)).map(|q| q.iter().map(|n| n * n).sum()).collect();
    assert!(!lengths.is_empty() && lengths.iter().all(|length| (length - 1.).abs() < 1e-3));
}
