//! Layer comps: named states of all layers.
//!
//! The file lists the comps once. Each layer has a list of entries, and an entry states only what differs from the entry
//! before it. The first differs from a plain, visible layer that lies where the file has it.

use crate::blend::BlendMode;
use crate::descriptor::Value;
use crate::error::Unsupported;
use crate::layer::{Layer, LayerState, Visibility};
use crate::limits::MAX_POSITION;
use crate::reader::{Parsed, Reader};

/// What a comp applies, as the bits of its `capturedInfo`.
const VISIBILITY: u8 = 1;
const POSITION: u8 = 2;
const APPEARANCE: u8 = 4;

/// A layer comp.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comp {
    /// Its name.
    pub name: String,
    id: i32,
    applies: u8,
}

/// A layer in some comps.
#[derive(Clone)]
pub(crate) struct CompEntry {
    comps: Vec<i32>,
    state: LayerState,
    /// Whether the comps of this layer differ in something that only Photoshop could draw.
    changes_pixels: bool,
}

pub(crate) fn list(resource: Reader) -> Parsed<Vec<Comp>> {
    let comp = |comp: &Value| Comp {
        name: if let Value::Text(name) = comp.get("Nm  ") { name.clone() } else { String::new() },
        id: comp.get("compID").number().unwrap_or_default() as i32,
        applies: comp.get("capturedInfo").number().map_or(VISIBILITY, |bits| bits as u8),
    };
    Ok(Value::parse(resource)?.get("list").items().iter().map(comp).collect())
}

/// From a layer's block of metadata.
pub(crate) fn entries(mut metadata: Reader) -> Parsed<Vec<CompEntry>> {
    for _ in 0..metadata.u32()? {
        let (head, data) = (metadata.bytes(12)?, metadata.section(false)?);
        if &head[4..8] == b"cmls" {
            return Ok(accumulate(Value::parse(data)?.get("layerSettings").items()));
        }
    }
    Ok(Vec::new())
}

fn point(value: &Value) -> Option<[i32; 2]> {
    let along = |key| Some((value.get(key).number()?.round() as i32).clamp(-MAX_POSITION, MAX_POSITION));
    Some([along("Hrzn")?, along("Vrtc")?])
}

fn accumulate(settings: &[Value]) -> Vec<CompEntry> {
    let mut state = LayerState {
        visibility: Visibility::Drawn,
        opacity: u8::MAX,
        fill: u8::MAX,
        blend: BlendMode::Normal,
        unsupported: None,
        offset: [0; 2],
    };
    let (mut entries, mut changes_pixels) = (Vec::new(), false);
    let (mut has_effects, mut has_other_blend) = (false, false);
    for setting in settings {
        let (before, blending) = (state.offset, setting.get("blendOptions"));
        let level = |key| blending.get(key).number().map(|percent| (percent * 2.55).round() as u8);
        state.visibility = setting.get("enab").bool().map_or(state.visibility, Visibility::of);
        state.offset = point(setting.get("Ofst")).unwrap_or(before);
        state.opacity = level("Opct").unwrap_or(state.opacity);
        state.fill = level("fillOpacity").unwrap_or(state.fill);
        if let Value::Name(key) = blending.get("Md  ") {
            has_other_blend = BlendMode::of_key(key).inspect(|&mode| state.blend = mode).is_none();
        }
        if setting.get("Lefx").is_present() {
            has_effects = setting.get("Lefx").has_enabled_effect();
        }
        state.unsupported =
            has_effects.then_some(Unsupported::Effects).or(has_other_blend.then_some(Unsupported::BlendMode));

        // A mask's entry gives how far it has moved since the entry before. Masks here move with their layer.
        let moved = [0, 1].map(|axis| state.offset[axis] - before[axis]);
        let mask_differs = |key| {
            let (mask, first) = (setting.get(key), settings[0].get(key));
            let is_switched = mask.get("enab").bool().is_some_and(|on| on != first.get("enab").bool().unwrap_or(true));
            is_switched
                || (mask.is_present() || first.is_present()) && point(mask.get("Ofst")).unwrap_or([0; 2]) != moved
        };
        let differs =
            setting.get("layerSpecific").is_present() || ["layerMask", "vectorMask"].into_iter().any(mask_differs);
        changes_pixels |= differs && !entries.is_empty();

        let comps = setting.get("compList").items().iter().filter_map(Value::number).map(|id| id as i32).collect();
        entries.push(CompEntry { comps, state, changes_pixels: false });
    }
    entries.iter_mut().for_each(|entry| entry.changes_pixels = changes_pixels);
    entries
}

impl Layer<'_> {
    pub(crate) fn state_in(&self, comp: &Comp) -> LayerState {
        let (mut state, applies) = (self.state, |what: u8| comp.applies & what != 0);
        let Some(entry) = self.comp_entries.iter().find(|entry| entry.comps.contains(&comp.id)) else { return state };
        if applies(VISIBILITY) {
            state.visibility = entry.state.visibility;
        }
        if applies(POSITION) {
            state.offset = entry.state.offset;
        }
        if applies(APPEARANCE) {
            (state.opacity, state.fill, state.blend) = (entry.state.opacity, entry.state.fill, entry.state.blend);
            state.unsupported = state.unsupported.or(entry.state.unsupported);
        }
        if entry.changes_pixels && applies(POSITION | APPEARANCE) {
            state.unsupported = state.unsupported.or(Some(Unsupported::ChangedByComp));
        }
        state
    }
}
