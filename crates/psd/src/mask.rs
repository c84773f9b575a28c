//! A layer's masks.

use crate::channel::StoredPlanes;
use crate::error::Unsupported;
use crate::header::Header;
use crate::pixels::Rect;
use crate::reader::{Parsed, Reader};

const DISABLED: u8 = 1 << 1;
/// Set where Photoshop has drawn the mask from a vector mask.
const RENDERED: u8 = 1 << 3;
const HAS_PARAMETERS: u8 = 1 << 4;

/// The channel of a layer's only mask, or of its drawn vector mask.
const FIRST_CHANNEL: i16 = -2;
/// The channel of the painted mask, where the layer has both kinds.
const SECOND_CHANNEL: i16 = -3;

#[derive(Clone, Copy)]
pub(crate) struct StoredMask {
    pub(crate) channel: i16,
    pub(crate) bounds: Rect,
    /// Its level outside the bounds.
    outside: u8,
    /// How much of the layer black hides.
    density: u8,
}

/// What a record says of its masks.
#[derive(Default)]
pub(crate) struct Masks {
    pub(crate) painted: Option<StoredMask>,
    pub(crate) vector: Option<StoredMask>,
    pub(crate) has_faint_vector: bool,
    pub(crate) unsupported: Option<Unsupported>,
}

impl Masks {
    /// `has_channel` says which channels the layer has.
    pub(crate) fn parse(mut data: Reader, has_channel: impl Fn(i16) -> bool) -> Parsed<Self> {
        if data.0.is_empty() {
            return Ok(Self::default());
        }
        let mask = |channel, bounds, outside, flags: u8| {
            (flags & DISABLED == 0 && has_channel(channel)).then_some(StoredMask {
                channel,
                bounds,
                outside,
                density: u8::MAX,
            })
        };
        let (bounds, outside, flags) = (Rect::parse(&mut data)?, data.u8()?, data.u8()?);
        let first = mask(FIRST_CHANNEL, bounds, outside, flags);
        let (mut painted, mut vector) = if flags & RENDERED == 0 { (first, None) } else { (None, first) };
        if has_channel(SECOND_CHANNEL) && data.0.len() >= 18 {
            let (flags, outside) = (data.u8()?, data.u8()?);
            (painted, vector) = (mask(SECOND_CHANNEL, Rect::parse(&mut data)?, outside, flags), first);
        }

        // A bit says which of these follow: the density and the feather of the painted mask, then of the vector mask.
        let present = if flags & HAS_PARAMETERS == 0 { 0 } else { data.u8()? };
        let (mut densities, mut feathers) = ([u8::MAX; 2], [0.0; 2]);
        for kind in 0..2 {
            if present >> (2 * kind) & 1 == 1 {
                densities[kind] = data.u8()?;
            }
            if present >> (2 * kind) & 2 == 2 {
                feathers[kind] = data.f64()?;
            }
        }
        painted.iter_mut().for_each(|mask| mask.density = densities[0]);
        vector.iter_mut().for_each(|mask| mask.density = densities[1]);
        let is_feathered = painted.is_some() && feathers[0] > 0.0 || feathers[1] > 0.0;
        let unsupported = is_feathered.then_some(Unsupported::Feather);
        Ok(Self { painted, vector, has_faint_vector: densities[1] < u8::MAX, unsupported })
    }
}

pub(crate) struct Mask {
    stored: StoredMask,
    levels: Vec<u8>,
}

impl StoredMask {
    pub(crate) fn decode(self, data: &[u8], header: &Header) -> Parsed<Mask> {
        let planes = StoredPlanes { data, bounds: self.bounds, count: 1 }.decode(1, header)?;
        Ok(Mask { stored: self, levels: planes.into_iter().next().unwrap_or_default() })
    }
}

impl Mask {
    /// Multiplies a value for each pixel of `area` by how much the mask shows there.
    pub(crate) fn apply(&self, area: Rect, values: &mut [f32]) {
        let StoredMask { bounds, outside, density, .. } = self.stored;
        let (mut levels, shared) = (vec![outside; area.area()], area.intersection(bounds));
        shared.rows().for_each(|y| levels[area.span(shared, y)].copy_from_slice(&self.levels[bounds.span(shared, y)]));
        for (value, level) in values.iter_mut().zip(levels) {
            *value *= 1.0 - f32::from(u8::MAX - level) * f32::from(density) / (255.0 * 255.0);
        }
    }
}
