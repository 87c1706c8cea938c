//! One step of the simulation, in three passes.
//!
//! 1. Each agent looks at the `corners` of its route and at the [`Body`] of each of its `neighbors`,
//!    decides where to `steer` and what to `avoid`, and proposes a [`Motion`].
//!    That is `decide`.
//! 2. Those who meet in a passage look for a `refuge`, and motions that lead to `contacts` are settled, by the `right_of_way`.
//! 3. Each agent makes its `advance` along the mesh, notes its `progress`, and renews its body.
//!
//! The first and the last run in parallel: an agent writes only to what is its own.
//!
//! A `blow` adds to an agent's motion, or starts a `flight`. A `far` agent takes no part in these passes.

mod advance;
mod arrival;
mod avoid;
mod backtracking;
mod blow;
mod body;
mod contacts;
mod corners;
mod decide;
mod detour;
mod far;
mod flight;
mod link_queue;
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

use waymark::{Keys, NavMesh, QueryFilter, Solids};

pub(crate) use body::{Body, Sighting, Stance};
pub(crate) use corners::Corners;
pub(crate) use detour::Detour;
pub(crate) use flight::Flight;
pub(crate) use link_queue::{LinkQueues, LinkTurn};
pub(crate) use neighbors::{Neighbor, NeighborCache, Neighbors};
pub(crate) use off_mesh::Crossing;
pub(crate) use progress::Progress;
pub(crate) use right_of_way::Ticket;
pub(crate) use speed_profile::{braking_distance, braking_speed};

use crate::agent::{AgentFilter, GroundFinder, GroundSearch};
use crate::slot_set::{CHUNK, SlotSet};
use crate::workers::Workers;
use crate::{CrowdAgent, CrowdConfig, ObstacleAvoidanceParams, ProximityGrid, Result, Vec3};
use contacts::{ContactScratch, ContactSolver, Motion};

/// What all agents of a step share.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub config: &'a CrowdConfig,
    pub meshes: &'a [NavMesh],
    pub filters: &'a [QueryFilter],
    /// By slot.
    pub keys: &'a [Keys],
    pub search: GroundSearch,
    pub solids: Option<&'a dyn Solids>,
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

    /// The solids, if they can be asked about a place.
    fn solids_at(&self, point: Vec3) -> Option<&'a dyn Solids> {
        self.solids.filter(|solids| solids.is_known_at(point))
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
    /// Makes room for so many slots.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.bodies.resize(slots, Body::default());
        self.motions.resize(slots, Motion::default());
    }

    /// Steps the agents in the slots of `near`.
    pub(crate) fn run(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        near: &SlotSet,
        workers: &mut Workers,
    ) -> Result<()> {
        self.sort_bodies(near);
        let mut motions = core::mem::take(&mut self.motions);
        let chunks = near.chunks().zip(agents.chunks_mut(CHUNK).zip(motions.chunks_mut(CHUNK)));
        workers.run(
            chunks.filter(|(due, _)| !due.is_empty()),
            |worker, (due, (agents, motions))| {
                for at in due {
                    motions[at] = agents[at].propose_motion(step, self, worker)?;
                }
                Ok(())
            },
        )?;
        for slot in near.iter() {
            if let Some(meeting) = motions[slot].meeting
                && let Ok(pair) = agents.get_disjoint_mut([slot, meeting.winner as usize])
            {
                meeting.resolve(pair, step, self, workers.first())?;
            }
        }
        let (bodies, scratch, worker) = (&self.bodies, &mut self.contacts, workers.first());
        ContactSolver { step, bodies, agents, motions: &mut motions, worker, scratch }.run(near)?;
        self.motions = motions;
        let chunks = agents.chunks_mut(CHUNK).zip(self.bodies.chunks_mut(CHUNK));
        let chunks = near.chunks().zip(chunks.zip(self.motions.chunks(CHUNK)));
        workers.run(
            chunks.filter(|(due, _)| !due.is_empty()),
            |worker, (due, ((agents, bodies), motions))| {
                for at in due {
                    agents[at].advance(step, worker, &motions[at])?;
                    bodies[at] = Body::of(&agents[at]);
                }
                Ok(())
            },
        )
    }
}
