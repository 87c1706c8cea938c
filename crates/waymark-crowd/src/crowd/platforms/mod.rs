//! Platforms and their passengers: the calls, and the order of what each step does for them.
//!
//! `frames` finds out which deck a point is on, and moves agents from one frame to another. `orders` starts
//! and ends journeys, and `itinerary` chooses their docks. `boarding` runs the queue at each dock, and
//! `gangway` takes agents across. All of it runs on one thread, and only for those who have a journey.

mod boarding;
mod frames;
mod gangway;
mod itinerary;
mod orders;

use alloc::vec::Vec;

use landmark_common::Transform;

use crate::event::Signals;
use crate::flat::flat;
use crate::platform::{Frame, Platform, Queueing, Stage, Stop};
use crate::task::Task;
use crate::{
    AgentId, Crowd, CrowdAgent, CrowdError, CrowdEvent, CrowdEventKind, Deck, Dock, DockStatus,
    MeshId, MoveState, PlatformParams, PlatformStatus, Result, Target, Vec3, check,
};

/// How many searches for a route or a spot a step makes for passengers. The others wait for the next.
const SEARCHES_PER_STEP: usize = 16;

/// What is left of a step's searches.
struct Budget(usize);

impl Budget {
    /// Returns whether there was one to take.
    fn take(&mut self) -> bool {
        self.take_for_spot(0)
    }

    /// A search for a spot has to pass those that are taken, so among many it counts as several.
    fn take_for_spot(&mut self, others: usize) -> bool {
        let left = self.0;
        self.0 = left.saturating_sub(1 + others / 32);
        left > 0
    }
}

impl Crowd {
    /// Adds a moving platform under a number of your choice, or changes the one that has it. The same
    /// again changes nothing. A `World` of `waymark-scene` does all this for you.
    ///
    /// Its decks are [meshes of this crowd](Self::add_nav_mesh). For routes to lead over it, give the
    /// ground's mesh a connection of the kind [`Ride`](waymark::LinkKind::Ride) between the
    /// [`on_ground`](Dock::on_ground) of each two docks.
    pub fn set_platform(&mut self, number: u64, params: PlatformParams) -> Result<()> {
        if self.platforms.get(number).is_some_and(|present| present.params == params) {
            return Ok(());
        }
        self.check_platform(number, &params)?;
        self.put_riders_ashore(number, |deck| !params.decks.contains(deck))?;
        let mut platform = Platform::new(params);
        let earlier = self.platforms.remove(number);
        let has_same_docks =
            earlier.as_ref().is_some_and(|earlier| earlier.params.docks == platform.params.docks);
        if let Some(earlier) = earlier {
            (platform.riders, platform.earlier_pose) = (earlier.riders, earlier.earlier_pose);
        }
        self.platforms.insert(number, platform);
        self.move_riders(number);
        self.list_passengers();
        if has_same_docks { Ok(()) } else { self.reconsider_journeys_over(number) }
    }

    /// Moves a platform, and all who are on it. It changes no mesh and no route.
    pub fn move_platform(&mut self, number: u64, pose: Transform) -> Result<()> {
        let platform = self.platforms.get_mut(number).ok_or_else(|| unknown(number))?;
        if platform.params.pose != pose {
            platform.set_pose(checked_pose(pose)?);
            self.move_riders(number);
        }
        Ok(())
    }

    /// Removes a platform. A rider is put on ground that is right there, or else has
    /// [lost its ground](CrowdEventKind::LostGround). Those who were bound for its deck have
    /// [lost their target](CrowdEventKind::LostTarget). Its meshes stay, for you to use again.
    pub fn remove_platform(&mut self, number: u64) -> Result<()> {
        self.platforms.get(number).ok_or_else(|| unknown(number))?;
        self.put_riders_ashore(number, |_| true)?;
        self.platforms.remove(number);
        self.reconsider_journeys_over(number)
    }

    /// The platforms, in the order of their numbers.
    pub fn platforms(&self) -> impl Iterator<Item = (u64, &PlatformParams)> {
        self.platforms.iter().map(|(number, platform)| (number, &platform.params))
    }

