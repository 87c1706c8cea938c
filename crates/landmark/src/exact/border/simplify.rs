//! An outline in, a ring of few corners out (Douglas and Peucker, 1973). What that cuts off the obstacles is
//! noted on each edge, to be added to the radius.

use alloc::vec::Vec;

use glam::DVec2;

use super::outline::Outline;
use super::sides::Side;
use super::{Corner, Ring};
use crate::exact::convex::{greater, lesser};

/// `first` is the first side of the ring.
pub(super) fn simplified(outline: &mut Outline, first: Side, tolerance: f64) -> Ring {
    let (count, Outline { points, fixed, .. }) = (outline.points.len(), outline);
    if fixed.is_empty() {
        // The farthest point in any direction is a true corner.
        let westward = |index: &usize| points[*index].dot(DVec2::new(1.0, 0.37));
        let corner = (0..count).min_by(|a, b| westward(a).total_cmp(&westward(b)));
        fixed.push((first, corner.unwrap_or(0) + 1));
    }
    points.extend_from_within(..);
    points.extend_from_within(..count);
    let (mut ring, mut overshoots) = (Ring::new(), Vec::new());
    for (index, &(side, before)) in fixed.iter().enumerate() {
        let after = fixed.get(index + 1).map_or(fixed[0].1 + count, |next| next.1);
        let (patch, on_grid) = (side.patch, side.start());
        simplify(&points[count + before - 1..count + after], tolerance, |at, deviation| {
            ring.push(Corner { at, bulge: deviation.bulge, patch, on_grid });
            overshoots.push(deviation.overshoot);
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
