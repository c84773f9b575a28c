//! Which texels of a page belong to a piece, its ring included, and which pixel of the canvas each should show.
//! All of it is worked out from the manifest, and none of it by the code that paints pages.

use std::collections::HashMap;

use marquetry_atlas::{Atlas, Piece, Sprite};
use marquetry_pixels::Rect;

use super::VerifySettings;

/// The most that a manifest's record is believed, which is the most that `pack` takes.
const MAX_RING: u32 = 1024;
pub(super) const MAX_MIPS: u8 = 8;
/// A triangle that overlaps a texel by less than this may do so only through rounding.
const ROUNDING: f64 = 1.0 / 512.0;

/// Pieces that agree in this show the same stored picture: the page, the texels, and a mesh's vertices on the page.
type StoredTexels = (usize, Rect, Vec<[u32; 2]>);

/// The footprints of an atlas's pieces.
pub(super) struct Footprints<'a> {
    atlas: &'a Atlas,
    settings: &'a VerifySettings,
    /// Which of the left, top, right and bottom edges of each picture are repeated across its ring.
    extruded: HashMap<StoredTexels, [bool; 4]>,
}

/// The texels of one piece.
pub(super) struct Footprint<'a> {
    piece: &'a Piece,
    canvas: [u32; 2],
    /// Those that hold the picture itself. For a diced piece, they are all that bilinear filtering reads.
    picture: Rect,
    /// The same with the ring, in whole texels of the last mip level.
    pub(super) window: Rect,
    /// The mip levels that the window serves. Those of a sprite that was diced on a grid are checked as a whole.
    pub(super) mips: u8,
    is_diced: bool,
    extruded: [bool; 4],
    /// For each texel of the window, row by row, whether this piece decides its value.
    pub(super) owned: Vec<bool>,
}

impl<'a> Footprints<'a> {
    pub(super) fn of(atlas: &'a Atlas, settings: &'a VerifySettings) -> Self {
        let mut footprints = Self { atlas, settings, extruded: HashMap::new() };
        let mut diced = Vec::new();
        for (sprite, piece) in atlas.sprites.iter().flat_map(|s| s.pieces.iter().map(move |piece| (s, piece))) {
            let picture @ (_, texels, _) = &footprints.picture(sprite, piece);
            if footprints.is_diced(sprite) {
                diced.push(*texels);
                continue;
            }
            // An edge is extruded if it is the canvas's, in any of the sprites that share the picture.
            let sides = footprints.extruded.entry(picture.clone()).or_default();
            for (side, beyond) in sides.iter_mut().zip(just_beyond(*texels)) {
                let [x, y] = canvas_at(piece, beyond);
                *side |= x < 0.0 || y < 0.0 || x > sprite.size[0].into() || y > sprite.size[1].into();
            }
        }
        if footprints.diced_ring() > 0 && !footprints.leaves_out_diced_rings() {
            footprints.find_diced_edges(diced);
        }
        footprints
    }

    /// A diced piece may show the inside of a stored picture. Its edge is the picture's where no piece lies beyond it.
    fn find_diced_edges(&mut self, mut diced: Vec<Rect>) {
        let Some(&[width, height]) = self.atlas.pages.first().map(|page| &page.size) else { return };
        diced.sort_unstable_by_key(|rect| [rect.x, rect.y, rect.width, rect.height]);
        diced.dedup();
        let (page, mut shown) = (Rect::new(0, 0, width, height), vec![false; width as usize * height as usize]);
        diced.iter().for_each(|&rect| fill(&mut shown, page, rect));
        let is_shown =
            |[x, y]: [i64; 2]| page.contains(x as u32, y as u32) && shown[(y * i64::from(width) + x) as usize];
        for rect in diced {
            self.extruded.insert((0, rect, Vec::new()), just_beyond(rect).map(|beyond| !is_shown(beyond)));
        }
    }

    /// On several pages a stored picture may have parts that no piece shows, so the manifest does not tell its edges.
    /// Nor does it on a grid.
    pub(super) fn leaves_out_diced_rings(&self) -> bool {
        match self.settings.dice_grid {
            0 => self.settings.bilinear && self.diced_ring() > 0 && self.atlas.pages.len() > 1,
            side => self.settings.extrude > side / 2,
        }
    }

