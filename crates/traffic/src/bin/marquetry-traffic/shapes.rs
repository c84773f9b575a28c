//! The models that `--model` gives to the kinds of vehicle.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use marquetry_gltf::Model;

use crate::about;

/// The names of the default [`Options::vehicles`](marquetry_traffic::Options::vehicles), in their order.
pub(crate) const KINDS: [&str; 4] = ["car", "small", "van", "bus"];
/// A model that names no kind is for this many of the first. The others would stretch it out of shape.
const CAR_KINDS: usize = 2;

pub(crate) struct Shapes {
    pub(crate) models: Vec<(PathBuf, Model<'static>)>,
    /// For each kind, its place among the models, or `None` for the built-in shape.
    pub(crate) of_kind: [Option<usize>; KINDS.len()],
}

impl Shapes {
    /// A model that names its kind wins over one that names none, and otherwise the later wins.
    pub(crate) fn open(flags: &[PathBuf]) -> Result<Self> {
        let mut named = flags.iter().map(|flag| split(flag)).collect::<Result<Vec<_>>>()?;
        named.sort_by_key(|(kind, _)| kind.is_some());
        let mut shapes = Self { models: Vec::new(), of_kind: Default::default() };
        for (kind, path) in named {
            shapes.of_kind[kind.map_or(0..CAR_KINDS, |kind| kind..kind + 1)].fill(Some(shapes.models.len()));
            shapes.models.push((path.into(), Model::open(path).map_err(about(path))?));
        }
        Ok(shapes)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.models.iter().flat_map(|(_, model)| model.files())
    }
}

/// A file may have `=` in its name, so one that exists is taken whole.
fn split(flag: &Path) -> Result<(Option<usize>, &Path)> {
    let Some((name, file)) = flag.to_str().and_then(|text| text.split_once('=')).filter(|_| !flag.exists()) else {
        return Ok((None, flag));
    };
    match KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(name.trim())) {
        None => bail!("{}: there is no such file, and the kinds of vehicle are {}", flag.display(), KINDS.join(", ")),
        kind => Ok((kind, Path::new(file))),
    }
}
