//! `build --source` and `build --json`, which bundlers call.

use serde_json::json;

use crate::scratch::{Scratch, names, noise};

const PROJECT: &str = "[defaults.atlas]\npivot = 'bottom'\n\n\
    [[atlas]]\ninputs = ['hero', 'props']\noutput = 'out/world.json'\npivot = 'center'\n";

fn game() -> Scratch {
    let scratch = Scratch::new();
    for (seed, file) in (0..).zip(["hero/run_1", "hero/run_2", "props/crate", "ui/button"]) {
        scratch.png(&format!("{file}.png"), &noise(8, 6, seed));
    }
    scratch
}

#[test]
fn a_source_takes_its_table_or_the_defaults_or_needs_no_project() {
    let scratch = game();
    let pivot_of = |source: &str| {
        scratch.run(&format!("build --source {source} -o own/a.json"));
        scratch.atlas("own/a.json").sprites[0].pivot
    };
    assert_eq!(pivot_of("ui"), None);
    scratch.write("marquetry.toml", PROJECT);
    assert_eq!(pivot_of("ui"), Some([4.0, 6.0]));
    for source in ["./props/", "out/world.json"] {
        assert_eq!(pivot_of(source), Some([4.0, 3.0]));
        assert_eq!(names(&scratch.atlas("own/a.json")), ["crate", "run_1", "run_2"]);
    }
    assert!(!scratch.path("out").exists() && scratch.read("marquetry.toml") == PROJECT.as_bytes());
}

#[test]
fn a_source_of_two_tables_is_refused() {
    let scratch = game();
    scratch.write("marquetry.toml", format!("{PROJECT}[[atlas]]\ninputs = 'hero'\noutput = 'out/hero.marq'"));
    scratch.exits(1, "build --source hero -o a.json").says(&["marquetry.toml", "world.json", "hero.marq"]);
    scratch.run("build --source out/hero.marq -o a.json");
    assert_eq!(names(&scratch.atlas("a.json")), ["run_1", "run_2"]);
}

#[test]
fn json_gives_the_files_and_names_or_the_error() {
    let scratch = game();
    let (words, files) = ("build --source hero -o a.json --json", json!(["a-0.png", "a.json"]));
    for changed in [files.clone(), json!([])] {
        let run = scratch.run(words);
        let expected = json!({
            "inputs": ["hero"], "output": "a.json", "path": "a.json", "files": files, "changed": changed,
            "sprites": ["run_1", "run_2"], "animations": ["run"],
        });
        assert_eq!((run.json(), &run.stderr[..]), (expected, ""));
    }
    scratch.write("hero/run_2.png", &scratch.read("hero/run_2.png")[..60]);
    let failed = scratch.exits(1, words).json();
    assert!(failed["inputs"] == json!(["hero"]) && failed["error"].as_str().unwrap().contains("run_2.png"));
}
