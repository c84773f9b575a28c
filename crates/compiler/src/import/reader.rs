//! Reads one file with the importer of its kind, and keeps what the caller makes of each sprite.

use std::sync::{Mutex, PoisonError};

use marquetry_pixels::Canvas;
use rayon::prelude::*;

use super::{
    ImportedSprite, SourceSprite,
    importer::{FileContents, ImportJob, MapFile, SourceFile},
    kind::Kind,
    layer_folders,
    pairs::Paired,
    raster,
    source::FrameOrigin,
};
use crate::{
    markup::{Fingerprint, Marks},
    model::{Fault, InputFile, Inputs, Maps},
};

pub(super) enum FileOutcome<T> {
    Read(Vec<ImportedSprite<T>>, FileContents),
    PassedOver(Kind),
}

pub(super) struct Reader<'a, T> {
    pub(super) inputs: &'a dyn Inputs,
    pub(super) job: ImportJob<'a>,
    pub(super) keep: &'a (dyn Fn(SourceSprite) -> Result<T, String> + Sync),
}

/// A reader that keeps only each sprite's name and origin.
pub(super) type FingerprintReader<'a> = Reader<'a, ()>;

impl<T: Send> Reader<'_, T> {
    pub(super) fn read(&self, &Paired { file, ref maps, folder }: &Paired) -> Result<FileOutcome<T>, Fault> {
        if let Some(folder) = folder {
            let canvases: Vec<_> = folder.layers.par_iter().map(|(_, layer)| self.still(layer)).collect();
            let canvases = canvases.into_iter().collect::<Result<_, _>>()?;
            return self.read_with(file, &[], |source| layer_folders::read(source, folder, canvases));
        }
        let is_misnamed = file.name.contains(char::REPLACEMENT_CHARACTER);
        if let Some(canvas) = (maps.is_empty() && !is_misnamed).then(|| self.inputs.still(file)).flatten() {
            return self.read_with(file, &[], |source| raster::read_still(source, Maps::of_color(canvas)));
        }
        let opened = self.inputs.open(&file.path)?;
        let importer = match Kind::of(file, opened.head()) {
            Kind::Source(_) if is_misnamed => {
                return Err(Fault::new(&file.path, "its name is not valid Unicode; rename it"));
            }
            Kind::Source(importer) => importer,
            other => return Ok(FileOutcome::PassedOver(other)),
        };
        let bytes = opened.read_all()?;
        let map_files = maps.iter().map(|&(map, InputFile { path, .. })| {
            Ok(MapFile { map, path, bytes: self.inputs.open(path)?.read_all()? })
        });
        self.read_with(file, &map_files.collect::<Result<Vec<_>, Fault>>()?, |source| (importer.read)(source, &bytes))
    }

    fn still(&self, file: &InputFile) -> Result<Canvas, Fault> {
        let decode = || {
            raster::decode_still(&self.inputs.open(&file.path)?.read_all()?).map_err(|it| Fault::new(&file.path, it))
        };
        self.inputs.still(file).map_or_else(decode, Ok)
    }

    fn read_with(
        &self,
        file: &InputFile,
        map_files: &[MapFile],
        read: impl FnOnce(&SourceFile) -> Result<FileContents, String>,
    ) -> Result<FileOutcome<T>, Fault> {
        let sprites = Mutex::new(Vec::with_capacity(1));
        let emit = |source| {
            let sprite = self.imported(source)?;
            sprites.lock().unwrap_or_else(PoisonError::into_inner).push(sprite);
            Ok(())
        };
        let contents = read(&SourceFile { file, map_files, job: &self.job, emit: &emit });
        let contents = contents.map_err(|message| Fault::new(&file.path, message))?;
        Ok(FileOutcome::Read(sprites.into_inner().unwrap_or_else(PoisonError::into_inner), contents))
    }

    fn imported(&self, mut source: SourceSprite) -> Result<ImportedSprite<T>, String> {
        if let Some(marks) = self.job.edits.0.get(&source.name) {
            (source.marked_pivot, source.marked_borders) = (marks.pivot, marks.borders);
            source.padding = marks.padding.or(source.padding);
        }
        let origin = self.job.takes_fingerprints.then(|| {
            let fingerprint = source.fingerprint.unwrap_or_else(|| Fingerprint::of(&source.maps.color));
            let art = Marks { pivot: source.pivot, borders: source.borders, ..Marks::default() };
            Box::new(FrameOrigin { frame: source.frame, fingerprint, art })
        });
        Ok(ImportedSprite { name: source.name.clone(), value: (self.keep)(source)?, own_file: None, origin })
    }

    /// The sprites of the files that can be read. The other files are reported when they are read for their pixels.
    pub(super) fn sprites_of<'f>(
        &self,
        files: impl ParallelIterator<Item = &'f Paired<'f>>,
    ) -> Vec<(ImportedSprite<T>, &'f InputFile)> {
        files.flat_map_iter(|paired| self.sprites_in(paired).into_iter().map(|sprite| (sprite, paired.file))).collect()
    }

    /// [`sprites_of`](Self::sprites_of) for files that have no further maps.
    pub(super) fn sprites_of_files<'f>(&self, files: &'f [InputFile]) -> Vec<(ImportedSprite<T>, &'f InputFile)> {
        let sprites = |file| self.sprites_in(&Paired::alone(file));
        files.par_iter().flat_map_iter(|file| sprites(file).into_iter().map(move |sprite| (sprite, file))).collect()
    }

    pub(super) fn sprites_in(&self, paired: &Paired) -> Vec<ImportedSprite<T>> {
        match self.read(paired) {
            Ok(FileOutcome::Read(sprites, _)) => sprites,
            _ => Vec::new(),
        }
    }
}