    /// Who rides a platform, and who wants what at each of its docks.
    pub fn platform_status(&self, number: u64) -> Result<PlatformStatus> {
        let platform = self.platforms.get(number).ok_or_else(|| unknown(number))?;
        let status = |dock| DockStatus { is_open: platform.is_open(dock), ..DockStatus::default() };
        let mut docks = Vec::from_iter((0..platform.params.docks.len()).map(status));
        for agent in self.passengers.iter().map(|slot| &self.agents[slot]) {
            let stop = agent.stop().filter(|stop| stop.platform == number);
            let Some(dock) = stop.and_then(|stop| docks.get_mut(stop.dock)) else { continue };
            match agent.stage() {
                _ if agent.gangway.is_some() => dock.on_gangway += 1,
                _ if !agent.follows_orders() => {}
                Some(Stage::Queueing(Queueing { reservation: None, .. })) => dock.waiting += 1,
                Some(Stage::Queueing(_)) => dock.boarding += 1,
                _ => dock.leaving += 1,
            }
        }
        Ok(PlatformStatus { riders: platform.riders.len(), docks })
    }

    fn check_platform(&self, number: u64, params: &PlatformParams) -> Result<()> {
        checked_pose(params.pose)?;
        params.docks.iter().try_for_each(Dock::validate)?;
        check::within("params.capacity", params.capacity.unwrap_or(1), 1..=u32::MAX)?;
        for (index, &Deck { ground, mesh }) in params.decks.iter().enumerate() {
            self.nav_mesh_of(ground).and(self.nav_mesh_of(mesh))?;
            let owner = self.platforms.with_deck(mesh);
            let all_decks =
                self.platforms().flat_map(|(_, other)| &other.decks).chain(&params.decks);
            let is_ground = mesh == MeshId::DEFAULT
                || all_decks.into_iter().any(|deck| deck.ground == mesh)
                || (owner.is_none() && self.agents().any(|agent| agent.params.mesh == mesh));
            let is_taken = owner.is_some_and(|owner| owner != number)
                || self.platforms.with_deck(ground).is_some();
            let is_twin = |other: &Deck| other.ground == ground || other.mesh == mesh;
            if is_ground || is_taken || params.decks[..index].iter().any(is_twin) {
                let problem = "need a mesh of their own each, and different grounds that are not \
                               decks; call `add_nav_mesh` for each";
                return Err(CrowdError::invalid("params.decks", problem));
            }
        }
        Ok(())
    }

    fn move_riders(&mut self, number: u64) {
        let Some(Platform { frame, riders, .. }) = self.platforms.get(number) else { return };
        for &slot in riders {
            self.agents[slot].move_with_deck(*frame);
            self.directory.note_change(slot, self.agents.len());
        }
    }

    /// Has the next step see to an agent.
    pub(super) fn note_passenger(&mut self, id: AgentId) {
        if !self.platforms.is_empty() {
            self.passengers.insert(id.index());
        }
    }

    /// Finds all whom a step has to see to.
    pub(crate) fn list_passengers(&mut self) {
        for agent in &self.agents {
            if agent.is_passenger(!self.platforms.is_empty()) {
                self.passengers.insert(agent.id.index());
            }
        }
    }

    /// Works out how fast each deck has carried its riders since the last update.
    pub(super) fn measure_carry(&mut self, dt: f32) {
        for platform in self.platforms.values_mut() {
            let earlier = core::mem::replace(&mut platform.earlier_pose, platform.params.pose);
            if platform.riders.is_empty() {
                continue;
            }
            let earlier = Frame::of(&earlier);
            for &slot in &platform.riders {
                let agent = &mut self.agents[slot];
                let shift = platform.frame.to_world(agent.feet()) - earlier.to_world(agent.feet());
                agent.aboard.iter_mut().for_each(|aboard| aboard.carry = flat(shift) / dt);
            }
        }
    }

