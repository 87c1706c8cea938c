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
use alloc::vec::Vec;

use super::{Across, TileParts};
use crate::plan;

#[derive(Clone, Copy)]
struct Wall {
    polygon: u32,
    from: u32,
    to: u32,
}

pub(super) fn has_thin_walls(parts: &TileParts) -> bool {
    let mut walls = Vec::with_capacity(parts.vertices.len());
    // For each vertex, the last wall that ends there.
    let mut arriving = vec![u32::MAX; parts.vertices.len()];
    for (shape, polygon) in parts.polygons.iter().zip(0..) {
        for edge in shape.edges_where(|across| matches!(across, Across::Wall)) {
            let next = if edge + 1 < shape.len.into() { edge + 1 } else { 0 };
            let (from, to) = (shape.vertices[edge], shape.vertices[next]);
            arriving[to as usize] = walls.len() as u32;
            walls.push(Wall { polygon, from, to });
        }
    }
    walls.iter().any(|wall| {
        let before = walls.get(arriving[wall.from as usize] as usize);
        let Some(before) = before else { return false };
        let at = |vertex: u32| parts.vertices[vertex as usize];
        let (from, tip, to) = (at(before.from), at(wall.from), at(wall.to));
        let lies_on = |point, end| {
            let slack = plan::slack(tip);
            plan::to_segment(point, tip, end).0 <= slack * slack
        };
        plan::dot(from - tip, to - tip) > 0.0
            && before.polygon != wall.polygon
            && (lies_on(from, to) || lies_on(to, from))
    })
}
