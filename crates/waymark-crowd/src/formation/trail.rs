//! Where a leader has been. Slots hang from this rather than from the leader, so a formation bends
//! round corners, and every slot is on ground that the leader could reach.

use alloc::collections::VecDeque;

use landmark_common::Vec2;
use waymark::{NavMeshQuery, PolyRef, RaycastHit};

use crate::agent::Ground;
use crate::flat::{flat, raised};
use crate::{CrowdAgent, Result, Vec3};

#[derive(Debug, Clone, Copy)]
struct Crumb {
    /// Null if it has to be looked up.
    poly: PolyRef,
    position: Vec3,
    heading: Vec2,
    /// How far the leader had walked.
    mileage: f64,
}

/// Newest first. The first crumb moves with the leader.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    crumbs: VecDeque<Crumb>,
    hit: RaycastHit,
}

/// A slot's place on the mesh.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub place: (PolyRef, Vec3),
    pub heading: Vec2,
    /// By how much a wall kept it from where it should be.
    pub squeeze: f32,
}

impl Trail {
    pub(super) fn clear(&mut self) {
        self.crumbs.clear();
    }

    pub(super) fn forget_polygons(&mut self) {
        self.crumbs.iter_mut().for_each(|crumb| crumb.poly = PolyRef::NULL);
    }

    /// Follows the leader, and keeps `length` behind it.
    pub(super) fn extend(&mut self, leader: &CrowdAgent, heading: Vec2, length: f32) {
        let (position, gap) = (leader.corridor.position(), f64::from(leader.params.radius));
        let mileage = self.crumbs.front().map_or(0.0, |last| {
            last.mileage + f64::from(flat(position - last.position).length().min(4.0 * gap as f32))
        });
        if self.crumbs.get(1).is_some_and(|before| self.crumbs[0].mileage - before.mileage < gap) {
            self.crumbs.pop_front();
        }
        self.crumbs.push_front(Crumb {
            poly: leader.corridor.first_poly(),
            position,
            heading,
            mileage,
        });
        let kept =
            self.crumbs.partition_point(|crumb| mileage - crumb.mileage <= f64::from(length));
        self.crumbs.truncate(kept + 1);
    }

    /// The spot `offset.x` to the right of the trail and `offset.y` ahead of the leader.
    pub(super) fn spot(
        &mut self,
        offset: Vec2,
        query: &mut NavMeshQuery<'_>,
        ground: Ground<'_>,
    ) -> Result<Option<Spot>> {
        let Some(mileage) = self.crumbs.front().map(|now| now.mileage + f64::from(offset.y)) else {
            return Ok(None);
        };
        let index =
            self.crumbs.partition_point(|crumb| crumb.mileage > mileage).min(self.crumbs.len() - 1);
        let newer = self.crumbs[index.saturating_sub(1)];
        let crumb = &mut self.crumbs[index];
        if !query.is_valid_poly_ref(crumb.poly, ground.filter) {
            let Some(place) = ground.snap(query, crumb.position) else { return Ok(None) };
            (crumb.poly, crumb.position) = place;
        }
        let ahead = (mileage - crumb.mileage) as f32;
        let blend = (ahead / ((newer.mileage - crumb.mileage) as f32).max(1e-6)).clamp(0.0, 1.0);
        let heading = crumb.heading.lerp(newer.heading, blend).normalize_or(crumb.heading);
        let ideal = crumb.position + raised(heading * ahead + heading.perp() * offset.x, 0.0);
        query.raycast_into(crumb.poly, crumb.position, ideal, ground.filter, &mut self.hit)?;
        let poly = self.hit.path().last().copied().unwrap_or(crumb.poly);
        let (point, _) = query.closest_point_on_poly(poly, self.hit.position())?;
        Ok(Some(Spot { place: (poly, point), heading, squeeze: flat(point - ideal).length() }))
    }
}
