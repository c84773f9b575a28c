//! The commands that apply to the whole window, and their shortcuts.

use std::path::PathBuf;

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::{settings::InputKind, workspace::Tab};

#[derive(Clone, PartialEq)]
pub(super) enum Command {
    PickFile,
    PickFolder,
    PickInputs(InputKind),
    Open(PathBuf),
    AddInputs(Vec<PathBuf>),
    Drop(Vec<PathBuf>),
    Save,
    Publish,
    Undo,
    Redo,
    Rebuild,
    Show(Tab),
    Quit,
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Shortcuts with Shift come first, since the same shortcut without Shift would match too.
const SHORTCUTS: [(Modifiers, Key, Command); 12] = [
    (SHIFTED, Key::O, Command::PickFolder),
    (SHIFTED, Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::O, Command::PickFile),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (Modifiers::COMMAND, Key::B, Command::Publish),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::Q, Command::Quit),
    (Modifiers::COMMAND, Key::Num1, Command::Show(Tab::Pack)),
    (Modifiers::COMMAND, Key::Num2, Command::Show(Tab::Animate)),
    (Modifiers::COMMAND, Key::Num3, Command::Show(Tab::Looks)),
    (Modifiers::NONE, Key::F5, Command::Rebuild),
];

impl Command {
    /// The command's shortcut, as this operating system writes it.
    pub(super) fn keys(&self, context: &Context) -> String {
        let found = SHORTCUTS.into_iter().find(|(.., command)| command == self);
        found.map(|(held, key, _)| context.format_shortcut(&KeyboardShortcut::new(held, key))).unwrap_or_default()
    }
}

/// The shortcuts that were pressed, and the files that were dropped.
pub(super) fn from_input(context: &Context) -> Vec<Command> {
    // A text field has its own undo history.
    let is_typing = context.text_edit_focused();
    let offered =
        SHORTCUTS.into_iter().filter(|(.., command)| !is_typing || !matches!(command, Command::Undo | Command::Redo));
    context.input_mut(|input| {
        let dropped: Vec<PathBuf> = input.raw.dropped_files.iter().map(|file| file.path().into()).collect();
        let dropped = (!dropped.is_empty()).then_some(Command::Drop(dropped));
        let pressed = offered.filter(|&(held, key, _)| input.consume_key(held, key));
        pressed.map(|(.., command)| command).chain(dropped).collect()
    })
}
