//! Photoshop files, and the looks of any layered source.

use marquetry_atlas::Rect;
use marquetry_pixels::{CLEAR, Image, Rgba};

use crate::{
    ase_file::AseFile,
    psd_file::{Layer, Psd, Setting},
    scratch::{BLUE, RED, Scratch, flat, frames, names, on_canvas, repository},
};

const GREEN: Rgba = [0, 255, 0, 255];
const LEANING: Rgba = [170, 128, 248, 255];
const GREY: Rgba = [99, 99, 99, 255];

/// A layer that colours one pixel of a row of four.
fn dot(name: &str, x: i32, color: Rgba) -> Layer {
    Layer::flat(name, [x, 0, x + 1, 1], color)
}

fn with_hero(layers: impl Into<Vec<Layer>>) -> Scratch {
    let dir = Scratch::new();
    dir.write("art/hero.psd", Psd::new([4, 1], layers).bytes());
    dir
}

/// A body, two pairs of eyes, two mouths and a hidden hat.
fn hero() -> Scratch {
    let eyes = Layer::group("eyes", [dot("*shut", 1, RED).hidden(), dot("*normal", 1, BLUE)]);
    let mouth = Layer::group("mouth", [dot("*shut", 2, RED), dot("* grin", 2, GREEN).hidden()]);
    with_hero([dot("!body", 0, GREY).hidden(), mouth, eyes, dot("hat", 3, GREY).hidden()])
}

/// The name and the row of pixels of each sprite.
#[track_caller]
fn rows(dir: &Scratch, flags: &str) -> Vec<(String, Vec<Rgba>)> {
    let atlas = dir.pack(flags);
    dir.run("unpack out/atlas.json -o back --force");
    names(&atlas).into_iter().map(|name| (name.into(), dir.image(&format!("back/{name}.png")).row(0).into())).collect()
}

fn named<const N: usize>(sprites: [(&str, [Rgba; 4]); N]) -> Vec<(String, Vec<Rgba>)> {
    sprites.map(|(name, row)| (name.into(), row.into())).into()
}

#[test]
fn every_combination_of_alternatives_is_a_sprite() {
    let wanted = named([
        ("hero/normal+grin", [GREY, BLUE, GREEN, CLEAR]),
        ("hero/normal+shut", [GREY, BLUE, RED, CLEAR]),
        ("hero/shut+grin", [GREY, RED, GREEN, CLEAR]),
        ("hero/shut+shut", [GREY, RED, RED, CLEAR]),
    ]);
    assert_eq!(rows(&hero(), "--read psd"), wanted);
    assert_eq!(rows(&hero(), "--read psd --mode dice"), wanted);
    assert_eq!(rows(&hero(), "--read psd --no-markup"), named([("hero", [CLEAR, BLUE, RED, CLEAR])]));
}

#[test]
fn alternatives_inside_an_alternative_count_only_where_it_is_chosen_and_so_do_its_boxes() {
    let hats =
        [dot("*cap", 1, RED), dot("*crown", 1, GREEN), dot("*crown:flipx", 2, GREEN), dot("hitbox", 3, RED).hidden()];
    let dir = with_hero([dot("body", 0, GREY), Layer::group("*hatted", hats), Layer::group("*bare", [])]);
    let wanted = [
        ("hero/bare", [GREY, CLEAR, CLEAR, CLEAR]),
        ("hero/hatted+cap", [GREY, RED, CLEAR, CLEAR]),
        ("hero/hatted+crown", [GREY, GREEN, CLEAR, CLEAR]),
    ];
    assert_eq!(rows(&dir, "--read psd"), named(wanted));
    let atlas = dir.atlas("out/atlas.json");
    assert!(atlas.animation("hero/bare").is_none());
    assert_eq!(atlas.animation("hero/hatted+cap").unwrap().frames[0].boxes[0].rect, Rect::new(3.0, 0.0, 1.0, 1.0));
}

