//! Polygon mode.

use fastrand::Rng;
use marquetry_atlas::{Atlas, Mesh, Sprite};
use marquetry_pixels::{CLEAR, Image};

use crate::scratch::{RED, Scratch, flat, noise, on_canvas};

type Point = [f32; 2];

fn shape(side: u32, seed: u64, mut inside: impl FnMut(u32, u32) -> bool) -> Image {
    let colours = noise(side, side, seed);
    Image::from_fn(side, side, |x, y| if inside(x, y) { colours.pixel(x, y) } else { CLEAR })
}

fn ring(side: u32, thickness: u32, seed: u64) -> Image {
    let (outer, inner) = (side / 2, (side / 2).saturating_sub(thickness));
    shape(side, seed, |x, y| {
        (inner.pow(2)..=outer.pow(2)).contains(&(x.abs_diff(outer).pow(2) + y.abs_diff(outer).pow(2)))
    })
}

fn mesh(sprite: &Sprite) -> &Mesh {
    sprite.pieces[0].mesh.as_ref().unwrap()
}

fn vertices(atlas: &Atlas) -> usize {
    atlas
        .sprites
        .iter()
        .flat_map(|sprite| &sprite.pieces)
        .map(|p| p.mesh.as_ref().map_or(4, |m| m.vertices.len()))
        .sum()
}

#[test]
fn a_small_sprite_nests_in_a_rings_hole() {
    let dir = Scratch::new();
    dir.png("art/ring.png", &ring(101, 8, 0));
    dir.png("art/stone.png", &noise(30, 30, 1));
    let atlas = dir.pack("--mode polygon --extrude 0 --padding 2");
    assert_eq!(atlas.pages[0].size, [101, 101]);
    assert!(!atlas.sprites[0].hit_test([50.0, 50.0]) && atlas.sprites[1].pieces[0].mesh.is_none());

    let summary = dir.run("pack art -o a.json --mode polygon --json").json();
    let rect = dir.run("pack art -o a.json --json").json();
    for figure in ["texels", "drawn_pixels"] {
        assert_eq!(summary["as_rectangles"][figure], rect[figure]);
        assert!(summary[figure].as_u64() < rect[figure].as_u64());
    }
    dir.run("pack art -o a.json --mode polygon").says(&["of rect mode's texels", "overdraw"]);
}

#[test]
fn far_islands_get_their_own_outlines_and_a_fringe() {
    let dir = Scratch::new();
    let islands = shape(80, 0, |x, y| x.max(y) < 10 || x.min(y) >= 70);
    dir.png("art/a.png", &on_canvas(&islands, [5, 5], [90, 90]));
    dir.png("art/b.png", &noise(40, 40, 0));
    let atlas = dir.pack("--mode polygon");
    let mut corners = mesh(&atlas.sprites[0]).vertices.clone();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let square = |low: f32, high: f32| {
        let (low, high) = (low - 1.0 / 256.0, high + 1.0 / 256.0);
        [[low, low], [low, high], [high, low], [high, high]]
    };
    assert_eq!(corners, [square(4.5, 15.5), square(74.5, 85.5)].concat());
}

#[test]
fn vertices_go_where_they_save_the_most() {
    let dir = Scratch::new();
    dir.png("art/large.png", &ring(201, 20, 0));
    dir.png("art/small.png", &ring(21, 2, 1));
    let mut before = u64::MAX;
    for budget in [4, 8, 16, 40] {
        let atlas = dir.pack(&format!("--mode polygon --vertices {budget}"));
        let drawn = dir.run("inspect out/atlas.json --json").json()["drawn_pixels"].as_u64().unwrap();
        assert!(vertices(&atlas) <= 2 * budget && drawn < before, "{budget}");
        assert!(budget == 4 || mesh(&atlas.sprites[0]).vertices.len() > budget);
        before = drawn;
    }
    dir.exits(2, "pack art -o a.json --mode polygon --vertices 3");
    dir.exits(2, "pack art -o a.json --vertices 9");
}

#[test]
fn mirrored_and_turned_copies_are_stored_once() {
    let dir = Scratch::new();
    let flag = on_canvas(&shape(30, 0, |x, y| x < 3 || x + y < 20), [0, 2], [34, 40]);
    for way in 0..8 {
        dir.png(&format!("art/{way}.png"), &if way < 4 { flag.turned(way) } else { flag.mirrored().turned(way) });
    }
    for (flags, duplicates) in [("", 7), ("--no-rotate", 0)] {
        let atlas = dir.pack(&format!("--mode polygon {flags}"));
        assert_eq!(dir.run("inspect out/atlas.json --json").json()["duplicates"], duplicates);
        assert!(
            duplicates > 0
                || atlas.sprites.iter().all(|sprite| !sprite.pieces[0].mirrored && sprite.pieces[0].turns == 0)
        );
    }
}

#[test]
fn nine_slice_sprites_stay_upright_quads() {
    let dir = Scratch::new();
    ["a", "b"].iter().zip(0..).for_each(|(name, seed)| dir.png(&format!("art/{name}.png"), &ring(41, 3, seed)));
    let piece = dir.pack("--mode polygon --borders a=4").sprites.remove(0).pieces.remove(0);
    assert_eq!((piece.mesh, piece.turns, piece.mirrored), (None, 0, false));
}

