//! The queue at a dock: who stands where, and who may walk up to the gangway.
//!
//! While the dock is shut, everybody stands on a spot beside the gangway that they will use. When it opens,
//! the riders who get off go first. Then those who wait are let on in the order in which they came, for as
//! long as a spot on the deck can be reserved for each.

use alloc::vec::Vec;

use waymark::PolyRef;

use super::{Budget, towards_deck};
use crate::agent::AgentFilter;
use crate::flat::flat;
use crate::platform::{Doing, Frame, Occupant, Queueing, Riding, SpotSearch, Stage, Stop};
use crate::{Crowd, CrowdAgent, CrowdEventKind, MoveState, Result, Vec3};

/// The steps after which a deck that was full is searched for room again.
const FULL_FOR: u64 = 16;

/// What an agent is doing at a dock, in the order in which they are served.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Business {
    OnGangway,
    Leaving,
    Boarding { since_step: u64 },
}

/// An end of a gangway.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ground,
    Deck,
}

impl Crowd {
    pub(super) fn serve_docks(
        &mut self,
        slots: &[usize],
        dt: f32,
        budget: &mut Budget,
    ) -> Result<()> {
        slots.iter().for_each(|&slot| self.take_first_to_dock(slot));
        let claim = |&slot: &usize| {
            let agent = &self.agents[slot];
            let business = match agent.stage() {
                _ if agent.gangway.is_some() => Business::OnGangway,
                Some(Stage::Queueing(Queueing { since_step, .. })) => {
                    Business::Boarding { since_step }
                }
                _ => Business::Leaving,
            };
            Some((agent.stop()?, business, slot))
        };
        let mut claims = Vec::from_iter(slots.iter().filter_map(claim));
        claims.sort_unstable();
        let in_order = Vec::from_iter(claims.iter().map(|&(_, _, slot)| slot));
        let mut rest = &in_order[..];
        for claims in claims.chunk_by(|a, b| a.0 == b.0) {
            let (stop, (slots, later)) = (claims[0].0, rest.split_at(claims.len()));
            rest = later;
            let up_to = |last| claims.partition_point(|&(_, business, _)| business <= last);
            let (crossers, leavers) = (up_to(Business::OnGangway), up_to(Business::Leaving));
            let (crossers, leavers, boarders) =
                (&slots[..crossers], &slots[crossers..leavers], &slots[leavers..]);
            self.cross_gangway(crossers, dt)?;
            leavers.iter().try_for_each(|&slot| self.serve_rider(slot, leavers.len(), budget))?;
            let is_leaving = |&slot: &usize| self.agents[slot].is_bound_for_gangway();
            let has_leavers = leavers.iter().any(is_leaving);
            self.serve_queue(stop, boarders, has_leavers, budget)?;
            if self.platforms.is_open(stop) && dt > 0.0 {
                self.let_next_onto_gangway(
                    stop,
                    crossers,
                    if has_leavers { leavers } else { boarders },
                )?;
            }
        }
        Ok(())
    }

    /// Docks with one foot are one stop to an agent, as where two ferries take turns.
    fn take_first_to_dock(&mut self, slot: usize) {
        let agent = &self.agents[slot];
        let shut =
            agent.stop().filter(|&stop| agent.gangway.is_none() && !self.platforms.is_open(stop));
        let Some(dock) = shut.and_then(|stop| self.platforms.dock(stop)) else { return };
        let others = self.platforms.stops_at(dock.on_ground);
        let mut open = others
            .filter(|&stop| self.platforms.is_open(stop) && self.head_of(slot, stop).is_some());
        let stage = open.find_map(|stop| match agent.stage()? {
            Stage::Queueing(queueing) if queueing.reservation.is_none() => {
                self.queue_for_same_trip(queueing, stop).map(Stage::Queueing)
            }
            Stage::Riding(riding)
                if stop.platform == riding.exit.platform && riding.doing != Doing::Leaving =>
            {
                Some(Stage::Riding(Riding { exit: stop, ..riding }))
            }
            _ => None,
        });
        drop(open);
        stage.into_iter().for_each(|stage| self.agents[slot].set_stage(stage));
    }

