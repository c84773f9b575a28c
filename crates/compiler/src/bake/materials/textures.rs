//! The images and samplers of all models, as the baker needs them.

use std::{collections::HashMap, iter, ops::Deref, sync::OnceLock};

use marquetry_gltf::Model;
use marquetry_pixels::{BlockTexture, Format, Image, JpegSteps, Rgba};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::bake::json::{each, index};

const NEAREST: usize = 9728;
const LINEAR: usize = 9729;
const NEAREST_MIPMAP_NEAREST: usize = 9984;
const NEAREST_MIPMAP_LINEAR: usize = 9986;
const LINEAR_MIPMAP_LINEAR: usize = 9987;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::bake) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    /// The texel that a sampler reads at this place, in a row of so many.
    pub(in crate::bake) fn texel(self, place: i64, length: u32) -> usize {
        let length = i64::from(length);
        let texel = match self {
            Self::Repeat => place.rem_euclid(length),
            Self::Mirror => place.rem_euclid(2 * length).min((-1 - place).rem_euclid(2 * length)),
            Self::Clamp => place.clamp(0, length - 1),
        };
        texel as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::bake) struct Filter {
    magnify: usize,
    minify: usize,
}

impl Filter {
    pub(in crate::bake) const SMOOTH: Self = Self { magnify: LINEAR, minify: LINEAR_MIPMAP_LINEAR };

    pub(in crate::bake) fn is_blocky(self) -> bool {
        self.magnify == NEAREST
    }

    pub(in crate::bake) fn has_mips(self) -> bool {
        self.minify > LINEAR
    }

    pub(in crate::bake) fn clamping_sampler(self) -> Value {
        json!({ "magFilter": self.magnify, "minFilter": self.minify, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE })
    }
}

/// Filters that differ only in whether they blend between mip levels count as equal, since that hardly shows.
impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        let appearance = |filter: &Self| {
            let sparkles = [NEAREST, NEAREST_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR].contains(&filter.minify);
            (filter.is_blocky(), filter.has_mips(), sparkles)
        };
        appearance(self) == appearance(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::bake) struct SourceTexture {
    /// The first image with these bytes.
    pub(in crate::bake) image: usize,
    pub(in crate::bake) wrap: [Wrap; 2],
    pub(in crate::bake) filter: Filter,
}

pub(in crate::bake) struct DecodedImage {
    pub(in crate::bake) image: Image,
    /// Its one colour, if it has no other.
    pub(in crate::bake) flat: Option<Rgba>,
    pub(in crate::bake) is_opaque: bool,
    /// How finely to encode it again, if it was stored with loss.
    pub(in crate::bake) lossy: Option<JpegSteps>,
    /// The size of its file.
    pub(in crate::bake) bytes: usize,
}

/// Decodes each image once, and only if it is asked for. Images are numbered across all files.
pub(in crate::bake) struct Textures<'a> {
    /// Each file's document, and the number of its first image.
    documents: Vec<(&'a Value, usize)>,
    /// Each image's model, and its number there.
    places: Vec<(&'a Model<'a>, usize)>,
    originals: Vec<usize>,
    images: Vec<OnceLock<Result<DecodedImage, String>>>,
}

/// [`Textures`], with the numbers that one file gives them.
pub(in crate::bake) struct FileTextures<'a> {
    all: &'a Textures<'a>,
    document: &'a Value,
    first_image: usize,
}

impl<'a> Deref for FileTextures<'a> {
    type Target = Textures<'a>;

    fn deref(&self) -> &Self::Target {
        self.all
    }
}

