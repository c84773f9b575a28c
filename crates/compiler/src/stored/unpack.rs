use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use marquetry_atlas::{Alpha, Sprite};
use marquetry_pixels::{Format, PngKind, encode_png};
use rayon::prelude::*;

use super::{StoredAtlas, redraw::redraw};
use crate::{
    Error, Fault, Progress, Stage,
    error::refuse,
    files::{Batch, Lock},
    maps::COLOR,
    names::stays_inside,
};

impl StoredAtlas {
    /// Writes each sprite as `folder/NAME.png`, at its canvas's size and with straight alpha.
    pub fn unpack(&self, folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<(), Error> {
        self.unpack_map(COLOR, folder, progress)
    }

    /// The same for another map, such as `normal`.
    pub fn unpack_map(&self, map: &str, folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<(), Error> {
        let sprites = &self.atlas.sprites;
        let escaping = sprites.iter().filter(|sprite| !stays_inside(&sprite.name)).map(|sprite| {
            Fault::new(&self.path, format!("the sprite name {:?} is no path inside a folder; rename it", sprite.name))
        });
        refuse(escaping.collect())?;
        let paths: Vec<PathBuf> = file_names(sprites).map(|name| folder.as_ref().join(name)).collect();
        self.guard(paths.iter().map(PathBuf::as_path))?;

        let pages = self.decode_pages(map)?;
        let _lock = Lock::on_folder(folder.as_ref());
        progress.begin(Stage::Unpack, sprites.len());
        let batches = sprites.par_iter().zip(&paths).try_fold(Batch::default, |mut batch, (sprite, path)| {
            let mut image = redraw(sprite, &pages).image;
            if self.alpha_of(map) == Alpha::Premultiplied {
                image.unpremultiply();
            }
            batch.stage(path, &encode_png(&image, PngKind::Plain)?)?;
            progress.step();
            Ok::<_, Error>(batch)
        });
        batches.try_reduce(Batch::default, |a, b| Ok(a.merge(b)))?.commit()
    }
}

/// An image's extension in a name gives way to `.png`, unless two sprites would then share a file.
fn file_names(sprites: &[Sprite]) -> impl Iterator<Item = String> {
    fn stem(name: &str) -> &str {
        name.rsplit_once('.')
            .filter(|(_, extension)| Format::of_extension(extension).is_some())
            .map_or(name, |(stem, _)| stem)
    }
    let stems: HashSet<&str> = sprites.iter().map(|sprite| stem(&sprite.name)).collect();
    let distinct = stems.len() == sprites.len();
    sprites.iter().map(move |sprite| format!("{}.png", if distinct { stem(&sprite.name) } else { &sprite.name }))
}
