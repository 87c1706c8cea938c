//! Keeps the members of each formation in their slots.
//!
//! A follower's slot is its target, moved at every step, so it finds its own way there. Where a wall
//! pushes a slot in, the slot falls back along the trail too, and the group becomes a file.

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec2;

use super::Formation;
use super::trail::Trail;
use crate::flat::flat;
use crate::step::Step;
use crate::workers::Worker;
use crate::{AgentId, AgentState, CrowdAgent, MoveState, Result};

/// The least part of its pace that a leader keeps while it waits for stragglers.
const WAITING_PACE: f32 = 0.35;

/// What a formation asks of one member.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Membership {
    pub squad: u32,
    /// The part of its speed that it may use.
    pub pace: f32,
    pub slot_velocity: Vec2,
    /// Whether its slot is still on the move, so that reaching it is not arriving.
    pub is_marching: bool,
}

#[derive(Debug, Clone)]
struct Squad {
    formation: Formation,
    members: Vec<AgentId>,
    heading: Vec2,
    trail: Trail,
}

/// By number. One without members is a vacant place.
#[derive(Debug, Clone, Default)]
pub(crate) struct Squads(Vec<Squad>);

impl Squads {
    fn find(&self, formation: &Formation) -> Option<usize> {
        self.0.iter().position(|squad| Arc::ptr_eq(&squad.formation.identity, &formation.identity))
    }

    pub(crate) fn members(&self, formation: &Formation) -> &[AgentId] {
        self.find(formation).map_or(&[], |number| &self.0[number].members)
    }

    pub(crate) fn is_leader(&self, agent: &CrowdAgent) -> bool {
        agent.membership.is_some_and(|member| self.0[member.squad as usize].members[0] == agent.id)
    }

    /// The agent is in this formation or in none.
    pub(crate) fn join(&mut self, formation: &Formation, agent: &mut CrowdAgent) {
        let vacant = || self.0.iter().position(|squad| squad.members.is_empty());
        let number = self.find(formation).or_else(vacant).unwrap_or_else(|| {
            let (members, trail) = Default::default();
            self.0.push(Squad { formation: formation.clone(), members, heading: Vec2::Y, trail });
            self.0.len() - 1
        });
        self.0[number].formation = formation.clone();
        if agent.membership.is_none() {
            self.0[number].members.push(agent.id);
            agent.membership = Some(Membership::new(number as u32));
        }
    }

    pub(crate) fn leave(&mut self, id: AgentId, agents: &mut [CrowdAgent]) -> Result<()> {
        let agent = &mut agents[id.index()];
        let was_leader = self.is_leader(agent);
        let Some(membership) = agent.membership.take() else { return Ok(()) };
        let squad = &mut self.0[membership.squad as usize];
        squad.members.retain(|&member| member != id);
        if !was_leader {
            // A leader who is left alone has nobody to wait for.
            agents[squad.members[0].index()].membership = Some(Membership::new(membership.squad));
            return agents[id.index()].drop_goal(MoveState::Idle);
        }
        squad.trail.clear();
        let (state, goal, velocity) = (agent.move_state, agent.goal, agent.requested_velocity);
        let Some(heir) = squad.members.first().map(|heir| &mut agents[heir.index()]) else {
            return Ok(());
        };
        (heir.membership, heir.requested_velocity) =
            (Some(Membership::new(membership.squad)), velocity);
        if matches!(state, MoveState::Idle | MoveState::Velocity) {
            return heir.drop_goal(state);
        }
        (heir.move_state, heir.goal) = (state, goal);
        heir.wait_for_route();
        Ok(())
    }

    pub(crate) fn forget_polygons(&mut self) {
        self.0.iter_mut().for_each(|squad| squad.trail.forget_polygons());
    }

    pub(crate) fn advance(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        worker: &mut Worker,
    ) -> Result<()> {
        let mut manned = self.0.iter_mut().filter(|squad| squad.members.len() > 1);
        manned.try_for_each(|squad| squad.advance(step, agents, worker))
    }
}

impl Membership {
    fn new(squad: u32) -> Self {
        Self { squad, pace: 1.0, slot_velocity: Vec2::ZERO, is_marching: false }
    }
}

impl Squad {
    fn advance(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        worker: &mut Worker,
    ) -> Result<()> {
        let (leader, followers) = (&agents[self.members[0].index()], self.members.len() - 1);
        let formation = &self.formation;
        let offsets = (0..followers).map(|follower| formation.offset(follower, followers));
        let extent = offsets.clone().map(Vec2::length).fold(0.0, f32::max);
        let file_gap = 2.5 * leader.params.radius;
        let (velocity, is_marching) = (leader.velocity, is_under_way(leader));
        self.heading = turned(self.heading, leader, extent, step.dt);
        if leader.state == AgentState::Walking {
            self.trail.extend(leader, self.heading, extent + followers as f32 * file_gap);
        }
        let (mut slowest, mut lag) = (leader.params.max_speed, 0.0_f32);
        for ((id, offset), rank) in self.members[1..].iter().zip(offsets).zip(1..) {
            let agent = &mut agents[id.index()];
            let (query, ground) = (worker.query(agent.params.mesh), step.ground(agent));
            let Some(mut spot) = self.trail.spot(offset, query, ground)? else { continue };
            if spot.squeeze > 0.1 * file_gap {
                let in_file = Vec2::new(0.0, -(rank as f32) * file_gap);
                let blend = (spot.squeeze / offset.length()).min(1.0);
                spot = self.trail.spot(offset.lerp(in_file, blend), query, ground)?.unwrap_or(spot);
            }
            agent.set_goal(spot.place, query, ground.filter)?;
            if let Some(member) = &mut agent.membership {
                let speed = if is_marching { velocity.dot(self.heading).max(0.0) } else { 0.0 };
                (member.slot_velocity, member.is_marching) = (spot.heading * speed, is_marching);
            }
            slowest = slowest.min(agent.params.max_speed);
            lag = lag.max(flat(spot.place.1 - agent.position).length());
        }
        let leader = &mut agents[self.members[0].index()];
        if let Some(member) = &mut leader.membership {
            let waiting = (1.1 - lag / (3.0 * file_gap)).clamp(WAITING_PACE, 1.0);
            member.pace = formation.pace * waiting * slowest / leader.params.max_speed.max(1e-6);
        }
        Ok(())
    }
}

fn is_under_way(leader: &CrowdAgent) -> bool {
    matches!(leader.move_state, MoveState::Moving | MoveState::WaitingForPath)
        || leader.velocity.length() > 0.1 * leader.params.max_speed && !leader.is_at_rest()
}

/// Wheels towards the leader's course, slowly enough for the outermost slot to be followed.
fn turned(heading: Vec2, leader: &CrowdAgent, extent: f32, dt: f32) -> Vec2 {
    let Some(course) = leader.desired.try_normalize() else { return heading };
    // The last few steps to the goal say nothing about the way that the group should face.
    if leader.has_goal() && leader.remaining() < 5.0 * leader.params.radius {
        return heading;
    }
    let most = dt * leader.params.max_speed / extent.max(2.0 * leader.params.radius);
    let (along, across) = (heading.dot(course), heading.perp_dot(course));
    if along > 0.0 && across.abs() <= most {
        return course;
    }
    (heading + heading.perp() * most.copysign(across)).normalize_or(course)
}
