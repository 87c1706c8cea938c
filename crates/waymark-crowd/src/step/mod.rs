//! One step of the simulation, in three passes.
//!
//! 1. Each agent looks at the `corners` of its route and at the [`Body`] of each of its `neighbors`,
//!    decides where to `steer` and what to `avoid`, and proposes a [`Motion`].
//!    That is `decide`.
//! 2. Those who meet in a passage look for a `refuge`, and motions that lead to `contacts` are settled, by the `right_of_way`.
//! 3. Each agent makes its `advance` along the mesh, notes its `progress`, and renews its body.
//!
//! The first and the last run in parallel: an agent writes only to what is its own.

mod advance;
mod arrival;
mod avoid;
mod backtracking;
mod body;
mod contacts;
mod corners;
mod decide;
mod detour;
mod neighbors;
mod off_mesh;
mod pinned;
mod progress;
mod refuge;
mod right_of_way;
mod speed_profile;
mod steer;
mod throng;
mod walls;

use alloc::vec::Vec;

use waymark::{Keys, NavMesh, QueryFilter};

pub(crate) use body::{Body, Stance};
pub(crate) use corners::Corners;
pub(crate) use detour::Detour;
pub(crate) use neighbors::{Neighbor, NeighborCache, Neighbors};
pub(crate) use off_mesh::Crossing;
pub(crate) use progress::Progress;
pub(crate) use right_of_way::Ticket;
pub(crate) use speed_profile::braking_speed;

use crate::agent::{AgentFilter, GroundFinder, GroundSearch};
use crate::workers::Workers;
use crate::{CrowdAgent, CrowdConfig, ObstacleAvoidanceParams, ProximityGrid, Result};
use contacts::{ContactScratch, ContactSolver, Motion};

/// The agents in one task of a thread.
pub(crate) const CHUNK: usize = 64;

/// What all agents of a step share.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub config: &'a CrowdConfig,
    pub meshes: &'a [NavMesh],
    pub filters: &'a [QueryFilter],
    /// By slot.
    pub keys: &'a [Keys],
    pub search: GroundSearch,
    /// Whether any area costs more or less than the others, in a mesh or in a filter.
    pub has_costs: bool,
    pub dt: f32,
    pub time: f64,
    pub number: u64,
}

impl<'a> Step<'a> {
    #[inline]
    pub(crate) fn ground(&self, agent: &CrowdAgent) -> GroundFinder<'a> {
        GroundFinder {
            filter: AgentFilter::of(agent, self.meshes, self.filters, self.keys),
            search: self.search,
        }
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
    pub(crate) fn renew_bodies(&mut self, agents: &[CrowdAgent]) {
        self.bodies.clear();
        self.bodies.extend(agents.iter().map(Body::of));
    }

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
                *motion = agent.propose_motion(step, self, worker)?;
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
