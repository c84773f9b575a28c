//! Changes several files so that a failure midway leaves all as they were.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Lock, in_use::retrying};

const HIDDEN_PREFIX: &str = ".marquetry-";
/// How many random letters and digits follow the prefix.
const HIDDEN_LETTERS: usize = 6;
/// Where there is no lock to say so, a hidden file of this age is taken to have lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// New files wait under hidden names beside their places. Dropping the transaction removes them.
#[derive(Default)]
pub(crate) struct Transaction {
    steps: Vec<Step>,
    /// Deepest last. Those that end up empty are removed again.
    new_folders: Vec<PathBuf>,
    lock: Option<Lock>,
}

struct Step {
    /// As the caller named the file, for messages.
    named: PathBuf,
    place: PathBuf,
    /// The new file, unless the step is a removal.
    staged: Option<TempPath>,
}

impl Transaction {
    /// Waits for the other writers to a folder, and keeps them out until the transaction has tidied up.
    pub(crate) fn lock(&mut self, folder: &Path) {
        if self.lock.is_none() {
            // If the folder cannot be made, the first file to be written reports that.
            let _ = self.create_folder(folder);
            self.lock = Some(Lock::on_folder(folder));
        }
    }

    /// Removes the [`interrupted_files`] of a folder, unless their writer may still be running.
    pub(crate) fn remove_interrupted(&self, folder: &Path) {
        let is_alone = self.lock.as_ref().is_some_and(Lock::is_held);
        let age = |file: &Path| file.metadata().ok()?.modified().ok()?.elapsed().ok();
        let abandoned = interrupted_files(folder).filter(|file| is_alone || age(file) > Some(ABANDONED_AFTER));
        abandoned.for_each(|file| _ = fs::remove_file(file));
    }

    fn create_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Into::into));
        fs::create_dir_all(folder)
    }

    pub(crate) fn remove(&mut self, named: &Path, place: PathBuf) {
        self.steps.push(Step { named: named.into(), place, staged: None });
    }

    pub(crate) fn replace(&mut self, named: &Path, place: &Path, mut contents: impl Read) -> io::Result<()> {
        self.create_folder(place.parent().unwrap_or(place))?;
        // Created in the ordinary way, since tempfile's own would be readable by the owner alone.
        let mut file = hidden_beside(place, |hidden| File::create_new(hidden))?;
        io::copy(&mut contents, file.as_file_mut())?;
        self.steps.push(Step { named: named.into(), place: place.into(), staged: Some(file.into_temp_path()) });
        Ok(())
    }

    /// Takes the steps in their order. If one fails, those before it are undone.
    pub(crate) fn commit(mut self) -> Result<(), Error> {
        let mut done: Vec<(PathBuf, Option<TempPath>)> = Vec::new();
        for Step { named, place, staged } in self.steps.drain(..) {
            match take_step(&place, staged) {
                Ok(backup) => done.push((place, backup)),
                Err(cause) => {
                    done.into_iter().rev().for_each(|(place, backup)| undo_step(&place, backup));
                    return Err(Error::Io { path: named, cause });
                }
            }
        }
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        self.steps.clear();
        if cfg!(windows) {
            // The lock is a file there, which would keep its folder from being removed.
            self.lock = None;
        }
        self.new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Returns the earlier file under a hidden name, if there was one.
fn take_step(place: &Path, staged: Option<TempPath>) -> io::Result<Option<TempPath>> {
    let Some(staged) = staged else {
        return Ok(Some(hidden_beside(place, |hidden| retrying(|| fs::rename(place, hidden)))?.into_temp_path()));
    };
    let backup = place.exists().then(|| back_up(place)).transpose()?;
    move_into_place(staged, place)?;
    Ok(backup)
}

/// The file stays where it is, so that a running game never finds it missing.
fn back_up(place: &Path) -> io::Result<TempPath> {
    // FAT has no hard links. On Windows one could not be removed again while another program has the file open.
    let link = (!cfg!(windows)).then(|| hidden_beside(place, |hidden| fs::hard_link(place, hidden)).ok()).flatten();
    if let Some(link) = link {
        return Ok(link.into_temp_path());
    }
    let mut copy = hidden_beside(place, |hidden| File::create_new(hidden))?;
    io::copy(&mut retrying(|| File::open(place))?, copy.as_file_mut())?;
    Ok(copy.into_temp_path())
}

/// `TempPath::persist` would not do: on Windows it takes no long paths, and replaces no file that is open.
fn move_into_place(mut hidden: TempPath, place: &Path) -> io::Result<()> {
    retrying(|| fs::rename(&hidden, place))?;
    hidden.disable_cleanup(true);
    Ok(())
}

fn undo_step(place: &Path, backup: Option<TempPath>) {
    // The caller reports the first error. Another one here leaves a mixed output, as a kill does.
    let _ = match backup {
        Some(backup) => move_into_place(backup, place),
        None => retrying(|| fs::remove_file(place)),
    };
}

fn hidden_beside<F>(place: &Path, make: impl FnMut(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
    let mut names = tempfile::Builder::new();
    names.prefix(HIDDEN_PREFIX).rand_bytes(HIDDEN_LETTERS).make_in(place.parent().unwrap_or(place), make)
}

/// The hidden files that a killed run has left in a folder: new ones that it had not yet put in place, and earlier
/// ones that it had replaced. The next commit to that folder removes them.
pub fn interrupted_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_hidden = |name: &str| {
        let random = name.strip_prefix(HIDDEN_PREFIX);
        random.is_some_and(|random| random.len() == HIDDEN_LETTERS && random.chars().all(|c| c.is_ascii_alphanumeric()))
    };
    let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_hidden)).map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_midway_is_rolled_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["left over", "first", "last"] {
            fs::write(path(name), name).unwrap();
        }
        let mut transaction = Transaction::default();
        transaction.remove("left over".as_ref(), path("left over"));
        for name in ["first", "new/file", "last", "never"] {
            transaction.replace(name.as_ref(), &path(name), &b"changed"[..]).unwrap();
        }
        fs::remove_file(transaction.steps[3].staged.as_ref().unwrap()).unwrap();

        assert!(transaction.commit().unwrap_err().to_string().starts_with("last: cannot be written"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
        for name in ["left over", "first", "last"] {
            assert_eq!(fs::read_to_string(path(name)).unwrap(), name);
        }
    }
}
