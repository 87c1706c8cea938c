//! Followers who gather swap places rather than push past each other.
//!
//! Two neighbours swap if that lowers the sum of the squares of their ways. One who walks into one
//! who stands thus takes its place, and the other moves on, as passengers move down a bus.

use alloc::vec::Vec;

use landmark_common::Vec2;

use super::terrain::{Place, Survey};
use crate::flat::flat;
use crate::{AgentId, AgentState, CrowdAgent, MoveState, ProximityGrid, Result};

/// Two may swap when they are this many radii apart.
const RANGE: f32 = 3.5;

/// A way counts as straight ahead, and as no longer than this many radii.
const HORIZON: f32 = 10.0;

/// A follower that may swap.
#[derive(Debug, Clone, Copy)]
struct Trader {
    id: AgentId,
    party: u32,
    position: Vec2,
    /// From there to its place, up to the horizon.
    way: Vec2,
    range: f32,
    is_near_place: bool,
    has_swapped: bool,
}

/// Memory that each call fills afresh.
#[derive(Debug, Clone, Default)]
pub(super) struct Market {
    traders: Vec<Trader>,
    grid: ProximityGrid,
}

impl Market {
    /// Returns whether anybody who may swap is still on the way.
    pub(super) fn trade(
        &mut self,
        members: &[AgentId],
        agents: &mut [CrowdAgent],
        survey: &mut Survey<'_>,
    ) -> Result<bool> {
        let Self { traders, grid } = self;
        let members = members.iter().map(|member| &agents[member.index()]);
        let mut gatherers = members.clone().filter(|agent| party_of(agent).is_some());
        if gatherers.all(has_settled) {
            return Ok(false);
        }
        traders.clear();
        traders.extend(members.filter_map(Trader::of));
        let range = traders.iter().map(|trader| trader.range).fold(1e-4, f32::max);
        (0..).zip(traders.iter()).for_each(|(index, trader)| grid.stage(index, trader.position));
        grid.sort(1.0 / range);
        for first in 0..traders.len() {
            let (trader, mut best) = (traders[first], None);
            if trader.has_swapped || trader.way == Vec2::ZERO {
                continue;
            }
            grid.visit(trader.position, trader.range, |second, _| {
                let gain = trader.gain(&traders[second as usize]);
                if gain > best.map_or(0.0, |(most, _)| most) {
                    best = Some((gain, second as usize));
                }
            });
            if let Some((_, second)) = best
                && swap([trader.id, traders[second].id], agents, survey)?
            {
                (traders[first].has_swapped, traders[second].has_swapped) = (true, true);
            }
        }
        Ok(true)
    }
}

/// Whether a follower has gone as far as it will.
pub(super) fn has_settled(follower: &CrowdAgent) -> bool {
    follower.is_at_rest() || !follower.has_goal() || follower.params.pinned || !follower.is_active()
}

fn party_of(agent: &CrowdAgent) -> Option<u32> {
    agent.membership?.party
}

impl Trader {
    fn of(agent: &CrowdAgent) -> Option<Self> {
        let horizon = HORIZON * agent.params.radius;
        let length = match agent.move_state {
            _ if agent.state != AgentState::Walking || agent.params.pinned => return None,
            MoveState::Moving if !agent.falls_short() => agent.remaining().min(horizon),
            MoveState::Arrived => 0.0,
            _ => return None,
        };
        Some(Self {
            id: agent.id,
            party: party_of(agent)?,
            position: flat(agent.position),
            way: agent.desired.normalize_or_zero() * length,
            range: RANGE * agent.params.radius,
            is_near_place: length < horizon,
            has_swapped: false,
        })
    }

    /// Above zero if a swap is worth it. Two who both have far to go would only be guessing.
    fn gain(&self, other: &Self) -> f32 {
        if other.has_swapped
            || other.party != self.party
            || !(self.is_near_place || other.is_near_place)
        {
            return 0.0;
        }
        let apart = other.position - self.position;
        // Half of what the sum of squares falls by is `(way - other.way - apart) · apart`. The rest
        // is a margin, so that the two do not swap back.
        (self.way - other.way - 1.25 * apart).dot(apart)
    }
}

/// Returns false if a wall or a floor is between the two.
fn swap(ids: [AgentId; 2], agents: &mut [CrowdAgent], survey: &mut Survey<'_>) -> Result<bool> {
    let Ok([first, second]) = agents.get_disjoint_mut(ids.map(AgentId::index)) else {
        return Ok(false);
    };
    let (Some(first_place), Some(second_place)) = (Place::goal_of(first), Place::goal_of(second))
    else {
        return Ok(false);
    };
    let seen = survey.terrain(first).cast(Place::of(first), flat(second.position))?;
    if seen.point.distance(second.position) > first.params.radius {
        return Ok(false);
    }
    for (agent, place) in [(first, second_place), (second, first_place)] {
        // Moving on is no new order, so it earns no second event.
        let has_arrived = agent.goal.has_arrived;
        survey.send(agent, place)?;
        agent.goal.has_arrived = has_arrived;
    }
    Ok(true)
}
