//! Vector art.

use marquetry_pixels::{CLEAR, PngKind, encode_png};

use crate::scratch::{BLUE, RED, Scratch, flat};

fn svg(body: &str) -> String {
    let namespaces = "xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink'";
    format!("<?xml version='1.0'?>\n<svg {namespaces} width='4' height='2' viewBox='0 0 8 4'>\n{body}</svg>")
}

fn data_uri(bytes: &[u8]) -> String {
    bytes.iter().fold("data:image/png,".into(), |uri, byte| format!("{uri}%{byte:02X}"))
}

#[test]
fn it_is_drawn_anew_at_each_scale() {
    let dir = Scratch::new();
    dir.write("art/bar.svg", svg("<rect width='1' height='4' fill='red'/>"));
    dir.run("pack art -o out/a.json --read svg --scales 1,4");
    for (manifest, row) in [("a", &[[255, 0, 0, 128], CLEAR][..]), ("a@4x", &[RED, RED, CLEAR])] {
        dir.run(&format!("verify out/{manifest}.json art"));
        dir.run(&format!("unpack out/{manifest}.json -o {manifest}"));
        assert_eq!(dir.image(&format!("{manifest}/bar.png")).row(1)[..row.len()], *row);
    }
}

#[test]
fn an_embedded_image_is_drawn_and_the_text_encoding_does_not_matter() {
    let image = data_uri(&encode_png(&flat(2, 1, BLUE), PngKind::Plain).unwrap());
    let text = svg(&format!(
        "<!-- é --><image width='8' height='4' xlink:href='{image}'/><g display='none'><text>a</text></g>"
    ));
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{FEFF}\r\n{text}").into_bytes(), text.chars().map(|it| it as u8).collect(), utf16] {
        let dir = Scratch::new();
        dir.write("art/a.svg", bytes);
        dir.pack("--read svg");
        assert_eq!(dir.image("out/atlas-0.png").pixel(2, 2), BLUE);
    }
}

#[test]
fn what_would_be_left_out_of_the_picture_is_an_error() {
    let dir = Scratch::new();
    dir.png("secret.png", &flat(2, 2, RED));
    for (body, cause) in [
        ("<text y='3'><tspan>Play</tspan></text>".into(), "line 3: it has text"),
        ("<foreignObject><p xmlns='http://www.w3.org/1999/xhtml'>Play</p></foreignObject>".into(), "outlines"),
        ("<image width='8' height='4' href='secret.png'/>".into(), "\"secret.png\", and no outside file is read"),
        ("<use xlink:href='parts.svg#star'/>".into(), "parts.svg#star"),
        ("<rect width='4' height='2' style='fill: url(\"parts.svg#wood\")'/>".into(), "parts.svg#wood"),
        (
            "<pattern id='p' patternUnits='userSpaceOnUse' width='6e4' height='6e4'><rect width='1' height='1'/></pattern>\
             <rect width='4' height='2' fill='url(#p)'/>".into(),
            "patterns are beyond the limit",
        ),
        ("<style>@import url(theme.css);</style>".into(), "no outside file"),
        (format!("<image width='8' height='4' href='{}'/>", data_uri(b"\x89PNG\r\n\x1a\nhalf")), "damaged"),
        ("<g>".repeat(200) + &"</g>".repeat(200), "nested beyond"),
        ("<g>".into(), "cannot be read as SVG"),
    ] {
        dir.write("a.svg", svg(&body));
        dir.exits(1, "pack a.svg -o a.json").says(&["a.svg", cause]);
    }
    dir.write("a.svg", svg("").replace("width='4' height='2'", "width='60000' height='60000'"));
    dir.exits(1, "pack a.svg -o a.json").says(&["60000x60000", "limit"]);
}
