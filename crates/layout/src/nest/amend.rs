//! Changes an earlier layout as little as it can.

use std::collections::{BTreeMap, HashMap};

use super::bitmap::Bitmap;
use super::{MAX_SIDE, Nest, Pose, Shape, boxed};
use crate::free_space::FreeSpace;
use crate::pack::{check, parts};
use crate::rules::Rules;
use crate::sheet::{Part, Rect};
use crate::{Error, Item, Options, Size, pack};

/// Claims are held as bits with the gap all round, so this bounds the memory.
const MAX_GAP: u32 = 4096;

/// A pose that a shape would like to keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Wish {
    /// An index into the shapes.
    pub shape: usize,
    /// Its pose on the earlier pages.
    pub pose: Pose,
}

impl Wish {
    /// The wish of this shape for this pose.
    pub const fn new(shape: usize, pose: Pose) -> Self {
        Self { shape, pose }
    }
}

/// Places `shapes` on the `pages` of an earlier layout, under the rules of [`nest`](crate::nest()).
///
/// Each of `wishes` is granted in turn, unless its shape has a pose already or does not fit there. The boxes of the
/// other shapes take free room, or else make a page grow to the right or down, or else go on further pages. A group
/// that outgrows its page moves as a whole. Empty pages are dropped from the end only, so that pages keep their numbers.
///
/// # Errors
///
/// Those of [`pack()`] for the boxes, and if a page may be beyond 16,384 a side or the gap is beyond 4,096.
pub fn amend(shapes: &[Shape], pages: &[Size], wishes: &[Wish], options: &Options) -> Result<Nest, Error> {
    let rules = Rules::new(options)?;
    if rules.largest.long_side() > MAX_SIDE || rules.gap > MAX_GAP {
        let reason = format!("a layout is amended only with sides up to {MAX_SIDE} and a gap up to {MAX_GAP}");
        return Err(Error::InvalidOptions { reason });
    }
    let items: Vec<Item> = shapes.iter().map(Shape::item).collect();
    check(&items, options.rotate, rules.largest)?;
    let mut pages: Vec<Size> = pages.iter().map(|&page| rules.legal(page)).collect();
    let mut poses = grant(shapes, &pages, wishes, options);
    settle(&items, &mut pages, &mut poses, &rules, options.rotate);
    pages.truncate(poses.iter().flatten().map(|pose| pose.page + 1).max().unwrap_or(0));

    let left: Vec<usize> = (0..items.len()).filter(|&item| poses[item].is_none()).collect();
    let further = boxed(pack(&left.iter().map(|&item| items[item]).collect::<Vec<_>>(), options)?);
    for (item, pose) in left.into_iter().zip(further.poses) {
        poses[item] = Some(Pose { page: pages.len() + pose.page, ..pose });
    }
    pages.extend(further.pages);
    Ok(Nest { pages, poses: poses.into_iter().flatten().collect() })
}

fn box_of(size: Size, pose: Pose) -> Rect {
    Rect::new(pose.x, pose.y, size.turned_if(pose.turns % 2 == 1))
}

/// The pose of each shape that gets a wish.
fn grant(shapes: &[Shape], pages: &[Size], wishes: &[Wish], options: &Options) -> Vec<Option<Pose>> {
    let (mut poses, mut homes, mut claims) = (vec![None; shapes.len()], HashMap::new(), HashMap::new());
    for &Wish { shape: index, pose } in wishes {
        let (Some(shape), Some(&page)) = (shapes.get(index), pages.get(pose.page)) else { continue };
        let may_turn = pose.turns == 0 || pose.turns < 4 && options.rotate && !shape.upright;
        let may_mirror = !pose.mirrored || options.mirror && !shape.upright;
        let inside = page.holds(Size::new(pose.x, pose.y)) && page.holds(box_of(shape.size(), pose).reach());
        let at_home = shape.group.and_then(|group| homes.get(&group)).is_none_or(|&home| home == pose.page);
        if poses[index].is_none()
            && may_turn
            && may_mirror
            && inside
            && at_home
            && claims.entry(pose.page).or_insert_with(|| Claims::new(page)).take(shape, pose, options.gap as usize)
        {
            poses[index] = Some(pose);
            homes.extend(shape.group.map(|group| (group, pose.page)));
        }
    }
    poses
}

/// What the shapes on a page draw and show, each with the gap round it.
struct Claims {
    drawn: Bitmap,
    shown: Bitmap,
}

