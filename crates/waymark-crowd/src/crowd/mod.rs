//! The crowd and its update. `roster` adds and places agents, `orders` commands them, `keys` opens gates to them, `meshes`
//! follows what they walk on, and `settings` holds the rest that they share.

mod debug;
mod keys;
mod meshes;
mod orders;
mod roster;
mod settings;
mod vicinity;

use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::ceil;
use waymark::{Keys, NavMesh, QueryFilter};

use crate::agent::{GroundChange, GroundSearch};
use crate::event::Signals;
use crate::formation::Squads;
use crate::planner::Planner;
use crate::step::{Body, Step, Stepper};
use crate::workers::{Workers, within_pool};
use crate::{AgentState, CrowdAgent, CrowdConfig, CrowdEvent, Result, check};

/// The longest update, in seconds.
const LONGEST_UPDATE: f32 = 60.0;

/// Agents that walk on a snapshot of a mesh. A clone is a checkpoint: it runs on as the original does.
#[derive(Debug, Clone)]
#[doc(alias = "dtCrowd")]
pub struct Crowd {
    /// By [`MeshId`](crate::MeshId).
    pub(crate) meshes: Vec<NavMesh>,
    pub(crate) config: CrowdConfig,
    pub(crate) filters: Vec<QueryFilter>,
    pub(crate) search: GroundSearch,
    pub(crate) max_agents: usize,
    /// As `new` was given it. That cannot fail, so the first call that can is the one to refuse it.
    pub(crate) max_agent_radius: f32,
    /// By slot.
    pub(crate) agents: Vec<CrowdAgent>,
    /// By slot, a copy of each agent's keys. A filter can borrow these while the agent is changed.
    pub(crate) keys: Vec<Keys>,
    pub(crate) vacant: Vec<u32>,
    /// Whether an agent has changed since its body was made.
    pub(crate) is_edited: bool,
    /// Whether the last update inferred a velocity, which this one has to renew.
    was_anyone_carried: bool,
    pub(crate) time: f64,
    pub(crate) steps: u64,
    events: Vec<CrowdEvent>,
    /// What the next update has to tell, each with the bits of its agent's id.
    pub(crate) ground_changes: Vec<(u64, GroundChange)>,
    pub(crate) squads: Squads,
    pub(crate) planner: Planner,
    stepper: Stepper,
    workers: Workers,
}

impl Crowd {
    /// An empty crowd. Memory grows with the agents that are added, not with `max_agents`.
    ///
    /// `max_agent_radius` only sets how far an agent whose ground is gone looks for more; larger
    /// agents work too. If it is negative or not a number, adding an agent and updating fail.
    pub fn new(mesh: &NavMesh, max_agents: usize, max_agent_radius: f32) -> Self {
        let meshes = alloc::vec![mesh.clone()];
        Self {
            workers: Workers::new(&meshes),
            meshes,
            config: CrowdConfig::default(),
            filters: alloc::vec![QueryFilter::default()],
            search: GroundSearch::for_agents_up_to(max_agent_radius),
            max_agents,
            max_agent_radius,
            agents: Vec::new(),
            keys: Vec::new(),
            vacant: Vec::new(),
            is_edited: false,
            was_anyone_carried: false,
            time: 0.0,
            steps: 0,
            events: Vec::new(),
            ground_changes: Vec::new(),
            squads: Squads::default(),
            planner: Planner::default(),
            stepper: Stepper::default(),
        }
    }

    /// Moves everybody on by `dt` seconds, from 0 to 60. With 0 it only plans.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.check_max_agent_radius()?;
        check::within("dt", dt, 0.0..=LONGEST_UPDATE)?;
        self.events.clear();
        self.tell_ground_changes();
        self.workers.fit(&self.meshes, self.agents.len());
        if self.workers.is_parallel() { within_pool(|| self.run(dt)) } else { self.run(dt) }
    }

    fn check_max_agent_radius(&self) -> Result<()> {
        check::non_negative("max_agent_radius", self.max_agent_radius).map(drop)
    }

    fn run(&mut self, dt: f32) -> Result<()> {
        // A step this short would move nobody, and dividing by it could overflow.
        let dt = if dt < 1e-6 { 0.0 } else { dt };
        if (self.is_edited || self.was_anyone_carried) && dt > 0.0 {
            self.infer_velocities(dt);
        }
        let count = ceil(dt / self.config.max_step).max(1.0);
        (0..count as usize).try_for_each(|_| self.step(dt / count))
    }

    fn step(&mut self, dt: f32) -> Result<()> {
        let Self { config, meshes, filters, keys, search, time, steps, .. } = self;
        let costs =
            meshes.iter().map(NavMesh::area_costs).chain(filters.iter().map(|one| &one.area_cost));
        let has_costs = costs.flatten().any(|&cost| cost != 1.0);
        let step = Step {
            config,
            meshes,
            filters,
            keys,
            search: *search,
            has_costs,
            dt,
            time: *time,
            number: *steps,
        };
        // Bodies that are up to date stay as they are, so a call that changes nothing has no effect.
        if core::mem::take(&mut self.is_edited) {
            self.stepper.renew_bodies(&self.agents);
            collect(&self.stepper.bodies, &mut self.agents, &mut self.planner, &mut self.events);
        }
        self.squads.advance(&step, &mut self.agents, self.workers.first())?;
        self.planner.run(&step, &mut self.agents, &mut self.workers)?;
        if dt > 0.0 {
            self.stepper.run(&step, &mut self.agents, &mut self.workers)?;
            collect(&self.stepper.bodies, &mut self.agents, &mut self.planner, &mut self.events);
            (self.time, self.steps) = (self.time + f64::from(dt), self.steps + 1);
        }
        self.is_edited |= dt == 0.0;
        Ok(())
    }

    /// Turns the caller's moves into velocities, which count as progress and which others expect to go on.
    fn infer_velocities(&mut self, dt: f32) {
        (self.is_edited, self.was_anyone_carried) = (true, false);
        for agent in &mut self.agents {
            let carried = core::mem::take(&mut agent.carried);
            agent.carried_velocity = (carried / dt).clamp_length_max(check::LARGEST);
            self.was_anyone_carried |= carried != Vec2::ZERO;
            if agent.params.pinned
                || (agent.state == AgentState::OffMesh && agent.params.manual_links)
            {
                agent.velocity = agent.carried_velocity;
                (agent.desired, agent.observed_velocity) = (agent.velocity, agent.velocity);
            }
        }
    }

    /// What happened during the last update, in an order that is the same in every run.
    pub fn events(&self) -> &[CrowdEvent] {
        &self.events
    }
}

/// Turns the agents' signals into events and requests for routes.
fn collect(
    bodies: &[Body],
    agents: &mut [CrowdAgent],
    planner: &mut Planner,
    events: &mut Vec<CrowdEvent>,
) {
    for (_, agent) in bodies.iter().zip(agents).filter(|(body, _)| !body.signals.is_empty()) {
        let signals = core::mem::take(&mut agent.signals);
        if signals.contains(Signals::NEEDS_ROUTE) {
            planner.enqueue(agent);
        }
        let kinds = signals.events(agent.crossing.map(|crossing| crossing.link));
        events.extend(kinds.map(|kind| CrowdEvent { agent: agent.id, kind }));
    }
}
