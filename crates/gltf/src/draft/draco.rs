//! Giving the accessors of Draco's primitives the data that was decoded for them.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    Draft,
    accessors::{INDEX_BUFFER, VERTEX_BUFFER},
    entries,
    packer::state_bounds,
    take, whole,
};
use crate::{Model, accessor::DRACO};

impl<'m> Draft<'m> {
    /// Nothing here writes Draco, so its extension and its streams are dropped.
    pub(super) fn replace_draco(&mut self, model: &'m Model<'_>) {
        let (mut attributes, mut indices) = (BTreeSet::new(), BTreeSet::new());
        for (mesh, read) in entries(&mut self.json, "meshes").iter_mut().zip(model.meshes()) {
            for (primitive, read) in entries(mesh, "primitives").iter_mut().zip(&read.primitives) {
                if primitive.get_mut("extensions").and_then(|extensions| take(extensions, DRACO)).is_none() {
                    continue;
                }
                if primitive["extensions"] == json!({}) {
                    take(primitive, "extensions");
                }
                attributes.extend(read.attributes.iter().map(|(_, accessor)| accessor));
                indices.extend(read.indices);
            }
        }
        for &number in attributes.union(&indices) {
            let has_view = whole(&self.json["accessors"][number]["bufferView"]).is_some();
            let Some(decoded) = model.accessor(number).filter(|_| !has_view) else { continue };
            let (bytes, stride) = decoded.dense_bytes();
            if bytes.is_empty() {
                continue;
            }
            let entry = match indices.contains(&number) {
                true => json!({ "target": INDEX_BUFFER }),
                false => json!({ "target": VERTEX_BUFFER, "byteStride": stride }),
            };
            let view = self.add_view(bytes.into(), entry);
            let accessor = &mut self.json["accessors"][number];
            (accessor["bufferView"], accessor["count"]) = (view.into(), decoded.count().into());
            accessor["componentType"] = decoded.component_type().code().into();
            take(accessor, "byteOffset");
            // Exporters state the bounds of the values that they gave to Draco, which has rounded them.
            if take(accessor, "min").and(take(accessor, "max")).is_some() {
                state_bounds(accessor, decoded.stored_bounds());
            }
            self.had_draco = true;
        }
        if !attributes.is_empty() {
            self.prune();
        }
    }

    /// Whether some of the model's vertices were stored by Draco alone. Any other form of them is larger.
    pub fn had_draco(&self) -> bool {
        self.had_draco
    }
}
