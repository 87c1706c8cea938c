//! Whether a tile has a wall of no thickness, with ground on both sides.
//!
//! Floor plans that are drawn by hand are full of them, and a bake makes none, since it keeps the
//! agent's radius from every wall. At the free end of one, the outline of the ground folds back:
//!
//! ```text
//!   ----------->  the wall of one polygon ends at a vertex,
//!   <-----------  and that of another starts there and runs back along it
//! ```

use alloc::vec;

use super::{Across, TileParts};
use crate::plan;

pub(super) fn has_thin_walls(parts: &TileParts) -> bool {
    let walls = parts.polygons.iter().zip(0..).flat_map(|(polygon, owner): (_, u32)| {
        let corners = polygon.vertices();
        let edges = polygon.across().iter().enumerate();
        edges.filter(|(_, across)| **across == Across::Wall).map(move |(edge, _)| {
            (owner, corners[edge] as usize, corners[(edge + 1) % corners.len()] as usize)
        })
    });
    let mut arriving = vec![None; parts.vertices.len()];
    walls.clone().for_each(|(owner, from, to)| arriving[to] = Some((owner, from)));
    walls.into_iter().any(|(owner, tip, to)| {
        let Some((_, from)) = arriving[tip].filter(|&(other, _)| other != owner) else {
            return false;
        };
        let [from, tip, to] = [from, tip, to].map(|vertex| parts.vertices[vertex]);
        let slack = plan::slack(tip);
        let lies_on = |point, end| plan::to_segment(point, tip, end).0 <= slack * slack;
        plan::dot(from - tip, to - tip) > 0.0 && (lies_on(from, to) || lies_on(to, from))
    })
}