    /// It is one of `count` who want to get off at its dock.
    fn serve_rider(&mut self, slot: usize, count: usize, budget: &mut Budget) -> Result<()> {
        let Some(Stage::Riding(mut riding)) = self.agents[slot].stage() else { return Ok(()) };
        let (agent, is_open) = (&self.agents[slot], self.platforms.is_open(riding.exit));
        // A spot is not worth a fight.
        let is_near_enough = agent.is_at_rest() || agent.progress.is_held_up();
        riding.doing = match riding.doing {
            Doing::Leaving if is_open => return Ok(()),
            _ if is_open => {
                let Some(head) =
                    self.foot_of(slot, riding.exit).and(self.head_of(slot, riding.exit))
                else {
                    return self.split(slot).0.reconsider_journey();
                };
                self.split(slot).0.begin_leg(head);
                Doing::Leaving
            }
            Doing::LookingForSpot if budget.take_for_spot(count) => {
                Doing::WalkingTo(self.send_to_spot(slot, riding.exit, Side::Deck))
            }
            Doing::WalkingTo(_) if !is_near_enough => return Ok(()),
            Doing::WalkingTo(_) | Doing::Leaving => {
                self.split(slot).0.drop_goal(MoveState::Idle)?;
                Doing::Standing
            }
            Doing::LookingForSpot | Doing::Standing => return Ok(()),
        };
        self.agents[slot].set_stage(Stage::Riding(riding));
        Ok(())
    }

    /// `queue` is in the order in which they came.
    fn serve_queue(
        &mut self,
        stop: Stop,
        queue: &[usize],
        has_leavers: bool,
        budget: &mut Budget,
    ) -> Result<()> {
        let is_open = self.platforms.is_open(stop);
        let has_reservation = |&slot: &usize| {
            self.agents[slot].queueing().is_some_and(|queueing| queueing.reservation.is_some())
        };
        // When the platform leaves in the middle of boarding, the queue closes up.
        let closes_up = !is_open && queue.iter().any(has_reservation);
        let may_have_room =
            self.platforms.get(stop.platform).is_some_and(|it| it.full_until <= self.steps);
        let admits = is_open && !has_leavers && may_have_room;
        // One who is narrower than this may still fit.
        let mut refused_radius = f32::INFINITY;
        for &slot in queue {
            let agent = &self.agents[slot];
            let Some(mut queueing) = agent.queueing() else { continue };
            let (id, radius, can_walk) = (agent.id, agent.params.radius, agent.can_walk());
            if closes_up || (!can_walk && queueing.reservation.is_some()) {
                (queueing.spot, queueing.reservation) = (None, None);
            }
            if queueing.reservation.is_none() && admits && can_walk && radius < refused_radius {
                if !budget.take_for_spot(queue.len()) {
                    break;
                }
                let Some(foot) = self.head_of(slot, stop).and(self.foot_of(slot, stop)) else {
                    self.split(slot).0.reconsider_journey()?;
                    continue;
                };
                queueing.reservation = self.reserve_spot(slot, queueing);
                match queueing.reservation {
                    Some(_) => self.split(slot).0.begin_leg(foot),
                    None => refused_radius = radius,
                }
            }
            if queueing.reservation.is_none() {
                if queueing.spot.is_none() && budget.take_for_spot(queue.len()) {
                    queueing.spot = Some(self.send_to_spot(slot, stop, Side::Ground));
                }
                if !core::mem::replace(&mut queueing.is_told, true) {
                    let Stop { platform, dock } = stop;
                    self.tell(id, CrowdEventKind::WaitingForPlatform { platform, dock });
                }
            }
            self.agents[slot].set_stage(Stage::Queueing(queueing));
        }
        if let Some(platform) =
            self.platforms.get_mut(stop.platform).filter(|_| refused_radius.is_finite())
        {
            platform.full_until = self.steps + FULL_FOR;
        }
        Ok(())
    }

