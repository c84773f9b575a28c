//! Runs the stages in order, once for each scale.

use std::{
    collections::{BTreeMap, HashSet},
    io::Read,
    mem,
    path::{Path, PathBuf},
};

use marquetry_atlas::Atlas;
use marquetry_pixels::{Image, PixelDigest};

use super::{
    cache::{BandRecord, Cache, CachedBands, CachedInputs, CachedSearches},
    cut::{self, CutAdvice},
    encode::{self, EncodedPage},
    manifest::manifest,
    paint::PagePainter,
    place::{self, PreviousLayout},
    prepare::prepare,
    summary::{Cost, Summary},
};
use crate::{
    export::{self, BundleWriter, NamedBytes},
    import::{Imported, ImportedSprite},
    markup::FrameSequence,
    model::{Cut, Error, Inputs, MemoryInputs, PictureStore, Placement, Progress, Sprite, Stage, proceed},
    plan::{AtlasPlan, Goal, Output, Plan, TexturePlan},
    settings::Rule,
    texture::{Encoding, loss},
};

/// Bytes of a bundle beyond these wait in a temporary file.
const BUNDLE_MEMORY_BYTES: usize = 32 << 20;

/// What [`compile`] has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The manifest at each scale, whatever the format that it is written in.
    pub atlases: Vec<Atlas>,
    /// The bytes of each file that [`pack`](crate::pack) would write, by its path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// What the atlas holds and costs, and the notes.
    pub summary: Summary,
}

/// Packs sources that are in memory, and returns the files in memory. They are the bytes that `pack` writes.
///
/// With a `cache`, a later call reuses the decoded images, cuts, layouts and bands of pages whose input is unchanged.
///
/// ```
/// use marquetry_compiler::{MemoryInputs, Plan, Settings, compile};
/// use marquetry_pixels::{Image, PngKind, encode_png};
///
/// let mut inputs = MemoryInputs::default();
/// for frame in 1..=2 {
///     let image = Image::from_fn(16, 16, |x, y| [x as u8, y as u8, frame, 255]);
///     inputs.insert(format!("coin/spin_{frame}.png"), encode_png(&image, PngKind::Plain)?);
/// }
///
/// let plan = Plan::new(&Settings::default(), "atlas.json")?;
/// let compiled = compile(&inputs, &plan, None, &())?;
/// assert_eq!(compiled.atlases[0].animations[0].name, "coin/spin");
/// assert!(compiled.files.keys().eq(["atlas-0.png", "atlas.json"].map(std::path::Path::new)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compile(
    inputs: &MemoryInputs,
    plan: &Plan,
    cache: Option<&dyn Cache>,
    progress: &dyn Progress,
) -> Result<Compiled, Error> {
    let (mut atlases, mut files) = (Vec::new(), BTreeMap::new());
    let summary = compile_with(inputs, plan, cache, progress, &mut |product| {
        match product {
            Product::File(path, contents) => {
                let bytes = files.entry(path.into()).or_default();
                contents.read_to_end(bytes).map_err(|cause| Error::Write { path: path.into(), cause })?;
            }
            Product::Atlas(layout) => atlases.push(layout.atlas),
            Product::Texels(..) => {}
        }
        Ok(())
    })?;
    Ok(Compiled { atlases, files, summary })
}

/// What the pipeline hands over as soon as it is made, so that memory does not grow with the output.
pub(crate) enum Product<'a> {
    /// Under [`Goal::Files`]. A manifest comes after the files that it lists.
    File(&'a Path, &'a mut dyn Read),
    /// Under [`Goal::Texels`]: the name of one map of a page, in the main encoding, and what a GPU would read from it.
    Texels(String, Image),
    /// The last product of each scale.
    Atlas(Box<AtlasLayout>),
}

type Receiver<'a> = dyn FnMut(Product) -> Result<(), Error> + 'a;

/// An atlas at one scale, with all that the stages know of it.
pub(crate) struct AtlasLayout {
    pub(crate) atlas: Atlas,
    pub(crate) sprites: Vec<ImportedSprite<Sprite>>,
    /// The frames that each markup file serves or would serve. Empty unless all frames have fingerprints.
    pub(crate) sequences: Vec<FrameSequence>,
    /// The real path of each file that was used.
    pub(crate) sources: HashSet<PathBuf>,
    pub(crate) cut: Cut,
    pub(crate) placement: Placement,
    /// For each image that has been encoded: its bands, if there is a cache, and the digest of each of its rows.
    pub(crate) encoded_rows: Vec<(Vec<BandRecord>, Vec<PixelDigest>)>,
    pictures: PictureStore,
    /// A digest of each sprite, so that `verify` can tell a changed source from compression error. Empty for lossless
    /// pages.
    sprite_digests: String,
}

