//! What a quad costs, in texels. Prices lie on a ladder, so that a later build asks for cuts that an earlier one has kept.

/// The number of a price on the ladder. Each is the cube root of two above the one before.
pub(super) type Rung = i32;

/// A price above any picture's texels: nothing is cut at this rung.
pub(super) const TOP_RUNG: Rung = 100;
const RUNGS_AN_OCTAVE: Rung = 3;

/// It uses no power or logarithm, since those round differently from one system to the next.
pub(super) fn price_at(rung: Rung) -> f32 {
    let rung = rung.clamp(0, TOP_RUNG);
    [1.0, 1.26, 1.587][(rung % RUNGS_AN_OCTAVE) as usize] * (1u64 << (rung / RUNGS_AN_OCTAVE)) as f32
}

/// Where a price lies on the ladder, with a fraction for the way to the next rung.
pub(super) fn height_of(price: f32) -> f32 {
    let rung = (0..TOP_RUNG).rfind(|&rung| price_at(rung) <= price).unwrap_or(0);
    rung as f32 + ((price - price_at(rung)) / (price_at(rung + 1) - price_at(rung))).clamp(0.0, 1.0)
}
