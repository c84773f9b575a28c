//! `--cell`: images that hold a grid of frames.

use marquetry_layout::Size;
use marquetry_pixels::{Canvas, Rect};

use super::{
    SourceSprite,
    importer::{FileContents, SourceFile},
    timing,
};
use crate::{model::Maps, settings::Rule};

const MAX_CELLS: u64 = 1 << 20;

pub(super) fn read(source: &SourceFile, sheet: &Maps<Canvas>, cell: Size) -> Result<FileContents, String> {
    let (name, settings) = (&source.file.name, &source.job.plan.settings);
    let [margin, spacing] = [&settings.cell_margin, &settings.cell_spacing].map(|it| Rule::find(it, name).unwrap_or(0));
    let size = Size::new(sheet.color.width(), sheet.color.height());
    let Some((columns, rows)) = cells_along(size.width, cell.width, margin, spacing).zip(cells_along(
        size.height,
        cell.height,
        margin,
        spacing,
    )) else {
        let (gaps, remedy) = match margin + spacing {
            0 => (String::new(), "correct --cell, add --cell-margin or --cell-spacing, or limit it by a glob"),
            _ => (
                format!(" with a margin of {margin} and a spacing of {spacing}"),
                "correct those, or limit them by a glob",
            ),
        };
        return Err(format!("{size} does not divide into cells of {cell}{gaps}; {remedy}"));
    };
    let cells = u64::from(columns) * u64::from(rows);
    if cells > MAX_CELLS {
        return Err(format!("its {cells} cells of {cell} are beyond the limit of {MAX_CELLS}; correct --cell"));
    }

    let (mut names, mut used) = (Vec::new(), 0);
    for index in 0..cells as u32 {
        let [x, y] = [index % columns * (cell.width + spacing), index / columns * (cell.height + spacing)];
        let maps = sheet.crop(Rect::new(margin + x, margin + y, cell.width, cell.height));
        let sprite = SourceSprite::frame_of(name, index as usize, maps);
        if !sprite.maps.bounds_above(0).is_empty() {
            used = index as usize + 1;
        }
        names.push(sprite.name.clone());
        (source.emit)(sprite)?;
    }
    // Blank cells that only fill up the last row would make the animation blink.
    let frames = names[..used].iter().map(String::as_str);
    let animation = (settings.animates(&[name]) && used > 1).then(|| timing::timed(name, frames, settings));
    Ok(FileContents { animations: Vec::from_iter(animation), ..FileContents::default() })
}

/// How many cells fill a side exactly. After the last, some tools leave the margin, some the spacing, and some both or
/// nothing.
fn cells_along(side: u32, cell: u32, margin: u32, spacing: u32) -> Option<u32> {
    let step = cell.checked_add(spacing)?;
    let filled = |end: u32| (side + spacing).checked_sub(margin + end).filter(|&room| room > 0 && room % step == 0);
    [margin, 0, spacing, margin + spacing].into_iter().find_map(filled).map(|room| room / step)
}
