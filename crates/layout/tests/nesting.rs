//! Nests of seeded random shapes, checked texel by texel.

#[expect(dead_code, reason = "only the page rules are shared with rectangles")]
mod common;

use std::collections::HashMap;

use fastrand::Rng;
use marquetry_layout::{Algorithm, Cover, Effort, Error, Item, Nest, Options, Pose, Shape, Size, nest, pack};

/// A shape whose texels can be read back.
#[derive(Clone)]
struct Sprite {
    shape: Shape,
    drawn: Vec<(u32, u32, Cover)>,
}

impl Sprite {
    fn new(width: u32, height: u32, mut cover: impl FnMut(u32, u32) -> Cover) -> Self {
        let mut drawn = Vec::new();
        let shape = Shape::from_fn(Size::new(width, height), |x, y| {
            let cover = cover(x, y);
            drawn.extend((cover != Cover::Clear).then_some((x, y, cover)));
            cover
        });
        Self { shape, drawn }
    }

    fn random(rng: &mut Rng, limit: Size) -> Self {
        let (width, height, kind) = (rng.u32(1..=limit.width), rng.u32(1..=limit.height), rng.u8(..8));
        let (dot, fringe) = ((rng.u32(..width), rng.u32(..height)), [0.0, 0.1, 9.0][rng.usize(..3)]);
        Self::new(width, height, |x, y| {
            let (u, v) = (x as f32 / width as f32, y as f32 / height as f32);
            let outside = match kind {
                0 => f32::from((x, y) != dot),
                1 => (u - v).abs() - 0.05,
                2 => ((u - 0.5).hypot(v - 0.5) - 0.45).abs() - 0.05,
                3 => rng.f32() - 0.1,
                4 => 1.0,
                5 => (u - 0.3).min(v - 0.5),
                _ => u + v - 1.0,
            };
            match outside {
                ..=0.0 => Cover::Shown,
                _ if outside < fringe => Cover::Drawn,
                _ => Cover::Clear,
            }
        })
    }

    fn item(&self) -> Item {
        let mut item = Item::new(self.shape.size());
        (item.upright, item.group) = (self.shape.upright, self.shape.group);
        item
    }

    /// Where a texel lies on the page.
    fn stored(&self, pose: &Pose, x: u32, mut y: u32) -> (u32, u32) {
        let Size { mut width, mut height } = self.shape.size();
        let mut x = if pose.mirrored { width - 1 - x } else { x };
        for _ in 0..pose.turns {
            (x, y, width, height) = (height - 1 - y, x, height, width);
        }
        (pose.x + x, pose.y + y)
    }
}

fn shapes(sprites: &[Sprite]) -> Vec<Shape> {
    sprites.iter().map(|sprite| sprite.shape.clone()).collect()
}

fn job(seed: u64) -> (Vec<Sprite>, Options) {
    let mut rng = Rng::with_seed(seed);
    let mut options = Options::default();
    options.effort = if rng.u8(..3) == 0 { Effort::Good } else { Effort::Fast };
    options.max_size = Size::new(rng.u32(16..400), rng.u32(16..400));
    (options.gap, options.rotate, options.mirror) = (rng.u32(..5), rng.bool(), rng.bool());
    (options.power_of_two, options.square) = (rng.u8(..5) == 0, rng.u8(..5) == 0);
    options.multiple_of = [1, 1, 4][rng.usize(..3)];
    let page = options.largest_page().unwrap();
    options.width = (rng.u8(..5) == 0).then_some(page.width);

    let (scale, grouped) = (rng.u32(1..6), rng.u8(..3) == 0);
    let limit = Size::new(page.width.div_ceil(scale), page.height.div_ceil(scale));
    let sprites = (0..rng.usize(1..24)).map(|_| {
        let mut sprite = Sprite::random(&mut rng, limit);
        sprite.shape.upright = rng.u8(..8) == 0;
        sprite.shape.group = (grouped && rng.bool()).then(|| rng.u32(..5));
        sprite
    });
    (sprites.collect(), options)
}

fn check(sprites: &[Sprite], nest: &Nest, options: &Options) {
    assert_eq!(nest.poses.len(), sprites.len());
    let mut groups = HashMap::new();
    for (Sprite { shape, .. }, pose) in sprites.iter().zip(&nest.poses) {
        assert!(pose.page < nest.pages.len() && pose.turns < 4);
        assert!(pose.turns == 0 || (options.rotate && !shape.upright), "turned against the rules");
        assert!(!pose.mirrored || (options.mirror && !shape.upright), "mirrored against the rules");
        if let Some(group) = shape.group {
            assert_eq!(*groups.entry(group).or_insert(pose.page), pose.page, "group {group} is split");
        }
    }
    for (index, &page) in nest.pages.iter().enumerate() {
        let here: Vec<_> = sprites.iter().zip(&nest.poses).filter(|(_, pose)| pose.page == index).collect();
        let bounds = |&(sprite, pose): &(&Sprite, &Pose)| {
            let Size { width, height } = sprite.shape.size();
            let (width, height) = if pose.turns % 2 == 1 { (height, width) } else { (width, height) };
            [pose.x, pose.y, pose.x + width, pose.y + height]
        };
        let boxes: Vec<_> = here.iter().map(bounds).collect();
        assert!(boxes.iter().all(|rect| rect[2] <= page.width && rect[3] <= page.height), "a box leaves its page");
        common::check_page(page, &boxes, options);
        check_gaps(&here, page, options.gap);
    }
}

