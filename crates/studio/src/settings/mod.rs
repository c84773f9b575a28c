//! The settings of the chosen job. The compiler describes them, so every flag has its control.

mod inputs;

use std::path::Path;

use eframe::egui::{
    Align, Checkbox, CollapsingHeader, ComboBox, Label, Layout, Panel, Response, RichText, ScrollArea, Sense, Ui, vec2,
};
pub(crate) use inputs::InputKind;
use marquetry_compiler::{AtlasPreview, Error, Project, Setting, SettingValue};

use crate::{
    document::Document,
    ui::{
        icons::Icon,
        text::{self, title},
        theme, widgets,
        wording::naming_controls,
    },
};

const LABEL_WIDTH: f32 = 112.0;
const OUTPUT: &str = "output";
const INPUTS: &str = "inputs";
const EXCLUDE: &str = "exclude";
/// The groups that are open at first. The rest hold what is seldom changed.
const USUAL_GROUPS: [&str; 4] = ["Pages", "Paint", "Dice mode", "Polygon mode"];

#[derive(Default)]
pub(crate) struct SettingsPanel {
    settings: Vec<Setting>,
    /// Empty for one model.
    inputs: Vec<String>,
    /// The setting that is shown with the inputs, and not in its group.
    exclude: Option<Setting>,
    format_warning: Option<String>,
    /// The project's text and the job that the settings were read from.
    read_from: (String, usize),
    /// The key whose last value was refused, and the reason.
    refusal: Option<(String, String)>,
}

impl SettingsPanel {
    pub(crate) fn set(&mut self, document: &mut Document, key: &str, values: &[impl AsRef<str>]) {
        let values: Vec<&str> = values.iter().map(AsRef::as_ref).collect();
        self.edit(document, key, |project, job| project.set(job, key, &values));
    }

    /// Leaves the files of these sprites out of the atlas.
    pub(crate) fn exclude<'a>(
        &mut self,
        document: &mut Document,
        preview: &AtlasPreview,
        sprites: impl Iterator<Item = &'a str>,
    ) {
        let Some(Setting { value: SettingValue::List(known), .. }) = &self.exclude else { return };
        let added = document.job().globs_excluding(&sprites.filter_map(|sprite| preview.source_of(sprite)).collect());
        let globs: Vec<String> = known.iter().cloned().chain(added).collect();
        self.set(document, EXCLUDE, &globs);
    }

    fn edit(
        &mut self,
        document: &mut Document,
        key: &str,
        change: impl FnOnce(&mut Project, usize) -> Result<(), Error>,
    ) {
        let cause = |error| match error {
            // The error's line number refers to a text that was never saved, so it is left out.
            Error::Project { message, .. } => {
                let cause = message.lines().next().unwrap_or_default();
                cause.strip_prefix(&format!("{key}: ")).map_or(cause.into(), |cause| format!("--{key}: {cause}"))
            }
            other => other.to_string(),
        };
        self.refusal = document.edit_project(change).err().map(|error| (key.into(), cause(error)));
    }

    fn read(&mut self, document: &Document) {
        let (project, job) = (document.project(), document.job_index());
        let mut settings = project.settings(job);
        let exclude = settings.extract_if(.., |setting| setting.key == EXCLUDE).last();
        *self = Self {
            settings,
            inputs: project.written_inputs(job),
            exclude,
            format_warning: text::format_warning(document.job().unexported().into_iter()),
            read_from: (project.text().into(), job),
            refusal: None,
        };
    }

    /// Returns the kind of inputs that the user wants to pick.
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Option<InputKind> {
        if (document.project().text(), document.job_index()) != (&self.read_from.0, self.read_from.1) {
            self.read(document);
        }
        let contents = |ui: &mut Ui| {
            let wanted = if self.inputs.is_empty() { None } else { self.show_inputs(ui, document) };
            self.show_settings(ui, document);
            wanted
        };
        let panel = Panel::left("settings").frame(theme::panel()).default_size(290.0).size_range(260.0..=460.0);
        panel.show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner).inner
    }

    fn show_inputs(&mut self, ui: &mut Ui, document: &mut Document) -> Option<InputKind> {
        let wanted = inputs::add_buttons(ui);
        let own_folder = text::file_name(document.project().path().parent().unwrap_or(Path::new("")));
        if let Some(index) = inputs::list(ui, &self.inputs, &own_folder) {
            self.edit(document, INPUTS, |project, job| project.remove_input(job, index));
        }
        self.show_refusal(ui, INPUTS);
        let area = ScrollArea::vertical().id_salt(EXCLUDE).max_height(inputs::LIST_HEIGHT).stick_to_bottom(true);
        if let Some(globs) = area.show(ui, |ui| row(ui, self.exclude.as_ref()?)).inner {
            self.set(document, EXCLUDE, &globs);
        }
        self.show_refusal(ui, EXCLUDE);
        ui.separator();
        wanted
    }

    fn show_settings(&mut self, ui: &mut Ui, document: &mut Document) {
        ui.label(widgets::caption("Settings"));
        let output = document.output_of(document.job_index());
        let typed = ui.horizontal(|ui| {
            label(ui, RichText::new("Output")).on_hover_text("Where Publish writes, from the project's folder");
            widgets::field(ui, "Output", &output, "", ui.available_width())
        });
        if let Some(output) = typed.inner {
            self.edit(document, OUTPUT, |project, job| project.set_output(job, &output));
        }
        self.show_refusal(ui, OUTPUT);

        let mut groups: Vec<&[Setting]> = self.settings.chunk_by(|a, b| a.group == b.group).collect();
        // The settings of the chosen mode go next to the mode's own control.
        groups.sort_by_key(|group| {
            group[0].group.as_deref().map(|name| (!name.ends_with(" mode"), !USUAL_GROUPS.contains(&name)))
        });
        let mut change = None;
        for group in groups {
            let mut rows = |ui: &mut Ui| {
                for setting in group {
                    change = change.take().or(row(ui, setting).map(|values| (setting.key.clone(), values)));
                    self.show_refusal(ui, &setting.key);
                    if let Some(warning) = self.format_warning.as_ref().filter(|_| setting.key == "format") {
                        ui.label(RichText::new(warning).size(12.0).weak());
                    }
                }
            };
            let Some(name) = &group[0].group else {
                rows(ui);
                continue;
            };
            ui.separator();
            let is_open = USUAL_GROUPS.contains(&name.as_str()) || group.iter().any(|setting| setting.is_set);
            CollapsingHeader::new(RichText::new(name).color(theme::BRIGHT))
                .default_open(is_open)
                .show_unindented(ui, rows);
        }
        if let Some((key, values)) = change {
            self.set(document, &key, &values);
        }
    }

    fn show_refusal(&self, ui: &mut Ui, key: &str) {
        if let Some((_, cause)) = self.refusal.as_ref().filter(|(refused, _)| refused == key) {
            ui.label(RichText::new(naming_controls(cause)).color(theme::RED).size(12.0));
        }
    }
}

