//! Seeded random folders under seeded random settings.

use fastrand::Rng;
use marquetry_atlas::Atlas;
use marquetry_pixels::{CLEAR, Image};

use crate::scratch::{Scratch, on_canvas};

fn random_sprite(rng: &mut Rng) -> Image {
    let (width, height) = (rng.u32(1..40), rng.u32(1..40));
    let art =
        Image::from_fn(width, height, |_, _| if rng.u8(..4) == 0 { CLEAR } else { [rng.u8(..), 1, 2, rng.u8(1..)] });
    on_canvas(&art, [rng.u32(..3), rng.u32(..3)], [width + rng.u32(..5), height + rng.u32(..5)])
}

fn assert_gaps(atlas: &Atlas, gap: f32) {
    let pieces: Vec<_> = atlas.sprites.iter().flat_map(|sprite| &sprite.pieces).collect();
    for (index, a) in pieces.iter().enumerate() {
        for b in pieces[..index].iter().filter(|b| b.page == a.page && b.texels != a.texels) {
            let (a, b) = (a.texels, b.texels);
            let apart = (a.x - b.right()).max(b.x - a.right()).max(a.y - b.bottom()).max(b.y - a.bottom());
            assert!(apart >= gap, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn any_folder_comes_back_exact_with_its_gaps_and_the_same_bytes() {
    for seed in 0..24 {
        let (dir, mut rng) = (Scratch::new(), Rng::with_seed(seed));
        let mut files: Vec<String> = (0..rng.usize(1..25)).map(|index| format!("art/s{index}.png")).collect();
        files.iter().for_each(|file| dir.png(file, &random_sprite(&mut rng)));
        let (padding, extrude, limit) = (rng.u32(..4), rng.u32(..3), rng.u32(64..200));
        let algorithm = rng.choice(["search", "search", "tree", "grid"]).unwrap();
        let extra =
            rng.choice(["", "--no-rotate", "--no-trim", "--square", "--power-of-two", "--multiple-of 4"]).unwrap();
        let flags =
            format!("--padding {padding} --extrude {extrude} --max-size {limit} --algorithm {algorithm} {extra}");

        let atlas = dir.pack(&flags);
        assert_gaps(&atlas, (padding + 2 * extrude) as f32);
        for [width, height] in atlas.pages.iter().map(|page| page.size) {
            let shaped = match extra {
                "--square" => width == height,
                "--power-of-two" => width.is_power_of_two() && height.is_power_of_two(),
                "--multiple-of 4" => width % 4 == 0 && height % 4 == 0,
                _ => true,
            };
            assert!(shaped && width.max(height) <= limit, "{width}x{height} with {flags}");
        }
        dir.run("unpack out/atlas.json -o back");
        assert!(files.iter().all(|file| dir.image(file) == dir.image(&file.replace("art", "back"))), "{flags}");

        rng.shuffle(&mut files);
        dir.run(&format!("pack {} -o again/atlas.json --threads {} {flags}", files.join(" "), 1 + seed % 5));
        assert!(dir.files("again") == dir.files("out"), "{flags}");
    }
}
