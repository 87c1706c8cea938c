//! The walls of a polygon, and the nearest wall to a point.

use alloc::vec::Vec;

use crate::search::Flood;
use crate::{
    IntoVec3, Link, NavMeshQuery, Poly, PolyFilter, PolyInfo, PolyRef, Result, Vec3, check, plan,
};

/// A stretch of a polygon's outline, which has the polygon on its right.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WallSegment {
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
    /// The polygon across it; `None` if it is a wall.
    pub neighbor: Option<PolyRef>,
}

/// The nearest wall to a point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// Its distance in plan view.
    pub distance: f32,
    /// Its nearest point.
    pub position: Vec3,
    /// The horizontal unit vector away from it.
    pub normal: Vec3,
}

/// Visits a polygon's outline in stretches, each with the index of its edge.
#[inline]
pub(crate) fn for_each_segment(
    poly: Poly<'_>,
    filter: &impl PolyFilter,
    mut visit: impl FnMut(usize, WallSegment),
) {
    for edge in poly.outline().edge_order() {
        let (a, b) = poly.outline().edge(edge);
        let point =
            |at: u8| if at == u8::MAX { b } else { plan::lerp(a, b, f32::from(at) / 255.0) };
        let mut emit = |[from, to]: [u8; 2], neighbor| {
            visit(edge, WallSegment { start: point(from), end: point(to), neighbor });
        };
        // An edge has few links, so each round scans them for the next in order along it.
        let (mut covered, mut last) = (0, None);
        let doors = poly
            .links()
            .iter()
            .zip(0..)
            .filter(|(link, _)| link.edge() == Some(edge) && filter.admits(link.info()));
        let doors = doors.map(|(link, index): (&Link, u32)| (link.span, index, link.target));
        while let Some(door @ (span, _, target)) =
            doors.clone().filter(|&door| Some(door) > last).min()
        {
            emit(span, Some(target));
            if span[0] > covered {
                emit([covered, span[0]], None);
            }
            (covered, last) = (covered.max(span[1]), Some(door));
        }
        if covered < u8::MAX {
            emit([covered, u8::MAX], None);
        }
    }
}

/// Lets through what a filter does, at the price of the distance.
pub(super) struct ByDistance<'a, F>(pub &'a F);

impl<F: PolyFilter> PolyFilter for ByDistance<'_, F> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        self.0.passes(poly)
    }

    fn admits(&self, poly: PolyInfo) -> bool {
        self.0.admits(poly)
    }
}

impl NavMeshQuery<'_> {
    /// A polygon's outline in stretches: walls, and openings to the polygons that pass the filter.
    #[doc(alias = "getPolyWallSegments")]
    pub fn get_poly_wall_segments(
        &self,
        poly: PolyRef,
        filter: &impl PolyFilter,
    ) -> Result<Vec<WallSegment>> {
        let mut segments = Vec::new();
        self.get_poly_wall_segments_into(poly, filter, &mut segments).map(|()| segments)
    }

    /// Like [`get_poly_wall_segments`](Self::get_poly_wall_segments), reusing `segments`.
    pub fn get_poly_wall_segments_into(
        &self,
        poly: PolyRef,
        filter: &impl PolyFilter,
        segments: &mut Vec<WallSegment>,
    ) -> Result<()> {
        let poly = self.mesh.poly(poly)?;
        segments.clear();
        for_each_segment(poly, filter, |_, segment| segments.push(segment));
        Ok(())
    }

    /// The nearest wall to `center` on `start_ref`, if there is one within `max_radius`.
    #[doc(alias = "findDistanceToWall")]
    pub fn find_distance_to_wall(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        max_radius: f32,
        filter: &impl PolyFilter,
    ) -> Result<Option<WallHit>> {
        self.nearest_wall(start_ref, center.into_vec3(), max_radius, filter)
    }

    fn nearest_wall(
        &mut self,
        start_ref: PolyRef,
        center: Vec3,
        max_radius: f32,
        filter: &impl PolyFilter,
    ) -> Result<Option<WallHit>> {
        let world = &*self.mesh.0;
        let start = world.argument("start_ref", start_ref)?;
        let radius = check::non_negative("max_radius", max_radius)?;
        let mut flood =
            Flood::new(world, &mut self.nodes, start, check::position("center", center)?);
        let (mut limit, mut nearest) = (radius * radius, None);
        while let Some(current @ (_, poly)) = flood.pop() {
            for_each_segment(poly, filter, |_, segment| {
                if segment.neighbor.is_none() {
                    let (distance, t) = plan::to_segment(center, segment.start, segment.end);
                    if distance <= limit {
                        (limit, nearest) = (distance, Some((segment, t)));
                    }
                }
            });
            let in_reach = |link: &Link, left, right| {
                link.edge().is_some() && plan::to_segment(center, left, right).0 <= limit
            };
            flood.spread(current, &ByDistance(filter), in_reach)?;
        }
        Ok(nearest.map(|(wall, t)| {
            let (position, distance) =
                (plan::lerp(wall.start, wall.end, t), landmark_common::math::sqrt(limit));
            // So near the wall, the way from it to the point is only rounding.
            let on_wall = distance <= 8.0 * plan::slack(center);
            let away = if on_wall {
                plan::inward_normal(wall.start, wall.end)
            } else {
                (center - position).with_y(0.0)
            };
            WallHit { distance, position, normal: away.normalize_or(Vec3::X) }
        }))
    }
}
