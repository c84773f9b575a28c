//! Image files: stills, animated images, sheets and nine-patches.

use marquetry_atlas::{Animation, Frame};
use marquetry_layout::Size;
use marquetry_pixels::{self as pixels, Canvas, DecodeError, Format};

use super::{
    SourceSprite,
    importer::{FileContents, Importer, MapFile, SourceFile},
    nine_patch, sheets,
};
use crate::{model::Maps, settings::Rule};

pub(super) const IMPORTER: Importer = Importer {
    names: &["PNG", "JPEG", "WebP", "GIF", "BMP", "TGA"],
    recognises: |head| Format::of(head).is_some(),
    claims: |extension, _| Format::of_extension(extension).is_some(),
    work_format: None,
    takes_map_files: true,
    read,
};

/// The picture in an image file, unless it has several frames or is damaged.
pub(crate) fn decode_if_still(bytes: &[u8]) -> Option<Canvas> {
    decode_still(bytes).ok()
}

/// An error gives the cause and the remedy.
pub(super) fn decode_still(bytes: &[u8]) -> Result<Canvas, String> {
    let mut frames = pixels::decode(bytes).map_err(|error| error.to_string())?;
    let first = frames.next().unwrap_or(Err(DecodeError::Empty)).map_err(|error| error.to_string())?;
    frames.next().map_or(Ok(first.canvas), |_| Err("has several frames, where one image is needed; export one".into()))
}

fn read(source: &SourceFile, bytes: &[u8]) -> Result<FileContents, String> {
    let (name, map_files) = (&source.file.name, source.map_files);
    let mut colors = pixels::decode(bytes).map_err(|error| error.to_string())?;
    let further = map_files.iter().map(|file| pixels::decode(&file.bytes).map_err(|error| file.fault(error)));
    let mut further = further.collect::<Result<Vec<_>, _>>()?;
    let repeat = colors.repeat();
    let mut next = || -> Result<Option<(Maps<Canvas>, u32)>, String> {
        let color = colors.next().transpose().map_err(|error| error.to_string())?;
        let mut frame = color.map(|color| (Maps::of_color(color.canvas), color.ms));
        for (file, frames) in map_files.iter().zip(&mut further) {
            match (&mut frame, frames.next().transpose().map_err(|error| file.fault(error))?) {
                (Some((maps, _)), Some(map)) => drop(maps.further.insert(file.map.into(), map.canvas)),
                (None, None) => {}
                _ => return Err(file.fault("it has another number of frames; export both alike")),
            }
        }
        Ok(frame)
    };
    let first = next()?.ok_or_else(|| DecodeError::Empty.to_string())?;
    let Some(second) = next()? else { return read_still(source, first.0) };

    let mut animation = Animation::new(name, Vec::new());
    animation.repeat = repeat;
    let rest = std::iter::from_fn(|| next().transpose());
    for (index, frame) in [Ok(first), Ok(second)].into_iter().chain(rest).enumerate() {
        let (maps, ms) = frame?;
        check_sizes(&maps, map_files)?;
        let sprite = SourceSprite::frame_of(name, index, maps);
        animation.frames.push(Frame::new(&sprite.name, ms));
        (source.emit)(sprite)?;
    }
    Ok(FileContents { animations: vec![animation], ..FileContents::default() })
}

/// For a file of one frame, which has been decoded.
pub(super) fn read_still(source: &SourceFile, maps: Maps<Canvas>) -> Result<FileContents, String> {
    let (name, plan) = (&source.file.name, source.job.plan);
    if let Some(cell) = Rule::find(&plan.settings.cell, name) {
        check_sizes(&maps, source.map_files)?;
        return sheets::read(source, &maps, cell);
    }
    let mut warnings = Vec::new();
    let stem = nine_patch::stem(name, source.job.names);
    let nine_patch = stem.map_or(Ok(None), |stem| nine_patch::read(stem, &maps, plan, &mut warnings))?;
    let sprite = nine_patch.unwrap_or_else(|| SourceSprite::plain(name, maps));
    check_sizes(&sprite.maps, source.map_files)?;
    (source.emit)(source.with_extension(sprite))?;
    Ok(FileContents { warnings, ..FileContents::default() })
}

fn size_of(canvas: &Canvas) -> Size {
    Size::new(canvas.width(), canvas.height())
}

fn check_sizes(maps: &Maps<Canvas>, map_files: &[MapFile]) -> Result<(), String> {
    let wanted = size_of(&maps.color);
    let mut sizes = map_files.iter().filter_map(|file| Some((file, size_of(maps.get(file.map)?))));
    let odd = sizes.find(|&(_, size)| size != wanted);
    odd.map_or(Ok(()), |(file, size)| Err(file.fault(format!("it is {size} and not {wanted}; export both alike"))))
}
