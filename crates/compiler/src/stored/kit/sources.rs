//! From the inputs that a user names to the models of a kit.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use marquetry_writer::{PathKey, PathSet, resolve};

use super::{is_named_as_model, previous::marked_in};
use crate::{
    files::{self, DiskInputs},
    model::{Error, Fault, InputFile, Inputs, Note, NoteKind, a_few, refuse},
};

/// The models that a kit's inputs reach.
#[derive(Default)]
pub(crate) struct KitSources {
    /// Each source, and the path of its result from the kit's folder. They are in the order of those.
    pub(crate) models: Vec<(PathBuf, String)>,
    pub(crate) notes: Vec<Note>,
    pub(crate) faults: Vec<Fault>,
}

impl KitSources {
    /// `folder` is the kit's own. A search enters neither that nor the `other_outputs` of its project.
    pub(crate) fn find(inputs: &[PathBuf], folder: &Path, other_outputs: &PathSet) -> Self {
        let (mut sources, mut found, mut strays) = (Self::default(), Vec::new(), Vec::new());
        let own = PathKey::of(folder);
        for input in inputs {
            let listed = DiskInputs::new(&[input]).list();
            sources.faults.extend(listed.faults);
            let top = resolve(input.ancestors().find(|it| files::is_folder(it)).unwrap_or(Path::new("")));
            let is_output = |file: &InputFile| {
                let below_top = file.real_path.ancestors().take_while(|part| !top.starts_with(part));
                below_top.map(PathKey::of_resolved).any(|key| key == own || other_outputs.contains(&key))
            };
            for file in listed.files {
                if !may_be_model(&file) {
                    strays.extend(file.direct.then(|| file.path.display().to_string()));
                } else if file.direct || !is_output(&file) {
                    found.push(file);
                }
            }
        }

        // A shell's glob names the earlier results too. One that no source would replace is meant as a source.
        let earlier: Vec<_> = found.extract_if(.., |file| marked_in(folder, &file.path).is_some()).collect();
        let replaced: PathSet = found.iter().map(|file| PathKey::of(&folder.join(name_of_result(file)))).collect();
        found.extend(earlier.into_iter().filter(|file| file.direct && !replaced.contains(&PathKey::of(&file.path))));
        sources.name(found);

        strays.sort();
        let passed_over = format!("passed over, since they are no glTF, GLB or VRM files: {}", a_few(&strays));
        sources.notes.extend((!strays.is_empty()).then(|| Note::new(NoteKind::PassedOver, passed_over)));
        if sources.models.is_empty() && sources.faults.is_empty() {
            let message = "gives no glTF, GLB or VRM file to bake; check the path";
            sources.faults.extend(inputs.iter().map(|input| Fault::new(input, message)));
        }
        sources
    }

    /// Fails with all faults, if there are any.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        refuse(self.faults.clone()).map(|()| self)
    }

    /// A file that several inputs reach is one model, under the name with the most folders.
    fn name(&mut self, mut found: Vec<InputFile>) {
        found
            .sort_by_cached_key(|file| (Reverse(file.name.matches('/').count()), file.name.clone(), file.path.clone()));
        let (mut seen, mut taken) = (HashSet::new(), HashMap::new());
        for file in found {
            let entry =
                resolve(file.path.parent().unwrap_or(Path::new(""))).join(file.path.file_name().unwrap_or_default());
            if !seen.insert(entry) {
                continue;
            }
            let name = name_of_result(&file);
            if let Some(rival) = taken.insert(PathKey::of_resolved(Path::new(&name)), file.path.clone()) {
                let remedy = "rename one of them, or name the folder above both";
                let message = format!("and {} would both be baked as {name}; {remedy}", rival.display());
                self.faults.push(Fault::new(&file.path, message));
            }
            self.models.push((file.path, name));
        }
        self.models.sort_by(|a, b| a.1.cmp(&b.1));
    }
}

/// A folder that cannot be listed may hold models, and so has to fail.
fn may_be_model(file: &InputFile) -> bool {
    is_named_as_model(&file.path)
        || file.unreadable && file.path.extension().is_none()
        || file.direct && files::open(&file.path).is_ok_and(|opened| marquetry_gltf::is_model(opened.head()))
}

fn name_of_result(file: &InputFile) -> String {
    let own = file.path.extension().and_then(|extension| extension.to_str());
    let kept = own.filter(|own| ["glb", "vrm"].iter().any(|kind| own.eq_ignore_ascii_case(kind)));
    format!("{}.{}", file.name, kept.unwrap_or("glb"))
}
