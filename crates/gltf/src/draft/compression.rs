//! Compressing buffer views with meshopt.

use std::{borrow::Cow, collections::HashSet};

use serde_json::{Value, json};

use super::{Draft, element_size, whole};
use crate::meshopt::{self, Codec, Filter};

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// About what the extension adds to a view's JSON, and so what compressing a view has to save.
const JSON_BYTES: usize = 160;

/// The compressed form of a buffer view.
#[derive(Clone)]
pub(super) struct Compressed<'m> {
    pub(super) bytes: Cow<'m, [u8]>,
    /// The view's extension object, which says how to decode them.
    pub(super) extension: Value,
}

impl Compressed<'_> {
    /// `None` unless compressing these elements makes the file smaller. Filtered ones are compressed in any case, so
    /// that a file with rounded numbers always says so.
    pub(super) fn of(elements: &[u8], stride: usize, codec: Codec, filter: Filter) -> Option<Self> {
        let bytes = meshopt::encode(elements, stride, codec)
            .filter(|bytes| filter != Filter::None || bytes.len() + JSON_BYTES < elements.len())?;
        let mut extension = json!({ "mode": codec, "byteStride": stride, "count": elements.len() / stride });
        if filter != Filter::None {
            extension["filter"] = json!(filter);
        }
        Some(Self { bytes: bytes.into(), extension })
    }
}

impl Draft<'_> {
    /// If the model requires meshopt or [had Draco](Self::had_draco), the file is [compressed](Self::compress).
    pub fn keep_compression(&mut self) {
        if self.required_meshopt().is_some() || self.had_draco {
            self.compress();
        }
    }

    /// Has the file compressed with meshopt. Views that were left alone keep their compressed bytes, and the others
    /// are compressed without loss wherever that makes them smaller.
    pub fn compress(&mut self) {
        self.meshopt = self.required_meshopt();
        if self.meshopt.is_none() {
            // What an optional extension had compressed may be in a form that only `KHR_meshopt_compression` allows.
            let is_khronos = self.extensions.contains(MESHOPT[1]);
            self.meshopt = Some(MESHOPT[usize::from(is_khronos)]);
        }
    }

    fn required_meshopt(&self) -> Option<&'static str> {
        let required = self.json["extensionsRequired"].as_array()?;
        MESHOPT.into_iter().find(|name| required.contains(&json!(name)))
    }

    /// Compresses each view that is not compressed yet, where that makes the file smaller.
    pub(super) fn compress_views(&mut self) {
        let (mut indices, mut triangle_lists) = (HashSet::new(), HashSet::new());
        for mesh in self.json["meshes"].as_array().into_iter().flatten() {
            for primitive in mesh["primitives"].as_array().into_iter().flatten() {
                let is_list = whole(&primitive["mode"]).is_none_or(|mode| mode == 4);
                let kind = if is_list { &mut triangle_lists } else { &mut indices };
                kind.extend(whole(&primitive["indices"]));
            }
        }
        let mut readers = vec![Vec::new(); self.views.len()];
        for (number, accessor) in self.json["accessors"].as_array().into_iter().flatten().enumerate() {
            let view = whole(&accessor["bufferView"]).and_then(|view| readers.get_mut(view));
            view.into_iter().for_each(|readers| readers.push(number));
        }
        for (number, (view, readers)) in self.views.iter_mut().zip(readers).enumerate() {
            let (Some(first), None) = (readers.first(), &view.compressed) else { continue };
            let accessor = &self.json["accessors"][first];
            let stride = whole(&self.json["bufferViews"][number]["byteStride"]).unwrap_or(element_size(accessor));
            let fills_view = whole(&accessor["count"]).map(|count| count * stride) == Some(view.bytes.len());
            let codec = match (triangle_lists.contains(first), indices.contains(first)) {
                // This codec may start a triangle at another corner, which would break any other reading of the view.
                (true, false) if fills_view && readers.len() == 1 => Codec::Triangles,
                (false, false) => Codec::Attributes,
                _ => Codec::Indices,
            };
            view.compressed = Compressed::of(&view.bytes, stride, codec, Filter::None);
        }
    }
}
