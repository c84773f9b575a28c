//! Files that another program has open. On Windows those cannot be replaced, renamed or removed.

use std::{
    io, thread,
    time::{Duration, Instant},
};

/// Long enough for a virus scanner or an engine's importer to finish with a file.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(10);

const ACCESS_DENIED: i32 = 5;
pub(crate) const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

/// Whether another program may be the cause. Windows denies access to an open file as it does to a read-only one.
pub(crate) fn may_be_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Repeats an operation for a short while, as long as its file may be in use.
pub(crate) fn retrying<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match operation() {
            Err(error) if may_be_in_use(&error) && start.elapsed() < PATIENCE => thread::sleep(PAUSE),
            result => return result,
        }
    }
}
