//! The ledge filter: a heightfield in, and out with no walkable span beside a drop.
//!
//! Each walkable span is compared with the open spaces in the four columns beside it, for a block of
//! sixteen columns at once. Ledges are listed first and marked after, so that threads only read.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::plane::{BLOCK, Heights, Mask, SKY};
use super::{Row, cells};
use crate::parallel::{map, ranges};
use crate::simd::simd_level;
use crate::{Heightfield, RecastContext, TimerCategory};

/// Makes spans unwalkable that lie beside a drop of more than `walkable_climb` cells, or on
/// ground that rises more than that from one side of them to the other. What a smooth slope at the
/// config's `walkable_slope_angle` rises is always allowed, except under `compat`.
///
/// A drop counts only where the agent, `walkable_height` cells tall, fits over its edge.
#[doc(alias = "rcFilterLedgeSpans")]
pub fn filter_ledge_spans(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_height: i32,
    walkable_climb: i32,
) {
    ctx.timed(TimerCategory::Filter, || {
        let height = cells(walkable_height);
        let [climb, rise_across] =
            [1, 2].map(|run| field.frame.smooth_rise(run, height).max(cells(walkable_climb)));
        let agent = Agent { height, climb, rise_across };
        let bands = ranges(field.height(), field.bands(ctx));
        for ledges in map(bands, |band| dispatch!(simd_level(), simd => agent.find(simd, field, band))) {
            dispatch!(simd_level(), simd => {
                for Ledges { z, plane, columns } in ledges {
                    let columns = Mask::from_bitmask(simd, columns.into());
                    field.rows[usize::from(z)].planes[plane as usize].set_areas(simd, columns, Heights::splat(simd, 0));
                }
            });
        }
    });
}

/// The ledges of one plane, with a bit for each of its columns.
struct Ledges {
    z: u16,
    plane: u32,
    columns: u16,
}

/// An open space in each column of a block; no room where a column has no such space.
#[derive(Clone, Copy)]
struct Gap<S: Simd> {
    floor: Heights<S>,
    ceiling: Heights<S>,
}

impl<S: Simd> Gap<S> {
    /// The gaps one column to the west of these, where `west` has those of the block before.
    #[inline(always)]
    fn one_west(self, west: Self) -> Self {
        Self {
            floor: west.floor.slide::<{ BLOCK - 1 }>(self.floor),
            ceiling: west.ceiling.slide::<{ BLOCK - 1 }>(self.ceiling),
        }
    }

    /// The gaps one column to the east of these, where `east` has those of the block after.
    #[inline(always)]
    fn one_east(self, east: Self) -> Self {
        Self {
            floor: self.floor.slide::<1>(east.floor),
            ceiling: self.ceiling.slide::<1>(east.ceiling),
        }
    }
}

/// The planes of one block, from the bottom up.
#[derive(Clone, Copy)]
struct Stack<'a> {
    row: &'a Row,
    at: Option<usize>,
}

impl Stack<'_> {
    #[inline(always)]
    fn bottoms<S: Simd>(self, simd: S) -> Heights<S> {
        Heights::load_array_ref(simd, &self.row.plane(self.at).min)
    }

    /// The space above the next plane.
    #[inline(always)]
    fn next_gap<S: Simd>(&mut self, simd: S) -> Gap<S> {
        let floor = Heights::load_array_ref(simd, &self.row.plane(self.at).max);
        self.at = self.at.and_then(|at| self.row.above(at));
        Gap { floor, ceiling: floor.simd_eq(0).select(floor, self.bottoms(simd)) }
    }

    #[inline(always)]
    fn has_several(self) -> bool {
        self.at.is_some_and(|at| self.row.above(at).is_some())
    }

    /// The space above the lowest plane, if that is the only one.
    #[inline(always)]
    fn only_gap<S: Simd>(self, simd: S) -> Gap<S> {
        let floor = Heights::load_array_ref(simd, &self.row.plane(self.at).max);
        Gap { floor, ceiling: floor.simd_eq(0).select(floor, Heights::splat(simd, SKY)) }
    }
}

/// A block and the four beside it.
#[derive(Clone, Copy)]
struct Around<'a> {
    own: Stack<'a>,
    west: Stack<'a>,
    east: Stack<'a>,
    south: Stack<'a>,
    north: Stack<'a>,
}

impl Around<'_> {
    /// The highest bottom of the four columns beside each: below that there is nothing to land on.
    #[inline(always)]
    fn void<S: Simd>(self, simd: S) -> Heights<S> {
        let own = self.own.bottoms(simd);
        let west = self.west.bottoms(simd).slide::<{ BLOCK - 1 }>(own);
        let east = own.slide::<1>(self.east.bottoms(simd));
        west.max(east).max(self.south.bottoms(simd)).max(self.north.bottoms(simd))
    }

    /// The one gap on each side, if no block has more. So it is in the open.
    #[inline(always)]
    fn only_gaps<S: Simd>(self, simd: S) -> Option<[Gap<S>; 4]> {
        let Self { own, west, east, south, north } = self;
        if own.has_several()
            | west.has_several()
            | east.has_several()
            | south.has_several()
            | north.has_several()
        {
            return None;
        }
        let own = own.only_gap(simd);
        Some([
            own.one_west(west.only_gap(simd)),
            own.one_east(east.only_gap(simd)),
            south.only_gap(simd),
            north.only_gap(simd),
        ])
    }

    /// Lists all the gaps beside each column.
    #[inline(always)]
    fn list_gaps<S: Simd>(self, simd: S, beside: &mut Vec<Gap<S>>) -> Sides {
        let Self { mut own, mut west, mut east, mut south, mut north } = self;
        beside.clear();
        while west.at.is_some() | own.at.is_some() | east.at.is_some() {
            let own = own.next_gap(simd);
            beside.extend_from_slice(&[
                own.one_west(west.next_gap(simd)),
                own.one_east(east.next_gap(simd)),
            ]);
        }
        let south_start = beside.len();
        while south.at.is_some() {
            beside.push(south.next_gap(simd));
        }
        let north_start = beside.len();
        while north.at.is_some() {
            beside.push(north.next_gap(simd));
        }
        Sides([0..south_start, 1..south_start, south_start..north_start, north_start..beside.len()])
    }
}

