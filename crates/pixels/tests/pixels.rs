//! Images, and the files that hold them.

use std::io::Cursor;

use fastrand::Rng;
use image::{DynamicImage, ImageFormat, RgbaImage};
use marquetry_pixels::{CLEAR, Canvas, DecodeError, Format, Image, PngKind, Rect, decode, encode_png, is_marked};

const RED: [u8; 4] = [255, 0, 0, 255];

/// Noise in which one pixel of `rarity` is visible. The others hide a colour.
fn sparse(rng: &mut Rng, width: u32, height: u32, rarity: u32) -> Image {
    Image::from_fn(width, height, |_, _| {
        [rng.u8(..), rng.u8(..), 7, if rng.u32(..rarity) == 0 { rng.u8(1..) } else { 0 }]
    })
}

fn file(image: &Image, format: ImageFormat) -> Vec<u8> {
    let image = DynamicImage::from(RgbaImage::from_raw(image.width(), image.height(), image.bytes().to_vec()).unwrap());
    let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn canvases(bytes: &[u8]) -> Result<Vec<Canvas>, DecodeError> {
    decode(bytes)?.map(|frame| Ok(frame?.canvas)).collect()
}

fn files_of_every_format() -> [(Format, Vec<u8>); 6] {
    let image = Image::from_fn(19, 13, |x, y| [x as u8 * 12, y as u8 * 16, 90, 255]);
    [
        (Format::Png, ImageFormat::Png),
        (Format::Jpeg, ImageFormat::Jpeg),
        (Format::WebP, ImageFormat::WebP),
        (Format::Gif, ImageFormat::Gif),
        (Format::Bmp, ImageFormat::Bmp),
        (Format::Tga, ImageFormat::Tga),
    ]
    .map(|(ours, theirs)| (ours, file(&image, theirs)))
}

#[test]
fn a_canvas_keeps_every_visible_pixel_and_no_margin() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (width, height, rarity) = (rng.u32(1..70), rng.u32(1..20), rng.u32(1..200));
        let image = sparse(&mut rng, width, height, rarity);
        let canvas = Canvas::from_image(&image);
        let mut bounds = Rect::default();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let visible = image.pixel(x, y)[3] > 0;
            assert_eq!(canvas.pixel(x, y), if visible { image.pixel(x, y) } else { CLEAR });
            bounds = bounds.union(Rect::new(x, y, visible.into(), 1));
        }
        assert_eq!(canvas.bounds(), bounds);
    }
}

#[test]
fn turning_is_clockwise() {
    let image = Image::from_fn(3, 2, |x, y| if (x, y) == (0, 0) { RED } else { CLEAR });
    assert_eq!(image.turned(1).pixel(1, 0), RED);
    assert_eq!(image.turned(2).pixel(2, 1), RED);
    assert_eq!(image.turned(3).pixel(0, 2), RED);
    assert_eq!(image.mirrored().pixel(2, 0), RED);
}

#[test]
fn bleeding_colours_exactly_the_pixels_within_reach() {
    for centre in [0, 62, 63, 64, 129] {
        let mut image = Image::from_fn(130, 7, |x, y| if (x, y) == (centre, 1) { RED } else { CLEAR });
        image.bleed(2);
        let expected = Image::from_fn(130, 7, |x, y| match x.abs_diff(centre).max(y.abs_diff(1)) {
            0 => RED,
            1 | 2 => [255, 0, 0, 0],
            _ => CLEAR,
        });
        assert_eq!(image, expected, "round column {centre}");
    }
}

#[test]
fn another_decoder_reads_our_png_across_bands() {
    let mut rng = Rng::with_seed(2);
    let smooth = Image::from_fn(700, 500, |x, y| [(x * x / 97 + y) as u8, (x * 7 + y) as u8, (x ^ 85) as u8, 200]);
    for image in [sparse(&mut rng, 1, 1, 1), sparse(&mut rng, 600, 600, 1), smooth] {
        let bytes = encode_png(&image, PngKind::Marked).unwrap();
        assert!(image::load_from_memory(&bytes).unwrap().as_bytes() == image.bytes());
        assert!(is_marked(&bytes[..64]));
        assert!(!is_marked(&encode_png(&image, PngKind::Plain).unwrap()));
    }
    assert!(encode_png(&Image::new(0, 4), PngKind::Plain).is_err());
}

