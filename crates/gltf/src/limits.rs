use std::fmt::Display;

use crate::Error;

pub(crate) const MAX_IMAGE_PIXELS: u64 = 16384 * 16384;
pub(crate) const MAX_TOTAL_PIXELS: u64 = 1 << 30;

const BASE_VALUES: u64 = 1 << 27;
const VALUES_PER_BYTE: u64 = 64;

/// How many numbers a model may still unfold into. A few bytes of JSON can claim any count, or name the same data
/// again and again, so the allowance follows the bytes that are really there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    pub(crate) fn for_bytes(stored: usize) -> Self {
        Self { limit: BASE_VALUES + VALUES_PER_BYTE * stored as u64, spent: 0 }
    }

    pub(crate) fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub(crate) fn spend(&mut self, count: usize, width: usize, path: impl Display) -> Result<(), Error> {
        self.spent = self.spent.saturating_add((count as u64).saturating_mul(width as u64));
        if self.spent <= self.limit {
            return Ok(());
        }
        let cause =
            format!("the data up to here unfolds beyond the limit of {} values for a file this size", self.limit);
        Err(Error::TooLarge { path: path.to_string(), cause })
    }
}
