//! Clear spans in, *patches* out: connected spans in one block of 4 x 4 cells, at most one in a cell.
//! They are few enough to sort into sheets quickly.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::ground::Ground;
use crate::NULL_AREA;
use crate::compact::Spans;
use crate::lattice::{NEG_X, NEG_Z};
use crate::lists::Lists;

pub(super) const BLOCK: i32 = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub(super) block: IVec2,
    /// A bit for each of the block's cells that it has, row by row.
    pub(super) cells: u16,
    /// That of its first span.
    pub(super) floor: u16,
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
        let Ground { field, window, .. } = ground;
        let mut builder = Builder {
            spans: &field.spans,
            all: vec![Patch::default()],
            of_span: vec![0; field.len()],
            last_met: vec![[0; 2]],
            pairs: Vec::new(),
        };
        for z in window.min.y..window.max.y {
            let starts = &field.spans.starts[z as usize * field.width()..][..=field.width()];
            for x in (0..field.width()).step_by(BLOCK as usize) {
                let starts = &starts[x..starts.len().min(x + BLOCK as usize + 1)];
                builder.add_row(IVec2::new(x as i32, z), starts);
            }
        }
        let Builder { all, of_span, pairs, .. } = builder;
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

struct Builder<'a> {
    spans: &'a Spans,
    all: Vec<Patch>,
    of_span: Vec<u32>,
    /// For each patch, the last one that it was found to have on its west and on its south.
    last_met: Vec<[u32; 2]>,
    /// Patches that are linked.
    pairs: Vec<[u32; 2]>,
}

impl Builder<'_> {
    /// Adds one row of a block, whose cells have these `starts` from the `first` on.
    #[inline(always)]
    fn add_row(&mut self, first: IVec2, starts: &[u32]) {
        let spans = starts[0] as usize..starts[starts.len() - 1] as usize;
        if let Ok(links) = self.spans.links[spans.clone()].try_into()
            && self.is_one_run(spans.start as u32, links)
        {
            let patch = self.add(spans.start, first, (1 << BLOCK) - 1);
            return self.of_span[spans][..BLOCK as usize].fill(patch);
        }
        let mut x = 0;
        for span in spans {
            x += starts[x + 1..].iter().take_while(|&&end| end as usize <= span).count();
            if self.spans.areas[span] != NULL_AREA {
                self.of_span[span] = self.add(span, first + IVec2::X * x as i32, 1);
            }
        }
    }

    /// Whether spans follow each other across the block, and all have the same patch on their south.
    #[inline(always)]
    fn is_one_run(&self, first: u32, links: &[[u32; 4]; BLOCK as usize]) -> bool {
        let south = |at: usize| self.of_span[links[at][NEG_Z] as usize];
        (1..links.len()).fold(true, |all, at| {
            all & (links[at][NEG_X] + 1 == first + at as u32) & (south(at) == south(0))
        })
    }

    /// Finds the patch for a `run` of cells, a bit for each, that starts with `span` in `cell`.
    #[inline(always)]
    fn add(&mut self, span: usize, cell: IVec2, run: u16) -> u32 {
        let (links, within) = (self.spans.links[span], cell & (BLOCK - 1));
        let (west, south) =
            (self.of_span[links[NEG_X] as usize], self.of_span[links[NEG_Z] as usize]);
        let own_cells = run << (within.x + BLOCK * within.y);
        let (mut patch, mut taken) = (if within.y > 0 { south } else { 0 }, own_cells);
        if within.x > 0 && west != 0 {
            // On a tight spiral, the patch may have another storey of the cell to the south.
            taken |= if south != west && south != 0 { own_cells >> BLOCK } else { 0 };
            patch = west;
        }
        if patch == 0 || self.all[patch as usize].cells & taken != 0 {
            patch = self.all.len() as u32;
            self.all.push(Patch { block: cell / BLOCK, cells: 0, floor: self.spans.gaps[span][0] });
            self.last_met.push([0; 2]);
        }
        self.all[patch as usize].cells |= own_cells;
        for (other, last) in [west, south].into_iter().zip(&mut self.last_met[patch as usize]) {
            if (other != patch) & (other != 0) & (other != *last) {
                self.pairs.push([patch, other]);
                *last = other;
            }
        }
        patch
    }
}
