//! The steps of an import, in order.

use std::{
    collections::HashSet,
    mem,
    path::{Path, PathBuf},
};

use marquetry_atlas::Animation;
use rayon::prelude::*;

use super::{
    IMPORTERS, Imported, ImportedSprite, Listing, SourceLooks, SourceSprite, TakenLayer,
    edits::Edits,
    importer::ImportJob,
    kind::{Kind, work_format_of},
    layer_folders, listed,
    markup_files::{self, MarkedArt},
    names::rename,
    nine_patch,
    pairs::{self, Paired},
    passed_over,
    reader::{FileOutcome, Reader},
    sequences::{self, SequenceMember},
    source::Remarks,
    timing,
};
use crate::{
    model::{
        Error, Fault, InputFile, Inputs, Note, NoteKind, Progress, Stage, a_few, natural_order, proceed, refuse,
        split_number,
    },
    plan::{FingerprintScope, ImportPlan},
    settings::Rule,
};

/// Reads every source and hands each sprite to `keep` at once, so that sources are never all in memory.
pub(crate) fn import<T: Send>(
    inputs: &dyn Inputs,
    plan: &ImportPlan,
    progress: &dyn Progress,
    keep: impl Fn(SourceSprite) -> Result<T, String> + Sync,
) -> Result<Imported<T>, Error> {
    // Which files give sprites, and which are maps of others.
    let mut listing = Listing::of(inputs, &plan.settings, plan.fingerprints);
    let mut remarks = mem::take(&mut listing.remarks);
    remarks.notes.extend(rename(&mut listing.sources, &plan.settings.names, &mut remarks.faults));
    let mut files = sorted(mem::take(&mut listing.sources));
    let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
    let names = &names.iter().map(String::as_str).collect();
    let job = ImportJob { plan, names, edits: &Edits::default(), takes_fingerprints: true, lone_progress: None };
    let fingerprinter = Reader { inputs, job, keep: &|_| Ok(()) };
    let replaced = nine_patch::take_replaced(&mut files, &fingerprinter, &mut remarks.notes);
    let mut paired = pairs::pair(inputs, &files, &plan.settings.layers.map, &mut remarks);
    let folders = layer_folders::take(&mut paired, inputs, &plan.settings.layer_folder, &mut remarks);
    paired.extend(folders.iter().map(Paired::of_folder));

    // Marks can be placed only once all frames of their sequence are known, so marked sources are read twice.
    progress.begin(Stage::Read, paired.len());
    let replaced_paths = replaced.iter().map(|file| file.path.clone()).collect();
    listing.siblings.extend(replaced);
    let siblings = fingerprinter.sprites_of_files(&listing.siblings);
    let art =
        MarkedArt { paired: &paired, siblings: &siblings, neighbours: &listing.neighbours, replaced: replaced_paths };
    let marked = listing.markups.read(&art, &fingerprinter, &mut remarks);

    // The pixels.
    let (takes_fingerprints, lone_progress) =
        (plan.fingerprints == FingerprintScope::All, Some(progress).filter(|_| paired.len() == 1));
    let job = ImportJob { edits: &marked.edits, takes_fingerprints, lone_progress, ..job };
    // One file may give a thousand sprites, so cancelling does not wait for its end.
    let keep = |sprite| if progress.is_cancelled() { Err(Error::Cancelled.to_string()) } else { keep(sprite) };
    let affects_marks = |file: &InputFile| marked.seeks_sources || listing.markups.serve(file);
    let mut read = read_all(&paired, &Reader { inputs, job, keep: &keep }, &affects_marks, &mut remarks, progress)?;
    read.animations.extend(listed::animations(&marked.listed, &read.sprites, inputs, &plan.settings, &mut remarks));
    read.stills.retain(|(_, sprite)| !marked.unnumbered.contains(sprite));
    let members = SequenceMember::of_sprites(&read.sprites).chain(SequenceMember::of_siblings(&siblings));
    let mut sequences = listing.markups.sequences(members);
    sequences.retain(|sequence| !sequence.sprites.is_empty());
    let sprites = sort_by_name(read.sprites, |sprite| &sprite.name, "sprite", &mut remarks.faults);
    let mut animations = sort_by_name(read.animations, |animation| &animation.name, "animation", &mut remarks.faults);
    // Before the unsettled marks, since those of a source that cannot be read would pass for lost.
    let Remarks { mut notes, faults, mut unsettled } = remarks;
    refuse(faults)?;

    // The animations, with their marks.
    timing::add_numbered(&read.stills, &plan.settings, &mut animations, &mut notes);
    sequences::add_frames(&mut sequences, &animations);
    let clashing = marked.edits.apply(&mut animations, &plan.settings, &mut notes);
    unsettled.extend(clashing.into_iter().map(|sprite| markup_files::no_frame_for(sprite, &marked.sequences)));
    match plan.fingerprints {
        FingerprintScope::Marked => refuse(unsettled)?,
        FingerprintScope::All => {
            notes.extend(unsettled.iter().map(|it| Note::new(NoteKind::Unsettled, &it.message).about(&it.path)));
        }
    }

    // What the user may have expected, and did not get.
    notes.extend(passed_over::notes(inputs, &read.passed_over, &listing.skipped_folders));
    if sprites.is_empty() {
        return Err(nothing_to_pack(&listing.named, &notes));
    }
    let gives_sprites =
        |folder: &Path| files.iter().any(|it| it.path.starts_with(folder) && read.used.contains(&it.real_path));
    let barren = listing.named.iter().filter(|(input, is_folder)| *is_folder && !gives_sprites(input));
    notes.extend(barren.map(|(folder, _)| Note::new(NoteKind::PassedOver, "gives no sprite").about(folder)));
    notes.extend(unused_rules(plan, &files, &animations, &read.layers));
    notes.extend(unused_looks(plan, &read.listed_looks));
    Ok(Imported { sprites, animations, layers: read.layers, looks: read.looks, files: read.used, notes, sequences })
}