    /// A spot on the deck near where it will get off, if the platform has room for it.
    fn reserve_spot(&mut self, slot: usize, Queueing { stop, exit, .. }: Queueing) -> Option<Vec3> {
        let capacity = self.platforms.get(stop.platform)?.params.capacity;
        let aboard = self.occupants(slot, Some(stop.platform));
        if capacity.is_some_and(|capacity| aboard.len() >= capacity as usize) {
            return None;
        }
        let exit = Stop { dock: exit.unwrap_or(stop.dock), ..stop };
        self.find_spot(slot, exit, Side::Deck, &aboard).map(|(_, point)| point)
    }

    /// With no spot to be had, it stands where it is.
    fn send_to_spot(&mut self, slot: usize, stop: Stop, side: Side) -> Vec3 {
        let others = self.occupants(slot, self.agents[slot].platform());
        let spot = self.find_spot(slot, stop, side, &others);
        let agent = self.split(slot).0;
        let spot = spot.unwrap_or(agent.place_on_mesh());
        agent.begin_leg(spot);
        spot.1
    }

    fn find_spot(
        &mut self,
        slot: usize,
        stop: Stop,
        side: Side,
        occupants: &[Occupant],
    ) -> Option<(PolyRef, Vec3)> {
        let (agent, dock) = (&self.agents[slot], self.platforms.dock(stop)?);
        let (mesh, origin, inward) = match side {
            Side::Ground => {
                (agent.params.mesh, self.foot_of(slot, stop)?, -flat(towards_deck(dock)))
            }
            Side::Deck => {
                let inward = Frame::of(&dock.pose).turn_to_local(flat(towards_deck(dock)));
                (self.deck_at(slot, stop)?, self.head_of(slot, stop)?, inward)
            }
        };
        let (shared, keys) = (&self.filters[agent.params.filter.0], &agent.keys);
        let filter = AgentFilter { mesh: &self.meshes[mesh.0], shared, keys };
        let (radius, height) = (agent.params.radius, agent.params.height);
        SpotSearch { origin, inward, radius, height, occupants }
            .run(self.workers.first().query(mesh), &filter)
    }

    /// The spots that others than the agent in `own_slot` have on a platform, or on the ground.
    fn occupants(&self, own_slot: usize, platform: Option<u64>) -> Vec<Occupant> {
        let others = |slot: usize| (slot != own_slot).then(|| &self.agents[slot]);
        let at = |agent: &CrowdAgent, point| Occupant { point, radius: agent.params.radius };
        let riders = platform.and_then(|number| self.platforms.get(number));
        let riders = riders.into_iter().flat_map(|platform| &platform.riders);
        let aboard = riders.filter_map(|&slot| others(slot)).map(|agent| match agent.stage() {
            Some(Stage::Riding(Riding { doing: Doing::WalkingTo(spot), .. })) => at(agent, spot),
            _ => at(agent, agent.corridor.position()),
        });
        let ashore = self.passengers.iter().filter_map(others).filter_map(|agent| {
            let queueing = agent.queueing()?;
            let spot = match platform {
                Some(number) => queueing.reservation.filter(|_| queueing.stop.platform == number),
                None => queueing.spot,
            };
            Some(at(agent, spot?))
        });
        aboard.chain(ashore).collect()
    }
}

impl CrowdAgent {
    pub(super) fn queueing(&self) -> Option<Queueing> {
        if let Stage::Queueing(queueing) = self.stage()? { Some(queueing) } else { None }
    }

    pub(super) fn can_walk(&self) -> bool {
        self.follows_orders() && self.top_speed() > 0.0
    }

    /// Whether it has been told to walk up to the gangway, and is getting there.
    pub(super) fn is_bound_for_gangway(&self) -> bool {
        let is_called = match self.stage() {
            Some(Stage::Queueing(queueing)) => queueing.reservation.is_some(),
            Some(Stage::Riding(riding)) => riding.doing == Doing::Leaving,
            _ => false,
        };
        is_called && self.can_walk() && !self.falls_short()
    }
}
