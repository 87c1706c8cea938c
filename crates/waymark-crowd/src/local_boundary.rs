//! The few walls nearest to a walker, remembered until it has gone some way.

use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{NavMeshQuery, PolyFilter, PolyRef, ReachedPolys, WallSegment};

use crate::avoidance::half_planes::HalfPlane;
use crate::flat::{flat, nearest_to_origin};
use crate::{IntoVec3, Result, Vec3};

const WALLS: usize = 8;

/// The eight walls nearest to a point, on its own floor.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[doc(alias = "dtLocalBoundary")]
pub struct LocalBoundary {
    center: Option<Vec3>,
    len: usize,
    segments: [[Vec3; 2]; WALLS],
}

/// The memory of an update, which many boundaries can share.
#[derive(Debug, Clone, Default)]
pub(crate) struct BoundaryScratch {
    polys: ReachedPolys,
    outline: Vec<WallSegment>,
}

impl LocalBoundary {
    /// A boundary without walls.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the walls.
    pub fn reset(&mut self) {
        (self.center, self.len) = (None, 0);
    }

    /// Where it was last updated; `None` after a reset.
    pub fn center(&self) -> Option<Vec3> {
        self.center
    }

    /// The start and end of each wall, nearest first. The ground is to the right of each.
    pub fn segments(&self) -> &[[Vec3; 2]] {
        &self.segments[..self.len.min(WALLS)]
    }

    /// Collects the walls within `range` of `center` on `poly`.
    pub fn update(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        poly: PolyRef,
        center: impl IntoVec3,
        range: f32,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        let place = (poly, center.into_vec3());
        self.update_with(query, place, range, filter, &mut BoundaryScratch::default())
    }

    /// Whether the line from `from` to a point at `offset` passes through a wall, and ends more than
    /// `depth` behind it.
    #[inline]
    pub(crate) fn hides(&self, from: Vec3, offset: Vec2, depth: f32) -> bool {
        self.segments().iter().any(|wall| {
            let [start, end] = wall.map(|point| flat(point - from));
            let (outward, behind) = ((end - start).perp(), (end - start).perp_dot(offset - start));
            outward.dot(start) >= -1e-3 * outward.abs().max_element()
                && offset.perp_dot(start) * offset.perp_dot(end) <= 0.0
                && behind > 0.0
                && behind * behind > depth * depth * outward.length_squared()
        })
    }

    /// The moves from `from` that each wall within `range` allows. A wall that it has passed the end of
    /// is left out, or nobody would get round a corner.
    pub(crate) fn half_planes(&self, from: Vec3, range: f32) -> impl Iterator<Item = HalfPlane> {
        self.segments().iter().filter_map(move |wall| {
            let [start, end] = wall.map(|point| flat(point - from));
            let along = (end - start).try_normalize()?;
            let (distance, margin) = (along.perp().dot(start), 0.01 * range);
            let is_beside = along.dot(start) < -margin && along.dot(end) > margin;
            (is_beside && (-margin..range).contains(&distance))
                .then(|| HalfPlane { normal: -along.perp(), least: -distance.max(0.0) })
        })
    }

    pub(crate) fn update_with(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        (poly, center): (PolyRef, Vec3),
        range: f32,
        filter: &impl PolyFilter,
        BoundaryScratch { polys, outline }: &mut BoundaryScratch,
    ) -> Result<()> {
        query.find_local_neighbourhood_into(poly, center, range, filter, polys)?;
        (self.center, self.len) = (Some(center), 0);
        let mut distances = [range * range; WALLS];
        for reached in polys.iter() {
            query.get_poly_wall_segments_into(reached.poly, filter, outline)?;
            for wall in outline.iter().filter(|segment| segment.neighbor.is_none()) {
                let nearest = nearest_to_origin(flat(wall.start - center), flat(wall.end - center));
                let distance = nearest.length_squared();
                if let Some(place) = distances.iter().position(|&other| distance < other) {
                    distances.copy_within(place..WALLS - 1, place + 1);
                    self.segments.copy_within(place..WALLS - 1, place + 1);
                    (distances[place], self.segments[place]) = (distance, [wall.start, wall.end]);
                    self.len = WALLS.min(self.len + 1);
                }
            }
        }
        Ok(())
    }
}
