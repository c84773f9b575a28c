//! The plain data that the stages hand to each other, and the errors and notes that all layers give.

mod chunks;
mod cut;
mod digest;
mod error;
mod grid;
mod inputs;
mod lock;
mod maps;
mod mesh;
mod names;
mod note;
mod orientation;
mod pictures;
mod placement;
mod progress;
mod sprite;
mod unions;

pub(crate) use chunks::{CHUNK_SIDE, Chunk, ChunkPool, ChunkedPicture};
pub(crate) use cut::{BLEED_REACH, Candidates, Cut, Fallback, Patch, Piece, fractional};
pub(crate) use digest::{Digest, digest, digest_bytes};
pub(crate) use error::refuse;
pub use error::{Error, Fault, SettingsError};
pub(crate) use grid::{Grid, PageLimit};
pub use inputs::MemoryInputs;
pub(crate) use inputs::{InputFile, InputList, Inputs, OpenFile};
pub(crate) use lock::locked;
pub(crate) use maps::{COLOR, Maps, NORMAL, USUAL_MAPS, bleeds, map_content, neutral_texel, stand_in_texel};
pub(crate) use mesh::{triangle_area, triangle_spans, triangles};
pub(crate) use names::{
    MARKUP_SUFFIX, a_few, check_unquoted, composed, is_markup, name_of, natural_order, relative_to, slashed,
    split_number, stays_inside,
};
pub use note::{Note, NoteKind};
pub(crate) use orientation::Orientation;
pub(crate) use pictures::{Picture, PictureRef, PictureStore};
pub(crate) use placement::{PageGroup, Placement, Spot};
pub(crate) use progress::proceed;
pub use progress::{Progress, Stage};
pub(crate) use sprite::Sprite;
pub(crate) use unions::Unions;
