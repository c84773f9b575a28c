//! The distinct pictures that are diced.

use std::{collections::HashMap, sync::Arc};

use marquetry_pixels::Rect;

use super::{
    anchors::Anchors,
    area::Area,
    matches::{self, Match},
    order,
    store::Window,
    variant::Variant,
};
use crate::model::{ChunkedPicture, Sprite};

/// A distinct picture with its fringe, and where the first sprite that shows it has it.
#[derive(Clone)]
pub(super) struct Figure {
    pub(super) picture: Arc<ChunkedPicture>,
    pub(super) origin: [u32; 2],
    pub(super) sprites: u32,
}

impl Figure {
    pub(super) fn rect(&self) -> Rect {
        Rect { x: self.origin[0], y: self.origin[1], ..self.picture.rect() }
    }

    pub(super) fn variant(&self) -> Variant<'_> {
        Variant { picture: &self.picture, origin: self.origin.map(|at| at as i32), sprites: self.sprites, tile_side: 1 }
    }

    /// The pixels that these joints depend on.
    pub(super) fn window_of(&self, area: Area) -> Window<'_> {
        let (corner, size) = self.variant().window(area);
        Window { picture: &self.picture, corner, size }
    }
}

pub(super) struct Figures {
    pub(super) list: Vec<Figure>,
    /// The index of each diced sprite, with that of its figure.
    pub(super) shown: Vec<(usize, usize)>,
}

impl Figures {
    /// Takes the pictures of the sprites that have a fringe.
    pub(super) fn take(sprites: &mut [&mut Sprite]) -> Self {
        let (mut list, mut shown, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, sprite) in sprites.iter_mut().enumerate().filter(|(_, sprite)| sprite.fringed) {
            let Some(picture) = sprite.picture.take() else { continue };
            let (figure, origin) =
                (*known.entry(picture.identity()).or_insert(list.len()), [sprite.kept.x, sprite.kept.y]);
            if figure == list.len() {
                list.push(Figure { picture: picture.into_chunked(origin), origin, sprites: 0 });
            }
            list[figure].sprites += 1;
            shown.push((index, figure));
        }
        Self { list, shown }
    }

    /// Puts the figures in order of likeness, and returns the matches of each. Those are found in the colour alone.
    pub(super) fn sort_and_match(&mut self, may_turn: bool) -> Vec<Vec<Match>> {
        let variants: Vec<Variant> = self.list.iter().map(Figure::variant).collect();
        let anchors = Anchors::of(&variants, may_turn);
        let (order, parents): (Vec<usize>, Vec<_>) = order::by_likeness(&variants, &anchors).into_iter().unzip();
        let sorted: Vec<Variant> = order.iter().map(|&figure| variants[figure]).collect();
        let matches = matches::find(&sorted, &parents, &anchors, may_turn);

        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &figure)| places[figure] = place);
        self.shown.iter_mut().for_each(|(_, figure)| *figure = places[*figure]);
        self.list = order.into_iter().map(|figure| self.list[figure].clone()).collect();
        matches
    }
}