    /// The first texel of extrusion round a diced piece is the picture's own next pixel.
    fn diced_ring(&self) -> u32 {
        if self.settings.dice_grid > 0 { 0 } else { self.settings.extrude.saturating_sub(1) }
    }

    fn is_diced(&self, sprite: &Sprite) -> bool {
        self.settings.bilinear && sprite.borders.is_none()
    }

    fn page(&self, piece: &Piece) -> Rect {
        let [width, height] = self.atlas.pages[piece.page].size;
        Rect::new(0, 0, width, height)
    }

    fn picture(&self, sprite: &Sprite, piece: &Piece) -> StoredTexels {
        let (reach, texels) = (if self.is_diced(sprite) { 0.5 } else { 0.0 }, piece.texels);
        let [left, top] = [texels.x, texels.y].map(|start| (start - reach) as u32);
        let [right, bottom] = [texels.right(), texels.bottom()].map(|end| (end + reach).ceil() as u32);
        let vertices = piece.mesh.iter().flat_map(|mesh| &mesh.vertices);
        let vertices = vertices.map(|&vertex| piece.texel_at(vertex).map(f32::to_bits)).collect();
        (piece.page, Rect::new(left, top, right - left, bottom - top).intersection(self.page(piece)), vertices)
    }

    pub(super) fn get<'p>(&self, sprite: &Sprite, piece: &'p Piece) -> Footprint<'p> {
        let key @ (_, picture, _) = &self.picture(sprite, piece);
        let (picture, is_diced) = (*picture, self.is_diced(sprite));
        let extruded = self.extruded.get(key).copied().unwrap_or_default();
        let ring = if is_diced { self.diced_ring() } else { self.settings.extrude.max(self.settings.bilinear.into()) };
        let mips = if is_diced && self.settings.dice_grid > 0 { 0 } else { self.settings.mips.min(MAX_MIPS) };
        let ringed = |rect| with_ring(rect, ring.min(MAX_RING), 1 << mips);
        let window = ringed(picture).intersection(self.page(piece));

        let mut owned = vec![false; window.area() as usize];
        if let Some(mesh) = &piece.mesh {
            // Other sprites may nest in the window, but not in the ring round what the mesh draws.
            for triangle in &mesh.triangles {
                let corners = triangle.map(|index| piece.texel_at(mesh.vertices[index as usize]).map(f64::from));
                rows_of(corners).for_each(|row| fill(&mut owned, window, ringed(row)));
            }
        } else if is_diced {
            let end = |side: usize, outer: u32, inner: u32| if extruded[side] { outer } else { inner };
            let (left, right) = (end(0, window.x, picture.x), end(2, window.right(), picture.right()));
            let (top, bottom) = (end(1, window.y, picture.y), end(3, window.bottom(), picture.bottom()));
            fill(&mut owned, window, Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top)));
        } else {
            owned.fill(true);
        }
        Footprint { piece, canvas: sprite.size, picture, window, mips, is_diced, extruded, owned }
    }
}

