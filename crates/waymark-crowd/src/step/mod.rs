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
mod link_arc;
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

use alloc::collections::BTreeMap;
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
use crate::platform::Platforms;
use crate::slot_set::{CHUNK, Chunk, SlotSet};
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
    pub platforms: &'a Platforms,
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

    /// The solids are in the world's coordinates, and so no use to one on a deck.
    fn seen_by(&self, agent: &CrowdAgent) -> Self {
        Self { solids: self.solids.filter(|_| agent.aboard.is_none()), ..*self }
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
    /// The bodies on the ground.
    grid: ProximityGrid,
    /// Those on each platform that has riders. Bodies meet only within one frame.
    deck_grids: BTreeMap<u64, ProximityGrid>,
    /// No agent's radius is larger.
    pub widest: f32,
    motions: Vec<Motion>,
    /// Those whom a pass has picked out for what comes after it.
    marked: SlotSet,
    contacts: ContactScratch,
}

impl Stepper {
    /// Makes room for so many slots.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.bodies.resize(slots, Body::default());
        self.marked.reserve(slots);
        self.motions.resize(slots, Motion::default());
    }

    /// Steps the agents in the slots of `near`. Returns those that have signals, or are waiting to become far.
    pub(crate) fn run(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        near: &SlotSet,
        workers: &mut Workers,
    ) -> Result<&SlotSet> {
        self.sort_bodies(near, step.platforms);
        let (mut motions, mut marked) =
            (core::mem::take(&mut self.motions), core::mem::take(&mut self.marked));
        let outcome = self.choose_motions(step, agents, near, (&mut motions, &mut marked), workers);
        (self.motions, self.marked) = (motions, marked);
        outcome?;
        let chunks = agents
            .chunks_mut(CHUNK)
            .zip(self.bodies.chunks_mut(CHUNK))
            .zip(self.motions.chunks(CHUNK));
        let chunks = near.chunks().zip(self.marked.cleared_chunks()).zip(chunks);
        workers.run(
            chunks.filter(|((due, _), _)| !due.is_empty()),
            |worker, ((due, marked), ((agents, bodies), motions))| {
                let mut with_news = Chunk::default();
                for at in due {
                    let agent = &mut agents[at];
                    agent.advance(step, worker, &motions[at])?;
                    bodies[at] = Body::of(agent);
                    with_news.insert_if(at, !agent.signals.is_empty() | agent.params.far);
                }
                *marked = with_news;
                Ok(())
            },
        )?;
        Ok(&self.marked)
    }

    /// The first two passes. `involved` gets those who may have to do with somebody else.
    fn choose_motions(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        near: &SlotSet,
        (motions, involved): (&mut [Motion], &mut SlotSet),
        workers: &mut Workers,
    ) -> Result<()> {
        let chunks = agents.chunks_mut(CHUNK).zip(motions.chunks_mut(CHUNK));
        let chunks = near.chunks().zip(involved.cleared_chunks()).zip(chunks);
        workers.run(
            chunks.filter(|((due, _), _)| !due.is_empty()),
            |worker, ((due, involved), (agents, motions))| {
                let mut found = Chunk::default();
                for at in due {
                    let motion = agents[at].propose_motion(step, self, worker)?;
                    found.insert_if(at, motion.is_near_others | motion.meeting.is_some());
                    motions[at] = motion;
                }
                *involved = found;
                Ok(())
            },
        )?;
        for slot in involved.iter() {
            if let Some(meeting) = motions[slot].meeting
                && let Ok(pair) = agents.get_disjoint_mut([slot, meeting.winner as usize])
            {
                meeting.resolve(pair, step, self, workers.first())?;
            }
        }
        let (bodies, scratch, worker) = (&self.bodies, &mut self.contacts, workers.first());
        ContactSolver { step, bodies, agents, motions, worker, scratch }.run(involved)
    }
}
