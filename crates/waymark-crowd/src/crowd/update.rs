//! An update of the crowd: its steps, the order of their parts, and the collecting of events.
//!
//! No part of a step goes through all agents. Each takes the slots that it needs from the [`Schedule`], so
//! a far agent costs nothing between its long steps.

use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::ceil;
use waymark::{NavMesh, Solids};

use crate::event::Signals;
use crate::formation::Squads;
use crate::planner::Planner;
use crate::slot_set::{CHUNK, SlotSet};
use crate::step::{Body, LinkQueues, Step, Stepper};
use crate::task::Sieges;
use crate::workers::{Workers, within_pool};
use crate::{AgentState, Crowd, CrowdAgent, CrowdEvent, Result, check};

/// The longest update, in seconds.
const LONGEST_UPDATE: f32 = 60.0;

/// The most times that one long step stops to tell something. Any time that is left waits for the next.
const MOST_STOPS: usize = 256;

/// Which agents the parts of a step have to see to. A loaded crowd starts with all of them touched.
#[derive(Debug, Clone, Default)]
pub(crate) struct Schedule {
    /// Those who take every step.
    near: SlotSet,
    /// Those who take long steps.
    far: SlotSet,
    /// Those that have been changed, or have something to tell, outside their own steps.
    pub touched: SlotSet,
    /// Whether the game has changed any agent. That can spread to those near it, as in a formation.
    pub is_edited: bool,
    /// Those whose places the last update may have changed.
    moved: SlotSet,
    /// The slots of the pass that is running.
    due: SlotSet,
    /// Whether the last update inferred a velocity, which this one has to renew.
    was_anyone_carried: bool,
}

impl Schedule {
    /// Makes room for so many slots, so that steps do not allocate.
    pub(super) fn reserve(&mut self, slots: usize) {
        for set in
            [&mut self.near, &mut self.far, &mut self.touched, &mut self.moved, &mut self.due]
        {
            set.reserve(slots);
        }
    }

    /// Everybody who is near, and some more. The answer is the same in a crowd that has just been loaded.
    pub(super) fn near_or_touched(&self) -> impl Iterator<Item = usize> {
        self.near.iter().chain(self.touched.iter())
    }

    pub(crate) fn note_edit(&mut self, slot: usize) {
        self.is_edited = true;
        self.touched.insert(slot);
    }
}

