//! Finds a page and a place for every patch.

mod gather;
mod sets;
mod shape;
mod spots;
mod stable;

use std::collections::HashMap;

use gather::{Gathered, gather};
use marquetry_atlas::{Animation, Atlas};
use marquetry_layout::{self as layout, Effort, Item, Layout, Nest, Options, Shape};
use sets::place_sets;
use spots::{find_spots, joined_sets};
pub(super) use stable::PreviousLayout;

use crate::{
    model::{
        Candidates, Cut, Error, Fallback, Note, NoteKind, PageGroup, Piece, Placement, Progress, Stage, a_few, proceed,
    },
    plan::{AnimationPages, PageSet, PlacePlan},
};

/// By how much the pages may grow to keep each sprite on one of them.
const GATHERING_COST: f64 = 1.15;
/// How full to plan pages when gathering. A plan whose patches do not fit is tried again looser.
const PAGE_FILLS: [f64; 2] = [0.96, 0.8];

/// The searches of `marquetry-layout`, which the caller may answer from memory.
pub(super) trait Packer {
    fn pack(&self, items: &[Item], options: &Options) -> Result<Layout, layout::Error> {
        layout::pack(items, options)
    }

    fn nest(&self, shapes: &[Shape], options: &Options) -> Result<Nest, layout::Error> {
        layout::nest(shapes, options)
    }
}

/// The cut that was chosen, and where its patches lie.
pub(super) struct PlacedCut {
    pub(super) cut: Cut,
    pub(super) placement: Placement,
    /// The texels and the drawn pixels of plain rectangles, if those were placed to compare with.
    pub(super) as_rectangles: Option<[u64; 2]>,
    pub(super) note: Option<Note>,
}

/// Places the preferred cut, unless the fallback does better or the previous atlas was cut as that is.
pub(super) fn place(
    Candidates { preferred, fallback }: Candidates,
    sets: &[PageSet],
    groups: &[PageGroup],
    previous: Option<&PreviousLayout>,
    plan: &PlacePlan,
    packer: &dyn Packer,
    progress: &dyn Progress,
) -> Result<PlacedCut, Error> {
    let place_afresh = |cut: Cut, plan: &PlacePlan| {
        proceed(progress)?;
        progress.begin(Stage::Place, 1);
        let (cut, placement) = place_sets(cut, sets, groups, plan, packer)?;
        Ok::<_, Error>(PlacedCut { cut, placement, as_rectangles: None, note: None })
    };
    let mut placed = match fallback {
        None => place_afresh(preferred, plan)?,
        Some(Fallback { rectangles, make, note }) => {
            let was_preferred = previous.and_then(|previous| previous.prefers(&preferred, &rectangles));
            let placed = place_afresh(preferred, plan).ok();
            // No search packs the rectangles into less than their own area, so below that a long one would decide nothing.
            let (least, mut to_compare) =
                (rectangles.patches.iter().map(|it| it.picture.rect().area()).sum(), plan.clone());
            if placed.as_ref().is_some_and(|placed| placed.placement.texels() < least) {
                to_compare.options.effort = plan.options.effort.min(Effort::Good);
            }
            let as_rectangles = place_afresh(rectangles.clone(), &to_compare).ok();
            let as_rectangles = as_rectangles.map(|placed| [placed.placement.texels(), drawn_pixels(&rectangles)]);
            let pays = |placed: &PlacedCut| as_rectangles.is_none_or(|[texels, _]| placed.placement.texels() <= texels);
            match placed.filter(|placed| was_preferred.unwrap_or(pays(placed))) {
                Some(placed) => PlacedCut { as_rectangles, ..placed },
                None => {
                    proceed(progress)?;
                    PlacedCut { as_rectangles, note: Some(note), ..place_afresh(make(rectangles, progress), plan)? }
                }
            }
        }
    };
    if let Some(restored) = previous.and_then(|previous| restore_places(&placed, groups, previous, plan, packer)) {
        placed.placement = restored;
    }
    Ok(placed)
}

fn drawn_pixels(rectangles: &Cut) -> u64 {
    rectangles.pieces.iter().flatten().map(|piece| piece.canvas.width as u64 * piece.canvas.height as u64).sum()
}