/// The colour of the first sprite of the source that has this name. No other source is read, and no markup file.
#[cfg(feature = "unstable-studio")]
pub(crate) fn draw_first_sprite(
    inputs: &dyn Inputs,
    plan: &ImportPlan,
    source: &str,
) -> Result<marquetry_pixels::Canvas, Error> {
    let Listing { mut sources, mut remarks, .. } = Listing::of(inputs, &plan.settings, plan.fingerprints);
    rename(&mut sources, &plan.settings.names, &mut remarks.faults);
    let files = sorted(sources);
    let mut paired = files.iter().map(Paired::alone).collect();
    let folders = layer_folders::take(&mut paired, inputs, &plan.settings.layer_folder, &mut remarks);
    let (names, edits) = (&HashSet::new(), &Edits::default());
    let job = ImportJob { plan, names, edits, takes_fingerprints: false, lone_progress: None };
    let keep = |sprite: SourceSprite| Ok((sprite.frame == Some(0)).then_some(sprite.maps.color));
    for paired in folders.iter().map(Paired::of_folder).chain(paired).filter(|paired| paired.file.name == source) {
        if let FileOutcome::Read(sprites, _) = (Reader { inputs, job, keep: &keep }).read(&paired)?
            && let Some(canvas) = sprites.into_iter().find_map(|sprite| sprite.value)
        {
            return Ok(canvas);
        }
    }
    Err(Error::Unpackable(format!("no source has the name {source:?}; open it again")))
}

/// In natural order, and once each if several inputs reach them.
fn sorted(mut files: Vec<InputFile>) -> Vec<InputFile> {
    files.par_sort_by(|a, b| natural_order(&a.name, &b.name).then_with(|| a.real_path.cmp(&b.real_path)));
    files.dedup_by(|a, b| a.name == b.name && a.real_path == b.real_path);
    files
}

