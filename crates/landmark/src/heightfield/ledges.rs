//! The ledge filter: compares each walkable span with the four columns beside it.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::plane::{BLOCK, Heights, Mask, simd_level};
use super::{Row, cells};
use crate::parallel::{map, ranges};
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

struct Ledges {
    z: u16,
    plane: u32,
    columns: u16,
}

/// The floor and ceiling of an open space in each column; no room where a column has no such space.
type Gap<S> = [Heights<S>; 2];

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
        [floor, floor.simd_eq(0).select(floor, self.bottoms(simd))]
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
                if row.above(block).is_none() && !row.planes[block].load(simd).walkable().any_true()
                {
                    continue;
                }
                let stack = |row, block: usize| Stack {
                    row,
                    at: Row::lowest(row, block).filter(|_| block < blocks),
                };
                let mut own = stack(row, block);
                let around = [
                    stack(row, block.wrapping_sub(1)),
                    own,
                    stack(row, block + 1),
                    stack(south, block),
                    stack(north, block),
                ];
                let (void, mut sides) = gaps_beside(simd, around, &mut beside);
                let rim = rim_of(field, z, block);
                while let Some(plane) = own.at {
                    let (walkable, gap) = (
                        row.planes[plane].load(simd).walkable().to_bitmask() as u16,
                        own.next_gap(simd),
                    );
                    let columns = if walkable == 0 {
                        0
                    } else if row.is_tall() {
                        sides.keep_level_with(gap, &beside, &mut near);
                        walkable & (rim | self.ledges(gap, void, &near))
                    } else {
                        walkable & (rim | self.ledges(gap, void, &beside))
                    };
                    if columns != 0 {
                        found.push(Ledges { z: z as u16, plane: plane as u32, columns });
                    }
                }
            }
        }
        found
    }

    /// A bit for each column in which the floor of `gap` is a ledge.
    #[inline(always)]
    fn ledges<S: Simd>(self, [floor, ceiling]: Gap<S>, void: Heights<S>, beside: &[Gap<S>]) -> u16 {
        let highest_step = floor.saturating_add(self.climb);
        let (mut low, mut high) = (floor, floor);
        for &[side, side_ceiling] in beside {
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

/// Lists the open spaces beside each column of the block in the middle. Returns the highest bottom
/// of the four neighbouring columns: below that there is nothing to land on.
#[inline(always)]
fn gaps_beside<S: Simd>(
    simd: S,
    around: [Stack; 5],
    beside: &mut Vec<Gap<S>>,
) -> (Heights<S>, Sides) {
    let [mut west, mut own, mut east, south, north] = around;
    let bottoms = own.bottoms(simd);
    let mut void = west
        .bottoms(simd)
        .slide::<{ BLOCK - 1 }>(bottoms)
        .max(bottoms.slide::<1>(east.bottoms(simd)));
    beside.clear();
    while west.at.is_some() | own.at.is_some() | east.at.is_some() {
        let (west, own, east) = (west.next_gap(simd), own.next_gap(simd), east.next_gap(simd));
        beside
            .push([west[0].slide::<{ BLOCK - 1 }>(own[0]), west[1].slide::<{ BLOCK - 1 }>(own[1])]);
        beside.push([own[0].slide::<1>(east[0]), own[1].slide::<1>(east[1])]);
    }
    let mut ends = [beside.len(); 3];
    for (mut stack, end) in [south, north].into_iter().zip(&mut ends[1..]) {
        void = void.max(stack.bottoms(simd));
        while stack.at.is_some() {
            beside.push(stack.next_gap(simd));
        }
        *end = beside.len();
    }
    (void, Sides([0..ends[0], 1..ends[0], ends[0]..ends[1], ends[1]..ends[2]]))
}

/// Where the gaps to the west, east, south and north are in the list, each from the bottom up. The
/// first two take turns.
struct Sides([Range<usize>; 4]);

impl Sides {
    /// Fills `near` with the gaps that share some height with `own`, and forgets those below it. So
    /// a tall stack is gone through once, and not once for each of its floors.
    #[inline(always)]
    fn keep_level_with<S: Simd>(&mut self, own: Gap<S>, all: &[Gap<S>], near: &mut Vec<Gap<S>>) {
        let ([floor, ceiling], present) = (own, own[0].simd_ne(0));
        near.clear();
        for (side, step) in self.0.iter_mut().zip([2, 2, 1, 1]) {
            while side.start < side.end && !(present & all[side.start][1].simd_gt(floor)).any_true()
            {
                side.start += step;
            }
            for at in side.clone().step_by(step) {
                if !(all[at][0].simd_ne(0) & all[at][0].simd_lt(ceiling)).any_true() {
                    break;
                }
                near.push(all[at]);
            }
        }
    }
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
