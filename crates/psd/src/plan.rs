//! Which layers one picture draws, and what is clipped to what.

use crate::blend::BlendMode;
use crate::document::Document;
use crate::error::{Cause, Error, Place};
use crate::layer::{Contents, Layer, LayerState, Visibility};
use crate::limits::MAX_DRAWN_PIXELS;
use crate::pixels::Rect;

/// A layer or a group that draws something.
pub(crate) struct Node<'a> {
    index: usize,
    pub(crate) layer: &'a Layer<'a>,
    pub(crate) state: LayerState,
    pub(crate) contents: &'a Contents,
    pub(crate) children: Vec<Step<'a>>,
    /// It draws nothing outside these, which lie within the canvas.
    pub(crate) bounds: Rect,
}

impl Node<'_> {
    pub(crate) fn passes_through(&self) -> bool {
        self.layer.is_group && self.state.blend == BlendMode::PassThrough
    }
}

/// A layer or a group to draw over what lies beneath, with those that are clipped to it. Lists run from the bottom up.
pub(crate) struct Step<'a> {
    /// `None` if it only has a shape.
    pub(crate) base: Option<Node<'a>>,
    pub(crate) clipped: Vec<Node<'a>>,
    /// The base with all that has a shape in it, where the clipped layers blend with what lies beneath the base too.
    /// Without it, they blend with the base alone.
    pub(crate) shape: Option<Node<'a>>,
}

impl Step<'_> {
    pub(crate) fn bounds(&self) -> Rect {
        self.shape.as_ref().or(self.base.as_ref()).map(|node| node.bounds).unwrap_or_default()
    }
}

pub(crate) fn bounds(steps: &[Step]) -> Rect {
    steps.iter().map(Step::bounds).fold(Rect::default(), Rect::union)
}

/// The steps that draw the whole picture.
pub(crate) fn stack<'a>(document: &'a Document, states: &'a [LayerState]) -> Result<Vec<Step<'a>>, Error> {
    let layers = document.layers();
    // The top level comes last.
    let (mut children, mut is_whole) = (vec![Vec::new(); layers.len() + 1], vec![true; layers.len() + 1]);
    for (index, layer) in layers.iter().enumerate() {
        children[layer.parent.unwrap_or(layers.len())].push(index);
    }
    for (index, layer) in layers.iter().enumerate().rev() {
        is_whole[index] &= states[index].visibility != Visibility::ShapeOnly;
        is_whole[layer.parent.unwrap_or(layers.len())] &=
            is_whole[index] || states[index].visibility == Visibility::Hidden;
    }
    Planner { document, states, children: &children, is_whole, work: 0 }.steps(layers.len(), false)
}

struct Planner<'a, 'p> {
    document: &'a Document<'a>,
    states: &'a [LayerState],
    /// By group.
    children: &'p [Vec<usize>],
    /// Whether all of a layer or a group that has a shape is also drawn.
    is_whole: Vec<bool>,
    /// The pixels of all nodes so far.
    work: u64,
}

impl<'a> Planner<'a, '_> {
    /// With `for_shape`, the layers that only have a shape count too.
    fn steps(&mut self, group: usize, for_shape: bool) -> Result<Vec<Step<'a>>, Error> {
        let (layers, mut steps) = (self.document.layers(), Vec::new());
        for run in self.children[group].chunk_by(|_, &above| layers[above].is_clipped) {
            if self.states[run[0]].visibility == Visibility::Hidden {
                continue;
            }
            let mut clipped = Vec::new();
            for &layer in run[1..].iter().filter(|_| !for_shape) {
                clipped.extend(self.node(layer, false)?);
            }
            let (base, layer) = (self.node(run[0], for_shape)?, &layers[run[0]]);
            let is_isolated = self.is_whole[run[0]]
                && layer.blends_clipped_as_group
                && !base.as_ref().is_some_and(Node::passes_through);
            let shape = if clipped.is_empty() || is_isolated { None } else { self.node(run[0], true)? };
            steps.extend((base.is_some() || shape.is_some()).then_some(Step { base, clipped, shape }));
        }
        Ok(steps)
    }

    /// `None` if the layer draws nothing.
    fn node(&mut self, index: usize, for_shape: bool) -> Result<Option<Node<'a>>, Error> {
        let (layer, state) = (&self.document.layers()[index], self.states[index]);
        let counts = state.visibility == Visibility::Drawn || for_shape && state.visibility == Visibility::ShapeOnly;
        if !counts || state.opacity == 0 {
            return Ok(None);
        }
        let children = self.steps(index, for_shape)?;
        if layer.is_group && children.is_empty() {
            return Ok(None);
        }
        if let Some(feature) = state.unsupported {
            return Err(self.document.fault(index, Cause::Unsupported(feature)));
        }
        let contents = self.document.contents(index)?;
        let own = contents.pixels.bounds.shifted(state.offset).intersection(self.document.header.canvas);
        let bounds = own.union(bounds(&children));
        self.work += bounds.area() as u64;
        if self.work > MAX_DRAWN_PIXELS {
            return Err(Cause::TooMuchDrawn.at(Place::File));
        }
        Ok((!bounds.is_empty()).then_some(Node { index, layer, state, contents, children, bounds }))
    }
}

/// All that decides the pixels of one tile of the canvas. Pictures that differ elsewhere have the same key for it.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct TileKey {
    pub(crate) area: Rect,
    nodes: Vec<NodeKey>,
}

#[derive(PartialEq, Eq, Hash)]
struct NodeKey {
    index: usize,
    state: LayerState,
    /// Whether its step has a shape, and whether the node is that shape.
    shape: Option<bool>,
}

impl TileKey {
    /// `None` if nothing is drawn there.
    pub(crate) fn of(steps: &[Step], area: Rect) -> Option<Self> {
        let mut key = Self { area, nodes: Vec::new() };
        key.add(steps);
        (!key.nodes.is_empty()).then_some(key)
    }

    fn add(&mut self, steps: &[Step]) {
        let area = self.area;
        for step in steps.iter().filter(|step| !step.bounds().intersection(area).is_empty()) {
            let nodes = step.base.iter().chain(&step.clipped).map(|node| (node, false));
            for (node, is_shape) in nodes.chain(step.shape.iter().map(|node| (node, true))) {
                if node.bounds.intersection(area).is_empty() {
                    continue;
                }
                let shape = step.shape.as_ref().map(|_| is_shape);
                self.nodes.push(NodeKey { index: node.index, state: node.state, shape });
                self.add(&node.children);
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.nodes.as_slice())
    }
}
