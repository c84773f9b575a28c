//! The rule for what may be replaced.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    Error, PathKey, PathSet, Reason, Refusal,
    paths::is_reserved,
    resolve,
    spool::{Span, Spool},
    transaction::Transaction,
};

/// Which files a job may replace. An input never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overwrite {
    /// Only its own earlier output.
    #[default]
    Own,
    /// Any file that is in the way, as `--force` does.
    Any,
}

impl Overwrite {
    /// What `--force` or its absence asks for.
    pub fn forced_if(force: bool) -> Self {
        if force { Self::Any } else { Self::Own }
    }
}

/// Whose a file is that lies where a new one goes, and has other bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// It is earlier output of this job, and is replaced.
    Ours,
    /// It shows the same as the new file, and stays as it is, whoever made it.
    Equivalent,
    /// It is a part of this other output.
    Other(PathBuf),
    /// It is not known to be output at all.
    Unknown,
}

impl Owner {
    /// [`Ours`](Self::Ours), or else [`Unknown`](Self::Unknown).
    pub fn ours_if(is_ours: bool) -> Self {
        if is_ours { Self::Ours } else { Self::Unknown }
    }
}

/// What a commit has done, or a dry run would do.
#[derive(Debug, Default)]
pub struct Written {
    /// Every file that was added, with XXH3-128 of its bytes.
    pub files: Vec<(PathBuf, u128)>,
    /// The files that were written or removed, sorted.
    pub changed: Vec<PathBuf>,
}

/// Collects new files, and then puts all of them in place or none.
pub struct Writer {
    /// The folder whose lock all writers of this output take.
    folder: PathBuf,
    overwrite: Overwrite,
    is_dry_run: bool,
    inputs: PathSet,
    taken_names: PathSet,
    files: Vec<NewFile>,
    left_over: Vec<PathBuf>,
    spool: Spool,
    transaction: Transaction,
}

struct NewFile {
    /// As the caller named it.
    path: PathBuf,
    /// With its links resolved, so that they are written through.
    place: PathBuf,
    key: PathKey,
    span: Span,
}

impl Writer {
    /// A writer for the file `main` and whatever goes with it.
    pub fn new(main: &Path, overwrite: Overwrite) -> Self {
        Self {
            folder: resolve(main.parent().unwrap_or(main)),
            overwrite,
            is_dry_run: false,
            inputs: PathSet::new(),
            taken_names: PathSet::new(),
            files: Vec::new(),
            left_over: Vec::new(),
            spool: Spool::beside(main),
            transaction: Transaction::default(),
        }
    }

    /// A writer that finds out what a commit would change or refuse, and keeps and writes no bytes.
    pub fn dry_run(main: &Path) -> Self {
        Self { is_dry_run: true, spool: Spool::discarding(), ..Self::new(main, Overwrite::Own) }
    }

