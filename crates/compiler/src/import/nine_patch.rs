//! Android's nine-patches: `NAME.9.png`, with a frame of one pixel whose black marks at the top and left say what
//! stretches. The marks at the right and bottom are about content, not drawing, and are dropped.

use std::collections::HashSet;

use marquetry_atlas::Borders;
use marquetry_pixels::{CLEAR, Canvas, Rect, Rgba};

use super::Source;
use crate::maps::Maps;

const BLACK: Rgba = [0, 0, 0, 255];
const WHITE: Rgba = [255; 4];
/// Marks optical bounds.
const RED: Rgba = [255, 0, 0, 255];

/// The sprite's name, if the file's is that of a nine-patch and not of the ninth frame in a run.
pub(super) fn stem<'a>(name: &'a str, all_names: &HashSet<&str>) -> Option<&'a str> {
    let stem = name.strip_suffix(".9")?;
    [8, 10].iter().all(|frame| !all_names.contains(format!("{stem}.{frame}").as_str())).then_some(stem)
}

/// The picture inside the frame, if the frame really holds guides.
pub(super) fn read(name: &str, framed: &Maps<Canvas>, notes: &mut Vec<String>) -> Option<Source> {
    let Some([across, down]) = stretch_marks(&framed.color) else {
        notes.push("has no black nine-patch guides at its top and left, so it is packed as a plain image".into());
        return None;
    };
    if [&across, &down].iter().any(|marks| marks.chunk_by(bool::eq).filter(|run| run[0]).count() > 1) {
        notes.push("stretches in several places, which nine slices cannot; they are joined into one".into());
    }
    let [left, right] = unmarked_ends(&across);
    let [top, bottom] = unmarked_ends(&down);
    let inside = Rect::new(1, 1, across.len() as u32, down.len() as u32);
    // A further map may come with the frame or without it.
    let unframed = |map: &Canvas| {
        if map.rect() == framed.color.rect() { Canvas::from_image(&map.crop(inside)) } else { map.clone() }
    };
    Some(Source {
        borders: Some(Borders { left, top, right, bottom }),
        ..Source::plain(name, framed.each(|_, map| unframed(map)))
    })
}

/// Which columns and which rows of the inside are marked.
fn stretch_marks(framed: &Canvas) -> Option<[Vec<bool>; 2]> {
    let (right, bottom) = (framed.width() - 1, framed.height() - 1);
    let row = |y| (1..right).map(move |x| framed.pixel(x, y));
    let column = |x| (1..bottom).map(move |y| framed.pixel(x, y));
    // Older tools draw the frame on white.
    let ground = if framed.pixel(0, 0) == WHITE { WHITE } else { CLEAR };
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    let clean = corners.iter().all(|&(x, y)| framed.pixel(x, y) == ground)
        && row(0).chain(column(0)).all(|pixel| [ground, BLACK].contains(&pixel))
        && row(bottom).chain(column(right)).all(|pixel| [ground, BLACK, RED].contains(&pixel));
    let marks: [Vec<bool>; 2] = [row(0).map(|p| p == BLACK).collect(), column(0).map(|p| p == BLACK).collect()];
    (clean && marks.iter().all(|marks| marks.contains(&true))).then_some(marks)
}

fn unmarked_ends(marks: &[bool]) -> [u32; 2] {
    let unmarked = |marked: &&bool| !**marked;
    [marks.iter().take_while(unmarked).count(), marks.iter().rev().take_while(unmarked).count()].map(|n| n as u32)
}
