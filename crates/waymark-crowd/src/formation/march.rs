//! One squad's step: the leader's motion goes in, and the followers' targets come out.
//!
//! A squad is on the march, when `slots` moves every target at every step, or halted, when `places`
//! has set them once and a step only looks at the leader. A push does not end a halt, since the
//! followers jostle their leader as they form up.

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};

use super::layout::Pattern;
use super::restore::require;
use super::squads::Roster;
use super::terrain::Survey;
use super::trade::{Market, has_settled};
use super::trail::{LONGEST_PUSH, Trail};
use super::{places, slots};
use crate::{AgentId, AgentState, CrowdAgent, MoveState, Result, Vec3, check};

/// A leader without a route has halted once it has stood for this many seconds. One that a game
/// moves may stand for a frame or two in mid-stride.
const HALT_DELAY: f32 = 0.25;

/// Halted squads look at a changed mesh within this many steps, a share of them at each.
const REVIEW_PERIOD: u64 = 32;

/// The working state of one squad.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct March {
    /// The way that the formation faces; none until the leader first walks.
    heading: Option<Vec2>,
    /// During a halt its head stays where the leader stopped.
    trail: Trail,
    /// The seconds for which the leader has stood.
    standing_time: f32,
    halt: Option<Halt>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Halt {
    /// The end of the leader's route. Another one means new orders.
    route_end: Vec3,
    /// The revision of the ground on which the followers got their places, if those still hold.
    placed_at: Option<u64>,
    /// Whether some who gather are still on their way.
    is_gathering: bool,
    /// Whether nobody has room to pass the leader.
    is_in_passage: bool,
}

impl March {
    pub(super) fn forget_places(&mut self) {
        if let Some(halt) = &mut self.halt {
            halt.placed_at = None;
        }
    }

    pub(super) fn forget_trail(&mut self) {
        self.trail.clear();
        (self.halt, self.standing_time) = (None, 0.0);
    }

    /// The roster has a leader and at least one follower.
    pub(super) fn advance(
        &mut self,
        roster: &Roster,
        agents: &mut [CrowdAgent],
        survey: &mut Survey<'_>,
        market: &mut Market,
    ) -> Result<()> {
        let members = roster.members();
        let fit = |agents: &[CrowdAgent]| {
            roster.layout.fit(members.iter().map(|member| &agents[member.index()]))
        };
        let leader = &agents[members[0].index()];
        if self.has_set_out(leader, &members[1..], agents) {
            self.halt = None;
        }
        if self.halt.is_none() {
            let pattern = fit(agents);
            self.follow(leader, &pattern, survey)?;
            if self.halt.is_none() {
                return slots::advance(roster, &pattern, &self.trail, agents, survey);
            }
        }
        let Some(halt) = &mut self.halt else { return Ok(()) };
        let turn = survey.step.number.wrapping_add(leader.id.index.into());
        let is_due = halt.placed_at.is_none_or(|revision| {
            // In a passage, one who has been pushed past the leader needs a place on that side.
            let may_be_wrong =
                revision != survey.revision || (halt.is_in_passage && halt.is_gathering);
            may_be_wrong && turn.is_multiple_of(REVIEW_PERIOD)
        });
        if is_due && leader.state == AgentState::Walking {
            (halt.placed_at, halt.is_gathering) = (Some(survey.revision), true);
            halt.is_in_passage =
                places::assign(members, &fit(agents), &self.trail, agents, survey)?;
        } else if halt.is_gathering && halt.placed_at.is_some() {
            halt.is_gathering = market.trade(members, agents, survey)?;
        }
        Ok(())
    }