#[derive(Clone, Copy)]
struct Agent {
    height: u16,
    /// How far a floor may be above the next.
    climb: u16,
    /// How far apart the floors on the two sides of a cell may be.
    rise_across: u16,
}

impl Agent {
    #[inline(always)]
    fn find<S: Simd>(self, simd: S, field: &Heightfield, band: Range<usize>) -> Vec<Ledges> {
        let (outside, blocks) = (Row::default(), field.width().div_ceil(BLOCK));
        let (mut found, mut beside, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for z in band.filter(|&z| !field.rows[z].planes.is_empty()) {
            let [south, row, north] =
                [z.wrapping_sub(1), z, z + 1].map(|z| field.rows.get(z).unwrap_or(&outside));
            for block in 0..blocks {
                if row.above(block).is_none() && walkable_columns(simd, row, block) == 0 {
                    continue;
                }
                let stack = |row, block: usize| Stack {
                    row,
                    at: Row::lowest(row, block).filter(|_| block < blocks),
                };
                let around = Around {
                    own: stack(row, block),
                    west: stack(row, block.wrapping_sub(1)),
                    east: stack(row, block + 1),
                    south: stack(south, block),
                    north: stack(north, block),
                };
                let (mut own, void, rim) = (around.own, around.void(simd), rim_of(field, z, block));
                let mut add = |plane: usize, columns: u16| {
                    if columns != 0 {
                        found.push(Ledges { z: z as u16, plane: plane as u32, columns });
                    }
                };
                if let Some(beside) = around.only_gaps(simd) {
                    let ledges = self.ledges(own.only_gap(simd), void, &beside);
                    add(block, walkable_columns(simd, row, block) & (rim | ledges));
                    continue;
                }
                let mut sides = around.list_gaps(simd, &mut beside);
                while let Some(plane) = own.at {
                    let (walkable, gap) = (walkable_columns(simd, row, plane), own.next_gap(simd));
                    if walkable == 0 {
                        continue;
                    }
                    if row.is_tall() {
                        sides.keep_level_with(gap, &beside, &mut near);
                    }
                    let beside = if row.is_tall() { &near } else { &beside };
                    add(plane, walkable & (rim | self.ledges(gap, void, beside)));
                }
            }
        }
        found
    }

    /// A bit for each column in which the floor of `gap` is a ledge.
    #[inline(always)]
    fn ledges<S: Simd>(
        self,
        Gap { floor, ceiling }: Gap<S>,
        void: Heights<S>,
        beside: &[Gap<S>],
    ) -> u16 {
        let highest_step = floor.saturating_add(self.climb);
        let (mut low, mut high) = (floor, floor);
        for &Gap { floor: side, ceiling: side_ceiling } in beside {
            let blocked =
                ceiling.min(side_ceiling).saturating_sub(floor.max(side)).simd_le(self.height);
            let reached = blocked.select(floor, side);
            low = low.min(reached);
            high = high.max(reached.simd_le(highest_step).select(reached, floor));
        }
        let falls = ceiling.min(void).saturating_sub(floor).simd_gt(self.height);
        (falls | (floor - low).simd_gt(self.climb) | (high - low).simd_gt(self.rise_across))
            .to_bitmask() as u16
    }
}

/// Where the gaps to the west, east, south and north are in the list, each from the bottom up. The
/// first two take turns.
struct Sides([Range<usize>; 4]);

impl Sides {
    /// Fills `near` with the gaps that share some height with `own`, and forgets those below it. So
    /// a tall stack is gone through once, and not once for each of its floors.
    #[inline(always)]
    fn keep_level_with<S: Simd>(&mut self, own: Gap<S>, all: &[Gap<S>], near: &mut Vec<Gap<S>>) {
        let (Gap { floor, ceiling }, present) = (own, own.floor.simd_ne(0));
        near.clear();
        for (side, step) in self.0.iter_mut().zip([2, 2, 1, 1]) {
            while side.start < side.end
                && !(present & all[side.start].ceiling.simd_gt(floor)).any_true()
            {
                side.start += step;
            }
            for at in side.clone().step_by(step) {
                if !(all[at].floor.simd_ne(0) & all[at].floor.simd_lt(ceiling)).any_true() {
                    break;
                }
                near.push(all[at]);
            }
        }
    }
}

#[inline(always)]
fn walkable_columns<S: Simd>(simd: S, row: &Row, plane: usize) -> u16 {
    row.planes[plane].load(simd).walkable().to_bitmask() as u16
}

/// A bit for each column of a block that lies on the rim of the grid, which is always a ledge.
#[inline(always)]
fn rim_of(field: &Heightfield, z: usize, block: usize) -> u16 {
    let last = field.width() - 1;
    match z == 0 || z + 1 == field.height() {
        true => u16::MAX,
        false => u16::from(block == 0) | u16::from(block == last / BLOCK) << (last % BLOCK),
    }
}
