//! An agent's destination in, the next dock that it has to make for out.
//!
//! Between two points of the ground the planner's route says which. A deck is in no route, so there each
//! of the platform's docks is tried, by a search on the ground's mesh. A choice is reviewed now and then
//! if the meshes or the destination have changed.

use alloc::vec::Vec;

use waymark::{PolyPath, PolyRef};

use super::Budget;
use crate::agent::{AgentFilter, GroundFinder};
use crate::event::Signals;
use crate::platform::{Doing, Journey, Place, Queueing, Review, Ride, Riding, Stage, Stop};
use crate::{AgentState, Crowd, MeshId, MoveState, Result, Vec3};

/// The least seconds between two reviews that changes of the meshes cause.
const REVIEW_PERIOD: f64 = 1.0;

/// A destination that has moved by more radii than this is reviewed at once.
const NEAR: f32 = 6.0;

/// A route over one mesh towards a destination.
struct Way {
    cost: f32,
    /// How far from its aim it ends; 0 if it gets there.
    shortfall: f32,
    rides: Vec<Ride>,
    /// Whether the deck that it leads to has no way from that gangway to the destination.
    is_cut_off_on_deck: bool,
    /// The dock that it leads to, if the destination is on a deck.
    entry: Option<Stop>,
}

impl Way {
    fn beats(&self, other: &Self) -> bool {
        let rank = |way: &Self| (way.shortfall, way.is_cut_off_on_deck, way.cost);
        rank(self) < rank(other)
    }
}

impl Crowd {
    /// Moves a journey on to the stage of queueing or of riding, and holds that against what has changed.
    pub(super) fn keep_itinerary(&mut self, slot: usize, budget: &mut Budget) -> Result<()> {
        let agent = &self.agents[slot];
        let Some(journey) = agent.journey.as_deref() else { return Ok(()) };
        let (stage, destination) = (journey.stage, journey.destination);
        if matches!(stage, Stage::Undecided) && destination.platform == agent.platform() {
            return self.end_journey(slot, destination);
        }
        if agent.state != AgentState::Walking {
            return Ok(());
        }
        let is_due = self.is_review_due(journey, agent.params.radius);
        let is_lost = agent.falls_short() && agent.goal.breach.is_none();
        match stage {
            Stage::Approaching(stop) if self.has_reached_queue(slot, stop) => {
                let queueing = Queueing::new(stop, None, self.steps);
                self.agents[slot].set_stage(Stage::Queueing(queueing));
                return Ok(());
            }
            Stage::Approaching(_) if !is_lost => return Ok(()),
            _ if !is_due || !budget.take() => return Ok(()),
            _ => {}
        }
        match stage {
            Stage::Queueing(queueing) => self.review_queue(slot, queueing, destination)?,
            _ if agent.aboard.is_some() => self.choose_exit(slot, destination)?,
            _ => self.choose_entry(slot, destination)?,
        }
        let review = Review {
            time: self.time,
            revision: self.planner.revision(),
            destination: destination.point,
        };
        if let Some(journey) = &mut self.agents[slot].journey {
            let has_yet_to_choose =
                matches!(journey.stage, Stage::Undecided) && !journey.is_out_of_reach;
            journey.review = (!has_yet_to_choose).then_some(review);
        }
        Ok(())
    }

    fn is_review_due(&self, journey: &Journey, radius: f32) -> bool {
        journey.review.is_none_or(|last| {
            let moved = last.destination.distance(journey.destination.point);
            let has_changed = last.revision != self.planner.revision() || moved > 0.0;
            moved > NEAR * radius || (has_changed && self.time >= last.time + REVIEW_PERIOD)
        })
    }

    /// The foot has to be near by its route, and not just behind a wall.
    fn has_reached_queue(&self, slot: usize, stop: Stop) -> bool {
        let agent = &self.agents[slot];
        let is_near = |foot| agent.is_in_range_of_queue(foot);
        agent.move_state != MoveState::WaitingForPath
            && !agent.falls_short()
            && agent.corners.beyond == 0.0
            && agent.corners.link.is_null()
            && self.platforms.dock(stop).is_some_and(|dock| is_near(dock.on_ground))
    }