/// Places the cut, or one with some patches stored twice if that keeps each sprite on one page and costs little.
fn place_cut(cut: Cut, groups: &[PageGroup], plan: &PlacePlan, packer: &dyn Packer) -> Result<(Cut, Placement), Error> {
    let (placement, groups) = place_with_groups(&cut, groups, plan, packer)?;
    let page_of = |piece: &Piece| placement.spots[piece.patch].page;
    if cut.pieces.iter().all(|pieces| pieces.iter().all(|piece| page_of(piece) == page_of(&pieces[0]))) {
        return Ok((cut, placement));
    }
    let most = (placement.texels() as f64 * GATHERING_COST) as u64;
    let gathered = PAGE_FILLS.into_iter().find_map(|fill| {
        let capacity = (plan.limit.size.area() as f64 * fill) as u64;
        let Gathered { cut, pages: mut sets } = gather(&cut, plan.grid, plan.options.gap, capacity, most)?;
        sets.extend(groups.iter().map(|group| group.patches(&cut)));
        let placement = find_spots(&cut.patches, &sets, None, plan, packer).ok()?;
        (placement.texels() <= most).then_some((cut, placement))
    });
    Ok(gathered.unwrap_or((cut, placement)))
}

/// Gives up the groups that are too large for a page and not demanded. Also returns those that share a page.
fn place_with_groups<'a>(
    cut: &Cut,
    groups: &'a [PageGroup],
    plan: &PlacePlan,
    packer: &dyn Packer,
) -> Result<(Placement, Vec<&'a PageGroup>), Error> {
    let mut groups: Vec<&PageGroup> = groups.iter().collect();
    loop {
        let sets: Vec<_> = groups.iter().map(|group| group.patches(cut)).collect();
        let (failed, page) = match find_spots(&cut.patches, &sets, None, plan, packer) {
            Ok(placement) => return Ok((placement, groups)),
            Err(layout::Error::GroupTooLarge { groups, page, .. }) => (groups, plan.grid.texels(page)),
            Err(other) => return Err(Error::Unpackable(other.to_string())),
        };
        let set_of = joined_sets(cut.patches.len(), &sets);
        let has_failed =
            |group: &mut &PageGroup| group.patches(cut).iter().any(|&patch| failed.contains(&(set_of[patch] as u32)));
        let given_up: Vec<_> = groups.extract_if(.., has_failed).collect();
        if given_up.is_empty() || given_up.iter().any(|group| group.demanded) {
            let names = a_few(given_up.iter().map(|group| &group.name));
            let remedy = "raise --max-size or drop --keep-animations-together";
            return Err(Error::Unpackable(format!("the frames of {names} do not fit on one page of {page}; {remedy}")));
        }
    }
}

/// Moves patches back to where the previous atlas had them. Returns `None` if none can go back.
fn restore_places(
    PlacedCut { cut, placement, .. }: &PlacedCut,
    groups: &[PageGroup],
    previous: &PreviousLayout,
    plan: &PlacePlan,
    packer: &dyn Packer,
) -> Option<Placement> {
    let mut sets: Vec<_> = groups.iter().map(|group| group.patches(cut)).collect();
    sets.retain(|set| set.array_windows().all(|&[a, b]| placement.spots[a].page == placement.spots[b].page));
    let pinned = Some(previous.pinned_places(cut)).filter(|pinned| !pinned.ranked.is_empty())?;
    find_spots(&cut.patches, &sets, Some(&pinned), plan, packer).ok()
}

/// A group for each animation, if the plan keeps animations on one page. `names` are those of all sprites, in order.
pub(super) fn page_groups<'a>(
    names: impl Iterator<Item = &'a str>,
    animations: &[Animation],
    pages: AnimationPages,
) -> Vec<PageGroup> {
    if pages == AnimationPages::Any {
        return Vec::new();
    }
    let index: HashMap<&str, usize> = names.zip(0..).collect();
    let groups = animations.iter().map(|animation| PageGroup {
        name: animation.name.clone(),
        demanded: pages == AnimationPages::One,
        sprites: animation.frames.iter().map(|frame| index[frame.sprite.as_str()]).collect(),
    });
    groups.collect()
}

