//! The JSON document, and what is forgiven in it.

mod quick;
mod scanner;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::accessor::AccessorJson;
use crate::buffers::{BufferJson, ImageJson, ViewJson};
use crate::vrm::RootExtensions;
use crate::{Animation, Error, Material, Mesh, Node, Sampler, Scene, Skin, Texture};

/// Members that name an object, and that old exporters set to -1 for none.
const REFERENCES: [&str; 12] = [
    "bufferView",
    "camera",
    "indices",
    "inverseBindMatrices",
    "material",
    "mesh",
    "node",
    "sampler",
    "scene",
    "skeleton",
    "skin",
    "source",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct Root {
    asset: Option<Asset>,
    pub(crate) extensions_used: Vec<String>,
    pub(crate) extensions_required: Vec<String>,
    pub(crate) buffers: Vec<BufferJson>,
    pub(crate) buffer_views: Vec<ViewJson>,
    pub(crate) accessors: Vec<AccessorJson>,
    pub(crate) images: Vec<ImageJson>,
    pub(crate) samplers: Vec<Sampler>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) materials: Vec<Material>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) cameras: Vec<IgnoredAny>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) scene: Option<usize>,
    pub(crate) extensions: RootExtensions,
}

#[derive(Deserialize)]
struct Asset {
    version: Option<Value>,
}

impl Root {
    /// A clean file is read in one pass. Any other is tidied and read again, this time with an eye on the path.
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Error> {
        if let Some(root) = str::from_utf8(text).ok().and_then(quick::read::<Self>) {
            check_version(root.asset.as_ref().ok_or(Error::NotGltf)?.version.as_ref())?;
            return Ok(root);
        }
        let document = tidy_document(text)?;
        check_version(document.get("asset").ok_or(Error::NotGltf)?.get("version"))?;
        serde_path_to_error::deserialize(document).map_err(|error| Error::invalid(error.path(), error.inner()))
    }
}

fn check_version(version: Option<&Value>) -> Result<(), Error> {
    let version = match version {
        Some(Value::String(text)) => text.escape_debug().to_string(),
        Some(other) => other.to_string(),
        None => return Err(Error::invalid("asset.version", "it is missing")),
    };
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(Error::Version(version)) }
}

/// The whole document, with exporters' slips put right wherever the meaning is clear.
pub(crate) fn tidy_document(text: &[u8]) -> Result<Value, Error> {
    let mut document = serde_json::from_str(&String::from_utf8_lossy(text))
        .map_err(|error| Error::Damaged(format!("the JSON is broken: {error}")))?;
    tidy(&mut document);
    Ok(document)
}

/// The parser has already limited the depth to 128.
fn tidy(value: &mut Value) {
    match value {
        Value::Number(number) => {
            let is_index = |n: &f64| n.fract() == 0.0 && (*n == -1.0 || n.is_sign_positive() && *n <= u32::MAX.into());
            if let Some(whole) = number.as_f64().filter(is_index) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => members.retain(|key, member| {
            if key != "extras" {
                tidy(member);
            }
            !means_nothing(key, member)
        }),
        _ => {}
    }
}

fn means_nothing(key: &str, member: &Value) -> bool {
    let is_attribute = key.starts_with(|letter: char| letter.is_ascii_uppercase());
    member.is_null()
        || (*member == -1 && (is_attribute || REFERENCES.contains(&key)))
        || (key.ends_with("Texture") && member["index"] == -1)
}