    /// For one on the ground whose destination is on a deck.
    fn choose_entry(&mut self, slot: usize, destination: Place) -> Result<()> {
        let way = self.way_from(slot, self.agents[slot].place_on_mesh(), destination)?;
        let entry = way.and_then(|way| way.entry.filter(|_| way.shortfall == 0.0));
        match entry.and_then(|stop| Some((stop, self.foot_of(slot, stop)?))) {
            Some((stop, foot)) => {
                self.decide_on(slot, Stage::Approaching(stop));
                self.split(slot).0.begin_leg(foot);
                Ok(())
            }
            None => self.give_up(slot),
        }
    }

    /// For a rider. If no dock leads to its destination, it gets off as near to that as it can, unless
    /// a dock is blocked: that may be the one.
    fn choose_exit(&mut self, slot: usize, destination: Place) -> Result<()> {
        let agent = &self.agents[slot];
        let (here, deck, place) = (agent.get_pos(), agent.params.mesh, agent.place_on_mesh());
        let (mut best, mut is_any_blocked) = (None::<(Stop, Way)>, false);
        for stop in self.stops_of(agent.platform()) {
            let Some((_, head)) = self.head_of(slot, stop) else { continue };
            if self.search_on(slot, deck, place, head)?.shortfall > 0.0 {
                continue;
            }
            let Some(foot) = self.foot_of(slot, stop) else {
                is_any_blocked = true;
                continue;
            };
            let Some(mut way) = self.way_from(slot, foot, destination)? else { continue };
            way.cost += here.distance(foot.1);
            let boards_again = self.platforms.get(stop.platform).is_some_and(|platform| {
                let is_own = |foot| platform.dock_at(foot).is_some();
                way.rides.iter().any(|ride| is_own(ride.from) && is_own(ride.to))
            });
            if !boards_again && best.as_ref().is_none_or(|(_, best)| way.beats(best)) {
                best = Some((stop, way));
            }
        }
        let is_worth_it =
            |way: &Way| way.shortfall == 0.0 || (!is_any_blocked && destination.platform.is_none());
        let Some((exit, _)) = best.filter(|(_, way)| is_worth_it(way)) else {
            return self.give_up(slot);
        };
        if !matches!(self.agents[slot].stage(), Some(Stage::Riding(now)) if now.exit == exit) {
            self.decide_on(slot, Stage::Riding(Riding { exit, doing: Doing::LookingForSpot }));
        }
        Ok(())
    }

    /// It stays in the queue if its way still leads through this dock.
    fn review_queue(&mut self, slot: usize, queueing: Queueing, destination: Place) -> Result<()> {
        let way = self.way_from(slot, self.agents[slot].place_on_mesh(), destination)?;
        let ground = self.agents[slot].params.mesh;
        let wanted =
            way.and_then(|way| match self.platforms.stops_for(way.rides.into_iter(), ground) {
                Some((stop, exit)) if Some(stop.platform) != destination.platform => {
                    Some((stop, Some(exit)))
                }
                ride => ride.map(|(stop, _)| stop).or(way.entry).map(|stop| (stop, None)),
            });
        let reviewed = wanted.and_then(|(stop, exit)| {
            self.queue_for_same_trip(Queueing { stop, exit, ..queueing }, queueing.stop)
        });
        match reviewed {
            Some(queueing) => self.agents[slot].set_stage(Stage::Queueing(queueing)),
            None => self.split(slot).0.reconsider_journey()?,
        }
        Ok(())
    }

    /// The same wait for another dock, if that has the same foot and its platform goes to the same place.
    pub(super) fn queue_for_same_trip(&self, queueing: Queueing, stop: Stop) -> Option<Queueing> {
        let (platforms, own) = (&self.platforms, queueing.stop);
        let exit = match queueing.exit {
            _ if platforms.dock(own)?.on_ground != platforms.dock(stop)?.on_ground => return None,
            exit if stop.platform == own.platform => exit,
            exit => {
                let foot = platforms.dock(Stop { dock: exit?, ..own })?.on_ground;
                Some(platforms.get(stop.platform)?.dock_at(foot)?)
            }
        };
        Some(Queueing { stop, exit, ..queueing })
    }

    fn decide_on(&mut self, slot: usize, stage: Stage) {
        if let Some(journey) = &mut self.agents[slot].journey {
            (journey.stage, journey.is_out_of_reach) = (stage, false);
        }
    }

