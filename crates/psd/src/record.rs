//! From the file's flat list of layer records to layers and groups.

use crate::blend::BlendMode;
use crate::comps;
use crate::descriptor::Value;
use crate::error::{Cause, Error, Place, Unsupported};
use crate::layer::{Layer, LayerState, Visibility};
use crate::limits::MAX_NESTING;
use crate::mask::Masks;
use crate::pixels::Rect;
use crate::reader::{Parsed, Reader};

const HIDDEN: u8 = 1 << 1;
/// Four letters for each kind of adjustment layer.
const ADJUSTMENTS: &[u8] = b"britCgEdlevlcurvexpAvibAhue hue2blncblwhphflmixrclrLnvrtpostthrsgrdmselc";
/// The same for fills, which are shapes if they have a vector mask.
const FILLS: &[u8] = b"SoCoGdFlPtFlvscg";

/// The layers, from the bottom up and with each group before its own.
#[derive(Default)]
pub(crate) struct LayerList<'a> {
    pub(crate) layers: Vec<Layer<'a>>,
    /// Whether the channel after the merged image's colours is its transparency, and not a saved selection.
    pub(crate) merged_has_alpha: bool,
}

struct Record<'a> {
    layer: Layer<'a>,
    /// A group is two records: this kind below its layers, and the group itself above them.
    opens_group: bool,
    channel_lengths: Vec<(i16, usize)>,
}

impl<'a> LayerList<'a> {
    pub(crate) fn parse(mut data: Reader<'a>, is_psb: bool) -> Result<Self, Error> {
        let Ok(count) = data.i16() else { return Ok(Self::default()) };
        let at = |index: usize| move |cause: Cause| cause.at(Place::Record(index));
        let records = (0..count.unsigned_abs().into()).map(|index| record(&mut data, is_psb).map_err(at(index)));
        let records: Vec<Record> = records.collect::<Result<_, _>>()?;

        let (mut layers, mut open_groups) = (Vec::<Layer>::new(), Vec::new());
        for (index, Record { mut layer, opens_group, channel_lengths }) in records.into_iter().enumerate() {
            let channels = channel_lengths.into_iter().map(|(id, length)| Ok((id, data.bytes(length)?)));
            layer.channels = channels.collect::<Parsed<_>>().map_err(at(index))?;
            let closed = layer.is_group.then(|| open_groups.pop()).flatten();
            layer.parent = open_groups.last().copied();
            if opens_group {
                open_groups.push(layers.len());
            }
            match closed {
                _ if open_groups.len() > MAX_NESTING => return Err(at(index)(Cause::TooDeep("groups"))),
                Some(place) => layers[place] = layer,
                None => layers.push(layer),
            }
        }
        match open_groups.is_empty() {
            true => Ok(Self { layers, merged_has_alpha: count < 0 }),
            false => Err(Cause::Damaged("a group has no end").at(Place::Section("layers"))),
        }
    }
}

