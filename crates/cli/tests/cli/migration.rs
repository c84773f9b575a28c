//! The projects of TexturePacker and libGDX's packer. `proof/pack-json.test.js` compares the latter with `gdx-tools`.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

use crate::{
    corpus::corpus,
    libgdx::{Section, field, read, sections},
    scratch::{Scratch, noise, on_canvas},
};

/// A key and its value, which is the XML for it unless a `kind` of element is given.
fn entry(key: &str, kind: &str, value: &str) -> String {
    if kind.is_empty() {
        format!("<key>{key}</key>{value}")
    } else {
        format!("<key>{key}</key><{kind}>{value}</{kind}>")
    }
}

/// A project in `src` for the folder `src/my art`. Of two settings with one key, the first counts.
fn tps(format: &str, data: &str, settings: &[String]) -> Scratch {
    let dir = Scratch::new();
    dir.png("src/my art/panel[1].png", &noise(20, 10, 0));
    (1..=2)
        .for_each(|n| dir.png(&format!("src/my art/fox/run_0{n}.png"), &on_canvas(&noise(6, 6, n), [2, 2], [12, 12])));
    let files = entry("fileList", "array", "<filename>my art</filename>");
    let rest = [entry("dataFormat", "string", format), entry("dataFileName", "filename", data), files].concat();
    let head = r#"<?xml version="1.0" encoding="UTF-8"?><data version="1.0"><struct type="Settings">"#;
    dir.write("src/game.tps", format!("{head}{}{rest}</struct></data>", settings.concat()));
    dir
}

fn json_in(dir: &Scratch, file: &str) -> Value {
    serde_json::from_slice(&dir.read(file)).unwrap()
}

fn listed(dir: &Scratch, folder: &str) -> Vec<String> {
    dir.files(folder).into_keys().collect()
}

fn marks() -> [String; 2] {
    let pivots = entry("writePivotPoints", "", "<true/>") + &entry("defaultPivotPoint", "point_f", "0.5,1");
    let fox = [1, 2].map(|n| format!("<key>my art/fox/run_0{n}.png</key>")).concat();
    let fox = format!("{fox}<struct>{}</struct>", entry("pivotPoint", "point_f", "0.25,0"));
    let slices = [entry("scale9Borders", "rect", "2,1,15,5"), entry("scale9Paddings", "rect", "1,1,18,7")].concat();
    let panel = entry("my art/panel[1].png", "struct", &(entry("scale9Enabled", "", "<true/>") + &slices));
    [entry("globalSpriteSettings", "struct", &pivots), entry("individualSpriteSettings", "map", &(fox + &panel))]
}

#[test]
fn a_tps_gives_its_names_pivots_borders_and_animations() {
    let dir = tps("pixijs4", "../web/sheet.json", &marks());
    assert!(!dir.run("build src/game.tps").stderr.contains("not matched"));
    dir.run("verify src/game.tps");
    assert_eq!(listed(&dir, "web"), ["sheet.json", "sheet.png"]);
    let sheet = json_in(&dir, "web/sheet.json");
    assert_eq!(sheet["frames"]["fox/run_02.png"]["anchor"], json!({ "x": 0.25, "y": 0.0 }));
    let panel = &sheet["frames"]["panel[1].png"];
    assert_eq!(panel["anchor"], json!({ "x": 0.5, "y": 1.0 }));
    assert_eq!(panel["borders"], json!({ "left": 2, "top": 1, "right": 3, "bottom": 4 }));
    assert_eq!(sheet["animations"], json!({ "fox/run": ["fox/run_01.png", "fox/run_02.png"] }));

    let dir = tps("libgdx", "a.atlas", &marks());
    dir.run("build src/game.tps");
    dir.run("verify src/game.tps");
    let atlas = read(&dir, "src/a.atlas");
    assert_eq!(
        (field(&atlas, "fox/run", "index"), field(&atlas, "fox/run", "offsets")),
        (vec!["1", "2"], vec!["2,4,12,12"; 2])
    );
    assert_eq!(["split", "pad"].map(|key| field(&atlas, "panel[1]", key)), [["2,3,1,4"], ["1,1,1,2"]]);
}