    /// It stands until a review finds a way.
    fn give_up(&mut self, slot: usize) -> Result<()> {
        let agent = self.split(slot).0;
        agent.reconsider_journey()?;
        let was_out_of_reach = agent
            .journey
            .as_mut()
            .is_none_or(|journey| core::mem::replace(&mut journey.is_out_of_reach, true));
        if !was_out_of_reach {
            agent.signals |= Signals::UNREACHABLE;
        }
        Ok(())
    }

    fn stops_of(&self, platform: Option<u64>) -> impl Iterator<Item = Stop> + use<> {
        let count = platform.and_then(|number| self.platforms.get(number));
        let docks = 0..count.map_or(0, |platform| platform.params.docks.len());
        docks.filter_map(move |dock| Some(Stop { platform: platform?, dock }))
    }

    /// The best way from a place on the ground. `None` if there is not even an aim for it.
    fn way_from(
        &mut self,
        slot: usize,
        start: (PolyRef, Vec3),
        destination: Place,
    ) -> Result<Option<Way>> {
        let ground = self.platforms.ground_of(self.agents[slot].params.mesh);
        if destination.platform.is_none() {
            return self.search_on(slot, ground, start, destination.point).map(Some);
        }
        let mut best = None::<Way>;
        for stop in self.stops_of(destination.platform) {
            if let Some((deck, head)) = self.deck_at(slot, stop).zip(self.head_of(slot, stop))
                && let Some((_, foot)) = self.foot_of(slot, stop)
            {
                let is_cut_off_on_deck =
                    self.search_on(slot, deck, head, destination.point)?.shortfall > 0.0;
                let way = self.search_on(slot, ground, start, foot)?;
                let way = Way { entry: Some(stop), is_cut_off_on_deck, ..way };
                best = best.filter(|best| !way.beats(best)).or(Some(way));
            }
        }
        Ok(best)
    }

    fn search_on(
        &mut self,
        slot: usize,
        mesh: MeshId,
        start: (PolyRef, Vec3),
        aim: Vec3,
    ) -> Result<Way> {
        let agent = &self.agents[slot];
        let params = agent.params.with_mesh(mesh);
        let (mesh, shared) = (&self.meshes[params.mesh.0], &self.filters[params.filter.0]);
        let filter = AgentFilter { mesh, shared, keys: &agent.keys };
        let ground = GroundFinder { filter, search: self.search };
        let query = self.workers.first().query(params.mesh);
        let end = ground.snap(query, aim).or_else(|| ground.nearest_far_off(query, aim));
        let (end, mut path) = (end.unwrap_or(start), PolyPath::default());
        self.planner.search_at_once(&params, ground, query, [start, end], &mut path)?;
        let last = path.last().copied().unwrap_or(start.0);
        let shortfall = match last == end.0 && agent.reaches(query, end, aim) {
            true => 0.0,
            false => query.closest_point_on_poly(last, aim)?.0.distance(aim).max(f32::MIN_POSITIVE),
        };
        let rides = Ride::all_along(&path, start.1, mesh).collect();
        Ok(Way { cost: path.cost(), shortfall, rides, is_cut_off_on_deck: false, entry: None })
    }

    /// Where an agent steps onto the ground at a dock, unless that is blocked or shut to it.
    pub(super) fn foot_of(&self, slot: usize, stop: Stop) -> Option<(PolyRef, Vec3)> {
        let ground = self.platforms.ground_of(self.agents[slot].params.mesh);
        self.end_of_gangway(slot, ground, self.platforms.dock(stop)?.on_ground)
    }

    /// Where it steps onto the deck there.
    pub(super) fn head_of(&self, slot: usize, stop: Stop) -> Option<(PolyRef, Vec3)> {
        self.end_of_gangway(slot, self.deck_at(slot, stop)?, self.platforms.dock(stop)?.on_deck)
    }

    /// The mesh that an agent would walk on if it boarded there.
    pub(super) fn deck_at(&self, slot: usize, stop: Stop) -> Option<MeshId> {
        let ground = self.platforms.ground_of(self.agents[slot].params.mesh);
        self.platforms.get(stop.platform)?.deck_for(ground)
    }

    fn end_of_gangway(&self, slot: usize, mesh: MeshId, end: Vec3) -> Option<(PolyRef, Vec3)> {
        let (agent, mesh) = (&self.agents[slot], &self.meshes[mesh.0]);
        let filter =
            AgentFilter { mesh, shared: &self.filters[agent.params.filter.0], keys: &agent.keys };
        mesh.ground_at_link_end(end, &filter)
    }
}
