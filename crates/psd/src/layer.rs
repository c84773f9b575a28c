//! Layers, and the state in which each is drawn.

use crate::blend::BlendMode;
use crate::channel::StoredPlanes;
use crate::comps::CompEntry;
use crate::error::{Cause, Unsupported};
use crate::header::Header;
use crate::mask::{Mask, StoredMask};
use crate::pixels::{Pixels, Rect};
use crate::reader::Parsed;

const ALPHA_CHANNEL: i16 = -1;

/// A layer or a group.
#[non_exhaustive]
pub struct Layer<'a> {
    /// Its name. Where the file has no Unicode name, bytes that are not UTF-8 become U+FFFD.
    pub name: String,
    /// The index of the group that it is in.
    pub parent: Option<usize>,
    /// Whether it is a group.
    pub is_group: bool,
    /// Whether it shows only where the first layer beneath it that is not clipped does.
    pub is_clipped: bool,
    /// How it was saved.
    pub state: LayerState,
    /// Whether the layers that are clipped to it blend with it first, and only then with what lies beneath.
    pub(crate) blends_clipped_as_group: bool,
    /// Whether its alpha counts as fill, which is "Transparency Shapes Layer" switched off.
    pub(crate) alpha_is_fill: bool,
    pub(crate) bounds: Rect,
    pub(crate) channels: Vec<(i16, &'a [u8])>,
    pub(crate) masks: Vec<StoredMask>,
    pub(crate) comp_entries: Vec<CompEntry>,
}

/// What may differ between two pictures of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LayerState {
    /// Whether it is drawn. A group's layers are drawn only if the group is.
    pub visibility: Visibility,
    /// From 0 to 255.
    pub opacity: u8,
    /// From 0 to 255.
    pub fill: u8,
    /// Its blend mode.
    pub blend: BlendMode,
    /// Why it cannot be drawn, if it cannot.
    pub unsupported: Option<Unsupported>,
    /// How far a layer comp has moved it. A group's layers do not move with it, but each has its own.
    pub(crate) offset: [i32; 2],
}

/// Whether a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// It is not, and nor is a layer that is clipped to it.
    Hidden,
    /// It is not, but the layers that are clipped to it are drawn within its shape.
    ShapeOnly,
    /// It is.
    Drawn,
}

impl Visibility {
    pub(crate) fn of(is_shown: bool) -> Self {
        if is_shown { Self::Drawn } else { Self::Hidden }
    }
}

/// A layer's pixels and masks, decoded.
pub(crate) struct Contents {
    pub(crate) pixels: Pixels,
    pub(crate) masks: Vec<Mask>,
}

impl Layer<'_> {
    pub(crate) fn channel(&self, id: i16) -> Option<&[u8]> {
        self.channels.iter().find(|&&(own, _)| own == id).map(|&(_, data)| data)
    }

    /// Whether it has no alpha channel, as Photoshop's *Background*.
    pub(crate) fn is_background(&self) -> bool {
        !self.is_group && self.channel(ALPHA_CHANNEL).is_none()
    }

    pub(crate) fn decode(&self, header: &Header) -> Parsed<Contents> {
        let plane = |data| {
            let planes = StoredPlanes { data, bounds: self.bounds, count: 1 }.decode(1, header)?;
            Ok(planes.into_iter().next().unwrap_or_default())
        };
        let mut pixels = Pixels::default();
        if !self.is_group && !self.bounds.is_empty() {
            let color = |id| plane(self.channel(id as i16).ok_or(Cause::Damaged("a channel of colour is missing"))?);
            let colors: Vec<Vec<u8>> = (0..header.colors()).map(color).collect::<Parsed<_>>()?;
            let alpha = self.channel(ALPHA_CHANNEL).map(plane).transpose()?;
            pixels = Pixels::of_planes(self.bounds, &colors, alpha.as_deref()).trimmed();
        }
        let masks = self.masks.iter().map(|mask| mask.decode(self.channel(mask.channel).unwrap_or_default(), header));
        Ok(Contents { pixels, masks: masks.collect::<Parsed<_>>()? })
    }
}
