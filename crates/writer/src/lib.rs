//! Replaces a set of files all at once, and only where they are the program's own.
//!
//! A [`Writer`] takes the new files one at a time, and touches nothing until [`commit`](Writer::commit). That compares
//! them with what is there, asks the caller whose each differing file is, and then replaces all or none.
//!
//! ```
//! use marquetry_writer::{Overwrite, Owner, Writer};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("report.txt");
//! std::fs::write(&path, "somebody's notes")?;
//!
//! let mut writer = Writer::new(&path, Overwrite::Own);
//! writer.add(&path, b"Report: all is well")?;
//! let is_report = |file: &std::path::Path| std::fs::read(file).is_ok_and(|bytes| bytes.starts_with(b"Report:"));
//! assert!(writer.commit(|file| Owner::ours_if(is_report(file))).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod in_use;
mod lock;
mod paths;
mod spool;
mod transaction;
mod writer;

pub use error::{Error, Reason, Refusal};
pub use lock::Lock;
pub use paths::{PathKey, PathSet, real_path, resolve};
pub use spool::scratch_beside;
pub use transaction::interrupted_files;
pub use writer::{Overwrite, Owner, Writer, Written};
