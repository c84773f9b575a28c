//! Real art, judged by a checker that shares no code with the product.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use marquetry_pixels::{Canvas, Rgba, premultiplied};

use crate::scratch::Scratch;

pub(crate) fn corpus() -> PathBuf {
    PathBuf::from(std::env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder"))
}

/// The rows of a table, by the names of its columns.
pub(crate) fn table(file: &Path) -> Vec<HashMap<String, String>> {
    let text = fs::read_to_string(file).unwrap();
    let rows: Vec<Vec<String>> = text.lines().map(|line| line.split('\t').map(Into::into).collect()).collect();
    assert!(rows.len() > 1);
    rows[1..].iter().map(|row| rows[0].iter().cloned().zip(row.iter().cloned()).collect()).collect()
}

/// Packs a folder, has both `verify` and the checker judge it, and returns the summary.
fn pack_and_check(corpus: &Path, sources: &Path, flags: &str, checks: &str) -> serde_json::Value {
    let dir = Scratch::new();
    let summary = dir.exits_on(0, &format!("pack -o atlas.json --json {flags}"), &[sources]).json();
    dir.exits_on(0, "verify atlas.json", &[sources]);
    let mut checker = Command::new("python3");
    checker.arg(corpus.join("../tools/check_atlas.py")).arg(dir.path("atlas.json")).arg(sources);
    let output = checker.args(checks.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}: {}", sources.display(), String::from_utf8_lossy(&output.stderr));
    summary
}

#[test]
#[ignore = "needs the corpus"]
fn every_sprite_set_is_exact_and_no_larger_than_the_best_peer() {
    let corpus = corpus();
    for set in table(&corpus.join("sprites/BASELINES.tsv")) {
        let summary =
            pack_and_check(&corpus, &corpus.join("sprites").join(&set["set"]), "--padding 2 --extrude 0", "--gap 2");
        let figure = |name: &str| summary[name].as_u64().unwrap();
        assert!(figure("texels") <= set["best_peer_texels"].parse().unwrap(), "{}: {summary}", set["set"]);
        assert_eq!(figure("sprites").to_string(), set["sprites"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_sprite_set_nests_exactly_and_no_larger_than_its_rectangles() {
    let corpus = corpus();
    for set in table(&corpus.join("sprites/BASELINES.tsv")) {
        let flags = "--mode polygon --padding 2 --extrude 0";
        let summary = pack_and_check(&corpus, &corpus.join("sprites").join(&set["set"]), flags, "--gap 2");
        let figure = |pointer: &str| summary.pointer(pointer).unwrap().as_u64().unwrap();
        assert!(figure("/texels") <= figure("/as_rectangles/texels"), "{}: {summary}", set["set"]);
        assert!(figure("/vertices") <= 16 * figure("/sprites"), "{}: {summary}", set["set"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_kind_of_png_reads_right() {
    let corpus = corpus();
    let dir = Scratch::new();
    dir.exits_on(0, "pack -o atlas.json", &[&corpus.join("pngsuite")]);
    dir.run("unpack atlas.json -o back");
    assert_eq!(dir.files("back").len(), 161);
    // The checker's Pillow misses the transparent colour of 4-bit grey, which in this file is white.
    let grey = dir.image("back/tbbn0g04.png");
    assert!(grey.pixel(0, 0)[3] == 0 && grey.pixel(16, 16)[3] == 255 && !grey.pixels().contains(&[255; 4]));
    for file in dir.files("back").keys().filter(|file| *file != "tbbn0g04.png") {
        dir.write(&format!("rest/{file}"), fs::read(corpus.join("pngsuite").join(file)).unwrap());
    }
    pack_and_check(&corpus, &dir.path("rest"), "", "");
}

#[test]
#[ignore = "needs the corpus"]
fn every_variant_set_is_exact_under_filtering_and_smaller_than_the_peers() {
    let corpus = corpus();
    for set in table(&corpus.join("variants/BASELINES.tsv")) {
        let peer = |name: &str| set[name].parse::<u64>().unwrap();
        let flags = format!("--mode dice --quads {}", peer("peer_quads") / peer("sprites"));
        let summary = pack_and_check(&corpus, &corpus.join("variants").join(&set["set"]), &flags, "--bilinear");
        assert!(summary["pieces"].as_u64().unwrap() <= peer("peer_quads"), "{}: {summary}", set["set"]);
        assert!(summary["texels"].as_u64().unwrap() * 100 <= peer("peer_texels") * 95, "{}: {summary}", set["set"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn aseprite_frames_come_out_of_an_atlas_as_aseprite_exports_them() {
    let corpus = corpus();
    let (dir, folder) = (Scratch::new(), corpus.join("aseprite/conformance"));
    dir.exits_on(0, "pack -o atlas.json --no-markup --effort fast", &[&folder.join("**/*.aseprite")]);
    dir.run("unpack atlas.json -o back");
    for row in table(&folder.join("EXPECTED.tsv")) {
        dir.write("expected.png", fs::read(folder.join(&row["png"])).unwrap());
        let ours = format!("back/{}/{}.png", row["ase"].trim_end_matches(".aseprite"), row["frame"]);
        assert!(Canvas::from_image(&dir.image(&ours)) == Canvas::from_image(&dir.image("expected.png")), "{ours}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_characters_markup_needs_no_flags() {
    let corpus = corpus();
    let summary =
        Scratch::new().exits_on(0, "inspect --json", &[&corpus.join("aseprite/characters/fencer.aseprite")]).json();
    let roles: Vec<_> = summary["layers"].as_array().unwrap().iter().map(|layer| &layer["role"]).collect();
    assert_eq!(roles, ["color", "point", "box", "box", "point", "box"]);
}

#[test]
#[ignore = "needs the corpus"]
fn every_photoshop_file_is_packed_as_photoshop_drew_it() {
    let folder = corpus().join("psd");
    for pair in table(&folder.join("EXPECTED.tsv")) {
        let dir = Scratch::new();
        dir.exits_on(0, "pack -o a.json --rename .+=it", &[&folder.join(&pair["psd"])]);
        dir.run("unpack a.json -o back");
        dir.write("expected.png", fs::read(folder.join(&pair["png"])).unwrap());
        let [ours, theirs] = ["back/it.png", "expected.png"].map(|file| dir.image(file));
        let is_near = |&(&a, &b): &(&Rgba, &Rgba)| {
            premultiplied(a).into_iter().zip(premultiplied(b)).all(|(a, b)| a.abs_diff(b) <= 3)
        };
        let near = ours.pixels().iter().zip(theirs.pixels()).filter(is_near).count();
        assert!(ours.rect() == theirs.rect() && 100 * near >= 99 * theirs.pixels().len(), "{}", pair["psd"]);
    }
}
