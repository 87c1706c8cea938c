//! Clear spans in, *patches* out: connected spans in one block of 4 x 4 cells, at most one in a cell.
//! They are few enough to sort into sheets quickly.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::ground::Ground;
use crate::lattice::{NEG_X, NEG_Z};

pub(super) const BLOCK: i32 = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub(super) block: IVec2,
    /// A bit for each of the block's cells that it has, row by row.
    pub(super) cells: u16,
    /// That of its first span.
    pub(super) floor: u16,
}

/// Lists of numbers, one after another.
#[derive(Default)]
pub(super) struct Lists {
    /// Where each list starts, and then where the last ends.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// `count` lists, from pairs of a list and an item. Items keep their order.
    pub(super) fn new(
        count: usize,
        pairs: impl DoubleEndedIterator<Item = [u32; 2]> + Clone,
    ) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|[list, _]| starts[list as usize] += 1);
        let total = starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        let mut items = vec![0; total as usize];
        for [list, item] in pairs.rev() {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(super) fn of(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

pub(super) struct Patches {
    /// Patch 0 is that of no span.
    pub(super) all: Vec<Patch>,
    pub(super) of_span: Vec<u32>,
    /// For each patch, those that it has a link to. One may be listed twice.
    pub(super) neighbours: Lists,
}

impl Patches {
    pub(super) fn new(ground: Ground) -> Self {
        let spans = &ground.field.spans;
        let (mut all, mut of_span) = (vec![Patch::default()], vec![0; ground.field.len()]);
        // For each patch, the last one that it was found to have on its west and on its south.
        let (mut last_met, mut pairs) = (vec![[0; 2]], Vec::new());
        ground.for_each_span(0..ground.field.height(), |at| {
            let (links, within) = (spans.links[at.span as usize], at.cell() & (BLOCK - 1));
            let before @ [west, south] = [NEG_X, NEG_Z].map(|side| of_span[links[side] as usize]);
            let own_cell = 1_u16 << (within.x + BLOCK * within.y);
            let (mut patch, mut taken) = (if within.y > 0 { south } else { 0 }, own_cell);
            if within.x > 0 && west != 0 {
                // On a tight spiral, the patch may have another storey of the cell to the south.
                taken |= if south != west && south != 0 { own_cell >> BLOCK } else { 0 };
                patch = west;
            }
            if patch == 0 || all[patch as usize].cells & taken != 0 {
                patch = all.len() as u32;
                let floor = spans.gaps[at.span as usize][0];
                all.push(Patch { block: at.cell() / BLOCK, cells: 0, floor });
                last_met.push([0; 2]);
            }
            all[patch as usize].cells |= own_cell;
            of_span[at.span as usize] = patch;
            for (other, last) in before.into_iter().zip(&mut last_met[patch as usize]) {
                if other != patch && other != 0 && core::mem::replace(last, other) != other {
                    pairs.push([patch, other]);
                }
            }
        });
        let neighbours = Lists::new(all.len(), pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]));
        Self { all, of_span, neighbours }
    }

    /// The patches of each connected piece of ground.
    pub(super) fn pieces(&self) -> Vec<Vec<u32>> {
        let (mut pieces, mut is_taken) = (Vec::new(), vec![false; self.all.len()]);
        for first in 1..self.all.len() {
            if core::mem::replace(&mut is_taken[first], true) {
                continue;
            }
            let (mut piece, mut done) = (vec![first as u32], 0);
            while let Some(&patch) = piece.get(done) {
                let others = self.neighbours.of(patch).iter();
                piece.extend(
                    others.filter(|&&one| !core::mem::replace(&mut is_taken[one as usize], true)),
                );
                done += 1;
            }
            pieces.push(piece);
        }
        pieces
    }
}
