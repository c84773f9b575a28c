//! The file system. No other module touches it.

mod find;
mod read;
mod write;

pub(crate) use find::{Found, find, real_path};
pub(crate) use read::Opened;
pub(crate) use write::{Batch, remove};
