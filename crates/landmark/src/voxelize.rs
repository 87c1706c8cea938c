//! Triangles in, the compact heightfield out, by way of *slabs* of rows.
//!
//! One thread takes a slab through rasterizing and all filters, so its solid spans stay in that core's cache.
//! A large grid has more slabs than threads, so that its solid spans are never all in memory. Slabs overlap
//! by as much as the filters read, so the result does not depend on where they meet.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use crate::compact::Spans;
use crate::frame::Frame;
use crate::heightfield::{BLOCK, Band, Row, cells, widest_steep_face};
use crate::input::Triangles;
use crate::parallel::map;
use crate::rasterize::{Areas, rasterize};
use crate::solid::LevelSolids;
use crate::span_rules::SpanRules;
use crate::{BuildError, CompactHeightfield, Heightfield, RecastContext, filter_low_steep_faces};

/// A grid takes a round of slabs for each so many cells. Every slab looks at every triangle, which limits the rounds.
const ROUND_CELLS: usize = 1 << 17;
const MAX_ROUNDS: usize = 4;

/// The triangles from which the work in each row is estimated.
const SAMPLES: usize = 512;

#[derive(Clone, Copy)]
pub(crate) struct Voxelizer<'a> {
    pub(crate) ctx: &'a RecastContext,
    pub(crate) frame: &'a Frame,
    pub(crate) triangles: Triangles<'a>,
    pub(crate) solids: &'a LevelSolids,
    pub(crate) rules: SpanRules,
}

impl Voxelizer<'_> {
    /// The spans of the whole grid, with low steep faces made walkable and no other filter. `rows` is memory to reuse.
    pub(crate) fn solid_spans(self, rows: Vec<Row>) -> Heightfield {
        let mut field = Heightfield::reusing(*self.frame, rows);
        self.fill(&mut field, 0);
        field
    }

    /// The walkable spans, not yet linked. `rows` and `spans` are memory to reuse.
    pub(crate) fn open_spans(
        self,
        rows: &mut Vec<Row>,
        spans: Spans,
    ) -> Result<CompactHeightfield, BuildError> {
        let Self { ctx, frame, rules, .. } = self;
        // The ledge filter reads the row on either side, where a steep face may start.
        let overlap = 2 + widest_steep_face(frame, cells(rules.climb));
        let rounds = frame.cell_count().div_ceil(ROUND_CELLS).clamp(1, MAX_ROUNDS);
        let workers =
            ctx.threads(frame.cell_count(), 8192).min(frame.height / (4 * overlap * rounds)).max(1);
        let worker = Voxelizer { ctx: &ctx.shared_by(workers), ..self };
        let mut open = CompactHeightfield::unfilled(*frame, rules.headroom, spans);
        for round in self.slabs(rounds * workers).chunks(workers) {
            let jobs = round.iter().map(|own| {
                let read = own.start.saturating_sub(overlap)..frame.height.min(own.end + overlap);
                let field =
                    Heightfield::reusing(Frame { height: read.len(), ..*frame }, take(rows));
                Slab {
                    own: own.start - read.start..own.end - read.start,
                    first_row: read.start,
                    field,
                }
            });
            let mut slabs = map(jobs, |mut slab| {
                worker.fill(&mut slab.field, slab.first_row);
                rules.filter(worker.ctx, &mut slab.field);
                slab
            });
            let bands = slabs.iter().map(|slab| &slab.field.rows[slab.own.clone()]);
            open.gather(ctx, round[0].start, bands)?;
            *rows = take(&mut slabs[0].field.rows);
        }
        Ok(open)
    }

    /// `field` holds the grid's rows from `first_row` on. Its own first and last count as the rim.
    fn fill(self, field: &mut Heightfield, first_row: usize) {
        let Self { ctx, frame, triangles, solids, rules } = self;
        let band = Band { frame, first_row, rows: &mut field.rows };
        rasterize(ctx, band, triangles, Areas::BySlope(rules.slope), rules.climb);
        filter_low_steep_faces(ctx, field, rules.climb);
        solids.fill(ctx, Band { frame, first_row, rows: &mut field.rows }, triangles);
    }

    /// Cuts the rows into `count` slabs, or fewer, in which triangles cover about as many blocks.
    fn slabs(self, count: usize) -> Vec<Range<usize>> {
        let &Frame { bmin, width, height, lattice, .. } = self.frame;
        if count == 1 {
            return core::iter::once(0..height).collect();
        }
        let step = self.triangles.len().div_ceil(SAMPLES).max(1);
        let mut work = alloc::vec![width.div_ceil(BLOCK) as u64; height];
        for [a, b, c] in
            (0..self.triangles.len()).step_by(step).map(|number| self.triangles.get(number))
        {
            let [min, max] = [a.min(b).min(c), a.max(b).max(c)]
                .map(|at| (at - glam::Vec3A::from(bmin)) / lattice.cs);
            let blocks = 1 + ((max.x - min.x) as usize).min(width) / (2 * BLOCK);
            let rows = (min.z as usize).min(height)..((max.z + 1.0) as usize).min(height);
            work[rows].iter_mut().for_each(|work| *work += (step * blocks) as u64);
        }
        let (total, mut done) = (work.iter().sum::<u64>(), 0);
        let mut slabs: Vec<Range<usize>> = Vec::new();
        for (row, work) in work.into_iter().enumerate() {
            let is_due = done * count as u64 >= total * slabs.len() as u64;
            match slabs.last_mut() {
                Some(slab) if !is_due => slab.end += 1,
                _ => slabs.push(row..row + 1),
            }
            done += work;
        }
        slabs
    }
}

struct Slab {
    /// The row of the grid at which `field` starts.
    first_row: usize,
    field: Heightfield,
    /// The rows of `field` that are not another slab's.
    own: Range<usize>,
}
