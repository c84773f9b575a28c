use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;

use super::{
    animate::animating,
    bench::{Bench, Scratch},
};

fn with_a_box(scratch: &Scratch) -> Bench {
    let mut bench = animating(scratch, "art");
    bench.press(Modifiers::NONE, Key::D);
    bench.draw([1.0; 2], [9.0; 2]);
    bench
}

/// Returns whether the studio held the window open.
fn close(bench: &mut Bench) -> bool {
    bench.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    let is_held = bench.commands(&ViewportCommand::CancelClose);
    bench.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.clear();
    bench.settle();
    is_held
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let scratch = Scratch::with_art();
    let mut bench = with_a_box(&scratch);
    assert!(close(&mut bench) && bench.says("Save your changes?") && bench.says("walk.markup.json"));
    bench.click("Cancel");
    assert!(!bench.says("Save your changes?") && !scratch.path("art/walk.markup.json").exists());

    assert!(close(&mut bench));
    bench.0.get_by_label("Save changes").click_accesskit();
    assert!(bench.commands(&ViewportCommand::Close));
    assert!(scratch.text("art/walk.markup.json").contains("damage") && !close(&mut Bench::on(&scratch, "art")));
}

#[test]
fn a_save_that_fails_keeps_the_work_and_the_window() {
    let scratch = Scratch::with_art();
    let mut bench = with_a_box(&scratch);
    scratch.write("art/marquetry.toml/in the way", "");
    close(&mut bench);
    bench.click("Save changes");
    assert!(bench.says("marquetry.toml: cannot be written"));
    bench.enter("W of damage", "3");
    assert!(close(&mut bench));
}

#[test]
fn another_program_s_changes_are_taken_in_or_asked_about() {
    let scratch = Scratch::with_art();
    let mut bench = with_a_box(&scratch);
    bench.press(Modifiers::COMMAND, Key::S);
    scratch.write("art/marquetry.toml", scratch.text("art/marquetry.toml") + "exclude = 'ui'\n");
    scratch.write("art/walk.markup.json", scratch.text("art/walk.markup.json").replace("damage", "theirs"));
    bench.wait_until(|bench| bench.says("4 sprites") && bench.says("W of theirs"));
    bench.press(Modifiers::COMMAND, Key::Z);
    assert!(bench.says("W of theirs"), "undoing would lose their change");

    bench.enter("Name of the box", "ours");
    scratch.write("art/walk.markup.json", scratch.text("art/walk.markup.json").replace("theirs", "newer"));
    bench.press(Modifiers::COMMAND, Key::S);
    assert!(bench.says("Replace the newer files?") && scratch.text("art/walk.markup.json").contains("newer"));
    bench.click("Replace");
    assert!(scratch.text("art/walk.markup.json").contains("ours"));

    // Markup is saved whatever state the project file is in.
    scratch.write("art/marquetry.toml", "padding = ");
    bench.enter("Name of the box", "later");
    bench.press(Modifiers::COMMAND, Key::S);
    assert!(
        scratch.text("art/walk.markup.json").contains("later") && scratch.text("art/marquetry.toml") == "padding = "
    );

    bench.enter("Name of the box", "dropped");
    scratch.write("art/walk.markup.json", scratch.text("art/walk.markup.json").replace("later", "kept"));
    bench.press(Modifiers::COMMAND, Key::S);
    bench.click("Keep theirs");
    assert!(bench.says("W of kept") && !bench.says("Unsaved") && scratch.text("art/walk.markup.json").contains("kept"));
}
