//! Bad input and wrong usage.

use crate::scratch::{Scratch, noise};

#[test]
fn every_bad_file_is_named_and_the_earlier_atlas_stays() {
    let dir = Scratch::new();
    dir.png("art/good.png", &noise(30, 30, 0));
    dir.pack("");
    let before = dir.files("out");

    dir.write("art/cut.png", &dir.read("art/good.png")[..900]);
    dir.write("art/empty.png", "");
    dir.write("art/lfs.PNG", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n");
    dir.write("art/text.jpg", "<html>not found</html>");
    dir.write("art/enormous.gif", b"GIF89a\xFF\xFF\xFF\xFF\0\0\0\x2C\0\0\0\0\x01\0\x01\0\0");
    dir.png("art/wide.png", &noise(65, 2, 0));
    let run = dir.exits(1, "pack art nowhere *.tga -o out/atlas.json --max-size 64");
    run.says(&[
        "cut.png: the PNG data is damaged",
        "empty.png: the file is empty",
        "lfs.PNG: this is a Git LFS pointer",
    ]);
    run.says(&["text.jpg: this is not", "enormous.gif: 65535x65535 is beyond", "wide.png: is 65x2 after trimming"]);
    run.says(&["nowhere: there is no such", "*.tga: no file matches"]);
    assert_eq!(dir.files("out"), before);
}

#[test]
fn two_inputs_with_one_name_are_both_named() {
    let dir = Scratch::new();
    dir.png("a/hero.png", &noise(3, 3, 0));
    dir.png("b/hero.webp", &noise(3, 3, 1));
    dir.exits(1, "pack a b -o out/atlas.json").says(&["hero.png", "hero.webp"]);
    assert!(!dir.path("out").exists());
}

#[test]
fn a_folder_without_images_is_an_error() {
    let dir = Scratch::new();
    dir.write("art/hero.psd", "8BPS");
    dir.exits(1, "pack art -o atlas.json").says(&["no PNG", "hero.psd"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let dir = Scratch::new();
    dir.png("art/a.png", &noise(3, 3, 0));
    for flags in [
        "",
        "-o atlas.png",
        "-o a.json --max-size 0",
        "-o a.json --max-size 99999",
        "-o a.json --effort hard",
        "-o a.json --pivot 16,30",
        "-o a.json --pivot nan,0",
        "-o a.json --fps 0",
        "-o a.json --padding 4000000000",
        "-o a.json --multiple-of 5000",
        "-o a.json --threads 0",
    ] {
        dir.exits(2, &format!("pack art {flags}"));
    }
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    let dir = Scratch::new();
    for command in ["pack", "verify", "unpack", "inspect", "layout", "completions"] {
        assert!(dir.run(&format!("{command} --help")).stdout.contains(&format!("\n  marquetry {command} ")));
    }
    assert!(dir.run("completions bash").stdout.contains("--max-size"));
}
