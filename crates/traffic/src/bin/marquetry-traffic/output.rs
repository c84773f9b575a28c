//! The trace, the screenshot and the roads, which appear together and only when they are whole.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use marquetry_pixels::is_picture;
use marquetry_writer::{Error, Overwrite, Owner, PathKey, Writer};

use crate::{args::Args, roads_model};

/// Every trace starts with these columns, whichever follow them.
pub(crate) const FIRST_COLUMNS: &str = "t,car,x,y,heading,length,width,level";
/// Enough of a file to tell what has written it.
const HEAD_BYTES: u64 = 4096;

pub(crate) struct Outputs<'a> {
    args: &'a Args,
    writer: Writer,
}

impl<'a> Outputs<'a> {
    /// Fails now, and not after a long run, if a file is in the way. It is `None` if there is nothing to write.
    pub(crate) fn new(args: &'a Args, model_files: impl Iterator<Item = &'a PathBuf>) -> Result<Option<Self>, Error> {
        let paths: Vec<&Path> = args.outputs().map(PathBuf::as_path).collect();
        let Some(first) = paths.first() else { return Ok(None) };
        let mut writer = Writer::new(first, Overwrite::forced_if(args.force));
        writer.protect(model_files.chain([&args.map]).map(|input| PathKey::of(input)));
        writer.check_early(&paths, |file| owner(file, args))?;
        Ok(Some(Self { args, writer }))
    }

    /// Adds to the trace, if one is wanted.
    pub(crate) fn write_trace(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        self.args.trace.as_ref().map_or(Ok(()), |path| write(self.writer.contents()).map_err(Error::on(path)))
    }

    pub(crate) fn finish(mut self, others: &[(&PathBuf, Vec<u8>)]) -> Result<(), Error> {
        if let Some(path) = &self.args.trace {
            self.writer.add_contents_as(path);
        }
        for (path, bytes) in others {
            self.writer.add(path, bytes)?;
        }
        self.writer.commit(|file| owner(file, self.args)).map(drop)
    }
}

fn owner(file: &Path, args: &Args) -> Owner {
    let mut head = Vec::new();
    let is_read = File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok();
    let is_for = |output: &Option<PathBuf>| output.as_ref().is_some_and(|path| PathKey::of(path) == PathKey::of(file));
    let is_of_its_kind = if is_for(&args.trace) {
        head.is_empty() || head.starts_with(FIRST_COLUMNS.as_bytes())
    } else if is_for(&args.export_roads) {
        roads_model::is_one(&head)
    } else {
        is_picture(&head)
    };
    Owner::ours_if(is_read && is_of_its_kind)
}
