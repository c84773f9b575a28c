//! Taking turns with other processes. The system frees a lock when its holder ends, however it ends.

use std::{
    fs::{self, File},
    path::Path,
    time::Duration,
};

use super::{list, remove, write::is_staged};

/// Where there is no lock to say so, a staged file of this age is taken to have lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Held until it is dropped. Where the system grants no lock, work goes on without.
pub(crate) struct Lock(Option<File>);

impl Lock {
    /// Waits for the lock on a file, which is made if need be.
    pub(crate) fn on_file(path: &Path) -> Self {
        Self(File::options().append(true).read(true).create(true).open(path).ok().filter(|file| file.lock().is_ok()))
    }

    /// Waits for the lock on the folder that `file` is in, or will be in.
    pub(crate) fn beside(file: &Path) -> Self {
        Self::on_folder(file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    pub(crate) fn on_folder(folder: &Path) -> Self {
        let opened = fs::create_dir_all(folder).and_then(|()| File::open(folder));
        Self(opened.ok().filter(|folder| folder.lock().is_ok()))
    }

    /// Removes what killed runs have staged in a folder.
    pub(crate) fn sweep(&self, folder: &Path) {
        let age = |file: &Path| file.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_abandoned = |file: &Path| self.0.is_some() || age(file) > Some(ABANDONED_AFTER);
        list(folder, 1).filter(|file| is_staged(file) && is_abandoned(file)).for_each(|file| drop(remove(&file)));
    }
}
