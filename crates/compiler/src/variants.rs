//! One atlas at several scales: what each variant is called, and which ones an earlier run has left.

use std::path::{Path, PathBuf};

use crate::{
    Error, Format, Settings, StoredAtlas, Summary, files,
    output::{Output, is_signed},
};

/// The suffixes by which Cocos2d finds its resolutions.
const COCOS_SUFFIXES: [(f64, &str); 2] = [(2.0, "-hd"), (4.0, "-ipadhd")];

pub(crate) struct Variant {
    /// They list this variant's scale alone.
    pub(crate) settings: Settings,
    pub(crate) output: Output,
}

/// In the order of `--scales`. There is always at least one.
pub(crate) fn variants(path: &Path, settings: &Settings) -> Result<Vec<Variant>, Error> {
    let exporter = settings.format.exporter();
    let whole = Output::new(path, exporter, settings.textures.extension())?;
    if settings.variants.scales.is_empty() {
        return Ok(vec![Variant { settings: settings.clone(), output: whole }]);
    }
    let variant = |&scale: &f64| {
        let mut settings = settings.clone();
        settings.variants.scales = vec![scale];
        let output = Output::new(&path_at(path, scale, settings.format), exporter, settings.textures.extension())?;
        Ok(Variant { settings, output })
    };
    settings.variants.scales.iter().map(variant).collect()
}

fn path_at(path: &Path, scale: f64, format: Format) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    match COCOS_SUFFIXES.iter().find(|&&(known, _)| known == scale && format == Format::Cocos) {
        Some((_, suffix)) => name.push(suffix),
        None if scale == 1.0 => {}
        None => name.push(format!("@{scale}x")),
    }
    name.push(".");
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// A note on each variant beside `path` that this run has not written. A game may still load it, so it is left there.
pub(crate) fn lingering(path: &Path, written: &[Variant]) -> Vec<String> {
    let Some(Variant { settings, output }) = written.first() else { return Vec::new() };
    let whole = path.with_extension(output.path.extension().unwrap_or_default());
    let scale_in = |file: PathBuf| file.file_stem()?.to_str()?.rsplit_once('@')?.1.strip_suffix('x')?.parse().ok();
    let mut scales: Vec<f64> = files::list(&whole.with_file_name(""), 1).filter_map(scale_in).collect();
    scales.extend(COCOS_SUFFIXES.map(|(scale, _)| scale).into_iter().chain([1.0]));
    scales.sort_by(f64::total_cmp);
    scales.dedup();

    let is_variant = |scale: f64, file: &Path| match StoredAtlas::open(file) {
        // An atlas that was packed under such a name from art of its own records no scale.
        Ok(stored) => stored.atlas().scale.unwrap_or(1.0) == scale,
        Err(_) => is_signed(file),
    };
    let notes = scales.into_iter().filter_map(|scale| {
        let file = path_at(&whole, scale, settings.format);
        (written.iter().all(|variant| variant.output.path != file) && is_variant(scale, &file)).then(|| {
            format!(
                "{}: is left from an earlier run; add {scale} to --scales, or remove it and its pages",
                file.display()
            )
        })
    });
    notes.collect()
}

impl Summary {
    /// Takes in a further variant. Notes are gathered in one place, and each is said once.
    pub(crate) fn with_variant(mut self, mut variant: Self) -> Self {
        variant.notes.retain(|note| !self.notes.contains(note));
        self.notes.append(&mut variant.notes);
        variant.layers.clear();
        self.variants.push(variant);
        self
    }
}
