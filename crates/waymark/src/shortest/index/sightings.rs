//! The arcs by which one end of a path joins the visibility graph.

use alloc::vec::Vec;

use super::SearchIndex;
use super::heading::Wedge;
use super::survey::{Surveyor, Viewpoint};
use super::visibility::Arc;
use crate::shortest::graph::LazyGraph;
use crate::shortest::point::Point;
use crate::sparse_set::SparseSet;
use crate::{PolyRef, Vec3};

/// A point that sees more than this is on a plain, where the straight line is a good bound.
const MAX_STEPS: usize = 16384;

#[derive(Clone, Default)]
pub(in crate::shortest) struct Sightings {
    /// One to each corner that it sees along a tangent.
    pub(super) arcs: Vec<Arc>,
    /// The row of each arc.
    rows: SparseSet,
    /// Whether none is missing.
    pub is_complete: bool,
}

impl Sightings {
    /// Looks round from a point of a polygon of the index. Returns the length of some way to `target`, which is
    /// the straight one if that is clear; or infinity.
    pub(in crate::shortest) fn survey(
        &mut self,
        (index, mut graph): (&SearchIndex, LazyGraph<'_>),
        surveyor: &mut Surveyor,
        (polygon, position): (u32, Vec3),
        target: (PolyRef, Point),
    ) -> f64 {
        let viewpoint = Viewpoint { polygon, position, wedge: Wedge::NONE, target };
        let outcome = surveyor.look(graph.reborrow(), viewpoint, MAX_STEPS);
        self.is_complete = outcome.is_complete;
        self.rows.clear();
        self.arcs.clear();
        for arc in surveyor.arcs(&graph).filter(|&arc| index.visibility.arrives_along_tangent(arc))
        {
            if let Some(known) = self.rows.position(arc.to()) {
                self.arcs[known].length = self.arcs[known].length.min(arc.length);
            } else {
                index.landmarks.prefetch(arc.to());
                self.rows.push(arc.to());
                self.arcs.push(arc);
            }
        }
        outcome.to_target
    }

    #[inline]
    pub(in crate::shortest) fn distance_to(&self, row: u32) -> Option<f32> {
        self.rows.position(row).map(|at| self.arcs[at].length)
    }
}
