//! What `verify` reports of a model.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use serde::Serialize;

/// How a baked model compares with its source.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelVerdict {
    /// The source's triangles, counted for each node and instance that shows them.
    pub triangles: u64,
    /// Its lines, counted likewise.
    pub lines: u64,
    /// Its points, counted likewise.
    pub points: u64,
    /// Its animations.
    pub animations: usize,
    /// The morph targets of all its meshes.
    pub morph_targets: usize,
    /// The largest errors in all that matches.
    pub largest: ModelErrors,
    /// The least resolution that a material has kept of a texture, if that is below 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_scale: Option<f64>,
    /// The peak signal-to-noise ratio in decibels of each slot that was resampled or stored with loss. It is taken at
    /// points on the surface, against the source at the baked resolution.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub psnr: BTreeMap<String, f64>,
    /// What differs. The model is right if there is nothing.
    pub mismatches: Vec<ModelMismatch>,
}

/// How one model of a kit or a project compares with its source.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VerifiedModel {
    /// The baked model.
    pub path: PathBuf,
    /// The model that it was baked from.
    pub source: PathBuf,
    /// How the two compare.
    pub verdict: ModelVerdict,
}

/// The largest error of each kind. Distances are in the scene's units, and levels are of 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelErrors {
    /// The distance of a vertex at rest.
    pub position: f64,
    /// The distance of a vertex under a morph target at full weight.
    pub morph: f64,
    /// The distance by which one channel of an animation can misplace a vertex.
    pub animation: f64,
    /// The angle of a normal, in degrees.
    pub normal: f64,
    /// In a vertex's weight for a joint, out of 1.
    pub weight: f64,
    /// In a vertex's colour, in levels.
    pub vertex_color: f64,
    /// In a material's slot, in levels.
    pub slot: f64,
}

impl ModelErrors {
    pub(super) fn include(&mut self, other: &Self) {
        self.position = self.position.max(other.position);
        self.morph = self.morph.max(other.morph);
        self.animation = self.animation.max(other.animation);
        self.normal = self.normal.max(other.normal);
        self.weight = self.weight.max(other.weight);
        self.vertex_color = self.vertex_color.max(other.vertex_color);
        self.slot = self.slot.max(other.slot);
    }
}

/// One way in which a node, a material or the whole of a model is not as it should be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelMismatch {
    /// What differs.
    #[serde(flatten)]
    pub part: ModelPart,
    /// The part's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The first finding of its kind, in words.
    pub message: String,
    /// How many triangles, lines or points differ in this way, or else 1.
    pub count: u64,
    /// The first finding of its kind.
    #[serde(skip)]
    pub finding: ModelFinding,
}

impl fmt::Display for ModelMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            ModelPart::Document => f.write_str("the model"),
            ModelPart::Node(number) => write!(f, "node {number}"),
            ModelPart::BakedNode(number) => write!(f, "baked node {number}"),
            ModelPart::Material(number) => write!(f, "material {number}"),
            ModelPart::DefaultMaterial => f.write_str("the default material"),
        }?;
        self.name.iter().try_for_each(|name| write!(f, " {name:?}"))?;
        write!(f, ": {}", self.message)?;
        if self.count > 1 { write!(f, " (and {} more like it)", self.count - 1) } else { Ok(()) }
    }
}

/// A part of a model, by its number in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case", tag = "part", content = "index")]
#[non_exhaustive]
pub enum ModelPart {
    /// What belongs to no node or material, such as the list of scenes and most VRM data.
    Document,
    /// A node.
    Node(usize),
    /// A node, by its number in the baked model.
    BakedNode(usize),
    /// A material.
    Material(usize),
    /// The material of primitives that name none.
    DefaultMaterial,
}