    /// Writes one file that the user edits and has asked to save, such as a project file.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let mut writer = Self::new(path, Overwrite::Own);
        writer.add(path, bytes)?;
        writer.commit(|found| Owner::ours_if(found == path)).map(drop)
    }

    /// Files that are read to make the output. They are neither replaced nor removed.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = PathKey>) {
        self.inputs.extend(inputs);
    }

    /// Names that other outputs have, or will have once they are built.
    pub fn leave_to_others(&mut self, names: impl IntoIterator<Item = PathKey>) {
        self.taken_names.extend(names);
    }

    /// Adds a file. Files are put in place in the order in which they are added.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.contents().write_all(bytes).map_err(Error::on(path))?;
        self.add_contents_as(path);
        Ok(())
    }

    /// Takes a file's bytes bit by bit, until [`add_contents_as`](Self::add_contents_as).
    pub fn contents(&mut self) -> &mut impl Write {
        &mut self.spool
    }

    /// Adds a file with what has been written to [`contents`](Self::contents) since the last was added.
    pub fn add_contents_as(&mut self, path: &Path) {
        let file = NewFile::at(path, self.spool.end_file());
        self.files.push(file);
    }

    /// Has the commit remove an earlier output, before it puts any new file in place, unless one has that name.
    pub fn remove_left_over(&mut self, path: &Path) {
        self.left_over.push(path.into());
    }

    /// Waits for the other writers to this folder. What the caller finds there afterwards holds until the commit.
    pub fn lock(&mut self) {
        if !self.is_dry_run {
            self.transaction.lock(&self.folder);
        }
    }

    /// Fails if files of these names would be refused. It spares a long job whose bytes cannot be those of a file
    /// that is not its own.
    pub fn check_early(&self, paths: &[&Path], owner: impl Fn(&Path) -> Owner) -> Result<(), Error> {
        let files: Vec<_> = paths.iter().map(|path| NewFile::at(path, Span::default())).collect();
        self.files_to_write(&files, &owner).map(drop)
    }

    /// Puts the files in place and removes those left over, unless any one is refused.
    ///
    /// `owner` is asked about each file that is in the way. A file that has the right bytes never is, and stays.
    pub fn commit(mut self, owner: impl Fn(&Path) -> Owner) -> Result<Written, Error> {
        self.lock();
        let mut to_write = self.files_to_write(&self.files, &owner)?;
        let to_remove = self.files_to_remove();
        // Where letter case does not count, removing `Hero.tres` removes `hero.tres`, even if that has the right bytes.
        let removed: PathSet = to_remove.iter().map(|(_, place)| PathKey::of_resolved(place)).collect();
        to_write.extend((0..self.files.len()).filter(|&index| removed.contains(&self.files[index].key)));

        let written_paths = to_write.iter().map(|&index| self.files[index].path.clone());
        let mut changed: Vec<_> = to_remove.iter().map(|(path, _)| path.clone()).chain(written_paths).collect();
        changed.sort();
        let files = self.files.iter().map(|file| (file.path.clone(), file.span.digest)).collect();
        if !self.is_dry_run {
            self.apply(&to_write, &to_remove)?;
        }
        Ok(Written { files, changed })
    }

    /// The indices of the files that differ from what is there.
    fn files_to_write(&self, files: &[NewFile], owner: &dyn Fn(&Path) -> Owner) -> Result<BTreeSet<usize>, Error> {
        let (mut to_write, mut refusals) = (BTreeSet::new(), Vec::new());
        let (mut earlier_names, mut existing) = (HashMap::new(), ExistingFiles::default());
        for (index, file) in files.iter().enumerate() {
            let rival = earlier_names.insert(&file.key, &file.path);
            if let Some(reason) = rival.cloned().map(Reason::SameNameAs).or_else(|| self.objection_to_name(file)) {
                refusals.push(Refusal { path: file.path.clone(), reason });
                continue;
            }
            if file.span.is_in(&file.place) {
                continue;
            }
            let found = existing.in_the_place_of(file).map_err(Error::on(&file.path))?;
            let reason = match found.as_deref().map(owner) {
                Some(Owner::Equivalent) if found.as_ref() == Some(&file.path) => continue,
                _ if self.inputs.contains(&file.key) => Some(Reason::Input),
                _ if self.overwrite == Overwrite::Any => None,
                None | Some(Owner::Ours) => None,
                Some(Owner::Other(output)) if found.as_ref() == Some(&output) => Some(Reason::OtherOutput),
                Some(Owner::Other(output)) => Some(Reason::PartOf(output)),
                Some(Owner::Unknown | Owner::Equivalent) => Some(Reason::NotOurs),
            };
            refusals.extend(reason.map(|reason| Refusal { path: found.unwrap_or_else(|| file.path.clone()), reason }));
            to_write.insert(index);
        }
        if refusals.is_empty() { Ok(to_write) } else { Err(Error::Refused(refusals)) }
    }

    fn objection_to_name(&self, file: &NewFile) -> Option<Reason> {
        // The folders above the output's own are the user's affair.
        let parts = file.place.ancestors().take_while(|part| !self.folder.starts_with(part) || !part.exists());
        let reserved = parts.filter_map(Path::file_name).find(|name| is_reserved(name));
        let reserved = reserved.map(|name| Reason::ReservedName(name.to_string_lossy().into()));
        reserved.or_else(|| self.taken_names.contains(&file.key).then_some(Reason::NameTaken))
    }

    /// Each as it was named, and its place. Of a link, that is the link itself.
    fn files_to_remove(&self) -> Vec<(PathBuf, PathBuf)> {
        let mut in_use: HashSet<PathBuf> = self.files.iter().map(|file| file.place.clone()).collect();
        let left_over = self.left_over.iter().filter(|path| {
            let target = resolve(path);
            let key = PathKey::of_resolved(&target);
            target.is_file() && !self.inputs.contains(&key) && !self.taken_names.contains(&key) && in_use.insert(target)
        });
        left_over.filter_map(|path| Some((path.clone(), resolve(path.parent()?).join(path.file_name()?)))).collect()
    }

    fn apply(mut self, to_write: &BTreeSet<usize>, to_remove: &[(PathBuf, PathBuf)]) -> Result<(), Error> {
        let folders: BTreeSet<&Path> = self.files.iter().filter_map(|file| file.place.parent()).collect();
        folders.into_iter().for_each(|folder| self.transaction.remove_interrupted(folder));
        // Removals come first, so that after a kill the earlier manifest still lists whatever is left of its files.
        to_remove.iter().for_each(|(path, place)| self.transaction.remove(path, place.clone()));
        for NewFile { path, place, span, .. } in to_write.iter().map(|&index| &self.files[index]) {
            let contents = self.spool.read(*span).map_err(Error::on(path))?;
            self.transaction.replace(path, place, contents).map_err(Error::on(path))?;
        }
        self.transaction.commit()?;

        for (_, place) in to_remove {
            let mut folders = place.ancestors().skip(1).take_while(|folder| !self.folder.starts_with(folder));
            let _ = folders.try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

impl NewFile {
    fn at(path: &Path, span: Span) -> Self {
        let place = resolve(path);
        Self { path: path.into(), key: PathKey::of_resolved(&place), place, span }
    }
}

/// The names in each folder that has been looked at, by their keys.
#[derive(Default)]
struct ExistingFiles(HashMap<PathBuf, HashMap<PathKey, PathBuf>>);

impl ExistingFiles {
    /// The file that writing this one would replace here, or would on Windows and macOS.
    fn in_the_place_of(&mut self, file: &NewFile) -> io::Result<Option<PathBuf>> {
        match file.place.metadata() {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Err(io::Error::other("it is a device or a pipe")),
            Ok(_) => return Ok(Some(as_named(&file.path, &file.place))),
            Err(_) => {}
        }
        let folder = file.place.parent().unwrap_or(&file.place);
        let names = self.0.entry(folder.into()).or_insert_with(|| {
            let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            paths.map(|path| (PathKey::of_resolved(&path), path)).collect()
        });
        Ok(names.get(&file.key).and_then(|twin| Some(as_named(&file.path.with_file_name(twin.file_name()?), twin))))
    }
}

/// The caller's name for a file that exists, unless the system cannot follow that, as in `missing/../file`.
fn as_named(named: &Path, place: &Path) -> PathBuf {
    if named.exists() { named } else { place }.into()
}
