//! The walk over a gangway: in one direction at a time, and in single file.
//!
//! As on a link, an agent goes straight and others make way where it lands. It is in the frame of the far
//! end from its first step, so it finishes the walk even if the platform leaves.

use alloc::boxed::Box;
use alloc::vec::Vec;

use waymark::PolyRef;

use crate::flat::{flat, raised};
use crate::platform::{Doing, Gangway, Queueing, Riding, Stage, Stop};
use crate::{AgentState, Crowd, CrowdAgent, MoveState, Result, Vec3};

/// One who can get no nearer steps onto the gangway from this many radii away.
const BESIDE_END: f32 = 6.0;

/// A body that the game has taken this many radii further away than it started has left the gangway.
const ASTRAY: f32 = 6.0;

/// One who boards steps no deeper than this part of their joint radius into a rider, which makes way for that.
const PUSH_DEPTH: f32 = 0.1;

/// The most seconds that it waits for riders to make way. One of them may never do so.
const LONGEST_WAIT: f32 = 3.0;

impl Crowd {
    /// Moves those who are on one gangway on by `dt` seconds.
    pub(super) fn cross_gangway(&mut self, crossers: &[usize], dt: f32) -> Result<()> {
        let mut in_file = Vec::from(crossers);
        in_file.sort_by(|&a, &b| {
            self.agents[a].gangway_left().total_cmp(&self.agents[b].gangway_left())
        });
        // How far from the end the back of the one ahead is.
        let mut tail = f32::NEG_INFINITY;
        for slot in in_file {
            let on_deck = self.room_on_deck(slot);
            let (agent, query, ground) = self.split(slot);
            // The game has put it somewhere, or has finished the crossing for it.
            if agent.state != AgentState::OffMesh {
                agent.gangway = None;
                continue;
            }
            let (left, radius) = (agent.gangway_left(), agent.params.radius);
            let length = agent.gangway.as_ref().map_or(0.0, |gangway| gangway.length);
            if left > length + ASTRAY * radius {
                agent.gangway = None;
                agent.leave_ground(agent.position)?;
            } else if dt > 0.0 && agent.walk_gangway(left - tail - radius, on_deck, dt) {
                let (feet, carried) = (agent.position, agent.carried);
                agent.gangway = None;
                agent.leave_link(query, ground)?;
                if agent.is_moved_by_game() {
                    (agent.reported, agent.carried) = (Some(feet), carried);
                }
            } else {
                tail = agent.gangway_left() + radius;
            }
        }
        Ok(())
    }

    /// How far one who boards can go before it is too deep in a rider ahead of it.
    fn room_on_deck(&self, slot: usize) -> f32 {
        let agent = &self.agents[slot];
        let heading = agent.corridor.position() - agent.position;
        let platform = agent.platform().and_then(|number| self.platforms.get(number));
        let riders = platform.into_iter().flat_map(|platform| &platform.riders);
        let ahead = riders.map(|&other| &self.agents[other]).filter(|other| {
            other.state == AgentState::Walking && heading.dot(other.position - agent.position) > 0.0
        });
        let room = |other: &CrowdAgent| {
            let joint = agent.params.radius + other.params.radius;
            other.position.distance(agent.position) - (1.0 - PUSH_DEPTH) * joint
        };
        ahead.map(room).fold(f32::INFINITY, f32::min)
    }

