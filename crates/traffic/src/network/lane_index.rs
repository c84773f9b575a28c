//! Finds the lanes and the junctions near a point.

use std::ops::Range;

use foldhash::HashMap;
use glam::{IVec2, Vec2};

use super::{MAX_WIDTH, Tables, Waypoint};

const CELL: f32 = 32.0;
/// How far [`LaneIndex::nearest`] looks, in metres.
const SEARCH: f32 = 30.0;
/// How far from its path the widest vehicle reaches on a straight, with a margin.
const HALF_WIDTH: f32 = MAX_WIDTH as f32 / 2.0 + 0.25;
/// In a bend the longest vehicle reaches further by this over the radius: its middle inwards, and its ends outwards.
const SWING: f32 = 4.5;
const WIDEST: f32 = 2.4;

/// A straight part of a lane or of a link, no longer than a cell.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    /// For a link, the lane that it starts from.
    pub(crate) lane: u32,
    pub(crate) start: Vec2,
    pub(crate) direction: Vec2,
    pub(crate) length: f32,
    /// From the lane's start to its own.
    pub(crate) along: f32,
    pub(crate) height: f32,
    pub(crate) slope: f32,
    /// How far vehicles reach to its right and to its left.
    pub(crate) reach: [f32; 2],
}

/// A point in the middle of a lane.
#[derive(Clone, Copy)]
pub(crate) struct LanePoint {
    pub(crate) lane: u32,
    pub(crate) along: f32,
    pub(crate) position: Vec2,
    pub(crate) direction: Vec2,
    pub(crate) height: f32,
    pub(crate) slope: f32,
}

pub(crate) struct LaneIndex {
    stretches: Vec<Stretch>,
    /// The least and the greatest corner of the ground that vehicles cover in each junction.
    junctions: Vec<[Vec2; 2]>,
    /// Each cell's part of `items`.
    cells: HashMap<IVec2, Range<u32>>,
    /// The numbers of stretches, and after those the numbers of junctions.
    items: Vec<u32>,
}

impl LaneIndex {
    pub(super) fn new(tables: &Tables) -> Self {
        let stretches: Vec<Stretch> =
            (0..tables.lanes.len() as u32).flat_map(|lane| stretches_of_lane(tables, lane)).collect();
        let junctions: Vec<[Vec2; 2]> = tables
            .junctions
            .iter()
            .map(|&[first, end]| {
                let links = &tables.links
                    [tables.lanes[first as usize].links[0] as usize..tables.lanes[end as usize - 1].links[1] as usize];
                let points = links.iter().flat_map(|link| {
                    tables.points(link.points).iter().map(|point| point.at() + Vec2::from(link.origin))
                });
                points.fold([Vec2::MAX, Vec2::MIN], |[min, max], at| [min.min(at - WIDEST), max.max(at + WIDEST)])
            })
            .collect();

        let boxes = stretches.iter().map(Stretch::bounds).chain(junctions.iter().copied());
        let mut listed: Vec<(IVec2, u32)> =
            boxes.zip(0..).flat_map(|(bounds, item)| cells_in(bounds).map(move |cell| (cell, item))).collect();
        listed.sort_unstable_by_key(|&(cell, item)| (cell.x, cell.y, item));
        let (mut cells, mut start) = (HashMap::default(), 0);
        for run in listed.chunk_by(|a, b| a.0 == b.0) {
            cells.insert(run[0].0, start..start + run.len() as u32);
            start += run.len() as u32;
        }
        Self { stretches, junctions, cells, items: listed.into_iter().map(|(_, item)| item).collect() }
    }

    fn items_in(&self, cell: IVec2) -> impl Iterator<Item = usize> {
        let range = self.cells.get(&cell).map_or(0..0, |range| range.start as usize..range.end as usize);
        self.items[range].iter().map(|&item| item as usize)
    }

    /// Calls `visit` for every stretch from which a vehicle may reach into the box, with its link if it is of one. A
    /// stretch may come more than once.
    pub(crate) fn for_each_in(
        &self,
        tables: &Tables,
        [min, max]: [Vec2; 2],
        mut visit: impl FnMut(&Stretch, Option<u32>),
    ) {
        for cell in cells_in([min, max]) {
            for item in self.items_in(cell) {
                let Some(junction) = item.checked_sub(self.stretches.len()) else {
                    visit(&self.stretches[item], None);
                    continue;
                };
                let [least, greatest] = [min.max(self.junctions[junction][0]), max.min(self.junctions[junction][1])];
                // Only the first of the cells that both are in looks at a junction.
                if least.cmple(greatest).all() && cell_of(least) == cell {
                    visit_links(tables, junction, [min, max], &mut visit);
                }
            }
        }
    }

