//! The file itself.

use serde_json::{Value, json};

use super::{Draft, DraftError, entries, put, references::extension_names, take};

impl Draft<'_> {
    /// The bytes of the GLB file, which is also what a `.vrm` file is.
    pub fn into_glb(mut self) -> Result<Vec<u8>, DraftError> {
        let binary_length = self.lay_out_views();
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
            for view in &self.views {
                file.extend_from_slice(view);
                file.resize(file.len().next_multiple_of(4), 0);
            }
        }
        Ok(file)
    }

    /// Puts the views end to end in one buffer, and returns its length.
    fn lay_out_views(&mut self) -> usize {
        let mut length = 0;
        for (entry, bytes) in entries(&mut self.json, "bufferViews").iter_mut().zip(&self.views) {
            put(entry, "buffer", 0.into());
            put(entry, "byteOffset", length.into());
            put(entry, "byteLength", bytes.len().into());
            length += bytes.len().next_multiple_of(4);
        }
        let mut buffer = json!({ "byteLength": length });
        if let Some(first) = entries(&mut self.json, "buffers").first_mut() {
            for key in ["name", "extras"] {
                take(first, key).into_iter().for_each(|value| put(&mut buffer, key, value));
            }
        }
        put(&mut self.json, "buffers", Value::from_iter((length > 0).then_some(buffer)));
        length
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
