//! An atlas with several encodings, seen as one plain atlas for each.

use marquetry_atlas::{Alpha, Atlas};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The key in a manifest's `settings` that holds the records.
const KEY: &str = "alternatives";
/// The keys in a manifest's `settings` that speak of its own encoding alone.
const OWN_KEYS: [&str; 5] = [KEY, "digests", "page-error", "mip-errors", "has-seams"];

/// What a manifest's `settings` say of one alternative encoding.
#[derive(Serialize, Deserialize)]
pub(crate) struct AlternativeRecord {
    /// What stands for it in the names of its manifests, in a format that gives it some.
    pub(crate) tag: String,
    pub(crate) alpha: Alpha,
    /// What takes the place of the main encoding's [`OWN_KEYS`].
    #[serde(flatten)]
    pub(crate) settings: Map<String, Value>,
}

impl AlternativeRecord {
    /// A tag becomes part of a file's name, so a record with any other than letters and digits is left out.
    pub(crate) fn all_of(atlas: &Atlas) -> Vec<Self> {
        let records = atlas.settings.get(KEY).and_then(|records| Vec::<Self>::deserialize(records).ok());
        records.into_iter().flatten().filter(|record| is_tag(&record.tag)).collect()
    }
}

pub(super) fn is_tag(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The atlas with the pages of its alternative with this index, and no others.
pub(crate) fn alternative(atlas: &Atlas, index: usize) -> Atlas {
    let mut view = atlas.clone();
    view.pages = atlas.pages.iter().filter_map(|page| page.in_each_encoding().nth(1 + index)).collect();
    view.settings.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
    if let Some(record) = AlternativeRecord::all_of(atlas).into_iter().nth(index) {
        view.alpha = record.alpha;
        view.settings.extend(record.settings);
    }
    view
}