impl FileTextures<'_> {
    /// None for a texture with no image.
    pub(in crate::bake) fn get(&self, texture: usize) -> Option<SourceTexture> {
        let texture = &self.document["textures"][texture];
        let image = self.original(self.first_image.checked_add(image_of(texture)?)?)?;
        let sampler = index(&texture["sampler"]).map_or(&Value::Null, |sampler| &self.document["samplers"][sampler]);
        let wrap = ["wrapS", "wrapT"].map(|axis| match index(&sampler[axis]) {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let magnify = index(&sampler["magFilter"]).unwrap_or(Filter::SMOOTH.magnify);
        let minify = index(&sampler["minFilter"]).unwrap_or(Filter::SMOOTH.minify);
        Some(SourceTexture { image, wrap, filter: Filter { magnify, minify } })
    }

    /// The images that a material names anywhere, whether or not its shader reads them.
    pub(in crate::bake) fn images_in(&self, material: &Value) -> Vec<usize> {
        let (mut textures, mut waiting) = (Vec::new(), vec![material]);
        while let Some(value) = waiting.pop() {
            textures
                .extend(index(&value["index"]).into_iter().chain(each(&value["textureProperties"]).flat_map(index)));
            waiting.extend(each(value));
        }
        let holders = textures.into_iter().map(|texture| &self.document["textures"][texture]);
        let holders = holders.flat_map(|texture| iter::once(texture).chain(each(&texture["extensions"])));
        holders.flat_map(|holder| self.first_image.checked_add(index(&holder["source"])?)).collect()
    }
}

impl<'a> Textures<'a> {
    pub(in crate::bake) fn new(files: impl Iterator<Item = (&'a Model<'a>, &'a Value)>) -> Self {
        let (mut documents, mut places, mut first) = (Vec::new(), Vec::new(), HashMap::new());
        for (model, document) in files {
            documents.push((document, places.len()));
            places.extend((0..model.image_count()).map(|image| (model, image)));
        }
        let numbered = places.iter().enumerate();
        let originals = numbered
            .map(|(number, &(model, image))| *first.entry(model.image_bytes(image)).or_insert(number))
            .collect();
        Self { documents, originals, images: places.iter().map(|_| OnceLock::new()).collect(), places }
    }

    pub(in crate::bake) fn of_file(&self, file: usize) -> FileTextures<'_> {
        let (document, first_image) = self.documents[file];
        FileTextures { all: self, document, first_image }
    }

    /// The first image with this one's bytes.
    pub(in crate::bake) fn original(&self, image: usize) -> Option<usize> {
        self.originals.get(image).copied()
    }

    pub(in crate::bake) fn have_same_bytes(&self, a: usize, b: usize) -> bool {
        self.originals.get(a) == self.originals.get(b)
    }

    /// For each image, the first that has its bytes, and its texels.
    pub(in crate::bake) fn sizes(&self) -> impl Iterator<Item = (usize, u64)> {
        let sizes = self.places.iter().map(|(model, image)| model.image_size(*image).unwrap_or_default());
        self.originals.iter().copied().zip(sizes.map(|[width, height]| u64::from(width) * u64::from(height)))
    }

    /// Decodes these on all cores, ahead of their use.
    pub(in crate::bake) fn prefetch(&self, textures: &[SourceTexture]) {
        textures.par_iter().for_each(|&texture| _ = self.decoded(texture));
    }

    pub(in crate::bake) fn decoded(&self, texture: SourceTexture) -> Result<&DecodedImage, &String> {
        self.images[texture.image].get_or_init(|| self.decode(texture.image)).as_ref()
    }

    fn decode(&self, number: usize) -> Result<DecodedImage, String> {
        let (model, index) = self.places[number];
        let file = model.image_bytes(index).unwrap_or_default();
        if BlockTexture::is_container(file) {
            return Err(format!("images[{index}] is KTX2, which an atlas would have to compress a second time"));
        }
        let pixels = model.decode_image(index).map_err(|error| error.to_string())?;
        let image = Image::from_bytes(pixels.width, pixels.height, pixels.rgba).unwrap_or_default();
        let first = *image.pixels().first().ok_or("the image is empty")?;
        Ok(DecodedImage {
            flat: image.pixels().iter().all(|&pixel| pixel == first).then_some(first),
            is_opaque: image.pixels().iter().all(|pixel| pixel[3] == u8::MAX),
            lossy: is_lossy_file(file).then(|| JpegSteps::of(file).unwrap_or(JpegSteps::FINE)),
            bytes: file.len(),
            image,
        })
    }
}

pub(in crate::bake) fn is_lossy_file(file: &[u8]) -> bool {
    Format::of(file) == Some(Format::Jpeg) || is_lossy_webp(file)
}

/// The image that a texture shows, as its own file numbers it.
pub(in crate::bake) fn image_of(texture: &Value) -> Option<usize> {
    iter::once(texture).chain(each(&texture["extensions"])).find_map(|holder| index(&holder["source"]))
}

/// A WebP file is lossy if one of its chunks is a VP8 picture.
fn is_lossy_webp(file: &[u8]) -> bool {
    let first = file.get(12..).filter(|_| Format::of(file) == Some(Format::WebP));
    let mut chunks = iter::successors(first, |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?);
        chunk.get(8..)?.get(length.checked_next_multiple_of(2)? as usize..)
    });
    chunks.any(|chunk| chunk.starts_with(b"VP8 "))
}
