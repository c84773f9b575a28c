//! Diced sprites in block formats and with mip levels, which have to filter as one picture would.

use marquetry_atlas::{Atlas, Sprite};
use marquetry_pixels::{BlockTexture, CLEAR, Image, Ktx2Options, Rect, TextureFile, premultiplied};

use crate::scratch::{Scratch, flat, noise, on_canvas};

const SEAMLESS: [&str; 8] = ["bc1", "bc3", "bc7", "etc2", "astc-4x4", "astc-6x6", "astc-8x8", "uastc"];

/// A figure with a soft outline, a flat middle and noisy shading, cut off by two edges of its canvas.
fn body(width: u32, height: u32, seed: u64) -> Image {
    let grain = noise(width, height, seed);
    Image::from_fn(width, height, |x, y| {
        let (outside, [r, g, b, _]) = ((x.pow(2) + (height - y).pow(2)).isqrt() + 9, grain.pixel(x, y));
        match (60 * width.saturating_sub(outside)).min(255) as u8 {
            0 => CLEAR,
            alpha if x < width / 2 && y > height / 2 => [77, 140, 201, alpha],
            alpha => [r / 4 + x as u8 / 2, g / 4 + y as u8 / 2, b, alpha],
        }
    })
}

/// Variants that differ in a face, of which the last is moved by no whole block.
fn with_variants(width: u32, height: u32) -> Scratch {
    let dir = Scratch::new();
    for variant in 0..4 {
        let (mut image, face) = (body(width, height, 9), noise(17, 11, variant));
        image.copy_from(width / 2 + 1, height / 2 - 2, &face, face.rect());
        let image = if variant < 3 { image } else { on_canvas(&image, [7, 5], [width + 11, height + 9]) };
        dir.png(&format!("art/{variant}x.png"), &image);
    }
    dir
}

fn bilinear(image: &Image, point: [f32; 2]) -> [f32; 4] {
    let [x, y] = [(point[0], image.width()), (point[1], image.height())]
        .map(|(at, side)| (at - 0.5).clamp(0.0, side as f32 - 1.0));
    let taps = [(0, 1.0 - x.fract()), (1, x.fract())].map(|(dx, across)| {
        [(0, 1.0 - y.fract()), (1, y.fract())]
            .map(|(dy, down)| (image.pixel(x as u32 + dx, y as u32 + dy), across * down))
    });
    std::array::from_fn(|channel| {
        taps.as_flattened().iter().map(|&(texel, weight)| f32::from(premultiplied(texel)[channel]) * weight).sum()
    })
}

/// The most that the sprite, drawn from its page, differs from the picture that `unpack` made of it.
fn largest_seam(sprite: &Sprite, page: &Image, unpacked: &Image) -> f32 {
    let points = (0..3 * sprite.size[1])
        .flat_map(|y| (0..3 * sprite.size[0]).map(move |x| [x, y].map(|at| (at as f32 + 0.3) / 3.0)));
    let seams = points.flat_map(|point| {
        let piece = sprite.pieces.iter().find(|piece| piece.covers(point));
        let drawn = piece.map_or([0.0; 4], |piece| bilinear(page, piece.texel_at(point)));
        drawn.into_iter().zip(bilinear(unpacked, point)).map(|(drawn, whole)| (drawn - whole).abs())
    });
    seams.fold(0.0, f32::max)
}

fn texels(atlas: &Atlas) -> u32 {
    atlas.pages.iter().map(|page| page.size[0] * page.size[1]).sum()
}

