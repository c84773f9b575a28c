//! Sprites as triangles, mostly on random partitions of a canvas.

use std::collections::HashSet;

use fastrand::Rng;
use marquetry_atlas::{Atlas, Batch, GeometryOptions, Page, Piece, Rect, Sprite};

type Point = [f32; 2];

const PAGE_SIZES: [[u32; 2]; 2] = [[256, 128], [200, 300]];

fn atlas_of(size: [u32; 2], pieces: Vec<Piece>) -> Atlas {
    let mut atlas = Atlas::default();
    atlas.pages = PAGE_SIZES.map(|size| Page::new(size, "page.png")).into();
    atlas.sprites.push(Sprite::new("diced", size));
    atlas.sprites[0].pieces = pieces;
    atlas
}

/// Halves a rectangle on half pixels again and again, and leaves some parts out.
fn partition(rng: &mut Rng, rect: Rect, depth: u32) -> Vec<Rect> {
    let Rect { x, y, width, height } = rect;
    let across = rng.bool();
    let half_pixels = (2.0 * if across { width } else { height }) as u32;
    if depth == 0 || half_pixels < 2 || rng.u8(..10) == 0 {
        return if rng.u8(..5) == 0 { Vec::new() } else { vec![rect] };
    }
    let cut = rng.u32(1..half_pixels) as f32 / 2.0;
    let parts = if across {
        [Rect { width: cut, ..rect }, Rect::new(x + cut, y, width - cut, height)]
    } else {
        [Rect { height: cut, ..rect }, Rect::new(x, y + cut, width, height - cut)]
    };
    parts.into_iter().flat_map(|part| partition(rng, part, depth - 1)).collect()
}

fn random_piece(rng: &mut Rng, canvas: Rect) -> Piece {
    let turns = rng.u8(..4);
    let (width, height) = match (rng.u8(..5), turns % 2) {
        (0, _) => (1.0, 1.0),
        (_, 0) => (canvas.width, canvas.height),
        _ => (canvas.height, canvas.width),
    };
    let texels = Rect::new(f32::from(rng.u8(..60)) + 0.5, f32::from(rng.u8(..60)) + 0.5, width, height);
    let mut piece = Piece::new(rng.usize(..PAGE_SIZES.len()), canvas, texels);
    (piece.turns, piece.mirrored) = (turns, rng.bool());
    piece
}

fn random_cases() -> impl Iterator<Item = (u64, Atlas, GeometryOptions)> {
    (0..300).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let rects = partition(rng, Rect::new(0.0, 0.0, 64.0, 48.0), 6);
        let mut atlas = atlas_of([64, 48], rects.into_iter().map(|rect| random_piece(rng, rect)).collect());
        atlas.sprites[0].pivot = rng.bool().then_some([20.25, 48.0]);
        let mut options = GeometryOptions::default();
        (options.y_up, options.v_up, options.crack_free) = (rng.bool(), rng.bool(), rng.bool());
        (seed, atlas, options)
    })
}

fn crack_free() -> GeometryOptions {
    let mut options = GeometryOptions::default();
    options.crack_free = true;
    options
}

fn triangles(batch: &Batch) -> impl Iterator<Item = [usize; 3]> {
    batch.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| index as usize))
}

fn corners(batches: &[Batch]) -> impl Iterator<Item = [Point; 3]> {
    batches.iter().flat_map(|batch| triangles(batch).map(|triangle| triangle.map(|index| batch.positions[index])))
}

/// Positive if the corners run counter-clockwise on a screen with y down.
fn area([[ax, ay], [bx, by], [cx, cy]]: [Point; 3]) -> f32 {
    ((by - ay) * (cx - ax) - (bx - ax) * (cy - ay)) / 2.0
}

fn has_t_junction(batches: &[Batch]) -> bool {
    let inside = |p: Point, a: Point, b: Point| {
        area([a, b, p]) == 0.0 && (a[0] - p[0]) * (b[0] - p[0]) + (a[1] - p[1]) * (b[1] - p[1]) < 0.0
    };
    let mut edges = corners(batches).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.any(|(a, b)| batches.iter().flat_map(|batch| &batch.positions).any(|&vertex| inside(vertex, a, b)))
}

#[test]
fn triangles_are_wound_alike_and_keep_the_area() {
    for (seed, atlas, options) in random_cases() {
        let sprite = &atlas.sprites[0];
        let batches = atlas.geometry(sprite, options);
        let areas: Vec<_> = corners(&batches).map(|c| if options.y_up { -area(c) } else { area(c) }).collect();
        let expected: f32 = sprite.pieces.iter().map(|piece| piece.canvas.width * piece.canvas.height).sum();
        assert!(areas.iter().all(|&area| area > 0.0), "seed {seed}");
        assert_eq!(areas.iter().sum::<f32>(), expected, "seed {seed}");
        assert!(batches.is_sorted_by(|a, b| a.page < b.page), "seed {seed}");
    }
}

