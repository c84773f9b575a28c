use clap::{Args, value_parser};

/// How [`Mode::Dice`](crate::Mode::Dice) cuts.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiceSettings {
    /// The mean number of pieces that a sprite may take. More save more texels [default: 128]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub quads: Option<u32>,

    /// The most pieces that any one sprite may take [default: 4 times --quads, and at least 64]
    #[arg(long, value_name = "N", conflicts_with = "block", value_parser = value_parser!(u32).range(1..))]
    pub max_quads: Option<u32>,

    /// Cut on a plain grid of this size in place of the search
    #[arg(long, value_name = "N", conflicts_with = "quads", value_parser = value_parser!(u32).range(1..))]
    pub block: Option<u32>,

    /// Count pixels as equal that differ by at most so many levels, for art that was saved lossily [default: 0]
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
}

impl DiceSettings {
    pub(crate) fn quads_or_default(&self) -> u32 {
        self.quads.unwrap_or(128)
    }

    pub(crate) fn max_quads_or_default(&self) -> u32 {
        self.max_quads.unwrap_or(self.quads_or_default().saturating_mul(4).max(64))
    }
}
