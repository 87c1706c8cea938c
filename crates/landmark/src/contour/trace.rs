//! Follows the edge of each region from cell corner to cell corner.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::corner::{neighbor_detours, vertex};
use super::outlines::{Outlines, Side};
use super::simplify::Tolerance;
use super::{ContourSet, Entry, holes, untangle};
use crate::buffer::resize;
use crate::compact::{LANES, NONE, Packet, Spans, read_lanes, share_packets, write_lanes};
use crate::heightfield::simd_level;
use crate::lattice::STEPS;
use crate::outline::after;
use crate::parallel::map;
use crate::plan::Point;
use crate::region::{BORDER, is_region};
use crate::{CompactHeightfield, RecastContext, TimerCategory};

/// The corner of a cell where its side in each direction ends.
const SIDE_ENDS: [Point; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];
const ALL_SIDES: u8 = 0b1111;

#[derive(Default)]
pub(crate) struct Tracer {
    /// Raw vertices cost more than the rest of a contour, and only people look at them.
    keep_raw: bool,
    walker: Walker,
}

#[derive(Default)]
struct Walker {
    /// For each span, a bit for each side that is on an edge and not yet traced.
    untraced: Vec<u8>,
    outlines: Outlines,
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
        ctx.timed(TimerCategory::Contours, || {
            mark_sides(ctx, field, &mut self.walker.untraced);
            match ctx.threads(field.len(), 8192) {
                1 => self.walker.walk_all(field, tolerance),
                threads => self.walk_on_threads(field, tolerance, if threads < 4 { 2 } else { 4 }),
            }
            if !field.frame.quirks.leaves_outlines_tangled() {
                untangle::untangle(&mut self.walker.outlines, tolerance);
            }
            let mut set = self.contours(field, tolerance);
            holes::splice_all(ctx, &mut set);
            set
        })
    }

    /// A walk stays in its region, so threads share the regions out, each with marks of its own.
    fn walk_on_threads(&mut self, field: &CompactHeightfield, tolerance: Tolerance, threads: u16) {
        let shares = map(0..threads, |share| {
            let spans = self.walker.untraced.iter().zip(&field.spans.regions);
            let untraced = spans
                .map(|(&sides, &region)| if region & (threads - 1) == share { sides } else { 0 })
                .collect();
            let mut walker = Walker { untraced, ..Walker::default() };
            walker.walk_all(field, tolerance);
            walker.outlines
        });
        self.walker.outlines = Outlines::interleaved(shares);
    }

    fn contours(&self, field: &CompactHeightfield, tolerance: Tolerance) -> ContourSet {
        let (mut entries, mut raw_vertices) = (Vec::new(), Vec::new());
        let mut vertices = Vec::with_capacity(self.walker.outlines.kept.len());
        for (index, outline) in self.walker.outlines.list.iter().enumerate() {
            let ((sides, kept), start, raw_start) =
                (self.walker.outlines.get(index), vertices.len(), raw_vertices.len());
            if kept.len() < 3 {
                continue;
            }
            vertices.extend(
                kept.iter().map(|&at| vertex(field, &sides[at], &sides[after(at, sides.len())])),
            );
            if self.keep_raw {
                raw_vertices.extend(sides.iter().map(|side| vertex(field, side, side)));
            }
            let (region, area) = (outline.region, outline.area);
            entries.push(Entry {
                region,
                area,
                vertices: start..vertices.len(),
                raw_vertices: raw_start..raw_vertices.len(),
            });
        }
        let (border_size, max_error) = (field.border_size, tolerance.max_error);
        ContourSet {
            frame: field.frame.without_border(border_size),
            border_size,
            max_error,
            entries,
            vertices,
            raw_vertices,
        }
    }
}

impl Walker {
    fn walk_all(&mut self, field: &CompactHeightfield, tolerance: Tolerance) {
        self.outlines.clear();
        let mut span = 0;
        while let Some(skipped) = first_nonzero(&self.untraced[span..]) {
            span += skipped;
            if self.untraced[span] != ALL_SIDES || !field.frame.quirks.skips_one_cell_regions() {
                self.walk(field, span, tolerance);
            }
            span += 1;
        }
    }

    fn walk(&mut self, field: &CompactHeightfield, first: usize, tolerance: Tolerance) {
        let Spans { starts, links, regions, areas, .. } = &field.spans;
        let cell = starts.partition_point(|&start| start as usize <= first) - 1;
        let [mut x, mut z] = [cell % field.width(), cell / field.width()].map(|at| at as i32);
        let first_side = self.outlines.sides.len();
        field.walk_edge((first, self.untraced[first].trailing_zeros() as usize), |span, dir| {
            let on_edge = self.untraced[span] >> dir & 1 == 1;
            if on_edge {
                self.untraced[span] &= !(1 << dir);
                let beside = links[span][dir] as usize;
                self.outlines.sides.push(Side {
                    point: [x + SIDE_ENDS[dir][0], z + SIDE_ENDS[dir][1]],
                    neighbor: regions[beside],
                    area_border: (beside != 0) & (areas[beside] != areas[first]),
                    pinned: false,
                    dir: dir as u8,
                    span: span as u32,
                });
            } else {
                (x, z) = (x + STEPS[dir][0], z + STEPS[dir][1]);
            }
            on_edge
        });
        let sides = &mut self.outlines.sides[first_side..];
        for at in (0..sides.len()).filter(|_| !field.frame.quirks.cuts_off_touching_corners()) {
            let (side, next) = (&sides[at], &sides[after(at, sides.len())]);
            sides[at].pinned =
                is_region(side.neighbor) && neighbor_detours(&field.spans, side, next);
        }
        self.outlines.add(&field.spans, first, first_side, tolerance);
    }
}

/// Sets a bit for each side at which a span's region ends.
fn mark_sides(ctx: &RecastContext, field: &CompactHeightfield, untraced: &mut Vec<u8>) {
    let Spans { links, regions, packets, .. } = &field.spans;
    resize(untraced, field.len());
    share_packets(
        &packets.linked,
        untraced,
        field.packet_parts(ctx),
        |packets, untraced, first| {
            dispatch!(simd_level(), simd => for packet in packets {
                write_lanes(untraced, packet.first - first, sides_on_edge(simd, packet, regions));
            });
        },
    );
    untraced[NONE as usize] = 0;
    for span in packets.rim.iter().map(|&span| span as usize) {
        let own = regions[span];
        let differs = |dir: usize| u8::from(regions[links[span][dir] as usize] != own) << dir;
        untraced[span] = if is_region(own) { (0..4).map(differs).sum() } else { 0 };
    }
}

#[inline(always)]
fn sides_on_edge<S: Simd>(simd: S, packet: &Packet, regions: &[u16]) -> [u8; LANES] {
    let own = u16x16::load_array(simd, read_lanes(regions, packet.first));
    let none = u16x16::splat(simd, 0);
    let mut sides = none;
    for (dir, &side) in packet.sides.iter().enumerate() {
        let beside = u16x16::load_array(simd, read_lanes(regions, side));
        sides |= beside.simd_eq(own).select(none, u16x16::splat(simd, 1 << dir));
    }
    let is_region = (own - 1).simd_lt(BORDER - 1);
    is_region.select(sides, none).to_array().map(|sides| sides as u8)
}

/// Skips zeros sixteen at a time.
fn first_nonzero(bytes: &[u8]) -> Option<usize> {
    let skipped =
        16 * bytes.as_chunks::<16>().0.iter().take_while(|&&chunk| chunk == [0; 16]).count();
    bytes[skipped..].iter().position(|&byte| byte != 0).map(|at| skipped + at)
}