#[test]
fn listed_looks_take_the_place_of_the_combinations() {
    let dir = hero();
    let wanted = named([("hero/happy", [GREY, BLUE, GREEN, GREY]), ("hero/ghost", [CLEAR, RED, RED, CLEAR])]);
    let mut listed = rows(&dir, "--read psd --look happy=GRIN,hat --look hero:ghost=eyes/*shut,-body");
    listed.reverse();
    assert_eq!(listed, wanted);

    dir.write(
        "marquetry.toml",
        "[[atlas]]\ninputs = 'art/hero.psd'\noutput = 'b.json'\nlook = { happy = ['grin', 'hat'] }",
    );
    dir.run("build");
    assert_eq!(names(&dir.atlas("b.json")), ["hero/happy"]);
    dir.exits(1, "pack art/hero.psd -o a.json --look a=shut").says(&["may mean", "eyes/shut", "mouth/shut"]);
    dir.exits(1, "pack art/hero.psd -o a.json --look a=grin,hut").says(&["hero.psd", "no layer \"hut\""]);
    dir.run("pack art/hero.psd -o a.json --look a=hut").says(&["--look a=hut names nothing"]);
}

#[test]
fn too_many_combinations_are_refused_with_the_remedy() {
    let set = |number| Layer::group(&format!("part {number}"), [dot("*a", 0, RED), dot("*b", 0, BLUE)]);
    let dir = with_hero((0..40).map(set).collect::<Vec<_>>());
    dir.exits(1, "pack art/hero.psd -o a.json").says(&["hero.psd", "limit of 1024", "--look"]);
    dir.exits_on(0, "pack art/hero.psd -o a.json --look", &["red=part 39/a".as_ref()]);
    assert!(dir.run("inspect art/hero.psd").stdout.contains("part 7/b, part 7/a"));
}

#[test]
fn each_layer_comp_is_a_sprite() {
    let (on, off) = ([("enab", Setting::Bool(true))], [("enab", Setting::Bool(false))]);
    let moved = [("Ofst", Setting::point([2, 0]))];
    let layers = [dot("body", 0, GREY).in_comps(&[&[], &moved]), dot("hat", 1, RED).hidden().in_comps(&[&on, &off])];
    let dir = Scratch::new();
    dir.write(
        "art/hero.psb",
        Psd { comps: vec![("At work", 3), ("Away", 3)], is_psb: true, ..Psd::new([4, 1], layers) }.bytes(),
    );
    let wanted = [("hero/At work", [GREY, RED, CLEAR, CLEAR]), ("hero/Away", [CLEAR, CLEAR, GREY, CLEAR])];
    assert_eq!(rows(&dir, "--read psd"), named(wanted));
    assert_eq!(rows(&dir, "--read psd --look off=away,hat"), named([("hero/off", [CLEAR, RED, GREY, CLEAR])]));
    assert_eq!(rows(&dir, "--read psd --no-looks"), named([("hero", [GREY, CLEAR, CLEAR, CLEAR])]));
}

#[test]
fn layers_are_chosen_split_and_taken_for_maps_as_in_aseprite() {
    let dir = hero();
    assert_eq!(
        rows(&dir, "--read psd --only-layers hat --only-layers grin"),
        named([("hero", [CLEAR, CLEAR, GREEN, GREY])])
    );
    let split = ["hero/body", "hero/eyes/normal", "hero/eyes/shut", "hero/mouth/grin", "hero/mouth/shut"];
    assert_eq!(names(&dir.pack("--read psd --split-layers")), split);

    let normals = Layer::flat("body normal", [0, 0, 4, 1], LEANING).clipped();
    let dir = with_hero([dot("body", 0, GREY), normals, dot("pivot", 2, RED).hidden()]);
    let atlas = dir.pack("--read psd");
    assert_eq!((atlas.sprites[0].pivot, atlas.sprites[0].pieces[0].canvas.width), (Some([2.5, 0.5]), 1.0));
    assert!(dir.image("out/atlas-0.normal.png").pixels().contains(&LEANING));
}

