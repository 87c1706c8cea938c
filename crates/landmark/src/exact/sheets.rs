//! Clear spans in, *sheets* out: parts of the ground that can each be handled as a flat drawing.
//!
//! A piece of ground that does not lie over itself is one sheet. Any other is divided, lowest first. A
//! wall bears on the ground within the agent's radius, so each patch brings that much ground along as its
//! *halo*, and a sheet does not lie over itself even with its halos. Sheets meet at *seams*.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::ground::{Ground, step};
use super::patches::{BLOCK, Patch, Patches};
use super::space::UNITS_PER_CELL;
use crate::lattice::{POS_X, POS_Z};
use crate::lists::Lists;

const NO_SHEET: u32 = u32::MAX;

/// A straight line between two sheets, in units.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub(super) from: IVec2,
    pub(super) to: IVec2,
    pub(super) left: u32,
    pub(super) right: u32,
}

pub(super) struct Sheets {
    pub(super) count: u32,
    patches: Patches,
    of_patch: Vec<u32>,
    /// For each patch, the other sheets that have it in a halo.
    onlookers: Lists,
}

impl Sheets {
    /// A piece of ground is left out unless it `is_wanted`, given its patches.
    pub(super) fn new(
        ground: Ground,
        is_wanted: impl Fn(&mut dyn Iterator<Item = Patch>) -> bool,
    ) -> Self {
        let patches = Patches::new(ground);
        let mut divider = Divider::new(ground, &patches);
        for piece in patches.pieces() {
            if is_wanted(&mut piece.iter().map(|&patch| patches.all[patch as usize])) {
                divider.divide(&piece);
            }
        }
        let Divider { count, of_patch, mut onlookers, .. } = divider;
        onlookers.sort_unstable();
        onlookers.dedup();
        let onlookers = Lists::new(patches.all.len(), onlookers.iter().copied());
        Self { count, patches, of_patch, onlookers }
    }

    #[inline]
    pub(super) fn patch_of(&self, span: u32) -> u32 {
        self.patches.of_span[span as usize]
    }

    #[inline]
    pub(super) fn of_patch(&self, patch: u32) -> u32 {
        self.of_patch[patch as usize]
    }

    #[inline]
    pub(super) fn of_span(&self, span: u32) -> Option<u32> {
        Some(self.of_patch(self.patch_of(span))).filter(|&sheet| sheet != NO_SHEET)
    }

    /// The sheets on which a wall beside this patch bears.
    pub(super) fn borne_on_by(&self, patch: u32) -> impl Iterator<Item = u32> {
        [self.of_patch(patch)].into_iter().chain(self.onlookers.of(patch).iter().copied())
    }

    /// Whether two patches are in the same sheet and in the same sheets' halos.
    #[inline]
    pub(super) fn bear_alike(&self, one: u32, other: u32) -> bool {
        one == other || self.borne_on_by(one).eq(self.borne_on_by(other))
    }

    /// The seams between clear spans.
    pub(super) fn seams(&self, ground: Ground) -> Vec<Seam> {
        let mut seams = Vec::new();
        for (patch, &Patch { block, .. }) in (0..).zip(&self.patches.all) {
            let (own, neighbours) = (self.of_patch(patch), self.patches.neighbours.of(patch));
            if neighbours.iter().all(|&other| self.of_patch(other) == own) {
                continue;
            }
            let cells =
                (0..BLOCK * BLOCK).map(|at| block * BLOCK + IVec2::new(at % BLOCK, at / BLOCK));
            let spans = cells.flat_map(|cell| ground.column(cell));
            for at in spans.filter(|at| self.patch_of(at.span) == patch) {
                for side in [POS_X, POS_Z] {
                    let other = ground.neighbour(at, side).and_then(|next| self.of_span(next.span));
                    let Some(other) = other.filter(|&other| other != own) else { continue };
                    let [from, to] =
                        [step(side), IVec2::ONE].map(|by| (at.cell() + by) * UNITS_PER_CELL);
                    let [left, right] = if side == POS_X { [own, other] } else { [other, own] };
                    seams.push(Seam { from, to, left, right });
                }
            }
        }
        let line = |seam: &Seam| (seam.left, seam.right, seam.from.x == seam.to.x);
        seams.sort_unstable_by_key(|seam| {
            let IVec2 { x, y } = seam.from;
            (line(seam), if seam.from.x == seam.to.x { [x, y] } else { [y, x] })
        });
        seams.dedup_by(|next, seam| {
            let goes_on = line(seam) == line(next) && seam.to == next.from;
            seam.to = if goes_on { next.to } else { seam.to };
            goes_on
        });
        seams
    }
}

/// The cells of each block that are taken, in a map that is cleared at no cost.
struct Occupancy {
    across: i32,
    /// The round in which a block was last written, and its cells.
    blocks: Vec<(u32, u16)>,
    round: u32,
}

impl Occupancy {
    fn new(blocks: IVec2) -> Self {
        Self { across: blocks.x, blocks: vec![(0, 0); blocks.element_product() as usize], round: 0 }
    }

    fn clear(&mut self) {
        self.round += 1;
    }

