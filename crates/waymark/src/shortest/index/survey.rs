//! The corners of the uncut mesh that a point sees.

use alloc::vec::Vec;

use super::heading::{Heading, Wedge};
use super::visibility::Arc;
use crate::shortest::graph::{Graph, LazyGraph, NONE, Portal};
use crate::shortest::point::Point;
use crate::shortest::polyanya::{self, Interval, Objective, Polyanya, Progress, Root};
use crate::{PolyFilter, PolyInfo, PolyRef, Vec3};

/// Where to look from, and what for.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub polygon: u32,
    pub position: Vec3,
    /// Only the tangents of this are looked along.
    pub wedge: Wedge,
    /// A point to look out for besides the corners, and its polygon; null if there is none.
    pub target: (PolyRef, Point),
}

#[derive(Clone, Copy)]
struct Sighting {
    vertex: u32,
    /// The length of the way to the root that saw it, which is not 0 after a vertex that has no row.
    root_length: f32,
    from_root: [f32; 2],
}

#[derive(Clone, Default)]
pub(in crate::shortest) struct Surveyor {
    search: polyanya::Memory,
    sightings: Vec<Sighting>,
}

pub(super) struct Outcome {
    pub is_complete: bool,
    pub steps: usize,
    /// The length of some way to the target, which is the straight one if that is clear; or infinity.
    pub to_target: f64,
}

/// Admits everything.
struct Open;

struct Survey<'a> {
    viewpoint: Viewpoint,
    sightings: &'a mut Vec<Sighting>,
}

impl Surveyor {
    /// Looks round for up to `limit` steps.
    pub(super) fn look(
        &mut self,
        graph: LazyGraph<'_>,
        viewpoint: Viewpoint,
        limit: usize,
    ) -> Outcome {
        self.sightings.clear();
        let survey = (&Open, Survey { viewpoint, sightings: &mut self.sightings });
        let start = (viewpoint.polygon, viewpoint.position);
        let mut search = Polyanya::new(graph, &mut self.search, survey, start, f64::INFINITY);
        let is_complete = search.advance(limit) != Progress::Unfinished;
        Outcome { is_complete, steps: search.steps(), to_target: search.length() }
    }

    /// An arc to each corner that the last look found, some more than once.
    #[inline]
    pub(super) fn arcs(&self, graph: &Graph) -> impl Iterator<Item = Arc> {
        self.sightings.iter().filter_map(|sighting| {
            let (row, way) =
                (graph.vertices[sighting.vertex as usize].row, Point::from(sighting.from_root));
            let length = sighting.root_length + way.length() as f32;
            (row != NONE).then(|| Arc::new(row, Heading::of(way), length))
        })
    }
}

impl PolyFilter for Open {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn admits(&self, _: PolyInfo) -> bool {
        true
    }
}

impl Survey<'_> {
    /// Whether all directions between two rays from the viewpoint are no tangents.
    #[inline(always)]
    fn has_no_tangent(&self, root: Root, rays: [Point; 2]) -> bool {
        let wedge = self.viewpoint.wedge;
        wedge.has_walls()
            && root.length == 0.0
            && rays.iter().all(|&ray| wedge.faces_away(Heading::of(ray)))
    }
}

impl Objective for Survey<'_> {
    const IS_SURVEY: bool = true;

    #[inline(always)]
    fn goal(&self) -> (PolyRef, Point) {
        self.viewpoint.target
    }

    #[inline(always)]
    fn bound_through(&self, interval: &Interval, _: &Portal) -> f64 {
        if self.has_no_tangent(interval.root, interval.rays) {
            f64::INFINITY
        } else {
            interval.root.length
        }
    }

    #[inline(always)]
    fn bound_from(&self, root: Root, _: &Graph, _: u32) -> f64 {
        root.length
    }

    /// Whether a vertex is in sight cannot be predicted, so this has no branch.
    #[inline(always)]
    fn note(&mut self, root: Root, vertex: u32, from_root: Point, is_in_sight: bool) {
        let count = self.sightings.len() + usize::from(is_in_sight);
        let (root_length, from_root) = (root.length as f32, from_root.to_array());
        self.sightings.push(Sighting { vertex, root_length, from_root });
        self.sightings.truncate(count);
    }

    #[inline(always)]
    fn may_turn(&self, root: Root, graph: &Graph, vertex: u32, position: Point) -> bool {
        (graph.vertices[vertex as usize].row == NONE || position == root.position)
            && !self.has_no_tangent(root, [position - root.position; 2])
    }
}
