//! The markup files that give unpacked sprites their pivots, borders and animations back.
//!
//! An animation that the files' numbers would make anyway stays that, so that it takes in frames which are added later.
//! Any other is listed frame by frame, in the markup file of its first frame.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use marquetry_atlas::{Animation, Frame};
use marquetry_writer::Writer;

use super::StoredAtlas;
use crate::{
    files::{self, DiskInputs},
    import::{add_numbered, markup_key},
    markup::{
        EarlierMarkup, Fingerprint, ListedAnimation, ListedFrame, Marks, UnpackedFrame, UnpackedMarkup, folder_of,
        from_folder, in_folder, markup_path_for,
    },
    model::{Error, Fault, refuse},
    settings::ImportSettings,
};

/// A sprite as it has been unpacked.
pub(super) struct UnpackedSprite<'a> {
    /// The path of its file from the output folder, without `.png`.
    pub(super) stem: &'a str,
    pub(super) fingerprint: Fingerprint,
}

impl UnpackedSprite<'_> {
    fn markup_path(&self) -> PathBuf {
        markup_path_for(Path::new(&format!("{}.png", self.stem)), true)
    }
}

/// The sprites by their names.
type Sprites<'a> = HashMap<&'a str, &'a UnpackedSprite<'a>>;
/// The name and the marks of each sprite that an animation shows.
type FrameMarks<'a> = Vec<(&'a str, Marks)>;
/// Each markup file with its path from the output folder, by its key.
type MarkupFiles = BTreeMap<PathBuf, (PathBuf, UnpackedMarkup)>;

impl StoredAtlas {
    /// Adds the markup files to the writer. `unpacked` is in the order of the atlas's sprites.
    ///
    /// Markup that someone has made or changed cannot be made again, so not even `--force` replaces it.
    pub(super) fn add_markup(
        &self,
        unpacked: &[UnpackedSprite],
        folder: &Path,
        writer: &mut Writer,
    ) -> Result<(), Error> {
        let written: HashSet<String> = unpacked.iter().map(|sprite| format!("{}.png", sprite.stem)).collect();
        let mut faults = Vec::new();
        for (relative, mut markup) in self.markup_files(unpacked).into_values() {
            let path = folder.join(&relative);
            let is_other = |file: &str| {
                let from_top = in_folder(folder_of(&relative.to_string_lossy().replace(MAIN_SEPARATOR, "/")), file);
                !written.contains(&from_top) && files::exists(&path.with_file_name(file))
            };
            match files::exists(&path).then(|| EarlierMarkup::read(&DiskInputs::default(), &path)) {
                None => {}
                Some(Ok((earlier, true))) => {
                    markup.keep(earlier, is_other);
                    if markup.is_empty() {
                        writer.remove_left_over(&path);
                    }
                }
                Some(Ok((earlier, false))) if earlier.says_the_same_as(&markup) => continue,
                Some(_) if markup.is_empty() => {}
                Some(_) => {
                    let remedy = "move it away, or unpack into another folder";
                    faults.push(Fault::new(&path, format!("is markup that was made or changed by hand; {remedy}")));
                }
            }
            if !markup.is_empty() {
                writer.add(&path, markup.text(&path)?.as_bytes())?;
            }
        }
        refuse(faults)
    }