    #[inline]
    fn cells(&self, block: IVec2) -> u16 {
        let (round, cells) = self.blocks[(block.x + block.y * self.across) as usize];
        cells * u16::from(round == self.round)
    }

    #[inline]
    fn overlaps(&self, patch: &Patch) -> bool {
        self.cells(patch.block) & patch.cells != 0
    }

    #[inline]
    fn take(&mut self, block: IVec2, cells: u16) {
        self.blocks[(block.x + block.y * self.across) as usize] =
            (self.round, self.cells(block) | cells);
    }
}

struct Divider<'a> {
    patches: &'a Patches,
    blocks: IVec2,
    /// How many blocks a halo reaches.
    reach: i32,
    taken: Occupancy,
    /// The blocks whose halos reach ground that lies over other ground of its piece.
    near_overlap: Occupancy,
    /// For each patch, the last round of `taken` in which it was met.
    met_in: Vec<u32>,
    count: u32,
    of_patch: Vec<u32>,
    /// Pairs of a patch and a sheet.
    onlookers: Vec<[u32; 2]>,
}

impl<'a> Divider<'a> {
    fn new(ground: Ground, patches: &'a Patches) -> Self {
        let blocks = (ground.field.frame.size() + BLOCK - 1) / BLOCK;
        Self {
            patches,
            blocks,
            reach: (1.1 * ground.rules.radius + 1.5) as i32 / BLOCK + 1,
            taken: Occupancy::new(blocks),
            near_overlap: Occupancy::new(blocks),
            met_in: vec![0; patches.all.len()],
            count: 0,
            of_patch: vec![NO_SHEET; patches.all.len()],
            onlookers: Vec::new(),
        }
    }

    fn divide(&mut self, piece: &[u32]) {
        self.mark_overlaps(piece);
        let all = &self.patches.all;
        let (mut waiting, mut halos) = (Vec::new(), Vec::new());
        for &patch in piece {
            if self.near_overlap.overlaps(&all[patch as usize]) {
                let start = halos.len();
                self.add_halo(patch, &mut halos);
                waiting.push(start..halos.len());
            } else {
                self.of_patch[patch as usize] = self.count;
            }
        }
        // A halo starts with its own patch.
        waiting.sort_by_key(|halo| all[halos[halo.start] as usize].floor);
        let every_halo = waiting.clone();
        loop {
            self.taken.clear();
            waiting.retain(|halo| !self.add_to_sheet(&halos[halo.clone()]));
            self.count += 1;
            if waiting.is_empty() {
                break;
            }
        }
        for halo in every_halo {
            let (patch, own) = (halos[halo.start], self.of_patch[halos[halo.start] as usize]);
            for &seen in halos[halo].iter().filter(|&&seen| self.of_patch[seen as usize] != own) {
                self.onlookers.push([seen, own]);
                if !self.near_overlap.overlaps(&all[seen as usize]) {
                    // That one has no halo listed, but it would have this patch in it.
                    self.onlookers.push([patch, self.of_patch[seen as usize]]);
                }
            }
        }
    }

    fn mark_overlaps(&mut self, piece: &[u32]) {
        self.taken.clear();
        self.near_overlap.clear();
        for patch in piece.iter().map(|&patch| &self.patches.all[patch as usize]) {
            if self.taken.overlaps(patch) {
                let min = (patch.block - self.reach).max(IVec2::ZERO);
                let max = (patch.block + self.reach).min(self.blocks - 1);
                for z in min.y..=max.y {
                    (min.x..=max.x)
                        .for_each(|x| self.near_overlap.take(IVec2::new(x, z), u16::MAX));
                }
            }
            self.taken.take(patch.block, patch.cells);
        }
    }

    /// Where even a halo would lie over itself, as beside open stairs, it keeps the nearer storey.
    fn add_halo(&mut self, centre: u32, halos: &mut Vec<u32>) {
        let (all, mut done) = (&self.patches.all, halos.len());
        self.taken.clear();
        let mut candidates = &[centre][..];
        loop {
            for &next in candidates {
                let patch = &all[next as usize];
                let distance = (patch.block - all[centre as usize].block).abs().max_element();
                // Taking one back costs less than a branch that cannot be predicted.
                let joins = (distance <= self.reach) & !self.taken.overlaps(patch);
                self.taken.take(patch.block, patch.cells * u16::from(joins));
                halos.push(next);
                halos.truncate(halos.len() - usize::from(!joins));
            }
            let Some(&patch) = halos.get(done) else { return };
            (candidates, done) = (self.patches.neighbours.of(patch), done + 1);
        }
    }

    /// Adds a halo's own patch to the sheet in hand, unless that would then lie over itself.
    fn add_to_sheet(&mut self, halo: &[u32]) -> bool {
        let (all, round) = (&self.patches.all, self.taken.round);
        let fits = |&one: &u32| {
            self.met_in[one as usize] == round || !self.taken.overlaps(&all[one as usize])
        };
        if !halo.iter().all(fits) {
            return false;
        }
        for &one in halo {
            self.met_in[one as usize] = round;
            self.taken.take(all[one as usize].block, all[one as usize].cells);
        }
        self.of_patch[halo[0] as usize] = self.count;
        true
    }
}
