//! Files that are dropped or picked: art joins the open atlas, models the open kit, and anything else is opened.

use std::path::{Path, PathBuf};

use marquetry_compiler::{JobSettings, Project};

use super::{Command, Studio};
use crate::{settings::InputKind, ui::text::count};

pub(super) const ART_EXTENSIONS: [&str; 12] =
    ["aseprite", "ase", "psd", "psb", "svg", "png", "gif", "webp", "jpg", "jpeg", "bmp", "tga"];

const MODEL_EXTENSIONS: [&str; 3] = ["glb", "gltf", "vrm"];

/// Whether the path can be an input of a job that reads such files. A folder with a project of its own is opened instead.
fn is_input(path: &Path, extensions: &[&str]) -> bool {
    if path.is_dir() {
        return !path.join(Project::FILE_NAME).exists();
    }
    path.is_file() && path.extension().is_some_and(|own| extensions.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
}

impl Studio {
    /// What the open job's inputs are called, and their extensions. None if it takes no more.
    fn kind_of_inputs(&mut self) -> Option<(&'static str, &'static [&'static str])> {
        match self.document()?.job().settings() {
            JobSettings::Atlas(_) => Some(("Images and layered art", &ART_EXTENSIONS)),
            JobSettings::Kit(_) => Some(("Models", &MODEL_EXTENSIONS)),
            _ => None,
        }
    }

    /// Whether dropping these files would add to the open atlas or kit.
    pub(super) fn would_add(&mut self, paths: &[PathBuf]) -> bool {
        self.kind_of_inputs().is_some_and(|(_, extensions)| paths.iter().any(|path| is_input(path, extensions)))
    }

    pub(super) fn take_drop(&mut self, mut paths: Vec<PathBuf>) {
        if let (true, Some((_, extensions))) = (self.would_add(&paths), self.kind_of_inputs()) {
            paths.retain(|path| path.is_dir() || is_input(path, extensions));
            self.add_inputs(&paths);
        } else if !paths.is_empty() {
            self.commands.push(Command::Open(paths.remove(0)));
            if self.workspace.is_none() {
                self.dropped_with_first = paths.into_iter().filter(|path| is_input(path, &ART_EXTENSIONS)).collect();
            }
        }
    }

    pub(super) fn pick_inputs(&mut self, kind: InputKind) {
        let folder = self.document().map(|document| document.project().path().with_file_name("")).unwrap_or_default();
        let Some((name, extensions)) = self.kind_of_inputs() else { return };
        self.picker.start(move |_| {
            let dialog = rfd::FileDialog::new().set_directory(folder);
            let picked = match kind {
                InputKind::Files => dialog.add_filter(name, extensions).pick_files(),
                InputKind::Folders => dialog.pick_folders(),
            };
            Ok(picked.map(Command::AddInputs))
        });
    }

    pub(super) fn add_inputs(&mut self, paths: &[PathBuf]) {
        let Some(document) = self.document() else { return };
        let before = document.job().inputs().len();
        let added = document.edit_project(|project, job| paths.iter().try_for_each(|it| project.add_input(job, it)));
        self.error = match added {
            Err(error) => Some(error.to_string()),
            Ok(()) if document.job().inputs().len() == before => Some(format!(
                "Nothing was added, since the inputs hold {} already. If a sprite is missing, see “Exclude”.",
                if paths.len() == 1 { "that".into() } else { format!("those {}", count(paths.len(), "file")) }
            )),
            Ok(()) => None,
        };
    }
}
