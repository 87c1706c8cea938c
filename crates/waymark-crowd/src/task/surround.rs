//! Agents that surround one target at one distance share a `ring` of slots.
//!
//! The slots are dealt out again when somebody joins or leaves, when the target has moved, and a while after
//! the mesh has changed. The nearest agents get the innermost circle. On a circle they keep their order, so
//! their ways do not cross.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{NavMeshQuery, PolyRef};

use super::Task;
use super::ring::Rings;
use crate::agent::GroundFinder;
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::planner::Planner;
use crate::slot_set::SlotSet;
use crate::step::{Body, Sighting, Step};
use crate::workers::Worker;
use crate::{CrowdAgent, MoveState, Result, Target, Vec3};

/// The least distance between two slots, in radii of the widest agent.
const SPACING: f32 = 2.25;

/// The slots follow a target that has moved by this many radii.
const SLACK: f32 = 0.5;

/// A ring looks at a changed mesh within this many steps.
const REVIEW_PERIOD: u64 = 32;

/// The most turns of a circle's agents against its slots that are tried.
const MOST_TURNS: usize = 64;

/// The most members that are tried as the one for whom the ground is judged.
const MOST_JUDGES: usize = 8;

/// One agent's part in a ring.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Siege {
    pub target: Target,
    pub distance: f32,
    /// What its slot was dealt out for.
    dealt: Option<Deal>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Deal {
    center: Vec3,
    bearing: f32,
    members: u32,
    /// Of the meshes.
    revision: u64,
}

impl Siege {
    pub(crate) fn new(target: Target, distance: f32) -> Self {
        Self { target, distance, dealt: None }
    }

    fn of(agent: &CrowdAgent) -> Option<Self> {
        if let Task::Surround(siege) = agent.task.as_deref()? { Some(*siege) } else { None }
    }

    /// The same for all who share a ring.
    fn ring(&self, platform: Option<u64>) -> RingId {
        let target = match self.target {
            Target::Agent(id) => Ok(id.to_bits()),
            Target::Point(point) => Err(point.to_array().map(f32::to_bits)),
        };
        RingId { target, distance: self.distance.to_bits(), platform }
    }
}

/// The bits of an agent's id or of a point, and of a distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RingId {
    target: Result<u64, [u32; 3]>,
    distance: u32,
    /// Whose frame the point is in.
    platform: Option<u64>,
}

/// Keeps the rings of a crowd. All that it holds follows from the agents.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sieges {
    /// Everybody who surrounds something, and perhaps some more.
    pub members: SlotSet,
    by_ring: Vec<(RingId, usize)>,
}

impl Sieges {
    /// Returns the slots of those whose orders it has changed.
    pub(crate) fn advance(
        &mut self,
        step: &Step<'_>,
        bodies: &[Body],
        agents: &mut [CrowdAgent],
        planner: &mut Planner,
        worker: &mut Worker,
    ) -> Result<Vec<usize>> {
        self.by_ring.clear();
        self.members.retain(|slot| {
            let siege = Siege::of(&agents[slot]);
            self.by_ring.extend(siege.map(|siege| (siege.ring(agents[slot].platform()), slot)));
            siege.is_some()
        });
        self.by_ring.sort_unstable();
        let mut changed = Vec::new();
        for ring in self.by_ring.chunk_by(|a, b| a.0 == b.0) {
            let slots = ring.iter().map(|&(_, slot)| slot);
            let Some(siege) = Siege::of(&agents[ring[0].1]) else { continue };
            let Some(target) = Sighting::of(siege.target, bodies) else {
                for slot in slots {
                    agents[slot].signals |= Signals::LOST_TARGET;
                    agents[slot].drop_goal(MoveState::Idle)?;
                    changed.push(slot);
                }
                continue;
            };
            let may_review =
                step.number.wrapping_add(ring[0].1 as u64).is_multiple_of(REVIEW_PERIOD);
            let still_holds = |agent: &CrowdAgent| {
                Siege::of(agent).and_then(|siege| siege.dealt).is_some_and(|deal| {
                    deal.members as usize == ring.len()
                        && deal.center.distance(target.position) <= SLACK * agent.params.radius
                        && (deal.revision == planner.revision() || !may_review)
                })
            };
            if !slots.clone().all(|slot| still_holds(&agents[slot])) {
                let first = changed.len();
                changed.extend(slots);
                Dealer { siege, target, step, agents }.deal(
                    &mut changed[first..],
                    planner,
                    worker,
                )?;
            }
        }
        Ok(changed)
    }
}

struct Dealer<'a> {
    siege: Siege,
    target: Sighting,
    step: &'a Step<'a>,
    agents: &'a mut [CrowdAgent],
}

