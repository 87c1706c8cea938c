//! One step of the simulation, in three passes.
//!
//! 1. Each agent reads the [`Body`] of each of its `neighbors`, looks at the `corners` of its route,
//!    decides where to `steer`, what to `avoid`, and proposes a [`Motion`].
//! 2. The motions that would `collide` are pushed apart.
//! 3. Each agent makes its move along the mesh, notes its `headway`, and renews its body.
//!
//! The first and the last run in parallel: an agent writes only to what is its own.

mod avoid;
mod body;
mod collide;
mod corners;
mod headway;
mod neighbors;
mod off_mesh;
mod steer;

use alloc::vec::Vec;

use landmark_common::Vec2;
use waymark::{NavMesh, QueryFilter};

pub(crate) use body::{Body, Stance};
pub(crate) use corners::Corners;
pub(crate) use headway::Headway;
pub(crate) use neighbors::{Acquaintances, Neighbors};
pub(crate) use off_mesh::Crossing;
pub(crate) use steer::braking_speed;

use crate::agent::{Ground, GroundSearch};
use crate::flat::flat;
use crate::workers::{Worker, Workers};
use crate::{AgentState, CrowdAgent, CrowdConfig, ProximityGrid, Result};
use collide::{Contact, Motion};

/// The agents in one task of a thread.
pub(crate) const CHUNK: usize = 64;

/// A changed mesh is audited by every agent within this many steps.
const AUDIT_PERIOD: u64 = 16;

/// What all agents of a step share.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub config: &'a CrowdConfig,
    pub meshes: &'a [NavMesh],
    pub filters: &'a [QueryFilter],
    pub search: GroundSearch,
    pub dt: f32,
    pub time: f64,
    pub number: u64,
}

impl Step<'_> {
    #[inline]
    pub(crate) fn ground(&self, agent: &CrowdAgent) -> Ground<'_> {
        Ground { filter: &self.filters[agent.params.filter.0], search: self.search }
    }
}

/// What agents can see of each other, and the memory of a step.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stage {
    /// By slot.
    pub bodies: Vec<Body>,
    pub grid: ProximityGrid,
    /// No agent's radius is larger.
    pub widest: f32,
    motions: Vec<Motion>,
    contacts: Vec<Contact>,
}

impl Stage {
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
                motion.clear();
                agent.decide(step, self, worker, motion)
            })
        })?;
        collide::resolve(&self.bodies, &mut motions, &mut self.contacts, step.dt);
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
        stage: &Stage,
        worker: &mut Worker,
        motion: &mut Motion,
    ) -> Result<()> {
        let is_due = (step.number + u64::from(self.id.index)).is_multiple_of(AUDIT_PERIOD);
        if self.is_unaudited && is_due && self.is_walking() {
            self.audit(worker.query(self.params.mesh), step.ground(self))?;
        }
        if self.is_walking() && self.has_goal() && !self.params.pinned {
            self.look_ahead(step, worker)?;
            self.enter_link_if_near(worker.query(self.params.mesh))?;
        }
        (motion.position, motion.velocity) = (flat(self.position), self.velocity);
        if !self.is_walking() || self.params.pinned {
            return Ok(());
        }
        let neighbors = stage.neighbors_of(self, step.dt);
        self.settle(&neighbors);
        self.desired = self.steer(step, &neighbors);
        self.chosen = self.avoid(step, &neighbors, worker)?;
        let change = self.params.max_acceleration * step.dt;
        motion.velocity += (self.chosen - self.velocity).clamp_length_max(change);
        motion.position += motion.velocity * step.dt;
        motion.note_contacts(self, &neighbors, step.dt);
        Ok(())
    }

    fn advance(&mut self, step: &Step<'_>, worker: &mut Worker, motion: &Motion) -> Result<()> {
        if self.is_present && self.state == AgentState::OffMesh {
            return self.cross_link(step, worker.query(self.params.mesh));
        }
        if !self.is_walking() || self.params.pinned {
            return Ok(());
        }
        self.slide(motion.position, worker.query(self.params.mesh), step.ground(self).filter)?;
        self.velocity = motion.velocity;
        let refused = motion.position - flat(self.position);
        if refused != Vec2::ZERO {
            let wall = refused.normalize_or_zero();
            self.velocity -=
                wall * self.velocity.dot(wall).max(0.0).min(refused.length() / step.dt);
        }
        self.note_headway(step);
        Ok(())
    }
}
