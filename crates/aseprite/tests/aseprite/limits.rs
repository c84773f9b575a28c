//! Small files that ask for too much, and large ones that are merely large.

use std::iter;

use crate::build::*;

#[track_caller]
fn assert_refused(sprite: Sprite, cause: &str) {
    let message = sprite.refusal();
    assert!(message.contains(cause), "{message}");
}

fn repeated(mut sprite: Sprite, count: usize, chunks: &[Chunk]) -> Sprite {
    sprite.frames.extend(iter::repeat_n((100, chunks.to_vec()), count));
    sprite
}

#[test]
fn no_image_may_exceed_the_pixel_limit() {
    Sprite::new(16384, 16384).frame([]).parse();
    assert_refused(Sprite::new(16385, 16384).frame([]), "header at byte 0: 16385x16384 is beyond the limit");
    for chunk in [
        cel(0).body(2, bytes![[u16::MAX; 2], zlib(&[])]),
        cel(0).tiles(1, &[1]),
        tileset_with(6, u32::MAX, [u16::MAX; 2], pad(4)),
    ] {
        let huge_tiles = tileset_with(5, 2, [u16::MAX; 2], pad(8));
        assert_refused(Sprite::new(1, 1).frame([huge_tiles, TILEMAP.chunk(), chunk]), "limit of 268435456 pixels");
    }
}

#[test]
fn a_short_stream_cannot_claim_a_large_image() {
    let claim = cel(0).body(2, bytes![[16384_u16; 2], zlib(&RED)]);
    assert_refused(Sprite::new(1, 1).frame([IMAGE.chunk(), claim]), "cannot hold 1073741824");
}

#[test]
fn the_best_compression_is_not_mistaken_for_a_claim() {
    let blank = cel(0).body(2, bytes![[2048_u16; 2], zlib(&pad(1 << 24))]);
    assert_eq!(Sprite::new(1, 1).frame([IMAGE.chunk(), blank]).picture(0), [CLEAR]);
}

#[test]
fn empty_frames_count_towards_the_limit() {
    repeated(Sprite::new(16384, 16384), 16, &[]).parse();
    assert_refused(repeated(Sprite::new(16384, 16384), 17, &[]), "17 frames of this size");
}

#[test]
fn links_count_towards_the_limit() {
    let large = cel(0).body(2, bytes![[4096_u16; 2], pad(70_000)]);
    let sprite = Sprite::new(1, 1).frame([IMAGE.chunk(), large]);
    repeated(sprite.clone(), 511, &[cel(0).link(0)]).parse();
    assert_refused(repeated(sprite, 512, &[cel(0).link(0)]), "limit of 8589934592 pixels");
}

#[test]
fn a_tileset_too_large_to_keep_counts_for_every_cel() {
    let tileset = tileset_with(6, 1 << 27, [1, 1], bytes![600_000_u32, pad(600_000)]);
    let sprite = Sprite::new(1, 1).frame([tileset, TILEMAP.chunk()]);
    assert_refused(repeated(sprite, 65, &[cel(0).tiles(1, &[1])]), "limit of 8589934592 pixels");
}

#[test]
fn a_padded_stream_that_is_not_kept_counts_for_every_link() {
    let fills_the_store = tileset_with(6, 1 << 26, [1, 1], bytes![300_000_u32, pad(300_000)]);
    let padded = cel(0).body(2, bytes![[1_u16, 1], pad(1 << 20)]);
    let sprite = Sprite::new(1, 1).frame([fills_the_store, IMAGE.chunk(), padded]);
    assert_refused(repeated(sprite, 8192, &[cel(0).link(0)]), "limit of 8589934592 pixels");
}

#[test]
fn the_canvases_of_blending_groups_count_towards_the_limits() {
    let large = Sprite::new(16384, 16384).with_blending_groups();
    let nested = [GROUP, Layer { depth: 1, ..GROUP }, Layer { depth: 2, ..IMAGE }];
    assert_refused(large.clone().frame(nested.map(Layer::chunk)), "the canvases of the groups");
    let many = (0..40).flat_map(|group| [GROUP.chunk(), CHILD.chunk(), cel(2 * group + 1).dot(RED)]);
    assert_refused(large.frame(many), "limit of 8589934592 pixels");
}

#[test]
fn groups_nest_128_deep() {
    let nested = |levels| {
        let groups = (0..levels).map(|depth| Layer { depth, ..GROUP }.chunk());
        let leaf = [Layer { depth: levels, ..IMAGE }.chunk(), cel(levels).dot(RED)];
        Sprite::new(1, 1).with_blending_groups().frame(groups.chain(leaf))
    };
    assert_eq!(nested(128).picture(0), [RED]);
    assert_refused(nested(129), "groups are nested beyond");
}

#[test]
fn properties_nest_128_deep() {
    let nested = |levels| {
        let lists = bytes![17_u16, 1_u32].repeat(levels);
        Sprite::new(1, 1).frame([properties(0, &[bytes!["a", lists, 1_u16, 1_u8]])])
    };
    nested(128).parse();
    assert_refused(nested(129), "properties are nested beyond");
    assert_refused(nested(100_000), "properties are nested beyond");
}

/// Anything that grew with layers times frames, or with links times text, would not finish.
#[test]
fn many_layers_frames_links_and_palettes_cost_no_more_than_their_bytes() {
    let layers = iter::repeat_n(IMAGE.chunk(), 70_000);
    let first = layers.chain([cel(u16::MAX).raw([1, 1], &[1]), text(&"a".repeat(65_535))]);
    let sprite = Sprite { depth: 8, ..Sprite::new(1, 1) }.frame(first);
    let document = repeated(sprite, 65_534, &[palette(u32::MAX, 1, &[RED]), cel(u16::MAX).link(0)]).parse();
    for frame in 1..65_535 {
        assert_eq!(document.compose(frame, |layer| document.is_shown(layer)).unwrap().rgba, RED);
    }
}
