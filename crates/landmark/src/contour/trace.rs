//! Follows the edge of each region from cell corner to cell corner.

use alloc::vec::Vec;

use super::simplify::{Simplifier, Tolerance};
use super::{ContourSet, ContourVertex, Entry, holes};
use crate::buffer::resize;
use crate::compact::Spans;
use crate::lattice::{STEPS, turn};
use crate::parallel::map_parts;
use crate::plan::Point;
use crate::region::BORDER;
use crate::{CompactHeightfield, RecastContext, TimerCategory};

/// The corner of a cell where its side in each direction ends.
const SIDE_ENDS: [Point; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];
const ALL_SIDES: u8 = 0b1111;

/// One side of a cell on the edge of a region.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// Where it ends.
    pub(super) point: Point,
    pub(super) neighbor: u16,
    pub(super) area_border: bool,
    dir: u8,
    span: u32,
}

#[derive(Default)]
pub(crate) struct Tracer {
    /// Raw vertices cost more than the rest of a contour, and only people look at them.
    keep_raw: bool,
    /// For each span, a bit for each side that is on an edge and not yet traced.
    untraced: Vec<u8>,
    sides: Vec<Side>,
    simplifier: Simplifier,
}

impl Tracer {
    pub(super) fn keeping_raw() -> Self {
        Self { keep_raw: true, ..Self::default() }
    }

    pub(crate) fn trace(
        &mut self,
        ctx: &RecastContext,
        field: &CompactHeightfield,
        tolerance: Tolerance,
    ) -> ContourSet {
        let mut set = ContourSet {
            frame: field.frame.without_border(field.border_size),
            border_size: field.border_size,
            max_error: tolerance.max_error,
            entries: Vec::new(),
            vertices: Vec::new(),
            raw_vertices: Vec::new(),
        };
        ctx.timed(TimerCategory::Contours, || {
            resize(&mut self.untraced, field.len());
            map_parts(&mut self.untraced, field.parts(ctx), |first, untraced| {
                mark_sides(&field.spans, first, untraced);
            });
            let mut span = 0;
            while let Some(skipped) = first_nonzero(&self.untraced[span..]) {
                span += skipped;
                // A region of one cell is too small for a polygon.
                if self.untraced[span] != ALL_SIDES {
                    self.walk(field, span);
                    self.add_contour(field, span, tolerance, &mut set);
                }
                span += 1;
            }
            holes::splice_all(ctx, &mut set);
        });
        set
    }

    fn walk(&mut self, field: &CompactHeightfield, first: usize) {
        let Spans { starts, links, regions, areas, .. } = &field.spans;
        let cell = starts.partition_point(|&start| start as usize <= first) - 1;
        let [mut x, mut z] = [cell % field.width(), cell / field.width()].map(|at| at as i32);
        self.sides.clear();
        field.walk_edge((first, self.untraced[first].trailing_zeros() as usize), |span, dir| {
            let on_edge = self.untraced[span] >> dir & 1 == 1;
            if on_edge {
                self.untraced[span] &= !(1 << dir);
                let beside = links[span][dir] as usize;
                self.sides.push(Side {
                    point: [x + SIDE_ENDS[dir][0], z + SIDE_ENDS[dir][1]],
                    neighbor: regions[beside],
                    area_border: (beside != 0) & (areas[beside] != areas[first]),
                    dir: dir as u8,
                    span: span as u32,
                });
            } else {
                (x, z) = (x + STEPS[dir][0], z + STEPS[dir][1]);
            }
            on_edge
        });
    }

    fn add_contour(
        &mut self,
        field: &CompactHeightfield,
        first: usize,
        tolerance: Tolerance,
        set: &mut ContourSet,
    ) {
        let kept = self.simplifier.simplify(&self.sides, tolerance);
        if kept.len() < 3 {
            return;
        }
        let (start, raw_start) = (set.vertices.len(), set.raw_vertices.len());
        let side_after = |index: usize| &self.sides[crate::outline::after(index, self.sides.len())];
        set.vertices
            .extend(kept.iter().map(|&index| vertex(field, &self.sides[index], side_after(index))));
        if self.keep_raw {
            set.raw_vertices.extend(self.sides.iter().map(|side| vertex(field, side, side)));
        }
        set.entries.push(Entry {
            region: field.spans.regions[first],
            area: field.spans.areas[first],
            vertices: start..set.vertices.len(),
            raw_vertices: raw_start..set.raw_vertices.len(),
        });
    }
}

fn mark_sides(Spans { links, regions, .. }: &Spans, first: usize, untraced: &mut [u8]) {
    for ((untraced, links), &region) in
        untraced.iter_mut().zip(&links[first..]).zip(&regions[first..])
    {
        let differs = |dir: usize| u8::from(regions[links[dir] as usize] != region) << dir;
        *untraced = if (1..BORDER).contains(&region) {
            differs(0) | differs(1) | differs(2) | differs(3)
        } else {
            0
        };
    }
}

/// Skips zeros sixteen at a time.
fn first_nonzero(bytes: &[u8]) -> Option<usize> {
    let skipped =
        16 * bytes.as_chunks::<16>().0.iter().take_while(|&&chunk| chunk == [0; 16]).count();
    bytes[skipped..].iter().position(|&byte| byte != 0).map(|at| skipped + at)
}

/// The vertex at the end of `side`, with the neighbour of `edge`.
fn vertex(field: &CompactHeightfield, side: &Side, edge: &Side) -> ContourVertex {
    let Spans { links, regions, areas, .. } = &field.spans;
    let (span, dir) = (side.span as usize, usize::from(side.dir));
    let step = |span: usize, dir: usize| links[span][dir] as usize;
    let (ahead, aside) = (step(span, dir), step(span, turn(dir)));
    // On stairs that wind, the two ways to the opposite cell can lead to different spans.
    let opposite = [step(ahead, turn(dir)), step(aside, dir)];
    let y = [span, ahead, aside, opposite[0], opposite[1]]
        .into_iter()
        .fold(0, |y, span| field.floor(span).max(y));
    let around = [span, ahead, opposite[usize::from(opposite[1] != 0)], aside];
    let border = field.border_size as i32;
    ContourVertex {
        x: side.point[0] - border,
        y: y.into(),
        z: side.point[1] - border,
        neighbor: edge.neighbor,
        area_border: edge.area_border,
        tile_border: is_along_border(around.map(|span| (regions[span], areas[span]))),
    }
}

/// Whether two of the cells round a corner are one border region, and the others one area.
fn is_along_border(cells: [(u16, u8); 4]) -> bool {
    let in_border = |(region, _): (u16, u8)| region & BORDER != 0;
    !cells.contains(&(0, 0))
        && (0..4).any(|first| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|offset| cells[(first + offset) & 3]);
            in_border(a) && a == b && !in_border(c) && !in_border(d) && c.1 == d.1
        })
}
