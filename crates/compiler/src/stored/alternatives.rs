//! The further encodings of an atlas on disk, each as an atlas of its own.

use super::StoredAtlas;
use crate::{
    export::{self, AlternativeRecord},
    model::{Error, Fault},
    texture::texture_name,
};

impl StoredAtlas {
    /// The atlas in the encoding that `--texture` calls by this name, which may be its main one.
    pub fn in_encoding(self, texture: &str) -> Result<Self, Error> {
        let mut all = self.alternatives()?;
        let path = self.path.clone();
        all.insert(0, self);
        let names: Vec<String> = all.iter().map(Self::texture).collect();
        match names.iter().position(|name| name.eq_ignore_ascii_case(texture)) {
            Some(index) => Ok(all.swap_remove(index)),
            None => Err(Fault::new(path, format!("has no {texture} pages; choose from {}", names.join(", "))).into()),
        }
    }

    /// What `--texture` calls the encoding of its pages.
    pub(crate) fn texture(&self) -> String {
        self.atlas.pages.first().map(texture_name).unwrap_or_default()
    }

    /// Marquetry's own manifest lists them, and another format has a manifest for each.
    pub(crate) fn alternatives(&self) -> Result<Vec<Self>, Error> {
        if self.foreign {
            let extension = self.path.extension().unwrap_or_default().to_string_lossy();
            let beside = |record: &AlternativeRecord| self.path.with_extension(format!("{}.{extension}", record.tag));
            return AlternativeRecord::all_of(&self.atlas).iter().map(beside).map(Self::open).collect();
        }
        let count = self.atlas.pages.first().map_or(0, |page| page.alternatives.len());
        let in_alternative = |index| Self {
            path: self.path.clone(),
            atlas: export::alternative(&self.atlas, index),
            bundle: self.bundle.clone(),
            notes: Vec::new(),
            ..*self
        };
        Ok((0..count).map(in_alternative).collect())
    }
}
