//! Reads glTF 2.0, GLB and VRM (0.x and 1.0) without copying their binary data.
//!
//! A [`Model`] is checked as it loads, so every number in it that names an object, a vertex or a joint is in range.
//! No input makes this crate panic, and it never uses a network.
//!
//! ```no_run
//! use marquetry_gltf::Model;
//!
//! let model = Model::open("avatar.vrm")?;
//! for primitive in model.meshes().iter().flat_map(|mesh| &mesh.primitives) {
//!     let accessor = primitive.attributes.get("POSITION").and_then(|index| model.accessor(index));
//!     // Borrowed from the file where it holds plain floats, and converted otherwise.
//!     if let Some(positions) = accessor.and_then(|accessor| accessor.read::<[f32; 3]>()) {
//!         println!("{} vertices, {} indices", positions.len(), model.indices(primitive).len());
//!     }
//! }
//! # Ok::<(), marquetry_gltf::Error>(())
//! ```

mod accessor;
mod animation;
mod attributes;
mod buffers;
mod check;
mod container;
mod draft;
mod element;
mod error;
mod extensions;
mod files;
mod images;
mod json;
mod limits;
mod load;
mod material;
mod mesh;
mod mesh_data;
mod meshopt;
mod mirror;
mod model;
mod node;
mod store;
mod texture;
mod unpacked;
mod uri;
mod vrm;

pub use accessor::{Accessor, Elements};
pub use animation::{Animation, AnimationSampler, Channel, Interpolation, Property};
pub use attributes::Attributes;
pub use container::is_model;
pub use draft::{Draft, DraftError, Packer, Quantized, Role};
pub use element::{Component, ComponentType, Element};
pub use error::Error;
pub use files::OpenOptions;
pub use images::{Channels, Pixels, Texels};
pub use material::{AlphaMode, Material};
pub use mesh::{Mesh, Mode, Primitive, Topology};
pub use mesh_data::{MeshData, MorphTarget, Submesh};
pub use mirror::Mirror;
pub use model::Model;
pub use node::{Node, Scene, Skin, Transform};
pub use texture::{Filter, Sampler, Texture, TextureSlot, TextureTransform, Wrap};
pub use unpacked::{Instances, Track, Unpacked};
pub use vrm::{
    ColorBind, Expression, Meta, Modification, MorphBind, Mtoon, OutlineMode, TextureTransformBind, Vrm, VrmVersion,
};
