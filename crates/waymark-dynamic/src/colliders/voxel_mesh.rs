//! Any collider in, the faces of its voxels out, merged into rectangles where they lie in one plane.
//!
//! A staircase of level tops would make any slope walkable. So each top is tilted by the slope to its
//! neighbours, with the minmod limiter (Roe, 1986): the lesser of the slopes on both sides, and none on
//! a ridge. That follows a ramp exactly, and leaves the rim of a platform level.

use alloc::vec::Vec;

use landmark::{NULL_AREA, WALKABLE_AREA};

use super::voxelize::{FineSpan, FineVoxels};
use super::{Collider, Surface, Tessellation};
use crate::Result;

/// A side that shows no more levels than this is only the rounding of two tops.
const ROUNDING: i32 = 1;

/// What the faces of one rectangle have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Plane {
    /// It has this level at its highest corner, and rises so many across a cell on x and on z.
    Top {
        level: i32,
        rise: [i32; 2],
    },
    Bottom {
        level: i32,
    },
    /// It faces along x for `axis` 0 and along z for 1, and lies on that `line` of the grid.
    Side {
        axis: usize,
        is_positive: bool,
        line: i32,
        levels: [i32; 2],
    },
}

#[derive(Clone, Copy)]
struct Rectangle {
    plane: Plane,
    only_blocks: bool,
    /// Its cells on x and z, from `min` up to but not including `max`.
    min: [i32; 2],
    max: [i32; 2],
}

pub(super) fn tessellate(
    collider: &(impl Collider + ?Sized),
    mesh: &mut Tessellation,
) -> Result<()> {
    let voxels = FineVoxels::of(collider, mesh.cell_size())?;
    let mut rectangles = Vec::new();
    for span @ &FineSpan { cell, only_blocks, .. } in &voxels.spans {
        let max = cell.map(|at| at + 1);
        let faces = faces_of(&voxels, span);
        rectangles.extend(faces.into_iter().map(|plane| Rectangle {
            plane,
            only_blocks,
            min: cell,
            max,
        }));
    }
    merge_along(0, &mut rectangles);
    merge_along(1, &mut rectangles);
    // Neighbours then follow each other, so that a zone can pass over runs of them.
    rectangles.sort_by_key(|rectangle| (rectangle.min.map(|at| at >> 4), rectangle.min));
    for rectangle in rectangles {
        let [a, b, c, d] = rectangle.corners().map(|(at, level)| voxels.position(at, level));
        let area = if rectangle.only_blocks { NULL_AREA } else { WALKABLE_AREA };
        mesh.solid([[a, b, c], [a, c, d]], Surface::new(area, 0.0));
    }
    Ok(())
}

fn faces_of(voxels: &FineVoxels, span: &FineSpan) -> Vec<Plane> {
    let neighbours = [0, 1].map(|axis| {
        [-1, 1].map(|step| {
            let mut cell = span.cell;
            cell[axis] += step;
            voxels.column(cell)
        })
    });
    let rise = tilt_of(span, neighbours);
    let mut faces =
        Vec::from([Plane::Top { level: span.top, rise }, Plane::Bottom { level: span.bottom }]);
    for (axis, is_positive) in [(0, false), (0, true), (1, false), (1, true)] {
        let line = span.cell[axis] + i32::from(is_positive);
        let top = span.top - if is_positive { -rise[axis] } else { rise[axis] }.max(0);
        let mut from = span.bottom;
        let covers = neighbours[axis][usize::from(is_positive)].iter();
        for [start, end] in covers.map(|other| [other.bottom, other.top]).chain([[top, top]]) {
            let levels = [from, start.min(top)];
            if levels[1] - levels[0] > ROUNDING {
                faces.push(Plane::Side { axis, is_positive, line, levels });
            }
            from = from.max(end);
        }
    }
    faces
}

/// How far a span's top rises across its cell on x and on z. It never dips below the span's bottom.
fn tilt_of(span: &FineSpan, neighbours: [[&[FineSpan]; 2]; 2]) -> [i32; 2] {
    let step_to = |column: &[FineSpan]| {
        let touching =
            column.iter().filter(|other| other.bottom <= span.top && span.bottom <= other.top);
        touching.map(|other| other.top - span.top).min_by_key(|step| step.abs())
    };
    let rise = neighbours.map(|[before, after]| {
        match (step_to(before).map(|down| -down), step_to(after)) {
            (Some(a), Some(b)) if a.signum() == b.signum() => a.signum() * a.abs().min(b.abs()),
            (Some(only), None) | (None, Some(only)) => only,
            _ => 0,
        }
    });
    let (drop, room) = (rise[0].abs() + rise[1].abs(), span.top - span.bottom);
    if drop <= room {
        rise
    } else {
        rise.map(|rise| (i64::from(rise) * i64::from(room) / i64::from(drop)) as i32)
    }
}

/// Joins rectangles that share a whole side across `axis`.
fn merge_along(axis: usize, rectangles: &mut Vec<Rectangle>) {
    let row = |one: &Rectangle| (one.plane, one.only_blocks, one.min[1 - axis], one.max[1 - axis]);
    rectangles.sort_unstable_by_key(|one| (row(one), one.min[axis]));
    rectangles.dedup_by(|next, kept| {
        let is_tilted = matches!(kept.plane, Plane::Top { rise, .. } if rise[axis] != 0);
        let joins = !is_tilted && row(next) == row(kept) && next.min[axis] == kept.max[axis];
        if joins {
            kept.max[axis] = next.max[axis];
        }
        joins
    });
}

impl Rectangle {
    /// Each as a corner of the grid and a level, wound to face out.
    fn corners(self) -> [([i32; 2], i32); 4] {
        let Self { min, max, .. } = self;
        let facing_up = [min, [min[0], max[1]], max, [max[0], min[1]]];
        match self.plane {
            Plane::Top { level, rise } => facing_up.map(|at| {
                let drop =
                    |axis: usize| if at[axis] == min[axis] { rise[axis] } else { -rise[axis] };
                (at, level - drop(0).max(0) - drop(1).max(0))
            }),
            Plane::Bottom { level } => [3, 2, 1, 0].map(|corner| (facing_up[corner], level)),
            Plane::Side { axis, is_positive, line, levels: [bottom, top] } => {
                let [mut start, mut end] =
                    if is_positive == (axis == 0) { [min, max] } else { [max, min] };
                (start[axis], end[axis]) = (line, line);
                [(start, bottom), (start, top), (end, top), (end, bottom)]
            }
        }
    }
}