/// What all files hold. Each sprite and animation comes with its file.
struct AllContents<'a, T> {
    sprites: Vec<(ImportedSprite<T>, &'a InputFile)>,
    animations: Vec<(Animation, &'a InputFile)>,
    /// For each still image, its name without an extension, and its sprite's name.
    stills: Vec<(String, String)>,
    layers: Vec<TakenLayer>,
    looks: Vec<SourceLooks>,
    /// The indices of the settings' looks that apply to some file.
    listed_looks: HashSet<usize>,
    /// The real paths of the files that were read.
    used: HashSet<PathBuf>,
    passed_over: Vec<(Kind, &'a InputFile)>,
}

fn read_all<'a, T: Send>(
    paired: &'a [Paired],
    reader: &Reader<T>,
    affects_marks: &dyn Fn(&InputFile) -> bool,
    remarks: &mut Remarks,
    progress: &dyn Progress,
) -> Result<AllContents<'a, T>, Error> {
    let outcomes = paired.par_iter().map(|paired| (!progress.is_cancelled()).then(|| reader.read(paired)));
    let outcomes: Vec<_> = outcomes.inspect(|_| progress.step()).collect::<Option<_>>().ok_or(Error::Cancelled)?;
    proceed(progress)?;

    let (sprites, animations, stills, layers, looks, listed_looks, used, passed_over) = Default::default();
    let mut all = AllContents { sprites, animations, stills, layers, looks, listed_looks, used, passed_over };
    let settings = &reader.job.plan.settings;
    for (paired @ &Paired { file, ref maps, .. }, outcome) in paired.iter().zip(outcomes) {
        match outcome {
            Ok(FileOutcome::Read(mut sprites, contents)) => {
                if let ([still], true) = (&mut sprites[..], contents.animations.is_empty()) {
                    let stem = if settings.keep_extensions { &file.name } else { &still.name };
                    all.stills.push((stem.clone(), still.name.clone()));
                    let may_be_cut = file.name.ends_with(".9") || Rule::find(&settings.cell, &file.name).is_some();
                    let is_work_file = paired.folder.is_some() || work_format_of(&file.path).is_some();
                    let is_alone = maps.is_empty() && !may_be_cut && !is_work_file && !affects_marks(file);
                    still.own_file = is_alone.then(|| file.real_path.clone());
                }
                all.sprites.extend(sprites.into_iter().map(|sprite| (sprite, file)));
                all.animations.extend(contents.animations.into_iter().map(|animation| (animation, file)));
                all.layers.extend(contents.layers);
                all.looks.extend(contents.looks);
                all.listed_looks.extend(contents.listed_looks);
                all.used.extend(paired.files().map(|file| file.real_path.clone()));
                let warnings = contents.warnings.iter();
                remarks.notes.extend(warnings.map(|warning| Note::new(NoteKind::Source, warning).about(&file.path)));
                remarks.unsettled.extend(contents.unsettled.iter().map(|message| Fault::new(&file.path, message)));
            }
            Ok(FileOutcome::PassedOver(kind)) => all.passed_over.push((kind, file)),
            Err(fault) => remarks.faults.push(fault),
        }
    }
    Ok(all)
}

/// Sorts what the files gave, with a fault for each name that is taken twice.
fn sort_by_name<T: Send>(
    mut items: Vec<(T, &InputFile)>,
    name: fn(&T) -> &str,
    kind: &str,
    faults: &mut Vec<Fault>,
) -> Vec<T> {
    items.par_sort_by(|(a, _), (b, _)| natural_order(name(a), name(b)));
    let mut reported = HashSet::new();
    for [(a, first), (b, second)] in items.array_windows() {
        if name(a) == name(b) && reported.insert((&first.path, &second.path)) {
            let other = second.path.display();
            let message = format!("gives the {kind} {:?}, and so does {other}; rename one of them", name(a));
            faults.push(Fault::new(&first.path, message));
        }
    }
    items.into_iter().map(|(item, _)| item).collect()
}

fn nothing_to_pack(named: &[(PathBuf, bool)], notes: &[Note]) -> Error {
    let mut formats: Vec<&str> = IMPORTERS.iter().flat_map(|importer| importer.names).copied().collect();
    let (last, others) = (formats.pop().unwrap_or_default(), formats.join(", "));
    let place = match a_few(named.iter().map(|(input, _)| input.display())) {
        inputs if inputs.is_empty() => "; add one".into(),
        inputs => format!(" in {inputs}; check the path"),
    };
    let message = format!("there is no {others} or {last} file to pack{place}");
    Error::Unpackable(notes.iter().fold(message, |text, note| format!("{text}\n  {note}")))
}

