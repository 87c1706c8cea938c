//! The questions that a formation asks of the ground, each on one member's mesh and by its filter.

use landmark_common::Vec2;
use waymark::{MAX_COORDINATE, MoveAlongSurfaceResult, NavMeshQuery, PolyRef, RaycastHit};

use super::trail::Crumb;
use crate::agent::GroundFinder;
use crate::flat::{flat, raised};
use crate::step::Step;
use crate::workers::Worker;
use crate::{CrowdAgent, MeshId, Result, Vec3};

/// Where the leader has walked and a member cannot, it looks this many of its radii for ground.
const SEARCH_RADII: f32 = 8.0;

/// The most obstacles that [`Terrain::walk`] goes round.
const MAX_DETOURS: usize = 16;

/// A point on a mesh.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    /// Null if there is no ground, which leaves the planner to get as near as it can.
    pub poly: PolyRef,
    pub point: Vec3,
}

impl Place {
    pub(super) fn of(agent: &CrowdAgent) -> Self {
        Self { poly: agent.corridor.first_poly(), point: agent.corridor.position() }
    }

    pub(super) fn goal_of(agent: &CrowdAgent) -> Option<Self> {
        agent.goal_point().map(|point| Self { poly: agent.goal.poly, point })
    }

    /// The distance as seen from above.
    pub(super) fn distance(&self, to: Vec2) -> f32 {
        flat(self.point).distance(to)
    }
}

/// Memory for queries. Nothing is read from it that the same query has not written.
#[derive(Debug, Clone, Default)]
pub(super) struct SurveyScratch {
    hit: RaycastHit,
    slide: MoveAlongSurfaceResult,
}

/// All meshes and filters, for the length of a step.
pub(super) struct Survey<'a> {
    pub step: &'a Step<'a>,
    pub worker: &'a mut Worker,
    pub scratch: &'a mut SurveyScratch,
    /// Polygon handles from another revision may name other ground by now.
    pub revision: u64,
}

impl Survey<'_> {
    pub(super) fn terrain(&mut self, agent: &CrowdAgent) -> Terrain<'_> {
        let params = &agent.params;
        Terrain {
            query: self.worker.query(params.mesh),
            ground: self.step.ground(agent),
            scratch: self.scratch,
            mesh: params.mesh,
            revision: self.revision,
            search_box: Vec3::splat(SEARCH_RADII * params.radius).with_y(params.height),
        }
    }

    pub(super) fn send(&mut self, agent: &mut CrowdAgent, place: Place) -> Result<()> {
        let (query, filter) =
            (self.worker.query(agent.params.mesh), &self.step.ground(agent).filter);
        agent.set_goal((place.poly, place.point), query, filter)
    }
}

/// The ground as one member may walk on it.
pub(super) struct Terrain<'a> {
    query: &'a mut NavMeshQuery<'static>,
    ground: GroundFinder<'a>,
    scratch: &'a mut SurveyScratch,
    mesh: MeshId,
    revision: u64,
    search_box: Vec3,
}

impl Terrain<'_> {
    /// The ground at a crumb, or near it.
    pub(super) fn locate(&self, crumb: &Crumb) -> Option<Place> {
        let filter = &self.ground.filter;
        if crumb.mesh == self.mesh
            && crumb.revision == self.revision
            && self.query.is_valid_poly_ref(crumb.poly, filter)
        {
            return Some(Place { poly: crumb.poly, point: crumb.position });
        }
        let further = || self.query.find_nearest_poly(crumb.position, self.search_box, filter).ok();
        let (poly, point) = self.ground.snap(self.query, crumb.position).or_else(further)?;
        Some(Place { poly, point })
    }

    /// Goes straight towards `to`, as far as the first wall.
    pub(super) fn cast(&mut self, from: Place, to: Vec2) -> Result<Place> {
        let (end, hit) = (within_world(to, from), &mut self.scratch.hit);
        self.query.raycast_into(from.poly, from.point, end, &self.ground.filter, hit)?;
        let poly = hit.path().last().copied().unwrap_or(from.poly);
        let (point, _) = self.query.closest_point_on_poly(poly, hit.position())?;
        Ok(Place { poly, point })
    }

    /// Goes a short way towards `to`, along walls and round what is small for that way.
    pub(super) fn slide(&mut self, from: Place, to: Vec2) -> Result<Place> {
        let (end, slide) = (within_world(to, from), &mut self.scratch.slide);
        self.query.move_along_surface_into(
            from.poly,
            from.point,
            end,
            &self.ground.filter,
            slide,
        )?;
        Ok(Place { poly: slide.poly(), point: slide.position() })
    }

    /// Goes straight towards `to`, and round obstacles that it can pass within `detour`.
    pub(super) fn walk(&mut self, mut from: Place, to: Vec2, detour: f32) -> Result<Place> {
        let tolerance = 0.01 * detour;
        for _ in 0..MAX_DETOURS {
            from = self.cast(from, to)?;
            if from.distance(to) <= tolerance {
                break;
            }
            let beyond = flat(from.point).move_towards(to, detour);
            from = self.slide(from, beyond)?;
            if from.distance(beyond) > tolerance {
                break;
            }
        }
        Ok(from)
    }
}

/// A wide formation may reach beyond the coordinates that a query takes.
fn within_world(point: Vec2, level: Place) -> Vec3 {
    raised(point.clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE)), level.point.y)
}
