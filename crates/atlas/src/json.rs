//! The manifest as text.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};

use crate::{Atlas, Error};

const FORMAT: &str = "marquetry";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    atlas: &'a Atlas,
}

impl Atlas {
    /// Reads a manifest, and checks that its indices, rectangles and names are consistent.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let syntax = |error: serde_json::Error| Error::Syntax(error.to_string());
        let json = json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json);
        // The header comes first, since a later version may have any shape.
        let header: Header = serde_json::from_slice(json).map_err(syntax)?;
        if header.format.is_none_or(|format| format != FORMAT) {
            return Err(Error::NotAnAtlas);
        }
        match u32::deserialize(header.version.unwrap_or_default()) {
            Ok(VERSION) => {}
            Ok(other) => return Err(Error::Version(other)),
            Err(_) => return Err(Error::Syntax("it has no version number".into())),
        }
        let atlas: Self = serde_json::from_slice(json).map_err(syntax)?;
        atlas.validate().map_err(Error::Inconsistent)?;
        Ok(atlas)
    }

    /// Writes the manifest, with a line for each page, sprite and animation, so that changes to it read well.
    pub fn to_json(&self) -> Vec<u8> {
        let mut json = Vec::new();
        Versioned { format: FORMAT, version: VERSION, atlas: self }
            .serialize(&mut Serializer::with_formatter(&mut json, LinePerRecord::default()))
            .expect("every key is a string, and a Vec takes every write");
        json.push(b'\n');
        json
    }
}

/// Indents the outer two levels only.
#[derive(Default)]
struct LinePerRecord {
    depth: usize,
    has_items: bool,
}

impl LinePerRecord {
    fn indents(&self) -> bool {
        self.depth <= 2
    }

    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &str) -> io::Result<()> {
        self.depth += 1;
        self.has_items = false;
        out.write_all(bracket.as_bytes())
    }

    fn item(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.has_items = true;
        out.write_all(if first { b"" } else { b"," })?;
        if self.indents() { write!(out, "\n{:1$}", "", 2 * self.depth) } else { Ok(()) }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &str) -> io::Result<()> {
        if self.indents() && self.has_items {
            write!(out, "\n{:1$}", "", 2 * (self.depth - 1))?;
        }
        self.depth -= 1;
        self.has_items = true;
        out.write_all(bracket.as_bytes())
    }
}

impl Formatter for LinePerRecord {
    /// Whole numbers get no `.0`, so that readers can take them as integers.
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        write!(out, "{value}")
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, "[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, "]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, "{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.indents() { b": " } else { b":" })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, "}")
    }
}
