use super::driver::{Driver, Scratch};

fn two_models() -> Scratch {
    let scratch = Scratch::new();
    scratch.sample("models/car.glb", "village/car.glb");
    scratch.sample("models/cottage.glb", "village/houses/cottage.glb");
    scratch
}

#[test]
fn a_folder_of_models_is_a_kit_whose_models_are_shown_in_turn_and_published() {
    let scratch = two_models();
    let mut driver = Driver::on(&scratch, "village");
    assert!(driver.says("2 models") && driver.says("The kit: ") && driver.says("Colour of atlas"));
    let car = driver.picture("Baked");

    driver.click("Model of the kit");
    driver.click("houses/cottage.glb");
    let [original, baked] = ["Original", "Baked"].map(|view| driver.picture(view));
    let differing =
        |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 40).count() as f32 / a.len() as f32;
    assert!(differing(original.bytes(), baked.bytes()) < 0.002 && differing(car.bytes(), baked.bytes()) > 0.02);

    driver.click("Publish");
    assert!(scratch.path("village/build/village/houses/cottage.glb").exists());
}

#[test]
fn a_model_of_a_kit_opens_the_kit_at_that_model_and_a_dropped_one_joins_it() {
    let scratch = two_models();
    scratch.write("marquetry.toml", "[[model]]\ninputs = ['village/houses']\noutput = 'out'\n");
    let mut driver = Driver::on(&scratch, "village/houses/cottage.glb");
    assert!(driver.says("1 model"));
    let cottage = driver.picture("Original");
    driver.drop_files([scratch.path("village/car.glb")]);
    assert!(driver.says("2 models"));
    assert!(driver.picture("Original").bytes() == cottage.bytes(), "the choice should stay");
}
