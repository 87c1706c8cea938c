//! One step of the simulation, in three passes.
//!
//! 1. Each agent looks at the `corners` of its route and at the [`Body`] of each of its `neighbors`,
//!    decides where to `steer` and what to `avoid`, and proposes a [`Motion`].
//! 2. Motions that lead to `contacts` are settled, by the `right_of_way`.
//! 3. Each agent makes its move along the mesh, notes its `progress`, and renews its body.
//!
//! The first and the last run in parallel: an agent writes only to what is its own.

mod arrival;
mod avoid;
mod body;
mod contacts;
mod corners;
mod detour;
mod neighbors;
mod off_mesh;
mod pinned;
mod progress;
mod refuge;
mod right_of_way;
mod speed_profile;
mod steer;
mod walls;

use alloc::vec::Vec;

use landmark_common::Vec2;
use waymark::{NavMesh, QueryFilter};

pub(crate) use body::{Body, Stance};
pub(crate) use corners::Corners;
pub(crate) use detour::Detour;
pub(crate) use neighbors::{Neighbor, NeighborCache, Neighbors};
pub(crate) use off_mesh::Crossing;
pub(crate) use progress::Progress;
pub(crate) use right_of_way::Ticket;
pub(crate) use speed_profile::braking_speed;

use crate::agent::{GroundFinder, GroundSearch};
use crate::flat::flat;
use crate::workers::{Worker, Workers};
use crate::{AgentState, CrowdAgent, CrowdConfig, ObstacleAvoidanceParams, ProximityGrid, Result};
use contacts::{ContactScratch, ContactSolver, Motion};

/// The agents in one task of a thread.
pub(crate) const CHUNK: usize = 64;

/// What all agents of a step share.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub config: &'a CrowdConfig,
    pub meshes: &'a [NavMesh],
    pub filters: &'a [QueryFilter],
    pub search: GroundSearch,
    /// Whether any area costs more or less than the others, in a mesh or in a filter.
    pub has_costs: bool,
    pub dt: f32,
    pub time: f64,
    pub number: u64,
}

impl Step<'_> {
    #[inline]
    pub(crate) fn ground(&self, agent: &CrowdAgent) -> GroundFinder<'_> {
        GroundFinder { filter: &self.filters[agent.params.filter.0], search: self.search }
    }

    #[inline]
    fn avoidance_params(&self, agent: &CrowdAgent) -> &ObstacleAvoidanceParams {
        &self.config.avoidance_params[agent.params.avoidance_quality as usize]
    }
}

/// What agents can see of each other, and the memory of a step.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stepper {
    /// By slot.
    pub bodies: Vec<Body>,
    pub grid: ProximityGrid,
    /// No agent's radius is larger.
    pub widest: f32,
    motions: Vec<Motion>,
    contacts: ContactScratch,
}

impl Stepper {
    pub(crate) fn run(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        workers: &mut Workers,
    ) -> Result<()> {
        self.sort_bodies();
        let mut motions = core::mem::take(&mut self.motions);
        motions.resize(agents.len(), Motion::default());
        let chunks = agents.chunks_mut(CHUNK).zip(motions.chunks_mut(CHUNK));
        workers.run(chunks, |worker, (agents, motions)| {
            agents.iter_mut().zip(motions).try_for_each(|(agent, motion)| {
                *motion = agent.decide(step, self, worker)?;
                Ok(())
            })
        })?;
        for (slot, motion) in motions.iter().enumerate() {
            if let Some(meeting) = motion.meeting
                && let Ok(pair) = agents.get_disjoint_mut([slot, meeting.winner as usize])
            {
                meeting.resolve(pair, step, self, workers.first())?;
            }
        }
        let (bodies, scratch, worker) = (&self.bodies, &mut self.contacts, workers.first());
        ContactSolver { step, bodies, agents, motions: &mut motions, worker, scratch }.run()?;
        self.motions = motions;
        let chunks = agents.chunks_mut(CHUNK).zip(self.bodies.chunks_mut(CHUNK));
        workers.run(
            chunks.zip(self.motions.chunks(CHUNK)),
            |worker, ((agents, bodies), motions)| {
                for ((agent, body), motion) in agents.iter_mut().zip(bodies).zip(motions) {
                    agent.advance(step, worker, motion)?;
                    *body = Body::of(agent);
                }
                Ok(())
            },
        )
    }
}

