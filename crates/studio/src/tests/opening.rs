use std::{fs, path::Path};

use eframe::egui::{Key, Modifiers, vec2};
use marquetry_compiler::{Settings, Texture};
use marquetry_pixels::Image;

use super::driver::{Driver, Scratch, bar};

#[test]
fn the_empty_window_says_what_to_do_and_a_dropped_folder_is_packed_and_then_nothing_is_drawn() {
    let (scratch, mut driver) = (Scratch::with_art(), Driver::new(None));
    assert!(driver.says("Drop a folder or a file here"));
    driver.drop_files([scratch.path("art")]);
    assert!(driver.says("5 sprites") && driver.picture("pages").pixels().contains(&[250, 180, 0, 255]));
    assert_eq!(fs::read_dir(scratch.path("art")).unwrap().count(), 5, "looking writes nothing");

    driver.0.run();
    assert!(driver.0.output().viewport_output.values().all(|output| output.repaint_delay.as_secs() > 60));

    driver.drop_files([scratch.path("gone.png")]);
    assert!(driver.says("gone.png: there is no such file") && driver.says("5 sprites"));
}

#[test]
fn a_built_atlas_plays_but_is_not_edited() {
    let scratch = Scratch::with_art();
    marquetry_compiler::pack(&[scratch.path("art")], scratch.path("a.marq"), &Settings::default(), &()).unwrap();
    let mut driver = Driver::on(&scratch, "a.marq");
    assert!(driver.says("5 sprites") && !driver.says("Publish"));
    driver.click("Animate");
    driver.press(Modifiers::NONE, Key::H);
    driver.draw([2.0, 2.0], [9.0, 9.0]);
    assert!(driver.says("Frame 3") && !driver.says("hitbox"));
}

#[test]
fn a_built_atlas_shows_each_of_its_encodings() {
    let (scratch, mut settings) = (Scratch::with_art(), Settings::default());
    settings.textures.texture = vec![Texture::Webp, Texture::Etc1s, Texture::Astc8x8];
    marquetry_compiler::pack(&[scratch.path("art")], scratch.path("a.marq"), &settings, &()).unwrap();
    let mut driver = Driver::on(&scratch, "a.marq");
    let mut pictures = vec![driver.picture("pages")];
    for label in ["As etc1s", "As astc 8x8"] {
        driver.click(label);
        let picture = driver.picture("pages");
        assert!(
            !pictures.contains(&picture) && picture.pixels().iter().any(|&[r, _, b, _]| r > 220 && b < 40),
            "{label}"
        );
        pictures.push(picture);
    }
}

#[test]
fn a_word_chooses_one_texture_and_its_box_adds_another() {
    let scratch = Scratch::with_art();
    let mut driver = Driver::on(&scratch, "art");
    for label in ["Textures", "Texture"] {
        driver.scroll_to(label);
        driver.click(label);
    }
    driver.click("also bc3");
    assert_eq!(driver.shown().preview.summary.alternatives[0].texture, "bc3");
}

#[test]
fn a_source_opens_with_the_settings_of_the_project_that_builds_it() {
    let scratch = Scratch::with_art();
    let table = |name: &str, inputs: &str| format!("[[atlas]]\ninputs = '{inputs}'\noutput = 'out/{name}.json'\n");
    scratch.write("marquetry.toml", table("ui", "art/ui") + &table("hero", "art/walk*") + "max-size = 20");
    let mut driver = Driver::on(&scratch, "art/walk_2.png");
    assert!(driver.says("4 sprites") && driver.says("4 pages"));
    driver.click("Atlas or model");
    driver.click(&Path::new("out").join("ui.json").display().to_string());
    assert_eq!(driver.shown().atlas().sprites[0].name, "button");

    // Undoing shows the job that it changes.
    driver.enter("Padding", "3");
    driver.click("Atlas or model");
    driver.click(&Path::new("out").join("hero.json").display().to_string());
    driver.press(Modifiers::COMMAND, Key::Z);
    assert!(driver.says("1 sprite") && !driver.says("Unsaved"));
}

#[test]
fn a_changed_source_is_seen_and_a_damaged_one_leaves_the_last_good_result() {
    let scratch = Scratch::with_art();
    let mut driver = Driver::on(&scratch, "art");
    scratch.write("art/new/jump.png", "not yet saved");
    driver.wait_until(|driver| driver.says("jump.png"));
    assert!(driver.says("The last good result is shown") && driver.says("5 sprites"));
    scratch.png("art/new/jump.png", &bar(1));
    driver.wait_until(|driver| driver.says("6 sprites"));
    assert!(!driver.says("jump.png"));

    // The layout stays, so only the atlas tells the view that it is out of date.
    scratch.png("art/ui/button.png", &Image::from_fn(24, 16, |x, y| [9 * x as u8, 9 * y as u8, 77, 255]));
    driver.wait_until(|driver| driver.picture("pages").pixels().contains(&[9, 9, 77, 255]));
}

#[test]
fn a_model_and_its_bake_look_alike_and_turn_together() {
    let scratch = Scratch::new();
    scratch.sample("models/cottage.glb", "cottage.glb");
    let mut driver = Driver::on(&scratch, "cottage.glb");
    assert!(driver.says("Draw calls") && driver.says("Stays apart: ") && driver.says("Colour of atlas 1"));
    let differing = |a: &Image, b: &Image| {
        let is_far = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 40;
        a.bytes().iter().zip(b.bytes()).filter(is_far).count() as f32 / a.bytes().len() as f32
    };
    let (before, canvas) = (driver.picture("Baked"), driver.rect("Model canvas"));
    driver.drag(canvas.center(), canvas.center() + vec2(150.0, 20.0));
    let [original, baked] = ["Original", "Baked"].map(|view| driver.picture(view));
    assert!(differing(&original, &baked) < 0.002 && differing(&before, &baked) > 0.02);
}

#[test]
fn another_packer_s_project_opens_and_is_saved_beside_a_project_file_that_is_there() {
    const OURS: &str = "[[atlas]]\ninputs = 'ui'\noutput = '../ui.json'\n";
    let scratch = Scratch::with_art();
    scratch.write("art/pack.json", "{ paddingX: 6, paddingY: 6, combineSubdirectories: true }");
    scratch.write("art/marquetry.toml", OURS);
    let mut driver = Driver::on(&scratch, "art/pack.json");
    assert!(driver.says("Imported pack.json. Save writes marquetry-2.toml") && driver.says("5 sprites"));
    assert!(!scratch.path("art/marquetry-2.toml").exists());

    driver.click("Save");
    assert_eq!(scratch.text("art/marquetry.toml"), OURS);
    assert_eq!(Driver::on(&scratch, "art/marquetry-2.toml").shown().atlas(), driver.shown().atlas());
}
