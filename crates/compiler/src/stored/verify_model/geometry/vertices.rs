//! The numbers of a model's primitives, each with the precision that the file stores it in.

use std::{collections::HashMap, rc::Rc};

use glam::{DVec3, DVec4};
use marquetry_gltf::{Accessor, Attributes, ComponentType, Model, Primitive};
use serde_json::Value;

use crate::stored::verify_model::json::{at, index, items};

/// One accessor as floats.
#[derive(Clone)]
pub(crate) struct Attribute {
    pub(crate) values: Rc<[f32]>,
    width: usize,
    /// The step of the grid that its values may have been rounded to, or 0.
    pub(crate) step: f64,
}

impl Attribute {
    pub(crate) fn of(accessor: Accessor) -> Self {
        let step = match (accessor.component_type(), accessor.normalized()) {
            (ComponentType::F32, _) => 0.0,
            (ComponentType::I8, true) => 1.0 / 127.0,
            (ComponentType::U8, true) => 1.0 / 255.0,
            (ComponentType::I16, true) => 1.0 / 32767.0,
            (ComponentType::U16, true) => 1.0 / 65535.0,
            _ => 1.0,
        };
        Self { values: accessor.to_f32s().into(), width: accessor.width(), step }
    }

    /// Takes the largest power of two that divides all its floats as its step, since compression rounds to such grids.
    pub(crate) fn on_its_grid(self) -> Self {
        let lowest_bit = |value: &f32| {
            let (exponent, mantissa) = ((value.to_bits() >> 23 & 0xFF) as i32 - 150, value.to_bits() | 1 << 23);
            exponent + mantissa.trailing_zeros() as i32
        };
        let lowest = self.values.iter().filter(|value| value.is_normal()).map(lowest_bit).min();
        Self { step: if self.step > 0.0 { self.step } else { lowest.map_or(1.0, |bit| 2f64.powi(bit)) }, ..self }
    }

    pub(crate) fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// One element, filled up with `rest`. What is no finite number reads as 0.
    pub(crate) fn get(&self, element: usize, rest: f64) -> DVec4 {
        let mut all = [rest; 4];
        for (to, &from) in all.iter_mut().zip(&self.values[element * self.width..][..self.width]) {
            *to = if from.is_finite() { from.into() } else { 0.0 };
        }
        DVec4::from_array(all)
    }

    pub(crate) fn vector(&self, element: usize) -> DVec3 {
        self.get(element, 0.0).truncate()
    }

    pub(super) fn is_zero(&self, element: usize) -> bool {
        self.values[element * self.width..][..self.width].iter().all(|&value| value == 0.0)
    }
}

/// The attributes of a primitive, or what a morph target adds to them.
pub(super) struct Vertices {
    pub(super) position: Option<Attribute>,
    pub(super) normal: Option<Attribute>,
    pub(super) tangent: Option<Attribute>,
    pub(super) color: Option<Attribute>,
    /// Each set of UVs, with its number.
    pub(super) uvs: Vec<(usize, Attribute)>,
}

impl Vertices {
    pub(super) fn uvs(&self, set: usize) -> Option<&Attribute> {
        self.uvs.iter().find(|(own, _)| *own == set).map(|(_, uvs)| uvs)
    }
}

/// A primitive.
pub(crate) struct Part {
    /// 1 for points, 2 for lines and 3 for triangles.
    pub(crate) corners: usize,
    pub(super) indices: Vec<u32>,
    pub(super) vertices: Vertices,
    pub(super) targets: Vec<Vertices>,
    /// Each set of joints, with its weights.
    pub(super) skinning: Vec<[Attribute; 2]>,
    pub(crate) material: Option<usize>,
    /// Each variant of `KHR_materials_variants` with its material, in order.
    pub(super) variants: Vec<(usize, usize)>,
}

impl Part {
    pub(crate) fn count(&self) -> usize {
        self.indices.len() / self.corners
    }
}