    /// Lets the first of `candidates`, who all go one way, step onto an open gangway if that is clear.
    pub(super) fn let_next_onto_gangway(
        &mut self,
        stop: Stop,
        crossers: &[usize],
        candidates: &[usize],
    ) -> Result<()> {
        let way_of =
            |slot: usize| self.agents[slot].position.distance(self.agents[slot].goal.requested);
        let ready = candidates.iter().copied().filter(|&slot| self.agents[slot].is_at_gangway());
        let Some(slot) = ready.min_by(|&a, &b| way_of(a).total_cmp(&way_of(b))) else {
            return Ok(());
        };
        let agent = &self.agents[slot];
        let is_boarding = agent.aboard.is_none();
        let is_in_the_way = |other: &CrowdAgent| {
            other.gangway.as_ref().is_some_and(|gangway| {
                gangway.is_boarding != is_boarding
                    || other.get_pos().distance(agent.get_pos())
                        < agent.params.radius + other.params.radius
            })
        };
        if crossers.iter().any(|&other| is_in_the_way(&self.agents[other])) {
            return Ok(());
        }
        let far_end = match is_boarding {
            true => self.deck_at(slot, stop).zip(self.head_of(slot, stop)),
            false => {
                Some(self.platforms.ground_of(agent.params.mesh)).zip(self.foot_of(slot, stop))
            }
        };
        let Some((mesh, landing)) = far_end else { return self.split(slot).0.reconsider_journey() };
        let queueing = agent.queueing();
        self.change_frame(slot, mesh);
        self.split(slot).0.step_onto_gangway(stop, is_boarding, landing)?;
        self.begin_next_leg(slot, queueing)
    }

    /// So that it has a route when it comes off the gangway. `queueing` is the wait that it has ended.
    fn begin_next_leg(&mut self, slot: usize, queueing: Option<Queueing>) -> Result<()> {
        let (agent, query, ground) = self.split(slot);
        let Some(destination) = agent.destination() else { return Ok(()) };
        match queueing {
            _ if destination.platform == agent.platform() => self.end_journey(slot, destination),
            Some(Queueing { stop, exit: Some(dock), reservation: Some(spot), .. }) => {
                let riding = Riding { exit: Stop { dock, ..stop }, doing: Doing::WalkingTo(spot) };
                agent.set_stage(Stage::Riding(riding));
                agent.begin_leg(ground.goal_at(query, spot));
                Ok(())
            }
            _ => agent.reconsider_journey(),
        }
    }
}

impl CrowdAgent {
    fn gangway_left(&self) -> f32 {
        self.position.distance(self.corridor.position())
    }

    /// Whether it stands at the gangway's end, or as near to that as others let it.
    fn is_at_gangway(&self) -> bool {
        let (way, radius) = (self.position.distance(self.goal.requested), self.params.radius);
        let can_get_no_nearer = self.is_at_rest() || self.progress.is_blocked();
        self.is_bound_for_gangway()
            && (way <= radius
                || (can_get_no_nearer
                    && way.max(self.remaining()) <= BESIDE_END * radius + self.arrival_distance()))
    }

    fn step_onto_gangway(
        &mut self,
        stop: Stop,
        is_boarding: bool,
        (poly, end): (PolyRef, Vec3),
    ) -> Result<()> {
        self.corridor.reset(poly, end)?;
        self.drop_goal(MoveState::Idle)?;
        (self.state, self.crossing, self.is_passing_through) = (AgentState::OffMesh, None, false);
        self.gangway =
            Some(Box::new(Gangway { stop, is_boarding, length: self.gangway_left(), waited: 0.0 }));
        Ok(())
    }

    /// Goes on, as far as it has room in the file and on the deck. Returns whether it has come to the end.
    fn walk_gangway(&mut self, in_file: f32, on_deck: f32, dt: f32) -> bool {
        let mut room = in_file;
        if let Some(gangway) = self.gangway.as_mut().filter(|gangway| gangway.waited < LONGEST_WAIT)
        {
            room = room.min(on_deck);
            if on_deck < in_file.min(self.params.max_speed * dt) {
                gangway.waited += dt;
            }
        }
        let (heading, left) = (self.corridor.position() - self.position).normalize_and_length();
        let can_go = !self.is_paused && !self.params.pinned;
        let stride = if can_go { (self.params.max_speed * dt).min(room).max(0.0) } else { 0.0 };
        let velocity = flat(heading) * (stride / dt);
        (self.velocity, self.desired) = (velocity, velocity);
        if self.is_moved_by_game() {
            self.steering = raised(velocity, heading.y * stride / dt);
            return left <= self.params.radius;
        }
        self.observed_velocity = velocity;
        self.position = self.rounded_move(heading * stride.min(left));
        left <= stride
    }
}
