//! Accessors whose data is in a primitive's `KHR_draco_mesh_compression`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Arguments;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use serde::Deserialize;
use serde_json::Value;

use super::{Accessor, Format, Layout};
use crate::buffers::View;
use crate::element::sealed::Decode;
use crate::error::lookup;
use crate::json::tidy_document;
use crate::limits::Budget;
use crate::store::{Span, Store};
use crate::{ComponentType, Error};

pub(crate) const DRACO: &str = "KHR_draco_mesh_compression";
const TRIANGLES: u32 = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoJson {
    buffer_view: usize,
    /// The number of each attribute within the stream.
    attributes: BTreeMap<String, u32>,
}

/// Decodes every Draco primitive that has no plain copy, and points its accessors at the result.
pub(crate) fn decode_draco(
    json: Span,
    views: &[View],
    accessors: &mut [Layout],
    store: &mut Store<'_>,
    budget: &mut Budget,
) -> Result<(), Error> {
    let document = tidy_document(store.get(json))?;
    let mut decoder = Decoder { views, accessors, store, budget };
    for (m, mesh) in document["meshes"].as_array().into_iter().flatten().enumerate() {
        for (p, primitive) in mesh["primitives"].as_array().into_iter().flatten().enumerate() {
            if let Some(extension) = primitive["extensions"].get(DRACO) {
                let path = format_args!("meshes[{m}].primitives[{p}].extensions.{DRACO}");
                let draco = DracoJson::deserialize(extension).map_err(|error| Error::invalid(path, error))?;
                decoder.primitive(primitive, &draco, path)?;
            }
        }
    }
    Ok(())
}

struct Decoder<'d, 'a> {
    views: &'d [View],
    accessors: &'d mut [Layout],
    store: &'d mut Store<'a>,
    budget: &'d mut Budget,
}

impl Decoder<'_, '_> {
    fn primitive(&mut self, primitive: &Value, draco: &DracoJson, path: Arguments) -> Result<(), Error> {
        let without_data = |number: &Value| {
            let number = usize::try_from(number.as_u64()?).ok()?;
            (self.accessors.get(number)?.data.length == 0).then_some(number)
        };
        let attributes = draco.attributes.iter();
        let attributes: Vec<_> = attributes
            .flat_map(|(name, &id)| Some((name, id, without_data(&primitive["attributes"][name])?)))
            .collect();
        let indices = without_data(&primitive["indices"]);
        if attributes.is_empty() && indices.is_none() {
            return Ok(());
        }
        if primitive["indices"].is_null() || primitive.get("mode").is_some_and(|mode| *mode != TRIANGLES) {
            let remedy = "only its indexed triangles are read, so export the model with those or without Draco";
            return Err(Error::Extension { name: DRACO.into(), remedy });
        }

        let mesh = self.decode(draco.buffer_view, path)?;
        let count = mesh.num_points();
        for (name, id, accessor) in attributes {
            let format = self.accessors[accessor].format;
            self.budget.spend(count, format.width, path)?;
            let bytes = mesh.attribute_by_unique_id(id).and_then(|attribute| vertices(attribute, count, format));
            let cause = || format!("its data has no {} of the type that the accessor states", name.escape_debug());
            let bytes = bytes.ok_or_else(|| Error::invalid(path, cause()))?;
            self.fill(accessor, format, count, format.size.next_multiple_of(4), bytes);
        }
        if let Some(accessor) = indices {
            // Draco splits vertices along seams, so the type that the file states may be too narrow.
            let component_type = if count < u16::MAX.into() { ComponentType::U16 } else { ComponentType::U32 };
            let size = component_type.size();
            let corners = mesh.faces().iter().flatten();
            if corners.clone().any(|corner| corner.0 as usize >= count) {
                return Err(Error::invalid(path, "its data names a vertex that it does not have"));
            }
            let bytes = corners.flat_map(|corner| corner.0.to_le_bytes().into_iter().take(size)).collect();
            let format = Format { component_type, normalized: false, width: 1, rows: 1, column_size: size, size };
            self.fill(accessor, format, 3 * mesh.num_faces(), size, bytes);
        }
        Ok(())
    }

    fn decode(&mut self, view: usize, path: Arguments) -> Result<Mesh, Error> {
        let stream = self.store.get(lookup(self.views, view, "buffer view", path)?.span);
        let left = self.budget.left();
        let limits =
            DecodeLimits::default().with_max_faces(left / 3).with_max_points(left).with_max_decoded_bytes(left);
        let mut mesh = Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::LimitExceeded => self.budget.spend(usize::MAX, 1, path)?,
            Err(error) => return Err(Error::invalid(path, format!("its data is damaged ({error})"))),
        }
        // Attributes that no accessor asks for took time too, and many primitives may name one stream.
        let decoded = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum();
        self.budget.spend(decoded, 1, path)?;
        self.budget.spend(mesh.num_faces(), 3, path)?;
        Ok(mesh)
    }

    fn fill(&mut self, accessor: usize, format: Format, count: usize, stride: usize, bytes: Vec<u8>) {
        let data = self.store.add(Cow::Owned(bytes));
        self.accessors[accessor] = Layout { format, count, data, stride, sparse: None };
    }
}

/// An attribute's value for each vertex, padded to a multiple of four bytes. `None` if it does not suit the format.
fn vertices(attribute: &PointAttribute, count: usize, format: Format) -> Option<Vec<u8>> {
    let stored = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 | DataType::Int32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    };
    if usize::from(attribute.num_components()) != format.width || format.is_padded() {
        return None;
    }
    let (data, stride) = (attribute.buffer().data(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::new();
    for point in 0..u32::try_from(count).ok()? {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        for component in data.get(start..)?.get(..format.width * stored.size())?.chunks_exact(stored.size()) {
            let component = converted(component, stored, attribute.normalized(), format)?;
            bytes.extend(&component[..format.component_type.size()]);
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    Some(bytes)
}

/// A component as the accessor stores it. Some exporters give Draco floats for an accessor of integers, or the reverse.
fn converted(component: &[u8], stored: ComponentType, normalized: bool, format: Format) -> Option<[u8; 4]> {
    let mut bytes = [0; 4];
    if stored == format.component_type {
        bytes[..component.len()].copy_from_slice(component);
        return Some(bytes);
    }
    let value = f32::decode(component, stored, normalized);
    match format.component_type {
        ComponentType::F32 => Some(value.to_le_bytes()),
        wanted => {
            let full = wanted.largest();
            let integer = if format.normalized { value * full } else { value }.round();
            let least = if wanted.is_unsigned() { 0.0 } else { -full - 1.0 };
            (least..=full).contains(&integer).then(|| (integer as i64 as u32).to_le_bytes())
        }
    }
}

impl<'m> Accessor<'m> {
    /// The bytes that hold the elements before any sparse ones replace them, and their stride.
    pub(crate) fn dense_bytes(&self) -> (&'m [u8], usize) {
        (self.data, self.stride)
    }

    /// The least and the greatest of each component, as they are stored.
    pub(crate) fn stored_bounds(&self) -> [Vec<f32>; 2] {
        let values = Self { format: Format { normalized: false, ..self.format }, ..*self }.to_f32s();
        let along = |axis: usize| values.iter().copied().skip(axis).step_by(self.width());
        [f32::min, f32::max].map(|pick| (0..self.width()).map(|axis| along(axis).fold(f32::NAN, pick)).collect())
    }
}
