//! What others can see of an agent: one cache line, fixed for the length of a step.

use landmark_common::Vec2;

use super::Ticket;
use crate::flat::{flat, raised};
use crate::{AgentState, CrowdAgent, Target, Vec3};

/// How a body meets others. Those that come later give way less.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    /// The slot is vacant.
    #[default]
    Absent,
    /// It takes long steps, and passes through everybody.
    Far,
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
    /// The end of its route, or the start of the link that it waits for.
    pub end: Vec2,
    pub ticket: Ticket,
    pub y: f32,
    pub radius: f32,
    pub height: f32,
    pub generation: u32,
    /// How far the end of its route is above it, in eighths of its height.
    end_rise: i16,
    /// The low bits of its formation's number. A chance match only makes two strangers less shy.
    pub squad: u16,
    pub priority: u8,
    pub stance: Stance,
    pub is_at_rest: bool,
    waits_for_link: bool,
}

/// What can be seen of a [`Target`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sighting {
    pub position: Vec3,
    pub velocity: Vec2,
    pub radius: f32,
    pub is_aloft: bool,
}

impl Sighting {
    /// `None` for an agent that has been removed.
    pub(crate) fn of(target: Target, bodies: &[Body]) -> Option<Self> {
        match target {
            Target::Point(position) => {
                Some(Self { position, velocity: Vec2::ZERO, radius: 0.0, is_aloft: false })
            }
            Target::Agent(id) => {
                let is_it = |body: &&Body| {
                    body.stance != Stance::Absent && body.generation == id.generation
                };
                bodies.get(id.index()).filter(is_it).map(Self::of_body)
            }
        }
    }

    pub(crate) fn of_agent(agent: &CrowdAgent) -> Self {
        Self::of_body(&Body::of(agent))
    }

    fn of_body(body: &Body) -> Self {
        Self {
            position: raised(body.position, body.y),
            velocity: body.velocity,
            radius: body.radius,
            is_aloft: body.stance == Stance::Aloft,
        }
    }
}

impl Body {
    const NO_SQUAD: u16 = u16::MAX;

    #[inline(always)]
    pub(crate) fn of(agent: &CrowdAgent) -> Self {
        let stance = match agent.state {
            _ if !agent.is_present => return Self::default(),
            AgentState::Walking if agent.params.far && agent.far_clock.is_some() => Stance::Far,
            AgentState::OffMesh if agent.is_landing() => Stance::Landing,
            AgentState::Invalid | AgentState::OffMesh | AgentState::Airborne => Stance::Aloft,
            _ if agent.params.pinned => Stance::Pinned,
            _ if agent.desired == Vec2::ZERO => Stance::Standing,
            _ => Stance::Walking,
        };
        // One who was pushed off its goal must not push back.
        let makes_way =
            agent.priority_waived > 0.0 || (agent.goal.has_arrived && stance == Stance::Walking);
        let link_start = agent.link_turn.filter(|turn| turn.is_waiting()).map(|turn| turn.start);
        Self {
            position: flat(agent.position),
            velocity: agent.observed_velocity,
            desired: agent.desired,
            end: flat(link_start.unwrap_or(agent.corridor.target())),
            ticket: agent.progress.ticket,
            y: agent.position.y,
            radius: agent.params.radius,
            height: agent.params.height,
            generation: agent.id.generation,
            end_rise: if agent.is_at_rest() {
                (8.0 * (agent.corridor.target().y - agent.position.y) / agent.params.height) as i16
            } else {
                0
            },
            squad: agent.membership.map_or(Self::NO_SQUAD, |membership| membership.squad as u16),
            priority: if makes_way { 0 } else { agent.params.priority },
            stance,
            is_at_rest: agent.is_at_rest(),
            waits_for_link: link_start.is_some(),
        }
    }

    /// Whether it queues for a link that starts within `range` of `start`.
    pub(super) fn waits_for_link_at(&self, start: Vec3, range: f32) -> bool {
        self.waits_for_link && self.end.distance(flat(start)) < range
    }

    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.stance >= Stance::Standing
    }

    #[inline]
    pub(crate) fn is_immovable(&self) -> bool {
        self.stance >= Stance::Landing
    }

    #[inline]
    pub(crate) fn marches_with(&self, other: &Self) -> bool {
        self.squad != Self::NO_SQUAD && self.squad == other.squad
    }

    /// Whether it rests on its way to within `range` of `place`, on that storey.
    pub(crate) fn rests_for(&self, place: Vec3, range: f32) -> bool {
        let end_y = self.y + f32::from(self.end_rise) * self.height / 8.0;
        self.is_at_rest
            && self.end.distance(flat(place)) < range
            && (end_y - place.y).abs() < 0.75 * self.height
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
