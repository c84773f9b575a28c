//! The file system. No other module touches it.

mod find;
mod read;
mod write;

pub(crate) use find::{Found, find, is_folder, real_path};
pub(crate) use read::{Opened, is_art};
pub(crate) use write::{Batch, remove};
