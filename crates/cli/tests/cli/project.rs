//! Project files: their keys, their mistakes, and `init`.

use std::fs;

use marquetry_compiler::{JobSettings, Project};

use crate::{
    model_file::{Quad, quads},
    scratch::{Scratch, flat, names, noise, on_canvas, repository},
};

pub(crate) const ATLAS: &str = "[[atlas]]\ninputs = [\"art\"]\noutput = \"out/atlas.json\"\n";

fn studio() -> Scratch {
    let scratch = Scratch::new();
    let files = ["run_1", "run_2", "hero_old", "drafts/deep/idea", "tiles/grass", "ui/button"];
    for (seed, name) in (0..).zip(files) {
        scratch.png(&format!("art/{name}.png"), &on_canvas(&noise(12, 6 + seed, seed.into()), [2, 2], [16, 16]));
    }
    let model = vec![Quad::textured("a", noise(16, 16, 1)), Quad::textured("b", noise(16, 16, 2))];
    scratch.write("crate.glb", quads(model, |_| {}));
    scratch
}

#[test]
fn version_1_means_the_same_as_these_flags() {
    let scratch = studio();
    scratch.write("marquetry.toml", fs::read(repository("crates/cli/tests/fixtures/v1-project.toml")).unwrap());
    scratch.run("build");
    scratch.run(
        "pack art -o flags/all.json --padding 2 --no-rotate --max-size 256x128 --exclude drafts --exclude *_old.png \
         --no-bleed --power-of-two --trim tiles/*=false --borders ui/*=1,2,3,4 --fps 20 --fps run=7.5 \
         --layer sketch*=skip --pivot bottom --pivot ui/*=center --pivot tiles/*=0.25,1",
    );
    scratch.run("pack art/tiles -o flags/tiles.marq --padding 2 --mode dice --quads 8 --no-trim --max-size 512");
    scratch.run("bake crate.glb -o flags/crate.glb --effort fast --scale 0.5 --keep-node lid*");
    assert!(scratch.files("out") == scratch.files("flags"));
    assert_eq!(names(&scratch.atlas("out/all.json")), ["run_1", "run_2", "tiles/grass", "ui/button"]);
    scratch.run("verify out/all.json art");
}

#[test]
fn trimming_goes_by_glob() {
    let scratch = studio();
    scratch.png("art/tiles/haze.png", &on_canvas(&flat(4, 4, [9, 9, 9, 3]), [2, 2], [16, 16]));
    for (flags, widths) in
        [("--trim tiles/*=false --trim-threshold 5", [12.0, 16.0]), ("--no-trim --trim TILES/*=true", [16.0, 12.0])]
    {
        let atlas = scratch.pack(flags);
        assert_eq!(["run_1", "tiles/grass"].map(|name| atlas.sprite(name).unwrap().pieces[0].canvas.width), widths);
    }
}

#[test]
fn an_excluded_file_is_not_read_and_an_idle_glob_gets_a_note() {
    let scratch = studio();
    scratch.write("art/drafts/broken.png", "no image");
    assert_eq!(names(&scratch.pack("--exclude Drafts/ --exclude run_? --exclude ui\\*")), ["hero_old", "tiles/grass"]);
    scratch.run("pack art -o a.json --exclude drafts --exclude drfts").says(&["--exclude drfts matches nothing"]);
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let scratch = studio();
    for (lines, phrases) in [
        ("max_sise = 64", [":4: \"max_sise\" is no key", "nearest is \"max-size\""]),
        ("\nmode = \"dize\"", [":5: mode:", "rect, polygon, dice"]),
        ("padding = -1", [":4: padding:", "padding = -1"]),
        ("square = \"yes\"", [":4: square:", "true or false"]),
        ("[atlas.pivot]\na = \"top\"\nb = \"middle\"", [":6: pivot:", "expected a name"]),
        ("padding = 1\nquads = 4", [":5: --quads", "need --mode dice"]),
        ("hit-threshold = 4", [":1:", "--hit-mask"]),
        ("rotate = true\nno-rotate = true", [":5:", "one setting"]),
        ("padding = ", [":4:", "padding ="]),
        ("[[atlas]]\ninputs = \"art\"", [":4:", "needs the key \"output\""]),
        ("[[atlas]]\ninputs = \"art\"\noutput = \"./out/Atlas.json\"", [":6:", "earlier table"]),
        ("[[modle]]", [":4:", "nearest is \"model\""]),
        ("[model]", [":4:", "[[model]]"]),
        ("[defaults]\npadding = 2", [":5:", "[defaults.atlas]"]),
    ] {
        scratch.write("marquetry.toml", format!("{ATLAS}{lines}\n"));
        scratch.exits(1, "build").says(&phrases);
    }
    scratch.write("marquetry.toml", "new-thing = 1\nversion = 2");
    scratch.exits(1, "build").says(&["marquetry.toml:2:", "update Marquetry"]);
    scratch.exits(1, "build art").says(&["marquetry init"]);
    assert!(!scratch.path("out").exists());
}

