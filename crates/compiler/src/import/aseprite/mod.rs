//! Aseprite files: frames become sprites, tags animations, and layers what their names say.

mod marks;
mod slices;
mod tags;
mod warnings;

use std::collections::HashSet;

use marquetry_aseprite::{self as aseprite, Document, LayerKind, Slice, is_aseprite};
use marquetry_atlas::{Animation, Direction, Frame};
use marquetry_pixels::{Canvas, Image};
use rayon::prelude::*;
use tags::{Excess, Played};

use super::{
    SourceSprite,
    importer::{FileContents, Importer, SourceFile},
    layers::{FrameMarks, Layer, LayerPart, LayerRoles, LayerStack, Showing, distinct_names},
};
use crate::{markup::Fingerprint, model::Maps, settings::LayerSettings};

/// Tags may overlap and layers be split, so a small file could otherwise ask for a manifest of any size.
const MAX_RECORDS: usize = 1 << 22;

pub(super) const IMPORTER: Importer = Importer {
    names: &["Aseprite"],
    recognises: is_aseprite,
    // Adobe's swatch files end in `.ase` too.
    claims: |extension, head| matches!(extension, "ase" | "aseprite") && !head.starts_with(b"ASEF"),
    work_format: None,
    takes_map_files: false,
    read,
};

fn text(error: aseprite::Error) -> String {
    error.to_string()
}

fn read(source: &SourceFile, bytes: &[u8]) -> Result<FileContents, String> {
    let (name, plan, settings) = (&source.file.name, source.job.plan, &source.job.plan.settings.layers);
    let document = &Document::parse(bytes).map_err(text)?;
    let stack = LayerStack::new(layers_of(document), name, plan);
    let looks = stack.looks(&[])?;
    let slices = if settings.split_slices { document.slices() } else { &[] };
    let file = AsepriteFile {
        source,
        document,
        slices,
        played: tags::play(&tags_of(document), 4 * MAX_RECORDS).map_err(beyond_limit)?,
        fingerprints: if source.job.takes_fingerprints && slices.is_empty() {
            fingerprints(document, name)?
        } else {
            Vec::new()
        },
    };

    let all_marks = file.marks(&stack.roles)?;
    let parts = if settings.split_layers { stack.roles.colors().count() } else { looks.list.len() };
    if records(&all_marks, &file.played).saturating_mul(parts.max(1)).saturating_mul(slices.len().max(1)) > MAX_RECORDS
    {
        return Err(beyond_limit(Excess::Frames));
    }
    let mut animations = Vec::new();
    source.expect_steps(looks.list.len());
    for look in &looks.list {
        let roles = stack.roles_in(look);
        let own_marks = (roles.taken(name) != stack.roles.taken(name)).then(|| file.marks(&roles)).transpose()?;
        for part in roles.parts(&look.name, settings.split_layers) {
            animations.extend(file.read_part(&part, own_marks.as_ref().unwrap_or(&all_marks))?);
        }
        source.step();
    }
    let broad_points = all_marks.iter().flat_map(|marks| &marks.broad_points).copied().collect();
    let mut contents = FileContents { animations, ..FileContents::of_layers(&stack, looks, &broad_points) };
    contents.warnings.extend(warnings::of(document, &stack.roles, &all_marks, settings.markup));
    Ok(contents)
}

struct AsepriteFile<'a> {
    source: &'a SourceFile<'a>,
    document: &'a Document,
    /// Those that are sprites of their own.
    slices: &'a [Slice],
    played: Vec<Played>,
    /// By frame, if they are needed.
    fingerprints: Vec<Fingerprint>,
}

impl AsepriteFile<'_> {
    /// Calls `work` for all frames at once. The error is that of the first bad frame, whichever thread finds one.
    fn each_frame<T: Send>(&self, work: impl Fn(usize) -> Result<T, String> + Sync) -> Result<Vec<T>, String> {
        (0..self.document.frames().len()).into_par_iter().map(&work).collect::<Vec<_>>().into_iter().collect()
    }

    fn marks(&self, roles: &LayerRoles) -> Result<Vec<FrameMarks>, String> {
        let by_name = self.source.job.plan.settings.layers.markup;
        let slices = if by_name && self.slices.is_empty() { self.document.slices() } else { &[] };
        self.each_frame(|frame| marks::read(self.document, frame, roles, by_name, slices).map_err(text))
    }

    /// Emits the part's sprites, and returns its animations.
    fn read_part(&self, part: &LayerPart, marks: &[FrameMarks]) -> Result<Vec<Animation>, String> {
        let (plan, frame_count) = (self.source.job.plan, marks.len());
        let masked = plan.settings.layers.split_layers || !plan.only_layers.is_empty();
        let emit = |sprite: SourceSprite, marks: &FrameMarks| {
            let mut frame = marks.frame.clone();
            frame.sprite.clone_from(&sprite.name);
            (self.source.emit)(SourceSprite { pivot: marks.pivot, borders: marks.borders, ..sprite }).map(|()| frame)
        };
        if self.slices.is_empty() {
            let frames = self.each_frame(|index| {
                let sprite = SourceSprite::frame_of(&part.name, index, draw(self.document, index, part, masked)?);
                emit(SourceSprite { fingerprint: self.fingerprints.get(index).copied(), ..sprite }, &marks[index])
            })?;
            return Ok(animations_of(self.source, self.document, &self.played, &part.name, frames));
        }

        let names = distinct_names(&part.name, self.slices.iter().map(|slice| slice.name.as_str()));
        let by_frame = self.each_frame(|index| {
            let whole = draw(self.document, index, part, masked)?;
            let of_slice = |(number, (slice, name)): (usize, (&Slice, &String))| {
                let (maps, marks) = slices::cut(slice, index, &whole, &marks[index]);
                let sprite = if frame_count == 1 {
                    SourceSprite::plain(name, maps)
                } else {
                    SourceSprite::frame_of(name, index, maps)
                };
                // To a markup file, each slice's frames are frames of their own, as the cells of a sheet are.
                emit(SourceSprite { frame: Some(number * frame_count + index), ..sprite }, &marks)
            };
            self.slices.iter().zip(&names).enumerate().map(of_slice).collect::<Result<Vec<Frame>, _>>()
        })?;
        let of_slice = |(number, name): (usize, &String)| {
            let frames: Vec<Frame> = by_frame.iter().map(|frames| frames[number].clone()).collect();
            let is_still = matches!(&frames[..], [it] if it.boxes.len() + it.points.len() + it.events.len() == 0);
            if is_still { Vec::new() } else { animations_of(self.source, self.document, &self.played, name, frames) }
        };
        Ok(names.iter().enumerate().flat_map(of_slice).collect())
    }
}

