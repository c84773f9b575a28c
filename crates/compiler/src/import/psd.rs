//! Photoshop files: layer comps and alternatives become looks, and layers what their names say.

use std::collections::HashSet;

use marquetry_pixels::{Canvas, Image};
use marquetry_psd::{self as psd, Document, LayerState, Pixels, Visibility, is_psd};

use super::{
    importer::{FileContents, Importer, SourceFile},
    layers::{Composer, Layer, LayerRoles, LayerStack, Look, Preset, Showing, mark_false_normals, read_still},
};
use crate::{model::Maps, settings::WorkFormat};

pub(super) const IMPORTER: Importer = Importer {
    names: &["PSD"],
    recognises: is_psd,
    claims: |extension, _| matches!(extension, "psd" | "psb"),
    work_format: Some(WorkFormat::Psd),
    takes_map_files: false,
    read,
};

/// Whether the bytes are a Photoshop file with layer comps or alternatives.
#[cfg(feature = "unstable-studio")]
pub(crate) fn has_looks(bytes: &[u8]) -> bool {
    let has_alternatives = |document: &Document| document.layers().iter().any(|layer| layer.name.starts_with('*'));
    Document::parse(bytes).is_ok_and(|document| !document.comps().is_empty() || has_alternatives(&document))
}

fn text(error: psd::Error) -> String {
    match error.unsupported() {
        Some(_) => format!("{error}, or leave it out with --layer NAME=skip"),
        None => error.to_string(),
    }
}

fn read(source: &SourceFile, bytes: &[u8]) -> Result<FileContents, String> {
    let (document, name) = (&Document::parse(bytes).map_err(text)?, &source.file.name);
    if document.layers().is_empty() {
        let canvas = canvas_of(document.as_saved().map_err(text)?, document);
        return (source.emit)(source.whole_sprite(name, Maps::of_color(canvas))).map(|()| FileContents::default());
    }
    let layers = document.layers().iter();
    let mut layers: Vec<_> =
        layers.map(|it| Layer::new(&it.name, it.parent, it.is_group, Showing::of(is_visible(&it.state)))).collect();
    mark_false_normals(&mut layers, |layer| {
        document.layer_pixels(layer, &document.layers()[layer].state).ok().map(image_of)
    });
    let presets = document
        .comps()
        .iter()
        .map(|comp| Preset { name: &comp.name, is_visible: document.states_in(comp).iter().map(is_visible).collect() });
    let stack = LayerStack::new(layers, name, source.job.plan);
    let looks = stack.looks(&presets.collect::<Vec<_>>())?;
    // The merged image rounds otherwise than composing does, so among several looks it would share fewer texels.
    let composer = PsdComposer { document, may_use_merged: looks.list.len() == 1 };
    read_still(source, &stack, looks, &composer)
}

fn is_visible(state: &LayerState) -> bool {
    state.visibility == Visibility::Drawn
}

fn image_of(Pixels { bounds, rgba }: Pixels) -> Image {
    Image::from_bytes(bounds.width(), bounds.height(), rgba).unwrap_or_default()
}

fn canvas_of(pixels: Pixels, document: &Document) -> Canvas {
    let corner = [pixels.bounds.left as u32, pixels.bounds.top as u32];
    Canvas::with_visible_at(document.size(), corner, image_of(pixels)).unwrap_or_default()
}

struct PsdComposer<'a> {
    document: &'a Document<'a>,
    may_use_merged: bool,
}

impl PsdComposer<'_> {
    fn states_of(&self, look: &Look) -> Vec<LayerState> {
        let comp = look.preset.map(|preset| &self.document.comps()[preset]);
        comp.map_or_else(|| self.document.saved_states(), |comp| self.document.states_in(comp))
    }

    /// Each layer that these states draw, with its state.
    fn drawn(&self, states: &[LayerState]) -> Vec<Option<LayerState>> {
        let mut drawn: Vec<Option<LayerState>> = Vec::new();
        for (layer, state) in self.document.layers().iter().zip(states) {
            let is_drawn = is_visible(state) && layer.parent.is_none_or(|group| drawn[group].is_some());
            drawn.push(is_drawn.then_some(*state));
        }
        drawn
    }
}

impl Composer for PsdComposer<'_> {
    fn compose(&self, look: &Look, roles: &LayerRoles, layers: &HashSet<usize>) -> Result<Canvas, String> {
        let mut states = self.states_of(look);
        for ((state, layer), &showing) in states.iter_mut().zip(self.document.layers()).zip(&look.showing) {
            state.visibility = match showing {
                Showing::Shown if layer.is_group => Visibility::Drawn,
                Showing::Shown => Visibility::ShapeOnly,
                _ => Visibility::Hidden,
            };
        }
        for layer in layers.iter().flat_map(|&layer| roles.groups_above(layer).chain([layer])) {
            states[layer].visibility = Visibility::Drawn;
        }
        let is_as_saved = self.may_use_merged && self.drawn(&states) == self.drawn(&self.document.saved_states());
        let pixels = if is_as_saved { self.document.as_saved() } else { self.document.compose(&states) };
        Ok(canvas_of(pixels.map_err(text)?, self.document))
    }

    fn layer(&self, look: &Look, layer: usize) -> Result<([f32; 2], Image), String> {
        let pixels = self.document.layer_pixels(layer, &self.states_of(look)[layer]).map_err(text)?;
        Ok(([pixels.bounds.left as f32, pixels.bounds.top as f32], image_of(pixels)))
    }

    fn picture(&self) -> Option<Canvas> {
        Some(canvas_of(self.document.as_saved().ok()?, self.document))
    }
}
