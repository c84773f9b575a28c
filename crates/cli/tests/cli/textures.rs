//! `--texture`, `--container` and `--mips`.

use marquetry_atlas::Alpha;
use marquetry_pixels::{BlockFormat, BlockTexture, CLEAR, Content, Image, Rgba};

use crate::scratch::{BLUE, MODES, RED, Scratch, flat, noise, on_canvas, repository};

const KINDS: [(&str, &str); 16] = [
    ("--texture png8", "png"),
    ("--texture webp", "webp"),
    ("--texture bc1", "ktx2"),
    ("--texture bc3 --container dds", "dds"),
    ("--texture bc7 --mips 2", "ktx2"),
    ("--texture bc7 --container dds --premultiply", "dds"),
    ("--texture etc2 --mips 1", "ktx2"),
    ("--smallest-png", "png"),
    ("--texture bc3 --zstd --mips 1", "ktx2"),
    ("--texture etc2 --container ktx --mips 1", "ktx"),
    ("--texture astc-4x4 --premultiply", "ktx2"),
    ("--texture astc-6x6 --mips 1 --zstd", "ktx2"),
    ("--texture astc-8x8 --container ktx", "ktx"),
    ("--texture uastc --mips 1", "ktx2"),
    ("--texture uastc --no-zstd", "ktx2"),
    ("--texture bc1 --mips 1", "ktx2"),
];

/// The kinds that dicing takes only with `--allow-seams`.
const WITH_SEAMS: [(&str, &str); 4] = [
    ("--texture etc1s --mips 1", "ktx2"),
    ("--texture uastc --quality 50", "ktx2"),
    ("--texture webp --quality 90", "webp"),
    ("--texture png8 --dither", "png"),
];

fn disc(side: u32, color: impl Fn(u32, u32) -> Rgba) -> Image {
    let is_inside = |x: u32, y: u32| (2 * x).abs_diff(side).pow(2) + (2 * y).abs_diff(side).pow(2) < (side - 2).pow(2);
    Image::from_fn(side, side, |x, y| if is_inside(x, y) { color(x, y) } else { CLEAR })
}

fn shaded(side: u32) -> Image {
    disc(side, |x, y| [4 * x as u8, 3 * y as u8, side as u8, 255])
}

fn with_art() -> Scratch {
    let dir = Scratch::new();
    for side in [13, 22, 41] {
        dir.png(&format!("art/disc{side}x.png"), &shaded(side));
    }
    dir
}

fn texture(dir: &Scratch, file: &str) -> BlockTexture {
    BlockTexture::parse(&dir.read(file)).unwrap()
}

#[test]
fn every_kind_verifies_in_every_mode_and_replaces_the_one_before() {
    let dir = with_art();
    for mode in MODES {
        for kind @ (flags, extension) in KINDS.into_iter().chain(WITH_SEAMS) {
            let mut command = format!("pack art -o art/atlas.json --effort fast --mode {mode} {flags}");
            if mode == "dice" && WITH_SEAMS.contains(&kind) {
                dir.exits(2, &command).says(&["show seams", "--allow-seams"]);
                command += " --allow-seams";
            }
            dir.run(&command);
            let pages: Vec<_> = dir.files("art").into_keys().filter(|name| name.starts_with("atlas-")).collect();
            assert_eq!(pages, [format!("atlas-0.{extension}")]);
            let verdict = dir.run("verify art/atlas.json art --json").json();
            assert_eq!(verdict["sprites"], 3);
            match verdict["psnr"]["color"].as_f64() {
                Some(psnr) => assert!(psnr > 30.0, "{mode} {flags}: {psnr}"),
                None => assert_eq!(verdict["largest_error"], 0, "{mode} {flags}"),
            }
            // To another atlas, too, these pages are no sprites.
            assert_eq!(dir.run("pack art -o other.marq --effort fast --json").json()["sprites"], 3);
        }
    }
}

