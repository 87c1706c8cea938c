//! What is under the mouse.

use landmark_common::Vec3;
use landmark_common::geometry::intersect_ray_triangle;

use super::{Demo, Prism};

impl Demo {
    /// The point under a ray: on an obstacle or the level, or else on a mesh from a file.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let solids = Vec::from_iter(self.markup.obstacles.iter().map(Prism::of_obstacle));
        let bare = self.world.iter().filter(|_| !self.level.has_triangles());
        let ground = bare
            .flat_map(|world| world.baked.mesh.polys())
            .flat_map(|poly| poly.detail_triangles());
        let all = self.level.triangles.triangles().chain(ground);
        first_hit(all.chain(solids.iter().flat_map(Prism::triangles)), origin, direction)
    }
}

/// Where a ray first meets the front of a triangle. Backs are not drawn, so clicks pass them.
fn first_hit(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    origin: Vec3,
    direction: Vec3,
) -> Option<Vec3> {
    let facing = triangles.filter(|&[a, b, c]| (b - a).cross(c - a).dot(direction) < 0.0);
    let hits = facing.filter_map(|triangle| intersect_ray_triangle(origin, direction, triangle));
    hits.reduce(f32::min).map(|t| origin + direction * t)
}
