//! The names of an atlas's files, at each scale.

use std::path::{Path, PathBuf};

use super::EncodePlan;
use crate::{
    export::{Can, Exporter, Format, Target},
    model::{COLOR, Error, is_markup},
    settings::{Rule, Settings},
};

/// The suffixes by which Cocos2d finds its resolutions.
const COCOS_SUFFIXES: [(f64, &str); 2] = [(2.0, "-hd"), (4.0, "-ipadhd")];

/// The names of an atlas's files at one scale.
pub(crate) struct Output {
    /// The manifest or the bundle.
    pub(crate) path: PathBuf,
    pub(crate) target: Target,
    pub(crate) is_bundle: bool,
}

impl Output {
    /// One for each of the scales, in their order. There is always at least one.
    pub(crate) fn at_each_scale(named: &Path, settings: &Settings) -> Result<Vec<Self>, Error> {
        let encode = EncodePlan::new(settings);
        let image_extension = &encode.main().extension(COLOR);
        let (exporter, names, scales) = (settings.exporter(), &settings.file_names, &settings.variants.scales);
        // The output as it is named is checked first, so that an error shows the path that the user gave.
        Self::new(named, &exporter, image_extension)?;
        let mut outputs: Vec<Self> = Vec::new();
        for scale in scales.iter().copied().chain(scales.is_empty().then_some(1.0)) {
            let path = match Rule::find(&names.scale_name, &scale.to_string()) {
                Some(pattern) => path_by_pattern(named, scale, &pattern),
                None => path_at(named, scale, settings.format),
            };
            let mut output = Self::new(&path, &exporter, image_extension)?;
            output.target.page_pattern = Rule::find(&names.page_name, &scale.to_string()).filter(|_| !output.is_bundle);
            // PixiJS would read `@2x` in the name of a compressed page, and upload it at twice its size.
            if exporter.has_custom(Can::PixiTextures) && encode.has_blocks() && output.target.stem.contains('@') {
                let pattern = output.target.page_pattern.get_or_insert("{name}-{n}".into());
                *pattern = pattern.replace("{name}", &output.target.stem).replace('@', "_");
            }
            if let Some((flag, path)) = outputs.iter().find_map(|other| output.file_shared_with(other)) {
                let message = format!("two scales would both write {}; give each its own --{flag}", path.display());
                return Err(Error::of_flags(&[flag], message));
            }
            outputs.push(output);
        }
        Ok(outputs)
    }

    /// The manifest or the first page, if both have the same, and the flag that names it.
    fn file_shared_with(&self, other: &Self) -> Option<(&'static str, PathBuf)> {
        let page = |output: &Self| output.path.with_file_name(output.target.first_image());
        if self.path == other.path {
            return Some(("scale-name", self.path.clone()));
        }
        (!self.is_bundle && page(self) == page(other)).then(|| ("page-name", page(self)))
    }

    fn new(path: &Path, exporter: &Exporter, image_extension: &str) -> Result<Self, Error> {
        let refused = |remedy: &str| Error::usage(format!("{}: {remedy}", path.display()));
        if is_markup(path) {
            return Err(refused("this is the name of a markup file; choose another output"));
        }
        let given = path.extension().unwrap_or_default().to_string_lossy();
        let (extension, is_bundle) = match (given.to_ascii_lowercase().as_str(), exporter.holds_everything()) {
            ("marq", true) => ("json".into(), true),
            (extension, _) if extension == exporter.extension => (given.to_string(), false),
            // `.json` gives way to the format's extension, so that trying another --format needs no other -o.
            ("json", false) => (exporter.extension.into(), false),
            ("txt", false) => (given.to_string(), false),
            (_, true) => return Err(refused("name an output that ends in .json, or in .marq for a bundle")),
            (_, false) => return Err(refused(&format!("name an output that ends in .{}", exporter.extension))),
        };
        let stem = if is_bundle { Some("atlas") } else { path.file_stem().and_then(|stem| stem.to_str()) };
        let stem = stem.filter(|stem| !stem.contains([':', '\\']) && !stem.contains(char::is_control));
        let stem = stem.ok_or_else(|| refused("name the output in valid Unicode, with no colon or backslash"))?;

        let named_json = !is_bundle && extension != given;
        let target = Target {
            stem: stem.into(),
            extension,
            image_extension: image_extension.into(),
            named_json,
            page_pattern: None,
            alternative: None,
        };
        let path = if is_bundle { path.into() } else { path.with_file_name(target.manifest(0)) };
        Ok(Self { path, target, is_bundle })
    }
}

fn path_by_pattern(path: &Path, scale: f64, pattern: &str) -> PathBuf {
    let [stem, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    path.with_file_name(format!(
        "{}.{extension}",
        pattern.replace("{scale}", &scale.to_string()).replace("{name}", &stem)
    ))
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

/// The scale that [`path_at`] adds this to a stem for, in any format.
pub(crate) fn scale_of_suffix(suffix: &str) -> Option<f64> {
    let number = || {
        let text = suffix.strip_prefix('@')?.strip_suffix('x')?;
        text.parse().ok().filter(|&scale: &f64| scale != 1.0 && scale.to_string() == text)
    };
    let mut known = COCOS_SUFFIXES.iter().chain(&[(1.0, "")]);
    known.find(|(_, known)| *known == suffix).map(|&(scale, _)| scale).or_else(number)
}