fn check_gaps(placed: &[(&Sprite, &Pose)], page: Size, gap: u32) {
    // For each texel, a bit for each sprite that draws it.
    let mut drawers = vec![0_u64; page.area() as usize];
    let texels = || {
        placed.iter().enumerate().flat_map(|(index, &(sprite, pose))| {
            sprite.drawn.iter().map(move |&(x, y, cover)| (1_u64 << index, sprite.stored(pose, x, y), cover))
        })
    };
    texels().for_each(|(bit, (x, y), _)| drawers[(y * page.width + x) as usize] |= bit);
    for (bit, (x, y), _) in texels().filter(|&(.., cover)| cover == Cover::Shown) {
        let near = |at: u32, side: u32| at.saturating_sub(gap)..(at + gap + 1).min(side);
        for row in near(y, page.height) {
            let alone = near(x, page.width).all(|column| drawers[(row * page.width + column) as usize] & !bit == 0);
            assert!(alone, "another shape draws near {x}, {y}");
        }
    }
}

#[test]
fn nests_keep_every_rule_and_beat_their_boxes() {
    let mut smaller = 0;
    for seed in 0..200 {
        let (sprites, options) = job(seed);
        let items: Vec<Item> = sprites.iter().map(Sprite::item).collect();
        match (nest(&shapes(&sprites), &options), pack(&items, &options)) {
            (Ok(nest), Ok(boxes)) => {
                check(&sprites, &nest, &options);
                assert!(nest.area() <= boxes.area(), "seed {seed}");
                smaller += usize::from(nest.area() < boxes.area());
            }
            (nest, boxes) => assert_eq!(nest.err(), boxes.err(), "seed {seed}"),
        }
    }
    assert!(smaller > 100, "only {smaller} nests are smaller than their boxes");
}

#[test]
fn neither_threads_nor_the_order_of_input_matter() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in 200..215 {
        let (sprites, mut options) = job(seed);
        options.effort = Effort::Good;
        let mut shapes = shapes(&sprites);
        let [one, three] = pools.each_ref().map(|pool| pool.install(|| nest(&shapes, &options)));
        assert_eq!(one, three, "seed {seed}");
        shapes.reverse();
        assert_eq!(one.map(|nest| nest.pages), nest(&shapes, &options).map(|nest| nest.pages), "seed {seed}");
    }
}

#[test]
fn more_effort_is_never_larger() {
    for seed in 300..306 {
        let (sprites, mut options) = job(seed);
        let areas = [Effort::Fast, Effort::Good, Effort::Best].map(|effort| {
            options.effort = effort;
            nest(&shapes(&sprites[..sprites.len().min(8)]), &options).map_or(0, |nest| nest.area())
        });
        assert!(areas.is_sorted_by(|a, b| a >= b), "seed {seed}: {areas:?}");
    }
}

#[test]
fn a_small_shape_lands_inside_a_ring() {
    let wall = |at| !(4..36).contains(&at);
    let ring = Sprite::new(40, 40, |x, y| if wall(x) || wall(y) { Cover::Shown } else { Cover::Clear });
    let sprites = [Sprite::new(28, 28, |_, _| Cover::Shown), ring];
    let mut options = Options::default();
    options.gap = 2;
    let nested = nest(&shapes(&sprites), &options).unwrap();
    assert_eq!(nested.pages, [Size::new(40, 40)]);
    assert_eq!((nested.poses[0].x, nested.poses[0].y), (6, 6));

    options.algorithm = Algorithm::Tree;
    assert!(nest(&shapes(&sprites), &options).unwrap().area() > 40 * 40);
}

#[test]
fn odd_input_gives_a_nest_or_an_error() {
    let solid = |width, height| Shape::from_fn(Size::new(width, height), |_, _| Cover::Shown);
    let mut options = Options::default();
    assert_eq!(nest(&[], &options), Ok(Nest::default()));
    assert_eq!(nest(&[solid(1, 1), solid(0, 3)], &options), Err(Error::Empty { items: vec![1] }));
    assert!(matches!(nest(&[solid(5000, 1)], &options), Err(Error::TooLarge { .. })));

    options.max_size = Size::new(u32::MAX, u32::MAX);
    for (gap, length) in [(65_536, 1), (128, 1), (0, 16_384), (0, 40_000)] {
        options.gap = gap;
        assert_eq!(nest(&[solid(length, 1), solid(1, 1)], &options).unwrap().poses.len(), 2);
    }
}
