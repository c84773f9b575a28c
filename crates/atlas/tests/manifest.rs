//! Reading and writing manifests.

use marquetry_atlas::{Atlas, Error, Piece, Rect};

const V1: &str = include_str!("fixtures/v1.json");

#[test]
fn version_1_opens_whole() {
    let atlas = Atlas::from_json(V1.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(atlas.to_json()).unwrap(), V1);
    assert_eq!(atlas.animation("fox/run").unwrap().frames[0].boxes[0].rect, Rect::new(4.0, 2.0, 18.0, 9.0));
}

#[test]
fn unknown_fields_and_a_windows_editor_change_nothing() {
    let edited = format!("\u{FEFF}{}", V1.replace('\n', "\r\n").replace("\"name\"", "\"later\":[{}],\"name\""));
    assert_eq!(Atlas::from_json(edited.as_bytes()).unwrap(), Atlas::from_json(V1.as_bytes()).unwrap());
}

#[test]
fn other_files_and_versions_are_told_apart() {
    assert!(matches!(Atlas::from_json(br#"{"frames": {}}"#), Err(Error::NotAnAtlas)));
    assert!(matches!(
        Atlas::from_json(br#"{"format": "marquetry", "version": 2, "pages": 1}"#),
        Err(Error::Version(2))
    ));
    assert!(matches!(Atlas::from_json(&V1.as_bytes()[..200]), Err(Error::Syntax(_))));
}

#[test]
fn contradictions_are_refused() {
    for (right, wrong) in [
        ("\"page\":0", "\"page\":1"),
        ("[10,20,40,30]", "[100,20,40,30]"),
        ("[8,4,30,40]", "[8,4,0,40]"),
        ("[8,4,30,40]", "[-8,4,30,40]"),
        ("[[0,1,2]]", "[[0,1,3]]"),
        ("\"left\":1", "\"left\":14"),
        ("\"top\":2", "\"top\":4294967295"),
        ("\"nothing\"", "\"panel\""),
        ("\"sprite\":\"fox/1\"", "\"sprite\":\"fox/2\""),
        ("fox-0.png", "../fox-0.png"),
        ("fox-0.png", "/fox-0.png"),
        ("fox-0.png", "C:fox-0.png"),
        ("fox-0.png", "a\\\\..\\\\..\\\\fox-0.png"),
    ] {
        assert!(
            matches!(Atlas::from_json(V1.replace(right, wrong).as_bytes()), Err(Error::Inconsistent(_))),
            "{wrong}"
        );
    }
}

#[test]
fn a_piece_is_mirrored_first_and_then_turned_clockwise() {
    let top_left_goes_to = |turns: u8, mirrored| {
        let (width, height) = if turns.is_multiple_of(2) { (4.0, 2.0) } else { (2.0, 4.0) };
        let mut piece = Piece::new(0, Rect::new(1.0, 1.0, 4.0, 2.0), Rect::new(10.0, 20.0, width, height));
        (piece.turns, piece.mirrored) = (turns, mirrored);
        piece.texel_at([1.0, 1.0])
    };
    assert_eq!(
        [0, 1, 2, 3].map(|turns| top_left_goes_to(turns, false)),
        [[10., 20.], [12., 20.], [14., 22.], [10., 24.]]
    );
    assert_eq!([0, 1].map(|turns| top_left_goes_to(turns, true)), [[14., 20.], [12., 24.]]);
}

#[test]
fn a_mesh_limits_what_a_piece_covers() {
    let atlas = Atlas::from_json(V1.as_bytes()).unwrap();
    let piece = &atlas.sprite("fox/1").unwrap().pieces[0];
    assert!(piece.covers([5.0, 5.0]));
    assert!(!piece.covers([15.0, 15.0]));
}
