//! What a format declares: what it can draw, and how it names its files.

use marquetry_atlas::Atlas;

use super::{NamedBytes, libgdx, played};
use crate::model::{COLOR, Error, Note, NoteKind, a_few};

#[derive(Clone, Copy)]
pub(crate) struct Exporter<'a> {
    pub(crate) name: &'a str,
    pub(crate) extension: &'a str,
    /// The quarters clockwise by which it takes a turned sprite to be turned, if it can draw one.
    pub(crate) turn: Option<u8>,
    pub(super) can: &'a [Can],
    /// The further maps that it can refer to.
    pub(super) maps: &'static [&'static str],
    /// The manifest comes first. An error says which name cannot be written, and what to do. A template has no use for it.
    pub(super) write: fn(&Atlas, &Target) -> Result<Vec<NamedBytes>, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Can {
    /// All of the below, in a manifest or a bundle.
    Everything,
    /// Many pieces a sprite, or none, and all eight orientations if it can draw a turned sprite at all.
    Pieces,
    /// Events, boxes and points.
    Markup,
    HitMasks,
    AnyMap,
    /// A custom, and no ability: `--template` chooses it, and not `--format`.
    FromTemplate,
    Trim,
    /// Pages that are premultiplied already. An engine that premultiplies as it loads would do so twice.
    Premultiply,
    Meshes,
    Pivots,
    Borders,
    /// The content padding of nine-patches.
    Padding,
    /// Lists of frames.
    Animations,
    /// A custom, and no ability: the engine plays an animation most simply if its frames are on one page.
    AnimationsOnAPage,
    Timing,
    Webp,
    /// KTX2, KTX and DDS.
    Blocks,
    /// Several encodings of each page. Unless it holds everything, each gets manifests of its own.
    Alternatives,
    /// A custom, and no ability: compressed pages are written as PixiJS's loaders want them.
    PixiTextures,
    /// A custom, and no ability: the same for Phaser's.
    PhaserTextures,
    /// A custom, and no ability: a page states its filter and its wrapping.
    Sampling,
    /// A custom, and no ability: an animation is the regions of one name, in the order of their indices.
    Indexes,
    /// A custom, and no ability: sprites are turned and trimmed only on request, as much of the engine undoes neither.
    PlainUnlessAsked,
    /// A custom, and no ability: names cannot hold a colon.
    NoColons,
    /// A custom, and no ability: a nine-patch's axis with no guide has the borders `0,size`.
    UnguidedAxisIsBorder,
}

/// The names of an atlas's files.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) stem: String,
    pub(crate) extension: String,
    /// That of the colour map in the main encoding.
    pub(crate) image_extension: String,
    /// Whether the user named the output `.json`, and the format changed that.
    pub(crate) named_json: bool,
    /// The pattern of `--page-name`.
    pub(crate) page_pattern: Option<String>,
    /// The tag of the alternative encoding that the manifests are for, if they are not for the main one.
    pub(crate) alternative: Option<String>,
}

impl Target {
    /// For formats with a manifest a page. The first is the one that the user named, and the others are named as their pages.
    pub(crate) fn manifest(&self, page: usize) -> String {
        let path = if page == 0 { self.stem.clone() } else { self.page(page) };
        self.manifest_of(path.rsplit('/').next().unwrap_or_default())
    }

    pub(crate) fn manifest_of(&self, stem: &str) -> String {
        let parts = [stem].into_iter().chain(self.alternative.as_deref()).chain([self.extension.as_str()]);
        parts.collect::<Vec<_>>().join(".")
    }

    /// The names for the alternative encoding with this tag.
    pub(crate) fn for_alternative(&self, tag: &str) -> Self {
        Self { alternative: Some(tag.into()), ..self.clone() }
    }

    pub(crate) fn first_image(&self) -> String {
        self.image(0, COLOR, &self.image_extension)
    }

    pub(crate) fn image(&self, page: usize, map: &str, extension: &str) -> String {
        let page = self.page(page);
        if map == COLOR { format!("{page}.{extension}") } else { format!("{page}.{map}.{extension}") }
    }

    /// A page's path from the manifest, without its extension.
    fn page(&self, page: usize) -> String {
        let pattern = self.page_pattern.as_deref().unwrap_or("{name}-{n}");
        let [from_0, from_1] = [page, page + 1].map(|number| number.to_string());
        let path = pattern.replace("{n}", &from_0).replace("{n1}", &from_1);
        let mut parts = path.split("{n2}").map(|part| part.replace("{name}", &self.stem));
        let first = parts.next().unwrap_or_default();
        parts.fold(first, |before, after| {
            // As in libGDX's packer, a hyphen keeps the number apart from one that ends the name, such as `2` or `@2x`.
            let ends_in_number = before.strip_suffix('x').unwrap_or(&before).ends_with(|c: char| c.is_ascii_digit());
            let hyphen = if ends_in_number { "-" } else { "" };
            if page == 0 { before + &after } else { format!("{before}{hyphen}{from_1}{after}") }
        })
    }

