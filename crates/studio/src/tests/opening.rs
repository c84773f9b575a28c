use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use eframe::egui::{DroppedFile, Key, Modifiers, vec2};
use marquetry_compiler::Settings;

use super::bench::{Bench, Scratch, bar};

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_on(bench: &mut Bench, path: PathBuf) {
    bench.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    bench.settle();
}

#[test]
fn the_empty_window_says_what_to_do_and_a_dropped_folder_is_packed_and_then_nothing_is_drawn() {
    let (scratch, mut bench) = (Scratch::with_art(), Bench::new(None));
    assert!(bench.says("Drop a folder or a file here"));
    drop_on(&mut bench, scratch.path("art"));
    assert!(bench.says("5 sprites") && bench.picture("pages").pixels().contains(&[250, 180, 0, 255]));
    assert_eq!(fs::read_dir(scratch.path("art")).unwrap().count(), 5, "looking writes nothing");

    bench.0.run();
    assert!(bench.0.output().viewport_output.values().all(|output| output.repaint_delay.as_secs() > 60));

    drop_on(&mut bench, scratch.path("gone.png"));
    assert!(bench.says("gone.png: there is no such file") && bench.says("5 sprites"));
}

#[test]
fn a_built_atlas_plays_but_is_not_edited() {
    let scratch = Scratch::with_art();
    marquetry_compiler::pack(&[scratch.path("art")], scratch.path("a.marq"), &Settings::default(), &()).unwrap();
    let mut bench = Bench::on(&scratch, "a.marq");
    assert!(bench.says("5 sprites") && !bench.says("Publish"));
    bench.click("Animate");
    bench.press(Modifiers::NONE, Key::H);
    bench.draw([2.0, 2.0], [9.0, 9.0]);
    assert!(bench.says("Frame 3") && !bench.says("hitbox"));
}

#[test]
fn a_source_opens_with_the_settings_of_the_project_that_builds_it() {
    let scratch = Scratch::with_art();
    let table = |name: &str, inputs: &str| format!("[[atlas]]\ninputs = '{inputs}'\noutput = 'out/{name}.json'\n");
    scratch.write("marquetry.toml", table("ui", "art/ui") + &table("hero", "art/walk*") + "max-size = 20");
    let mut bench = Bench::on(&scratch, "art/walk_2.png");
    assert!(bench.says("4 sprites") && bench.says("4 pages"));
    bench.click("Atlas or model");
    bench.click(&Path::new("out").join("ui.json").display().to_string());
    assert_eq!(bench.shown().atlas().sprites[0].name, "button");

    // Undoing shows the job that it changes.
    bench.enter("Padding", "3");
    bench.click("Atlas or model");
    bench.click(&Path::new("out").join("hero.json").display().to_string());
    bench.press(Modifiers::COMMAND, Key::Z);
    assert!(bench.says("1 sprite") && !bench.says("Unsaved"));
}

#[test]
fn a_changed_source_is_seen_and_a_damaged_one_leaves_the_last_good_result() {
    let scratch = Scratch::with_art();
    let mut bench = Bench::on(&scratch, "art");
    scratch.write("art/new/jump.png", "not yet saved");
    bench.wait_until(|bench| bench.says("jump.png"));
    assert!(bench.says("The last good result is shown") && bench.says("5 sprites"));
    scratch.png("art/new/jump.png", &bar(1));
    bench.wait_until(|bench| bench.says("6 sprites"));
    assert!(!bench.says("jump.png"));
}

#[test]
fn a_model_and_its_bake_look_alike_and_turn_together() {
    let scratch = Scratch::new();
    scratch.sample("models/cottage.glb", "cottage.glb");
    let mut bench = Bench::on(&scratch, "cottage.glb");
    assert!(bench.says("Draw calls") && bench.says("Stays apart: ") && bench.says("Colour of atlas 1"));
    let differing = |a: &marquetry_pixels::Image, b: &marquetry_pixels::Image| {
        let is_far = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 40;
        a.bytes().iter().zip(b.bytes()).filter(is_far).count() as f32 / a.bytes().len() as f32
    };
    let (before, canvas) = (bench.picture("Baked"), bench.rect("Model canvas"));
    bench.drag(canvas.center(), canvas.center() + vec2(150.0, 20.0));
    let [original, baked] = ["Original", "Baked"].map(|view| bench.picture(view));
    assert!(differing(&original, &baked) < 0.002 && differing(&before, &baked) > 0.02);
}
