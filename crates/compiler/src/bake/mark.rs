//! The mark by which a baked model is told from a source.
//!
//! It is the asset's `generator`, which other tools replace with their own name when they write a model. They keep
//! `extras`, so a mark there alone would claim their work too.

use serde::Deserialize;
use serde_json::{Value, json};

use super::json::{remove, set};

const GENERATOR: &str = "Marquetry";
const KIT: &str = "/asset/extras/marquetry";

#[derive(Deserialize)]
struct Document {
    asset: Asset,
}

#[derive(Deserialize)]
struct Asset {
    generator: String,
}

/// What a model of a kit has beside that mark, by which a later bake knows the kit's files.
#[derive(Deserialize)]
pub(crate) struct KitMark {
    /// The same for all models of one bake.
    pub(crate) kit: String,
    /// The model's path from the kit's folder, so that a copy under another name is no part of the kit.
    pub(crate) file: String,
}

impl KitMark {
    /// The mark of a baked model, and the URIs of its images and buffers.
    pub(crate) fn read(glb_bytes: &[u8]) -> Option<(Self, Vec<String>)> {
        let document: Value = serde_json::from_slice(json_chunk(glb_bytes)?).ok()?;
        let mark = Self::deserialize(document.pointer(KIT)?).ok()?;
        let holders = ["images", "buffers"].into_iter().flat_map(|list| document[list].as_array()).flatten();
        let uris = holders.filter_map(|holder| Some(holder["uri"].as_str()?.into())).collect();
        (document["asset"]["generator"] == GENERATOR).then_some((mark, uris))
    }

    /// `extras` that are no object have no room for it, and stay as they are.
    pub(super) fn put_in(&self, document: &mut Value) {
        if document.pointer("/asset/extras").is_none_or(Value::is_object) {
            set(document, KIT, json!({ "kit": self.kit, "file": self.file }));
        }
    }

    /// What a URI begins with that leads from the model to the kit's folder.
    pub(crate) fn way_up(&self) -> String {
        "../".repeat(self.file.matches('/').count())
    }
}

pub(super) fn mark(document: &mut Value) {
    set(document, "/asset/generator", GENERATOR.into());
    if remove(document, KIT).is_some() && document["asset"]["extras"] == json!({}) {
        remove(document, "/asset/extras");
    }
}

/// Whether a file is a model that `bake` wrote. Only its header and its JSON chunk are read.
pub(crate) fn is_baked(glb_bytes: &[u8]) -> bool {
    let document = json_chunk(glb_bytes).and_then(|json| serde_json::from_slice::<Document>(json).ok());
    document.is_some_and(|document| document.asset.generator == GENERATOR)
}

fn json_chunk(glb: &[u8]) -> Option<&[u8]> {
    // The version and the file's length lie between the magic and the first chunk.
    let (length, chunk) = glb.strip_prefix(b"glTF")?.get(8..)?.split_first_chunk()?;
    chunk.strip_prefix(b"JSON")?.get(..u32::from_le_bytes(*length) as usize)
}

#[cfg(test)]
mod tests {
    use marquetry_gltf::{Draft, Model};

    use super::*;

    #[test]
    fn only_a_whole_marked_document_counts_as_baked() {
        let model = Model::from_slice(br#"{"asset": {"version": "2.0", "generator": "Marquetry fan"}}"#).unwrap();
        let mut draft = Draft::new(&model).unwrap();
        mark(draft.json_mut());
        let marked = draft.into_glb().unwrap();
        assert!(is_baked(&marked));
        assert!((0..marked.len()).all(|length| !is_baked(&marked[..length])));
        assert!(!is_baked(&Draft::new(&model).unwrap().into_glb().unwrap()));
    }
}
