//! Grey and indexed pixels, and the three kinds of palette.

use crate::build::*;

fn indexed(width: u16, transparent_index: u8) -> Sprite {
    Sprite { depth: 8, transparent_index, ..Sprite::new(width, 1) }
}

#[test]
fn grey_pixels_keep_their_alpha() {
    let sprite = Sprite { depth: 16, ..Sprite::new(1, 1) }.frame([IMAGE.chunk(), cel(0).raw([1, 1], &[90, 200])]);
    assert_eq!(sprite.picture(0), [[90, 90, 90, 200]]);
}

#[test]
fn the_transparent_index_and_indices_beyond_the_palette_draw_nothing() {
    let chunks = [palette(3, 0, &[RED, GREEN, [1, 2, 3, 4]]), IMAGE.chunk(), cel(0).raw([4, 1], &[0, 1, 2, 3])];
    assert_eq!(indexed(4, 1).frame(chunks).picture(0), [RED, CLEAR, [1, 2, 3, 4], CLEAR]);
}

#[test]
fn on_a_chosen_background_the_transparent_index_is_a_colour() {
    let sprite = indexed(3, 1).frame([palette(2, 0, &[RED, GREEN]), BACKGROUND.chunk(), cel(0).raw([2, 1], &[0, 1])]);
    assert_eq!(sprite.picture(0), [RED, GREEN, GREEN]);
    let document = sprite.parse();
    assert_eq!(document.cel_pixels(0, 0).unwrap().unwrap().rgba, [RED, GREEN].as_flattened());
    assert_eq!(document.compose(0, |_| false).unwrap().rgba, pad(12));
}

#[test]
fn a_palette_edit_holds_from_its_frame_on_even_for_links() {
    let sprite = indexed(2, 9)
        .frame([palette(300, 0, &[RED; 300]), IMAGE.chunk(), cel(0).raw([2, 1], &[0, 255])])
        .frame([cel(0).link(0), palette(300, 255, &[BLUE, GREEN])])
        .frame([cel(0).link(0)]);
    assert_eq!([0, 1, 2].map(|frame| sprite.picture(frame)), [[RED, RED], [RED, BLUE], [RED, BLUE]]);
}

fn first_colors(palettes: &[Chunk]) -> Vec<Rgba> {
    indexed(2, 0).frame([palettes, &[IMAGE.chunk(), cel(0).raw([2, 1], &[1, 2])]].concat()).picture(0)
}

#[test]
fn compact_runs_start_at_the_total_of_the_skips() {
    let runs = bytes![2_u16, [1_u8, 2, 255, 0, 0, 0, 255, 0], [1_u8, 1, 0, 0, 255]];
    assert_eq!(first_colors(&[chunk(0x0004, runs)]), [RED, BLUE]);
}

#[test]
fn six_bit_palettes_are_widened_under_both_numbers() {
    for kind in [0x0011, 11] {
        let run = bytes![1_u16, [1_u8, 2, 63, 0, 0, 32, 16, 1]];
        assert_eq!(first_colors(&[chunk(kind, run)]), [RED, [130, 65, 4, 255]]);
    }
}

#[test]
fn a_full_palette_silences_compact_ones() {
    let compact = chunk(0x0004, bytes![1_u16, [0_u8, 0], pad(768)]);
    assert_eq!(first_colors(&[palette(3, 1, &[RED, GREEN]), compact]), [RED, GREEN]);
}