#[test]
fn effects_come_from_the_merged_image_and_are_refused_where_layers_are_chosen() {
    let layers = [dot("body", 0, GREY).with_stroke(true), dot("hat", 1, RED).hidden()];
    let dir = Scratch::new();
    dir.write("art/hero.psd", Psd { merged: (GREEN, Some(true)), ..Psd::new([4, 1], layers) }.bytes());
    assert_eq!(rows(&dir, "--read psd"), named([("hero", [GREEN; 4])]));
    let earlier = dir.files("out");
    dir.exits(1, "pack art/hero.psd -o out/atlas.json --look a=hat").says(&[
        "hero.psd",
        "\"body\"",
        "Rasterize Layer Style",
    ]);
    assert!(dir.files("out") == earlier);
    assert_eq!(rows(&dir, "--read psd --only-layers hat"), named([("hero", [CLEAR, RED, CLEAR, CLEAR])]));
}

#[test]
fn a_work_file_is_read_only_when_it_is_asked_for() {
    let dir = with_hero([dot("body", 0, GREY)]);
    dir.png("art/hero.png", &flat(2, 2, RED));
    dir.write("art/ICON.SVG", "<svg xmlns='http://www.w3.org/2000/svg' width='2' height='2'/>");
    for inputs in ["art", "art/*", "art/*.*", "art/*.p*", "art/**/h*"] {
        dir.run(&format!("pack {inputs} -o a.json")).says(&["hero.psd", "--read psd,svg"]);
        assert_eq!(dir.atlas("a.json").sprites.iter().map(|it| it.size).collect::<Vec<_>>(), [[2, 2]], "{inputs}");
    }
    for inputs in ["art/hero.psd art/ICON.SVG", "art/*.{psd,svg}", "art --read svg,PSD --exclude *.png"] {
        dir.run(&format!("pack {inputs} -o b.json"));
        assert_eq!(names(&dir.atlas("b.json")), ["ICON", "hero"], "{inputs}");
    }
    dir.exits(1, "pack art -o b.json --read psd").says(&["hero.png", "hero.psd"]);
}

#[test]
fn a_markup_file_serves_all_looks_and_is_no_concern_of_a_job_that_passes_its_source_over() {
    let dir = hero();
    let markup =
        r#"{"format": "marquetry-markup", "version": 1, "frames": [{"frame": 0, "marks": {"pivot": [1, 2]}}]}"#;
    dir.write("art/hero.psd.markup.json", markup);
    dir.png("art/key.png", &flat(2, 2, RED));
    assert!(!dir.run("pack art -o a.json").stderr.contains("markup"));
    for inputs in ["art/hero.psd", "art/*.psd", "art --read psd --exclude key"] {
        dir.run(&format!("pack {inputs} -o a.json"));
        assert_eq!(dir.atlas("a.json").sprites.iter().map(|it| it.pivot).collect::<Vec<_>>(), [Some([1.0, 2.0]); 4]);
    }
}

#[test]
fn a_build_follows_a_work_file_that_is_saved_again() {
    let dir = with_hero([dot("body", 0, GREY)]);
    dir.write("marquetry.toml", "[[atlas]]\ninputs = 'art'\noutput = 'out/atlas.json'\nread = ['psd']");
    dir.run("build");
    dir.write("art/hero.psd", Psd::new([4, 1], [dot("the body", 0, RED)]).bytes());
    dir.run("build");
    assert!(dir.image("out/atlas-0.png").pixels().contains(&RED));
}

