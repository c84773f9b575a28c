//! What a manifest in another engine's format records of its pages, so that a later run knows which files are its own.

use std::{collections::HashSet, fmt};

use marquetry_atlas::{Alpha, Atlas, Page};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{AlternativeRecord, Target, alternatives::is_tag};

const OPENING: &str = "marquetry-pages";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_');

/// The key in a manifest's `settings` that holds [`PageRecord::owner`].
pub(crate) const PAGE_OWNER: &str = "pages-of";

/// One line of text that needs no escaping in any format, such as `marquetry-pages 0.png=90ab12cd90ab12cd scale=2`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct PageRecord {
    /// Each image's name after the manifest's stem and `-`, and the digest of its pixels.
    pub(crate) images: Vec<(String, String)>,
    /// The manifest's stem, if `--page-name` has named the pages. The images then have their whole paths.
    pub(crate) owner: Option<String>,
    pub(crate) scale: Option<f64>,
    /// Whether it was scaled with `--scale-filter nearest`.
    pub(crate) is_nearest: bool,
    pub(crate) is_premultiplied: bool,
    /// Whether the user named the output `.json`, and the format changed that.
    pub(crate) named_json: bool,
    /// The tags of the alternative encodings, whose images are listed too.
    pub(crate) alternatives: Vec<String>,
    /// Whether the manifest is that of an alternative encoding, and so a part of another's atlas.
    pub(crate) is_alternative: bool,
}

impl PageRecord {
    pub(super) fn of(atlas: &Atlas, target: &Target) -> Self {
        let owner = target.page_pattern.as_ref().map(|_| target.stem.clone());
        let start = if owner.is_some() { 0 } else { target.stem.len() + 1 };
        let images =
            atlas.pages.iter().flat_map(Page::in_each_encoding).flat_map(|Page { images, digests, .. }| {
                digests.into_iter().map(move |(map, digest)| (images[&map][start..].into(), digest))
            });
        Self {
            images: images.collect(),
            owner,
            scale: atlas.scale,
            is_nearest: atlas.settings.get("scale-filter").is_some_and(|filter| filter == "nearest"),
            is_premultiplied: atlas.alpha == Alpha::Premultiplied,
            named_json: target.named_json,
            alternatives: AlternativeRecord::all_of(atlas).into_iter().map(|record| record.tag).collect(),
            is_alternative: target.alternative.is_some(),
        }
    }

    /// The stems of the later pages' manifests, in a format with one for each page. `stem` is that of the first.
    pub(crate) fn further_stems(&self, stem: &str) -> Vec<String> {
        let names = self.images.iter().filter_map(|(image, _)| Some(image.rsplit('/').next()?.rsplit_once('.')?.0));
        let all: HashSet<&str> = names.clone().collect();
        // A further map's name is that of its page, a dot and the map.
        let pages = names.filter(|name| name.rsplit_once('.').is_none_or(|(page, _)| !all.contains(page)));
        pages.skip(1).map(|name| if self.owner.is_some() { name.into() } else { format!("{stem}-{name}") }).collect()
    }

    /// The line that holds the record in the first of an atlas's XML files, and nothing for the others.
    pub(super) fn xml_comment(atlas: &Atlas, target: &Target, page: usize) -> String {
        if page == 0 { format!("<!-- {} -->\n", Self::of(atlas, target)) } else { String::new() }
    }

    /// The record in a manifest's text, if there is one.
    pub(crate) fn find(text: &str) -> Option<Self> {
        text.split(OPENING).skip(1).map(Self::parse).find(|record| !record.images.is_empty())
    }

    fn parse(text: &str) -> Self {
        let line = text.split(['"', '\n']).next().unwrap_or_default();
        let mut record = Self::default();
        for (key, value) in line.split_whitespace().map_while(|field| field.split_once('=')) {
            match key {
                "scale" => record.scale = value.parse().ok(),
                "filter" => record.is_nearest = value == "nearest",
                "alpha" => record.is_premultiplied = value == "premultiplied",
                "named" => record.named_json = value == "json",
                "also" => record.alternatives.extend(Some(value).filter(|tag| is_tag(tag)).map(Into::into)),
                "is" => record.is_alternative = value == "alternative",
                "of" => record.owner = Some(percent_decode_str(value).decode_utf8_lossy().into()),
                image if record.owner.is_some() => {
                    record.images.push((percent_decode_str(image).decode_utf8_lossy().into(), value.into()));
                }
                image => record.images.push((image.replace('~', "-"), value.into())),
            }
        }
        record
    }
}

impl fmt::Display for PageRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(OPENING)?;
        self.owner.iter().try_for_each(|owner| write!(f, " of={}", utf8_percent_encode(owner, ESCAPED)))?;
        for (image, digest) in &self.images {
            match self.owner {
                Some(_) => write!(f, " {}={digest}", utf8_percent_encode(image, ESCAPED))?,
                // A map's name may hold two hyphens in a row, which a comment in XML may not.
                None => write!(f, " {}={digest}", image.replace('-', "~"))?,
            }
        }
        self.scale.iter().try_for_each(|scale| write!(f, " scale={scale}"))?;
        f.write_str(if self.is_nearest { " filter=nearest" } else { "" })?;
        f.write_str(if self.is_premultiplied { " alpha=premultiplied" } else { "" })?;
        self.alternatives.iter().try_for_each(|tag| write!(f, " also={tag}"))?;
        f.write_str(if self.is_alternative { " is=alternative" } else { "" })?;
        f.write_str(if self.named_json { " named=json" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_found_in_any_syntax() {
        assert_is_found(None, "0.a--é.png");
        assert_is_found(Some("a --\"b"), "in here/a=--*/é.png");
    }

    fn assert_is_found(owner: Option<&str>, image: &str) {
        let images = [("0.png", "12"), (image, "34")].map(|(image, digest)| (image.into(), digest.into()));
        let record = PageRecord {
            images: images.into(),
            owner: owner.map(Into::into),
            scale: Some(0.5),
            is_nearest: true,
            is_premultiplied: true,
            named_json: true,
            alternatives: vec!["astc".into(), "bc7".into()],
            is_alternative: true,
        };
        assert!(!record.to_string().contains("--"));
        for [before, after] in [["\"", "\",\"a=b\""], ["<!-- ", " --> a=b"], ["/* ", " */"], ["key: ", "\r\na=b"]] {
            let text = format!("a sprite called {OPENING}\n{before}{record}{after}");
            assert_eq!(PageRecord::find(&text).as_ref(), Some(&record), "{text}");
        }
    }
}