    /// Fails if the pattern gives several of so many pages one name.
    pub(crate) fn check_page_count(&self, pages: usize) -> Result<(), Error> {
        if pages < 2 || self.page(0) != self.page(1) {
            return Ok(());
        }
        let cause = format!("the sprites need {pages} pages, and --page-name names only {}", self.first_image());
        Err(Error::of_flags(&["page-name", "max-size"], format!("{cause}; put {{n}} in it, or raise --max-size")))
    }

    /// For animations that an engine loads apart.
    pub(crate) fn animations(&self) -> String {
        format!("{}.anims.{}", self.stem, self.extension)
    }

    /// For formats with a file a sprite.
    pub(crate) fn sprite_folder(&self) -> String {
        format!("{}.sprites", self.stem)
    }
}

impl Exporter<'_> {
    /// The flag that chooses it, for messages.
    pub(crate) fn flag(&self) -> String {
        format!("--{} {}", if self.has_custom(Can::FromTemplate) { "template" } else { "format" }, self.name)
    }

    /// Whether it is Marquetry's own.
    pub(crate) fn holds_everything(&self) -> bool {
        self.can.contains(&Can::Everything)
    }

    /// Whether it declares this itself. Marquetry's own format has every ability, but no other format's customs.
    pub(crate) fn has_custom(&self, custom: Can) -> bool {
        self.can.contains(&custom)
    }

    pub(crate) fn can(&self, ability: Can) -> bool {
        self.holds_everything() || self.can.contains(&ability)
    }

    /// Whether its manifest names the pages of this further map.
    pub(crate) fn refers_to(&self, map: &str) -> bool {
        self.can(Can::AnyMap) || self.maps.contains(&map)
    }

    /// One note on all that the atlas has and the format does not.
    pub(crate) fn dropped(&self, atlas: &Atlas) -> Option<Note> {
        let (sprites, animated) = (|| atlas.sprites.iter(), !atlas.animations.is_empty());
        let mut frames = atlas.animations.iter().flat_map(|animation| &animation.frames);
        let mut maps = atlas.pages.iter().flat_map(|page| page.images.keys()).filter(|map| *map != COLOR);
        let is_indexed = self.has_custom(Can::Indexes) && libgdx::has_indexes(atlas);
        let lists = self.can(Can::Animations) || is_indexed;
        let shadowed = if is_indexed { a_few(libgdx::FrameRegions::of(atlas).shadowed) } else { String::new() };
        let lost = [
            ("pivots", Can::Pivots, sprites().any(|sprite| sprite.pivot.is_some())),
            ("nine-slice borders", Can::Borders, sprites().any(|sprite| sprite.borders.is_some())),
            ("content padding", Can::Padding, sprites().any(|sprite| sprite.padding.is_some())),
            ("animations", Can::Animations, animated && !lists),
            (
                &format!("animations with the name of another sprite, which findRegions gives too ({shadowed})"),
                Can::Everything,
                !shadowed.is_empty(),
            ),
            ("the timing of animations", Can::Timing, animated && lists),
            (
                "events, boxes and points",
                Can::Markup,
                frames.any(|f| f.events.len() + f.boxes.len() + f.points.len() > 0),
            ),
            (
                "colons in names, which become %3A",
                Can::Everything,
                self.can.contains(&Can::NoColons) && sprites().any(|sprite| sprite.name.contains(':')),
            ),
            (
                "the end of very long animations, which loop",
                Can::Everything,
                lists && atlas.animations.iter().any(|animation| animation.repeat > 0 && played(animation).1),
            ),
            ("hit masks", Can::HitMasks, sprites().any(|sprite| sprite.hit_mask.is_some())),
            ("some maps, whose pages are written all the same", Can::Everything, maps.any(|map| !self.refers_to(map))),
        ];
        let lost: Vec<&str> =
            lost.iter().filter(|&&(_, needs, has)| has && !self.can(needs)).map(|&(what, ..)| what).collect();
        let message = format!("{} has no place for: {}", self.flag(), lost.join("; "));
        (!lost.is_empty()).then(|| Note::new(NoteKind::FormatLimit, message))
    }
}