#[test]
fn a_diced_sprite_filters_as_its_unpacked_picture_does() {
    let dir = with_variants(101, 87);
    for kind in SEAMLESS {
        let atlas = dir.pack(&format!("--mode dice --effort fast --texture {kind}"));
        assert!(texels(&atlas) < 5 * 101 * 87 / 2, "{kind} shares too little: {:?}", atlas.pages[0].size);
        dir.run("unpack out/atlas.json -o back");
        let page = TextureFile::parse(&dir.read("out/atlas-0.ktx2")).unwrap().decode(0).unwrap();
        for sprite in &atlas.sprites {
            let seam = largest_seam(sprite, &page, &dir.image(&format!("back/{}.png", sprite.name)));
            assert!(seam < 0.01, "{kind}: {} by {seam}", sprite.name);
        }
    }
}

#[test]
fn any_settings_verify_without_seams_in_any_level() {
    let mut rng = fastrand::Rng::with_seed(4);
    let settings = [
        "",
        "--block 20",
        "--max-size 96",
        "--premultiply",
        "--no-bleed",
        "--quads 6",
        "--extrude 5",
        "--no-trim",
        "--stable",
        "--tolerance 9",
    ];
    for (round, flags) in settings.iter().cycle().take(20).enumerate() {
        let (width, height) = (rng.u32(40..130), rng.u32(30..130));
        let dir = with_variants(width, height);
        dir.png("art/0x_n.png", &body(width, height, 3));
        dir.png("art/dot.png", &noise(rng.u32(1..4), rng.u32(1..4), 0));
        dir.png(
            "art/flat.png",
            &flat(rng.u32(1..60), rng.u32(1..60), [rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(1..)]),
        );
        let kind = ["png", "bc7,astc-6x6"].iter().chain(&SEAMLESS).nth((round + round / 10 * 3) % 10).unwrap();
        let mips = rng.u8(..if kind.contains(['6', '8']) { 2 } else { 3 });
        let command = format!("--mode dice --effort fast --map normal=_n --texture {kind} --mips {mips} {flags}");
        for _ in 0..1 + usize::from(*flags == "--stable") {
            dir.pack(&command);
        }
        let unchecked = dir.run("verify out/atlas.json art --json").json()["unchecked"].to_string();
        assert!(!unchecked.contains("seams"), "{command}");
    }
}

#[test]
fn a_diced_sprite_keeps_to_its_quads() {
    let dir = with_variants(150, 150);
    for quads in [6, 12, 40] {
        let atlas = dir.pack(&format!("--mode dice --texture bc3 --quads {quads}"));
        assert!(atlas.sprites.iter().map(|sprite| sprite.pieces.len()).sum::<usize>() <= 4 * quads, "{quads}");
    }
}

#[test]
fn verify_finds_a_seam_in_any_level() {
    let dir = with_variants(150, 150);
    let atlas = dir.pack("--mode dice --texture bc3 --mips 1 --block 32");
    let right = BlockTexture::parse(&dir.read("out/atlas-0.ktx2")).unwrap();
    let is_noisy = |piece: &&marquetry_atlas::Piece| {
        Rect::new(20, 40, 40, 30).contains(piece.canvas.x as u32, piece.canvas.y as u32)
    };
    let corner = atlas.sprites[0].pieces.iter().find(is_noisy).unwrap().texels;
    for (level, finding) in
        [(0, "along seams between its pieces, first"), (1, "along seams between its pieces in mip level 1")]
    {
        // One of the copies of the block at a piece's corner gets a little more blue, well within the encoder's error.
        let mut texture = right.clone();
        let [column, row, across] =
            [corner.x as u32, corner.y as u32, texture.width].map(|at| (at >> level) as usize / 4);
        [8, 10].into_iter().for_each(|end| texture.levels[level][16 * (row * across + column) + end] ^= 1);
        dir.write("out/atlas-0.ktx2", texture.to_ktx2(Ktx2Options::default()).unwrap());
        dir.exits(1, "verify out/atlas.json art").says(&[finding]);
    }
}

#[test]
fn accepted_seams_are_named_as_unchecked() {
    let dir = with_variants(60, 60);
    dir.pack("--mode dice --texture etc1s --allow-seams");
    dir.run("verify out/atlas.json art").says(&["not checked", "seams between pieces"]);
}
