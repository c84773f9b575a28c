//! Hit masks, and hit tests with and without them.

use marquetry_atlas::{Atlas, Error, HitMask, Sprite};

const DICED: &str = include_str!("fixtures/v1-diced.json");
const BADGE_MASK: &str = "CEAEAFA";

fn with_mask(mask: &str) -> Result<Atlas, Error> {
    Atlas::from_json(DICED.replace(BADGE_MASK, mask).as_bytes())
}

#[test]
fn a_mask_is_written_as_documented() {
    let rows = [b".##.", b"####", b".##."];
    let atlas = Atlas::from_json(DICED.as_bytes()).unwrap();
    assert_eq!(atlas.sprites[0].hit_mask, Some(HitMask::from_fn([4, 3], |x, y| rows[y as usize][x as usize] == b'#')));
    assert_eq!(String::from_utf8(atlas.to_json()).unwrap(), DICED);
}

#[test]
fn numbers_are_written_as_in_source_maps() {
    let mask = HitMask::from_fn([140, 1], |x, _| (123..139).contains(&x));
    assert_eq!(serde_json::to_value(mask).unwrap(), "2HgB1H");
}

#[test]
fn any_mask_survives_the_manifest() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [width, height] = [rng.u32(1..70), rng.u32(1..70)];
        let percent = rng.choice([0, 1, 50, 99, 100]).unwrap();
        let solid: Vec<_> = (0..width * height).map(|_| rng.u8(..100) < percent).collect();
        let mut sprite = Sprite::new("noise", [width, height]);
        sprite.hit_mask = Some(HitMask::from_fn(sprite.size, |x, y| solid[(y * width + x) as usize]));

        let mut atlas = Atlas::default();
        atlas.sprites.push(sprite);
        let loaded = Atlas::from_json(&atlas.to_json()).unwrap();
        assert_eq!(loaded, atlas, "seed {seed}");
        for (pixel, &solid) in (0..).zip(&solid) {
            let point = [pixel % width, pixel / width].map(|edge| edge as f32 + 0.99 * rng.f32());
            assert_eq!(loaded.sprites[0].hit_test(point), solid, "seed {seed} at {point:?}");
        }
    }
}

#[test]
fn without_a_mask_the_pieces_answer() {
    let atlas = Atlas::from_json(include_bytes!("fixtures/v1.json")).unwrap();
    let hits = |name, point| atlas.sprite(name).unwrap().hit_test(point);
    assert!(hits("fox/0", [8.0, 4.0]) && !hits("fox/0", [7.9, 4.0]));
    assert!(hits("fox/1", [5.0, 5.0]) && !hits("fox/1", [15.0, 15.0]));
    assert!(!hits("nothing", [4.0, 4.0]));
}

#[test]
fn nothing_outside_the_canvas_is_hit() {
    let mut sprite = Sprite::new("slab", [4, 4]);
    sprite.hit_mask = Some(HitMask::from_fn(sprite.size, |_, _| true));
    assert!(sprite.hit_test([0.0, 3.9]));
    for outside in [-0.1, 4.0, f32::INFINITY, f32::NAN] {
        assert!(!sprite.hit_test([outside, 1.0]) && !sprite.hit_test([1.0, outside]), "{outside}");
    }
}

#[test]
fn damaged_masks_are_refused() {
    let (not_base64, cut_short, negative_run) = ("CEé", "CEg", "CEF");
    let (too_many_digits, overflowing_sum) = ("ggggggggggggggA", "+///////////f+///////////f");
    for mask in [not_base64, cut_short, negative_run, too_many_digits, overflowing_sum] {
        assert!(matches!(with_mask(mask), Err(Error::Syntax(_))), "{mask}");
    }
}

#[test]
fn a_mask_must_fit_its_canvas() {
    for mask in ["", "CEAEAF", "CEAEAFC"] {
        assert!(matches!(with_mask(mask), Err(Error::Inconsistent(_))), "{mask}");
    }
}
