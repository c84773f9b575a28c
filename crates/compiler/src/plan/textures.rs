//! The encodings that a job writes its pages in.

use marquetry_pixels::BasisFormat;

use crate::{
    export::Can,
    model::{COLOR, Error, Grid, map_content},
    settings::{Mode, Settings},
    texture::{Container, EncodeOptions, Encoding, PageEncoder, Texture},
};

pub(crate) struct EncodePlan {
    /// The main encoding, and then the alternatives. There is always at least one.
    pub(crate) textures: Vec<TexturePlan>,
    /// How many mip levels below the page keep the sprites apart, whether or not its file holds them.
    pub(crate) mips: u8,
    pub(crate) allows_seams: bool,
}

/// One of the values of `--texture`.
#[derive(Clone)]
pub(crate) struct TexturePlan {
    pub(crate) texture: Texture,
    pub(crate) options: EncodeOptions,
    pub(crate) premultiply: bool,
    /// Whether its files carry its name, which keeps them apart from those of the other encodings.
    is_named: bool,
}

impl EncodePlan {
    /// The settings have been checked by themselves.
    pub(super) fn new(settings: &Settings) -> Self {
        let mut textures: Vec<_> =
            settings.textures.texture.iter().map(|&texture| TexturePlan::new(texture, settings)).collect();
        // A reader that knows no alternatives takes the first, so that is the one that most readers can read.
        textures.sort_by_key(|texture| match texture.encoding(COLOR) {
            Encoding::Blocks(_) => 2,
            Encoding::Basis(_) => 1,
            _ => 0,
        });
        let main_writes_png =
            textures.first().is_some_and(|main| matches!(main.texture, Texture::Png8 | Texture::Jpeg));
        for other in textures.iter_mut().skip(1) {
            other.is_named = other.texture != Texture::Webp && (other.texture != Texture::Png || main_writes_png);
        }
        Self { textures, mips: settings.textures.mips, allows_seams: settings.textures.allow_seams }
    }

    pub(crate) fn main(&self) -> &TexturePlan {
        &self.textures[0]
    }

    pub(super) fn has_blocks(&self) -> bool {
        self.textures.iter().any(|texture| texture.encoding(COLOR).has_blocks())
    }

    /// A cell holds whole blocks of every encoding.
    pub(super) fn grid(&self) -> Grid {
        let sides: Vec<u32> = self.textures.iter().map(|texture| texture.encoding(COLOR).block_side()).collect();
        let common = (1..).find(|common: &u32| sides.iter().all(|&side| common.is_multiple_of(side)));
        Grid::new(common.unwrap_or(1), self.mips)
    }

    /// Refuses flags that none of the encodings has a use for, and seams that were not accepted.
    pub(super) fn check(&self, settings: &Settings) -> Result<(), Error> {
        let given = &settings.textures;
        let holds_zstd = |texture: &TexturePlan| {
            texture.options.container == Some(Container::Ktx2) || texture.texture == Texture::Uastc
        };
        if given.zstd && !self.textures.iter().any(holds_zstd) {
            let message = "--zstd needs --texture uastc, or a block format in --container ktx2";
            return Err(Error::of_flags(&["zstd"], message.into()));
        }
        if given.upright_blocks && !settings.exporter().has_custom(Can::PhaserTextures) {
            return Err(Error::of_flags(&["upright-blocks"], "--upright-blocks needs --format phaser".into()));
        }
        if given.allow_seams && settings.mode != Mode::Dice {
            return Err(Error::of_flags(&["allow-seams"], "--allow-seams needs --mode dice".into()));
        }
        match self.textures.iter().find_map(TexturePlan::cause_of_seams) {
            Some(cause) if settings.mode == Mode::Dice && !given.allow_seams => {
                let remedy = "use uastc, a block format or lossless pages, or accept them with --allow-seams";
                Err(Error::of_flags(&["texture", "mode"], format!("diced sprites show seams in {cause}; {remedy}")))
            }
            _ => Ok(()),
        }
    }
}

impl TexturePlan {
    fn new(texture: Texture, settings: &Settings) -> Self {
        let (given, exporter, containers) = (&settings.textures, settings.exporter(), texture.encoder().containers);
        let [is_pixi, is_phaser] = [Can::PixiTextures, Can::PhaserTextures].map(|custom| exporter.has_custom(custom));
        let usual = if is_pixi || is_phaser { Container::Ktx } else { Container::Ktx2 };
        let container = given.container.into_iter().chain([usual]).find(|container| containers.contains(container));
        let is_basis = matches!(texture, Texture::Uastc | Texture::Etc1s);
        let options = EncodeOptions {
            container,
            quality: given.quality.filter(|_| texture.encoder().takes_quality),
            effort: settings.pages.effort,
            dither: given.dither,
            zstd: !given.no_zstd && (given.zstd || is_basis),
            // Phaser 4 turns images over as it uploads them, and cannot do that to blocks.
            is_bottom_up: is_phaser && !given.upright_blocks,
            smallest_png: given.smallest_png,
        };
        let premultiply = match (is_pixi, is_phaser) {
            // Both engines premultiply plain images themselves. Phaser takes it that blocks are premultiplied already.
            (true, _) => settings.paint.premultiply && (container.is_some() || is_basis),
            (_, true) => container.is_some(),
            // The clear texels of BC1 are black, which filtering would draw as a dark fringe under straight alpha.
            _ => settings.paint.premultiply || given.texture.contains(&Texture::Bc1),
        };
        Self { texture, options, premultiply, is_named: false }
    }

    /// JPEG has no alpha, without which no further map can say where it holds nothing.
    pub(crate) fn encoder(&self, map: &str) -> &'static PageEncoder {
        if self.texture == Texture::Jpeg && map != COLOR { Texture::Png } else { self.texture }.encoder()
    }

    pub(crate) fn encoding(&self, map: &str) -> Encoding {
        (self.encoder(map).encoding)(map_content(map), &self.options)
    }

    /// What follows a page's name and its map's in the name of a file.
    pub(crate) fn extension(&self, map: &str) -> String {
        let extension = self.options.container.map_or(self.encoder(map).extension, Container::extension);
        if self.is_named { format!("{}.{extension}", self.texture.name()) } else { extension.into() }
    }

    /// The word by which PixiJS tells the encoding from a manifest's name, as in `atlas.astc.json`.
    pub(crate) fn tag(&self) -> String {
        match self.encoding(COLOR) {
            Encoding::Blocks(format) => format.name().split('-').take(1).collect(),
            Encoding::Basis(_) => "basis".into(),
            _ => self.encoder(COLOR).extension.into(),
        }
    }

    /// The flags under which the same pixels may be stored differently in two places, if it has such flags.
    pub(crate) fn cause_of_seams(&self) -> Option<String> {
        let further = match self.encoding(COLOR) {
            Encoding::Jpeg | Encoding::Basis(BasisFormat::Etc1s) => "",
            Encoding::LossyWebp => " with --quality",
            Encoding::Basis(_) if self.options.quality.is_some_and(|quality| quality < 100) => " with --quality",
            Encoding::Palette if self.options.dither => " with --dither",
            _ => return None,
        };
        Some(format!("--texture {}{further}", self.texture.name()))
    }
}
