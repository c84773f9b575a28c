//! Cuts one variant so that texels + price x quads is least, by dynamic programming over the spans of both axes.

use super::{
    area::Area,
    cell_table::{COPIES, CellTable, Content, STRETCHES},
    leaf::{Fill, Leaf},
};

/// The tables, kept from one variant to the next. Both have a row for each vertical span, and in it an entry for each
/// horizontal one.
#[derive(Default)]
pub(super) struct Guillotine {
    contents: Vec<Content>,
    costs: Vec<f32>,
}

impl Guillotine {
    /// `price` is what a quad costs, in texels.
    pub(super) fn cut(&mut self, whole: Area, cell_table: &CellTable, price: f32) -> Vec<Leaf> {
        self.fill_tables(cell_table, price);
        let copied = |area| Some(Leaf { area, visible: area, fill: Fill::Copy(cell_table.closest?) });
        let frame: Vec<Leaf> = whole.around(cell_table.searched).filter_map(copied).collect();
        let cost = self.costs[self.costs.len() - 1] + frame.len() as f32 * price;
        if Fill::New.cost(whole, price) < cost {
            return vec![Leaf { area: whole, visible: whole, fill: Fill::New }];
        }
        [frame, self.read_leaves(cell_table, price)].concat()
    }

    fn fill_tables(&mut self, CellTable { columns, rows, cells, .. }: &CellTable, price: f32) {
        let width = columns.spans.len();
        self.contents.resize(width * rows.spans.len(), Content::NOTHING);
        self.costs.resize(width * rows.spans.len(), 0.0);
        let row_of = |span: u32| span as usize * width..(span as usize + 1) * width;

        for (index, span) in rows.spans.iter().enumerate() {
            let (known, contents) = self.contents[..(index + 1) * width].split_at_mut(index * width);
            if let Some(&[upper, lower]) = rows.cuts(span).first() {
                let halves = known[row_of(upper)].iter().zip(&known[row_of(lower)]);
                contents.iter_mut().zip(halves).for_each(|(whole, (upper, lower))| *whole = upper.and(*lower));
            } else {
                let cells = &cells[span.cells.start * (columns.lines.len() - 1)..];
                for (column, span) in columns.spans.iter().enumerate() {
                    contents[column] = match columns.cuts(span).first() {
                        Some(&[left, right]) => contents[left as usize].and(contents[right as usize]),
                        None => cells[span.cells.start],
                    };
                }
            }

            let (known, costs) = self.costs[..(index + 1) * width].split_at_mut(index * width);
            costs.iter_mut().zip(&*contents).for_each(|(cost, &content)| *cost = uncut_cost(content, price));
            for &[upper, lower] in rows.cuts(span) {
                let halves = known[row_of(upper)].iter().zip(&known[row_of(lower)]);
                costs.iter_mut().zip(halves).for_each(|(cost, (upper, lower))| *cost = least(*cost, upper + lower));
            }
            for (column, span) in columns.spans.iter().enumerate() {
                // No cut can beat a single quad.
                if costs[column] > price {
                    let halves =
                        columns.cuts(span).iter().map(|&[left, right]| costs[left as usize] + costs[right as usize]);
                    costs[column] = halves.fold(costs[column], least);
                }
            }
        }
    }

    /// Follows the cuts that gave the least costs, from the whole area down.
    fn read_leaves(&self, CellTable { columns, rows, closest, .. }: &CellTable, price: f32) -> Vec<Leaf> {
        let entry = |[column, row]: [u32; 2]| row as usize * columns.spans.len() + column as usize;
        let mut leaves = Vec::new();
        let mut pending = vec![[columns.spans.len() as u32 - 1, rows.spans.len() as u32 - 1]];
        while let Some(spans @ [column, row]) = pending.pop() {
            let (across, down) = (&columns.spans[column as usize], &rows.spans[row as usize]);
            let (content, cost) = (self.contents[entry(spans)], self.costs[entry(spans)]);
            if cost < uncut_cost(content, price) {
                let beside = columns.cuts(across).iter().map(|cut| cut.map(|column| [column, row]));
                let above = rows.cuts(down).iter().map(|cut| cut.map(|row| [column, row]));
                let total = |halves: &[[u32; 2]; 2]| self.costs[entry(halves[0])] + self.costs[entry(halves[1])];
                pending.extend(beside.chain(above).min_by(|a, b| total(a).total_cmp(&total(b))).into_iter().flatten());
            } else {
                let (visible, copies) = (content.visible(), content.ways & COPIES);
                let axes = STRETCHES.map(|bit| content.ways & bit != 0);
                let fill = match *closest {
                    _ if visible.is_empty() => Fill::New,
                    // A copy of the closest match will likely join its neighbours.
                    Some(closest) if copies >> closest & 1 == 1 => Fill::Copy(closest),
                    _ if copies != 0 && axes != [true; 2] => Fill::Copy(copies.trailing_zeros() as usize),
                    _ if axes != [false; 2] => Fill::Stretched(axes),
                    _ => Fill::New,
                };
                let visible = if visible.is_empty() { Area::default() } else { visible };
                leaves.push(Leaf { area: Area::new(columns.joints(across), rows.joints(down)), visible, fill });
            }
        }
        leaves
    }
}

/// The least [`Fill::cost`] of the content, written without branches, since the search spends much of its time here.
fn uncut_cost(content: Content, price: f32) -> f32 {
    let (visible, [across, down]) = (content.visible(), STRETCHES.map(|bit| content.ways & bit != 0));
    let side = |joints: i32, is_stretched: bool| if is_stretched { 2.0 } else { (joints + 1) as f32 };
    let stored = side(visible.width(), across) * side(visible.height(), down);
    let cost = if (content.ways & COPIES != 0) | across & down { price } else { price + stored };
    if visible.is_empty() { 0.0 } else { cost }
}

/// Unlike `f32::min`, one instruction.
fn least(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}
