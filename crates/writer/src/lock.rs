//! Taking turns with other processes. The system frees a lock when its holder ends, however it ends.

use std::{fs::File, path::Path};

/// Held until it is dropped. Where the system grants no lock, work goes on without.
pub struct Lock(Option<File>);

impl Lock {
    /// Waits for the lock on a file, which is made if need be.
    pub fn on_file(path: &Path) -> Self {
        Self(File::options().append(true).read(true).create(true).open(path).ok().filter(|file| file.lock().is_ok()))
    }

    #[cfg(not(windows))]
    pub(crate) fn on_folder(folder: &Path) -> Self {
        Self(File::open(folder).ok().filter(|folder| folder.lock().is_ok()))
    }

    /// Windows cannot lock a folder. The lock is a file in it that one process at a time can open, and that the system
    /// removes when it is closed.
    #[cfg(windows)]
    pub(crate) fn on_folder(folder: &Path) -> Self {
        use std::{fs, io::ErrorKind, os::windows::fs::OpenOptionsExt, thread, time::Duration};

        use crate::in_use::{SHARING_VIOLATION, retrying};

        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
        let mut options = File::options();
        options.append(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        loop {
            // While the last holder's file is being removed, opening it is denied.
            match retrying(|| options.open(folder.join(".marquetry.lock"))) {
                Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                    thread::sleep(Duration::from_millis(20))
                }
                // A holder that fails removes the folder, if it has made it.
                Err(error)
                    if error.kind() == ErrorKind::NotFound
                        && !folder.exists()
                        && fs::create_dir_all(folder).is_ok() => {}
                opened => return Self(opened.ok()),
            }
        }
    }

    pub(crate) fn is_held(&self) -> bool {
        self.0.is_some()
    }
}
