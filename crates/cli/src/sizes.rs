//! The size lists that `layout` reads.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Result, anyhow, bail};
use marquetry_layout::Size;

const MAX_BYTES: u64 = 64 << 20;

pub(crate) struct Line {
    /// Counted from 1.
    pub(crate) number: usize,
    pub(crate) size: Size,
}

pub(crate) fn read(path: &Path) -> Result<Vec<Line>> {
    let mut bytes = Vec::new();
    let reader: io::Result<Box<dyn Read>> =
        if path == "-" { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
    let read = reader.and_then(|reader| reader.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| anyhow!("cannot be read ({error}); check the path"))? as u64 > MAX_BYTES {
        bail!("is beyond the limit of {MAX_BYTES} bytes; split it");
    }
    parse(&encoding_rs::UTF_8.decode(&bytes).0)
}

fn parse(text: &str) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default();
        let fields = line.split(|c: char| c.is_whitespace() || ",;xX×".contains(c)).filter(|field| !field.is_empty());
        match fields.map(str::parse).collect::<Vec<_>>()[..] {
            [] => {}
            [Ok(width @ 1..), Ok(height @ 1..)] => lines.push(Line { number, size: Size::new(width, height) }),
            _ => {
                bail!(
                    "line {number} reads \"{:.60}\"; write two whole numbers above zero, such as \"32 48\"",
                    line.trim()
                )
            }
        }
    }
    Ok(lines)
}