impl Footprint<'_> {
    /// The picture without the outermost texels of a diced piece, which it shares with the pieces round it.
    fn interior(&self) -> Rect {
        let (Rect { x, y, width, height }, edge) = (self.picture, u32::from(self.is_diced));
        Rect::new(x + edge, y + edge, width.saturating_sub(2 * edge), height.saturating_sub(2 * edge))
    }

    /// Texels that redrawing the sprite is certain to have read.
    pub(super) fn redrawn(&self) -> Rect {
        if self.piece.mesh.is_some() { Rect::default() } else { self.interior() }
    }

    /// The texels that are bled from their neighbours on the page. The edge of a diced piece is bled from pixels beyond it.
    pub(super) fn bled(&self) -> Rect {
        if self.is_diced { self.interior() } else { self.window }
    }

    pub(super) fn owns(&self, x: u32, y: u32) -> bool {
        let Rect { x: left, y: top, width, .. } = self.window;
        self.window.contains(x, y) && self.owned[(y - top) as usize * width as usize + (x - left) as usize]
    }

    /// The pixel of the canvas that a texel of the window shows, or `None` where the ring stays clear.
    pub(super) fn pixel_at(&self, x: u32, y: u32) -> Option<[u32; 2]> {
        let ([left, top, right, bottom], picture) = (self.extruded, self.picture);
        let nearest = |at: u32, start: u32, end: u32, before: bool, after: bool| match at {
            _ if at < start => before.then_some(start),
            _ if at >= end => after.then_some(end.saturating_sub(1)),
            _ => Some(at),
        };
        let x = nearest(x, picture.x, picture.right(), left, right)?;
        let y = nearest(y, picture.y, picture.bottom(), top, bottom)?;
        let point = canvas_at(self.piece, [x.into(), y.into()]);
        Some([0, 1].map(|axis| (point[axis] as u32).min(self.canvas[axis].saturating_sub(1))))
    }
}

/// The point of the canvas at a texel's centre: the inverse of [`Piece::texel_at`].
fn canvas_at(piece: &Piece, [x, y]: [i64; 2]) -> [f64; 2] {
    let [left, top, width, height] = <[f32; 4]>::from(piece.canvas).map(f64::from);
    let texels = <[f32; 4]>::from(piece.texels).map(f64::from);
    let (u, v) = ((x as f64 + 0.5 - texels[0]) / texels[2], (y as f64 + 0.5 - texels[1]) / texels[3]);
    let [across, down] = [[u, v], [v, 1.0 - u], [1.0 - u, 1.0 - v], [1.0 - v, u]][usize::from(piece.turns % 4)];
    [left + width * if piece.mirrored { 1.0 - across } else { across }, top + height * down]
}

/// A texel that touches the rectangle on each of its left, top, right and bottom sides.
fn just_beyond(rect: Rect) -> [[i64; 2]; 4] {
    let [left, top, right, bottom] = [rect.x, rect.y, rect.right(), rect.bottom()].map(i64::from);
    [[left - 1, top], [left, top - 1], [right, top], [left, bottom]]
}

/// The rectangle grown by `ring`, and then to multiples of `cell`.
fn with_ring(rect: Rect, ring: u32, cell: u32) -> Rect {
    let [left, top] = [rect.x, rect.y].map(|start| start.saturating_sub(ring) / cell * cell);
    let [right, bottom] = [rect.right(), rect.bottom()].map(|end| (end + ring).next_multiple_of(cell));
    Rect::new(left, top, right - left, bottom - top)
}

/// Sets the flags of `rect`, among those of each texel of `window`.
fn fill(flags: &mut [bool], window: Rect, rect: Rect) {
    let rect = rect.intersection(window);
    for y in rect.y..rect.bottom() {
        let start = (y - window.y) as usize * window.width as usize + (rect.x - window.x) as usize;
        flags[start..][..rect.width as usize].fill(true);
    }
}

/// The texels that a triangle overlaps, a row at a time.
fn rows_of([a, b, c]: [[f64; 2]; 3]) -> impl Iterator<Item = Rect> {
    let whole = |from: f64, to: f64| ((from + ROUNDING) as u16).into()..u32::from((to - ROUNDING).ceil() as u16);
    whole(a[1].min(b[1]).min(c[1]), a[1].max(b[1]).max(c[1])).filter_map(move |row| {
        let (top, bottom) = (f64::from(row) + ROUNDING, f64::from(row + 1) - ROUNDING);
        let crossing = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|([_, y0], [_, y1])| y0.min(*y1) < bottom && y0.max(*y1) > top && y0 != y1);
        let ends = crossing.flat_map(|([x0, y0], [x1, y1])| {
            [top, bottom].map(|y| x0 + (x1 - x0) * ((y - y0) / (y1 - y0)).clamp(0.0, 1.0))
        });
        let (left, right) = ends.fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
        let columns = whole(left, right);
        (!columns.is_empty()).then(|| Rect::new(columns.start, row, columns.end - columns.start, 1))
    })
}
