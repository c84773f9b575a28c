//! Block formats, palettes and mip levels.
#![cfg(all(feature = "cpp-encoders", feature = "smallest-png"))]

use marquetry_pixels::{
    BlockFormat::{self, *},
    BlockTexture, CLEAR, Content, Image, Ktx2Options, PngKind, Rect, TextureFile, UastcOptions, decode_still,
    encode_etc1s, encode_jpeg_page, encode_lossy_webp, encode_png, encode_png8, encode_uastc, encode_webp, is_lossy,
    is_marked, shrink_png,
};

const FORMATS: [BlockFormat; 9] = [Bc1, Bc3, Bc5, Bc7, Etc2Rgba, EacRg, Astc4x4, Astc6x6, Astc8x8];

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
        let slack = match format {
            Astc4x4 | Astc6x6 | Astc8x8 => 128,
            Bc7 => 4,
            _ => 0,
        };
        assert!(channels == 2 || pairs().all(|(a, b)| a[3].abs_diff(b[3]) <= slack), "{format:?}");
    }
}

#[test]
fn no_damage_to_a_container_s_head_is_a_panic() {
    let texture = compressed(Bc7, &disc());
    for file in [texture.to_ktx2(Ktx2Options::default()).unwrap(), texture.to_dds(false).unwrap()] {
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
fn clear_stays_clear_and_opaque_is_exact_in_an_opaque_block_and_within_4_in_any_other() {
    let mut rng = fastrand::Rng::with_seed(4);
    let blocks = (0..3000).map(|_| {
        let (base, spread, middle) = (rng.u8(..), 1 << rng.u8(..8), rng.u8(..));
        let alphas = [&[255][..], &[0], &[0, 255], &[255, middle], &[0, middle], &[0, middle, 255, middle / 3, 254]];
        let alphas = rng.choice(alphas).unwrap();
        let level = |rng: &mut fastrand::Rng| base.saturating_add(rng.u8(..=spread));
        Image::from_fn(4, 4, |_, _| {
            [level(&mut rng), 255 - level(&mut rng), level(&mut rng) / 2, alphas[rng.usize(..alphas.len())]]
        })
    });
    for block in blocks {
        let is_even = block.pixels().iter().all(|texel| texel[3] == block.pixel(0, 0)[3]);
        for format in [Bc1, Bc3, Bc7, Etc2Rgba] {
            let back = BlockTexture::compress(format, true, std::slice::from_ref(&block)).unwrap().decode(0).unwrap();
            let mut solid = block.pixels().iter().zip(back.pixels()).filter(|(ours, _)| matches!(ours[3], 0 | 255));
            let slack = |alpha| if is_even || alpha == 0 { 0 } else { 4 };
            let is_kept = |(ours, theirs): (&[u8; 4], &[u8; 4])| ours[3].abs_diff(theirs[3]) <= slack(ours[3]);
            assert!(solid.all(is_kept), "{format:?}: {:?}", block.pixels());
        }
    }
}

/// Seamless dicing rests on these two: it stretches a flat block, and ends a sprite in a clear one.
#[test]
fn a_flat_block_stays_flat_and_a_clear_one_clear_in_any_format() {
    let mut rng = fastrand::Rng::with_seed(5);
    let colors: Vec<[u8; 4]> =
        (0..200).map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(..) | [0, 255][rng.usize(..2)]]).collect();
    let flat = Image::from_fn(24 * 200, 24, |x, _| colors[x as usize / 24]);
    let clear = Image::from_fn(96, 96, |x, y| {
        let [r, g, b, _] = colors[if x < 48 { rng.usize(..200) } else { (x / 3 + y / 5) as usize }];
        [r, g, b, 0]
    });
    let decoded = |image: &Image| {
        let blocks = FORMATS.map(|format| (format.name(), compressed(format, image).decode(0).unwrap()));
        let basis = TextureFile::parse(&uastc(std::slice::from_ref(image))).unwrap().decode(0).unwrap();
        blocks.into_iter().chain([("uastc", basis)])
    };
    for (name, back) in decoded(&flat) {
        assert!((0..24).all(|y| (0..back.width()).all(|x| back.pixel(x, y) == back.pixel(x / 24 * 24, 0))), "{name}");
    }
    for (name, back) in decoded(&clear).filter(|(name, _)| !["bc5", "eac_rg"].contains(name)) {
        assert!(back.pixels().iter().all(|texel| texel[3] == 0), "{name}");
    }
}

fn uastc(levels: &[Image]) -> Vec<u8> {
    let (options, file) =
        (UastcOptions { srgb: true, level: 1, quality: 100 }, Ktx2Options { premultiplied: false, zstd: true });
    encode_uastc(levels, options, file, &|band| band.encode()).unwrap()
}