fn layers_of<'a>(document: &'a Document) -> Vec<Layer<'a>> {
    let layers = document.layers().iter().map(|layer| {
        let showing = if layer.reference { Showing::LeftOut } else { Showing::of(layer.visible) };
        Layer::new(&layer.name, layer.parent, layer.kind == LayerKind::Group, showing)
    });
    layers.collect()
}

fn image_of(pixels: aseprite::Pixels) -> Image {
    Image::from_bytes(pixels.width, pixels.height, pixels.rgba).unwrap_or_default()
}

fn draw(document: &Document, frame: usize, part: &LayerPart, masked: bool) -> Result<Maps<Canvas>, String> {
    let compose = |layers: &HashSet<usize>| document.compose(frame, |layer| layers.contains(&layer));
    part.draw(masked, |layers| Ok(Canvas::from_image(&image_of(compose(layers).map_err(text)?))))
}

/// Frames are known by their colour under the default settings, so that no flag parts them from their markup.
fn fingerprints(document: &Document, file: &str) -> Result<Vec<Fingerprint>, String> {
    let roles = LayerRoles::of(&layers_of(document), file, &LayerSettings::default(), &[]);
    let part = LayerPart { name: file.into(), layers: Maps::of_color(roles.colors().collect()) };
    let frames = (0..document.frames().len()).into_par_iter();
    frames.map(|frame| Ok(Fingerprint::of(&draw(document, frame, &part, false)?.color))).collect()
}

/// The frames, boxes, points and events that one part adds to the manifest, at most.
fn records(marks: &[FrameMarks], played: &[Played]) -> usize {
    let in_frame = |index: usize| {
        let Frame { boxes, points, events, .. } = &marks[index].frame;
        1 + boxes.len() + points.len() + events.len()
    };
    (0..marks.len()).chain(played.iter().flat_map(|played| &played.frames).copied()).map(in_frame).sum()
}

fn beyond_limit(excess: Excess) -> String {
    match excess {
        Excess::Frames => format!(
            "gives over {MAX_RECORDS} frames, boxes and points; check its layers' roles and repeat counts, or split it"
        ),
        Excess::Depth => format!("has tags nested over {} deep; remove some", tags::MAX_DEPTH),
    }
}

fn tags_of(document: &Document) -> Vec<tags::Tag> {
    let direction = |direction| match direction {
        aseprite::Direction::Forward => Direction::Forward,
        aseprite::Direction::Reverse => Direction::Reverse,
        aseprite::Direction::PingPong => Direction::PingPong,
        aseprite::Direction::PingPongReverse => Direction::PingPongReverse,
    };
    let tags = document.tags().iter();
    tags.map(|tag| tags::Tag { frames: tag.frames.clone(), direction: direction(tag.direction), repeat: tag.repeat })
        .collect()
}

/// An animation for each tag, or one of all frames if there is no tag.
fn animations_of(
    source: &SourceFile,
    document: &Document,
    played: &[Played],
    name: &str,
    frames: Vec<Frame>,
) -> Vec<Animation> {
    if played.is_empty() {
        return vec![Animation::new(name, frames)];
    }
    // Marks on a frame that no tag shows are held by an animation of that frame alone.
    let tagged: HashSet<usize> = played.iter().flat_map(|played| &played.frames).copied().collect();
    let untagged = frames.iter().enumerate().filter(|(index, _)| !tagged.contains(index)).map(|(_, frame)| frame);
    let marked = untagged.filter(|frame| source.job.edits.need_a_frame(&frame.sprite));

    let names = distinct_names(name, document.tags().iter().map(|tag| tag.name.as_str()));
    let of_tags = played.iter().zip(names).map(|(played, name)| {
        let mut animation = Animation::new(name, played.frames.iter().map(|&index| frames[index].clone()).collect());
        (animation.direction, animation.repeat) = (played.direction, played.repeat);
        animation
    });
    marked.map(|frame| Animation::new(&frame.sprite, vec![frame.clone()])).chain(of_tags).collect()
}