impl Crowd {
    /// Moves everybody on by `dt` seconds, from 0 to 60. With 0 it only plans.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.advance(dt, None)
    }

    /// Like [`update`](Self::update). Those who are [thrown](Self::add_impulse) meet the level's real
    /// walls, railings and ceilings, which the mesh alone cannot tell them of.
    pub fn update_among(&mut self, dt: f32, solids: &dyn Solids) -> Result<()> {
        self.advance(dt, Some(solids))
    }

    /// The agents that the last update may have moved, or found added or put elsewhere. Far agents are
    /// among them only after their long steps, so copy positions from these and not from all.
    pub fn moved_agents(&self) -> impl Iterator<Item = &CrowdAgent> + Clone {
        self.schedule.moved.iter().map(|slot| &self.agents[slot]).filter(|agent| agent.is_present)
    }

    fn advance(&mut self, dt: f32, solids: Option<&dyn Solids>) -> Result<()> {
        self.check_max_agent_radius()?;
        check::within("dt", dt, 0.0..=LONGEST_UPDATE)?;
        self.events.clear();
        self.schedule.moved.clear();
        self.directory.forget();
        self.tell_ground_changes();
        self.workers.fit(&self.meshes, self.agents.len());
        match self.workers.is_parallel() {
            true => within_pool(|| self.run(dt, solids)),
            false => self.run(dt, solids),
        }
    }

    fn run(&mut self, dt: f32, solids: Option<&dyn Solids>) -> Result<()> {
        // A step this short would move nobody, and dividing by it could overflow.
        let dt = if dt < 1e-6 { 0.0 } else { dt };
        if (self.schedule.is_edited || self.schedule.was_anyone_carried) && dt > 0.0 {
            self.infer_velocities(dt);
        }
        if dt > 0.0 {
            self.measure_carry(dt);
        }
        let count = ceil(dt / self.config.max_step).max(1.0);
        for _ in 0..count as usize {
            self.serve_passengers(dt / count)?;
            self.one_step(dt / count, solids).run()?;
            if dt > 0.0 {
                (self.time, self.steps) = (self.time + f64::from(dt / count), self.steps + 1);
            }
        }
        Ok(())
    }

    /// Turns the caller's moves into velocities, which count as progress and which others expect to go on.
    fn infer_velocities(&mut self, dt: f32) {
        let schedule = &mut self.schedule;
        (schedule.is_edited, schedule.was_anyone_carried) = (true, false);
        schedule.touched.insert_all(&schedule.near);
        for slot in schedule.touched.iter() {
            let agent = &mut self.agents[slot];
            let carried = core::mem::take(&mut agent.carried);
            if agent.far_clock.is_some() {
                continue;
            }
            agent.carried_velocity = (carried / dt).clamp_length_max(check::LARGEST);
            schedule.was_anyone_carried |= carried != Vec2::ZERO;
            if agent.params.pinned
                || (agent.state == AgentState::OffMesh && agent.params.manual_links)
            {
                agent.velocity = agent.carried_velocity;
                (agent.desired, agent.observed_velocity) = (agent.velocity, agent.velocity);
            } else if agent.params.manual_movement {
                agent.observed_velocity = agent.carried_velocity;
            }
        }
    }

    fn one_step<'a>(&'a mut self, dt: f32, solids: Option<&'a dyn Solids>) -> OneStep<'a> {
        let Self { config, meshes, filters, keys, platforms, .. } = self;
        let costs =
            meshes.iter().map(NavMesh::area_costs).chain(filters.iter().map(|one| &one.area_cost));
        let has_costs = costs.flatten().any(|&cost| cost != 1.0);
        let (search, time, number) = (self.search, self.time, self.steps);
        OneStep {
            step: Step {
                config,
                meshes,
                filters,
                keys,
                search,
                platforms,
                solids,
                has_costs,
                dt,
                time,
                number,
            },
            agents: &mut self.agents,
            schedule: &mut self.schedule,
            stepper: &mut self.stepper,
            squads: &mut self.squads,
            sieges: &mut self.sieges,
            workers: &mut self.workers,
            inbox: Inbox {
                planner: &mut self.planner,
                link_queues: &mut self.link_queues,
                passengers: &mut self.passengers,
                events: &mut self.events,
            },
        }
    }
}

/// The parts of a crowd, borrowed for one step.
struct OneStep<'a> {
    step: Step<'a>,
    agents: &'a mut [CrowdAgent],
    schedule: &'a mut Schedule,
    stepper: &'a mut Stepper,
    squads: &'a mut Squads,
    sieges: &'a mut Sieges,
    workers: &'a mut Workers,
    inbox: Inbox<'a>,
}

