//! The file itself.

use std::{borrow::Cow, collections::HashMap, mem};

use serde_json::{Value, json};

use super::{Draft, DraftError, entries, put, references::extension_names, take};

impl<'m> Draft<'m> {
    /// The bytes of the GLB file, which is also what a `.vrm` file is.
    pub fn into_glb(mut self) -> Result<Vec<u8>, DraftError> {
        if let Some(extension) = self.meshopt {
            self.compress_views();
            if self.views.iter().any(|view| view.compressed.is_some()) {
                self.require(extension);
            }
        }
        let (blocks, binary_length) = self.lay_out_views();
        self.forget_extensions();
        if let Some(root) = self.json.as_object_mut() {
            root.retain(|key, value| key == "extras" || *value != json!([]));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = 20 + text.len() + if binary_length > 0 { 8 + binary_length } else { 0 };
        let stated_length = u32::try_from(length).map_err(|_| DraftError::TooLarge(length as u64))?;
        let mut file = Vec::with_capacity(length);
        let word = |number: usize| (number as u32).to_le_bytes();
        file.extend([*b"glTF", word(2), stated_length.to_le_bytes(), word(text.len()), *b"JSON"].as_flattened());
        file.extend(text);
        if binary_length > 0 {
            file.extend([word(binary_length), *b"BIN\0"].as_flattened());
            for block in &blocks {
                file.extend_from_slice(block);
                file.resize(file.len().next_multiple_of(4), 0);
            }
        }
        Ok(file)
    }

    /// Puts the views end to end in one buffer, and returns its blocks and its length.
    ///
    /// A compressed view is described as part of a second buffer, which has no data.
    fn lay_out_views(&mut self) -> (Vec<Cow<'m, [u8]>>, usize) {
        let (mut blocks, mut length, mut decoded_length) = (Vec::new(), 0, 0);
        let mut offsets = HashMap::new();
        let mut store = |entry: &mut Value, bytes: Cow<'m, [u8]>| {
            let size = bytes.len();
            // Views that borrow the same bytes, such as two images of one file, share them here too.
            let offset = *offsets.entry(bytes.as_ptr_range()).or_insert_with(|| {
                blocks.push(bytes);
                length += size.next_multiple_of(4);
                length - size.next_multiple_of(4)
            });
            locate(entry, 0, offset, size);
        };
        for (entry, view) in entries(&mut self.json, "bufferViews").iter_mut().zip(mem::take(&mut self.views)) {
            let Some((name, mut compressed)) = self.meshopt.zip(view.compressed) else {
                store(entry, view.bytes);
                continue;
            };
            store(&mut compressed.extension, compressed.bytes);
            locate(entry, 1, decoded_length, view.bytes.len());
            decoded_length += view.bytes.len().next_multiple_of(4);
            let mut extensions = take(entry, "extensions").filter(Value::is_object).unwrap_or(json!({}));
            put(&mut extensions, name, compressed.extension);
            put(entry, "extensions", extensions);
        }
        let mut buffer = json!({ "byteLength": length });
        if let Some(first) = entries(&mut self.json, "buffers").first_mut() {
            for key in ["name", "extras"] {
                take(first, key).into_iter().for_each(|value| put(&mut buffer, key, value));
            }
        }
        let decoded = self.meshopt.filter(|_| decoded_length > 0);
        let decoded =
            decoded.map(|name| json!({ "byteLength": decoded_length, "extensions": { name: { "fallback": true } } }));
        put(&mut self.json, "buffers", (length > 0).then_some(buffer).into_iter().chain(decoded).collect());
        (blocks, length)
    }

    /// An extension whose last object is gone is no longer asked of readers.
    fn forget_extensions(&mut self) {
        let left = extension_names(&self.json);
        for list in ["extensionsUsed", "extensionsRequired"] {
            if let Some(names) = self.json.get_mut(list).and_then(Value::as_array_mut) {
                let is_gone = |name: &str| self.extensions.contains(name) && !left.contains(name);
                names.retain(|name| !name.as_str().is_some_and(is_gone));
            }
        }
    }
}

fn locate(entry: &mut Value, buffer: usize, offset: usize, length: usize) {
    put(entry, "buffer", buffer.into());
    put(entry, "byteOffset", offset.into());
    put(entry, "byteLength", length.into());
}
