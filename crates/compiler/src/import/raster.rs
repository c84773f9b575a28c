//! Image files: stills, animated images, sheets and nine-patches.

use marquetry_atlas::{Animation, Frame};
use marquetry_layout::Size;
use marquetry_pixels::{self as pixels, Canvas, DecodeError, Rect};

use super::{Contents, Reader, Source, nine_patch, sequence};
use crate::Rule;

const MAX_CELLS: u64 = 1 << 20;

impl<T, F: Fn(Source) -> Result<T, String>> Reader<'_, F> {
    pub(super) fn raster(&self, name: &str, bytes: &[u8]) -> Result<Contents<T>, String> {
        let mut frames = pixels::decode(bytes).map_err(|error| error.to_string())?;
        let repeat = frames.repeat();
        let mut next = || frames.next().transpose().map_err(|error| error.to_string());
        let first = next()?.ok_or_else(|| DecodeError::Empty.to_string())?;
        let Some(second) = next()? else { return self.still(name, first.canvas) };

        let mut sprites = Vec::new();
        let mut animation = Animation::new(name, Vec::new());
        animation.repeat = repeat;
        for (index, frame) in [Ok(first), Ok(second)].into_iter().chain(frames).enumerate() {
            let frame = frame.map_err(|error| error.to_string())?;
            let name = format!("{name}/{index}");
            animation.frames.push(Frame::new(&name, frame.ms));
            sprites.push(self.kept(Source { name, canvas: frame.canvas, borders: None })?);
        }
        Ok(Contents { sprites, animations: vec![animation], notes: Vec::new() })
    }

    fn still(&self, name: &str, canvas: Canvas) -> Result<Contents<T>, String> {
        if let Some(cell) = Rule::find(&self.settings.cell, name) {
            return self.sheet(name, &canvas, cell);
        }
        let mut notes = Vec::new();
        let mut source = Source { name: name.into(), canvas, borders: None };
        if let Some(stem) = nine_patch::stem(name, &self.names) {
            source = nine_patch::read(stem, &source.canvas, &mut notes).unwrap_or(source);
        }
        Ok(Contents { sprites: vec![self.kept(source)?], animations: Vec::new(), notes })
    }

    fn sheet(&self, name: &str, sheet: &Canvas, cell: Size) -> Result<Contents<T>, String> {
        let size = Size::new(sheet.width(), sheet.height());
        if !size.width.is_multiple_of(cell.width) || !size.height.is_multiple_of(cell.height) {
            return Err(format!("{size} does not divide into cells of {cell}; correct --cell, or limit it by a glob"));
        }
        let (columns, cells) = (size.width / cell.width, size.area() / cell.area());
        if cells > MAX_CELLS {
            return Err(format!("its {cells} cells of {cell} are beyond the limit of {MAX_CELLS}; correct --cell"));
        }

        let (mut sprites, mut used) = (Vec::new(), 0);
        for index in 0..cells as u32 {
            let rect = Rect::new(index % columns * cell.width, index / columns * cell.height, cell.width, cell.height);
            let canvas = Canvas::from_image(&sheet.crop(rect));
            if !canvas.bounds().is_empty() {
                used = index as usize + 1;
            }
            sprites.push(self.kept(Source { name: format!("{name}/{index}"), canvas, borders: None })?);
        }
        // Blank cells that only fill up the last row would make the animation blink.
        let frames = sprites[..used].iter().map(|sprite| sprite.name.as_str());
        let animation = (self.settings.sequences && used > 1).then(|| sequence::timed(name, frames, self.settings));
        Ok(Contents { sprites, animations: Vec::from_iter(animation), notes: Vec::new() })
    }
}
