//! The boxes, points, events, pivot and borders of one frame, from its cels and the file's slices.

use marquetry_aseprite::{self as aseprite, Document, Slice};
use marquetry_atlas::{NamedBox, Rect};

use super::{image_of, slices};
use crate::import::layers::{FrameMarks, LayerRoles};
use crate::settings::Role;

/// `reads_texts` is off under `--no-markup`, where only flags give layers a role. `slices` are those that mark the frame.
pub(super) fn read(
    document: &Document,
    frame: usize,
    roles: &LayerRoles,
    reads_texts: bool,
    slices: &[Slice],
) -> Result<FrameMarks, aseprite::Error> {
    let mut marks = FrameMarks::new(document.frames()[frame].ms);
    for (index, layer) in roles.0.iter().enumerate() {
        let Some(cel) = document.cel(frame, index).filter(|_| layer.role != Some(Role::Skip)) else { continue };
        marks.add_events(cel.user_data.text.as_deref().filter(|_| reads_texts).unwrap_or_default());
        if matches!(layer.role, Some(Role::Box | Role::Point | Role::Pivot))
            && let Some(pixels) = document.cel_pixels(frame, index)?
        {
            marks.add_blobs(roles, index, [cel.x as f32, cel.y as f32], image_of(pixels));
        }
    }

    let canvas = marquetry_pixels::Rect::new(0, 0, document.width(), document.height());
    for slice in slices {
        let Some(key) = slice.key_at(frame) else { continue };
        let rect =
            Rect::new(key.bounds.x as f32, key.bounds.y as f32, key.bounds.width as f32, key.bounds.height as f32);
        marks.frame.boxes.push(NamedBox::new(slice.name.trim(), rect));
        marks.pivot = marks.pivot.or(key.pivot.map(|[x, y]| [rect.x + x as f32, rect.y + y as f32]));
        marks.borders = marks.borders.or(slices::borders(key, canvas));
    }
    Ok(marks)
}
