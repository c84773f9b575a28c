//! The boxes, points, events, pivot and borders of one frame.

use marquetry_aseprite::{Document, Pixels, SliceKey};
use marquetry_atlas::{Borders, Event, Frame, NamedBox, NamedPoint, Rect};

use super::roles::Cast;
use crate::Role;

const LARGEST_MARK: f32 = 7.0;

pub(super) struct Markup {
    /// The frame, still without its sprite's name.
    pub(super) frame: Frame,
    pub(super) pivot: Option<[f32; 2]>,
    pub(super) borders: Option<Borders>,
    /// The point layers with a blob too large to be a mere mark.
    pub(super) broad_points: Vec<usize>,
}

/// `slices_and_texts` is off under `--no-markup`, where only flags give layers a role.
pub(super) fn read(
    document: &Document,
    index: usize,
    layers: &[(Cast, Option<Role>)],
    slices_and_texts: bool,
) -> Result<Markup, marquetry_aseprite::Error> {
    let mut frame = Frame::new("", document.frames()[index].ms);
    let (mut pivot, mut borders, mut broad_points) = (None, None, Vec::new());
    for (layer, (cast, role)) in layers.iter().enumerate() {
        let Some(cel) = document.cel(index, layer).filter(|_| *role != Some(Role::Skip)) else { continue };
        let text = cel.user_data.text.as_deref().filter(|_| slices_and_texts).unwrap_or_default();
        for event in events(text) {
            // An artist may set a text on a whole column of cels.
            if !frame.events.contains(&event) {
                frame.events.push(event);
            }
        }

        let Some(role @ (Role::Box | Role::Point | Role::Pivot)) = role else { continue };
        let blobs = document.cel_pixels(index, layer)?.map_or(Vec::new(), blobs);
        let blobs = blobs.into_iter().map(|[x, y, width, height]| {
            Rect::new(cel.x as f32 + x as f32, cel.y as f32 + y as f32, width as f32, height as f32)
        });
        for rect in blobs {
            let centre = [rect.x + rect.width / 2.0, rect.y + rect.height / 2.0];
            match role {
                Role::Box => frame.boxes.push(NamedBox::new(&cast.label, rect)),
                _ => frame.points.push(NamedPoint::new(&cast.label, centre)),
            }
            if *role != Role::Box && rect.width.min(rect.height) > LARGEST_MARK {
                broad_points.push(layer);
            }
            pivot = pivot.or((*role == Role::Pivot).then_some(centre));
        }
    }

    for slice in document.slices().iter().filter(|_| slices_and_texts) {
        let Some(key) = slice.key_at(index) else { continue };
        let rect =
            Rect::new(key.bounds.x as f32, key.bounds.y as f32, key.bounds.width as f32, key.bounds.height as f32);
        frame.boxes.push(NamedBox::new(slice.name.trim(), rect));
        pivot = pivot.or(key.pivot.map(|[x, y]| [rect.x + x as f32, rect.y + y as f32]));
        borders = borders.or(borders_of(key, document));
    }
    Ok(Markup { frame, pivot, borders, broad_points })
}

/// From the canvas's edges to the slice's centre, since it is the whole sprite that is stretched.
fn borders_of(key: &SliceKey, document: &Document) -> Option<Borders> {
    let insets = |corner: i32, start: i32, length: u32, side: u32| {
        let start = i64::from(corner) + i64::from(start);
        let [start, end] = [start, start + i64::from(length)].map(|at| at.clamp(0, side.into()) as u32);
        (start, side - end)
    };
    let centre = key.center.as_ref()?;
    let (left, right) = insets(key.bounds.x, centre.x, centre.width, document.width());
    let (top, bottom) = insets(key.bounds.y, centre.y, centre.height, document.height());
    Some(Borders { left, top, right, bottom })
}

/// Each line `event:Name` or `event:Name, argument`, or else the text if it is one word. Other text is a remark.
pub(super) fn events(text: &str) -> Vec<Event> {
    let text = text.trim();
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return vec![Event::new(text, None)];
    }
    let event = |line: &str| {
        let (_, call) = line.split_once(':').filter(|(keyword, _)| keyword.trim().eq_ignore_ascii_case("event"))?;
        let (name, argument) = call.split_once(',').unwrap_or((call, ""));
        let [name, argument] = [name, argument].map(|part| Some(part.trim()).filter(|part| !part.is_empty()));
        Some(Event::new(name?, argument.map(Into::into)))
    };
    text.lines().filter_map(event).collect()
}

/// The bounds of each set of visible pixels that touch, at a corner too, from the top.
fn blobs(Pixels { width, height, mut rgba, .. }: Pixels) -> Vec<[u32; 4]> {
    let mut take = |x: u32, y: u32| std::mem::take(&mut rgba[(y as usize * width as usize + x as usize) * 4 + 3]) > 0;
    let (mut blobs, mut pending) = (Vec::new(), std::collections::VecDeque::new());
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if !take(x, y) {
            continue;
        }
        let (top, mut left, mut right, mut bottom) = (y, x, x, y);
        pending.push_back((x, y));
        while let Some((x, y)) = pending.pop_front() {
            (left, right, bottom) = (left.min(x), right.max(x), bottom.max(y));
            for y in y.saturating_sub(1)..height.min(y + 2) {
                pending.extend((x.saturating_sub(1)..width.min(x + 2)).filter(|&x| take(x, y)).map(|x| (x, y)));
            }
        }
        blobs.push([left, top, right - left + 1, bottom - top + 1]);
    }
    blobs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_events_or_remarks() {
        let event = |name: &str, argument: Option<&str>| Event::new(name, argument.map(Into::into));
        assert_eq!(events(" 足音 "), [event("足音", None)]);
        assert_eq!(events("Event : Play Sound, a, b: c"), [event("Play Sound", Some("a, b: c"))]);
        assert_eq!(events("event:a,\r\nfix this\r\nevent:b,1"), [event("a", None), event("b", Some("1"))]);
        assert_eq!(["", "event:", "fix this arm", "why?", "note:later"].map(|text| events(text).len()), [0; 5]);
    }
}
