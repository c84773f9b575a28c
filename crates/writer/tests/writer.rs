//! The writer on real folders.

use std::{fs, path::Path};

use marquetry_writer::{Error, Overwrite, Owner, PathKey, Reason, Writer};

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn writer_of(folder: &Path, overwrite: Overwrite, names: &[&str]) -> Writer {
    let mut writer = Writer::new(&folder.join("main"), overwrite);
    names.iter().for_each(|name| writer.add(&folder.join(name), b"new").unwrap());
    writer
}

fn by_text(file: &Path) -> Owner {
    Owner::ours_if(fs::read(file).unwrap() == b"ours")
}

fn refusals(writer: Writer) -> Vec<(String, Reason)> {
    let Err(Error::Refused(refusals)) = writer.commit(by_text) else { panic!("not refused") };
    refusals.into_iter().map(|it| (it.path.file_name().unwrap().to_str().unwrap().into(), it.reason)).collect()
}

fn contents(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().flatten();
    let shown = |entry: fs::DirEntry| {
        format!("{}={}", entry.file_name().display(), fs::read_to_string(entry.path()).unwrap_or_default())
    };
    let mut contents: Vec<_> = entries.map(shown).collect();
    contents.sort();
    contents
}

#[test]
fn every_file_in_the_way_is_named_and_nothing_is_written() {
    let folder = folder_with(&[("a", "ours"), ("b", "theirs"), ("c", "new"), ("D", "theirs")]);
    let (folder, names) = (folder.path(), ["sub/new", "a", "gone/../b", "c", "d"]);
    let before = contents(folder);
    let refused = refusals(writer_of(folder, Overwrite::Own, &names));
    assert_eq!(refused.iter().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>(), ["b", "d"]);
    assert_eq!(contents(folder), before);

    let written = writer_of(folder, Overwrite::Any, &names).commit(by_text).unwrap();
    assert_eq!((written.files.len(), written.changed.len()), (5, 4));
    assert!(!folder.join("gone").exists() && fs::read(folder.join("b")).unwrap() == b"new");
}

#[test]
fn force_overrides_neither_inputs_nor_names() {
    let folder = folder_with(&[("Source", "ours")]);
    let folder = folder.path();
    let mut writer = writer_of(folder, Overwrite::Any, &["x/../source", "Hero", "hero", "aux/a", "taken"]);
    writer.protect([PathKey::of(&folder.join("Source"))]);
    writer.leave_to_others([PathKey::of(&folder.join("Taken"))]);
    let reasons: Vec<_> = refusals(writer).into_iter().map(|(_, reason)| reason).collect();
    let (twin, device) = (Reason::SameNameAs(folder.join("Hero")), Reason::ReservedName("aux".into()));
    assert_eq!(reasons, [Reason::Input, twin, device, Reason::NameTaken]);
    assert_eq!(contents(folder), ["Source=ours"]);
}

#[test]
fn left_over_files_go_unless_they_are_needed() {
    let folder = folder_with(&[("Hero", "ours"), ("kept", "ours"), ("input", "ours")]);
    let folder = folder.path();
    fs::create_dir_all(folder.join("a/b")).unwrap();
    fs::write(folder.join("a/b/old"), "ours").unwrap();
    let mut writer = writer_of(folder, Overwrite::Own, &["hero", "kept"]);
    writer.protect([PathKey::of(&folder.join("input"))]);
    for name in ["Hero", "kept", "input", "a/b/old", "a/b/old", "missing"] {
        writer.remove_left_over(&folder.join(name));
    }
    writer.commit(by_text).unwrap();
    assert_eq!(contents(folder), ["hero=new", "input=ours", "kept=new"]);
}

#[test]
fn a_dry_run_lists_the_changes_and_makes_none() {
    let folder = folder_with(&[("old", "ours")]);
    let (old, new) = (folder.path().join("old"), folder.path().join("sub/new"));
    let mut writer = Writer::dry_run(&new);
    writer.add(&new, b"new").unwrap();
    writer.remove_left_over(&old);
    assert_eq!(writer.commit(by_text).unwrap().changed, [old, new]);
    assert_eq!(contents(folder.path()), ["old=ours"]);
}

#[test]
fn more_than_fits_in_memory_arrives_whole() {
    let folder = folder_with(&[]);
    let file = |index: u8| (folder.path().join(index.to_string()), vec![index; 15 << 20]);
    let mut writer = Writer::new(&file(0).0, Overwrite::Own);
    (0..3).map(file).for_each(|(path, bytes)| writer.add(&path, &bytes).unwrap());
    // Windows has no file without a name. It removes this one when it is closed.
    assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(cfg!(windows)));
    writer.commit(by_text).unwrap();
    assert!((0..3).map(file).all(|(path, bytes)| fs::read(path).unwrap() == bytes));
}

#[test]
fn writers_to_one_folder_take_turns_and_leave_no_trace() {
    let folder = folder_with(&[]);
    let count = folder.path().join("count");
    let add_one = || {
        let mut writer = Writer::new(&count, Overwrite::Any);
        writer.lock();
        let earlier = fs::read(&count).unwrap_or_default();
        std::thread::sleep(std::time::Duration::from_millis(5));
        writer.add(&count, &[&earlier[..], b"|"].concat()).unwrap();
        writer.commit(by_text).unwrap();
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| (0..3).for_each(|_| add_one()))));

    let mut abandoned = Writer::new(&folder.path().join("new/file"), Overwrite::Own);
    abandoned.lock();
    drop(abandoned);
    assert_eq!(contents(folder.path()), ["count=||||||||||||"]);
}

#[cfg(unix)]
#[test]
fn links_are_written_through_even_if_they_dangle() {
    let folder = folder_with(&[("target", "ours")]);
    let folder = folder.path();
    std::os::unix::fs::symlink("target", folder.join("link")).unwrap();
    std::os::unix::fs::symlink("later", folder.join("dangling")).unwrap();
    writer_of(folder, Overwrite::Own, &["link", "dangling"]).commit(by_text).unwrap();
    assert_eq!(contents(folder), ["dangling=new", "later=new", "link=new", "target=new"]);
    assert!(folder.join("link").is_symlink() && folder.join("dangling").is_symlink());
}