/// [`compile`] for any inputs and any goal. The summary is that of the first scale, and holds the others.
pub(crate) fn compile_with(
    inputs: &dyn Inputs,
    plan: &Plan,
    cache: Option<&dyn Cache>,
    progress: &dyn Progress,
    receive: &mut Receiver,
) -> Result<Summary, Error> {
    let cached_inputs = cache.map(|cache| CachedInputs { inputs, cache });
    let run = Run { inputs: cached_inputs.as_ref().map_or(inputs, |cached| cached), plan, cache, progress };
    let mut summaries = Vec::new();
    for atlas in &plan.atlases {
        let (mut layout, summary) = run.lay_out(atlas)?;
        for (path, template) in &atlas.beside {
            let text = template.write_beside(&layout.atlas, path, &atlas.output.path)?;
            if plan.goal == Goal::Files {
                receive(Product::File(path, &mut text.as_bytes()))?;
            }
        }
        match plan.goal {
            Goal::Layout => {}
            Goal::Texels => run.make_texels(&mut layout, &atlas.output, receive)?,
            Goal::Files if atlas.output.is_bundle => run.make_bundle(&mut layout, &atlas.output, receive)?,
            Goal::Files => run.make_files(&mut layout, &atlas.output, &mut |file| {
                receive(Product::File(&atlas.output.path.with_file_name(&file.name), &mut file.bytes.as_slice()))
            })?,
        }
        layout.pictures.check()?;
        receive(Product::Atlas(Box::new(layout)))?;
        summaries.push(summary);
    }
    Ok(summaries.into_iter().reduce(Summary::with_scale).expect("a plan has at least one atlas"))
}

struct Run<'a> {
    inputs: &'a dyn Inputs,
    plan: &'a Plan,
    cache: Option<&'a dyn Cache>,
    progress: &'a dyn Progress,
}