#[test]
fn another_format_s_pages_of_any_kind_are_removed_and_a_stranger_s_are_kept() {
    let dir = with_art();
    dir.run("pack art -o out/a.json --format json-hash --texture bc7 --max-size 44");
    dir.run("verify out/a.json art").says(&["PSNR"]);
    dir.run("pack art -o out/a.json --format cocos --texture webp --max-size 44");
    dir.run("pack art -o out/a.json --format cocos");
    assert!(dir.files("out").keys().all(|name| !name.ends_with(".ktx2") && !name.ends_with(".webp")));

    dir.write("out/b-0.dds", b"DDS \x7C\0\0\0 of an artist");
    dir.exits(1, "pack art -o out/b.json --texture bc1 --container dds").says(&["b-0.dds", "is in the way"]);
}

#[test]
fn verify_of_lossy_pages_sees_a_changed_source_and_a_damaged_page() {
    let dir = with_art();
    dir.pack("--texture bc7");
    let mut repainted = shaded(22);
    repainted.row_mut(11)[11][0] ^= 1;
    dir.png("art/disc22x.png", &repainted);
    let run = dir.exits(1, "verify out/atlas.json art --json");
    assert_eq!(run.says(&["disc22x: has changed"]).json()["mismatches"].as_array().unwrap().len(), 1);

    for format in ["marquetry", "json-hash"] {
        dir.run(&format!("pack art -o out/atlas.json --texture bc7 --format {format}"));
        dir.run("verify out/atlas.json art");
        let mut page = dir.read("out/atlas-0.ktx2");
        let half = page.len() / 2;
        page[half..].fill(0);
        dir.write("out/atlas-0.ktx2", &page);
        dir.exits(1, "verify out/atlas.json art").says(&["disc41x: "]);
        dir.write("out/atlas-0.ktx2", &page[..half]);
        dir.exits(1, "verify out/atlas.json art").says(&["atlas-0.ktx2", "cannot be read"]);
    }
}

