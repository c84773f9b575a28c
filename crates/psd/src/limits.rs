//! What a file may ask for. The crate's introduction states these figures.

pub(crate) const MAX_SIDE: i64 = 65_535;
pub(crate) const MAX_PIXELS: i64 = 1 << 28;
pub(crate) const MAX_DECODED_PIXELS: u64 = 1 << 30;
/// Nested groups let a few bytes ask for any amount of drawing.
pub(crate) const MAX_DRAWN_PIXELS: u64 = 1 << 33;
pub(crate) const MAX_NESTING: usize = 128;
pub(crate) const MAX_KEPT_TILE_BYTES: usize = 1 << 28;
/// No layer lies further from the canvas than this, so sums of positions cannot overflow.
pub(crate) const MAX_POSITION: i32 = 1 << 28;