impl Run<'_> {
    /// The stages from `import` to `place`.
    fn lay_out(&self, target: &AtlasPlan) -> Result<(AtlasLayout, Summary), Error> {
        let (&Self { plan, progress, .. }, pictures) = (self, PictureStore::default());
        let mut imported = prepare(self.inputs, &plan.import, &plan.prepare, target.scale, &pictures, progress)?;
        let names = || imported.sprites.iter().map(|sprite| sprite.name.as_str());
        let groups = place::page_groups(names(), &imported.animations, plan.place.animations);
        let (sets, assignment) = (plan.page_sets(names()), &plan.assignment);
        let unused_rules: Vec<_> = Rule::unused(&assignment.page, "page", names())
            .chain(Rule::unused(&assignment.max_size_of, "max-size-of", names()))
            .chain(Rule::unused(&plan.libgdx.filter, "filter", names()))
            .chain(Rule::unused(&plan.libgdx.wrap, "wrap", names()))
            .chain(Rule::unused(&plan.libgdx.index_rules, "index", names()))
            .collect();
        let previous = target.previous.as_ref().map(|atlas| PreviousLayout::new(atlas, names()));

        let mut sprites: Vec<&mut Sprite> = imported.sprites.iter_mut().map(|sprite| &mut sprite.value).collect();
        let (advice, sprite_digests) =
            (CutAdvice::new(&sprites, &plan.cut), encode::sprite_digests(&sprites, &plan.encode));
        progress.begin(Stage::Cut, 1);
        let searches = CachedSearches { cache: self.cache, progress };
        let candidates = cut::cut(&mut sprites, &plan.cut, &searches)?;
        let placed = place::place(candidates, &sets, &groups, previous.as_ref(), &plan.place, &searches, progress)?;

        target.output.target.check_page_count(placed.placement.pages.len())?;
        let atlas = manifest(&imported, &placed.cut, &placed.placement, plan, target);
        let Imported { sprites, mut notes, layers, looks, files: sources, sequences, .. } = imported;
        let summary = Summary::of(&atlas, &target.output.path);
        notes.extend(unused_rules);
        notes.extend(encode::lost_translucency(&placed.cut, &plan.encode));
        notes.extend(advice.notes(summary.texels, summary.pieces).into_iter().chain(placed.note));
        notes.extend(plan.exporter().dropped(&atlas).into_iter().chain(place::split_groups(&groups, &atlas)));
        notes.extend(previous.and_then(|previous| previous.moved(&atlas)));
        let as_rectangles = placed.as_rectangles.map(|[texels, drawn_pixels]| Cost { texels, drawn_pixels });

        let (cut, placement, encoded_rows) = (placed.cut, placed.placement, Vec::new());
        let layout =
            AtlasLayout { atlas, sprites, sequences, sources, cut, placement, encoded_rows, pictures, sprite_digests };
        Ok((layout, Summary { as_rectangles, layers, looks, notes, ..summary }))
    }

    /// Calls `make` for each map of each page in the encoding with this index, with the image's name, and records the
    /// digest that it returns. Pages are made one at a time, each on all cores, so that only one is ever held unencoded.
    fn each_image(
        &self,
        layout: &mut AtlasLayout,
        texture: usize,
        mut make: impl FnMut(&PagePainter, &str, &str) -> Result<PixelDigest, Error>,
    ) -> Result<(), Error> {
        self.progress.begin(Stage::Paint, layout.atlas.pages.len());
        let paint = self.plan.paint_for(&self.plan.encode.textures[texture]);
        let painters = PagePainter::for_each_page(&layout.cut, &layout.placement, paint);
        for (painter, page) in painters.iter().zip(&mut layout.atlas.pages) {
            let (images, digests) = match texture.checked_sub(1).map(|index| &mut page.alternatives[index]) {
                Some(alternative) => (&alternative.images, &mut alternative.digests),
                None => (&page.images, &mut page.digests),
            };
            for (map, name) in images {
                proceed(self.progress)?;
                digests.insert(map.clone(), make(painter, map, name)?.to_string());
            }
            self.progress.step();
        }
        Ok(())
    }

    fn encode(
        &self,
        painter: &PagePainter,
        map: &str,
        texture: &TexturePlan,
    ) -> Result<(EncodedPage, Vec<BandRecord>), Error> {
        let (bands, is_premultiplied) = (CachedBands::new(self.cache), painter.plan.premultiplies(map));
        let page = encode::encode(painter.levels(map), map, is_premultiplied, texture, &|band| bands.encode(band))?;
        Ok((page, bands.into_records()))
    }

    fn export(&self, atlas: &Atlas, output: &Output) -> Result<Vec<NamedBytes>, Error> {
        export::write(self.plan.format, &self.plan.templates, atlas, &output.target)
    }

    fn make_files(
        &self,
        layout: &mut AtlasLayout,
        output: &Output,
        add: &mut dyn FnMut(NamedBytes) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut errors, mut encoded_rows) = (Vec::new(), Vec::new());
        for (index, texture) in self.plan.encode.textures.iter().enumerate() {
            let largest_error = errors.push_mut(loss::EncodingError::default());
            self.each_image(layout, index, |painter, map, name| {
                let (EncodedPage { bytes, error, texels }, bands) = self.encode(painter, map, texture)?;
                let (_, rows) = encoded_rows.push_mut((bands, texels.row_digests()));
                drop(texels);
                *largest_error = error.max(mem::take(largest_error));
                add(NamedBytes { name: name.into(), bytes }).map(|()| rows.iter().copied().sum())
            })?;
        }
        layout.encoded_rows = encoded_rows;
        layout.atlas.settings.extend(encode::loss_settings(&self.plan.encode, errors, &layout.sprite_digests));
        self.export(&layout.atlas, output)?.into_iter().rev().try_for_each(add)
    }

    fn make_bundle(&self, layout: &mut AtlasLayout, output: &Output, receive: &mut Receiver) -> Result<(), Error> {
        let unwritable = |cause| Error::Write { path: output.path.clone(), cause };
        let mut bundle = BundleWriter::new(tempfile::spooled_tempfile(BUNDLE_MEMORY_BYTES));
        self.make_files(layout, output, &mut |file| bundle.add(&file).map_err(unwritable))?;
        receive(Product::File(&output.path, &mut bundle.finish().map_err(unwritable)?))
    }

    fn make_texels(&self, layout: &mut AtlasLayout, output: &Output, receive: &mut Receiver) -> Result<(), Error> {
        // A name that the format cannot hold is an error here too.
        self.export(&layout.atlas, output)?;
        let main = self.plan.encode.main();
        self.each_image(layout, 0, |painter, map, name| {
            let texels = match main.encoding(map) {
                Encoding::Exact => painter.paint(map),
                _ => self.encode(painter, map, main)?.0.texels,
            };
            let digest = texels.digest();
            receive(Product::Texels(name.into(), texels)).map(|()| digest)
        })
    }
}
