//! Makes a steep face walkable where it is lower than the climb: a bevel, a sloping kerb, a gutter.
//!
//! The other filters forgive a steep face only where walkable ground lies under it. A level that is
//! one sheet has none there. So this one looks along the axes and the diagonals for a run of
//! unwalkable spans between two walkable ones, with all their tops within one climb:
//!
//! ```text
//!   ======\      /======      = walkable
//!          \    /             the run's tops and both ends are at most a climb apart
//!           \__/
//! ```
//!
//! A run may be only as long as two faces at the slope limit would be, for the heights that it has
//! spanned so far. A longer one is something else, such as a floor that is upside down.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::plane::{BLOCK, Heights, Mask, Plane};
use super::{Row, cells};
use crate::frame::Frame;
use crate::parallel::{map, ranges};
use crate::simd::simd_level;
use crate::{Heightfield, NULL_AREA, RecastContext, Span, TimerCategory};

/// The diagonals reach the middle of a crossing of two gutters.
const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [1, 1], [-1, 1]];

/// The longest run in cells, whatever the slope limit.
const MAX_RUN: f32 = 32.0;

/// Makes unwalkable spans walkable where they are a steep face, or two that meet, no higher than
/// `walkable_climb` cells and with walkable ground on both sides. Recast has no such stage, so under
/// `compat` it does nothing.
///
/// It cannot tell a steep face from a narrow strip that was given area 0, so run it before adding those.
pub fn filter_low_steep_faces(ctx: &RecastContext, field: &mut Heightfield, walkable_climb: i32) {
    if field.frame.quirks.blocks_at_low_steep_faces() {
        return;
    }
    ctx.timed(TimerCategory::Filter, || {
        let (frame, climb) = (&field.frame, cells(walkable_climb));
        let search = Search { field, climb, height: frame.in_cell_heights(frame.agent.height) };
        let bands = ranges(field.height(), field.bands(ctx));
        let steps = map(bands, |band| dispatch!(simd_level(), simd => search.find(simd, band)));
        for Step { cell: [x, z], top, area } in steps.into_iter().flatten() {
            field.rows[z as usize].set_area(x as usize, top, area);
        }
    });
}

/// The most cells in a run whose tops are `rise` cells apart.
#[inline]
pub(crate) fn widest_steep_face(frame: &Frame, rise: u16) -> usize {
    if frame.quirks.blocks_at_low_steep_faces() {
        return 0;
    }
    // Rounding hides up to a cell of the height, and a span's top hides the lowest cell's slope.
    let two_faces = 2.0 * (f32::from(rise) + 1.0) / frame.voxel_rules.slope_rise;
    (two_faces + 2.0).min(MAX_RUN) as u32 as usize
}

/// A span that becomes walkable.
struct Step {
    cell: [i32; 2],
    top: u16,
    area: u8,
}

#[derive(Clone, Copy)]
struct Search<'a> {
    field: &'a Heightfield,
    climb: u16,
    /// The agent's, in cells.
    height: u16,
}