impl Claims {
    fn new(page: Size) -> Self {
        let clear = || Bitmap::new(page.width as usize, page.height as usize);
        Self { drawn: clear(), shown: clear() }
    }

    /// Claims the shape's texels, if they are free.
    fn take(&mut self, shape: &Shape, pose: Pose, gap: usize) -> bool {
        let [drawn, shown] = [&shape.drawn, &shape.shown].map(|mask| {
            let mask = if pose.mirrored { mask.mirrored() } else { mask.clone() };
            (0..pose.turns).fold(mask, |mask, _| mask.turned())
        });
        let (x, y) = (pose.x as usize, pose.y as usize);
        let meets = |mask: &Bitmap, claimed: &Bitmap| {
            (0..mask.height).any(|row| claimed.clash(mask.row(row), x, y + row).is_some())
        };
        if meets(&drawn, &self.shown) || meets(&shown, &self.drawn) {
            return false;
        }
        for (claimed, mask) in [(&mut self.drawn, drawn), (&mut self.shown, shown)] {
            claimed.paint(&mask.padded(gap).spread(gap), x as isize - gap as isize, y as isize - gap as isize);
        }
        true
    }
}

/// An earlier page, and the room on it if it grew to the limit.
#[derive(Clone)]
struct Room {
    page: Size,
    free: FreeSpace,
}

impl Room {
    /// The room once it has taken all of `parts`, each where the page grows least, and where they went.
    fn with(&self, parts: &[Part], rules: &Rules) -> Option<(Self, Vec<Rect>)> {
        let (mut room, mut rects) = (self.clone(), Vec::new());
        for &part in parts {
            let grown = |rect: &Rect| rules.legal(room.page.union(rules.unframe(rect.reach())));
            let rect = room.free.corners(part).min_by_key(|rect| (grown(rect).area(), rect.bottom(), rect.x))?;
            room.page = grown(&rect);
            room.free.take(rect);
            rects.push(rect);
        }
        Some((room, rects))
    }
}

/// Finds room on the pages for the items that have no pose, as far as there is any.
fn settle(items: &[Item], pages: &mut [Size], poses: &mut [Option<Pose>], rules: &Rules, rotate: bool) {
    let mut newcomers = parts(items, rotate, rules);
    newcomers.retain(|part| poses[part.item as usize].is_none());
    if newcomers.is_empty() {
        return;
    }
    newcomers.sort_by_key(|part| std::cmp::Reverse(part.size.area()));

    let mut rooms: Vec<Room> =
        pages.iter().map(|&page| Room { page, free: FreeSpace::new(rules.largest_frame(), &newcomers) }).collect();
    let mut kept: Vec<(&Item, Pose)> = items.iter().zip(&*poses).filter_map(|(item, &at)| Some((item, at?))).collect();
    // From the top down, since only so many holes are remembered.
    kept.sort_by_key(|(_, pose)| (pose.y, pose.x));
    let mut homes = HashMap::new();
    for (item, pose) in kept {
        rooms[pose.page].free.take(box_of(rules.frame(item.size), pose));
        homes.extend(item.group.map(|group| (group, pose.page)));
    }

    let mut groups: BTreeMap<u32, Vec<Part>> = BTreeMap::new();
    let mut singles = Vec::new();
    for part in newcomers {
        match part.group {
            Some(group) => groups.entry(group).or_default().push(part),
            None => singles.push(vec![part]),
        }
    }
    for party in groups.into_values().chain(singles) {
        let group = party[0].group;
        let open = group.and_then(|group| homes.get(&group)).map_or(0..rooms.len(), |&home| home..home + 1);
        let offers = open.filter_map(|page| Some((page, rooms[page].with(&party, rules)?)));
        match offers.min_by_key(|(page, (room, _))| room.page.area() - rooms[*page].page.area()) {
            Some((page, (room, rects))) => {
                (pages[page], rooms[page]) = (room.page, room);
                for (part, Rect { x, y, size }) in party.iter().zip(rects) {
                    let turned = size != rules.frame(items[part.item as usize].size);
                    poses[part.item as usize] = Some(Pose { page, x, y, mirrored: false, turns: turned.into() });
                }
            }
            None if group.is_some() => {
                let members = poses.iter_mut().zip(items).filter(|(_, item)| item.group == group);
                members.for_each(|(pose, _)| *pose = None);
            }
            None => {}
        }
    }
}
