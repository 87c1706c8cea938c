//! A corridor of polygons, and how the search for it ended.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::PolyRef;

/// How a search ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathOutcome {
    /// The path ends in the goal's polygon.
    Reached,
    /// No route leads to the goal. The path ends as near to it as one can get; that of
    /// [`find_path`](crate::NavMeshQuery::find_path) ends where Detour's does, which may be further.
    #[default]
    Unreachable,
    /// The search was stopped early. The path is its best so far, and a full one may exist.
    BudgetSpent,
}

/// The polygons from a start towards a goal, each next to the one before. Derefs to a slice.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PolyPath {
    pub(crate) polys: Vec<PolyRef>,
    pub(crate) outcome: PathOutcome,
    pub(crate) cost: f32,
}

impl PolyPath {
    /// Whether the path stops short of the goal.
    #[doc(alias = "DT_PARTIAL_RESULT")]
    pub fn is_partial(&self) -> bool {
        self.outcome != PathOutcome::Reached
    }

    /// Whether the goal was reached, and if not, why.
    pub fn outcome(&self) -> PathOutcome {
        self.outcome
    }

    /// What the search paid, going through the middle of each edge. The straight path is shorter.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Appends a polygon, or steps back if the corridor has just come from it. A way may follow the cheap side
    /// of an edge and return, but a string that is pulled through its corridor would catch on that edge's end.
    pub(crate) fn extend_without_return(&mut self, poly: PolyRef) {
        match self.polys[..] {
            [.., before, last] if before == poly && !last.is_off_mesh() && !poly.is_off_mesh() => {
                self.polys.pop();
            }
            _ => self.polys.push(poly),
        }
    }

    /// The polygons as a vector.
    pub fn into_vec(self) -> Vec<PolyRef> {
        self.polys
    }
}

impl Deref for PolyPath {
    type Target = [PolyRef];

    #[inline]
    fn deref(&self) -> &[PolyRef] {
        &self.polys
    }
}

impl<'a> IntoIterator for &'a PolyPath {
    type Item = &'a PolyRef;
    type IntoIter = core::slice::Iter<'a, PolyRef>;

    fn into_iter(self) -> Self::IntoIter {
        self.polys.iter()
    }
}