/// How a part of a model differs. `stated` is what the baked model has, and `wanted` what its source has. `shape` is
/// "triangle", "line" or "point", and `at` is the centre of that in the scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum ModelFinding {
    #[error("its {shape} at {} is missing or has moved", place(at))]
    Missing { shape: &'static str, at: [f64; 3] },
    #[error("its {shape} at {} is not in the source", place(at))]
    Extra { shape: &'static str, at: [f64; 3] },
    #[error("its triangle at {} faces the other way", place(at))]
    Flipped { at: [f64; 3] },
    #[error("its {shape} at {} follows other joints or nodes, or with other weights", place(at))]
    Joints { shape: &'static str, at: [f64; 3] },
    #[error("a normal of its {shape} at {} is off by {degrees:.1} degrees", place(at))]
    Normal { shape: &'static str, at: [f64; 3], degrees: f64 },
    #[error("a vertex colour of its {shape} at {} is off by {levels:.0} levels", place(at))]
    VertexColor { shape: &'static str, at: [f64; 3], levels: f64 },
    #[error("morph target {target} changes its {shape} at {} differently", place(at))]
    Morph { target: usize, shape: &'static str, at: [f64; 3] },
    #[error("its transform differs")]
    Transform,
    #[error("animation {animation} differs in its {property} at {seconds:.3} s")]
    Animation { animation: String, property: String, seconds: f32 },
    #[error("its {slot} is off by {levels:.0} levels at {}", place(at))]
    Slot { slot: String, levels: f64, at: [f64; 3] },
    #[error("its {slot} is off by {levels:.0} levels")]
    Whole { slot: String, levels: f64 },
    #[error("its {slot} is off by {levels:.0} levels on average")]
    Tint { slot: String, levels: f64 },
    #[error("its {slot} has a PSNR of only {psnr:.1} dB")]
    Noise { slot: String, psnr: f64 },
    #[error("its {slot} slides over other UVs at {}", place(at))]
    SlidingUvs { slot: String, at: [f64; 3] },
    #[error("its {slot} cannot be compared: {cause}")]
    Undecodable { slot: String, cause: String },
    #[error("{setting} is {stated}, and should be {wanted}")]
    Setting { setting: String, stated: String, wanted: String },
}

impl ModelFinding {
    /// Findings of one kind on one part are reported once.
    fn kind(&self) -> (u8, &str) {
        match self {
            Self::Setting { setting, .. } => (0, setting),
            Self::Missing { shape, .. } => (1, shape),
            Self::Extra { shape, .. } => (2, shape),
            Self::Flipped { .. } => (3, ""),
            Self::Joints { .. } => (4, ""),
            Self::Normal { .. } => (5, ""),
            Self::VertexColor { .. } => (6, ""),
            Self::Morph { .. } => (7, ""),
            Self::Animation { animation, .. } => (8, animation),
            Self::Slot { slot, .. } | Self::Whole { slot, .. } => (9, slot),
            Self::Tint { slot, .. } => (10, slot),
            Self::Noise { slot, .. } => (11, slot),
            Self::SlidingUvs { slot, .. } => (12, slot),
            Self::Undecodable { slot, .. } => (13, slot),
            Self::Transform => (14, ""),
        }
    }
}

fn place(at: &[f64; 3]) -> String {
    // Adding zero drops the sign of a negative zero.
    at.map(|coordinate| ((coordinate * 1e4).round() / 1e4 + 0.0).to_string()).join(",")
}

/// A finding, and the part that it is about.
pub(super) type Difference = (ModelPart, ModelFinding);

/// The first finding of each kind on each part, and how many there were.
#[derive(Default)]
pub(super) struct Findings(BTreeMap<(ModelPart, u8, String), (ModelFinding, u64)>);

impl Findings {
    pub(super) fn add(&mut self, part: ModelPart, finding: ModelFinding) {
        let (kind, detail) = finding.kind();
        self.0.entry((part, kind, detail.into())).or_insert((finding, 0)).1 += 1;
    }

    pub(super) fn add_all(&mut self, part: ModelPart, findings: impl IntoIterator<Item = ModelFinding>) {
        findings.into_iter().for_each(|finding| self.add(part, finding));
    }

    pub(super) fn include(&mut self, other: Self) {
        for (key, (finding, count)) in other.0 {
            self.0.entry(key).or_insert((finding, 0)).1 += count;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn into_mismatches(self, name_of: impl Fn(ModelPart) -> Option<String>) -> Vec<ModelMismatch> {
        let mismatch = |((part, ..), (finding, count)): ((ModelPart, _, _), (ModelFinding, u64))| ModelMismatch {
            part,
            name: name_of(part).filter(|name| !name.is_empty()),
            message: finding.to_string(),
            count,
            finding,
        };
        self.0.into_iter().map(mismatch).collect()
    }
}
