//! Damaged files get an error that names the place, and never a panic.

use marquetry_aseprite::{Document, is_aseprite};

use crate::build::*;
use crate::exercise::exercise;

/// A file with one of everything.
fn sampler(depth: u16) -> Vec<u8> {
    let pixels = |count: u8| (0..count * (depth / 8) as u8).map(|byte| byte.wrapping_mul(37)).collect::<Vec<_>>();
    let tiles = zlib(&pixels(12));
    let nested = bytes!["list", 17_u16, 1_u32, 0_u16, 18_u16, 1_u32, "in", 13_u16, "text"];
    let layers = [BACKGROUND, GROUP, Layer { mode: 12, ..CHILD }, Layer { depth: 1, mode: 6, ..TILEMAP }];
    let first = [
        chunk(0x2008, bytes![1_u32, pad(8), 4_u32, 2_u8, pad(7), "studio/tool"]),
        chunk(0x0011, bytes![1_u16, [1_u8, 1, 63, 0, 0]]),
        properties(4, &[nested]),
        tileset_with(6, 2, [3, 2], bytes![tiles.len() as u32, tiles]),
        tags(&[([0, 1], 2)]),
        text("tag"),
        chunk(0x2022, bytes![1_u32, 3_u32, pad(4), "body", [1_u32; 11]]),
        cel(0).raw([4, 4], &pixels(16)),
        cel(2).body(2, bytes![[3_u16, 3], zlib(&pixels(9))]),
        Cel { at: [-1, -1], z: -1, ..cel(3) }.tiles(2, &[1, 1 | X_FLIP, 1 | DIAGONAL_FLIP | Y_FLIP, 0]),
    ];
    Sprite { depth, flags: 7, ..Sprite::new(4, 4) }
        .frame(layers.map(Layer::chunk).into_iter().chain(first))
        .frame([palette(256, 0, &[RED, GREEN]), cel(2).link(0), text("cel"), cel(3).link(0)])
        .bytes()
}

/// Damages a few bytes at a time, favouring the values at which sizes and counts go wrong.
pub(crate) fn survive_mutations(file: &[u8], rounds: u64) {
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = file.to_vec();
        for _ in 0..random.u32(1..=4) {
            let at = random.usize(..bytes.len() - 4);
            match random.u32(..5) {
                0 => bytes[at] ^= 1 << random.u32(..8),
                1 => bytes[at] = random.u8(..),
                2 => bytes[at] = random.u8(..20),
                3 => bytes[at..][..random.usize(1..=4)].fill([0, 0x7F, 0x80, 0xFF][random.usize(..4)]),
                _ => bytes.copy_within(at..at + 4, random.usize(..file.len() - 4)),
            }
        }
        let outcome = std::panic::catch_unwind(|| exercise(&bytes));
        if let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed} made the reader panic")) {
            let message = error.to_string();
            assert!(message.contains("; ") && (message.contains(" at byte ") || !is_aseprite(&bytes)), "{message}");
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    for depth in [8, 16, 32] {
        exercise(&sampler(depth)).unwrap();
        survive_mutations(&sampler(depth), 20_000);
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let file = sampler(32);
    for length in 0..file.len() {
        let message = Document::parse(&file[..length]).unwrap_err().to_string();
        assert!(message.contains(if length < 6 { "not an Aseprite file" } else { "cut short" }), "{message}");
    }
}

#[test]
fn adobe_swatches_are_told_apart() {
    let swatches = b"ASEF\0\x01\0\0\0\0\0\0";
    assert!(is_aseprite(&sampler(32)[..6]) && !is_aseprite(swatches));
    assert!(Document::parse(swatches).unwrap_err().to_string().starts_with("this is not an Aseprite file"));
}

#[test]
fn an_error_names_the_frame_the_chunk_and_its_offset() {
    let sprite = Sprite::new(1, 1).frame([]).frame([cel(3).dot(RED)]);
    assert_eq!(
        sprite.refusal(),
        "frame 1, cel chunk at byte 160: there is no layer 3 to hold a cel; restore the file or save it again"
    );
}

#[test]
fn nonsense_is_refused() {
    for (chunks, cause) in [
        (vec![bytes![0_u32, 0x2004_u16]], "a size of 0 bytes"),
        (vec![bytes![7_u32, 0x7777_u16]], "cut short"),
        (vec![Layer { mode: 19, ..IMAGE }.chunk()], "blend mode 19 is unknown"),
        (vec![IMAGE.chunk(), cel(0).body(4, pad(8))], "cel kind 4 is unknown"),
        (vec![IMAGE.chunk(), cel(0).raw([2, 2], &RED)], "cut short"),
        (vec![GROUP.chunk(), cel(0).dot(RED)], "no layer 0 to hold a cel"),
        (vec![TILEMAP.chunk(), cel(0).tiles(1, &[1])], "no tileset"),
        (vec![tileset_with(6, 1, [0, 8], pad(4))], "tiles cannot be 0x8"),
        (vec![palette(2, 1, &[RED, GREEN])], "no entries 1 to 2"),
        (vec![tags(&[([1, 2], 0)])], "the tag \"run\" covers none"),
    ] {
        let message = Sprite::new(1, 1).frame(chunks).refusal();
        assert!(message.contains(cause), "{message}");
    }
    assert!(Sprite::new(1, 1).refusal().contains("0 frames"));
    assert!(Sprite::new(0, 1).frame([]).refusal().contains("0x1"));
    assert!(Sprite { depth: 24, ..Sprite::new(1, 1) }.frame([]).refusal().contains("colour depth 24"));
}

#[test]
fn damaged_pixels_are_reported_when_they_are_drawn() {
    let whole = zlib(&RED);
    let (ahead_of_checksum, _) = whole.split_at(whole.len() - 4);
    for stream in [zlib(&RED[..3]), zlib(&pad(1 << 20)), ahead_of_checksum.into(), [ahead_of_checksum, &CLEAR].concat()]
    {
        let damaged = cel(0).body(2, bytes![[1_u16, 1], stream]);
        let document = Sprite::new(1, 1).frame([damaged, IMAGE.chunk()]).frame([cel(0).link(0)]).parse();
        assert!(document.compose(0, |_| false).is_ok());
        for frame in [0, 1] {
            let message = document.compose(frame, |_| true).unwrap_err().to_string();
            assert!(message.starts_with("frame 0, cel chunk at byte 144: the compressed data"), "{message}");
        }
    }
}

#[test]
fn a_frame_past_the_end_is_an_error() {
    let error = Sprite::new(1, 1).frame([]).parse().compose(1, |_| true).unwrap_err();
    assert_eq!(error.to_string(), "there is no frame 1; choose one below 1");
}
