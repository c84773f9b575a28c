//! From files to sprites and animations. A format's oddities end here. To add one, write its [`Importer`] and list it.

mod aseprite;
mod edits;
mod exclude;
mod importer;
mod kind;
mod layer_folders;
mod layers;
mod listed;
mod listing;
mod markup_files;
mod names;
mod nine_patch;
mod pairs;
mod passed_over;
mod psd;
mod raster;
mod reader;
mod run;
mod sequences;
mod sheets;
mod source;
mod svg;
mod timing;

use importer::Importer;
pub(crate) use kind::{gives_sprites, is_art, is_image, work_format_of};
pub use layers::{LookLayer, SourceLooks, TakenLayer};
pub(crate) use listing::{Listing, is_source, markup_key, markup_keys_for};
pub(crate) use names::renamed;
#[cfg(feature = "unstable-studio")]
pub(crate) use psd::has_looks;
pub(crate) use raster::decode_if_still;
#[cfg(feature = "unstable-studio")]
pub(crate) use run::draw_first_sprite;
pub(crate) use run::import;
pub(crate) use source::{Imported, ImportedSprite, SourceSprite};
pub(crate) use timing::{DEFAULT_FPS, add_numbered, at_rate};

/// In the order in which messages name them.
const IMPORTERS: [&Importer; 4] = [&raster::IMPORTER, &aseprite::IMPORTER, &psd::IMPORTER, &svg::IMPORTER];