#[test]
fn a_tps_gives_its_scales_pages_and_folders() {
    let variant = |scale, name| {
        format!("<struct>{}{}</struct>", entry("scale", "double", scale), entry("extension", "string", name))
    };
    let limit = entry("width", "int", "20") + &entry("height", "int", "10");
    let settings = [
        entry("autoSDSettings", "array", &(variant("1", "/HD/") + &variant("0.5", "/SD/"))),
        entry("textureFileName", "filename", "../web/{v}img/s-{n1}.png"),
        entry("textureSubPath", "string", "img/"),
        entry("maxTextureSize", "QSize", &limit),
        entry("prependSmartFolderName", "", "<true/>"),
        entry("trimSpriteNames", "", "<true/>"),
        entry("replaceList", "array", r"<string>run_(\d+)=\1st</string>"),
        entry("ignoreFileList", "array", "<string>*/fox/*2.png</string>"),
    ];
    let dir = tps("json", "../web/{v}s-{n1}.json", &settings);
    dir.run("build src/game.tps");
    dir.run("verify src/game.tps");
    assert_eq!(
        (listed(&dir, "web/HD"), listed(&dir, "web/SD")),
        (vec!["s-1.json".into(), "s-2.json".into()], vec!["s-1.json".into()])
    );
    assert_eq!(listed(&dir, "web/HD/img"), ["s-1.png", "s-2.png"]);
    let sheet = json_in(&dir, "web/SD/s-1.json");
    assert_eq!((&sheet["meta"]["image"], &sheet["meta"]["scale"]), (&json!("img/s-1.png"), &json!("0.5")));
    assert!(sheet["frames"].as_object().unwrap().keys().eq(["my art/fox/01st", "my art/panel[1]"]));
}

#[test]
fn multipack_numbers_the_pages_or_follows_the_sheets() {
    let limit = entry("maxTextureSize", "QSize", &(entry("width", "int", "20") + &entry("height", "int", "10")));
    let dir = tps("phaser", "../web/a.json", &[limit.clone(), entry("multiPackMode", "enum", "MultiPackAuto")]);
    dir.run("build src/game.tps");
    assert_eq!(listed(&dir, "web"), ["a-0.png", "a-1.png", "a.json"]);
    tps("phaser", "a.json", &[limit]).exits(1, "build src/game.tps").says(&["need 2 pages"]);

    let sheet = |name, input| entry(name, "struct", &entry("files", "array", &format!("<filename>{input}</filename>")));
    let by_hand = [
        entry("multiPackMode", "enum", "MultiPackManual"),
        entry("fileLists", "map", &(sheet("fox", "my art/fox") + &sheet("ui", "my art/panel[1].png"))),
        entry("fileList", "array", ""),
    ];
    for (format, data, files) in [
        ("phaser", "../web/a.json", &["a-0.png", "a-1.png", "a.json"][..]),
        ("json", "../web/a-{n}.json", &["a-fox.json", "a-fox.png", "a-ui.json", "a-ui.png"]),
    ] {
        let dir = tps(format, data, &by_hand);
        dir.run("build src/game.tps");
        assert_eq!(listed(&dir, "web"), files);
    }
}

#[test]
fn the_first_build_asks_for_force_and_init_gives_the_same_files() {
    let dir = tps("phaser", "../web/sheet.json", &marks());
    dir.write("web/sheet.json", "{}");
    dir.png("web/sheet.png", &noise(4, 4, 0));
    dir.exits(1, "build src/game.tps").says(&["sheet.png", "the other packer has published", "--force"]);
    assert_eq!(dir.read("web/sheet.json"), b"{}");
    dir.run("build src/game.tps --force");
    assert!(!dir.path("src/marquetry.toml").exists());

    dir.run("init --from src/game.tps").says(&["--force"]);
    fs::remove_file(dir.path("src/game.tps")).unwrap();
    dir.run("build --check");
    dir.exits(1, "init --from src/game.tps").says(&["exists already"]);
}

#[test]
fn a_lacking_setting_is_an_error_if_the_game_would_see_it_and_otherwise_one_note() {
    let seen = [
        entry("globalSpriteSettings", "struct", &entry("trimMode", "enum", "Crop")),
        entry("commonDivisorX", "uint", "4"),
    ];
    let dir = tps("json", "a.json", &seen);
    dir.exits(1, "build src/game.tps").says(&["game.tps", "the trim mode Crop", "a common divisor"]);
    assert!(!dir.path("src/a.json").exists());
    tps("unity", "a.json", &[]).exits(1, "build src/game.tps").says(&["\"unity\"", "--template"]);

    let dir = tps("json", "a.json", &[entry("outputFormat", "enum", "RGBA4444"), entry("shapeDebug", "", "<true/>")]);
    assert_eq!(dir.run("build src/game.tps").says(&["RGBA4444", "shape outlines"]).stderr.matches("note:").count(), 1);
}