#[test]
fn files_saved_on_windows_work_from_any_folder() {
    let scratch = studio();
    scratch.run("pack art/tiles art/ui -o clean/ä.json");
    let text =
        "[[atlas]]\r\ninputs = [\"..\\art\\tiles\", \"..\\\\art\\ui\"] # C:\\x\r\noutput = '..\\out\\ä.json'\r\n";
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    for bytes in [text.into(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        scratch.write("game/marquetry.toml", bytes);
        scratch.run("build game");
        assert!(scratch.files("out") == scratch.files("clean"));
        fs::remove_dir_all(scratch.path("out")).unwrap();
    }
    scratch.write("game/marquetry.toml", b"# \xE4\n");
    scratch.exits(1, "build game").says(&["save it as UTF-8"]);
}

#[test]
fn init_describes_the_folder_and_replaces_nothing() {
    let scratch = studio();
    scratch.png("it's a logo.png", &noise(4, 4, 0));
    scratch.png("node_modules/stray.png", &noise(4, 4, 0));
    scratch.run("init");
    scratch.run("build");
    let built: Vec<String> = scratch.files("build").into_keys().collect();
    assert_eq!(built, ["art-0.png", "art.json", "atlas-0.png", "atlas.json", "crate.glb"]);
    scratch.exits(1, "init").says(&["exists already"]);

    let text = String::from_utf8(scratch.read("marquetry.toml")).unwrap();
    let lines = text.lines().map(|line| line.strip_prefix("# ").filter(|line| line.contains(" = ")).unwrap_or(line));
    scratch.write("marquetry.toml", lines.collect::<Vec<_>>().join("\n"));
    scratch.run("build");
    assert!(scratch.read("build/art.json").windows(8).any(|word| word == b"\"frames\""));
}

#[test]
fn the_committed_schema_is_current() {
    let committed = fs::read_to_string(repository("docs/marquetry.schema.json")).unwrap().replace("\r\n", "\n");
    let current = Scratch::new().run("init --schema").stdout;
    assert!(committed == current, "run `marquetry init --schema > docs/marquetry.schema.json`");
}

#[test]
fn what_would_be_misread_or_overwritten_is_refused_at_its_line() {
    let model = |input: &str, output: &str| format!("[[model]]\ninput = '{input}'\noutput = '{output}'\n");
    for (rest, line, cause) in [
        ("[atlas.trim]\n'ui/*' = false\npremultiply = true".into(), 6, "move it above"),
        ("[[atlas]]\ninputs = 'b'\noutput = 'out/../OUT/atlas.json'".into(), 6, "an earlier table"),
        ("[[atlas]]\ninputs = 'b'\noutput = 'out/atlas.atlas'\nformat = 'libgdx'".into(), 6, "or its pages"),
        (model("a.glb", "b.glb") + &model("b.glb", "c.glb"), 6, "sources are never changed"),
        ("[[atlas]]\ninputs = [\"art\\ui\\\"]\r\noutput = \"b\\a.json\"".into(), 5, "may not end in a backslash"),
    ] {
        let error = Project::from_text("m.toml", format!("{ATLAS}{rest}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("m.toml:{line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_table_drops_the_defaults_that_its_choices_have_no_use_for() {
    let defaults = "[defaults.atlas]\ntexture = 'bc7'\ncontainer = 'dds'\nmode = 'dice'\nquads = 9\n";
    let own = "[[atlas]]\ninputs = 'a'\noutput = \"b\\u2024\\a.json\"\ntexture = 'png'\nmode = 'dice'";
    let project = Project::from_text("m.toml", format!("{defaults}{own}")).unwrap();
    let JobSettings::Atlas(settings) = project.jobs()[0].settings() else { panic!() };
    assert_eq!((settings.textures.container, settings.dice.quads), (None, Some(9)));
    assert_eq!(project.jobs()[0].output(), std::path::Path::new("b/u2024/a.json"));
}

#[test]
fn an_edit_keeps_comments_and_line_ends() {
    let keys = "padding = 1 # for mips\n# PVR needs it\nsquare = true # still?\nno-bleed = true\n";
    let rules = "[atlas.pivot]\n# feet\n\"*\" = [0.5, 1]\n\"ui/*\" = \"center\" # icons\n";
    let text = format!("# Ours\n{ATLAS}{keys}{rules}").replace('\n', "\r\n");
    let mut project = Project::from_text("marquetry.toml", &text).unwrap();
    project.set(0, "padding", &["4"]).unwrap();
    project.set(0, "square", &[]).unwrap();
    project.set(0, "bleed", &["true"]).unwrap();
    project.set(0, "pivot", &["*=0.5,1", "ui/*=top"]).unwrap();
    assert!(project.set(0, "mode", &["dize"]).is_err() && project.set(1, "mode", &["dice"]).is_err());
    let edits = [("= 1 ", "= 4 "), ("square = true ", ""), ("no-bleed", "bleed"), ("center", "top")];
    assert_eq!(project.text(), edits.iter().fold(text, |text, (old, new)| text.replace(old, new)));
    assert!(matches!(project.jobs()[0].settings(), JobSettings::Atlas(settings) if settings.paint.padding == 4));
}