#[test]
fn formats_are_told_by_content() {
    for (format, bytes) in files_of_every_format() {
        assert_eq!(Format::of(&bytes[..32]), Some(format));
        let [r, g, b, a] = canvases(&bytes).unwrap()[0].pixel(10, 2);
        assert!(r.abs_diff(120) < 8 && g.abs_diff(32) < 8 && b.abs_diff(90) < 8 && a == 255, "{format}");
    }
    assert_eq!(Format::of(b"BMFont settings for the title screen"), None);
}

#[test]
fn a_truncated_file_is_never_misread() {
    for (format, bytes) in files_of_every_format() {
        let whole = canvases(&bytes).unwrap();
        for length in 0..bytes.len() {
            assert!(canvases(&bytes[..length]).ok().is_none_or(|read| read == whole), "{format} cut at {length}");
        }
    }
}

#[test]
fn damage_gives_errors_and_no_panic() {
    let mut rng = Rng::with_seed(3);
    for (format, bytes) in files_of_every_format() {
        let refused = (0..200).filter(|_| {
            let mut damaged = bytes.clone();
            damaged[rng.usize(..bytes.len().min(100))] ^= 1 << rng.u8(..8);
            canvases(&damaged).is_err()
        });
        assert!(refused.count() > 0, "{format}");
    }
}

#[test]
fn an_enormous_header_is_refused_before_any_pixel_is_read() {
    let mut bytes = Vec::new();
    drop(png::Encoder::new(&mut bytes, 60_000, 50_000).write_header().unwrap());
    assert!(matches!(decode(&bytes), Err(DecodeError::TooLarge(60_000, 50_000))));
}

#[test]
fn a_jpeg_stands_as_its_exif_data_says() {
    let mut bytes = file(&Image::new(16, 8), ImageFormat::Jpeg);
    let turned_clockwise =
        b"\xFF\xE1\x00\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    bytes.splice(2..2, *turned_clockwise);
    assert_eq!(canvases(&bytes).unwrap()[0].rect(), Rect::new(0, 0, 8, 16));
}

#[test]
fn an_animated_png_gives_its_frames() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(2, 3).unwrap();
    encoder.set_frame_delay(1, 20).unwrap();
    let mut writer = encoder.write_header().unwrap();
    [RED, [0, 9, 0, 255]].iter().for_each(|pixel| writer.write_image_data(pixel).unwrap());
    writer.finish().unwrap();

    let frames = decode(&bytes).unwrap();
    assert_eq!(frames.repeat(), 3);
    let read: Vec<_> = frames.flatten().map(|frame| (frame.canvas.pixel(0, 0), frame.ms)).collect();
    assert_eq!(read, [(RED, 50), ([0, 9, 0, 255], 50)]);
}

#[test]
fn the_spare_bits_of_a_tga_are_not_guessed_wrongly() {
    let tga = |depth, alpha_bits, pixel: &[u8]| {
        [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, depth, alpha_bits], pixel].concat()
    };
    assert_eq!(canvases(&tga(32, 0, &[0, 0, 255, 0])).unwrap()[0].pixel(0, 0), RED);
    assert_eq!(canvases(&tga(32, 8, &[0, 0, 255, 0])).unwrap()[0].pixel(0, 0), CLEAR);
    assert_eq!(canvases(&tga(16, 1, &[0, 0x7C])).unwrap()[0].pixel(0, 0), RED);
}

#[test]
fn a_canvas_is_the_same_whether_its_image_is_copied_or_taken() {
    let mut rng = Rng::with_seed(0);
    for rarity in [1, 2, 50] {
        let hiding = sparse(&mut rng, 9, 7, rarity);
        for image in [Canvas::from_image(&hiding).visible().clone(), hiding, Image::new(2, 2)] {
            for corner in [[3, 4], [15, 15]] {
                let copied = Canvas::with_image_at([16, 16], corner, &image);
                assert_eq!(Canvas::with_visible_at([16, 16], corner, image.clone()), copied);
            }
        }
    }
}
