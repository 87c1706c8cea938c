//! Finds the floor of a polygon that has no region of its own to start a flood from.

use super::height_patch::HeightPatch;
use crate::compact::NONE;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, STEPS};
use crate::plan::Point;

const AROUND: [Point; 9] =
    [[0, 0], [-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];

impl HeightPatch<'_> {
    /// Walks from a corner to the polygon's centre, depth first, and returns where that ends. A
    /// corner can lie between two floors; the centre is safely on one.
    pub(super) fn walk_to_centre(&self) -> Option<(Point, u32)> {
        let (corners, border) = (self.poly.corners(), self.mesh.border_size as i32);
        let centre = [0, 1].map(|axis| {
            corners.iter().map(|&corner| self.mesh.point(corner)[axis]).sum::<i32>()
                / corners.len() as i32
                + border
        });
        let mut last = self.span_nearest_a_corner()?;
        let (mut stack, mut seen) = (alloc::vec![last], alloc::vec![false; self.rect.len()]);
        while let Some((cell @ [x, z], span)) = stack.pop() {
            last = (cell, span);
            let straight = match (centre[0] - x, centre[1] - z) {
                (0, 0) => break,
                (0, 1..) => POS_Z,
                (0, _) => NEG_Z,
                (1.., _) => POS_X,
                _ => NEG_X,
            };
            let mut order = [0, 1, 2, 3];
            order.swap(straight, 3);
            for dir in order {
                let (side, next) = (
                    self.field.spans.links[span as usize][dir],
                    [x + STEPS[dir][0], z + STEPS[dir][1]],
                );
                if side != NONE
                    && self
                        .rect
                        .index(next)
                        .is_some_and(|index| !core::mem::replace(&mut seen[index], true))
                {
                    stack.push((next, side));
                }
            }
        }
        Some(last)
    }

    fn span_nearest_a_corner(&self) -> Option<(Point, u32)> {
        let border = self.mesh.border_size as i32;
        let candidates = self.poly.corners().iter().flat_map(|&corner| {
            let [x, y, z] = self.mesh.vertices[usize::from(corner)];
            let cells = AROUND
                .into_iter()
                .map(move |[dx, dz]| [i32::from(x) + border + dx, i32::from(z) + border + dz]);
            let cells = cells.filter(|&cell| self.rect.index(cell).is_some());
            cells.flat_map(move |cell| {
                self.spans(cell)
                    .map(move |span| (self.field.floor(span).abs_diff(y), cell, span as u32))
            })
        });
        candidates.min_by_key(|&(gap, ..)| gap).map(|(_, cell, span)| (cell, span))
    }
}