    /// The stretches of lanes whose middle is within the circle, each once.
    pub(crate) fn within(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = &Stretch> {
        cells_in([centre - radius, centre + radius]).flat_map(move |cell| {
            self.items_in(cell).filter_map(|item| self.stretches.get(item)).filter(move |stretch| {
                let middle = stretch.point(stretch.length / 2.0).position;
                cell_of(middle) == cell && middle.distance(centre) <= radius
            })
        })
    }

    /// With a `direction`, only lanes that lead within 80 degrees of it count.
    pub(crate) fn nearest(&self, position: Vec2, height: Option<f32>, direction: Option<Vec2>) -> Option<LanePoint> {
        let cells =
            position.is_finite().then(|| cells_in([position - SEARCH, position + SEARCH])).into_iter().flatten();
        let stretches = cells.flat_map(|cell| self.items_in(cell)).filter_map(|item| self.stretches.get(item));
        let points = stretches
            .filter(|stretch| direction.is_none_or(|direction| direction.dot(stretch.direction) > 0.17))
            .map(|stretch| stretch.point((position - stretch.start).dot(stretch.direction).clamp(0.0, stretch.length)));
        let distance = |point: &LanePoint| {
            (point.position - position).extend(height.map_or(0.0, |height| 3.0 * (point.height - height))).length()
        };
        points
            .filter(|point| point.position.distance(position) <= SEARCH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Stretch {
    fn between(lane: u32, [from, to]: &[Waypoint; 2], reach: [f32; 2]) -> Self {
        let length = (to.distance - from.distance).max(1e-4);
        Self {
            lane,
            start: from.at(),
            direction: (to.at() - from.at()).normalize_or(Vec2::X),
            length,
            along: from.distance,
            height: from.height,
            slope: (to.height - from.height) / length,
            reach,
        }
    }

    /// So many metres from its start.
    pub(crate) fn point(&self, metres: f32) -> LanePoint {
        let Self { lane, direction, slope, .. } = *self;
        LanePoint {
            lane,
            along: self.along + metres,
            position: self.start + metres * direction,
            direction,
            height: self.height + metres * slope,
            slope,
        }
    }

    fn bounds(&self) -> [Vec2; 2] {
        let (end, reach) = (self.start + self.length * self.direction, self.reach[0].max(self.reach[1]));
        [self.start.min(end) - reach, self.start.max(end) + reach]
    }
}

impl Waypoint {
    fn at(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

fn stretches_of_lane(tables: &Tables, lane: u32) -> impl Iterator<Item = Stretch> {
    let (edge, points) = (tables.edge_of(lane), tables.points(tables.lanes[lane as usize].points));
    // Cars that change lanes use all of the ground between them.
    let mut least = [lane as usize > edge.lanes.start, lane as usize + 1 < edge.lanes.end]
        .map(|has| f32::from(has) * edge.lane_width / 2.0);
    if tables.is_mirrored {
        least.reverse();
    }
    let straight: Vec<Stretch> = points.array_windows().map(|ends| Stretch::between(lane, ends, least)).collect();
    (0..straight.len()).flat_map(move |index| {
        let (own, around) = (straight[index], &straight[index.saturating_sub(1)..straight.len().min(index + 2)]);
        let bend = |[a, b]: &[Stretch; 2]| a.direction.angle_to(b.direction).abs() / a.length.min(b.length).max(2.0);
        let reach = half_width(around.array_windows().map(bend).fold(0.0, f32::max));
        let parts = (own.length / CELL).ceil();
        (0..parts as u32).map(move |part| {
            let LanePoint { position: start, along, height, .. } = own.point(part as f32 * own.length / parts);
            Stretch {
                start,
                along,
                height,
                length: own.length / parts,
                reach: least.map(|least| least.max(reach)),
                ..own
            }
        })
    })
}

fn visit_links(tables: &Tables, junction: usize, [min, max]: [Vec2; 2], visit: &mut impl FnMut(&Stretch, Option<u32>)) {
    let [first, end] = tables.junctions[junction];
    for lane in first..end {
        let entry = &tables.lanes[lane as usize];
        for number in entry.links[0]..entry.links[1] {
            let (link, reach) = (&tables.links[number as usize], half_width(tables.radii[number as usize].recip()));
            let (origin, points) = (Vec2::from(link.origin), tables.points(link.points));
            let mut index = 0;
            while let Some(ends) = points[index..].first_chunk() {
                let at = ends[0].at() + origin;
                let spare = at.distance(at.clamp(min, max)) - reach;
                if spare <= ends[1].distance - ends[0].distance {
                    let stretch = Stretch::between(lane, ends, [reach; 2]);
                    visit(&Stretch { start: at, along: entry.length + stretch.along, ..stretch }, Some(number));
                }
                // The path cannot come near before it has gone as far as it is away.
                let skipped = points[index + 1..].iter().take_while(|point| point.distance < ends[0].distance + spare);
                index += skipped.count().max(1);
            }
        }
    }
}

fn half_width(curvature: f32) -> f32 {
    (HALF_WIDTH + SWING * curvature).min(WIDEST)
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

fn cells_in(bounds: [Vec2; 2]) -> impl Iterator<Item = IVec2> {
    let [min, max] = bounds.map(cell_of);
    (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |y| IVec2::new(x, y)))
}
