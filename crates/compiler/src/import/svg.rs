//! SVG files, drawn by `resvg` at each scale.
//!
//! `resvg` leaves out what it cannot draw, so this module first looks for all such things. No font is loaded, since the
//! atlas would then depend on the machine that built it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use marquetry_pixels::{self as pixels, Canvas, DecodeError, Format, Image, MAX_PIXELS, MAX_SIDE, scaled_side};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{
        self, Group, ImageHrefResolver, ImageKind, Options, Paint, Resolvers, Tree,
        roxmltree::{Document, Node, ParsingOptions},
    },
};

use super::{
    SourceSprite,
    importer::{FileContents, Importer, SourceFile},
};
use crate::{model::Maps, settings::WorkFormat};

const MAX_ELEMENTS: u32 = 1 << 20;
const MAX_NESTING: usize = 128;
/// `resvg` draws a pattern's tile whole and anew for each shape that has it. These limit its pixels, and those of all.
const MAX_TILE_PIXELS: f64 = (1 << 26) as f64;
const MAX_PATTERN_PIXELS: f64 = (1u64 << 32) as f64;
/// What a node counts for in that sum, since patterns within patterns multiply their nodes.
const NODE_PIXELS: f64 = 1024.0;

pub(super) const IMPORTER: Importer = Importer {
    names: &["SVG"],
    recognises: |_| false,
    claims: |extension, _| extension == "svg",
    work_format: Some(WorkFormat::Svg),
    takes_map_files: false,
    read,
};

/// Art that can be drawn at any size.
pub(crate) struct Drawing(Tree);

impl Drawing {
    /// An error gives the cause and the remedy.
    pub(crate) fn draw(&self, scale: f64) -> Result<Canvas, String> {
        // A size such as 47.99998 comes from a conversion of units, and so does 48.00002.
        let sides = [self.0.size().width(), self.0.size().height()].map(|side| (side - 0.001).ceil().max(1.0) as u32);
        let [width, height] = sides.map(|side| scaled_side(side, scale));
        let fits = width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS;
        let pixmap = fits.then(|| Pixmap::new(width, height)).flatten();
        let mut pixmap = pixmap.ok_or_else(|| DecodeError::TooLarge(width, height).to_string())?;
        let transform = Transform::from_scale(scale as f32, scale as f32);
        if !patterns_fit(self.0.root(), transform, &mut 0.0) {
            return Err(
                "its patterns are beyond the limit of their size or number; make their tiles smaller, or expand them"
                    .into(),
            );
        }
        resvg::render(&self.0, transform, &mut pixmap.as_mut());
        let mut image = Image::from_bytes(width, height, pixmap.take()).unwrap_or_default();
        image.unpremultiply();
        Ok(Canvas::from_image(&image))
    }
}

/// Whether the patterns in the group keep to their limits. `spent` is the sum of their pixels so far.
fn patterns_fit(group: &Group, transform: Transform, spent: &mut f64) -> bool {
    let transform = transform.pre_concat(group.transform());
    group.children().iter().all(|node| {
        *spent += NODE_PIXELS;
        let mut fits = *spent <= MAX_PATTERN_PIXELS;
        match node {
            usvg::Node::Path(path) => {
                for paint in [path.fill().map(|it| it.paint()), path.stroke().map(|it| it.paint())] {
                    let Some(Paint::Pattern(pattern)) = paint else { continue };
                    let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
                    let pixels = f64::from(pattern.rect().width() * across) * f64::from(pattern.rect().height() * down);
                    *spent += pixels;
                    fits = fits
                        && pixels <= MAX_TILE_PIXELS
                        && patterns_fit(pattern.root(), Transform::from_scale(across, down), spent);
                }
            }
            usvg::Node::Group(inner) => {
                node.subroots(|root| fits = fits && patterns_fit(root, transform.pre_concat(inner.transform()), spent));
                fits = fits && patterns_fit(inner, transform, spent);
            }
            _ => {}
        }
        fits
    })
}

fn read(source: &SourceFile, bytes: &[u8]) -> Result<FileContents, String> {
    let drawing = parse(bytes)?;
    let sprite = source.whole_sprite(&source.file.name, Maps::of_color(drawing.draw(1.0)?));
    (source.emit)(SourceSprite { drawing: Some(Box::new(drawing)), ..sprite }).map(|()| FileContents::default())
}

