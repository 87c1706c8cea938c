//! What others can see of an agent: one cache line, fixed for the length of a step.

use landmark_common::Vec2;

use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent};

/// How a body meets others. Those that come later give way less.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    /// The slot is vacant.
    #[default]
    Absent,
    /// It is on a link, or has no ground.
    Aloft,
    /// It wants to stay where it is.
    Standing,
    Walking,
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
    pub y: f32,
    pub radius: f32,
    pub height: f32,
    pub sight: f32,
    /// Seconds without headway.
    pub stalled: f32,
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
            AgentState::Invalid | AgentState::OffMesh => Stance::Aloft,
            _ if agent.params.pinned => Stance::Pinned,
            _ if agent.desired == Vec2::ZERO => Stance::Standing,
            _ => Stance::Walking,
        };
        Self {
            position: flat(agent.position),
            velocity: agent.velocity,
            desired: agent.desired,
            end: flat(agent.corridor.target()),
            y: agent.position.y,
            radius: agent.params.radius,
            height: agent.params.height,
            sight: agent.params.sight(),
            stalled: agent.headway.stalled,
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
}
