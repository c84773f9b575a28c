//! The compiler's modules import each other in one direction only.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// From the bottom up. A module may use only those before it, so there can be no circle.
const LAYERS: [&str; 13] = [
    "model", "files", "texture", "export", "settings", "plan", "markup", "import", "pipeline", "bake", "stored",
    "project", "build",
];
const USING_THE_DISK: [&str; 4] = ["files", "stored", "project", "build"];
const STAGES: [&str; 6] = ["prepare", "cut", "place", "paint", "encode", "manifest"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The code of a file or a folder, without comments.
fn code(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = fs::read_to_string(path.with_extension("rs")).unwrap();
            text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
        }
    }
}

/// The first name of each path that starts with `crate::`, in braces or not.
fn imports(code: &str) -> BTreeSet<String> {
    let first_name = |path: &str| path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(first_name(&rest[at + 1..])),
                _ => {}
            }
        }
        names.insert(first_name(rest));
    }
    names.remove("");
    names
}

#[test]
fn imports_are_read_from_trees_and_plain_paths() {
    let found = imports("use crate::{a::{b, c},\n d};\nfn f() { crate::e::g(h, i) }");
    assert!(found.iter().eq(["a", "d", "e"]), "{found:?}");
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let entries = source().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(
        entries.collect::<BTreeSet<_>>(),
        LAYERS.iter().chain(&["lib.rs"]).map(|name| name.to_string()).collect()
    );
    for (index, layer) in LAYERS.iter().enumerate() {
        // A name that `lib.rs` exports again counts as above, since it hides which layer it is from.
        let above: Vec<_> = imports(&code(&source().join(layer)))
            .into_iter()
            .filter(|name| !LAYERS[..=index].contains(&&**name))
            .collect();
        assert!(above.is_empty(), "{layer} uses {above:?}");
    }
}

#[test]
fn only_the_top_layers_read_the_disk() {
    for layer in LAYERS.iter().filter(|layer| !USING_THE_DISK.contains(layer)) {
        let code = code(&source().join(layer));
        assert!(!imports(&code).contains("files") && !code.contains("marquetry_writer::Writer"), "{layer}");
    }
}

#[test]
fn verifying_a_model_uses_nothing_of_baking() {
    assert!(!imports(&code(&source().join("stored/verify_model"))).contains("bake"));
}

#[test]
fn a_stage_names_neither_another_stage_nor_the_cache_nor_the_mode() {
    for stage in STAGES {
        let code = code(&source().join("pipeline").join(stage));
        let words: BTreeSet<&str> = code.split(|c: char| !c.is_alphanumeric()).collect();
        assert!(!imports(&code).contains("pipeline") && !words.contains("Cache") && !words.contains("Mode"), "{stage}");
        assert_eq!(words.contains("CutMethod"), stage == "cut", "{stage}");
    }
}
