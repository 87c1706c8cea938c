//! The level's true border: where an agent of no radius must stop, read from the triangles.
//!
//! [`clear_spans`] finds the cells that it runs through, [`trace`] walks round them with a [`probe`], and
//! here each ring is simplified (Douglas and Peucker, 1973). What that cuts off is added to the radius.

mod band;
pub(super) mod clear_spans;
mod doubts;
mod findings;
mod ledges;
mod probe;
mod trace;

use alloc::vec::Vec;

use glam::{DVec2, IVec2};

use super::convex::{greater, lesser};
use super::faces::Faces;
use super::ground::Ground;
use super::sheets::Sheets;
use crate::RecastContext;
use crate::parallel::map;
use findings::Findings;
use trace::Tracer;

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
    (faces, findings): (&Faces, &Findings),
    sheets: &Sheets,
) -> Vec<Ring> {
    let firsts = trace::first_sides(ground, |span| sheets.of_span(span).is_some());
    let share = firsts.len().div_ceil(2 * ground.field.parts(ctx) - 1).max(1);
    let shares = map(firsts.chunks(share), |firsts| {
        let mut tracer = Tracer::new(ground, faces, findings);
        let ring = |&first| {
            tracer.trace(first);
            simplified(&mut tracer, sheets, ground.rules.trace_error)
        };
        firsts.iter().map(ring).collect::<Vec<_>>()
    });
    shares.into_iter().flatten().collect()
}

fn simplified(tracer: &mut Tracer, sheets: &Sheets, tolerance: f64) -> Ring {
    let (count, Tracer { points, sides, .. }) = (tracer.points.len(), tracer);
    let corner = |&(side, before): &(trace::Side, usize)| {
        let (index, patch) = (before + count - 1, sheets.patch_of(side.at.span));
        (index, Corner { at: points[index % count], bulge: 0.0, patch, on_grid: side.start() })
    };
    // A ring keeps a corner wherever other sheets start to need it.
    let mut fixed = Vec::new();
    let mut previous = sides.last().map_or(0, |side| corner(side).1.patch);
    for side in sides.iter() {
        let patch = sheets.patch_of(side.0.at.span);
        fixed.extend((!sheets.bear_alike(previous, patch)).then(|| corner(side)));
        previous = patch;
    }
    if fixed.is_empty() {
        // The farthest point in any direction is a true corner.
        let westward = |index: &usize| points[*index].dot(DVec2::new(1.0, 0.37));
        let first = (0..count).min_by(|a, b| westward(a).total_cmp(&westward(b))).unwrap_or(0);
        fixed.push((first, Corner { at: points[first], ..corner(&sides[0]).1 }));
    }
    points.extend_from_within(..);
    points.extend_from_within(..count);
    let (mut ring, mut overshoots) = (Ring::new(), Vec::new());
    for (index, &(start, corner)) in fixed.iter().enumerate() {
        let end = fixed.get(index + 1).map_or(fixed[0].0 + count, |next| next.0);
        simplify(&points[start..=end], tolerance, |at, Deviation { bulge, overshoot }| {
            ring.push(Corner { at, bulge, ..corner });
            overshoots.push(overshoot);
        });
    }
    count_overshoots(&mut ring, &overshoots);
    ring
}

/// How far the points that an edge stands for lie from it.
struct Deviation {
    /// To its left.
    bulge: f64,
    /// Before its start, and after its end.
    overshoot: [f64; 2],
}

/// What lies past an inner corner is behind the next wall. Anywhere else it needs clearance.
fn count_overshoots(ring: &mut [Corner], overshoots: &[[f64; 2]]) {
    let count = ring.len();
    for (index, overshoot) in overshoots.iter().enumerate() {
        for (end, &distance) in
            overshoot.iter().enumerate().filter(|(_, distance)| **distance > 0.0)
        {
            let [a, b, c] = [count - 1, 0, 1].map(|by| ring[(index + end + by) % count].at);
            let is_inner = (b - a).perp_dot(c - b) >= 0.0
                && (b - a).dot(c - b) > -0.5 * a.distance(b) * b.distance(c);
            if !is_inner {
                ring[index].bulge = greater(ring[index].bulge, distance);
            }
        }
    }
}

/// Gives `keep` the start and the deviation of each edge, in order.
fn simplify(line: &[DVec2], tolerance: f64, mut keep: impl FnMut(DVec2, Deviation)) {
    let mut stretches = alloc::vec![line];
    while let Some(stretch) = stretches.pop() {
        let (from, to) = (stretch[0], stretch[stretch.len() - 1]);
        let (along, length) = ((to - from).normalize_or(DVec2::X), from.distance(to));
        // The square of the worst distance, and whose it is.
        let (mut worst, mut bulge, mut extent) = ((0.0, 0), 0.0, [0.0, length]);
        for (index, &point) in stretch.iter().enumerate() {
            // Measured to the segment and not to its line, the tip of a slit stays.
            let (ahead, left) = (along.dot(point - from), along.perp_dot(point - from));
            let past_an_end = greater(greater(-ahead, ahead - length), 0.0);
            let distance = left * left + past_an_end * past_an_end;
            worst = if distance > worst.0 { (distance, index) } else { worst };
            (bulge, extent) =
                (greater(bulge, left), [lesser(extent[0], ahead), greater(extent[1], ahead)]);
        }
        match worst {
            (distance, index) if distance > tolerance * tolerance => {
                stretches.extend([&stretch[index..], &stretch[..=index]]);
            }
            _ => keep(from, Deviation { bulge, overshoot: [-extent[0], extent[1] - length] }),
        }
    }
}
