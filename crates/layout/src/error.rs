use crate::Size;

/// Why items could not be packed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Some items fit no page, in any way that they may be turned.
    #[error("{} too large for a page of {page}", count(items.len(), "item"))]
    TooLarge {
        /// The indices of all such items, ascending.
        items: Vec<usize>,
        /// The largest page that the options allow.
        page: Size,
    },
    /// No way was found to put some groups on one page each.
    #[error("{} too large for a page of {page}", count(groups.len(), "group"))]
    GroupTooLarge {
        /// All such groups, ascending.
        groups: Vec<u32>,
        /// The largest page that the options allow.
        page: Size,
    },
    /// Some items have a width or a height of zero.
    #[error("{} empty, with a width or height of 0", count(items.len(), "item"))]
    Empty {
        /// The indices of all such items, ascending.
        items: Vec<usize>,
    },
    /// There are more items than one call takes.
    #[error("{count} items are more than the limit of {limit}")]
    TooMany {
        /// The number of items given.
        count: usize,
        /// The most that one call takes.
        limit: usize,
    },
    /// The options contradict each other, or one is out of range.
    #[error("{reason}")]
    InvalidOptions {
        /// What is wrong, in words for the user.
        reason: String,
    },
}

fn count(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun} is") } else { format!("{count} {noun}s are") }
}
