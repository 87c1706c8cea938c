//! A segment in, where it first meets a geometry's triangles out.
//!
//! The tree is in the mesh's own space, so all copies share it, and moving one costs nothing.

use alloc::boxed::Box;

use landmark_common::Placement;
use landmark_common::casting::{BoxTree, Segment};

use super::Geometry;
use crate::Vec3;

impl Geometry {
    /// The share of the segment at which it first meets a triangle, unless that is beyond `limit`.
    /// `placement` is that of the geometry's transform. Not part of the stable API.
    #[doc(hidden)]
    pub fn cast(&self, placement: &Placement, segment: &Segment, mut limit: f64) -> Option<f64> {
        let points = self.mesh.vertices.as_chunks::<3>().0;
        let indices = if self.details.problem.is_none() { &self.mesh.indices[..] } else { &[] };
        let corners = |triangle: &[u32; 3]| triangle.map(|at| Vec3::from(points[at as usize]));
        let triangles = indices.as_chunks::<3>().0;
        let tree = self.details.triangle_tree.get_or_init(|| {
            let around = |[a, b, c]: [Vec3; 3]| (a.min(b).min(c), a.max(b).max(c));
            Box::new(BoxTree::new(triangles.iter().map(corners).map(around)))
        });
        let (segment, mut first) = (segment.before(placement, self.scale), None);
        tree.cast(&segment, &mut limit, &mut |triangle, limit| {
            let hit = segment.meets_triangle(corners(&triangles[triangle]));
            if let Some(share) = hit.filter(|share| share <= limit) {
                (*limit, first) = (share, Some(share));
            }
        });
        first
    }
}
