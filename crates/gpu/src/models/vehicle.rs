//! Which of a vehicle's materials are its paint and its lamps, by their names.

use marquetry_gltf::Material;

/// The bits of a material's roles. The last two are for a model that has no material for such a lamp.
pub(super) const ROLES: [(&str, u32); 5] = [
    ("IS_UNTINTED", IS_UNTINTED),
    ("IS_BRAKE_LAMP", IS_BRAKE_LAMP),
    ("IS_INDICATOR", IS_INDICATOR),
    ("LACKS_BRAKE_LAMPS", LACKS_BRAKE_LAMPS),
    ("LACKS_INDICATORS", LACKS_INDICATORS),
];
const IS_UNTINTED: u32 = 1;
const IS_BRAKE_LAMP: u32 = 2;
const IS_INDICATOR: u32 = 4;
const LACKS_BRAKE_LAMPS: u32 = 8;
const LACKS_INDICATORS: u32 = 16;

const BRAKE_LAMP_WORDS: [&str; 6] = ["brakel", "brake l", "tail", "rear l", "rearl", "lightback"];
const INDICATOR_WORDS: [&str; 4] = ["indicator", "blinker", "turn", "signal"];
/// A lamp that is off keeps this share of its emission.
const DIMMED: f32 = 0.12;

pub(super) struct VehicleMaterials {
    /// What the paint has in its name. "Body" counts only where nothing is called paint.
    paint_word: Option<&'static str>,
    lacking: u32,
}

impl VehicleMaterials {
    pub(super) fn of(materials: &[Material]) -> Self {
        let has = |words: &[&str]| materials.iter().any(|material| is_named(material, words));
        let lacking = [(&BRAKE_LAMP_WORDS[..], LACKS_BRAKE_LAMPS), (&INDICATOR_WORDS, LACKS_INDICATORS)];
        Self {
            paint_word: ["paint", "body"].into_iter().find(|word| has(&[word])),
            lacking: lacking.into_iter().filter(|(words, _)| !has(words)).map(|(_, role)| role).sum(),
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        let warning = "no material has \"paint\" or \"body\" in its name, so the model keeps its own colours";
        self.paint_word.is_none().then(|| warning.into())
    }

    /// The material as it is drawn, and its roles.
    pub(super) fn adapt(&self, source: &Material) -> (Material, u32) {
        let mut material = source.clone();
        let role = if is_named(source, &INDICATOR_WORDS) {
            IS_UNTINTED | IS_INDICATOR
        } else if is_named(source, &BRAKE_LAMP_WORDS) {
            IS_UNTINTED | IS_BRAKE_LAMP
        } else if is_named(source, self.paint_word.as_slice()) {
            // The instance's colour takes the place of the paint's own.
            material.base_color[..3].fill(1.0);
            0
        } else {
            IS_UNTINTED
        };
        if role & (IS_INDICATOR | IS_BRAKE_LAMP) != 0 {
            material.emissive = material.emissive.map(|channel| DIMMED * channel.min(1.0));
        }
        (material, role | self.lacking)
    }
}

/// Whether the name has any of these in it, whatever the letter case and the separators.
fn is_named(material: &Material, words: &[&str]) -> bool {
    let name = material.name.as_deref().unwrap_or_default().to_lowercase().replace(['_', '-', '.'], " ");
    // "Detail" has no tail lamp in it.
    words.iter().any(|word| name.replace("detail", "").contains(word))
}
