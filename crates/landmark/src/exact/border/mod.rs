//! The level's true border: where an agent of no radius must stop, read from the triangles.
//!
//! 1. [`doubts`] lists the spans at which the voxels may hide something, from their [`marks`].
//! 2. [`clear_spans`] checks those with a [`probe`]. The border runs through the cells beside the clear ones.
//! 3. [`sides`] walks round the clear spans, and [`trace`] finds the border's points on the way.
//! 4. [`outline`] joins the points, and [`simplify`] makes a ring of few corners from them.

mod band;
mod blocking;
mod cell_plane;
mod clear_spans;
mod doubts;
mod findings;
mod gather;
mod intervals;
mod ledges;
mod marks;
mod outline;
mod points;
mod probe;
mod section;
mod sides;
mod simplify;
mod steep;
mod trace;

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, IVec2};

use super::faces::Faces;
use super::ground::Ground;
use super::sheets::Sheets;
use crate::RecastContext;
use crate::parallel::{map, ranges};
use blocking::Clearing;
pub(super) use blocking::unlink_unwalkable;
pub(super) use clear_spans::unclear_spans;
use outline::Outline;
use sides::Sides;
use simplify::simplified;
use trace::Tracer;

/// The sides that are traced in one go. It is the same on any number of threads, and so is the result.
const BATCH: usize = 256;

/// A corner of a ring, and the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) at: DVec2,
    /// How far the true border reaches past the edge, into the ground.
    pub(super) bulge: f64,
    /// The patch beside the edge. If there are several, the same sheets bear on them all.
    pub(super) patch: u32,
    /// The corner of the grid at which the spans beside the edge start.
    pub(super) on_grid: IVec2,
}

/// It has the ground on its left.
pub(super) type Ring = Vec<Corner>;

pub(super) fn rings(
    ctx: &RecastContext,
    ground: Ground,
    faces: &Faces,
    Clearing { findings, marks }: &Clearing,
    sheets: &Sheets,
) -> Vec<Ring> {
    let sides = Sides::new(ground, sheets, marks);
    let batches: Vec<_> = sides.all.chunks(BATCH).collect();
    let shares = map(ranges(batches.len(), ctx.parts(batches.len(), 1)), |share| {
        let mut tracer = Tracer::new(ground, faces, findings);
        batches[share].iter().map(|batch| tracer.trace(batch)).collect::<Vec<_>>()
    });
    let traces: Vec<_> = shares.into_iter().flatten().collect();
    let rings = map(ranges(sides.rings.len(), ctx.parts(sides.all.len(), BATCH)), |share| {
        let mut outline = Outline::new(ground.rules);
        let ring = |numbers: &Range<usize>| {
            outline.clear();
            for number in numbers.clone() {
                outline.add_side(sides.all[number], traces[number / BATCH].beside(number % BATCH));
            }
            simplified(&mut outline, sides.all[numbers.start], ground.rules.trace_error)
        };
        sides.rings[share].iter().map(ring).collect::<Vec<_>>()
    });
    rings.into_iter().flatten().collect()
}
