//! What others can see of an agent: one cache line, fixed for the length of a step.

use landmark_common::Vec2;

use super::Ticket;
use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent};

/// How a body meets others. Those that come later give way less.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    /// The slot is vacant.
    #[default]
    Absent,
    /// It has no ground, or is on a link and not yet near its end.
    Aloft,
    /// It wants to stay where it is.
    Standing,
    Walking,
    /// It is about to leave a link, and clears its way.
    Landing,
    Pinned,
}

#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub desired: Vec2,
    /// The end of its route.
    pub end: Vec2,
    pub ticket: Ticket,
    pub y: f32,
    pub radius: f32,
    pub height: f32,
    pub generation: u32,
    pub squad: u32,
    pub priority: u8,
    pub stance: Stance,
    pub is_at_rest: bool,
    pub signals: Signals,
}

impl Body {
    pub(crate) const NO_SQUAD: u32 = u32::MAX;

    #[inline]
    pub(crate) fn of(agent: &CrowdAgent) -> Self {
        let stance = match agent.state {
            _ if !agent.is_present => return Self::default(),
            AgentState::OffMesh if agent.is_landing() => Stance::Landing,
            AgentState::Invalid | AgentState::OffMesh => Stance::Aloft,
            _ if agent.params.pinned => Stance::Pinned,
            _ if agent.desired == Vec2::ZERO => Stance::Standing,
            _ => Stance::Walking,
        };
        Self {
            position: flat(agent.position),
            velocity: agent.observed_velocity,
            desired: agent.desired,
            end: flat(agent.corridor.target()),
            ticket: agent.progress.ticket,
            y: agent.position.y,
            radius: agent.params.radius,
            height: agent.params.height,
            generation: agent.id.generation,
            squad: agent.membership.map_or(Self::NO_SQUAD, |membership| membership.squad),
            priority: agent.params.priority,
            stance,
            is_at_rest: agent.is_at_rest(),
            signals: agent.signals,
        }
    }

    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.stance >= Stance::Standing
    }

    #[inline]
    pub(crate) fn is_immovable(&self) -> bool {
        self.stance >= Stance::Landing
    }

    /// The space between the two rims, seen from above.
    #[inline]
    pub(crate) fn gap_to(&self, other: &Self) -> f32 {
        self.position.distance(other.position) - self.radius - other.radius
    }

    #[inline]
    pub(crate) fn shares_storey_with(&self, other: &Self) -> bool {
        let rise = other.y - self.y;
        (rise < self.height) & (-rise < other.height)
    }
}