impl CrowdAgent {
    fn is_walking(&self) -> bool {
        self.is_present && self.state == AgentState::Walking
    }

    fn decide(
        &mut self,
        step: &Step<'_>,
        stepper: &Stepper,
        worker: &mut Worker,
    ) -> Result<Motion> {
        if self.is_walking() && self.has_goal() && !self.params.pinned {
            self.goal.motion.age(step.dt);
            self.look_ahead(step, &stepper.bodies, worker)?;
            self.enter_link_if_near(step, worker.query(self.params.mesh))?;
        }
        if self.is_present && self.state == AgentState::OffMesh {
            let waits_to_land = self.is_landing() && {
                let neighbors = stepper.neighbors_of(self, step.dt);
                self.waits_to_land(&neighbors)
            };
            let mut motion =
                Motion::new(if waits_to_land { Vec2::ZERO } else { self.velocity * step.dt });
            motion.waits_to_land = waits_to_land;
            return Ok(motion);
        }
        if !self.is_walking() || self.params.pinned {
            return Ok(Motion::default());
        }
        let neighbors = stepper.neighbors_of(self, step.dt);
        self.check_arrival(&neighbors, step.dt);
        self.renew_ticket(step, &neighbors);
        self.go_round_pinned(step, stepper, &neighbors)?;
        self.desired = self.steer(step, &neighbors, worker)?;
        self.chosen = self.avoid(step, &neighbors, worker)?;
        let most = self.params.max_acceleration * step.dt;
        let towards = |aim: Vec2| self.velocity + (aim - self.velocity).clamp_length_max(most);
        let unhindered = towards(self.desired);
        let velocity = if self.chosen == self.desired { unhindered } else { towards(self.chosen) };
        self.velocity = velocity;
        let mut motion = Motion::new(self.triangle.horizontal(velocity) * step.dt);
        motion.unhindered = if velocity == unhindered {
            motion.shift
        } else {
            self.triangle.horizontal(unhindered) * step.dt
        };
        let speed = velocity.abs().element_sum();
        motion.is_near_others =
            neighbors.within(self.params.radius + 4.0 * speed * step.dt).any(|near| {
                let speeds = speed + near.body.velocity.abs().element_sum();
                contacts::may_touch(near.gap, self.params.radius, speeds, step.dt)
            });
        motion.meeting = self.meeting(step, &neighbors);
        Ok(motion)
    }

    fn advance(&mut self, step: &Step<'_>, worker: &mut Worker, motion: &Motion) -> Result<()> {
        if self.is_present && self.state == AgentState::OffMesh {
            return self.cross_link(step, motion.waits_to_land, worker.query(self.params.mesh));
        }
        if !self.is_walking() || self.params.pinned {
            return Ok(());
        }
        let to = flat(self.rounded_move(crate::flat::raised(motion.shift, 0.0)));
        self.slide(to, worker.query(self.params.mesh), &self.step_filter(step))?;
        let refused = to - flat(self.position);
        if refused != Vec2::ZERO {
            let wall = refused.normalize_or_zero();
            self.velocity -=
                wall * self.velocity.dot(wall).max(0.0).min(refused.length() / step.dt);
        }
        let per_second = 1.0 / step.dt;
        self.observed_velocity = (motion.shift - refused) * per_second;
        let made = self.observed_velocity + self.carried_velocity;
        self.note_progress(made, motion.unhindered * per_second, step);
        Ok(())
    }
}
