use clap::{ArgAction, Args, value_parser};

use crate::{
    model::Error,
    texture::{Container, MISSING_C, Texture},
};

/// The most mip levels. At this, the gap between two sprites is already 256 texels.
const MAX_MIPS: u8 = 8;

/// How pages are stored.
#[derive(Args, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureSettings {
    /// How pages are encoded. With several kinds, a game picks the one that its device has
    #[arg(long, value_enum, default_value = "png", ignore_case = true, value_name = "KIND,...")]
    #[arg(value_delimiter = ',', action = ArgAction::Set)]
    pub texture: Vec<Texture>,

    /// From 1 to 100: how close webp, jpeg, etc1s and uastc stay, or how hard astc searches. It makes webp lossy
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    pub quality: Option<u8>,

    /// Dither png8, which hides the steps in gradients
    #[arg(long)]
    pub dither: bool,

    /// The file that holds a block format [default: ktx2, or ktx for PixiJS and Phaser]
    #[arg(long, value_enum, ignore_case = true, value_name = "KIND")]
    pub container: Option<Container>,

    /// Compress KTX2 files with Zstandard, as is done for uastc in any case
    #[arg(long, overrides_with = "no_zstd")]
    pub zstd: bool,

    /// Do not compress uastc with Zstandard
    #[arg(long, overrides_with = "zstd")]
    pub no_zstd: bool,

    /// Keep sprites apart in so many mip levels below the page, and store those levels in KTX2, KTX or DDS
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub mips: u8,

    /// Dice even in an encoding that shows seams between the pieces
    #[arg(long)]
    pub allow_seams: bool,

    /// Store block pages top row first, for Phaser 3. Phaser 4 wants them upside down
    #[arg(long)]
    pub upright_blocks: bool,

    /// Search for the smallest PNG files, which takes seconds a page
    #[arg(long)]
    pub smallest_png: bool,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self {
            texture: vec![Texture::default()],
            quality: None,
            dither: false,
            container: None,
            zstd: false,
            no_zstd: false,
            mips: 0,
            allow_seams: false,
            upright_blocks: false,
            smallest_png: false,
        }
    }
}

impl TextureSettings {
    /// A flag has to bear on at least one of the kinds, and leaves the others as they are.
    pub(super) fn check(&self) -> Result<(), Error> {
        let refuse = |flag, message: String| Err(Error::of_flags(&[flag], message));
        let has = |wanted: &[Texture]| self.texture.iter().any(|texture| wanted.contains(texture));
        let encoders = || self.texture.iter().map(|texture| texture.encoder());
        if self.texture.is_empty() {
            return refuse("texture", "--texture needs a kind, such as png".into());
        }
        for (index, &texture) in self.texture.iter().enumerate() {
            if self.texture[..index].contains(&texture) {
                return refuse("texture", format!("--texture lists {} twice; drop one", texture.name()));
            }
            let is_lossy_webp = texture == Texture::Webp && self.quality.is_some();
            if let Some(feature) =
                texture.encoder().missing_feature.or(MISSING_C.filter(|_| is_lossy_webp || self.zstd))
            {
                return refuse(
                    "texture",
                    format!("this --texture {} needs the compiler's feature `{feature}`", texture.name()),
                );
            }
        }
        let blocks = self.texture.iter().find(|texture| !texture.encoder().containers.is_empty());
        match (self.container, blocks) {
            (Some(_), None) => refuse("container", "--container needs a block format, such as --texture bc7".into()),
            (Some(container), Some(texture)) if !encoders().any(|encoder| encoder.containers.contains(&container)) => {
                let given = container.extension().to_uppercase();
                refuse("texture", format!("{given} cannot hold --texture {}; use --container ktx2", texture.name()))
            }
            _ if self.quality.is_some_and(|quality| !(1..=100).contains(&quality)) => {
                refuse("quality", "--quality is from 1 to 100".into())
            }
            _ if self.quality.is_some() && !encoders().any(|encoder| encoder.takes_quality) => {
                refuse("quality", "--quality needs --texture webp, jpeg, etc1s, uastc or an astc".into())
            }
            _ if self.dither && !has(&[Texture::Png8]) => refuse("dither", "--dither needs --texture png8".into()),
            _ if self.smallest_png && !has(&[Texture::Png, Texture::Png8]) => {
                refuse("smallest-png", "--smallest-png needs --texture png or png8".into())
            }
            _ if self.mips > MAX_MIPS => refuse("mips", format!("--mips may be at most {MAX_MIPS}")),
            _ => Ok(()),
        }
    }
}