fn parse(bytes: &[u8]) -> Result<Drawing, String> {
    let unreadable = |error: &dyn std::fmt::Display| format!("cannot be read as SVG ({error}); export it again");
    // No text is drawn, so letters in another encoding can do no harm.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let parsing = ParsingOptions { allow_dtd: true, nodes_limit: MAX_ELEMENTS, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), parsing).map_err(|error| unreadable(&error))?;
    if let Some((node, problem)) = document.descendants().find_map(|node| Some((node, problem_with(node)?))) {
        return Err(format!("line {}: {problem}", document.text_pos_at(node.range().start).row));
    }

    let has_bad_image = AtomicBool::new(false);
    let resolve_data = Box::new(|_: &str, data: Arc<Vec<u8>>, _: &Options, _: &Resolvers| {
        let image = embedded_image(data);
        has_bad_image.fetch_or(image.is_none(), Relaxed);
        image
    });
    let image_href = ImageHrefResolver { resolve_data, resolve_string: Box::new(|_, _, _| None) };
    let tree = Tree::from_xmltree(&document, &Options::default(), &Resolvers { image_href });
    if has_bad_image.load(Relaxed) {
        return Err("an image in it is damaged, or is no PNG, JPEG, GIF or WebP; embed it again as PNG".into());
    }
    tree.map(Drawing).map_err(|error| unreadable(&error))
}

/// The image by its content, whatever type its URI states. `None` unless it can be decoded.
fn embedded_image(data: Arc<Vec<u8>>) -> Option<ImageKind> {
    pixels::decode(&data).ok()?.next()?.ok()?;
    match Format::of(&data)? {
        Format::Png => Some(ImageKind::PNG(data)),
        Format::Jpeg => Some(ImageKind::JPEG(data)),
        Format::Gif => Some(ImageKind::GIF(data)),
        Format::WebP => Some(ImageKind::WEBP(data)),
        _ => None,
    }
}

/// Why the picture would lack something that this node asks for, and the remedy.
fn problem_with(node: Node) -> Option<String> {
    if node.ancestors().nth(MAX_NESTING).is_some() {
        return Some(format!("elements are nested beyond the limit of {MAX_NESTING} levels; ungroup some"));
    }
    let outside = |name: &str| format!("it refers to {name:?}, and no outside file is read; embed that in this file");
    if let Some(sheet) = node.pi().filter(|instruction| instruction.target == "xml-stylesheet") {
        return Some(outside(sheet.value.unwrap_or_default()));
    }
    let has_words =
        || node.descendants().filter(Node::is_text).any(|it| !it.text().unwrap_or_default().trim().is_empty());
    let link = node.attributes().find(|attribute| attribute.name() == "href").map(|link| link.value().trim());
    let link = link.filter(|link| !link.is_empty() && !link.starts_with('#') && !link.starts_with("data:"));
    let problem = match (node.tag_name().name(), link) {
        ("text" | "flowRoot" | "foreignObject", _) if has_words() => {
            "it has text, which needs a font; convert the text to outlines, or to paths".into()
        }
        ("style", _) if node.text().is_some_and(|css| css.contains("@import")) => outside("@import"),
        ("image" | "feImage" | "use", Some(link)) => outside(link),
        _ => outside(node.attributes().find_map(|attribute| outside_url(attribute.value()))?),
    };
    (!node.ancestors().any(is_hidden)).then_some(problem)
}

/// The first `url(...)` in a value that names a part of another file, as a paint, a mask or a filter may.
fn outside_url(value: &str) -> Option<&str> {
    let urls = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
    urls.map(|url| url.trim_matches([' ', '"', '\'']))
        .find(|url| url.find('#').is_some_and(|at| at > 0) && !url.starts_with("data:"))
}

/// Editors hide a layer in this way.
fn is_hidden(node: Node) -> bool {
    let rules = node.attribute("style").unwrap_or_default().split(';').filter_map(|rule| rule.split_once(':'));
    let mut displays = rules.filter(|(key, _)| key.trim() == "display").map(|(_, value)| value);
    displays.next_back().or(node.attribute("display")).is_some_and(|display| display.trim() == "none")
}
