//! Damaged and enormous files get an error with a remedy, quickly, and never a panic.

use marquetry_psd::Document;

use crate::build::{Layer, Psd, Setting};
use crate::exercise::exercise;
use crate::reading::{BLUE, RED};

/// A file with one of everything.
fn sampler(compression: u16) -> Psd {
    let entry = [("enab", Setting::Bool(true)), ("Ofst", Setting::point([1, -1]))];
    let base =
        Layer::flat("base", [0, 0, 3, 3], RED).mask([1, 1, 3, 2], &[9, 200], &[255, 16, 1, 99]).in_comps(&[&entry]);
    let shade =
        Layer::flat("shade", [-1, 1, 2, 5], BLUE).mode(b"hMix").tag(b"iOpa", &[99]).with_stroke(false).clipped();
    let layers = [Layer::group("group", [base.clone(), shade.clone()]).opacity(200), shade, base];
    let (is_psb, depth, merged) = (compression % 2 == 1, if compression < 2 { 8 } else { 16 }, (RED, Some(true)));
    Psd { is_psb, depth, compression, merged, comps: vec![("comp", 7)], ..Psd::new([4, 4], layers) }
}

/// Damages a few bytes at a time, favouring the values at which sizes and counts go wrong.
pub(crate) fn survive_mutations(file: &[u8], rounds: u64) {
    for seed in 0..rounds {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), file.to_vec());
        for _ in 0..random.u32(1..=4) {
            let at = random.usize(..bytes.len() - 4);
            match random.u32(..4) {
                0 => bytes[at] ^= 1 << random.u32(..8),
                1 => bytes[at] = random.u8(..5),
                2 => bytes[at..][..random.usize(1..=4)].fill([0, 0x7F, 0x80, 0xFF][random.usize(..4)]),
                _ => bytes.copy_within(at..at + 4, random.usize(..file.len() - 4)),
            }
        }
        let outcome = std::panic::catch_unwind(|| exercise(&bytes));
        if let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed} made the reader panic")) {
            assert!(error.to_string().contains("; "), "{error}");
        }
    }
}

fn refusal(bytes: &[u8]) -> String {
    Document::parse(bytes).and_then(|document| document.as_saved()).unwrap_err().to_string()
}

#[test]
fn mutated_files_never_panic() {
    for compression in 0..4 {
        exercise(&sampler(compression).bytes()).unwrap();
        survive_mutations(&sampler(compression).bytes(), 10_000);
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let file = sampler(1).bytes();
    for length in 0..file.len() {
        let message = refusal(&file[..length]);
        assert!(message.contains(if length < 6 { "not a Photoshop file" } else { "cut short" }), "{length}: {message}");
    }
}

#[test]
fn sizes_that_the_bytes_cannot_hold_or_that_are_beyond_the_limits_are_refused() {
    for (compression, side, cause) in
        [(0, 16_384, "cut short"), (1, 16_384, "cut short"), (2, 16_384, "cut short"), (1, 20_000, "limit")]
    {
        let mut flattened = Psd { compression, ..Psd::new([1, 1], []) }.bytes();
        flattened[14..22].copy_from_slice(&[u32::to_be_bytes(side); 2].concat());
        let vast_layer = Layer::painted("vast", [0, 0, side as i32, side as i32], vec![RED]);
        for bytes in [flattened, Psd { compression, ..Psd::new([1, 1], [vast_layer]) }.bytes()] {
            assert!(refusal(&bytes).contains(cause), "{}", refusal(&bytes));
        }
    }
    let nested = (0..129).fold(Layer::flat("speck", [0, 0, 1, 1], RED), |inner, _| Layer::group("group", [inner]));
    assert!(refusal(&Psd::new([1, 1], [nested]).bytes()).contains("nested beyond the limit of 128"));
}

#[test]
fn other_colour_modes_and_depths_are_named() {
    assert!(
        refusal(&Psd { mode: 4, ..Psd::new([1, 1], []) }.bytes()).starts_with("CMYK colour is not read; convert it")
    );
    assert!(refusal(&Psd { depth: 32, ..Psd::new([1, 1], []) }.bytes()).starts_with("32 bits a channel are not read"));
}
