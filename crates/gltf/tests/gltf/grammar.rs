//! A clean file is read by the crate's own scanner, and a sloppy one by `serde_json`. The two must agree.

use fastrand::Rng;
use marquetry_gltf::{Error, Model, Transform};
use serde::de::IgnoredAny;

use crate::sample::{avatar_v0, avatar_v1, glb};

/// A model with one node that has these members.
fn with_node(members: &str) -> Result<Model<'static>, Error> {
    Model::from_slice(format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{{members}}}]}}"#).leak().as_bytes())
}

fn describe(json: &str, binary: &[u8]) -> Option<String> {
    let bytes = glb(json.as_bytes(), binary);
    let model = Model::from_slice(&bytes).ok()?;
    let lists = (model.nodes(), model.meshes(), model.materials(), model.animations(), model.skins(), model.vrm());
    Some(format!("{lists:?} {:?}", model.unpack().ok()))
}

#[test]
fn damaged_text_is_refused_or_reads_as_it_does_by_serde_json() {
    let mut random = Rng::with_seed(3);
    let letters: Vec<char> = " \t\n\x0c\x01\"\\,:[]{}019.+-etné".chars().collect();
    let (mut broken, mut read) = (0, 0);
    for sample in [avatar_v0(), avatar_v1()] {
        for whole in [format!("{}", sample.json), format!("{:#}", sample.json)] {
            for _ in 0..1000 {
                let mut text = whole.clone();
                let at = random.usize(1..text.len() - 1);
                let letter = random.choice(&letters).unwrap().to_string();
                text.replace_range(at..at + random.usize(..2), if random.u8(..4) == 0 { "" } else { &letter });

                let clean = describe(&text, &sample.binary);
                if serde_json::from_str::<IgnoredAny>(&text).is_err() {
                    assert_eq!(clean, None, "{text}");
                    broken += 1;
                } else if let Some(sloppy) = describe(&format!("{{\"cameras\":null,{}", &text[1..]), &sample.binary) {
                    assert_eq!(clean, Some(sloppy), "{text}");
                    read += 1;
                }
            }
        }
    }
    assert!(broken > 500 && read > 500, "{broken} were broken and {read} read");
}

#[test]
fn floats_are_the_nearest_to_their_text() {
    let cases = [
        ("-0", -0.),
        ("1E+2", 100.),
        ("0.30000001192092896", 0.3),
        ("1e-60", 0.),
        ("123456789012345678901234567890", 1.234_567_9e29),
        // Just above the middle of two floats. Rounding to 64 bits on the way would give 1.
        ("1.00000005960464477539062500001", 1f32.next_up()),
    ];
    for (text, expected) in cases {
        let model = with_node(&format!(r#""translation": [{text}, 0, 0]"#)).unwrap();
        let Transform::Parts { translation: [x, ..], .. } = model.nodes()[0].transform else { panic!("{text}") };
        assert_eq!(x.to_bits(), f32::to_bits(expected), "{text}");
    }
}

#[test]
fn escapes_are_undone_wherever_they_fall() {
    for start in (0..20).map(|length| "x".repeat(length)) {
        let model = with_node(&format!(r#""n\u0061me": "{start}\"é\\\ud83d\ude00""#)).unwrap();
        assert_eq!(model.nodes()[0].name, Some(format!("{start}\"é\\😀")));
    }
}

#[test]
fn broken_values_are_refused_whether_they_are_needed_or_not() {
    let values = [
        "01", "1.", ".5", "+1", "-", "1e", "tru", "nulll", "[1,]", "[,1]", "[1 2]", "[1}", "{1:1}", "\"\\x\"", "\"\t\"",
    ];
    for value in values {
        for member in
            [format!(r#""extras": {value}"#), format!(r#""weights": [{value}]"#), format!(r#""mesh": {value}"#)]
        {
            assert!(matches!(with_node(&member), Err(Error::Damaged(_))), "{member}");
        }
    }
    assert!(Model::from_slice(br#"{"asset": {"version": "2.0"}} {}"#).is_err());
}

#[test]
fn deep_extras_need_no_stack() {
    with_node(&format!(r#""extras": {}{}"#, "[".repeat(200_000), "]".repeat(200_000))).unwrap();
}
