use serde::Deserialize;
use serde_json::Value;

use crate::Attributes;

/// Geometry that nodes can show.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// Its parts, a draw call each.
    #[serde(default)]
    pub primitives: Vec<Primitive>,
    /// The weights of the morph targets at rest. Missing ones are zero.
    #[serde(default)]
    pub weights: Vec<f32>,
    extras: Option<Box<Value>>,
}

impl Mesh {
    /// The names of the morph targets, if the exporter wrote any.
    pub fn target_names(&self) -> Vec<&str> {
        let mut extras = [&self.extras].into_iter().chain(self.primitives.iter().map(|primitive| &primitive.extras));
        let names = extras.find_map(|extras| extras.as_ref()?["targetNames"].as_array());
        names.into_iter().flatten().map(|name| name.as_str().unwrap_or_default()).collect()
    }

    /// The number of morph targets. A primitive that has fewer is not moved by the rest.
    pub fn target_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

/// Vertices that are drawn with one material. All of its attributes and targets have the same count.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Primitive {
    /// The accessors of its vertices.
    pub attributes: Attributes,
    /// The accessor of its indices. [`Model::indices`](crate::Model::indices) reads them.
    pub indices: Option<usize>,
    /// Without one it is drawn with [`Material::default`](crate::Material::default).
    pub material: Option<usize>,
    /// What the indices make.
    #[serde(default)]
    pub mode: Mode,
    /// For each morph target, the accessors of what it adds to the attributes.
    #[serde(default)]
    pub targets: Vec<Attributes>,
    extras: Option<Box<Value>>,
}

/// How a primitive's indices are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "u32")]
#[allow(missing_docs, reason = "these are the format's own names")]
pub enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
}

/// What a list of indices makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    /// One index each.
    Points,
    /// Two indices each.
    Lines,
    /// Three indices each.
    Triangles,
}

impl Mode {
    /// What it makes once strips, loops and fans are expanded.
    pub fn topology(self) -> Topology {
        match self {
            Self::Points => Topology::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => Topology::Triangles,
        }
    }

    /// The most indices that [`expand`](Self::expand) makes of each.
    pub(crate) fn growth(self) -> usize {
        if matches!(self, Self::Points | Self::Lines | Self::Triangles) { 1 } else { self.topology().corners() }
    }

    pub(crate) fn expand(self, mut indices: Vec<u32>) -> Vec<u32> {
        match self {
            Self::Points | Self::Lines | Self::Triangles => {
                indices.truncate(indices.len() - indices.len() % self.topology().corners());
                indices
            }
            Self::LineLoop | Self::LineStrip => {
                if self == Self::LineLoop && indices.len() > 1 {
                    indices.push(indices[0]);
                }
                indices.array_windows::<2>().flatten().copied().collect()
            }
            Self::TriangleStrip => {
                let triangles = indices.array_windows().enumerate();
                triangles.flat_map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
            }
            Self::TriangleFan => indices.array_windows().skip(1).flat_map(|&[a, b]| [a, b, indices[0]]).collect(),
        }
    }
}

impl TryFrom<u32> for Mode {
    type Error = String;

    fn try_from(code: u32) -> Result<Self, String> {
        use Mode::*;
        let modes = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan];
        modes.get(code as usize).copied().ok_or_else(|| format!("{code} is not a primitive mode"))
    }
}

impl Topology {
    /// The number of indices in one point, line or triangle.
    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}
