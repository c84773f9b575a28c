//! What earlier bakes have left in a kit's folder.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use marquetry_writer::{Owner, PathKey, PathSet};

use super::{MarkedModel, is_baked_file, is_named_as_model};
use crate::files;

/// An earlier bake is of the same kit if it has a model of the same name. Any other is left alone.
pub(crate) struct PreviousKit {
    /// The models and images of the same kit.
    pub(crate) files: BTreeSet<PathBuf>,
    keys: PathSet,
    /// The images of other kits, each with a model that names it.
    others: HashMap<PathKey, PathBuf>,
}

impl PreviousKit {
    /// `models` are the paths of the new models in the folder, and `known` those that a build's cache says are its own.
    pub(crate) fn find(folder: &Path, models: &[PathBuf], known: &[PathBuf]) -> Self {
        let new: PathSet = models.iter().chain(known).map(|path| PathKey::of(path)).collect();
        let paths =
            files::list(folder, usize::MAX).filter(|path| is_named_as_model(path)).chain(models.iter().cloned());
        let marked = |path: PathBuf| Some((marked_in(folder, &path)?, path));
        let found: Vec<_> = BTreeSet::from_iter(paths).into_iter().filter_map(marked).collect();
        let replaced = found.iter().filter(|(_, path)| new.contains(&PathKey::of(path)));
        let kits: HashSet<&str> = replaced.map(|(model, _)| model.mark.kit.as_str()).collect();

        let (mut files, mut others) = (BTreeSet::from_iter(known.iter().cloned()), HashMap::new());
        for (model, path) in &found {
            let images = model.images.iter().map(|image| folder.join(image));
            if kits.contains(model.mark.kit.as_str()) {
                files.extend(images.chain([path.clone()]));
            } else {
                others.extend(images.map(|image| (PathKey::of(&image), path.clone())));
            }
        }
        files.retain(|file| !others.contains_key(&PathKey::of(file)));
        Self { keys: files.iter().map(|file| PathKey::of(file)).collect(), files, others }
    }

    /// Whose a file is that lies where a new one goes.
    pub(crate) fn owner(&self, file: &Path) -> Owner {
        let key = PathKey::of(file);
        match self.others.get(&key) {
            Some(model) => Owner::Other(model.clone()),
            None => Owner::ours_if(self.keys.contains(&key) || is_baked_file(file)),
        }
    }
}

/// The model, if it lies where the bake of a kit in this folder put it.
pub(super) fn marked_in(folder: &Path, path: &Path) -> Option<MarkedModel> {
    MarkedModel::read(path).filter(|model| PathKey::of(&folder.join(&model.mark.file)) == PathKey::of(path))
}
