//! Durations, tags, slices and user data.

use marquetry_aseprite::{Direction, Properties, Rect, UserData, Value};

use crate::build::*;

fn said(data: &UserData) -> Option<&str> {
    data.text.as_deref()
}

#[test]
fn a_frame_without_a_duration_takes_the_headers() {
    let document = Sprite { frames: vec![(83, vec![]), (0, vec![])], ..Sprite::new(1, 1) }.parse();
    assert_eq!([0, 1].map(|frame| document.frames()[frame].ms), [83, Sprite::FALLBACK_MS.into()]);
}

#[test]
fn tags_end_with_the_file_and_unknown_directions_are_forward() {
    use Direction::*;
    let chunk = tags(&[([0, 0], 0), ([0, 1], 1), ([1, 1], 2), ([1, 99], 3), ([0, 1], 4)]);
    let document = Sprite::new(1, 1).frame([chunk]).frame([]).parse();
    let read: Vec<_> = document.tags().iter().map(|tag| (tag.frames.clone(), tag.direction)).collect();
    assert_eq!(
        read,
        [(0..=0, Forward), (0..=1, Reverse), (1..=1, PingPong), (1..=1, PingPongReverse), (0..=1, Forward)]
    );
    assert_eq!((&*document.tags()[0].name, document.tags()[0].repeat), ("run", 3));
}

#[test]
fn a_slice_key_holds_until_the_next() {
    let keys = [
        bytes![1_u32, [-1, 2, 8, 9], [1, 1, 6, 7], [4, -5]],
        bytes![5_u32, [0, 0, 3, 3], pad(24)],
        bytes![3_u32, pad(40)],
    ];
    let body = bytes![3_u32, 3_u32, pad(4), "body", keys];
    for chunk in [chunk(0x2022, body.clone()), chunk(0x2021, bytes![1_u32, pad(8), body])] {
        let document = Sprite::new(1, 1).frame([chunk]).parse();
        let slice = &document.slices()[0];
        let widths = [0, 1, 2, 3, 4, 5, 6].map(|frame| slice.key_at(frame).map(|key| key.bounds.width));
        assert_eq!(widths, [None, Some(8), Some(8), None, None, Some(3), Some(3)]);

        let key = slice.key_at(2).unwrap();
        assert_eq!(key.bounds, Rect { x: -1, y: 2, width: 8, height: 9 });
        assert_eq!((key.center, key.pivot), (Some(Rect { x: 1, y: 1, width: 6, height: 7 }), Some([4, -5])));
        assert_eq!(slice.key_at(5).unwrap().center, None);
    }
}

#[test]
fn user_data_goes_to_the_object_before_it() {
    let chunks = [
        vec![palette(1, 0, &[RED]), text("sprite")],
        vec![tileset([1, 1], &[RED]), text("tileset"), text("tile 0"), text("tile 1"), text("surplus")],
        vec![tags(&[([0, 0], 0); 2]), chunk(0x2020, pad(4)), chunk(0x2020, bytes![3_u32, "tag", RED]), text("surplus")],
        vec![IMAGE.chunk(), text("layer")],
        vec![chunk(0x2022, bytes![pad(12), "body"]), text("slice")],
        vec![cel(0).dot(RED), chunk(0x2006, pad(36)), text("cel")],
    ];
    let sprite = Sprite::new(1, 1).frame(chunks.concat()).frame([cel(0).link(0)]);
    let document = sprite.frame([cel(0).link(9), text("lost")]).parse();

    assert_eq!(said(document.user_data()), Some("sprite"));
    let tileset = &document.tilesets()[0];
    assert_eq!(said(&tileset.user_data), Some("tileset"));
    assert_eq!(tileset.tile_user_data.iter().flat_map(said).collect::<Vec<_>>(), ["tile 0", "tile 1"]);
    let labels: Vec<_> = document.tags().iter().map(|tag| (said(&tag.user_data), tag.user_data.color)).collect();
    assert_eq!(labels, [(None, Some(BLUE)), (Some("tag"), Some(RED))]);
    assert_eq!(said(&document.layers()[0].user_data), Some("layer"));
    assert_eq!(said(&document.slices()[0].user_data), Some("slice"));
    assert_eq!([0, 1].map(|frame| said(&document.cel(frame, 0).unwrap().user_data)), [Some("cel"); 2]);
}

