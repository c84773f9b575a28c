//! Android's nine-patches: `NAME.9.png`, with a frame of one pixel whose black marks at the top and left say what
//! stretches. Those at the right and bottom say where a widget's content goes.

use std::collections::{HashMap, HashSet};

use marquetry_atlas::{Borders, Padding};
use marquetry_pixels::{Canvas, Rect, Rgba};
use rayon::prelude::*;

use super::{SourceSprite, pairs::Paired, reader::FingerprintReader};
use crate::{
    model::{InputFile, Maps, Note, NoteKind, a_few},
    plan::ImportPlan,
};

const BLACK: Rgba = [0, 0, 0, 255];
const WHITE: Rgba = [255; 4];
/// Marks optical bounds.
const RED: Rgba = [255, 0, 0, 255];
/// A pixel of the frame with less alpha than this is a stray from a soft brush or a shadow, and no guide.
const FAINT: u8 = 128;
/// A pixel with no channel above this was probably meant to be black.
const DARK: u8 = 48;

/// The sprite's name, if the file's is that of a nine-patch and not of the ninth frame in a run.
pub(super) fn stem<'a>(name: &'a str, all_names: &HashSet<&str>) -> Option<&'a str> {
    let stem = name.strip_suffix(".9")?;
    [8, 10].iter().all(|frame| !all_names.contains(format!("{stem}.{frame}").as_str())).then_some(stem)
}

/// Takes out the plain images that give the same sprite as a nine-patch. Editors export both.
pub(super) fn take_replaced(
    found: &mut Vec<InputFile>,
    fingerprinter: &FingerprintReader,
    notes: &mut Vec<Note>,
) -> Vec<InputFile> {
    let patches: HashMap<&str, &InputFile> =
        found.iter().filter_map(|file| Some((stem(&file.name, fingerprinter.job.names)?, file))).collect();
    let sprite_of = |file: &InputFile| match &fingerprinter.sprites_in(&Paired::alone(file))[..] {
        [only] => Some(only.name.clone()),
        _ => None,
    };
    let is_replaced = |file: &&InputFile| {
        let patch = patches.get(file.name.as_str()).and_then(|patch| sprite_of(patch));
        patch.is_some() && patch == sprite_of(file)
    };
    let paths: HashSet<_> = found.par_iter().filter(is_replaced).map(|file| file.path.clone()).collect();
    let replaced: Vec<InputFile> = found.extract_if(.., |file| paths.contains(&file.path)).collect();
    let names = a_few(replaced.iter().map(|file| file.path.display()));
    notes.extend(
        (!names.is_empty()).then(|| {
            Note::new(NoteKind::PassedOver, format!("passed over for the nine-patch of the same name: {names}"))
        }),
    );
    replaced
}

/// The picture inside the frame, if the frame really holds guides.
pub(super) fn read(
    name: &str,
    framed: &Maps<Canvas>,
    plan: &ImportPlan,
    warnings: &mut Vec<String>,
) -> Result<Option<SourceSprite>, String> {
    let Some([across, down, content_across, content_down]) = guides(&framed.color)? else {
        warnings.push("has no frame of black nine-patch guides, so it is packed as a plain image".into());
        return Ok(None);
    };
    if [&across, &down].iter().any(|marks| marks.chunk_by(bool::eq).filter(|run| run[0]).count() > 1) {
        warnings.push("has several guides on one side, and as in libGDX only the first stretches".into());
    }
    let guided = [&across, &down].map(|marks| borders_round_first_run(marks));
    let is_border = plan.unguided_axis_is_border && guided.iter().any(Option::is_some);
    let unguided = |marks: &[bool]| [0, if is_border { marks.len() as u32 } else { 0 }];
    let [left, right] = guided[0].unwrap_or(unguided(&across));
    let [top, bottom] = guided[1].unwrap_or(unguided(&down));
    let [sides, ends] = [&content_across, &content_down].map(|marks| borders_round_first_run(marks));
    let padding = Padding {
        left: sides.map(|[left, _]| left),
        top: ends.map(|[top, _]| top),
        right: sides.map(|[_, right]| right),
        bottom: ends.map(|[_, bottom]| bottom),
    };

    let inside = Rect::new(1, 1, across.len() as u32, down.len() as u32);
    // A further map may come with the frame or without it.
    let unframed = |map: &Canvas| {
        if map.rect() == framed.color.rect() { Canvas::from_image(&map.crop(inside)) } else { map.clone() }
    };
    Ok(Some(SourceSprite {
        borders: Some(Borders { left, top, right, bottom }),
        padding: (padding != Padding::default()).then_some(padding),
        ..SourceSprite::plain(name, framed.each(|_, map| unframed(map)))
    }))
}

/// Which pixels are marked along the top, the left, the bottom and the right. None for an ordinary image, and an error
/// for one that is probably a nine-patch with a flaw, whose guides would otherwise show in the game.
fn guides(framed: &Canvas) -> Result<Option<[Vec<bool>; 4]>, String> {
    if framed.width().min(framed.height()) < 3 {
        return Ok(None);
    }
    let (right, bottom) = (framed.width() - 1, framed.height() - 1);
    let row = |y| (1..right).map(move |x| (x, y));
    let column = |x| (1..bottom).map(move |y| (x, y));
    let at = |(x, y)| framed.pixel(x, y);
    // Older tools draw the frame on white.
    let is_on_white = at((0, 0)) == WHITE;
    let is_ground = |pixel: Rgba| if is_on_white { pixel == WHITE } else { pixel[3] < FAINT };
    let is_dark = |pixel: Rgba| !is_ground(pixel) && pixel[..3].iter().all(|&channel| channel <= DARK);
    let (stretch, content) = (row(0).chain(column(0)), row(bottom).chain(column(right)));
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(at);

    let is_odd = |place: &(u32, u32)| !is_ground(at(*place)) && at(*place) != BLACK;
    let odd = stretch.clone().find(is_odd).or_else(|| content.clone().filter(is_odd).find(|&place| at(place) != RED));
    match odd {
        Some((x, y)) if !is_on_white && corners.into_iter().all(is_ground) && stretch.clone().map(at).any(is_dark) => {
            let cause = format!("the pixel {x},{y} of its nine-patch frame is neither clear nor black");
            Err(format!("{cause}; correct it, or take \".9\" out of the name if this is a plain image"))
        }
        None if corners.into_iter().any(is_ground) && stretch.chain(content).any(|place| at(place) == BLACK) => {
            let across = |y| row(y).map(|place| at(place) == BLACK).collect();
            let down = |x| column(x).map(|place| at(place) == BLACK).collect();
            Ok(Some([across(0), down(0), across(bottom), down(right)]))
        }
        _ => Ok(None),
    }
}

/// Nine slices stretch in one place only. Taking the first never stretches what the artist left unmarked.
fn borders_round_first_run(marks: &[bool]) -> Option<[u32; 2]> {
    let before = marks.iter().position(|&marked| marked)?;
    let run = marks[before..].iter().take_while(|&&marked| marked).count();
    Some([before, marks.len() - before - run].map(|pixels| pixels as u32))
}
