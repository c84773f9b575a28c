//! What differs on Windows. A test here that can run on any system does.

use std::process::Command;

use crate::{
    project::ATLAS,
    scratch::{Scratch, names, noise},
};

fn with_art() -> Scratch {
    let scratch = Scratch::new();
    scratch.png("art/hero.png", &noise(9, 7, 1));
    scratch.png("art/ui/Button.PNG", &noise(5, 6, 2));
    scratch
}

#[test]
fn globs_that_no_shell_has_expanded_find_their_files() {
    let scratch = with_art();
    let whole_path = scratch.path("art").join("**").join("*.png");
    scratch.exits_on(0, "pack -o out/atlas.json", &[&whole_path]);
    assert_eq!(names(&scratch.atlas("out/atlas.json")), ["hero", "ui/Button"]);
    scratch.run("verify out/atlas.json art/**/*.png");
    scratch.run("pack art/*/b*.png -o out/ui.json");
    assert_eq!(names(&scratch.atlas("out/ui.json")), ["ui/Button"]);
}

#[test]
fn a_glob_in_quotes_that_the_shell_has_kept_is_explained() {
    let scratch = with_art();
    scratch.exits(1, "pack 'art/*.png' -o out/atlas.json").says(&["double quotes"]);
    scratch.exits(2, "pack art -o out/atlas.json --exclude 'ui/*'").says(&["double quotes"]);
}

#[test]
fn paths_beyond_260_letters_are_read_and_written() {
    let (scratch, deep) = (Scratch::new(), ["a-folder-with-a-name-of-forty-letters-xx"; 8].join("/"));
    scratch.write("marquetry.toml", format!("[[atlas]]\ninputs = '{deep}/art'\noutput = '{deep}/out/atlas.json'"));
    for seed in 0..2 {
        scratch.png(&format!("{deep}/art/hero.png"), &noise(9, 7, seed));
        scratch.run("build");
        scratch.run(&format!("verify {deep}/out/atlas.json {deep}/art/*.png"));
    }
    assert_eq!(scratch.files(&format!("{deep}/out")).len(), 2);
}

#[test]
fn what_is_not_a_terminal_gets_no_colour() {
    let scratch = with_art();
    for words in ["--help", "pack", "pack art -o atlas.json", "pack nothing -o atlas.json", "inspect atlas.json"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marquetry"));
        let output = command.current_dir(scratch.path("")).env_remove("CLICOLOR_FORCE").args(words.split(' ')).output();
        let output = output.unwrap();
        let said = [output.stdout, output.stderr].concat();
        assert!(!said.is_empty() && !said.contains(&0x1B), "{words}");
    }
}

#[test]
fn a_project_may_give_whole_paths() {
    let scratch = with_art();
    // Under Wine the checkout and the scratch folder are on different drives.
    let elsewhere = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let output = std::path::absolute(elsewhere.path().join("atlas.json")).unwrap();
    let [art, output] = [scratch.path("art"), output].map(|path| path.display().to_string());
    scratch.write("game/marquetry.toml", format!("[[atlas]]\ninputs = '{art}'\noutput = '{output}'"));
    scratch.run("build game");
    scratch.run("build game").says(&["is up to date"]);
    scratch.exits_on(0, "verify", &[output.as_ref(), art.as_ref()]);
    scratch.exits_on(0, "build --source art -o", &[elsewhere.path().join("alone.json").as_ref()]);
    scratch.write("marquetry.toml", ATLAS);
    scratch.run("build");
    assert!(std::fs::read(output).unwrap() == scratch.read("out/atlas.json"));
}

#[cfg(windows)]
mod only_there {
    use std::{
        fs::File,
        os::windows::fs::OpenOptionsExt,
        path::{Path, PathBuf},
        thread,
        time::Duration,
    };

    use super::*;

    /// Opens a file as most programs do: others may read it, and nothing else.
    fn hold(path: &Path) -> File {
        File::options().read(true).share_mode(1).open(path).unwrap()
    }

    #[test]
    fn backslashes_and_verbatim_paths_name_the_same_files() {
        let scratch = with_art();
        scratch.run(r"pack .\art\**\*.png -o out\atlas.json");
        let verbatim = PathBuf::from(format!(r"\\?\{}", scratch.path("art").display()));
        scratch.exits_on(0, r"pack -o again\atlas.json", &[&verbatim]);
        assert!(scratch.files("out") == scratch.files("again"));
        let run =
            scratch.exits_on(1, r"inspect out\atlas.json --force --picture", &[&verbatim.join(r"..\out\atlas-0.png")]);
        run.says(&["is an input"]);
    }

    #[test]
    fn a_file_that_is_open_for_a_moment_is_waited_for() {
        let scratch = with_art();
        scratch.pack("");
        scratch.png("art/hero.png", &noise(9, 7, 3));
        let (page, manifest) = (scratch.read("out/atlas-0.png"), hold(&scratch.path("out/atlas.json")));
        thread::scope(|scope| {
            scope.spawn(|| {
                // The page is put in place first, and the manifest right after it.
                while std::fs::read(scratch.path("out/atlas-0.png")).map_or(true, |bytes| bytes == page) {
                    thread::sleep(Duration::from_millis(5));
                }
                thread::sleep(Duration::from_millis(200));
                drop(manifest);
            });
            scratch.pack("");
        });
    }

    #[test]
    fn a_file_that_stays_open_leaves_the_earlier_output_whole() {
        let scratch = with_art();
        scratch.pack("");
        let before = scratch.files("out");
        scratch.png("art/hero.png", &noise(9, 7, 3));
        let _manifest = hold(&scratch.path("out/atlas.json"));
        scratch.exits(1, "pack art -o out/atlas.json").says(&["atlas.json: cannot be written", "has it open"]);
        assert!(scratch.files("out") == before);
    }

    #[test]
    fn an_idle_build_reads_no_source() {
        let scratch = with_art();
        scratch.write("marquetry.toml", ATLAS);
        thread::sleep(Duration::from_millis(200));
        scratch.run("build");
        let _unreadable = File::options().read(true).share_mode(0).open(scratch.path("art/hero.png")).unwrap();
        scratch.run("build").says(&["is up to date"]);
        scratch.exits(1, "pack art -o other.json").says(&["hero.png"]);
    }
}