    /// Whether a halt is over.
    fn has_set_out(
        &self,
        leader: &CrowdAgent,
        followers: &[AgentId],
        agents: &[CrowdAgent],
    ) -> bool {
        let (Some(halt), Some(head)) = (&self.halt, self.trail.head()) else { return false };
        let radius = leader.params.radius;
        if follows_route(leader) {
            // A changed mesh may take its route away for a while, only to give it the same again.
            return leader.move_state != MoveState::WaitingForPath
                && leader.corridor.target().distance(halt.route_end) > 0.1 * radius;
        }
        // An idle leader does not walk back after a push. To move the places while followers are
        // still coming up would only start more pushing.
        let shift = leader.position.distance(head.position);
        let mut followers = followers.iter().map(|id| &agents[id.index()]);
        is_driven(leader)
            || shift > LONGEST_PUSH * radius
            || (shift > radius && followers.all(has_settled))
    }

    /// Turns with the leader, lays its trail, and halts when it does.
    fn follow(
        &mut self,
        leader: &CrowdAgent,
        pattern: &Pattern<'_>,
        survey: &mut Survey<'_>,
    ) -> Result<()> {
        let (mut depth, mut swing) = (pattern.followers as f32 * pattern.file_gap, 0.0_f32);
        for offset in pattern.offsets() {
            depth = depth.max(-offset.y);
            // What is behind the leader follows the trail, and does not swing out in a turn.
            swing = swing.max(offset.with_y(offset.y.max(0.0)).length());
        }
        let dt = survey.step.dt;
        self.wheel(leader, swing, dt);
        if leader.state != AgentState::Walking {
            return Ok(());
        }
        // The trail reaches a little further back than the slots, to show a door just behind them.
        let length = depth + 2.0 * pattern.spacing;
        self.trail.extend(leader, self.heading.unwrap_or(Vec2::Y), length, survey)?;
        let is_moving =
            is_driven(leader) || leader.velocity.length() > 0.1 * leader.params.max_speed;
        self.standing_time = if is_moving { 0.0 } else { HALT_DELAY.min(self.standing_time + dt) };
        let has_halted = match follows_route(leader) {
            true => leader.is_at_rest(),
            false => self.standing_time >= HALT_DELAY,
        };
        if has_halted {
            self.trail.cut_at_landing();
            self.halt = Some(Halt { route_end: leader.corridor.target(), ..Halt::default() });
        }
        Ok(())
    }

    /// Turns towards the leader's course, slowly enough for a slot `swing` away to be followed.
    fn wheel(&mut self, leader: &CrowdAgent, swing: f32, dt: f32) {
        let Some(course) = leader.desired.try_normalize().filter(|unit| unit.is_normalized())
        else {
            return;
        };
        // The last few steps to the goal say nothing about the way that the group should face.
        if follows_route(leader) && leader.remaining() < 5.0 * leader.params.radius {
            return;
        }
        let Some(heading) = self.heading else {
            self.heading = Some(course);
            return self.trail.clear();
        };
        let most = dt * leader.params.max_speed / swing.max(2.0 * leader.params.radius);
        let (along, across) = (heading.dot(course), heading.perp_dot(course));
        let turned = (heading + heading.perp() * most.copysign(across)).normalize_or(course);
        self.heading = Some(if along > 0.0 && across.abs() <= most { course } else { turned });
    }

    pub(super) fn validate(&self) -> Result<()> {
        require(
            self.heading.is_none_or(Vec2::is_normalized),
            "have a heading that is no direction",
        )?;
        check::non_negative("standing_time", self.standing_time)?;
        if let Some(halt) = self.halt {
            check::position("route_end", halt.route_end)?;
            require(self.trail.head().is_some(), "have halted nowhere")?;
        }
        self.trail.validate()
    }
}

/// The orders of a pinned agent wait.
fn follows_route(leader: &CrowdAgent) -> bool {
    leader.has_goal() && !leader.params.pinned
}

/// Whether a velocity, a behaviour or the game is moving it, rather than a route or a push.
fn is_driven(leader: &CrowdAgent) -> bool {
    !follows_route(leader)
        && leader.velocity.dot(leader.desired) > 0.1 * leader.desired.length_squared()
}
