//! From a finished atlas to the text files of a format. To add one, write its [`Exporter`] and list it here.

mod alternatives;
mod cocos;
mod css;
mod exporter;
mod godot;
pub(crate) mod libgdx;
mod own;
mod page_record;
mod phaser;
mod quad;
mod sampling;
mod signature;
mod starling;
mod template;
mod text;
mod texture_packer;

use std::path::Path;

pub(crate) use alternatives::{AlternativeRecord, alternative};
use clap::ValueEnum;
pub(crate) use exporter::{Can, Exporter, Target};
pub(crate) use godot::SLOTS as GODOT_SLOTS;
use marquetry_atlas::Atlas;
pub(crate) use own::BundleWriter;
pub(crate) use page_record::{PAGE_OWNER, PageRecord};
pub(crate) use phaser::ms_at_rate;
pub(crate) use quad::played;
pub use sampling::{PageFilter, Wrap};
use signature::SIGNATURE;
pub(crate) use signature::{is_signed, signature_of};
pub use template::Template;
pub(crate) use template::template_mark;
pub(crate) use texture_packer::UNSCALED_BORDERS;

use crate::model::Error;

/// A kind of manifest.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Marquetry's own JSON, which holds everything
    #[default]
    Marquetry,
    /// A PixiJS spritesheet
    Pixi,
    /// A Phaser multi-atlas, and its animations
    Phaser,
    /// TexturePacker's JSON, with frames by name
    JsonHash,
    /// TexturePacker's JSON, with frames in a list
    JsonArray,
    /// A libGDX atlas, as its own packer writes it
    Libgdx,
    /// A Spine atlas
    Spine,
    /// Godot 4 AtlasTexture and SpriteFrames resources
    Godot,
    /// Starling or Sparrow XML
    Starling,
    /// A Cocos property list, format 3
    Cocos,
    /// A style sheet with a class for each sprite
    Css,
}

impl Format {
    /// The format that an output's extension implies: `.atlas`, `.tres`, `.xml`, `.plist` or `.css`. Several formats
    /// share `.json`, which implies none.
    pub(crate) fn of_output(output: &Path) -> Option<Self> {
        let extension = output.extension().filter(|extension| !extension.eq_ignore_ascii_case("json"))?;
        let mut formats = Self::value_variants().iter().copied();
        formats.find(|format| extension.eq_ignore_ascii_case(format.exporter().extension))
    }

    pub(crate) fn exporter(self) -> &'static Exporter<'static> {
        match self {
            Self::Marquetry => &own::EXPORTER,
            Self::Pixi => &texture_packer::PIXI,
            Self::Phaser => &phaser::EXPORTER,
            Self::JsonHash => &texture_packer::HASH,
            Self::JsonArray => &texture_packer::ARRAY,
            Self::Libgdx => &libgdx::LIBGDX,
            Self::Spine => &libgdx::SPINE,
            Self::Godot => &godot::EXPORTER,
            Self::Starling => &starling::EXPORTER,
            Self::Cocos => &cocos::EXPORTER,
            Self::Css => &css::EXPORTER,
        }
    }
}

/// What writes the manifest: the template that does, or else the format.
pub(crate) fn exporter_of(format: Format, templates: &[Template]) -> Exporter<'_> {
    templates.iter().find_map(Template::exporter).unwrap_or(*format.exporter())
}

/// The text files of an atlas, with the manifest first.
pub(crate) fn write(
    format: Format,
    templates: &[Template],
    atlas: &Atlas,
    target: &Target,
) -> Result<Vec<NamedBytes>, Error> {
    if let Some(template) = templates.iter().find(|template| template.exporter().is_some()) {
        return Ok(vec![NamedBytes::new(target.manifest(0), template.write_manifest(atlas, target)?)]);
    }
    let exporter = format.exporter();
    let mut files = (exporter.write)(atlas, target).map_err(Error::Unpackable)?;
    for (index, record) in AlternativeRecord::all_of(atlas).iter().enumerate().filter(|_| !exporter.holds_everything())
    {
        let (atlas, target) = (alternative(atlas, index), target.for_alternative(&record.tag));
        files.extend((exporter.write)(&atlas, &target).map_err(Error::Unpackable)?);
    }
    Ok(files)
}

/// A file to write, named from the manifest's folder.
pub(crate) struct NamedBytes {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl NamedBytes {
    fn new(name: String, contents: impl Into<Vec<u8>>) -> Self {
        Self { name, bytes: contents.into() }
    }
}
