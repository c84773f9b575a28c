//! Lines of text in the corners of the picture.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::Result;
use marquetry_gpu::{
    Gpu, LiveAtlas, LiveHandle, LiveOptions, Target,
    sprites::{Sprite, SpriteCamera, SpriteList, SpriteRenderer},
    wgpu,
};
use marquetry_pixels::Image;

const TEXT_HEIGHT: f32 = 17.0;
const MARGIN: f32 = 7.0;
const BACKING: f32 = 0.7;
/// Top left, bottom left and bottom right.
const CORNERS: [[f32; 2]; 3] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

pub(crate) struct Captions {
    font: FontRef<'static>,
    atlas: LiveAtlas,
    renderer: SpriteRenderer,
    shown: [Option<(String, LiveHandle)>; 3],
}

impl Captions {
    pub(crate) fn new(device: &wgpu::Device, target: Target) -> Result<Self> {
        let mut options = LiveOptions::default();
        (options.size, options.mip_levels) = ([1024, 256], 1);
        Ok(Self {
            font: FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?,
            atlas: LiveAtlas::new(device, &options)?,
            renderer: SpriteRenderer::new(device, target)?,
            shown: Default::default(),
        })
    }

    /// A text for each of the [`CORNERS`].
    pub(crate) fn prepare(&mut self, gpu: &Gpu, size: [u32; 2], texts: [Option<&str>; 3]) -> Result<()> {
        self.atlas.begin_frame();
        for (shown, text) in self.shown.iter_mut().zip(texts) {
            if let Some((_, handle)) = shown.take_if(|(old, _)| Some(old.as_str()) != text) {
                self.atlas.remove(&gpu.queue, handle);
            }
            if let (None, Some(text)) = (&shown, text) {
                *shown = Some((text.into(), self.atlas.insert(&gpu.queue, &letter(&self.font, text))?));
            }
        }
        let mut list = SpriteList::new(SpriteCamera::new(size));
        for (shown, [x, y]) in self.shown.iter().zip(CORNERS) {
            if let Some(sprite) = shown.as_ref().and_then(|(_, handle)| Sprite::live(&self.atlas, *handle)) {
                list.push(sprite.anchored([x, y]).at([x * size[0] as f32, y * size[1] as f32]).unlit());
            }
        }
        self.renderer.prepare(&gpu.device, &gpu.queue, &list, Some(&self.atlas))?;
        Ok(())
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.renderer.draw(pass);
    }
}

/// White on a dark strip.
fn letter(font: &FontRef, text: &str) -> Image {
    let font = font.as_scaled(TEXT_HEIGHT);
    let width: f32 = text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
    let ink = |cover: f32| {
        let grey = (255.0 * cover.sqrt()) as u8;
        [grey, grey, grey, (255.0 * (BACKING + (1.0 - BACKING) * cover)) as u8]
    };
    let mut image = Image::from_fn((width + 2.0 * MARGIN) as u32, (TEXT_HEIGHT + MARGIN) as u32, |_, _| ink(0.0));
    let mut pen = point(MARGIN, (MARGIN / 2.0 + font.ascent()).round());
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(outline) = font.outline_glyph(id.with_scale_and_position(TEXT_HEIGHT, pen)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (x, y) = (corner.x as u32 + x, corner.y as u32 + y);
                if image.rect().contains(x, y) {
                    image.row_mut(y)[x as usize] = image.pixel(x, y).max(ink(cover.min(1.0)));
                }
            });
        }
        pen.x += font.h_advance(id);
    }
    image
}
