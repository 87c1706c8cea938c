//! Whether straight lines stay on the mesh: a search over the portals that the line touches.
//!
//! A convex cell holds one stretch of a line, so a line that touches a chain of portals in order
//! never leaves the cells. On an edge or a corner it is in several cells at once, which is why a
//! walk carries the set of cells that it can be in, and not a single one.

use alloc::collections::{BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::geometry::Segment;
use super::{CellMesh, IntoVec2, Vec2};

impl CellMesh {
    /// Whether the line from `a` to `b` stays inside cells, and changes cell only through portals.
    /// It may run along a wall, and touch the end of a portal.
    pub fn segment_is_walkable(&self, a: impl IntoVec2, b: impl IntoVec2) -> bool {
        self.path_is_walkable([a.into_vec2(), b.into_vec2()])
    }

    /// Whether every leg is walkable, and so is every turn: a path that stops on a wall between
    /// two cells must go on in the cell that it came from.
    ///
    /// An empty path is not walkable, and a single point is if [a cell holds it](Self::is_walkable).
    pub fn path_is_walkable(&self, path: impl IntoIterator<Item = impl IntoVec2>) -> bool {
        let mut points = path.into_iter().map(IntoVec2::into_vec2);
        let Some(mut at) = points.next() else { return false };
        let mut cells = self.locate_cells(at);
        while !cells.is_empty() {
            let Some(next) = points.next() else { return true };
            self.walk(&mut cells, at, next);
            at = next;
        }
        false
    }

    /// Replaces the cells in which a leg can start with those in which it can end.
    fn walk(&self, cells: &mut Vec<usize>, from: Vec2, to: Vec2) {
        if !to.is_finite() {
            return cells.clear();
        }
        let leg = Segment::new(from, to);
        // Earliest entry first. Fractions are not negative, so their bits sort as they do.
        let mut entries: BinaryHeap<_> = cells.drain(..).map(|cell| Reverse((0, cell))).collect();
        let mut entered = BTreeSet::new();
        while let Some(Reverse((bits, cell))) = entries.pop() {
            if !entered.insert(cell) {
                continue;
            }
            cells.extend(self.cells()[cell].contains(to).then_some(cell));
            let since = f64::from_bits(bits);
            for portal in self.exits(cell).filter(|p| !entered.contains(&p.across_from(cell))) {
                if let Some((first, last)) = leg.contact(portal.segment(), self.tolerance(portal))
                    && last >= since
                {
                    let entry = first.max(since).abs();
                    entries.push(Reverse((entry.to_bits(), portal.across_from(cell))));
                }
            }
        }
    }
}
