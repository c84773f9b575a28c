//! Why materials and draws stay apart, and the notes of a bake. Each displays as the report words it.

use std::fmt::{self, Display, Formatter};

use marquetry_layout::Size;

use crate::model::a_few;

/// Why a material can go in no atlas.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("--keep-material names it")]
    Kept,
    #[error("an engine reads its name")]
    EngineName,
    #[error("an animation changes it")]
    Animated,
    #[error("an expression changes it")]
    Expression,
    #[error("material variants swap it")]
    Variants,
    #[error("its shader {0} is unknown here")]
    UnknownShader(String),
    #[error("its extension {0} is unknown here")]
    UnknownExtension(String),
    #[error("an image of it cannot be decoded ({0})")]
    Undecodable(String),
    #[error("its texture of {0} is so thin that an atlas would give it other mip levels")]
    ThinTexture(Size),
    #[error("its UVs are animated")]
    AnimatedUvs,
    #[error("a morph target moves its UVs")]
    MorphedUvs,
    #[error("its textures use different UV sets or transforms")]
    MixedUvs,
    #[error("its UVs lie far outside its texture")]
    DistantUvs,
    #[error("it tiles: its UVs span {0:.1} times its texture")]
    Tiles(f32),
    #[error("it smears its edges: its UVs span {0:.1} times its texture")]
    Smears(f32),
    #[error("a primitive of it is empty, or has an extension or odd data")]
    OddPrimitive,
}

/// Why a merge was not made. Growth is the result's size over the source's.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("would need about {growth:.2} times the texels{waste}; see --max-growth")]
    Texels { growth: f64, waste: Waste },
    #[error("would need about {growth:.2} times the bytes; see --max-growth")]
    Bytes { growth: f64 },
    #[error("would overfill an atlas; see --max-size and --scale")]
    PageFull,
    #[error("would turn a lossy image into PNG; see --lossless")]
    LossyToPng,
    #[error("would give two images to slots that share one, which takes a --max-growth of 2 or more")]
    DoublesImage,
    #[error("would give two images to slots that read one in different colour spaces")]
    SplitsImage,
    #[error(
        "would store a slot that few have for the materials that lack it too, which takes a --max-growth of 2 or more"
    )]
    RareSlot,
    #[error("would change which shows of several primitives that cover each other")]
    Layers,
}

impl Refusal {
    /// The `--max-growth` that would have allowed the merge, if its size was the cause.
    pub(super) fn growth(self) -> f64 {
        match self {
            Self::Texels { growth, .. } | Self::Bytes { growth } => growth,
            _ => f64::INFINITY,
        }
    }
}

/// What an atlas spends texels on that its sources did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Waste {
    Gutters,
    SharedTexture,
    MissingSlot,
    SquarePage,
}

impl Display for Waste {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Gutters => "",
            Self::SharedTexture => ", since each would store its own copy of a texture that they share",
            Self::MissingSlot => ", since an atlas holds each slot for the materials that lack it too",
            Self::SquarePage => ", since normal maps with no stored tangents need a square atlas",
        })
    }
}

/// Why a material of the result stands for no more of the source's.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Apart {
    Obstacle(Obstacle),
    Refused { other: String, refusal: Refusal },
    SavesNoDraw { other: String, separations: Vec<Separation> },
    Untried { other: String },
    Settings { other: String, differences: Vec<String> },
    Filters { other: String },
    Shader(&'static str),
    OthersHaveObstacles,
}

impl Display for Apart {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Obstacle(obstacle) => obstacle.fmt(f),
            Self::Refused { other, refusal } => write!(f, "merging it with {other} {refusal}"),
            Self::SavesNoDraw { other, separations } if separations.is_empty() => {
                write!(f, "merging it with {other} would save no draw")
            }
            Self::SavesNoDraw { other, separations } => {
                write!(f, "merging it with {other} would save no draw, as they are parted by {}", a_few(separations))
            }
            Self::Untried { other } => {
                write!(f, "the search for merges within --max-growth ended before it was tried with {other}")
            }
            Self::Settings { other, differences } => write!(f, "it differs from {other} in {}", a_few(differences)),
            Self::Filters { other } => write!(f, "its textures are filtered unlike those of {other}"),
            Self::Shader(shader) => write!(f, "no other material that could merge has its shader, {shader}"),
            Self::OthersHaveObstacles => f.write_str("every other material has to stay apart"),
        }
    }
}

/// What keeps draws of one material from becoming one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Separation {
    KeptNode,
    EngineName,
    NodeExtras,
    MeshExtras,
    NodeExtensions,
    MeshExtensions,
    UnknownExtension,
    Animation,
    Bones,
    SpringBones,
    Skins,
    MorphTargets,
    FirstPerson,
    Scenes,
    ZeroScale,
    UnevenScale,
    Mirroring,
    BindPoses,
    JointLimit,
    PointsAndLines,
    Volume,
    Lightmap,
    Decal,
    Primitives,
    Blending,
    Instances,
    Growth,
}

impl Display for Separation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::KeptNode => "--keep-node",
            Self::EngineName => "node names that engines read (LODs and colliders)",
            Self::NodeExtras => "nodes with extras",
            Self::MeshExtras => "meshes with different extras",
            Self::NodeExtensions => "node extensions",
            Self::MeshExtensions => "mesh extensions",
            Self::UnknownExtension => "meshes that an unknown extension may name",
            Self::Animation => "animated nodes (see --skin-parts)",
            Self::Bones => "bones (see --skin-parts)",
            Self::SpringBones => "spring bones",
            Self::Skins => "skins",
            Self::MorphTargets => "morph targets",
            Self::FirstPerson => "first-person flags",
            Self::Scenes => "nodes in other scenes or in none",
            Self::ZeroScale => "nodes scaled to nothing",
            Self::UnevenScale => "uneven scales, under which a skin would turn normals wrongly",
            Self::Mirroring => "mirroring that a skin would light or cull differently",
            Self::BindPoses => "skins that bind the same joints in different poses",
            Self::JointLimit => "the limit of 256 joints in a skin",
            Self::PointsAndLines => "points and lines, which not every engine skins",
            Self::Volume => "volumes, whose thickness follows their node's scale",
            Self::Lightmap => "textures on the second UV set, which may be a lightmap's",
            Self::Decal => "primitives that cover each other",
            Self::Primitives => "primitives that differ in mode, attributes, extras or extensions",
            Self::Blending => "the order of blending (see --merge-blended)",
            Self::Instances => "instances too large to copy (see --max-growth)",
            Self::Growth => "meshes that would grow if they were joined (see --max-growth)",
        })
    }
}

/// What the user should know of a model or its bake.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum BakeNote {
    LicenceForbids,
    NoScene,
    ScaledToFit { material: String, scale: f32 },
    AboveMaxSize(Vec<Size>),
    ImagesKept(Vec<String>),
}

impl Display for BakeNote {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::LicenceForbids => f.write_str(
                "this avatar's licence forbids modification, and baking is one; ask its author before you use or \
                 share the result",
            ),
            Self::NoScene => f.write_str("the model has no scene, so no draws are counted"),
            Self::ScaledToFit { material, scale } => {
                write!(f, "{material} is scaled to {:.0}% to fit --max-size", 100.0 * scale)
            }
            Self::ImagesKept(names) => write!(
                f,
                "--texture leaves images as they are if they are lossy and would grow as WebP, hold both colour and \
                 data for Basis Universal, or cannot be read: {}",
                a_few(names)
            ),
            Self::AboveMaxSize(sizes) => {
                write!(f, "images that are in no atlas stay above --max-size: {}", a_few(sizes))
            }
        }
    }
}
