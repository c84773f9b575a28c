use serde::Deserialize;

/// An image and the way to sample it.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "TextureJson")]
#[non_exhaustive]
pub struct Texture {
    /// An image that [`Model::decode_image`](crate::Model::decode_image) reads: PNG or JPEG, or else WebP, or else
    /// Basis Universal.
    pub image: Option<usize>,
    /// The KTX2 image of `KHR_texture_basisu`.
    pub basis_image: Option<usize>,
    /// Without one, use [`Sampler::default`].
    pub sampler: Option<usize>,
}

/// How a texture is filtered and wrapped. A filter that is `None` is the renderer's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "SamplerJson")]
#[non_exhaustive]
pub struct Sampler {
    /// For a texture that is drawn larger than it is.
    pub magnify: Option<Filter>,
    /// For one that is drawn smaller.
    pub minify: Option<Filter>,
    /// Between mipmaps. `None` beside a given `minify` means no mipmaps.
    pub mipmap: Option<Filter>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
}

/// How texels are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest is taken.
    Nearest,
    /// Neighbours are blended.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The texture again, every other copy mirrored.
    MirroredRepeat,
    /// The edge's texels.
    ClampToEdge,
}

/// A material's use of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "SlotJson")]
#[non_exhaustive]
pub struct TextureSlot {
    /// Its entry in [`Model::textures`](crate::Model::textures).
    pub texture: usize,
    /// The n of `TEXCOORD_n`, with the transform's override applied.
    pub uv_set: usize,
    /// From `KHR_texture_transform`.
    pub transform: TextureTransform,
    /// The scale of a normal or shading-shift map, or the strength of an occlusion map. Otherwise 1.
    pub strength: f32,
}

/// Scales, then rotates, then offsets texture coordinates. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureTransform {
    /// Along U and V.
    pub offset: [f32; 2],
    /// In radians.
    pub rotation: f32,
    /// Along U and V.
    pub scale: [f32; 2],
}

impl Default for TextureTransform {
    fn default() -> Self {
        Self { offset: [0.; 2], rotation: 0., scale: [1.; 2] }
    }
}

impl TextureTransform {
    /// The two rows that, multiplied by `(u, v, 1)`, give the new U and V.
    pub fn rows(&self) -> [[f32; 3]; 2] {
        // The system's sine and cosine differ between systems in their last bit, and so would baked UVs.
        let ((sin, cos), [x, y]) = (libm::sincosf(self.rotation), self.scale);
        [[cos * x, sin * y, self.offset[0]], [-sin * x, cos * y, self.offset[1]]]
    }

    /// Where a vertex's coordinates fall in the texture.
    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        self.rows().map(|[a, b, offset]| a * u + b * v + offset)
    }

    /// The same transform for coordinates whose V runs the other way.
    #[must_use]
    pub fn with_v_flipped(&self) -> Self {
        let [u, v] = self.apply([0., 1.]);
        Self { offset: [u, 1. - v], rotation: -self.rotation, scale: self.scale }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a texture")]
struct TextureJson {
    source: Option<usize>,
    sampler: Option<usize>,
    extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Source,
    #[serde(rename = "KHR_texture_basisu")]
    basis: Source,
}

#[derive(Default, Deserialize)]
struct Source {
    source: Option<usize>,
}

impl From<TextureJson> for Texture {
    fn from(TextureJson { source, sampler, extensions }: TextureJson) -> Self {
        let basis_image = extensions.basis.source;
        Self { image: source.or(extensions.webp.source).or(basis_image), basis_image, sampler }
    }
}

/// OpenGL's codes, and 0 where there is none.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a sampler")]
struct SamplerJson {
    mag_filter: u32,
    min_filter: u32,
    wrap_s: u32,
    wrap_t: u32,
}

impl TryFrom<SamplerJson> for Sampler {
    type Error = String;

    fn try_from(json: SamplerJson) -> Result<Self, String> {
        let filter = |code| match code {
            0 => Ok(None),
            9728 | 9984 | 9986 => Ok(Some(Filter::Nearest)),
            9729 | 9985 | 9987 => Ok(Some(Filter::Linear)),
            _ => Err(format!("{code} is not a filter")),
        };
        let wrap = |code| match code {
            0 | 10497 => Ok(Wrap::Repeat),
            33648 => Ok(Wrap::MirroredRepeat),
            33071 => Ok(Wrap::ClampToEdge),
            _ => Err(format!("{code} is not a wrapping mode")),
        };
        let mipmap = match json.min_filter {
            9984 | 9985 => Some(Filter::Nearest),
            9986 | 9987 => Some(Filter::Linear),
            _ => None,
        };
        let wrap = [wrap(json.wrap_s)?, wrap(json.wrap_t)?];
        Ok(Self { magnify: filter(json.mag_filter)?, minify: filter(json.min_filter)?, mipmap, wrap })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a reference to a texture")]
struct SlotJson {
    index: usize,
    #[serde(default)]
    tex_coord: usize,
    scale: Option<f32>,
    strength: Option<f32>,
    #[serde(default)]
    extensions: SlotExtensions,
}

#[derive(Default, Deserialize)]
struct SlotExtensions {
    #[serde(default, rename = "KHR_texture_transform")]
    transform: TransformJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TransformJson {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<usize>,
}

impl From<SlotJson> for TextureSlot {
    fn from(json: SlotJson) -> Self {
        let TransformJson { offset, rotation, scale, tex_coord } = json.extensions.transform;
        Self {
            texture: json.index,
            uv_set: tex_coord.unwrap_or(json.tex_coord),
            transform: TextureTransform { offset, rotation, scale: scale.unwrap_or([1.; 2]) },
            strength: json.scale.or(json.strength).unwrap_or(1.),
        }
    }
}