fn label(ui: &mut Ui, text: RichText) -> Response {
    let cell = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 22.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(Label::new(text).wrap().sense(Sense::click()))
    });
    cell.inner
}

/// Returns the setting's new values, if the user has changed it.
fn row(ui: &mut Ui, setting: &Setting) -> Option<Vec<String>> {
    let name = title(&setting.key);
    let mut is_reset = false;
    let given = ui.horizontal_top(|ui| {
        let text = RichText::new(&name).color(if setting.is_set { theme::ACCENT } else { theme::TEXT });
        let aside = if setting.is_set { "\n\nRight-click to reset it." } else { "" };
        let label = label(ui, text).on_hover_text(format!("{}.{aside}", naming_controls(&setting.help)));
        label.context_menu(|ui| is_reset = ui.button("Reset").clicked());
        control(ui, setting, &name)
    });
    given.inner.or(is_reset.then(Vec::new))
}

fn control(ui: &mut Ui, setting: &Setting, name: &str) -> Option<Vec<String>> {
    let width = ui.available_width();
    // The placeholder of a bare number would tell the user nothing.
    let hint = &if setting.hint == "N" { String::new() } else { setting.hint.to_lowercase() };
    match &setting.value {
        &SettingValue::Switch(mut is_on) => {
            ui.add(Checkbox::without_text(&mut is_on)).accessible_name(name).changed().then(|| vec![is_on.to_string()])
        }
        SettingValue::Choice { chosen, choices, takes_several } => {
            let text = if chosen.is_empty() { hint } else { chosen };
            let list = ComboBox::from_id_salt(name).width(width).height(400.0).selected_text(text).show_ui(ui, |ui| {
                let offer = |choice| ui.horizontal(|ui| choice_item(ui, choice, chosen, *takes_several)).inner;
                choices.iter().filter_map(offer).last().map(|words| vec![words])
            });
            list.response.accessible_name(name);
            list.inner.flatten()
        }
        SettingValue::Text(text) => {
            let typed = widgets::field(ui, name, text, hint, width)?;
            Some(Vec::from_iter(Some(typed).filter(|typed| !typed.is_empty())))
        }
        SettingValue::List(values) => {
            // Typing in the last, empty field adds a value. Emptying any other field removes its value.
            let mut edited = [&values[..], &[String::new()]].concat();
            ui.vertical(|ui| {
                for (value, number) in edited.iter_mut().zip(1..) {
                    if let Some(typed) =
                        ui.horizontal(|ui| list_item(ui, &format!("{name} {number}"), value, hint)).inner
                    {
                        *value = typed;
                    }
                }
            });
            edited.retain(|value| !value.is_empty());
            (edited != *values).then_some(edited)
        }
        _ => None,
    }
}

/// The new choice, if this word was clicked. The word chooses itself alone, and its box adds it to the others.
fn choice_item(ui: &mut Ui, (word, help): &(String, String), chosen: &str, takes_several: bool) -> Option<String> {
    let mut words: Vec<&str> = chosen.split(',').collect();
    let mut is_chosen = words.contains(&word.as_str());
    if takes_several && ui.add(Checkbox::without_text(&mut is_chosen)).accessible_name(format!("also {word}")).changed()
    {
        words.retain(|other| other != word);
        words.extend(is_chosen.then_some(word.as_str()));
        return Some(words.join(",")).filter(|words| !words.is_empty());
    }
    let item = ui.selectable_label(is_chosen, word);
    if help.is_empty() { item } else { item.on_hover_text(help) }.clicked().then(|| word.clone())
}

/// Returns the item's new text, which is empty if the item was removed.
fn list_item(ui: &mut Ui, name: &str, value: &str, hint: &str) -> Option<String> {
    ui.spacing_mut().item_spacing.x = 0.0;
    let button_width = if value.is_empty() { 0.0 } else { 24.0 };
    let typed = widgets::field(ui, name, value, hint, ui.available_width() - button_width);
    let is_removed =
        !value.is_empty() && widgets::icon_button(ui, Icon::Cross, &format!("Remove {value}"), false).clicked();
    is_removed.then(String::new).or(typed)
}