#[test]
fn basis_comes_back_close_as_pixels_and_as_any_blocks() {
    let opaque = Image::from_fn(38, 30, |x, y| [6 * x as u8, 8 * y as u8, 40, 255]);
    for image in [disc(), opaque] {
        let levels = [image.clone(), image.halved(Content::Color)];
        for file in [uastc(&levels), encode_etc1s(&levels, true, false, 100).unwrap()] {
            assert!(is_marked(&file) && is_lossy(&file));
            let TextureFile::Basis(texture) = TextureFile::parse(&file).unwrap() else { panic!("not Basis") };
            let transcoded = texture.format.targets().map(|format| texture.transcode(format).unwrap());
            for (level, original) in levels.iter().enumerate() {
                for back in transcoded.iter().map(|blocks| blocks.decode(level)).chain([texture.decode(level)]) {
                    let misses = original
                        .bytes()
                        .iter()
                        .zip(back.as_ref().unwrap().bytes())
                        .map(|(a, b)| usize::from(a.abs_diff(*b)));
                    let mean = misses.sum::<usize>() / original.bytes().len();
                    assert!(mean < 14 << level, "{:?} level {level}: {mean}", texture.format);
                }
            }
        }
    }
}

#[test]
fn no_damage_to_a_supercompressed_file_or_to_ktx_1_is_a_panic() {
    let (mut rng, levels) = (fastrand::Rng::with_seed(6), [disc(), disc().halved(Content::Color)]);
    let blocks = compressed(Astc6x6, &disc());
    let zstd = blocks.to_ktx2(Ktx2Options { premultiplied: false, zstd: true }).unwrap();
    assert_eq!(BlockTexture::parse(&zstd).unwrap(), blocks);
    assert_eq!(BlockTexture::parse(&blocks.to_ktx()).unwrap().levels, blocks.levels);
    let plain_uastc = UastcOptions { srgb: true, level: 0, quality: 100 };
    let plain_uastc = encode_uastc(&levels, plain_uastc, Ktx2Options::default(), &|band| band.encode()).unwrap();
    for file in [zstd, blocks.to_ktx(), uastc(&levels), plain_uastc, encode_etc1s(&levels, true, false, 50).unwrap()] {
        let read = |bytes: &[u8]| TextureFile::parse(bytes).and_then(|file| file.decode(0).and(file.decode(1)));
        assert!((0..file.len()).all(|length| read(&file[..length]).is_err()));
        let refused = (0..3000).filter(|_| {
            let mut damaged = file.clone();
            (0..rng.u8(1..4)).for_each(|_| damaged[rng.usize(..file.len())] = rng.u8(..));
            read(&damaged).is_err()
        });
        assert!(refused.count() > 0);
    }
}

#[test]
fn dithering_keeps_a_gradient_s_mean_and_leaves_clear_and_opaque_alone() {
    let image = Image::from_fn(128, 128, |x, y| if x < 8 { CLEAR } else { [2 * x as u8, 2 * y as u8, 0, 255] });
    let [plain, dithered] = [false, true].map(|dither| {
        let back = decoded(&encode_png8(&image, false, dither).unwrap());
        assert!(image.pixels().iter().zip(back.pixels()).all(|(ours, theirs)| ours[3] == theirs[3]));
        let [ours, theirs] = [&image, &back].map(|image| image.halved(Content::Data).halved(Content::Data));
        ours.bytes().iter().zip(theirs.bytes()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    });
    assert!(3 * dithered < 2 * plain, "{dithered} against {plain}");
}

#[test]
fn lossy_webp_has_no_black_beside_an_outline() {
    let image =
        Image::from_fn(64, 48, |x, y| if (16..32).contains(&x) && (8..24).contains(&y) { [250; 4] } else { CLEAR });
    let back = decoded(&encode_lossy_webp(&image, false, 80).unwrap());
    assert!(back.crop(Rect::new(15, 7, 18, 18)).pixels().iter().all(|pixel| pixel[0] > 240));
}

#[test]
fn lossy_images_are_marked_and_webp_keeps_alpha_exact() {
    let (webp, jpeg) = (encode_lossy_webp(&disc(), false, 80).unwrap(), encode_jpeg_page(&disc(), 80).unwrap());
    let opaque = encode_lossy_webp(&decoded(&jpeg), false, 80).unwrap();
    assert!([&webp, &jpeg, &opaque].iter().all(|file| is_marked(&file[..64]) && is_lossy(&file[..64])));
    assert!(disc().pixels().iter().zip(decoded(&webp).pixels()).all(|(ours, theirs)| ours[3] == theirs[3]));
    assert!(decoded(&opaque).pixels().iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn containers_give_back_what_went_in_and_refuse_damage() {
    let mut rng = fastrand::Rng::with_seed(3);
    for format in FORMATS {
        let texture = compressed(format, &disc());
        assert_eq!(texture.to_dds(false).is_err(), !matches!(format, Bc1 | Bc3 | Bc5 | Bc7));
        for file in [texture.to_ktx2(Ktx2Options::default()), texture.to_dds(false)].into_iter().flatten() {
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
    assert_eq!(decoded(&encode_png8(&few, false, false).unwrap()), few);
    let file = shrink_png(&encode_png8(&disc(), false, false).unwrap()).unwrap();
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
