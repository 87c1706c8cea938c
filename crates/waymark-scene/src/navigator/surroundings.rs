//! The questions about the ground around a point.

use super::arguments::distance;
use super::{Worker, finite};
use crate::{BorderEdge, IntoVec3, Navigator, Request, Result};

impl Navigator {
    /// The edges of the mesh within `radius` of `point` as seen from above, the nearest first, each a wall or
    /// a drop. They are those of the ground that can be walked to inside that circle. There are none if the
    /// point is not near the mesh. Among profiles, the one whose mesh is nearest to the point counts.
    ///
    /// The level's solids tell walls from drops, by the rule of [`NavMesh::border_at`](crate::NavMesh::border_at).
    /// In a bounds without triangles, the mesh alone does.
    ///
    /// # Errors
    /// The profile is not baked, or a number is out of range.
    pub fn borders_near(
        &self,
        point: impl IntoVec3,
        radius: f32,
        request: &Request,
    ) -> Result<Vec<BorderEdge>> {
        let (point, radius) = (finite("point", point)?, distance("radius", radius)?);
        let solids = self.solids();
        self.with_session(|session| {
            let Some((Worker { query, profile, .. }, (poly, at))) =
                session.nearest(point, request)?
            else {
                return Ok(Vec::new());
            };
            let (center, filter) = (point.with_y(at.y), profile.filter_for(request));
            Ok(query.find_borders(poly, center, radius, &filter, Some(&solids))?)
        })
    }
}
