//! Tilemaps, their flips and their tilesets.

use crate::build::*;

/// Opaque colours that are told apart by a number, with 0 for none.
fn shades<const N: usize>(numbers: [u8; N]) -> [Rgba; N] {
    numbers.map(|number| if number == 0 { CLEAR } else { [number, 0, 0, 255] })
}

#[test]
fn a_tile_is_transposed_before_it_is_mirrored() {
    for (flips, expected) in [
        (0, [1, 2, 3, 4]),
        (X_FLIP, [2, 1, 4, 3]),
        (Y_FLIP, [3, 4, 1, 2]),
        (X_FLIP | Y_FLIP, [4, 3, 2, 1]),
        (DIAGONAL_FLIP, [1, 3, 2, 4]),
        (DIAGONAL_FLIP | X_FLIP, [3, 1, 4, 2]),
        (DIAGONAL_FLIP | Y_FLIP, [2, 4, 1, 3]),
        (DIAGONAL_FLIP | X_FLIP | Y_FLIP, [4, 2, 3, 1]),
    ] {
        let chunks = [tileset([2, 2], &shades([1, 2, 3, 4])), TILEMAP.chunk(), cel(0).tiles(1, &[1 | flips])];
        assert_eq!(Sprite::new(2, 2).frame(chunks).picture(0), shades(expected), "flips {flips:#x}");
    }
}

#[test]
fn a_transposed_oblong_tile_erases_the_rest_of_its_cell() {
    for (size @ [width, height], flips, expected) in [
        ([3, 2], 0, [1, 4, 0, 2, 5, 0]),
        ([3, 2], X_FLIP, [0, 4, 1, 0, 5, 2]),
        ([2, 3], 0, [1, 3, 2, 4, 0, 0]),
        ([2, 3], Y_FLIP, [0, 0, 2, 4, 1, 3]),
    ] {
        let sprite = Sprite::new(width, height)
            .frame([tileset(size, &shades([1, 2, 3, 4, 5, 6])), IMAGE.chunk(), TILEMAP.chunk()])
            .frame([cel(0).image(width, &[BLUE; 6]), cel(1).tiles(1, &[1 | DIAGONAL_FLIP | flips])]);
        assert_eq!(sprite.picture(1), shades(expected));
    }
}

#[test]
fn cells_are_counted_from_the_cel_and_unknown_tiles_draw_nothing() {
    let map = Cel { at: [-1, 0], ..cel(0) }.tiles(2, &[1, 0, 2, 1]);
    let sprite = Sprite::new(2, 2).frame([TILEMAP.chunk(), map, tileset([2, 1], &shades([1, 2]))]);
    assert_eq!(sprite.picture(0), shades([2, 0, 0, 1]));
    let whole = sprite.parse().cel_pixels(0, 0).unwrap().unwrap();
    assert_eq!((whole.width, &whole.rgba[..]), (4, shades([1, 2, 0, 0, 0, 0, 1, 2]).as_flattened()));
}

#[test]
fn in_early_files_tile_0_is_real() {
    let stream = zlib(&RED);
    let tileset = tileset_with(2, 1, [1, 1], bytes![stream.len() as u32, stream]);
    let sprite = Sprite::new(2, 1).frame([tileset, TILEMAP.chunk(), cel(0).tiles(2, &[u32::MAX, 0])]);
    assert_eq!(sprite.picture(0), [CLEAR, RED]);
}

#[test]
fn the_cel_gives_the_size_and_masks_of_its_entries() {
    let map = bytes![[1_u16, 1, 16], [0xFF00_u32, 1, 2, 4], pad(10), zlib(&bytes![0x0101_u16])];
    let chunks = [tileset([2, 1], &[RED, GREEN]), TILEMAP.chunk(), cel(0).body(3, map)];
    assert_eq!(Sprite::new(2, 1).frame(chunks).picture(0), [GREEN, RED]);
}

#[test]
fn an_external_tileset_is_an_error_only_when_it_is_needed() {
    let external = tileset_with(5, 2, [1, 1], pad(8));
    let document = Sprite::new(1, 1).frame([external, TILEMAP.chunk(), cel(0).tiles(1, &[1])]).parse();
    assert!(document.compose(0, |_| false).is_ok());
    assert!(document.cel_pixels(0, 0).is_err());
    assert_eq!(
        document.compose(0, |_| true).unwrap_err().to_string(),
        "frame 0, tileset chunk at byte 144: the tiles of tileset \"walls\" are not in this file; \
         embed the tileset, or leave out the layers that use it"
    );
}
