//! The default algorithm.

use crate::Effort;
use crate::rules::Rules;
use crate::sheet::{Part, Sheet};

pub(crate) fn pack(parts: &[Part], rules: &Rules, effort: Effort) -> Result<Vec<Sheet>, Vec<u32>> {
    crate::grid::pack(parts, rules, effort)
}
