//! Regions in, contours out: marks the edges, walks and simplifies them, untangles what then
//! crosses, and splices in the holes.

use alloc::vec::Vec;

use super::corner::vertex;
use super::edges::mark_edges;
use super::outlines::Outlines;
use super::simplify::Tolerance;
use super::walk::Walker;
use super::{ContourSet, Entry, holes, untangle};
use crate::outline::after;
use crate::parallel::map;
use crate::region::SPANS_PER_WALKER;
use crate::{CompactHeightfield, RecastContext, TimerCategory};

#[derive(Default)]
pub(crate) struct Tracer {
    /// Raw vertices cost more than the rest of a contour, and only people look at them.
    keep_raw: bool,
    walker: Walker,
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
            mark_edges(&field.spans, &mut self.walker.untraced);
            match ctx.threads(field.len(), SPANS_PER_WALKER) {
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
        let outlines = &self.walker.outlines;
        let mut vertices = Vec::with_capacity(outlines.kept.len());
        for (index, outline) in outlines.list.iter().enumerate() {
            let (sides, kept) = (outlines.sides_of(index), outlines.kept_of(index));
            let (start, raw_start) = (vertices.len(), raw_vertices.len());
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
