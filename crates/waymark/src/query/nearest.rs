//! From positions to polygons, and from positions to points on a given polygon.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::bounds::Bounds;
use crate::{
    DetourError, IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Snap, Vec3, check, plan,
};

impl NavMeshQuery<'_> {
    /// The polygon nearest to `center`, and the nearest point on it, among those whose bounds touch
    /// the box. With none it fails with [`DetourError::NotFound`].
    ///
    /// A polygon that is within the agent's climb above or below `center` beats any that is beside it.
    #[doc(alias = "findNearestPoly")]
    pub fn find_nearest_poly(
        &self,
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<(PolyRef, Vec3)> {
        Snap::Within(half_extents.into_vec3()).ground(&self.mesh, center.into_vec3(), filter)
    }

    /// [`find_nearest_poly`](Self::find_nearest_poly) within the [query extent](Self::query_extent).
    pub fn snap(&self, center: impl IntoVec3, filter: &impl PolyFilter) -> Result<(PolyRef, Vec3)> {
        self.snap.ground(&self.mesh, center.into_vec3(), filter)
    }

    /// The ground polygons whose bounds touch a box.
    #[doc(alias = "queryPolygons")]
    pub fn query_polygons(
        &self,
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<Vec<PolyRef>> {
        let mut polys = Vec::new();
        self.query_polygons_into(center, half_extents, filter, &mut polys).map(|()| polys)
    }

    /// Like [`query_polygons`](Self::query_polygons), reusing `polys`.
    pub fn query_polygons_into(
        &self,
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        filter: &impl PolyFilter,
        polys: &mut Vec<PolyRef>,
    ) -> Result<()> {
        let center = check::position("center", center.into_vec3())?;
        let area =
            Bounds::around(center, check::extents("half_extents", half_extents.into_vec3())?);
        polys.clear();
        let _ = self.world().polys_within::<()>(&area, |tile, index| {
            let info = Poly::ground(tile, index).info();
            polys.extend(filter.admits(info).then_some(info.reference));
            ControlFlow::Continue(())
        });
        Ok(())
    }

    /// The point of a polygon's surface that is nearest to `position` in plan view, and whether
    /// `position` is over or under the polygon.
    #[doc(alias = "closestPointOnPoly")]
    pub fn closest_point_on_poly(
        &self,
        poly: PolyRef,
        position: impl IntoVec3,
    ) -> Result<(Vec3, bool)> {
        let position = check::position("position", position.into_vec3())?;
        Ok(self.mesh.poly(poly)?.closest_point(position))
    }

    /// `position` itself if it is over or under the polygon, and else the nearest point of the
    /// outline. This ignores the detail surface, which makes it quick.
    #[doc(alias = "closestPointOnPolyBoundary")]
    pub fn closest_point_on_poly_boundary(
        &self,
        poly: PolyRef,
        position: impl IntoVec3,
    ) -> Result<Vec3> {
        let position = check::position("position", position.into_vec3())?;
        Ok(self.mesh.poly(poly)?.outline().clamp(position))
    }

    /// The height of a polygon's surface at `position`, which must be over it, under it or on its
    /// rim. On an off-mesh connection it is the height of the nearest point of the line.
    #[doc(alias = "getPolyHeight")]
    pub fn get_poly_height(&self, poly: PolyRef, position: impl IntoVec3) -> Result<f32> {
        let position = check::position("position", position.into_vec3())?;
        let (point, _) = self.mesh.poly(poly)?.closest_point(position);
        let rim = 2.0 * plan::slack(position);
        if poly.is_off_mesh() || plan::distance_squared(point, position) <= rim * rim {
            return Ok(point.y);
        }
        let problem =
            format_args!("is {position}, beside {poly:?}; `closest_point_on_poly` takes any point");
        Err(DetourError::invalid("position", problem))
    }
}