#[test]
fn an_aseprite_file_has_its_animations_in_each_look() {
    let (dir, speck) = (Scratch::new(), |color| flat(1, 1, color));
    let file = AseFile::new(&["body", "!*sword", "*axe"]).cel("body", [0, 0], &speck(GREY));
    let file = file.cel("*sword", [1, 0], &speck(RED)).cel("*axe", [1, 0], &speck(BLUE)).tags(&[("run", [0, 1], 0, 0)]);
    dir.write("art/hero.ase", file.frame().cel("*sword", [2, 0], &speck(RED)).bytes());
    let looks = rows(&dir, "");
    let starts: Vec<_> = looks.iter().map(|(name, row)| (name.as_str(), &row[..3])).collect();
    let wanted: [(_, &[Rgba]); 4] = [
        ("hero/axe/0", &[GREY, BLUE, CLEAR]),
        ("hero/axe/1", &[CLEAR; 3]),
        ("hero/sword/0", &[GREY, RED, CLEAR]),
        ("hero/sword/1", &[CLEAR, CLEAR, RED]),
    ];
    assert_eq!(starts, wanted);
    assert_eq!(frames(&dir.atlas("out/atlas.json"), "hero/sword/run"), [("hero/sword/0", 100), ("hero/sword/1", 101)]);
    assert_eq!(names(&dir.pack("--no-looks")), ["hero/0", "hero/1"]);
}

fn loose(dir: &Scratch, file: &str, x: u32, color: Rgba) {
    dir.png(&format!("art/{file}.png"), &on_canvas(&flat(1, 1, color), [x, 0], [4, 1]));
}

#[test]
fn a_folder_of_loose_layers_has_alternatives_in_its_folders() {
    let dir = Scratch::new();
    dir.png("art/hero/2 body.png", &Image::from_fn(4, 1, |x, _| if x < 2 { GREY } else { CLEAR }));
    loose(&dir, "hero/10 eyes/normal", 1, [0, 0, 255, 128]);
    loose(&dir, "hero/10 eyes/tears/left", 2, BLUE);
    loose(&dir, "hero/10 eyes/tears/right", 3, BLUE);
    loose(&dir, "key", 0, RED);
    dir.write("art/hero/notes.txt", "no layer");
    let (normal, tears) =
        (("hero/normal", [GREY, [49, 49, 177, 255], CLEAR, CLEAR]), ("hero/tears", [GREY, GREY, BLUE, BLUE]));
    assert_eq!(rows(&dir, "--layer-folder *"), named([normal, tears, ("key", [RED, CLEAR, CLEAR, CLEAR])]));
    for glob in [".", "Hero"] {
        dir.run(&format!("pack art/hero -o a.json --layer-folder {glob}"));
        assert_eq!(names(&dir.atlas("a.json")), ["hero/normal", "hero/tears"]);
    }
    assert!(dir.run("inspect art/hero --list").stdout.contains("hero/tears"));

    dir.png("art/hero/hat.png", &flat(1, 1, RED));
    dir.exits(1, "pack art -o a.json --layer-folder hero").says(&["hat.png is 1x1", "one canvas"]);
}

#[test]
fn the_sample_fox_dices_into_less_than_two_of_its_looks() {
    let (dir, fox) = (Scratch::new(), repository("examples/fox.psd"));
    let summary = dir.exits_on(0, "pack -o fox.json --mode dice --json", &[&fox]).json();
    assert!(summary["sprites"] == 32 && summary["texels"].as_u64() < Some(2 * 300 * 460), "{summary}");
    dir.exits_on(0, "verify fox.json", &[&fox]);
}

#[test]
fn a_layer_that_is_called_normal_is_art_unless_it_holds_normals() {
    const SKIN: Rgba = [240, 200, 170, 255];
    let face = Layer::group("Normal face", [dot("skin", 1, SKIN), dot("line", 2, GREY)]);
    let dir = with_hero([dot("normal", 0, GREY), face, dot("normal 2", 3, RED).hidden()]);
    assert_eq!(rows(&dir, "--read psd"), named([("hero", [GREY, SKIN, GREY, CLEAR])]));
    assert_eq!(dir.atlas("out/atlas.json").pages[0].images.len(), 1);
    assert_eq!(dir.pack("--read psd --layer normal=normal").pages[0].images.len(), 2);
}

#[test]
fn init_takes_work_files_for_the_art_where_there_is_no_other() {
    let dir = hero();
    dir.run("init");
    dir.run("build");
    assert_eq!(dir.atlas("build/art.json").sprites.len(), 4);
}