impl Search<'_> {
    #[inline(always)]
    fn find<S: Simd>(self, simd: S, band: Range<usize>) -> Vec<Step> {
        let (mut steps, blocks) = (Vec::new(), self.field.width().div_ceil(BLOCK));
        // With a block of nothing at either end.
        let (mut peaks, mut previous_peaks) = (vec![0; blocks + 2], vec![0; blocks + 2]);
        for z in band.start.saturating_sub(1)..band.end {
            let row = &self.field.rows[z];
            core::mem::swap(&mut peaks, &mut previous_peaks);
            highest_ground(simd, row, &mut peaks[1..=blocks]);
            if row.planes.is_empty() || z < band.start {
                continue;
            }
            for block in 0..blocks {
                let is_on_rim = z == 0 || block == 0 || block + 1 == blocks;
                let around = peaks[block..][..3].iter().chain(&previous_peaks[block..][..3]);
                let peak = around.fold(if is_on_rim { u16::MAX } else { 0 }, |a, &b| a.max(b));
                let mut next = Some(block);
                while let Some(at) = next {
                    next = row.above(at);
                    let spans = row.planes[at].load(simd);
                    // The undersides of floors are unwalkable too, but have no headroom, and
                    // ceilings are far above all ground.
                    let ceilings = Heights::load_array_ref(simd, &row.plane(next).min);
                    let has_room = ceilings.saturating_sub(spans.max).simd_ge(self.height);
                    let is_low = spans.max.simd_le(peak.saturating_add(self.climb));
                    let steep = has_room & is_low & !(spans.absent() | spans.walkable());
                    if steep.any_true() {
                        let tops = steep.select(spans.max, Heights::splat(simd, 0));
                        let starts = self.starts(simd, tops, block, z);
                        if starts != [0; 4] {
                            self.try_runs(starts, &row.planes[at], block, z, &mut steps);
                        }
                    }
                }
            }
        }
        steps
    }

    /// For each of the [`DIRECTIONS`], a bit for each of `tops` that a run can start with: it has
    /// walkable ground within a climb just before it, or the grid ends there. Most unwalkable spans
    /// are walls and roofs, which this rules out sixteen at a time.
    #[inline(always)]
    fn starts<S: Simd>(self, simd: S, tops: Heights<S>, block: usize, z: usize) -> [u16; 4] {
        let (none, last) = (Heights::splat(simd, 0), self.field.width() - 1);
        let is_present = tops.simd_ne(0);
        let low = is_present.select(tops.saturating_sub(self.climb).max(1), !none);
        let high = is_present.select(tops.saturating_add(self.climb), none);
        let mut near = [Mask::splat(simd, false); 4];
        // The row itself is before the first direction, and the previous row before the others.
        for back in 0..=z.min(1) {
            let row = &self.field.rows[z - back];
            let mut beside = Beside::new(row, block, last / BLOCK, low.to_array());
            while let Some([west, own, east]) = beside.next(simd, high) {
                let (west, east) = (west.slide::<{ BLOCK - 1 }>(own), own.slide::<1>(east));
                if back == 0 {
                    near[0] |= west.simd_ge(low) & west.simd_le(high);
                    continue;
                }
                for (near, ground) in near[1..].iter_mut().zip([own, west, east]) {
                    *near |= ground.simd_ge(low) & ground.simd_le(high);
                }
            }
        }
        let is_tile = self.field.frame.voxel_rules.border > 0;
        let west_rim = u16::from(is_tile && block == 0);
        let east_rim = u16::from(is_tile && block == last / BLOCK) << (last % BLOCK);
        let south_rim = if is_tile && z == 0 { u16::MAX } else { 0 };
        let mut starts = [west_rim, south_rim, south_rim | west_rim, south_rim | east_rim];
        for (starts, near) in starts.iter_mut().zip(near) {
            *starts = *starts & is_present.to_bitmask() as u16 | near.to_bitmask() as u16;
        }
        starts
    }

    /// Adds the runs that are steps, of those that have their `starts` in a plane.
    #[inline(never)]
    fn try_runs(
        self,
        starts: [u16; 4],
        plane: &Plane,
        block: usize,
        z: usize,
        steps: &mut Vec<Step>,
    ) {
        for (direction, mut columns) in DIRECTIONS.into_iter().zip(starts) {
            while columns != 0 {
                let (column, found) = (columns.trailing_zeros() as usize, steps.len());
                let cell = [(block * BLOCK + column) as i32, z as i32];
                match self.follow(cell, plane.max[column], direction, steps) {
                    Some(area) => steps[found..].iter_mut().for_each(|step| step.area = area),
                    None => steps.truncate(found),
                }
                columns &= columns - 1;
            }
        }
    }

    /// Adds the spans of one run to `steps`, and returns the area of its ends if it is a step.
    ///
    /// A tile cannot see both ends of a run that leaves its grid. If all that it sees is in its border
    /// and under half a climb high, it takes that for a step, or erosion would spread from there and
    /// close the seam.
    #[inline]
    fn follow(
        self,
        [mut x, mut z]: [i32; 2],
        mut top: u16,
        [dx, dz]: [i32; 2],
        steps: &mut Vec<Step>,
    ) -> Option<u8> {
        let (frame, mut tops) = (&self.field.frame, [top, top]);
        let before = self.next_span([x - dx, z - dz], &mut tops)?;
        if matches!(before, Next::Unwalkable { .. }) {
            return None;
        }
        let further_back = [x - 2 * dx, z - 2 * dz];
        for len in 1.. {
            steps.push(Step { cell: [x, z], top, area: NULL_AREA });
            (x, z) = (x + dx, z + dz);
            let next = self.next_span([x, z], &mut tops)?;
            if len > widest_steep_face(frame, tops[1] - tops[0]) {
                break;
            }
            match (before, next) {
                (_, Next::Unwalkable { top: next }) => top = next,
                (Next::Ground { area, .. }, _) | (_, Next::Ground { area, .. }) => {
                    let feet = [self.foot(before, further_back), self.foot(next, [x + dx, z + dz])];
                    let rise = tops[1] - feet.into_iter().flatten().fold(tops[0], u16::min);
                    let is_step = match feet {
                        [Some(_), Some(_)] => rise <= self.climb,
                        _ => len <= frame.voxel_rules.border && rise <= self.climb.div_ceil(2),
                    };
                    return is_step.then_some(area);
                }
                _ => break,
            }
        }
        None
    }

    /// The height of the ground at one end of a run. The cell there holds the foot of the face as well,
    /// which raises its top, so the cell `beyond` it counts if that is lower.
    fn foot(self, end: Next, beyond: [i32; 2]) -> Option<u16> {
        let Next::Ground { top, .. } = end else { return None };
        match self.next_span(beyond, &mut [top, top]) {
            Some(Next::Ground { top: further, .. }) => Some(top.min(further)),
            _ => Some(top),
        }
    }

    /// The highest span of a cell that keeps the lowest and highest of a run's `tops` within a
    /// climb of each other. It is counted into them.
    #[inline(always)]
    fn next_span(self, [x, z]: [i32; 2], tops: &mut [u16; 2]) -> Option<Next> {
        let row = self.field.rows.get(z as usize).filter(|_| (x as usize) < self.field.width());
        let Some(row) = row else { return Some(Next::OffGrid) };
        let within = tops[1].saturating_sub(self.climb)..=tops[0].saturating_add(self.climb);
        let (_, Span { max: top, area, .. }) = row.highest_ending_in(x as usize, within)?;
        *tops = [tops[0].min(top), tops[1].max(top)];
        Some(if area == NULL_AREA { Next::Unwalkable { top } } else { Next::Ground { top, area } })
    }
}