#[test]
fn every_vertex_shows_its_pieces_texel() {
    for (seed, atlas, options) in random_cases() {
        let sprite = &atlas.sprites[0];
        let [pivot_x, pivot_y] = sprite.pivot.unwrap_or_default();
        let on_canvas = |[x, y]: Point| [pivot_x + x, pivot_y + if options.y_up { -y } else { y }];
        for batch in atlas.geometry(sprite, options) {
            let [width, height] = PAGE_SIZES[batch.page].map(|side| side as f32);
            for triangle in triangles(&batch) {
                let points = triangle.map(|index| on_canvas(batch.positions[index]));
                let centre = [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f32>() / 3.0);
                let piece = sprite.pieces.iter().find(|piece| piece.covers(centre)).unwrap();
                assert_eq!(piece.page, batch.page, "seed {seed}");
                for (point, [u, v]) in points.into_iter().zip(triangle.map(|index| batch.uvs[index])) {
                    let ([x, y], v) = (piece.texel_at(point), if options.v_up { 1.0 - v } else { v });
                    assert!((u * width - x).hypot(v * height - y) < 1e-3, "seed {seed} at {point:?}");
                }
            }
        }
    }
}

#[test]
fn crack_free_geometry_has_no_vertex_inside_an_edge() {
    let mut mended = 0;
    for (seed, atlas, mut options) in random_cases() {
        options.crack_free = false;
        mended += u32::from(has_t_junction(&atlas.geometry(&atlas.sprites[0], options)));
        options.crack_free = true;
        assert!(!has_t_junction(&atlas.geometry(&atlas.sprites[0], options)), "seed {seed}");
    }
    assert!(mended > 200, "only {mended} cases had anything to mend");
}

#[test]
fn neighbours_share_vertices_bit_for_bit_although_their_sums_round() {
    let texel = Rect::new(0.0, 0.0, 1.0, 1.0);
    let (left, right) = (Rect::new(0.1, 0.0, 0.6, 1.0), Rect::new(0.7, 0.0, 0.3, 1.0));
    assert_ne!(left.right(), right.x);
    let atlas = atlas_of([1, 1], vec![Piece::new(0, left, texel), Piece::new(1, right, texel)]);
    let batches = atlas.geometry(&atlas.sprites[0], crack_free());
    let distinct: HashSet<_> = corners(&batches).flatten().map(|vertex| vertex.map(f32::to_bits)).collect();
    assert_eq!(distinct.len(), 6);
}

#[test]
fn a_wall_of_many_bricks_is_mended() {
    let brick = |index: u32| {
        let (row, column) = (index / 400, index % 400);
        Piece::new(0, Rect::new((2 * column + row % 2) as f32, row as f32, 2.0, 1.0), Rect::new(0.0, 0.0, 2.0, 1.0))
    };
    let atlas = atlas_of([801, 400], (0..160_000).map(brick).collect());
    // Each brick has a neighbour's corner on both of its long sides, except along the top and the bottom.
    assert_eq!(corners(&atlas.geometry(&atlas.sprites[0], crack_free())).count(), 6 * 160_000 - 2 * 400);
}

#[test]
fn a_mesh_replaces_the_quad_and_is_wound_like_one() {
    let mut atlas = Atlas::from_json(include_bytes!("fixtures/v1.json")).unwrap();
    let (flat, dangling) = ([0, 1, 1], [0, 1, 9]);
    atlas.sprites[1].pieces[0].mesh.as_mut().unwrap().triangles.extend([[2, 1, 0], flat, dangling]);
    let batches = atlas.geometry(&atlas.sprites[1], crack_free());
    assert_eq!(corners(&batches).map(area).collect::<Vec<_>>(), [200.0, 200.0]);
    assert_eq!(batches[0].uvs[0], [80.0 / 128.0, 0.0], "it is mirrored");
}

#[test]
fn what_cannot_be_drawn_gives_no_batch() {
    let (unit, nowhere) = (Rect::new(0.0, 0.0, 1.0, 1.0), Rect::from([f32::NAN; 4]));
    for pieces in [vec![], vec![Piece::new(7, unit, unit)], vec![Piece::new(0, nowhere, unit)]] {
        let atlas = atlas_of([1, 1], pieces);
        assert_eq!(atlas.geometry(&atlas.sprites[0], crack_free()), []);
    }
}
