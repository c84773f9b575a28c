//! The file system. No other module touches it.

mod find;
mod heap;
mod lock;
mod read;
mod stamp;
mod write;

pub(crate) use find::{Found, absolute, exists, find, folders, in_folder, is_folder, list, name_of, real_path};
pub(crate) use heap::{Heap, Slot};
pub(crate) use lock::Lock;
pub(crate) use read::{Opened, holds_exactly, is_art, is_compiled, read_model, read_text, size_of};
pub(crate) use stamp::{Digest, Stamp, digest, digest_bytes, digest_file};
pub(crate) use write::{Batch, remove, rename, replace};