/// Sprites are red or blue, so any texel that bilinear filtering reads for one must have nothing of the other.
#[test]
fn no_block_and_no_mip_level_mixes_two_sprites() {
    let dir = Scratch::new();
    for side in 9..33 {
        let (name, color) = if side % 2 == 0 { ("red", RED) } else { ("blue", BLUE) };
        let image = match side % 3 {
            0 => flat(side, 40 - side, color),
            1 => on_canvas(&flat(side, 7, color), [0, 3], [40, 40]),
            _ => disc(3 * side, |_, _| color),
        };
        dir.png(&format!("art/{name}{side}x.png"), &image);
    }
    for mode in MODES {
        for (kind, mips) in [("bc3", 0), ("bc3", 2), ("png", 3)] {
            let atlas = dir.pack(&format!("--effort fast --mode {mode} --texture {kind} --mips {mips}"));
            let stored = (kind == "bc3").then(|| texture(&dir, "out/atlas-0.ktx2"));
            for level in 0..=mips {
                // Halving here stands for the engine that makes the levels of a PNG.
                let halved = || (0..level).fold(dir.image("out/atlas-0.png"), |image, _| image.halved(Content::Color));
                let page = stored.as_ref().map_or_else(halved, |texture| texture.decode(level).unwrap());
                for sprite in &atlas.sprites {
                    let other = if sprite.name.starts_with("red") { 2 } else { 0 };
                    let [width, height] = sprite.size;
                    let points = (0..2 * height).flat_map(|y| (0..2 * width).map(move |x| [x, y]));
                    for point in
                        points.map(|halves| halves.map(|half| half as f32 / 2.0 + 0.1 + (half % 2) as f32 * 0.3))
                    {
                        for piece in sprite.pieces.iter().filter(|piece| piece.covers(point)) {
                            let [u, v] = piece.texel_at(point).map(|at| at / (1 << level) as f32);
                            // At a texel's very centre, the next one has no weight.
                            let [columns, rows] = [u, v].map(|at| [(at - 0.5).floor(), (at - 0.5).ceil()]);
                            let taps =
                                [0, 1, 2, 3].map(|tap| page.pixel(columns[tap % 2] as u32, rows[tap / 2] as u32));
                            let is_pure = taps.iter().all(|texel| texel[3] == 0 || texel[other] == 0);
                            assert!(is_pure, "{mode} {kind} level {level}: {} at {point:?}: {taps:?}", sprite.name);
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn data_maps_are_linear_and_normals_have_two_channels() {
    let dir = Scratch::new();
    dir.png("art/a.png", &shaded(30));
    dir.png("art/a_n.png", &disc(30, |x, y| [(70 + 3 * x + y) as u8, (70 + 3 * y + x * x / 30) as u8, 250, 255]));
    dir.png("art/a_r.png", &shaded(30));
    for (kind, normal) in [("bc7", BlockFormat::Bc5), ("etc2", BlockFormat::EacRg)] {
        dir.pack(&format!("--texture {kind} --mips 1 --map normal=_n --map roughness=_r"));
        let [color, normals, roughness] =
            ["", ".normal", ".roughness"].map(|map| texture(&dir, &format!("out/atlas-0{map}.ktx2")));
        assert_eq!([color.srgb, normals.srgb, roughness.srgb], [true, false, false]);
        assert_eq!([normals.format, roughness.format], [normal, color.format]);
        assert!(dir.run("verify out/atlas.json art --json").json()["psnr"]["normal"].as_f64().unwrap() > 40.0);
    }
    let atlas = dir.pack("--texture png8 --map normal=_n");
    assert_eq!(atlas.pages[0].encodings.keys().collect::<Vec<_>>(), ["color"]);
}

#[test]
fn the_summary_counts_the_bytes_of_every_level() {
    let dir = with_art();
    for flags in ["--texture bc1", "--texture bc7 --mips 2", "--texture etc2 --mips 1 --format json-hash"] {
        let packed = dir.run(&format!("pack art -o out/atlas.json --json {flags}")).json();
        let stored = texture(&dir, "out/atlas-0.ktx2").levels.concat().len();
        assert_eq!(packed["gpu_bytes"], stored);
        assert_eq!(dir.run("inspect out/atlas.json --json --picture out.png").json()["gpu_bytes"], stored);
    }
}

#[test]
fn jpeg_takes_opaque_art_alone_and_leaves_further_maps_to_png() {
    let dir = Scratch::new();
    for side in [13, 22] {
        dir.png(&format!("art/{side}x.png"), &Image::from_fn(side, 30, |x, y| [4 * x as u8, 3 * y as u8, 200, 255]));
        dir.png(&format!("art/{side}x_n.png"), &noise(side, 30, 1));
    }
    let page = dir.pack("--texture jpeg --map normal=_n").pages.remove(0);
    assert_eq!(page.images.into_values().collect::<Vec<_>>(), ["atlas-0.jpg", "atlas-0.normal.png"]);
    assert!(dir.run("verify out/atlas.json art --json").json()["psnr"]["color"].as_f64().unwrap() > 35.0);
    let fine = dir.read("out/atlas-0.jpg").len();
    dir.pack("--texture JPG --quality 20 --map normal=_n");
    assert!(dir.read("out/atlas-0.jpg").len() < fine);
    for format in ["libgdx", "pixi"] {
        dir.run(&format!("pack art -o art/a.txt --texture jpeg --format {format} --exclude *_n.png"));
        dir.run("verify art/a.txt art").says(&["PSNR"]);
    }

    dir.png("art/disc.png", &shaded(20));
    dir.exits(1, "pack art -o out/atlas.json --texture jpeg,png").says(&["disc.png", "transparent pixels"]);
}

#[test]
fn bc1_draws_no_dark_fringe() {
    let dir = Scratch::new();
    dir.png("art/a.png", &Image::from_fn(30, 9, |x, _| [255, 255, 255, 8 * x as u8]));
    // Filtering mixes opaque white with clear black, which is right only as premultiplied colour.
    assert_eq!(dir.pack("--texture bc1").alpha, Alpha::Premultiplied);
    let page = texture(&dir, "out/atlas-0.ktx2").decode(0).unwrap();
    assert!(page.pixels().iter().all(|texel| [CLEAR, [255; 4]].contains(texel)) && page.pixels().contains(&[255; 4]));
}

#[test]
fn verify_reports_the_error_in_alpha() {
    let dir = Scratch::new();
    let mut rng = fastrand::Rng::with_seed(1);
    dir.png(
        "art/a.png",
        &Image::from_fn(40, 40, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), [0, rng.u8(..), 255][rng.usize(..3)]]),
    );
    for (kind, is_kept) in [("bc7", true), ("etc2", true), ("astc-8x8", false)] {
        dir.pack(&format!("--texture {kind}"));
        let error = &dir.run("verify out/atlas.json art --json").says(&["alpha: off by"]).json()["alpha_error"];
        assert_eq!(
            ["clear", "opaque"].map(|level| error[level].as_u64().unwrap() <= 4),
            [is_kept; 2],
            "{kind}: {error}"
        );
    }
}

#[test]
fn a_bundle_of_blocks_unpacks() {
    let dir = Scratch::new();
    let image = on_canvas(&flat(5, 3, RED), [1, 2], [9, 9]);
    dir.png("art/a.png", &image);
    dir.run("pack art -o a.marq --texture bc3");
    dir.run("unpack a.marq -o back");
    assert_eq!(dir.image("back/a.png"), image);
}

#[test]
fn threads_do_not_change_the_bytes() {
    let dir = with_art();
    dir.png("art/noise.png", &noise(30, 30, 0));
    for (flags, _) in KINDS.into_iter().chain(WITH_SEAMS) {
        let [one, many] = [1, 4].map(|threads| {
            dir.run(&format!("pack art -o a.marq --effort fast --threads {threads} {flags}"));
            dir.read("a.marq")
        });
        assert!(one == many, "{flags}");
    }
}

#[test]
fn what_cannot_work_is_refused_with_a_way_that_does() {
    let dir = with_art();
    for (flags, remedy) in [
        ("--container dds", "needs a block format"),
        ("--texture etc2 --container dds", "use --container ktx2"),
        ("--texture bc7 --smallest-png", "needs --texture png"),
        ("--mips 9", "at most 8"),
        ("--texture bc7 --mips 5 --max-size 100", "multiples of 128; raise --max-size"),
        ("--texture bc7 --format godot", "cannot draw KTX2 or DDS pages; use --texture png"),
        ("--texture uastc --format phaser", "cannot draw Basis pages"),
        ("--texture bc7 --mips 1 --format phaser", "use --mips 0"),
        ("--texture bc1,bc3 --format phaser", "both bc1 and bc3"),
        ("--texture astc-4x4,astc-8x8 --format pixi", "both astc-4x4 and astc-8x8"),
        ("--texture astc-6x6 --format pixi", "astc-4x4 or astc-8x8"),
        ("--texture bc1 --format pixi", "dark fringe"),
        ("--texture png,webp --format css", "several encodings"),
        ("--texture png,PNG", "lists png twice"),
        ("--quality 80", "--quality needs --texture webp"),
        ("--dither", "needs --texture png8"),
        ("--texture bc7 --container dds --zstd", "--container ktx2"),
        ("--texture etc1s --allow-seams", "needs --mode dice"),
        ("--texture webp --format libgdx", "cannot draw WebP pages; use --texture png"),
    ] {
        dir.exits(2, &format!("pack art -o out/atlas.json {flags}")).says(&[remedy]);
    }
    dir.png("art/glass.png", &flat(4, 4, [9, 9, 9, 100]));
    dir.run("pack art -o out/atlas.json --texture bc1 --mode dice").says(&["translucent"]);
}

#[test]
fn textures_that_an_earlier_release_wrote_still_verify() {
    let fixtures = repository("crates/cli/tests/fixtures");
    for kind in ["png8", "webp", "bc1-dds", "bc7-ktx2", "etc2-ktx2", "diced-bc7", "encodings"] {
        let paths = [fixtures.join(format!("v1-{kind}.marq")), fixtures.join("v1")];
        Scratch::new().exits_on(0, "verify", &[&paths[0], &paths[1]]).says(&["matches its sources"]);
    }
}