#[test]
fn a_canvas_edge_is_extruded_however_the_patch_lies() {
    let dir = Scratch::new();
    for seed in 0..8 {
        let mut wedge = shape(24, seed, |x, y| x + y < 24);
        (0..24).for_each(|y| wedge.row_mut(y)[0] = RED);
        dir.png(&format!("art/{seed}.png"), &wedge);
    }
    dir.png("art/dot.png", &flat(1, 1, RED));
    let (atlas, page) = (dir.pack("--mode polygon --extrude 2"), dir.image("out/atlas-0.png"));
    for sprite in &atlas.sprites {
        let [u, v] = sprite.pieces[0].texel_at([-1.5, 0.5]);
        assert_eq!(page.pixel(u as u32, v as u32), RED, "{}", sprite.name);
    }
}

fn random_shape(rng: &mut Rng) -> Image {
    let (side, seed, thickness, rarity) = (rng.u32(1..48), rng.u64(..), rng.u32(1..6), rng.u32(2..120));
    let image = match rng.u8(..6) {
        0 => shape(side, seed, |x, y| (x, y) == (side / 2, side / 3)),
        1 => shape(side, seed, |x, y| x.abs_diff(y) < thickness || rarity < 40 && x + y == side),
        2 => ring(side, thickness, seed),
        3 => shape(side, seed, |x, y| x.abs_diff(side / 2).max(y.abs_diff(side / 2)) % (thickness + 6) == 0),
        4 => shape(side, seed, |x, y| (x / thickness + y / thickness) % 2 == 0 && x + y < side),
        _ => shape(side, seed, |_, _| rng.u32(..rarity) == 0),
    };
    on_canvas(&image, [rng.u32(..3), rng.u32(..3)], [side + rng.u32(..5), side + rng.u32(..5)])
}

fn side(a: Point, b: Point, c: Point) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| point.map(f64::from));
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// Two triangles whose insides are apart have an edge that separates them.
fn assert_no_overlap(mesh: &Mesh) {
    let triangles: Vec<_> = mesh.triangles.iter().map(|t| t.map(|index| mesh.vertices[index as usize])).collect();
    let separates = |[a, b, c]: [Point; 3], other: [Point; 3]| {
        [[a, b, c], [b, c, a], [c, a, b]]
            .iter()
            .any(|&[a, b, c]| other.iter().all(|&p| side(a, b, p) * side(a, b, c) <= 0.0))
    };
    for (index, &a) in triangles.iter().enumerate() {
        assert!(side(a[0], a[1], a[2]) != 0.0);
        assert!(triangles[..index].iter().all(|&b| separates(a, b) || separates(b, a)), "{mesh:?}");
    }
}

/// Each visible pixel is covered out to its corners, and no other sprite shows within `gap` of what is drawn.
fn assert_covered_and_apart(sprite: &Sprite, source: &Image, page: &Image, gap: u32) {
    let piece = &sprite.pieces[0];
    let mut drawn = std::collections::HashSet::new();
    for (x, y) in (0..source.height()).flat_map(|y| (0..source.width()).map(move |x| (x, y))) {
        let corners =
            [[0.01, 0.01], [0.99, 0.01], [0.01, 0.99], [0.99, 0.99]].map(|[dx, dy]| [x as f32 + dx, y as f32 + dy]);
        assert!(
            source.pixel(x, y)[3] == 0 || corners.iter().all(|&corner| piece.covers(corner)),
            "{} at {x},{y}",
            sprite.name
        );
        if corners.iter().any(|&corner| piece.covers(corner)) {
            drawn.insert(piece.texel_at([x as f32 + 0.5, y as f32 + 0.5]).map(|at| at as u32));
        }
    }
    for &[u, v] in &drawn {
        let near =
            (v.saturating_sub(gap)..=v + gap).flat_map(|v| (u.saturating_sub(gap)..=u + gap).map(move |u| [u, v]));
        assert!(near.into_iter().all(|[u, v]| page.pixel(u, v)[3] == 0 || drawn.contains(&[u, v])), "{}", sprite.name);
    }
}

#[test]
fn any_shapes_are_covered_without_overlap_and_keep_their_gaps() {
    for seed in 0..30 {
        let (dir, mut rng) = (Scratch::new(), Rng::with_seed(seed));
        (0..rng.u32(1..14)).for_each(|index| dir.png(&format!("art/{index}.png"), &random_shape(&mut rng)));
        let (gap, budget, limit) = (rng.u32(..4), rng.choice([4, 6, 16, 60]).unwrap(), rng.choice([64, 4096]).unwrap());
        let common = format!("--padding {gap} --extrude 0 --max-size {limit} --effort fast");
        let flags = format!("--mode polygon --vertices {budget} {common}");
        let atlas = dir.pack(&flags);
        assert!(vertices(&atlas) <= budget * atlas.sprites.len(), "seed {seed}");
        for sprite in atlas.sprites.iter().filter(|sprite| !sprite.pieces.is_empty()) {
            let page = dir.image(&format!("out/atlas-{}.png", sprite.pieces[0].page));
            assert_covered_and_apart(sprite, &dir.image(&format!("art/{}.png", sprite.name)), &page, gap);
            sprite.pieces[0].mesh.iter().for_each(assert_no_overlap);
        }

        let again = dir.run(&format!("pack art -o again/atlas.json --threads 5 --json {flags}")).json();
        assert!(dir.files("again") == dir.files("out"), "seed {seed}");
        let rect = dir.run(&format!("pack art -o rect.json --json {common}")).json();
        assert!(again["texels"].as_u64() <= rect["texels"].as_u64(), "seed {seed}");
    }
}
