//! All that the game knows of navigation. It speaks the game's types: points on the ground are
//! macroquad's `Vec2`, whose y is the mesh's z.

use std::error::Error;

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use macroquad::math::{Vec2, vec2};
use waymark::{NavMesh, NavMeshQuery, QueryFilter, Vec3};

pub(crate) struct NavMeshContext {
    query: NavMeshQuery<'static>,
    filter: QueryFilter,
}

impl NavMeshContext {
    pub(crate) fn bake(level: &TriMesh) -> Result<Self, Box<dyn Error>> {
        let mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)?;
        let mut query = NavMeshQuery::owned(mesh);
        // Wide, so that a click on a wall means the ground beside it; low, so that it is not the top.
        query.set_query_extent([10.0, 1.0, 10.0]);
        Ok(Self { query, filter: QueryFilter::default() })
    }

    /// The corners of each polygon.
    pub(crate) fn polygons(&self) -> impl Iterator<Item = Vec<Vec2>> {
        self.query.nav_mesh().polys().map(|poly| poly.corners().iter().map(from_above).collect())
    }

    /// The waypoints of the shortest way, which ends as near to `to` as one can get.
    pub(crate) fn path(&mut self, from: Vec2, to: Vec2) -> waymark::Result<Vec<Vec2>> {
        let (start_ref, start) = self.query.snap([from.x, 0.0, from.y], &self.filter)?;
        let (end_ref, end) = self.query.snap([to.x, 0.0, to.y], &self.filter)?;
        let path = self.query.find_shortest_path(start_ref, end_ref, start, end, &self.filter)?;
        Ok(path.straight().iter().map(from_above).collect())
    }
}

fn from_above(point: &Vec3) -> Vec2 {
    vec2(point.x, point.z)
}
