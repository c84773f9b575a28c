//! Kits: models that are baked together, and share their materials and images.

mod cost;
mod images;
mod materials;

use std::path::{Path, PathBuf};

pub(super) use images::name_after_files;
pub(crate) use images::{IMAGE_PREFIX, SharedImages};
use marquetry_gltf::Model;
pub(super) use materials::{copy_material, declare_extensions};

use super::{cost::ModelCost, mark::KitMark};
use crate::model::{Digest, Fault, digest_bytes};

/// The sources of a kit.
pub(crate) struct Kit {
    /// Where it is to be written.
    pub(crate) folder: PathBuf,
    /// In the order of their names.
    pub(crate) models: Vec<KitModel>,
    /// The size of their files, with each counted once.
    pub(crate) bytes: u64,
}

pub(crate) struct KitModel {
    pub(crate) path: PathBuf,
    /// The path of its result from the kit's folder, with `/`.
    pub(crate) name: String,
    pub(crate) model: Model<'static>,
}

/// A model to be baked, alone or in a kit.
#[derive(Clone, Copy)]
pub(super) struct ModelInput<'a> {
    pub(super) path: &'a Path,
    /// See [`KitModel::name`]. Empty for a model that is baked alone.
    pub(super) name: &'a str,
    pub(super) model: &'a Model<'a>,
}

impl ModelInput<'_> {
    /// Applications load an avatar from the bytes of one file, so it shares nothing with the rest of its kit.
    pub(super) fn is_avatar(&self) -> bool {
        self.model.vrm().is_some() || self.name.to_ascii_lowercase().ends_with(".vrm")
    }
}

impl KitModel {
    pub(super) fn input(&self) -> ModelInput<'_> {
        ModelInput { path: &self.path, name: &self.name, model: &self.model }
    }
}

impl Kit {
    pub(super) fn cost(&self) -> ModelCost {
        cost::of_all(self.models.iter().map(|source| &source.model), self.bytes)
    }

    fn id(&self) -> Digest {
        digest_bytes(self.models.iter().flat_map(|model| [&model.name, "\0"]).collect::<String>().as_bytes())
    }
}

/// The files of a baked kit.
#[derive(Default)]
pub(crate) struct BakedKit {
    /// A GLB file for each of the kit's models.
    pub(crate) models: Vec<Vec<u8>>,
    pub(crate) images: SharedImages,
}

impl BakedKit {
    /// Takes each model as it would be alone, and moves its images out before it takes the next.
    pub(super) fn gather<E: From<Fault>>(kit: &Kit, glbs: impl Iterator<Item = Result<Vec<u8>, E>>) -> Result<Self, E> {
        let (mut baked, id) = (Self::default(), format!("{:016x}", kit.id() as u64));
        for (source, glb) in kit.models.iter().zip(glbs) {
            let mark = KitMark { kit: id.clone(), file: source.name.clone() };
            let shared = baked.images.take_from(&glb?, &mark, source.input().is_avatar());
            baked.models.push(shared.map_err(|error| went_wrong(&source.path, error))?);
        }
        Ok(baked)
    }

    /// Reading the models back checks them, too.
    pub(super) fn read(&self, kit: &Kit) -> Result<Vec<Model<'_>>, Fault> {
        let models = kit.models.iter().zip(&self.models);
        models.map(|(source, glb)| self.images.read(glb).map_err(|error| went_wrong(&source.path, error))).collect()
    }

    pub(super) fn cost(&self, kit: &Kit) -> Result<ModelCost, Fault> {
        let files = self.models.iter().chain(self.images.files().values());
        Ok(cost::of_all(self.read(kit)?.iter(), files.map(|file| file.len() as u64).sum()))
    }
}

pub(super) fn went_wrong(path: &Path, error: impl std::fmt::Display) -> Fault {
    Fault::new(path, format!("baking it went wrong ({error})"))
}
