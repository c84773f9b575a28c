//! Reads manifests and bundles.

use std::{collections::BTreeMap, io::Cursor};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError, RenderAssetUsages, io::Reader},
    image::{CompressedImageFormats, ImageSampler},
    prelude::*,
};
use marquetry_atlas::{self as manifest, Bundle};
use marquetry_pixels::{DecodeError, PageTexels};
use serde::{Deserialize, Serialize};

use crate::{Atlas, pages::PageFormats};

/// Loads an [`Atlas`] from a `.marq` bundle, or from a manifest with its pages beside it.
#[derive(TypePath)]
pub struct AtlasLoader {
    formats: CompressedImageFormats,
}

/// How to load an [`Atlas`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct AtlasLoaderSettings {
    /// The pages' sampler. The default is that of `ImagePlugin`.
    pub sampler: ImageSampler,
    /// The encodings to pick from, with the best first. If it is empty, the one that suits the device best is taken.
    pub encodings: Vec<String>,
    /// Where the pages are kept. By default they leave main memory once they are on the GPU, since picking needs no texels.
    pub asset_usage: RenderAssetUsages,
}

impl Default for AtlasLoaderSettings {
    fn default() -> Self {
        Self { sampler: ImageSampler::Default, encodings: Vec::new(), asset_usage: RenderAssetUsages::RENDER_WORLD }
    }
}

/// Why an [`Atlas`] could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AtlasLoaderError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The manifest or the bundle is damaged, or is no atlas.
    #[error(transparent)]
    Manifest(#[from] manifest::Error),
    /// A page's file could not be read.
    #[error("{0}; keep a manifest's pages beside it")]
    MissingPage(Box<ReadAssetBytesError>),
    /// A page's file is damaged.
    #[error("{file}: {cause}")]
    DamagedPage {
        /// Its name in the manifest.
        file: String,
        /// What is wrong with it.
        cause: DecodeError,
    },
    /// This page's file is not of the size that the manifest gives.
    #[error("{0} is not of the size that the manifest gives; pack the atlas again")]
    PageSize(String),
    /// The atlas has none of the encodings that the settings ask for.
    #[error("the atlas has none of the encodings {0:?}; add one to --texture")]
    Encoding(Vec<String>),
}

impl AtlasLoader {
    /// Any other name loads too, as long as the handle's type says that it is an [`Atlas`].
    pub(crate) const EXTENSIONS: &[&str] = &["marq", "atlas.json"];

    /// A loader for a device that samples these formats. It decodes any other in software.
    pub fn new(formats: CompressedImageFormats) -> Self {
        Self { formats }
    }
}

impl AssetLoader for AtlasLoader {
    type Asset = Atlas;
    type Settings = AtlasLoaderSettings;
    type Error = AtlasLoaderError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &AtlasLoaderSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Atlas, AtlasLoaderError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut bundle = bytes.starts_with(b"PK").then(|| Bundle::open(Cursor::new(&bytes))).transpose()?;
        let manifest = bundle.as_mut().map_or_else(|| manifest::Atlas::from_json(&bytes), Bundle::atlas)?;

        let formats = PageFormats { device: self.formats, alpha: manifest.alpha };
        let chosen = formats.choose(&manifest.pages, &settings.encodings);
        let (encoding, pages) = chosen.ok_or_else(|| AtlasLoaderError::Encoding(settings.encodings.clone()))?;
        let mut images = vec![BTreeMap::new(); pages.len()];
        for (index, page) in pages.iter().enumerate() {
            for (map, file) in &page.images {
                let bytes = match &mut bundle {
                    Some(bundle) => bundle.read(file)?,
                    None => read_beside(context, file).await?,
                };
                let damaged = |cause| AtlasLoaderError::DamagedPage { file: file.clone(), cause };
                let texels = PageTexels::decode(&bytes).map_err(damaged)?;
                if texels.size() != page.size {
                    return Err(AtlasLoaderError::PageSize(file.clone()));
                }
                let image = formats.image(page, map, texels).map_err(damaged)?;
                let image = Image { sampler: settings.sampler.clone(), asset_usage: settings.asset_usage, ..image };
                images[index].insert(map.clone(), context.add_labeled_asset(format!("Page{index}/{map}"), image));
            }
        }
        Ok(Atlas::new(manifest, images, encoding)?)
    }

    fn extensions(&self) -> &[&str] {
        Self::EXTENSIONS
    }
}

/// The name is not parsed as an asset path, in which `#` and `://` have a meaning.
async fn read_beside(context: &mut LoadContext<'_>, file: &str) -> Result<Vec<u8>, AtlasLoaderError> {
    let path = AssetPath::from_path_buf(context.path().path().with_file_name(file));
    let path = path.with_source(context.path().source().clone_owned());
    context.read_asset_bytes(path).await.map_err(|error| AtlasLoaderError::MissingPage(error.into()))
}