#[test]
fn a_tps_gives_its_lossy_texture_and_its_quality() {
    let dir = tps("json", "a.json", &[entry("textureFormat", "enum", "webp"), entry("webpQualityLevel", "uint", "60")]);
    dir.run("build src/game.tps");
    dir.run("verify src/game.tps").says(&["PSNR"]);
    let dir = tps("json", "a.json", &[entry("textureFormat", "enum", "jpg"), entry("outputFormat", "enum", "RGB888")]);
    dir.exits(1, "build src/game.tps").says(&["run_01.png", "JPEG cannot hold"]);
}

#[test]
fn a_damaged_tps_is_named() {
    let dir = tps("json", "a.json", &[entry("shapePadding", "uint", "two")]);
    dir.exits(1, "build src/game.tps").says(&["game.tps", "shapePadding"]);
    for (text, cause) in [("<data><struct", "XML"), ("<plist/>", "no settings"), (&"<a>".repeat(100_000), "limit")] {
        dir.write("src/game.tps", text);
        dir.exits(1, "build src/game.tps").says(&["game.tps", cause]);
    }
}

#[test]
fn a_pack_json_gives_its_scales_and_names_what_is_wrong() {
    let dir = Scratch::new();
    (0..).zip(["a", "ui/b"]).for_each(|(seed, name)| dir.png(&format!("raw/{name}.png"), &noise(8, 8, seed)));
    dir.write("raw/pack.json", r#"{ scale: [1, 0.5, 2], scaleSuffix: ["", "", @2x] }"#);
    dir.run("init --from raw/pack.json");
    dir.run("build");
    dir.run("build raw/pack.json --check");
    assert_eq!(listed(&dir, "raw-packed"), ["pack@2x-2.png", "pack@2x.atlas", "pack@2x.png"]);
    assert_eq!(listed(&dir, "raw-packed/0.5"), ["pack.atlas", "pack.png", "pack2.png"]);

    for (text, cause) in [
        ("{ rotate: true }", "\"rotation\""),
        ("{ pot: 1 }", "true or false"),
        ("{ grid: true }", "grid"),
        ("{ premultiplyAlpha: true }", "separate atlases"),
    ] {
        dir.write("raw/ui/pack.json", text);
        dir.exits(1, "build raw/pack.json").says(&["pack.json", cause]);
    }
}

fn copy_folder(from: &Path, dir: &Scratch, to: &str) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = format!("{to}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), dir, &to)
        } else {
            dir.write(&to, fs::read(entry.path()).unwrap())
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_projects_publish_what_texturepacker_did() {
    let dir = Scratch::new();
    copy_folder(&corpus().join("migration/tps"), &dir, ".");
    let (phaser, libgdx) = ("phaser/public/assets/spritesheets/cityscene.json", "libgdx/assets/spritesheet.atlas");
    let frames = || {
        let texture = json_in(&dir, phaser)["textures"][0].take();
        let numbers = |field: &Value| ["x", "y", "w", "h"].map(|key| field[key].as_f64());
        let frames = texture["frames"].as_array().unwrap().iter().map(|frame| {
            let fields = ["anchor", "scale9Borders", "sourceSize", "spriteSourceSize"].map(|key| numbers(&frame[key]));
            (frame["filename"].to_string(), fields)
        });
        (texture["image"].clone(), frames.collect::<BTreeMap<_, _>>())
    };
    let regions = || {
        let fields =
            |it: Section| ["name", "index", "offsets", "split", "pad", "filter"].map(|key| it.get(key).cloned());
        let mut sections = sections(&String::from_utf8(dir.read(libgdx)).unwrap());
        // These are what libGDX takes a missing field for.
        for section in &mut sections {
            let whole = section.get("bounds").and_then(|it| it.splitn(3, ',').nth(2)).map(|size| format!("0,0,{size}"));
            section.retain(|key, value| {
                !(key == "index" && value == "-1" || key == "offsets" && Some(&*value) == whole.as_ref())
            });
        }
        let mut regions: Vec<_> = sections.into_iter().map(fields).collect();
        regions.sort();
        regions
    };
    let published = (frames(), regions());
    for project in ["phaser/sprites/cityscene.tps", "libgdx/raw-assets/spritesheet.tps"] {
        dir.exits(1, &format!("build {project}")).says(&["--force"]);
        dir.run(&format!("build {project} --force"));
        dir.run(&format!("verify {project}"));
    }
    assert_eq!((frames(), regions()), published);
    assert_eq!(listed(&dir, "phaser/public/assets/spritesheets"), ["cityscene.json", "cityscene.png"]);
    dir.run("init --from old-version.tps");
}
