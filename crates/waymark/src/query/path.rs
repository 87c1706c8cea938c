//! The corridor between two polygons.

use crate::search::{AStar, Request};
use crate::{IntoVec3, NavMeshQuery, PolyFilter, PolyPath, PolyRef, Result, Vec3};

impl NavMeshQuery<'_> {
    /// The corridor that Detour finds from `start` on `start_ref` to `end` on `end_ref`, however
    /// long. If the goal cannot be reached, the path is partial and ends near it.
    #[doc(alias = "findPath", alias = "dtFindPath")]
    pub fn find_path(
        &mut self,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<PolyPath> {
        let mut path = PolyPath::default();
        self.find_path_into(start_ref, end_ref, start, end, filter, &mut path).map(|()| path)
    }

    /// Like [`find_path`](Self::find_path), reusing `path`.
    pub fn find_path_into(
        &mut self,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        path: &mut PolyPath,
    ) -> Result<()> {
        self.search((start_ref, start.into_vec3()), (end_ref, end.into_vec3()), filter, path)
    }

    fn search(
        &mut self,
        start: (PolyRef, Vec3),
        end: (PolyRef, Vec3),
        filter: &impl PolyFilter,
        path: &mut PolyPath,
    ) -> Result<()> {
        let (world, nodes) = (&*self.mesh.0, &mut self.nodes);
        let request = Request::new(world, start.0, end.0, start.1, end.1)?;
        let mut search = AStar::start(world, nodes, request, filter)?;
        search.advance(world, nodes, filter, usize::MAX)?;
        search.finish(world, nodes, filter, path)
    }
}