/// A mesh, with the box round the vertices that it draws.
pub(crate) struct Mesh {
    pub(crate) parts: Vec<Part>,
    pub(crate) bounds: [DVec3; 2],
    /// The coarsest step of its positions.
    pub(super) step: f64,
    /// Its triangles, lines and points.
    pub(super) count: usize,
}

/// A source's values are exact by definition, so only those of a baked model get steps.
pub(crate) fn load_meshes(model: &Model, json: &Value, is_baked: bool) -> Vec<Mesh> {
    let mut loader = Loader { model, is_baked, loaded: HashMap::new() };
    let meshes = model.meshes().iter().enumerate().map(|(number, mesh)| {
        let primitives = mesh.primitives.iter().zip(items(&json["meshes"][number]["primitives"]));
        let parts: Vec<Part> = primitives.map(|(primitive, json)| loader.part(primitive, json)).collect();
        let positions = || parts.iter().filter_map(|part| Some((part, part.vertices.position.as_ref()?)));
        let drawn = positions().flat_map(|(part, all)| part.indices.iter().map(|&vertex| all.vector(vertex as usize)));
        let bounds = drawn.map(|it| [it, it]).reduce(|[low, high], [it, _]| [low.min(it), high.max(it)]);
        let step = positions().map(|(_, positions)| positions.step).fold(0.0, f64::max);
        Mesh { bounds: bounds.unwrap_or_default(), step, count: parts.iter().map(Part::count).sum(), parts }
    });
    meshes.collect()
}

/// Reads each accessor once, since primitives share them.
struct Loader<'a> {
    model: &'a Model<'a>,
    is_baked: bool,
    loaded: HashMap<usize, Attribute>,
}

impl Loader<'_> {
    fn part(&mut self, primitive: &Primitive, json: &Value) -> Part {
        let vertices = self.vertices(&primitive.attributes);
        let mut influences = |set: usize| {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.attribute(&primitive.attributes, &format!("{name}_{set}")));
            Some([joints?, weights?])
        };
        let skinning = (0..).map_while(&mut influences).collect();
        let mappings = items(at(json, "/extensions/KHR_materials_variants/mappings")).iter();
        let mut variants: Vec<(usize, usize)> = mappings
            .flat_map(|it| {
                items(&it["variants"]).iter().filter_map(|variant| index(variant).zip(index(&it["material"])))
            })
            .collect();
        variants.sort_unstable();
        Part {
            corners: primitive.mode.topology().corners(),
            // A primitive without positions is not drawn.
            indices: if vertices.position.is_some() { self.model.indices(primitive) } else { Vec::new() },
            targets: primitive.targets.iter().map(|target| self.vertices(target)).collect(),
            material: primitive.material,
            vertices,
            skinning,
            variants,
        }
    }

    fn vertices(&mut self, attributes: &Attributes) -> Vertices {
        let [position, normal, tangent, color] =
            ["POSITION", "NORMAL", "TANGENT", "COLOR_0"].map(|name| self.attribute(attributes, name));
        let mut uvs = Vec::new();
        for (name, _) in attributes.iter() {
            let set = name.strip_prefix("TEXCOORD_").and_then(|set| set.parse::<usize>().ok());
            uvs.extend(set.and_then(|set| Some((set, self.attribute(attributes, name)?))));
        }
        Vertices { position, normal, tangent, color, uvs }
    }

    fn attribute(&mut self, attributes: &Attributes, name: &str) -> Option<Attribute> {
        let number = attributes.get(name)?;
        let accessor = self.model.accessor(number)?;
        let load = || match Attribute::of(accessor) {
            attribute if !self.is_baked => Attribute { step: 0.0, ..attribute },
            attribute if name == "POSITION" || name.starts_with("TEXCOORD_") => attribute.on_its_grid(),
            attribute => attribute,
        };
        Some(self.loaded.entry(number).or_insert_with(load).clone())
    }
}
