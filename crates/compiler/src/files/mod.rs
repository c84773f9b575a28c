//! The file system. No other module touches it.

mod find;
mod read;
mod write;

pub(crate) use find::{Found, find, is_folder, list, name_of, real_path};
pub(crate) use read::{Opened, is_art, is_compiled, read_model, size_of};
pub(crate) use write::{Batch, remove};
