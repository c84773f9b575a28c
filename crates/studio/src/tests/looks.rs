use marquetry_pixels::{CLEAR, Image, Rgba};

use super::driver::{Driver, Scratch};

const RED: Rgba = [250, 0, 0, 255];
const GREEN: Rgba = [0, 250, 0, 255];
const BLUE: Rgba = [0, 0, 250, 255];

/// How many pixels of the window have each of the three colours.
fn seen(driver: &mut Driver) -> [bool; 3] {
    let window = driver.screenshot();
    [RED, GREEN, BLUE].map(|color| window.pixels().iter().filter(|&&pixel| pixel == color).count() > 2000)
}

#[test]
fn a_look_is_previewed_as_its_layers_are_picked_and_joins_the_project() {
    let scratch = Scratch::new();
    let stripe =
        |left: u32, color| Image::from_fn(24, 24, |x, _| if (left..left + 8).contains(&x) { color } else { CLEAR });
    scratch.png("hero/body.png", &stripe(0, RED));
    scratch.png("hero/eyes/shut.png", &stripe(8, GREEN));
    scratch.png("hero/eyes/open.png", &stripe(8, BLUE));
    scratch.write("marquetry.toml", "[[atlas]]\ninputs = 'hero'\noutput = 'out/a.json'\nlayer-folder = '.'\n");
    let mut driver = Driver::on(&scratch, "marquetry.toml");
    driver.click("Looks");
    assert!(driver.says("The atlas has 2 looks"));
    assert_eq!(seen(&mut driver), [true, true, false]);

    driver.click("open");
    assert_eq!(seen(&mut driver), [true, false, true]);
    driver.click("body");
    assert_eq!(seen(&mut driver), [false, false, true]);

    driver.enter("Name of the look", "ghost");
    driver.click("Add to project");
    let sprites = &driver.shown().atlas().sprites;
    assert!(sprites.iter().map(|it| (it.name.as_str(), it.pieces[0].canvas.x)).eq([("hero/ghost", 8.0)]));
    assert_eq!(seen(&mut driver), [false, false, true], "the picks should stay");
}