    /// What comes before each step.
    pub(super) fn serve_passengers(&mut self, dt: f32) -> Result<()> {
        if !self.platforms.is_empty() {
            self.follow_leaders()?;
        }
        let slots = Vec::from_iter(self.passengers.iter());
        if slots.is_empty() {
            return Ok(());
        }
        let mut budget = Budget(SEARCHES_PER_STEP);
        slots.iter().try_for_each(|&slot| self.keep_itinerary(slot, &mut budget))?;
        self.serve_docks(&slots, dt, &mut budget)?;
        // This comes after all changes of frame, so that no hunter sees its quarry in another.
        slots.iter().try_for_each(|&slot| self.follow_quarry(slot))?;
        slots.iter().for_each(|&slot| self.tell_of_platforms(slot));
        let (agents, has_platforms) = (&self.agents, !self.platforms.is_empty());
        self.passengers.retain(|slot| agents[slot].is_passenger(has_platforms));
        Ok(())
    }

    fn tell_of_platforms(&mut self, slot: usize) {
        let agent = &mut self.agents[slot];
        if let Some(journey) = &mut agent.journey {
            journey.target = self.platforms.convert(journey.destination, None);
        }
        let (id, now) = (agent.id, agent.platform());
        if agent.gangway.is_none() && agent.told_platform != now {
            let earlier = core::mem::replace(&mut agent.told_platform, now);
            let left = earlier.map(|platform| CrowdEventKind::LeftPlatform { platform });
            let boarded = now.map(|platform| CrowdEventKind::BoardedPlatform { platform });
            left.into_iter().chain(boarded).for_each(|kind| self.tell(id, kind));
        }
    }

    fn tell(&mut self, agent: AgentId, kind: CrowdEventKind) {
        self.events.push(CrowdEvent { agent, kind });
    }

    /// For when a platform has come, changed or gone.
    fn reconsider_journeys_over(&mut self, number: u64) -> Result<()> {
        let is_gone = self.platforms.get(number).is_none();
        for slot in Vec::from_iter(self.passengers.iter()) {
            let agent = &self.agents[slot];
            let stop = agent.stage().and_then(|stage| match stage {
                Stage::Approaching(stop) => Some(stop),
                _ => agent.stop(),
            });
            if is_gone && agent.platform_of_order() == Some(number) {
                let has_quarry = agent.quarry().is_some();
                let agent = self.split(slot).0;
                agent.abandon_journey()?;
                if !has_quarry {
                    agent.signals |= Signals::LOST_TARGET;
                    agent.drop_goal(MoveState::Idle)?;
                }
            } else if stop.is_none_or(|stop| stop.platform == number) && agent.journey.is_some() {
                self.split(slot).0.reconsider_journey()?;
            }
        }
        Ok(())
    }
}

impl CrowdAgent {
    /// The agent that it chases or surrounds.
    fn quarry(&self) -> Option<AgentId> {
        match self.ordered_task().and_then(Task::target)? {
            Target::Agent(id) => Some(id),
            Target::Point(_) => None,
        }
    }

    /// The dock whose gangway it is on, or at which it wants to get on or off.
    fn stop(&self) -> Option<Stop> {
        self.gangway.as_ref().map(|gangway| gangway.stop).or(match self.stage() {
            Some(Stage::Queueing(queueing)) => Some(queueing.stop),
            Some(Stage::Riding(riding)) => Some(riding.exit),
            _ => None,
        })
    }

    /// A hunter counts, since its quarry may board at any step.
    fn is_passenger(&self, has_platforms: bool) -> bool {
        self.journey.is_some()
            || self.gangway.is_some()
            || self.told_platform != self.platform()
            || (has_platforms && self.quarry().is_some())
    }
}

fn checked_pose(pose: Transform) -> Result<Transform> {
    pose.validate().map_err(|problem| CrowdError::invalid("pose", problem))?;
    Ok(pose)
}

fn unknown(number: u64) -> CrowdError {
    CrowdError::invalid("number", format_args!("is {number}, which no platform of the crowd has"))
}

/// From the gangway's foot to its head while the dock is open, in the world.
fn towards_deck(dock: &Dock) -> Vec3 {
    dock.pose.apply(dock.on_deck) - dock.on_ground
}