impl OneStep<'_> {
    fn run(&mut self) -> Result<()> {
        self.take_in_changes()?;
        let Self { step, agents, schedule, stepper, workers, inbox, .. } = self;
        self.squads.advance(step, agents, workers.first())?;
        for slot in
            self.sieges.advance(step, &stepper.bodies, agents, inbox.planner, workers.first())?
        {
            inbox.collect(&mut agents[slot]);
        }
        inbox.link_queues.admit(step, agents);
        inbox.planner.run(step, agents, schedule.far.len(), &mut schedule.touched, workers)?;
        if step.dt == 0.0 {
            schedule.is_edited = true;
            return Ok(());
        }
        self.step_near_agents()?;
        self.step_far_agents()
    }

    /// Bodies that are up to date stay as they are, so a call that changes nothing has no effect.
    fn take_in_changes(&mut self) -> Result<()> {
        let Self { step, agents, schedule, stepper, workers, inbox, .. } = self;
        stepper.reserve(agents.len());
        if core::mem::take(&mut schedule.is_edited) {
            schedule.touched.insert_all(&schedule.near);
        }
        for slot in schedule.touched.iter() {
            let agent = &mut agents[slot];
            match (agent.far_clock.is_some(), agent.can_be_far()) {
                (false, true) => agent.become_far(step.time),
                (true, false) => {
                    inbox.finish_long_step(agent, step.time, step, workers)?;
                    agent.become_near();
                }
                _ => {}
            }
            inbox.collect(agent);
            schedule.far.set(slot, agent.far_clock.is_some());
            schedule.near.set(slot, agent.is_present && agent.far_clock.is_none());
            stepper.bodies[slot] = Body::of(agent);
        }
        schedule.moved.insert_all(&schedule.touched);
        schedule.touched.clear();
        Ok(())
    }

    fn step_near_agents(&mut self) -> Result<()> {
        let Self { step, agents, schedule, stepper, workers, inbox, .. } = self;
        schedule.moved.insert_all(&schedule.near);
        for slot in stepper.run(step, agents, &schedule.near, workers)?.iter() {
            inbox.collect(&mut agents[slot]);
            if agents[slot].can_be_far() {
                schedule.touched.insert(slot);
            }
        }
        Ok(())
    }

    /// Each chunk of slots has its own moment in the period, so every step has about as many to move.
    fn step_far_agents(&mut self) -> Result<()> {
        let Self { step, agents, schedule, stepper, workers, inbox, .. } = self;
        let until = step.time + f64::from(step.dt);
        let [before, after] = [step.time, until].map(|time| time / f64::from(step.config.far_step));
        schedule.due.clear();
        schedule.due.insert_chunks(&schedule.far, |chunk| {
            let phase =
                f64::from((chunk as u32).wrapping_mul(0x9E37_79B9)) / (f64::from(u32::MAX) + 1.0);
            (before + phase) as u64 != (after + phase) as u64
        });
        if schedule.due.len() == 0 {
            return Ok(());
        }
        let chunks = agents.chunks_mut(CHUNK).zip(schedule.due.chunks());
        workers.run(chunks.filter(|(_, due)| !due.is_empty()), |worker, (agents, mut due)| {
            due.try_for_each(|at| agents[at].long_step(until, step, &stepper.bodies, worker))
        })?;
        for slot in schedule.due.iter() {
            let agent = &mut agents[slot];
            if !agent.signals.is_empty() {
                inbox.finish_long_step(agent, until, step, workers)?;
            }
            stepper.bodies[slot] = Body::of(agent);
        }
        schedule.moved.insert_all(&schedule.due);
        Ok(())
    }
}

/// Where the agents' signals go.
struct Inbox<'a> {
    planner: &'a mut Planner,
    link_queues: &'a mut LinkQueues,
    passengers: &'a mut SlotSet,
    events: &'a mut Vec<CrowdEvent>,
}

impl Inbox<'_> {
    /// Turns an agent's signals into events and requests.
    #[inline]
    fn collect(&mut self, agent: &mut CrowdAgent) {
        if agent.signals.is_empty() {
            return;
        }
        if agent.signals.contains(Signals::NEEDS_ROUTE) {
            self.planner.enqueue(agent);
        }
        if agent.signals.contains(Signals::ASKS_FOR_LINK) {
            self.link_queues.askers.insert(agent.id.index());
        }
        if agent.signals.contains(Signals::BEGAN_JOURNEY) {
            self.passengers.insert(agent.id.index());
        }
        agent.tell(self.events);
    }

    fn finish_long_step(
        &mut self,
        agent: &mut CrowdAgent,
        until: f64,
        step: &Step<'_>,
        workers: &mut Workers,
    ) -> Result<()> {
        for _ in 0..MOST_STOPS {
            self.collect(agent);
            agent.walk_far(until, step, workers.first())?;
            if agent.signals.is_empty() {
                break;
            }
        }
        self.collect(agent);
        Ok(())
    }
}
