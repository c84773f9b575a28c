//! Stacks a frame's cels into one picture.

use std::collections::BTreeMap;

use crate::blend::Ink;
use crate::canvas::{Brush, Canvas};
use crate::cel::Content;
use crate::color::{CLEAR, Colors, Depth};
use crate::error::{Cause, Place};
use crate::{Cel, Document, Error, Frame, Pixels};

impl Document {
    /// Draws a frame at the canvas's size from exactly the chosen layers, visible or not.
    ///
    /// `chosen` is asked about image and tilemap layers only. With [`is_shown`](Self::is_shown) it gives Aseprite's
    /// own picture.
    ///
    /// # Errors
    ///
    /// If there is no such frame, or a chosen layer's pixels are damaged or its tileset lies in another file.
    pub fn compose(&self, frame: usize, chosen: impl Fn(usize) -> bool) -> Result<Pixels, Error> {
        let frame = self.frames.get(frame).ok_or(Cause::NoSuchFrame(frame, self.frames.len()).at(Place::File))?;
        // On a background, the transparent index is a colour like any other.
        let filled = self.header.depth == Depth::Indexed && self.background.is_some_and(&chosen);
        let fill = if filled { frame.palette.get(self.header.transparent_index) } else { CLEAR };
        let mut canvas = Canvas::new([self.header.width, self.header.height], fill);
        let plan = self.plan(frame.cels.iter().filter(|cel| chosen(cel.layer)));
        self.draw_group(&mut canvas, &plan, None, self.colors(frame))?;
        Ok(canvas.into_pixels())
    }

    /// A cel alone and whole, without opacity or blending, or `None` if there is no such cel.
    ///
    /// # Errors
    ///
    /// If its pixels are damaged or its tileset lies in another file.
    pub fn cel_pixels(&self, frame: usize, layer: usize) -> Result<Option<Pixels>, Error> {
        let Some(cel) = self.cel(frame, layer) else { return Ok(None) };
        let mut colors = self.colors(&self.frames[frame]);
        if self.layers[layer].background {
            colors.transparent_index = None;
        }
        let mut canvas = Canvas::new(self.size_of(cel)?, CLEAR);
        self.draw_cel(&mut canvas, cel, [0, 0], Brush { colors, ink: Ink::OPAQUE })?;
        Ok(Some(canvas.into_pixels()))
    }

    /// Starts from the cels, so that empty layers and groups cost nothing.
    pub(crate) fn plan<'a>(&self, cels: impl Iterator<Item = &'a Cel>) -> Plan<'a> {
        let mut plan = Plan::new();
        for cel in cels {
            let mut step = Step { layer: cel.layer, cel: Some(cel) };
            // The first cel in a group brings the group into the plan, and so on outwards.
            loop {
                let group = self.layers[step.layer].parent.filter(|_| self.header.groups_blend);
                let steps = plan.entry(group).or_default();
                steps.push(step);
                match group {
                    Some(layer) if steps.len() == 1 => step = Step { layer, cel: None },
                    _ => break,
                }
            }
        }
        for steps in plan.values_mut() {
            steps.sort_by_key(|step| {
                let (layer, z) = (&self.layers[step.layer], step.cel.map_or(0, |cel| i64::from(cel.z_index)));
                (!layer.background, layer.position as i64 + z, z)
            });
        }
        plan
    }

    fn colors<'a>(&self, frame: &'a Frame) -> Colors<'a> {
        let transparent_index = Some(self.header.transparent_index);
        Colors { depth: self.header.depth, palette: &frame.palette, transparent_index }
    }

    fn draw_group(&self, canvas: &mut Canvas, plan: &Plan, group: Option<usize>, colors: Colors) -> Result<(), Error> {
        for step in plan.get(&group).into_iter().flatten() {
            let layer = &self.layers[step.layer];
            let ink = Ink::new(layer.blend_mode, layer.opacity);
            if let Some(cel) = step.cel {
                let brush = Brush { colors, ink: ink.faded(cel.opacity) };
                self.draw_cel(canvas, cel, [cel.x.into(), cel.y.into()], brush)?;
            } else {
                let mut own = Canvas::new(canvas.size(), CLEAR);
                self.draw_group(&mut own, plan, Some(step.layer), colors)?;
                canvas.blend_canvas(&own, ink);
            }
        }
        Ok(())
    }

    fn draw_cel(&self, canvas: &mut Canvas, cel: &Cel, at: [i64; 2], brush: Brush) -> Result<(), Error> {
        let drawing = &self.drawings[cel.drawing];
        match &drawing.content {
            Content::Image { width, height, pixels } => {
                let pixels = pixels.unpack().map_err(|cause| cause.at(drawing.place))?;
                canvas.blend_stored(at, [*width, *height], &pixels, brush);
                Ok(())
            }
            Content::Tilemap(tilemap) => {
                tilemap.draw(canvas, at, &self.tilesets[self.tileset_of(cel)?], brush, drawing.place)
            }
        }
    }
}

/// What is drawn on each canvas, bottom first. `None` is the frame's canvas, and the others are groups'.
pub(crate) type Plan<'a> = BTreeMap<Option<usize>, Vec<Step<'a>>>;

/// A cel, or without one a group's canvas.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    layer: usize,
    cel: Option<&'a Cel>,
}