/// A note on the animations that the format needs on one page, and that did not fit on one.
pub(super) fn split_groups(groups: &[PageGroup], atlas: &Atlas) -> Option<Note> {
    let spans_pages = |group: &&PageGroup| {
        let mut pages = group.sprites.iter().flat_map(|&sprite| &atlas.sprites[sprite].pieces).map(|piece| piece.page);
        pages.next().is_some_and(|first| pages.any(|page| page != first))
    };
    let names = a_few(groups.iter().filter(spans_pages).map(|group| &group.name));
    let message = format!(
        "play animations that are too large for one page by AnimatedSprite.fromFrames(sheet.data.animations[NAME]): {names}"
    );
    (!names.is_empty()).then(|| Note::new(NoteKind::FormatLimit, message))
}

#[cfg(test)]
mod tests {
    use marquetry_layout::Size;
    use marquetry_pixels::Image;

    use super::*;
    use crate::model::{Grid, Maps, PageLimit, Patch, Spot, fractional};

    struct Search;

    impl Packer for Search {}

    /// One sprite for each square.
    fn squares(sides: &[u32]) -> Cut {
        let patch =
            |&side| Patch { picture: Maps::of_color(Image::new(side, side)).into(), ring: 1, ..Patch::default() };
        let patches: Vec<Patch> = sides.iter().map(patch).collect();
        let whole = |index: usize| fractional(patches[index].picture.rect());
        let pieces = (0..patches.len()).map(|index| vec![Piece::upright(whole(index), index, whole(index))]).collect();
        Cut { patches, pieces }
    }

    fn placed(candidates: Candidates, groups: &[PageGroup], grid: Grid) -> Result<PlacedCut, Error> {
        let mut options = Options::default();
        (options.max_size, options.multiple_of) = (Size::new(32, 16), grid.side);
        let limit = PageLimit { size: options.max_size, rotate: options.rotate };
        let plan =
            PlacePlan { options, limit, grid, quarters: 1, animations: AnimationPages::Any, has_fixed_size: false };
        place(candidates, &[], groups, None, &plan, &Search, &())
    }

    fn only(sides: &[u32]) -> Candidates {
        Candidates { preferred: squares(sides), fallback: None }
    }

    #[test]
    fn rings_lie_on_the_grid_and_do_not_overlap() {
        let spots = placed(only(&[1, 3, 5, 6, 9]), &[], Grid::new(4, 0)).unwrap().placement.spots;
        for (index, Spot { page, texels, ringed, .. }) in spots.iter().enumerate() {
            assert!([ringed.x, ringed.y, ringed.width, ringed.height].iter().all(|length| length % 4 == 0));
            assert!(texels.x > ringed.x && texels.bottom() < ringed.bottom());
            assert!(
                spots[..index].iter().all(|other| other.page != *page || other.ringed.intersection(*ringed).is_empty())
            );
        }
    }

    #[test]
    fn a_group_shares_a_page_or_fails_only_if_it_is_demanded() {
        let place = |sprites: &[usize], demanded| {
            let group = PageGroup { name: "run".into(), sprites: sprites.into(), demanded };
            placed(only(&[14; 4]), &[group], Grid::new(1, 0)).map(|placed| placed.placement.spots)
        };
        assert!(place(&[0, 3], true).is_ok_and(|spots| spots[0].page == spots[3].page));
        assert!(place(&[0, 1, 2], false).is_ok() && place(&[0, 1, 2], true).is_err());
    }

    #[test]
    fn the_fallback_is_taken_only_if_the_preferred_cut_is_larger_than_rectangles() {
        for (side, is_taken) in [(8, false), (12, true)] {
            let note = Note::new(NoteKind::Advice, "taken");
            let fallback = Some(Fallback { rectangles: squares(&[10]), make: Box::new(|cut, _| cut), note });
            let placed = placed(Candidates { preferred: squares(&[side]), fallback }, &[], Grid::new(1, 0)).unwrap();
            assert_eq!((placed.note.is_some(), placed.as_rectangles), (is_taken, Some([144, 100])));
        }
    }
}
