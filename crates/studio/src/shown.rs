//! The result of a job, uploaded and indexed in the background so that showing it costs little.

use std::{collections::HashMap, mem};

use eframe::egui::{Rect, Vec2, pos2, vec2};
use marquetry_atlas::{self as atlas, Atlas};
use marquetry_compiler::{AtlasPreview, KitPreview, Note, Preview};
use marquetry_gpu::sprites::{Sprite, SpriteAtlas};

use crate::{
    graphics::{Uploader, fitting_zoom, placed},
    model::ShownModel,
    pack::PageImages,
    worker::Failure,
};

pub(crate) enum ShownPreview {
    Atlas(Box<ShownAtlas>),
    Model(Box<ShownModel>),
    Kit(Box<KitPreview>),
}

pub(crate) struct ShownAtlas {
    pub(crate) preview: AtlasPreview,
    pub(crate) sprites: SpriteAtlas,
    pub(crate) page_images: PageImages,
    indices: HashMap<String, usize>,
    /// For each sprite, the first animation that shows it and its frame there.
    pub(crate) appearances: Vec<Option<(usize, usize)>>,
}

impl ShownPreview {
    pub(crate) fn new(preview: Preview, uploader: &Uploader) -> Result<Self, Failure> {
        match preview {
            Preview::Atlas(preview) => Ok(Self::Atlas(Box::new(ShownAtlas::new(*preview, uploader)?))),
            Preview::Model(preview) => Ok(Self::Model(Box::new(ShownModel::new(*preview, uploader)?))),
            Preview::Kit(preview) => Ok(Self::Kit(preview)),
            _ => Err("this kind of job cannot be shown; update the studio".into()),
        }
    }

    pub(crate) fn notes(&self) -> &[Note] {
        match self {
            Self::Atlas(shown) => &shown.preview.summary.notes,
            Self::Model(shown) => &shown.summary.notes,
            Self::Kit(kit) => &kit.summary.notes,
        }
    }
}

impl ShownAtlas {
    fn new(mut preview: AtlasPreview, uploader: &Uploader) -> Result<Self, Failure> {
        let (images, atlas) = (mem::take(&mut preview.images), &preview.atlas);
        let sprites = SpriteAtlas::from_images(&uploader.device, &uploader.queue, atlas, |file| images.get(file))?;
        let page_images = PageImages::new(&preview, &images, uploader)?;
        let indices: HashMap<_, _> = atlas.sprites.iter().map(|sprite| sprite.name.clone()).zip(0..).collect();
        let mut appearances = vec![None; atlas.sprites.len()];
        for (clip, animation) in atlas.animations.iter().enumerate() {
            for (number, frame) in animation.frames.iter().enumerate() {
                appearances[indices[&frame.sprite]].get_or_insert((clip, number));
            }
        }
        Ok(Self { preview, sprites, page_images, indices, appearances })
    }

    pub(crate) fn atlas(&self) -> &Atlas {
        &self.preview.atlas
    }

    pub(crate) fn index_of(&self, sprite: &str) -> Option<usize> {
        self.indices.get(sprite).copied()
    }

    /// The atlas's pixels for each one of the sources.
    pub(crate) fn scale(&self) -> f32 {
        self.atlas().scale.unwrap_or(1.0) as f32
    }

    pub(crate) fn canvas(&self, sprite: usize) -> Vec2 {
        let [width, height] = self.atlas().sprites[sprite].size;
        vec2(width as f32, height as f32)
    }

    /// What is visible of a sprite, as large as fits `room`.
    pub(crate) fn thumbnail(&self, sprite: usize, room: Rect) -> Option<Sprite<'_>> {
        self.framed(sprite, self.visible(sprite)?, room)
    }

    /// The part of its canvas that a sprite draws on, unless it is blank.
    pub(crate) fn visible(&self, sprite: usize) -> Option<Rect> {
        self.atlas().sprites[sprite].pieces.iter().map(|piece| to_egui(piece.canvas)).reduce(Rect::union)
    }

    /// A sprite with this part of its canvas as large as fits `room`.
    pub(crate) fn framed(&self, sprite: usize, part: Rect, room: Rect) -> Option<Sprite<'_>> {
        let zoom = fitting_zoom(part.size(), room.size());
        Some(placed(self.sprites.sprite_at(sprite)?, (room.center() - part.center().to_vec2() * zoom).round(), zoom))
    }
}

pub(crate) fn to_egui(rect: atlas::Rect) -> Rect {
    Rect::from_min_size(pos2(rect.x, rect.y), vec2(rect.width, rect.height))
}