impl Dealer<'_> {
    fn offset_of(&self, slot: usize) -> Vec2 {
        flat(self.agents[slot].position - self.target.position)
    }

    fn deal(
        &mut self,
        members: &mut [usize],
        planner: &mut Planner,
        worker: &mut Worker,
    ) -> Result<()> {
        members.sort_by(|&a, &b| self.offset_of(a).length().total_cmp(&self.offset_of(b).length()));
        // While all are in the air, the deal waits.
        let Some(judge) = self.judge(members, planner)? else { return Ok(()) };
        // The ring does not turn while it has the same members, or they would never stand still.
        let kept = self.siege.dealt.filter(|deal| deal.members as usize == members.len());
        let deal = Deal {
            center: self.target.position,
            bearing: kept.map_or_else(|| angle_of(self.offset_of(members[0])), |deal| deal.bearing),
            members: members.len() as u32,
            revision: planner.revision(),
        };
        let mut waiting = &mut *members;
        for slots in self.find_slots(judge, waiting.len(), deal.bearing, planner, worker)? {
            let (circle, rest) = waiting.split_at_mut(slots.len());
            self.match_by_angle(circle, &slots);
            circle
                .iter()
                .zip(slots)
                .try_for_each(|(&slot, place)| self.send(slot, place, deal, worker))?;
            waiting = rest;
        }
        // Those for whom there is no slot come as near as they can.
        waiting.iter().try_for_each(|&slot| self.send(slot, deal.center, deal, worker))
    }

    /// The member for whom the ground is judged: of the widest, the nearest who is not cut off from most of
    /// the others.
    fn judge(&self, members: &[usize], planner: &mut Planner) -> Result<Option<usize>> {
        let agents = &*self.agents;
        let stands = |agent: &CrowdAgent| agent.has_ground(&self.step.meshes[agent.params.mesh.0]);
        let standing = members.iter().copied().filter(|&slot| stands(&agents[slot]));
        let size = |slot: usize| (agents[slot].params.radius, agents[slot].params.mesh);
        let Some(first) = standing.clone().min_by(|&a, &b| size(b).0.total_cmp(&size(a).0)) else {
            return Ok(None);
        };
        let peers: Vec<usize> = standing.filter(|&slot| size(slot) == size(first)).collect();
        for &slot in peers.iter().step_by(peers.len().div_ceil(MOST_JUDGES)) {
            let agent = &agents[slot];
            let islands = planner.islands_for(agent, self.step.ground(agent))?;
            let reaches = |&&other: &&usize| {
                let [from, to] = [agent, &agents[other]].map(|one| one.corridor.first_poly());
                islands.can_reach_with_keys(from, to, &agent.keys).unwrap_or(false)
            };
            if 2 * peers.iter().filter(reaches).count() >= peers.len() {
                return Ok(Some(slot));
            }
        }
        Ok(Some(first))
    }

    fn find_slots(
        &self,
        judge: usize,
        count: usize,
        bearing: f32,
        planner: &mut Planner,
        worker: &mut Worker,
    ) -> Result<Vec<Vec<Vec3>>> {
        let widest = &self.agents[judge];
        let (query, ground) = (worker.query(widest.params.mesh), self.step.ground(widest));
        let (radius, center) = (widest.params.radius, self.target.position);
        let islands = planner.islands_for(widest, ground)?;
        let can_reach = |poly: PolyRef| {
            islands
                .can_reach_with_keys(widest.corridor.first_poly(), poly, &widest.keys)
                .unwrap_or(false)
        };
        let rings = Rings {
            center: flat(center),
            radius: self.siege.distance,
            least_radius: self.target.radius + SPACING / 2.0 * radius,
            spacing: SPACING * radius,
            bearing,
        };
        let middle = Some(ground.goal_at(query, center))
            .filter(|&(poly, _)| !poly.is_null() && can_reach(poly));
        Ok(rings.slots(count, |place| match middle {
            Some(middle) => in_view_from(middle, place, query, ground),
            // Round a tower, or somebody on a roof, any ground will do that they can get to.
            None => {
                let height = (center.y - widest.position.y).abs() + widest.params.height;
                let (near, half_extents) = (raised(place, center.y), Vec3::Y * height);
                let polys = query.query_polygons(near, half_extents, &ground.filter).ok()?;
                let reachable = polys.into_iter().filter(|&poly| can_reach(poly));
                let under =
                    reachable.filter_map(|poly| query.closest_point_on_poly(poly, near).ok());
                let under = under.filter_map(|(point, is_over)| is_over.then_some(point));
                under.min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))
            }
        }))
    }

    /// Puts the agents of a circle in the order of its slots, turned so that they have the least way to go.
    fn match_by_angle(&self, circle: &mut [usize], slots: &[Vec3]) {
        circle
            .sort_by(|&a, &b| angle_of(self.offset_of(a)).total_cmp(&angle_of(self.offset_of(b))));
        let way = |turn: usize| -> f32 {
            let agents = circle.iter().cycle().skip(turn).map(|&slot| &self.agents[slot]);
            agents.zip(slots).map(|(agent, &place)| agent.position.distance_squared(place)).sum()
        };
        let turns = (0..circle.len()).step_by(circle.len().div_ceil(MOST_TURNS).max(1));
        let best = turns.map(|turn| (way(turn), turn)).min_by(|a, b| a.0.total_cmp(&b.0));
        circle.rotate_left(best.map_or(0, |(_, turn)| turn));
    }

    fn send(&mut self, slot: usize, place: Vec3, deal: Deal, worker: &mut Worker) -> Result<()> {
        let agent = &mut self.agents[slot];
        let (query, ground) = (worker.query(agent.params.mesh), self.step.ground(agent));
        if let Some(task) = &mut agent.task {
            **task = Task::Surround(Siege { dealt: Some(deal), ..self.siege });
        }
        agent.set_goal(ground.goal_at(query, place), query, &ground.filter)
    }
}

/// The ground at a place, if a straight walk from the middle gets there.
fn in_view_from(
    (poly, middle): (PolyRef, Vec3),
    place: Vec2,
    query: &mut NavMeshQuery<'_>,
    ground: GroundFinder<'_>,
) -> Option<Vec3> {
    let hit = query.raycast(poly, middle, raised(place, middle.y), &ground.filter).ok()?;
    let last = hit.path().last().filter(|_| !hit.hit_wall())?;
    Some(query.closest_point_on_poly(*last, raised(place, middle.y)).ok()?.0)
}

fn angle_of(offset: Vec2) -> f32 {
    // Adding zero makes a negative zero a plain one, on which platforms agree.
    libm::atan2f(offset.y + 0.0, offset.x + 0.0) + TAU
}
