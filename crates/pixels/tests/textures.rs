//! Block formats, palettes and mip levels.
#![cfg(feature = "compress")]

use marquetry_pixels::{
    BlockFormat::{self, *},
    BlockTexture, CLEAR, Content, Image, PngKind, decode_still, encode_png, encode_png8, encode_webp, is_lossy,
    is_marked, shrink_png,
};

const FORMATS: [BlockFormat; 6] = [Bc1, Bc3, Bc5, Bc7, Etc2Rgba, EacRg];

/// Gradients with a hard edge across them, on clear ground.
fn disc() -> Image {
    Image::from_fn(38, 30, |x, y| match (x.abs_diff(19).pow(2) + y.abs_diff(15).pow(2), x > y) {
        (170.., _) => [200, 90, 40, 0],
        (_, true) => [6 * x as u8, 8 * y as u8, 40, 255],
        (_, false) => [30, 60 + x as u8, 250 - 3 * y as u8, 255],
    })
}

fn compressed(format: BlockFormat, image: &Image) -> BlockTexture {
    let levels = [image.clone(), image.halved(Content::Color)];
    BlockTexture::compress(format, !format.has_two_channels(), &levels).unwrap()
}

fn decoded(file: &[u8]) -> Image {
    let image = image::load_from_memory(file).unwrap().into_rgba8();
    assert!(decode_still(file).is_ok());
    Image::from_bytes(image.width(), image.height(), image.into_raw()).unwrap()
}

#[test]
fn every_format_comes_back_close() {
    let image = disc();
    for format in FORMATS {
        let back = compressed(format, &image).decode(0).unwrap();
        let pairs = || image.pixels().iter().zip(back.pixels());
        let channels = if format.has_two_channels() { 2 } else { 3 };
        let misses =
            pairs().filter(|(ours, _)| ours[3] > 0).flat_map(|(a, b)| (0..channels).map(|c| a[c].abs_diff(b[c])));
        let misses: Vec<u32> = misses.map(u32::from).collect();
        assert!(misses.iter().sum::<u32>() < 8 * misses.len() as u32, "{format:?}");
        let slack = if format == Bc7 { 24 } else { 0 };
        assert!(channels == 2 || pairs().all(|(a, b)| a[3].abs_diff(b[3]) <= slack), "{format:?}");
    }
}

#[test]
fn no_damage_to_a_container_s_head_is_a_panic() {
    let texture = compressed(Bc7, &disc());
    for file in [texture.to_ktx2(false).unwrap(), texture.to_dds(false).unwrap()] {
        let damaged = (0..200).flat_map(|at| [0, 0xFF].map(|byte| [&file[..at], &[byte; 4], &file[at + 4..]].concat()));
        let (read, refused): (Vec<_>, Vec<_>) = damaged.map(|file| BlockTexture::parse(&file)).partition(Result::is_ok);
        assert!(!refused.is_empty() && read.iter().flatten().all(|texture| texture.decode(0).is_some()));
    }
}

#[test]
fn etc2_follows_gradients_and_two_colours_of_any_hue() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| [rng.u8(..196), rng.u8(..196), rng.u8(60..), 255]);
        let ramp = Image::from_fn(4, 4, |x, y| [a[0] + 20 * x as u8, a[1] + 20 * y as u8, a[2] - 20 * x as u8, 255]);
        let speckled = Image::from_fn(4, 4, |_, _| if rng.bool() { a } else { b });
        for image in [ramp, speckled] {
            let back = compressed(Etc2Rgba, &image).decode(0).unwrap();
            let worst = image.bytes().iter().zip(back.bytes()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(20), "{a:?} {b:?}: {worst:?}");
        }
    }
}

#[test]
fn clear_blocks_stay_clear() {
    let mut rng = fastrand::Rng::with_seed(2);
    let image = Image::from_fn(32, 32, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 0]);
    for format in [Bc1, Bc3, Bc7, Etc2Rgba] {
        assert!(compressed(format, &image).decode(0).unwrap().pixels().iter().all(|texel| texel[3] == 0), "{format:?}");
    }
}

#[test]
fn containers_give_back_what_went_in_and_refuse_damage() {
    let mut rng = fastrand::Rng::with_seed(3);
    for format in FORMATS {
        let texture = compressed(format, &disc());
        assert_eq!(texture.to_dds(false).is_err(), matches!(format, Etc2Rgba | EacRg));
        for file in [texture.to_ktx2(false), texture.to_dds(false)].into_iter().flatten() {
            assert!(is_marked(&file) && is_lossy(&file) && BlockTexture::is_container(&file[..12]));
            assert_eq!(BlockTexture::parse(&file).unwrap(), texture);
            assert!((0..file.len()).all(|length| BlockTexture::parse(&file[..length]).is_err()));
            for _ in 0..500 {
                let mut damaged = file.clone();
                damaged[rng.usize(..200)] = rng.u8(..);
                damaged[200..].fill_with(|| rng.u8(..));
                if let Ok(texture) = BlockTexture::parse(&damaged) {
                    assert!(texture.decode(texture.levels.len() - 1).is_some());
                }
            }
        }
    }
}

#[test]
fn lossless_files_keep_even_the_colour_under_alpha_0() {
    let image = disc();
    let plain = encode_png(&image, PngKind::Marked).unwrap();
    let shrunk = shrink_png(&plain).unwrap();
    assert!(shrunk.len() < plain.len());
    for file in [shrunk, encode_webp(&image).unwrap()] {
        assert!(is_marked(&file[..64]) && !is_lossy(&file));
        assert_eq!(decoded(&file), image);
    }
}

#[test]
fn a_palette_is_exact_for_few_colours_and_keeps_clear_and_opaque() {
    let few = Image::from_fn(16, 16, |x, y| [x as u8, y as u8, 7, 17 * x as u8]);
    assert_eq!(decoded(&encode_png8(&few, false).unwrap()), few);
    let file = shrink_png(&encode_png8(&disc(), false).unwrap()).unwrap();
    assert!(is_marked(&file[..64]) && is_lossy(&file[..64]));
    for (ours, theirs) in disc().pixels().iter().zip(decoded(&file).pixels()) {
        assert!(ours[3] == theirs[3] && (0..3).all(|c| ours[c].abs_diff(theirs[c]) < 16), "{ours:?} {theirs:?}");
    }
}

#[test]
fn levels_average_light_by_alpha() {
    let halved = |a, b, content| Image::from_fn(2, 2, |x, _| if x == 0 { a } else { b }).halved(content).pixel(0, 0);
    assert_eq!(halved([0, 0, 0, 255], [255; 4], Content::Color), [188, 188, 188, 255]);
    assert_eq!(halved([0, 0, 0, 255], [255; 4], Content::Data), [128, 128, 128, 255]);
    assert_eq!(halved([200, 10, 90, 255], CLEAR, Content::Color), [200, 10, 90, 128]);
    assert_eq!(halved([38, 128, 218, 255], [218, 128, 218, 255], Content::Normal), [128, 128, 255, 255]);
}
