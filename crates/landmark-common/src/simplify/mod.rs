//! Fewer triangles for the same shape, by collapsing edges in order of their quadric error.
//!
//! Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997. An edge
//! collapses onto one of its ends, so each vertex that remains is a vertex of the input.

mod quadric;
mod surface;

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::{MeshError, TriMesh, validate_triangles};
use quadric::Quadric;
use surface::Surface;

impl TriMesh {
    /// A mesh of the same shape with fewer triangles.
    ///
    /// It stops at `target_triangles`, or before a vertex would move further than `max_error` (world
    /// units) from the plane of a triangle or rim that it stands for. Give a target of 0 to go by the
    /// error alone, or an infinite error to go by the count. Holes stay open and pieces stay apart.
    ///
    /// # Errors
    /// Those of [`validate_triangles`], and [`MeshError::InvalidMaxError`].
    pub fn simplify(&self, target_triangles: usize, max_error: f32) -> Result<Self, MeshError> {
        validate_triangles(&self.vertices, &self.indices)?;
        if max_error.is_nan() || max_error < 0.0 {
            return Err(MeshError::InvalidMaxError { max_error });
        }
        let mut simplifier = Simplifier::new(Surface::weld(self), max_error);
        while simplifier.surface.face_count() > target_triangles && simplifier.collapse_cheapest() {
        }
        Ok(simplifier.surface.into_mesh())
    }
}

/// The best move of one vertex. The bits of a float that is not negative sort as it does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Collapse {
    error: u32,
    /// Short edges first on flat ground, or one vertex would swallow all the others.
    length: u32,
    from: u32,
    to: u32,
    version: u32,
}

struct Simplifier {
    surface: Surface,
    quadrics: Vec<Quadric>,
    /// Counts each vertex's plans, so that the queue's older ones can be told and skipped.
    versions: Vec<u32>,
    queue: BinaryHeap<Reverse<Collapse>>,
    max_squared_error: f64,
}

impl Simplifier {
    fn new(surface: Surface, max_error: f32) -> Self {
        let count = surface.vertex_count();
        let mut simplifier = Self {
            quadrics: initial_quadrics(&surface),
            surface,
            versions: vec![0; count],
            queue: BinaryHeap::new(),
            max_squared_error: f64::from(max_error) * f64::from(max_error),
        };
        (0..count as u32).for_each(|vertex| simplifier.plan(vertex));
        simplifier
    }

    /// Queues the cheapest move that a vertex may make, in place of its last.
    fn plan(&mut self, from: u32) {
        self.versions[from as usize] += 1;
        if self.surface.is_crowded(from) {
            return;
        }
        let moves = self.surface.neighbors(from).into_iter().filter_map(|to| self.price(from, to));
        let mut moves: Vec<_> = moves.collect();
        moves.sort_unstable();
        let best = moves.into_iter().find(|m| self.surface.can_collapse(from, m.to));
        self.queue.extend(best.map(Reverse));
    }

    fn price(&self, from: u32, to: u32) -> Option<Collapse> {
        let target = self.surface.position(to);
        let error =
            [from, to].iter().map(|&v| self.quadrics[v as usize].error(target)).sum::<f64>();
        (error <= self.max_squared_error).then(|| Collapse {
            error: (error as f32).to_bits(),
            length: (target.distance_squared(self.surface.position(from)) as f32).to_bits(),
            from,
            to,
            version: self.versions[from as usize],
        })
    }

    /// False when no move is left.
    fn collapse_cheapest(&mut self) -> bool {
        let Some(Reverse(Collapse { from, to, version, .. })) = self.queue.pop() else {
            return false;
        };
        if version != self.versions[from as usize] {
            return true;
        }
        // A collapse two edges away can forbid this one without renewing its plan.
        if !self.surface.can_collapse(from, to) {
            self.plan(from);
            return true;
        }
        self.surface.collapse(from, to);
        let absorbed = self.quadrics[from as usize];
        self.quadrics[to as usize] += absorbed;
        for vertex in self.surface.neighbors(to).into_iter().chain([from, to]) {
            self.plan(vertex);
        }
        true
    }
}

/// Each vertex's faces, and an upright plane along each rim edge that keeps the outline in place.
fn initial_quadrics(surface: &Surface) -> Vec<Quadric> {
    let mut quadrics = vec![Quadric::default(); surface.vertex_count()];
    for face @ [a, b, c] in surface.faces() {
        let normal = surface.normal(face);
        for (start, end) in [(a, b), (b, c), (c, a)] {
            let point = surface.position(start);
            quadrics[start as usize] += Quadric::of_plane(point, normal);
            if surface.faces_on_edge(start, end) != 2 {
                let rim = Quadric::of_plane(point, (surface.position(end) - point).cross(normal));
                quadrics[start as usize] += rim;
                quadrics[end as usize] += rim;
            }
        }
    }
    quadrics
}
