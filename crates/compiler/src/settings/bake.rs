use clap::{Args, ValueEnum, value_parser};
use marquetry_layout::{Effort, Size};

use super::{Rule, pages::EFFORTS, values};
use crate::{
    model::Error,
    texture::{MISSING_C, Texture},
};

const MAX_MIPS: u32 = 8;
const MAX_GROWTH: f32 = 1.1;

/// An encoding of a model's images.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelTexture {
    /// Lossless and smaller than PNG, or lossy with --quality
    Webp,
    /// Basis Universal: a quarter of the GPU memory on any device
    Uastc,
    /// Basis Universal: the same from a far smaller and rougher file
    Etc1s,
}

/// How to bake a model.
#[derive(Args, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The most that the texels and the bytes may grow by, as a factor. Merges that would pass it are not made
    #[arg(long, value_name = "F", default_value_t = MAX_GROWTH, value_parser = values::number)]
    pub max_growth: f32,

    /// Scale an atlas down until it fits this [default: 8192, and a full atlas is split, not scaled]
    #[arg(long, value_name = "N|WxH", value_parser = values::size)]
    pub max_size: Option<Size>,

    /// Split an atlas that does not fit --max-size among several materials, in place of scaling it down
    #[arg(long, requires = "max_size")]
    pub split: bool,

    /// Scale the textures by this, up to 1
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = values::number)]
    pub scale: f32,

    /// How many mip levels below the first the gutters protect [default: 2 to 5, as the texels allow]
    #[arg(long, value_name = "N")]
    pub mips: Option<u32>,

    /// Make each side of an atlas a power of two
    #[arg(long, visible_alias = "pot")]
    pub power_of_two: bool,

    /// Write every atlas as PNG. By default, lossy images share only JPEG atlases
    #[arg(long)]
    pub lossless: bool,

    /// Quantise, reorder and compress meshes and animations with meshopt, and draw repeated meshes as GPU instances
    #[arg(long)]
    pub compress: bool,

    /// Encode the materials' images so [default: each stays PNG or JPEG]
    #[arg(long, value_enum, ignore_case = true, value_name = "KIND")]
    pub texture: Option<ModelTexture>,

    /// From 1 to 100: how close colours stay under --texture. It makes webp lossy
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    pub quality: Option<u8>,

    /// How long to search for the layout, counted in steps and never in seconds
    #[arg(long, default_value = "good", ignore_case = true, value_parser = values::one_of(&EFFORTS))]
    pub effort: Effort,

    /// Leave materials with such a name as they are, for a game that changes them
    #[arg(long, value_name = "GLOB", value_parser = Rule::names)]
    pub keep_material: Vec<Rule<()>>,

    /// Let nodes with such a name keep their meshes, for a game that moves or hides them
    #[arg(long, value_name = "GLOB", value_parser = Rule::names)]
    pub keep_node: Vec<Rule<()>>,

    /// Make parts that move apart the bones of one skinned mesh. Kept nodes become bones too: hide one by scaling it to 0
    #[arg(long)]
    pub skin_parts: bool,

    /// Merge blended parts of different nodes even where an engine's sorting by distance would show
    #[arg(long)]
    pub merge_blended: bool,

    /// Let a .gltf file read buffers and images outside its own folder
    #[arg(long)]
    pub allow_outside: bool,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            max_growth: MAX_GROWTH,
            max_size: None,
            split: false,
            scale: 1.0,
            mips: None,
            power_of_two: false,
            lossless: false,
            compress: false,
            texture: None,
            quality: None,
            effort: Effort::default(),
            keep_material: Vec::new(),
            keep_node: Vec::new(),
            skin_parts: false,
            merge_blended: false,
            allow_outside: false,
        }
    }
}

impl BakeSettings {
    pub(crate) fn page_limit(&self) -> Size {
        self.max_size.unwrap_or(Size::new(8192, 8192))
    }

    fn missing_feature(&self) -> Option<&'static str> {
        match self.texture? {
            ModelTexture::Webp => MISSING_C.filter(|_| self.quality.is_some()),
            ModelTexture::Uastc | ModelTexture::Etc1s => Texture::Uastc.encoder().missing_feature,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Size { width, height } = self.page_limit();
        let (flag, fault) = if !(self.scale > 0.0 && self.scale <= 1.0) {
            ("scale", format!("--scale {} is not above 0 and at most 1", self.scale))
        } else if !(1.0..).contains(&self.max_growth) {
            ("max-growth", format!("--max-growth {} is below 1; use --scale to make a model smaller", self.max_growth))
        } else if self.mips.is_some_and(|mips| mips > MAX_MIPS) {
            ("mips", format!("--mips may be at most {MAX_MIPS}"))
        } else if width.min(height) < 16 || width.max(height) > 16_384 {
            ("max-size", "each side of --max-size must be from 16 to 16384".into())
        } else if self.mips.is_some_and(|mips| 4 << mips > width.min(height)) {
            ("mips", "the gutters that --mips asks for fill a page of --max-size; lower one or raise the other".into())
        } else if self.quality.is_some_and(|quality| !(1..=100).contains(&quality)) {
            ("quality", "--quality is from 1 to 100".into())
        } else if self.quality.is_some() && self.texture.is_none() {
            ("quality", "--quality needs --texture webp, uastc or etc1s".into())
        } else if let Some(feature) = self.missing_feature() {
            ("texture", format!("this --texture needs the compiler's feature `{feature}`"))
        } else {
            return Ok(());
        };
        Err(Error::of_flags(&[flag], fault))
    }
}
