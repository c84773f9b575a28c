//! What a reader may rely on once a manifest has loaded.

use std::collections::HashSet;

use crate::{Animation, Atlas, Borders, Frame, Page, Piece, Rect};

/// Fractions that are not exact in binary may overshoot an edge by their rounding.
const SLACK: f32 = 1.0 / 256.0;

impl Atlas {
    pub(crate) fn validate(&self) -> Result<(), String> {
        for (index, page) in self.pages.iter().enumerate() {
            page.in_each_encoding()
                .try_for_each(|page| check_page(&page))
                .map_err(|fault| format!("page {index} {fault}"))?;
            if page.alternatives.len() != self.pages[0].alternatives.len() {
                return Err(format!("page {index} has not as many alternatives as page 0"));
            }
        }
        let mut sprites = HashSet::new();
        for sprite in &self.sprites {
            if !sprites.insert(sprite.name.as_str()) {
                return Err(format!("two sprites are named {:?}", sprite.name));
            }
            if sprite.hit_mask.as_ref().is_some_and(|mask| !mask.fits(sprite.size)) {
                return Err(format!("the hit mask of {:?} does not fit its canvas", sprite.name));
            }
            if sprite.borders.is_some_and(|borders| overlap(borders, sprite.size)) {
                return Err(format!("the nine-slice borders of {:?} overlap", sprite.name));
            }
            for piece in &sprite.pieces {
                let checked = check_piece(piece, sprite.size, &self.pages);
                checked.map_err(|fault| format!("a piece of {:?} {fault}", sprite.name))?;
            }
        }
        let mut animations = HashSet::new();
        for animation in &self.animations {
            if !animations.insert(animation.name.as_str()) {
                return Err(format!("two animations are named {:?}", animation.name));
            }
            if let Some(frame) = animation.frames.iter().find(|frame| !sprites.contains(frame.sprite.as_str())) {
                return Err(missing_sprite(animation, frame));
            }
        }
        Ok(())
    }
}

pub(crate) fn missing_sprite(animation: &Animation, frame: &Frame) -> String {
    format!("the animation {:?} shows {:?}, which is no sprite", animation.name, frame.sprite)
}

fn check_page(page: &Page) -> Result<(), String> {
    if page.size.contains(&0) || !page.images.contains_key(Page::COLOR) {
        return Err("has no size or no color image".into());
    }
    match page.images.values().find(|file| !stays_inside(file)) {
        Some(file) => Err(format!("names the file {file:?}, which is outside the atlas's folder")),
        None => Ok(()),
    }
}

/// Judged alike on every system, so backslashes, drive letters and URL schemes count here too.
fn stays_inside(file: &str) -> bool {
    !file.contains(':') && file.split(['/', '\\']).all(|part| !matches!(part, "" | ".."))
}

fn overlap(Borders { left, top, right, bottom }: Borders, [width, height]: [u32; 2]) -> bool {
    u64::from(left) + u64::from(right) > u64::from(width) || u64::from(top) + u64::from(bottom) > u64::from(height)
}

fn check_piece(piece: &Piece, size: [u32; 2], pages: &[Page]) -> Result<(), &'static str> {
    let page = pages.get(piece.page).ok_or("is on a page that does not exist")?;
    if !lies_within(piece.texels, page.size) {
        return Err("leaves its page");
    }
    if !lies_within(piece.canvas, size) || piece.canvas.width.min(piece.canvas.height) == 0.0 {
        return Err("is empty or leaves its canvas");
    }
    match &piece.mesh {
        Some(mesh) if mesh.triangles.as_flattened().iter().any(|&index| index as usize >= mesh.vertices.len()) => {
            Err("has a triangle with a vertex that does not exist")
        }
        Some(mesh) if mesh.vertices.iter().any(|&[x, y]| !lies_within(Rect::new(x, y, 0.0, 0.0), size)) => {
            Err("has a vertex outside its canvas")
        }
        _ => Ok(()),
    }
}

fn lies_within(rect: Rect, [width, height]: [u32; 2]) -> bool {
    <[f32; 4]>::from(rect).iter().all(|&value| value >= 0.0)
        && rect.right() <= width as f32 + SLACK
        && rect.bottom() <= height as f32 + SLACK
}
