//! `--split-slices`: each slice is a sprite, with its own pivot and borders.

use marquetry_aseprite::{Slice, SliceKey};
use marquetry_atlas::{self as atlas, Borders};
use marquetry_pixels::{Canvas, Image, Rect};

use crate::{import::layers::FrameMarks, model::Maps};

/// What a slice shows of one frame, and the frame's marks as they lie in it.
pub(super) fn cut(slice: &Slice, frame: usize, whole: &Maps<Canvas>, marks: &FrameMarks) -> (Maps<Canvas>, FrameMarks) {
    let key = slice.key_at(frame);
    let Some((key, area)) = key.map(|key| (key, on_canvas(key, whole.color.rect()))).filter(|(_, it)| !it.is_empty())
    else {
        // An animation needs a sprite even for a frame that the slice is not in.
        return (Maps::of_color(Canvas::from_image(&Image::new(1, 1))), FrameMarks::new(marks.frame.ms));
    };
    let within = |[x, y]: [f32; 2]| [x - area.x as f32, y - area.y as f32];
    let from_key = |[x, y]: [i32; 2]| within([key.bounds.x as f32 + x as f32, key.bounds.y as f32 + y as f32]);
    let canvas = atlas::Rect::new(0.0, 0.0, area.width as f32, area.height as f32);

    let mut own = FrameMarks::new(marks.frame.ms);
    own.frame = marks.frame.clone();
    own.frame.points.iter_mut().for_each(|point| point.at = within(point.at));
    own.frame.points.retain(|point| canvas.contains(point.at));
    own.frame.boxes.iter_mut().for_each(|it| [it.rect.x, it.rect.y] = within([it.rect.x, it.rect.y]));
    own.frame.boxes.retain(|it| canvas.contains([it.rect.x + it.rect.width / 2.0, it.rect.y + it.rect.height / 2.0]));
    own.pivot = key.pivot.map(from_key).or(marks.pivot.map(within).filter(|&pivot| canvas.contains(pivot)));
    own.borders = borders(key, area);
    (whole.crop(area), own)
}

/// The part of the slice that lies on the canvas.
fn on_canvas(key: &SliceKey, canvas: Rect) -> Rect {
    let [left, right] = clamped(key.bounds.x.into(), key.bounds.width, 0, canvas.width);
    let [top, bottom] = clamped(key.bounds.y.into(), key.bounds.height, 0, canvas.height);
    Rect::new(left, top, right - left, bottom - top)
}

/// The borders reach from the edges of `area`, which is the sprite, to the slice's centre.
pub(super) fn borders(key: &SliceKey, area: Rect) -> Option<Borders> {
    let (centre, corner) = (key.center.as_ref()?, [key.bounds.x, key.bounds.y].map(i64::from));
    let [left, right] = clamped(corner[0] + i64::from(centre.x), centre.width, area.x, area.right());
    let [top, bottom] = clamped(corner[1] + i64::from(centre.y), centre.height, area.y, area.bottom());
    Some(Borders {
        left: left - area.x,
        top: top - area.y,
        right: area.right() - right,
        bottom: area.bottom() - bottom,
    })
}

/// Both ends of a span, each brought within the limits.
fn clamped(start: i64, length: u32, least: u32, most: u32) -> [u32; 2] {
    [start, start + i64::from(length)].map(|end| end.clamp(least.into(), most.into()) as u32)
}
