//! Where a leader has been, as crumbs about a radius apart. Slots hang from this rather than from
//! the leader, so a formation bends round corners and follows through doors.

use alloc::collections::VecDeque;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::PolyRef;

use super::restore::require;
use super::terrain::{Place, Survey};
use crate::flat::flat;
use crate::{CrowdAgent, MeshId, Result, Vec3, check};

/// A leader that is suddenly more than this many radii from its trail was put there.
pub(super) const LONGEST_PUSH: f32 = 12.0;

/// Room for up to this many crumbs is made at once, so that a march does not allocate as it goes.
const RESERVED_CRUMBS: usize = 1024;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Crumb {
    pub position: Vec3,
    /// Holds only on `mesh`, and only at `revision`.
    pub poly: PolyRef,
    pub mesh: MeshId,
    pub revision: u64,
    /// The way that the formation faced.
    pub heading: Vec2,
    /// How far the leader had walked.
    pub mileage: f64,
    /// Whether the leader came here by a link or a teleport.
    pub is_landing: bool,
}

/// Newest first. The first crumb moves with the leader.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    crumbs: VecDeque<Crumb>,
}

/// A point on the trail, or on a straight line beyond either of its ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct TrailPoint<'a> {
    /// The crumb from which to walk there.
    pub crumb: &'a Crumb,
    pub position: Vec2,
    /// The way that the formation faces there.
    pub heading: Vec2,
    /// The way that the trail runs.
    pub course: Vec2,
}

impl Trail {
    pub(super) fn clear(&mut self) {
        self.crumbs.clear();
    }

    pub(super) fn head(&self) -> Option<&Crumb> {
        self.crumbs.front()
    }

    /// From the leader backwards.
    pub(super) fn crumbs(&self) -> impl ExactSizeIterator<Item = &Crumb> {
        self.crumbs.iter()
    }

    /// Follows the leader, and keeps `length` behind it.
    pub(super) fn extend(
        &mut self,
        leader: &CrowdAgent,
        heading: Vec2,
        length: f32,
        survey: &mut Survey<'_>,
    ) -> Result<()> {
        let (position, gap) = (leader.corridor.position(), leader.params.radius);
        let is_landing = self.has_jumped(leader, survey)?;
        if let (Some(head), Some(before)) = (self.crumbs.front(), self.crumbs.get(1))
            && head.mileage - before.mileage < f64::from(gap)
            && !(is_landing || head.is_landing)
        {
            self.crumbs.pop_front();
        }
        let mileage = self.head().map_or(0.0, |last| {
            let walked = if is_landing { gap } else { flat(position - last.position).length() };
            last.mileage + f64::from(walked)
        });
        if self.crumbs.len() == 2 {
            self.crumbs.reserve(((length / gap) as usize).min(RESERVED_CRUMBS) + 2);
        }
        let (poly, mesh) = (leader.corridor.first_poly(), leader.params.mesh);
        let revision = survey.revision;
        let crumb = Crumb { position, poly, mesh, revision, heading, mileage, is_landing };
        self.crumbs.push_front(crumb);
        let kept =
            self.crumbs.partition_point(|crumb| mileage - crumb.mileage <= f64::from(length));
        self.crumbs.truncate(kept + 1);
        Ok(())
    }

    /// Whether the leader cannot have walked, or been pushed, from the head to where it is.
    fn has_jumped(&self, leader: &CrowdAgent, survey: &mut Survey<'_>) -> Result<bool> {
        let Some(head) = self.head() else { return Ok(false) };
        let (position, radius) = (leader.corridor.position(), leader.params.radius);
        let stride = leader.params.max_speed.max(leader.velocity.length()) * survey.step.dt;
        let excess = head.position.distance(position) - 2.0 * stride;
        if !(radius..=LONGEST_PUSH * radius).contains(&excess) {
            return Ok(excess > radius);
        }
        let back = survey.terrain(leader).cast(Place::of(leader), flat(head.position))?;
        Ok(back.point.distance(head.position) > radius)
    }

    /// Drops what lies before the last landing, where nobody should stay behind.
    pub(super) fn cut_at_landing(&mut self) {
        if let Some(index) = self.crumbs.iter().position(|crumb| crumb.is_landing) {
            self.crumbs.truncate(index + 1);
        }
    }

    /// The point that is `ahead` of the leader, or behind it if that is negative.
    pub(super) fn point(&self, ahead: f32) -> Option<TrailPoint<'_>> {
        let mileage = self.head()?.mileage + f64::from(ahead);
        let index =
            self.crumbs.partition_point(|crumb| crumb.mileage > mileage).min(self.crumbs.len() - 1);
        let (crumb, newer) = (&self.crumbs[index], &self.crumbs[index.saturating_sub(1)]);
        let past_crumb = (mileage - crumb.mileage) as f32;
        let (mut heading, mut course) = (crumb.heading, crumb.heading);
        if index > 0 && past_crumb >= 0.0 && !newer.is_landing {
            let blend = past_crumb / ((newer.mileage - crumb.mileage) as f32).max(1e-6);
            heading = heading.lerp(newer.heading, blend).normalize_or(heading);
            course = flat(newer.position - crumb.position).normalize_or(heading);
        }
        let position = flat(crumb.position) + course * past_crumb;
        Some(TrailPoint { crumb, position, heading, course })
    }

    pub(super) fn validate(&self) -> Result<()> {
        for crumb in &self.crumbs {
            check::position("trail", crumb.position)?;
            check::within("trail", crumb.mileage, 0.0..=1e18)?;
            let is_sound = crumb.heading.is_normalized() && !crumb.poly.is_off_mesh();
            require(is_sound, "have a trail without a heading or off the ground")?;
        }
        let is_in_order = self.crumbs.iter().is_sorted_by(|a, b| a.mileage >= b.mileage);
        require(is_in_order, "have a trail that is out of order")
    }
}