    fn markup_files(&self, unpacked: &[UnpackedSprite]) -> MarkupFiles {
        let sprites: Sprites = self.atlas.sprites.iter().map(|sprite| sprite.name.as_str()).zip(unpacked).collect();
        let key = |sprite: &str| markup_key(&sprites[sprite].markup_path());
        let (mut plain, unnumbered) = self.numbered_animations(&sprites);
        // Sprites whose names differ in letter case are numbered apart, but share a markup file.
        let unnumbered: HashSet<PathBuf> = unnumbered.iter().map(|sprite| key(sprite)).collect();
        plain.retain(|_, marks| marks.iter().all(|(sprite, _)| !unnumbered.contains(&key(sprite))));

        let mut frame_marks: HashMap<&str, &Marks> =
            plain.values().flatten().map(|(name, marks)| (*name, marks)).collect();
        let mut files = MarkupFiles::new();
        for (sprite, it) in self.atlas.sprites.iter().zip(unpacked) {
            let marks = frame_marks.remove(sprite.name.as_str()).cloned().unwrap_or_default();
            let marks = Marks { pivot: sprite.pivot, borders: sprite.borders, padding: sprite.padding, ..marks };
            let key = key(&sprite.name);
            let ignores_numbers = unnumbered.contains(&key);
            let (_, markup) = files.entry(key).or_insert_with(|| (it.markup_path(), UnpackedMarkup::default()));
            let stem = from_folder(folder_of(it.stem), it.stem);
            markup.frames.push(UnpackedFrame { stem, fingerprint: it.fingerprint, marks });
            markup.list.ignores_numbers = ignores_numbers;
        }
        for animation in self.atlas.animations.iter().filter(|animation| !plain.contains_key(animation.name.as_str())) {
            let Some(first) = animation.frames.first() else { continue };
            let listed = self.listed(animation, folder_of(sprites[first.sprite.as_str()].stem), &sprites);
            files.entry(key(&first.sprite)).and_modify(|(_, markup)| markup.list.animations.push(listed));
        }
        files
    }

    /// The animations that the files' numbers will make, with the marks that their frames need. Also the sprites whose
    /// numbers would make an animation that the atlas does not have.
    fn numbered_animations(&self, sprites: &Sprites) -> (HashMap<&str, FrameMarks<'_>>, Vec<String>) {
        let stills: Vec<_> = sprites.iter().map(|(&name, sprite)| (sprite.stem.into(), name.into())).collect();
        let mut numbered = Vec::new();
        add_numbered(&stills, &ImportSettings::default(), &mut numbered, &mut Vec::new());
        let stated: HashMap<&str, &Animation> = self.atlas.animations.iter().map(|it| (it.name.as_str(), it)).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for frame in self.atlas.animations.iter().flat_map(|animation| &animation.frames) {
            *uses.entry(&frame.sprite).or_default() += 1;
        }
        // Where the game finds animations by their numbers too, those that the atlas says nothing of are wanted.
        let is_spoken_for = |made: &Animation| {
            self.animations.are_all || made.frames.iter().any(|frame| uses.contains_key(frame.sprite.as_str()))
        };

        let (mut plain, mut unnumbered) = (HashMap::new(), Vec::new());
        for made in numbered.into_iter().filter(is_spoken_for) {
            let marks =
                stated.get(made.name.as_str()).and_then(|&stated| Some((stated, self.marks_for(&made, stated)?)));
            // Marks belong to a sprite, and so would reach every animation that shows it.
            let is_its_own = |(sprite, marks): &(&str, Marks)| !marks.need_a_frame() || uses[sprite] == 1;
            match marks.filter(|(_, marks)| marks.iter().all(is_its_own)) {
                Some((stated, marks)) => _ = plain.insert(stated.name.as_str(), marks),
                None => unnumbered.extend(made.frames.into_iter().map(|frame| frame.sprite)),
            }
        }
        (plain, unnumbered)
    }

    /// The marks for each sprite that turn the animation `made` into `stated`, if marks can.
    fn marks_for<'a>(&self, made: &Animation, stated: &'a Animation) -> Option<FrameMarks<'a>> {
        let has_own_timing = self.is_timed() && made.frames.iter().zip(&stated.frames).any(|(a, b)| a.ms != b.ms);
        let marks_of = |frame: &Frame| Marks { ms: has_own_timing.then_some(frame.ms), ..Marks::of_frame(frame) };
        let marks: Vec<_> = stated.frames.iter().map(|frame| (frame.sprite.as_str(), marks_of(frame))).collect();
        let mut marked = made.clone();
        marked.frames.iter_mut().zip(&marks).for_each(|(frame, (_, marks))| marks.apply(frame));
        (marked == *stated).then_some(marks)
    }

    fn listed(&self, animation: &Animation, folder: &str, sprites: &Sprites) -> ListedAnimation {
        let file = |frame: &Frame| from_folder(folder, &format!("{}.png", sprites[frame.sprite.as_str()].stem));
        ListedAnimation {
            name: from_folder(folder, &animation.name),
            direction: animation.direction,
            repeat: Some(animation.repeat),
            frames: animation
                .frames
                .iter()
                .map(|frame| ListedFrame::new(file(frame), frame, self.is_timed()))
                .collect(),
        }
    }
}