#[test]
fn user_data_after_a_link_reaches_the_original() {
    let document =
        Sprite::new(1, 1).frame([IMAGE.chunk(), cel(0).dot(RED)]).frame([cel(0).link(0), text("hit")]).parse();
    assert_eq!(said(&document.cel(0, 0).unwrap().user_data), Some("hit"));
}

#[test]
fn layers_have_uuids_only_if_the_header_says_so() {
    let uuid = |flags| Sprite { flags, ..Sprite::new(1, 1) }.frame([TILEMAP.chunk()]).parse().layers()[0].uuid;
    assert_eq!([1, 5].map(uuid), [None, Some([0xAB; 16])]);
}

#[test]
fn properties_of_every_type_are_read() {
    use Value::*;
    let cases = [
        (bytes![1_u16, 2_u8], Bool(true)),
        (bytes![2_u16, i8::MIN], Integer(i8::MIN.into())),
        (bytes![3_u16, u8::MAX], Integer(u8::MAX.into())),
        (bytes![4_u16, i16::MIN], Integer(i16::MIN.into())),
        (bytes![5_u16, u16::MAX], Integer(u16::MAX.into())),
        (bytes![6_u16, i32::MIN], Integer(i32::MIN.into())),
        (bytes![7_u16, u32::MAX], Integer(u32::MAX.into())),
        (bytes![8_u16, i64::MIN], Integer(i64::MIN.into())),
        (bytes![9_u16, u64::MAX], Integer(u64::MAX.into())),
        (bytes![10_u16, -0x18000], Real(-1.5)),
        (bytes![11_u16, 0.25_f32], Real(0.25)),
        (bytes![12_u16, 0.1_f64], Real(0.1)),
        (bytes![13_u16, "épée"], Text("épée".into())),
        (bytes![14_u16, [1, -2]], Point([1, -2])),
        (bytes![15_u16, [3, 4]], Size([3, 4])),
        (bytes![16_u16, [1, 2, 3, 4]], Rect([1, 2, 3, 4])),
        (bytes![17_u16, 2_u32, 3_u16, [5_u8, 6]], List(vec![Integer(5), Integer(6)])),
        (bytes![17_u16, 2_u32, 0_u16, 1_u16, 0_u8, 3_u16, 7_u8], List(vec![Bool(false), Integer(7)])),
        (bytes![18_u16, 1_u32, "in", 1_u16, 1_u8], Map([("in".into(), Bool(true))].into())),
        (bytes![19_u16, [9_u8; 16]], Uuid([9; 16])),
    ];
    for (stored, value) in cases {
        let document =
            Sprite::new(1, 1).frame([properties(0, &[bytes!["a", stored], bytes!["b", 3_u16, 1_u8]])]).parse();
        assert_eq!(document.user_data().properties, Properties::from([("a".into(), value), ("b".into(), Integer(1))]));
    }
}

#[test]
fn extensions_are_named_and_an_unknown_type_ends_the_properties() {
    let names = chunk(0x2008, bytes![1_u32, pad(8), 4_u32, 2_u8, pad(7), "studio/tool"]);
    let entries = [bytes!["a", 1_u16, 1_u8], bytes!["b", 99_u16, pad(3)], bytes!["c", 1_u16, 1_u8]];
    let document = Sprite::new(1, 1).frame([names, properties(4, &entries), IMAGE.chunk()]).parse();
    assert_eq!(document.user_data().extensions, [("studio/tool".into(), [("a".into(), Value::Bool(true))].into())]);
    assert_eq!(document.layers().len(), 1);
}
