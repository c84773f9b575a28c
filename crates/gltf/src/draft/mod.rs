//! Changing a model and writing it.

mod accessors;
mod compression;
mod draco;
mod glb;
mod packer;
mod prune;
mod quantized;
mod references;

use std::{borrow::Cow, collections::BTreeSet};

use serde_json::{Value, json};

use crate::Model;
use compression::{Compressed, MESHOPT};
pub use packer::{Packer, Role};
pub use quantized::Quantized;
use references::List;

/// Why a draft could not be made or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DraftError {
    /// The JSON is no object, or holds what a JSON value cannot: deep nesting, or a number out of range.
    #[error("the JSON cannot be rewritten ({0}); export the model again")]
    Json(String),
    /// GLB counts its length in 32 bits.
    #[error("{0} bytes are more than a GLB file can hold; split the model or scale its textures")]
    TooLarge(u64),
}

/// A model on its way to a GLB file. It holds the whole JSON, so what this crate does not know survives.
///
/// Data is borrowed from the model until it is written. External data ends up inside the file, and compressed data
/// ends up plain unless you [keep the compression](Self::keep_compression).
///
/// ```
/// use marquetry_gltf::{Draft, Model};
///
/// let model = Model::from_slice(br#"{"asset": {"version": "2.0"}, "extras": {"level": 3}}"#)?;
/// let mut draft = Draft::new(&model)?;
/// draft.json_mut()["asset"]["copyright"] = "Nobody".into();
/// let glb = draft.into_glb()?;
/// assert_eq!(Draft::new(&Model::from_slice(&glb)?)?.json()["extras"]["level"], 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Draft<'m> {
    json: Value,
    views: Vec<ViewData<'m>>,
    /// The meshopt extension by which the file is to be compressed.
    meshopt: Option<&'static str>,
    had_draco: bool,
    /// What nothing referred to from the start, for each of [`List::ALL`].
    spare: [BTreeSet<usize>; List::ALL.len()],
    /// The extensions that objects had from the start.
    extensions: BTreeSet<String>,
}

/// The contents of a buffer view.
#[derive(Clone, Default)]
struct ViewData<'m> {
    bytes: Cow<'m, [u8]>,
    compressed: Option<Compressed<'m>>,
}

impl<'m> Draft<'m> {
    /// A draft that equals the model.
    pub fn new(model: &'m Model<'_>) -> Result<Self, DraftError> {
        let object = serde_json::from_str(&String::from_utf8_lossy(model.json()));
        let mut json = Value::Object(object.map_err(|error| DraftError::Json(error.to_string()))?);
        references::check_objects(&mut json).map_err(|path| DraftError::Json(format!("{path} must be objects")))?;
        let extensions = references::extension_names(&json);
        let spare = List::ALL.map(|list| list.unused(&mut json));
        let mut draft = Self { json, views: Vec::new(), meshopt: None, had_draco: false, spare, extensions };
        draft.take_in(model);
        draft.replace_draco(model);
        Ok(draft)
    }

    fn take_in(&mut self, model: &'m Model<'_>) {
        for (view, loaded) in entries(&mut self.json, "bufferViews").iter_mut().zip(&model.views) {
            let extension = MESHOPT.into_iter().find_map(|name| take(view.get_mut("extensions")?, name));
            let compressed = extension.filter(Value::is_object).zip(loaded.compressed);
            let compressed =
                compressed.map(|(extension, span)| Compressed { bytes: model.store.get(span).into(), extension });
            self.views.push(ViewData { bytes: model.store.get(loaded.span).into(), compressed });
            if view["extensions"] == json!({}) {
                take(view, "extensions");
            }
        }
        for index in 0..entries(&mut self.json, "images").len() {
            let external = take(&mut self.json["images"][index], "uri").is_some_and(|uri| uri.is_string());
            let Some(bytes) = model.image_bytes(index).filter(|_| external) else { continue };
            let view = self.add_view(bytes.into(), json!({}));
            let image = &mut self.json["images"][index];
            image["bufferView"] = view.into();
            if let Some(media_type) = media_type(bytes) {
                image["mimeType"] = media_type.into();
            }
        }
    }

    /// The whole document.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// The whole document, for changing. `buffers` and `bufferViews` are the draft's to keep.
    pub fn json_mut(&mut self) -> &mut Value {
        &mut self.json
    }

    /// Appends to a list at the root, such as `materials`, and returns the entry's number.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = match take(&mut self.json, list) {
            Some(Value::Array(entries)) => entries,
            _ => Vec::new(),
        };
        entries.push(entry);
        let number = entries.len() - 1;
        put(&mut self.json, list, entries.into());
        number
    }

    /// Lists an extension as used and as required.
    pub fn require(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            if !entries(&mut self.json, list).iter().any(|name| name == extension) {
                self.add(list, extension.into());
            }
        }
    }

    /// Gives an image another PNG, JPEG, WebP or KTX2 file.
    pub fn replace_image(&mut self, image: usize, bytes: Vec<u8>) {
        let media_type = media_type(&bytes).unwrap_or("application/octet-stream");
        let view = self.add_view(bytes.into(), json!({}));
        if let Some(image) = entries(&mut self.json, "images").get_mut(image) {
            put(image, "mimeType", media_type.into());
            put(image, "bufferView", view.into());
        }
    }

    /// Adds a PNG, JPEG, WebP or KTX2 file, and returns its number among the images.
    pub fn add_image(&mut self, name: &str, bytes: Vec<u8>) -> usize {
        let media_type = media_type(&bytes).unwrap_or("application/octet-stream");
        let view = self.add_view(bytes.into(), json!({}));
        self.add("images", json!({ "name": name, "mimeType": media_type, "bufferView": view }))
    }

    fn add_view(&mut self, bytes: Cow<'m, [u8]>, entry: Value) -> usize {
        self.views.push(ViewData { bytes, compressed: None });
        self.add("bufferViews", entry)
    }
}

/// A file's name or its stated type may be wrong, and in a GLB the type is all that a reader has.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match image::guess_format(bytes) {
        Ok(format) => Some(format.to_mime_type()),
        Err(_) => bytes.starts_with(b"\xABKTX 20").then_some("image/ktx2"),
    }
}

fn entries<'a>(object: &'a mut Value, list: &str) -> &'a mut [Value] {
    object.get_mut(list).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

fn take(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.remove(key)
}

fn put(object: &mut Value, key: &str, value: Value) {
    if let Some(object) = object.as_object_mut() {
        object.insert(key.into(), value);
    }
}

/// A whole number, even if it is written as 1.0.
fn whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

/// The bytes of one element of an accessor. The columns of small matrices are padded, so all count as 4 x 4.
fn element_size(accessor: &Value) -> usize {
    let component = match whole(&accessor["componentType"]) {
        Some(5120 | 5121) => 1,
        Some(5122 | 5123) => 2,
        _ => 4,
    };
    let width = ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|kind| accessor["type"] == *kind);
    component * width.map_or(16, |index| index + 1)
}