fn unused_rules(plan: &ImportPlan, files: &[InputFile], animations: &[Animation], layers: &[TakenLayer]) -> Vec<Note> {
    let aliases: Vec<String> = layers.iter().flat_map(TakenLayer::aliases).collect();
    let names = || files.iter().map(|file| file.name.as_str());
    let stems = names().filter_map(|name| Some(split_number(name)?.0));
    Rule::unused(&plan.settings.cell, "cell", names())
        .chain(Rule::unused(&plan.settings.cell_margin, "cell-margin", names()))
        .chain(Rule::unused(&plan.settings.cell_spacing, "cell-spacing", names()))
        .chain(Rule::unused(&plan.settings.animate, "animate", names().chain(stems)))
        .chain(Rule::unused(&plan.settings.fps, "fps", animations.iter().map(|animation| animation.name.as_str())))
        .chain(Rule::unused(&plan.settings.layers.layer, "layer", aliases.iter().map(String::as_str)))
        .chain(Rule::unused(&plan.only_layers, "only-layers", aliases.iter().map(String::as_str)))
        .collect()
}

fn unused_looks(plan: &ImportPlan, used: &HashSet<usize>) -> impl Iterator<Item = Note> {
    let unused = plan.settings.layers.look.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let note =
        |look| format!("--look {look} names nothing that a source has; `marquetry inspect` lists a source's layers");
    unused.map(move |(_, look)| Note::new(NoteKind::UnusedRule, note(look)))
}

#[cfg(test)]
mod tests {
    use marquetry_pixels::{Image, PngKind, encode_png};

    use super::*;
    use crate::{model::MemoryInputs, settings::ImportSettings};

    fn with_images(names: &[&str]) -> MemoryInputs {
        let mut inputs = MemoryInputs::default();
        for (name, shade) in names.iter().zip(1..) {
            inputs.insert(name, encode_png(&Image::from_fn(2, 2, |_, _| [shade; 4]), PngKind::Plain).unwrap());
        }
        inputs
    }

    fn pivots(inputs: &MemoryInputs, settings: ImportSettings) -> Result<Imported<Option<[f32; 2]>>, Error> {
        import(inputs, &ImportPlan::new(settings)?, &(), |source| Ok(source.marked_pivot))
    }

    #[test]
    fn files_become_sorted_sprites_animations_and_notes() {
        let mut inputs = with_images(&["fox/run_10.png", "fox/run_2.png", "key.png"]);
        inputs.insert("cover.psd", "8BPS");
        inputs.insert("readme.txt", "no art");
        let imported = pivots(&inputs, ImportSettings::default()).unwrap();
        assert!(imported.sprites.iter().map(|sprite| &sprite.name).eq(["fox/run_2", "fox/run_10", "key"]));
        assert!(imported.animations.iter().map(|it| (it.name.as_str(), it.frames.len())).eq([("fox/run", 2)]));
        assert!(imported.notes.iter().map(|note| note.kind).eq([NoteKind::PassedOver]));
    }

    #[test]
    fn a_markup_file_counts_the_frames_that_are_excluded() {
        let mut inputs = with_images(&["fox/run_1.png", "fox/run_2.png"]);
        let frames = r#""frames": [{"frame": 1, "marks": {"pivot": [1, 2]}}]"#;
        inputs.insert("fox/run.markup.json", format!(r#"{{"format": "marquetry-markup", "version": 1, {frames}}}"#));
        let settings =
            ImportSettings { exclude: vec![Rule::matching("*_1", ()).unwrap()], ..ImportSettings::default() };
        let sprites = pivots(&inputs, settings).unwrap().sprites;
        assert!(sprites.iter().map(|it| (it.name.as_str(), it.value)).eq([("fox/run_2", Some([1.0, 2.0]))]));
    }

    #[test]
    fn every_bad_file_is_named() {
        let mut inputs = with_images(&["a.png", "a.PNG"]);
        inputs.insert("b.aseprite", "damaged");
        let Err(Error::Files(faults)) = pivots(&inputs, ImportSettings::default()) else { panic!("no faults") };
        assert!(faults.iter().map(|fault| fault.path.to_str().unwrap()).eq(["a.PNG", "b.aseprite"]));
    }
}