/// What a run meets in a cell.
#[derive(Clone, Copy)]
enum Next {
    Ground { top: u16, area: u8 },
    Unwalkable { top: u16 },
    OffGrid,
}

/// Fills `peaks` with the highest walkable top in each block of a row.
#[inline(always)]
fn highest_ground<S: Simd>(simd: S, row: &Row, peaks: &mut [u16]) {
    for (block, peak) in peaks.iter_mut().enumerate() {
        let (mut next, mut tops) = (row.lowest(block), Heights::splat(simd, 0));
        while let Some(at) = next {
            let spans = row.planes[at].load(simd);
            (next, tops) = (row.above(at), spans.walkable().select(spans.max, tops));
        }
        *peak = tops.reduce_max();
    }
}

/// Goes up the planes of a block and of the blocks on either side of it.
struct Beside<'a> {
    row: &'a Row,
    planes: [Option<usize>; 3],
}

impl<'a> Beside<'a> {
    /// In a tall row it starts at the planes that reach up to any of the heights in `low`.
    #[inline(always)]
    fn new(row: &'a Row, block: usize, last_block: usize, low: [u16; BLOCK]) -> Self {
        let is_below = |plane: &Plane| plane.max.iter().max() < low.iter().min();
        let start = |block: usize| {
            row.lowest(block).filter(|_| block <= last_block).map(|block| row.skip(block, is_below))
        };
        Self { row, planes: [start(block.wrapping_sub(1)), start(block), start(block + 1)] }
    }

    /// The walkable tops of the next three planes. In a tall row it ends above all of `high`.
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, high: Heights<S>) -> Option<[Heights<S>; 3]> {
        if self.planes == [None; 3] {
            return None;
        }
        let mut tops = [Heights::splat(simd, 0); 3];
        for (tops, plane) in tops.iter_mut().zip(&mut self.planes) {
            let Some(at) = *plane else { continue };
            let spans = self.row.planes[at].load(simd);
            *tops = spans.walkable().select(spans.max, *tops);
            let is_past = self.row.is_tall() && spans.min.reduce_min() > high.reduce_max();
            *plane = self.row.above(at).filter(|_| !is_past);
        }
        Some(tops)
    }
}