fn record<'a>(data: &mut Reader<'a>, is_psb: bool) -> Parsed<Record<'a>> {
    let bounds = Rect::parse(data)?;
    let channel_lengths = (0..data.u16()?).map(|_| Ok((data.i16()?, data.length(is_psb)?)));
    let channel_lengths: Vec<(i16, usize)> = channel_lengths.collect::<Parsed<_>>()?;
    if data.bytes(4)? != b"8BIM" {
        return Err(Cause::Damaged("its blend mode has no signature"));
    }
    let (blend_key, [opacity, clipping, flags, _]) = (data.bytes(4)?, data.array()?);
    let mut extra = data.section(false)?;
    let masks = Masks::parse(extra.section(false)?, |id| channel_lengths.iter().any(|&(own, _)| own == id))?;
    let (blend_ranges, legacy_name) = (extra.section(false)?, extra.pascal_string(4)?);
    let tags = Tags(extra.tagged_blocks(is_psb)?);

    let divider = tags.get(b"lsdk").or(tags.get(b"lsct"));
    let divider_kind = divider.map(|mut divider| divider.u32()).transpose()?;
    let blend = BlendMode::of_key(divider.and_then(|divider| divider.0.get(8..12)).unwrap_or(blend_key));
    let is_group = matches!(divider_kind, Some(1 | 2));
    // The pixels of a shape have been cut by its vector mask already.
    let is_shape = tags.has_any(FILLS) && !is_group;
    let lacks_vector_mask = if is_shape { masks.has_faint_vector } else { masks.vector.is_none() };
    let has_blend_if = blend_ranges.0.as_chunks().0.iter().any(|range| *range != [0, 0, 255, 255]);
    let has_single_channels = tags.get(b"brst").is_some_and(|channels| !channels.0.is_empty());
    let obstacles = [
        (tags.has_any(ADJUSTMENTS), Unsupported::Adjustment),
        (tags.has_effects(), Unsupported::Effects),
        (is_shape && bounds.is_empty(), Unsupported::NoPixels),
        (tags.has_vector_mask() && lacks_vector_mask, Unsupported::VectorMask),
        (blend.is_none(), Unsupported::BlendMode),
        (has_blend_if || has_single_channels || tags.byte(b"knko", 0) != 0, Unsupported::AdvancedBlending),
        (tags.has_any(b"artbartdabdd"), Unsupported::Artboard),
    ];
    let state = LayerState {
        visibility: Visibility::of(flags & HIDDEN == 0),
        opacity,
        fill: tags.byte(b"iOpa", u8::MAX),
        blend: blend.unwrap_or(BlendMode::Normal),
        unsupported: obstacles.iter().find(|(applies, _)| *applies).map(|&(_, what)| what).or(masks.unsupported),
        offset: [0; 2],
    };
    let unicode_name = tags.get(b"luni").map(|mut name| name.unicode_string()).transpose()?;
    let layer = Layer {
        name: unicode_name.unwrap_or_else(|| String::from_utf8_lossy(legacy_name).into()),
        parent: None,
        is_group,
        is_clipped: clipping != 0,
        state,
        blends_clipped_as_group: tags.byte(b"clbl", 1) != 0,
        alpha_is_fill: tags.byte(b"tsly", 1) == 0,
        bounds,
        channels: Vec::new(),
        masks: masks.painted.into_iter().chain(masks.vector.filter(|_| !is_shape)).collect(),
        comp_entries: tags.get(b"shmd").map_or(Ok(Vec::new()), comps::entries)?,
    };
    Ok(Record { layer, opens_group: divider_kind == Some(3), channel_lengths })
}

/// The tagged blocks of one record.
struct Tags<'a>(Vec<([u8; 4], Reader<'a>)>);

impl<'a> Tags<'a> {
    fn get(&self, key: &[u8; 4]) -> Option<Reader<'a>> {
        self.0.iter().find(|(own, _)| own == key).map(|&(_, data)| data)
    }

    /// `keys` has four letters for each.
    fn has_any(&self, keys: &[u8]) -> bool {
        keys.as_chunks().0.iter().any(|key| self.get(key).is_some())
    }

    fn byte(&self, key: &[u8; 4], default: u8) -> u8 {
        self.get(key).and_then(|data| data.0.first().copied()).unwrap_or(default)
    }

    /// A style that cannot be read counts as one with effects, and so does one in the form of Photoshop 5 alone.
    fn has_effects(&self) -> bool {
        let Some(mut style) = self.get(b"lmfx").or(self.get(b"lfx2")).or(self.get(b"lfxs")) else {
            return self.get(b"lrFX").is_some();
        };
        style.u32().and_then(|_version| Value::parse(style)).ok().is_none_or(|style| style.has_enabled_effect())
    }

    /// Whether it has one that is switched on and has a path.
    fn has_vector_mask(&self) -> bool {
        const DISABLED: u8 = 1 << 2;
        const PATH_RECORD_BYTES: usize = 26;
        let mask = self.get(b"vmsk").or(self.get(b"vsms")).and_then(|mask| mask.0.split_first_chunk::<8>());
        // The first two records give the rule for filling.
        mask.is_some_and(|(&[.., flags], path)| flags & DISABLED == 0 && path.len() >= 3 * PATH_RECORD_BYTES)
    }
}
