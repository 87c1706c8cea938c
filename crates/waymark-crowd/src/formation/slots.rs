//! The march: from the leader's trail to a moving target for each follower, and the leader's pace.
//!
//! A slot lies to one side of a point on the trail. Where a wall pushes it in, it also falls back
//! along the trail towards its rank in single file, so that the group fits through a door.

use landmark_common::Vec2;
use waymark::PolyRef;

use super::bottleneck::Gate;
use super::layout::Pattern;
use super::squads::Roster;
use super::terrain::{Place, Survey, Terrain};
use super::trail::Trail;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent, Result};

/// The least part of its pace that a leader keeps while it waits for stragglers.
const WAITING_PACE: f32 = 0.35;

/// A follower that is cut off from its slot plans again once that has moved by this many radii.
const RETRY_RADII: f32 = 4.0;

/// Where a slot is now.
#[derive(Debug, Clone, Copy)]
struct Slot {
    place: Place,
    /// How far along the trail it is behind the leader.
    behind: f32,
    /// The way that the trail runs there.
    course: Vec2,
    /// By how much a wall kept it from where it should be.
    squeeze: f32,
}

/// The leader, as the slots need to know it.
#[derive(Debug, Clone, Copy)]
struct Lead {
    position: Vec2,
    velocity: Vec2,
    /// The way that it is going, if nobody has room to pass it.
    passage: Option<Vec2>,
}

impl Lead {
    fn of(leader: &CrowdAgent, file_gap: f32, survey: &mut Survey<'_>) -> Result<Self> {
        let mut passage = None;
        if let Some(course) = leader.desired.try_normalize()
            && leader.state == AgentState::Walking
        {
            let gate = Gate::across(
                &mut survey.terrain(leader),
                Place::of(leader),
                course,
                2.0 * file_gap,
            )?;
            passage = (gate.width < file_gap).then_some(course);
        }
        Ok(Self { position: flat(leader.position), velocity: leader.velocity, passage })
    }
}

/// Moves every follower's target on, and sets the leader's pace.
pub(super) fn advance(
    roster: &Roster,
    pattern: &Pattern<'_>,
    trail: &Trail,
    agents: &mut [CrowdAgent],
    survey: &mut Survey<'_>,
) -> Result<()> {
    let [leader_id, followers @ ..] = roster.members() else { return Ok(()) };
    let leader = &agents[leader_id.index()];
    let lead = Lead::of(leader, pattern.file_gap, survey)?;
    let (mut slowest, mut lag) = (leader.params.max_speed, 0.0_f32);
    for ((id, offset), rank) in followers.iter().zip(pattern.offsets()).zip(1_u32..) {
        let agent = &mut agents[id.index()];
        let file = File { rank, gap: pattern.file_gap, lead };
        let slot = file.slot(agent, offset, trail, &mut survey.terrain(agent))?;
        let Some(slot) = slot else { return Ok(()) };
        let mut slot_velocity = Vec2::ZERO;
        if agent.falls_short() || slot.place.poly.is_null() {
            // It would search in vain at every step, and the leader would wait for it in vain.
            let retry = RETRY_RADII * agent.params.radius;
            if agent.goal_point().is_none_or(|target| target.distance(slot.place.point) > retry) {
                survey.send(agent, slot.place)?;
            }
        } else if slot.is_yet_to_pass(agent, lead.position) {
            survey.send(agent, Place::of(agent))?;
        } else {
            survey.send(agent, slot.place)?;
            lag = lag.max(slot.place.distance(flat(agent.position)));
            slot_velocity = match slot.behind > 0.0 {
                true => slot.course * lead.velocity.length(),
                false => lead.velocity,
            };
        }
        if let Some(member) = &mut agent.membership {
            (member.slot_velocity, member.is_marching) = (slot_velocity, true);
        }
        slowest = slowest.min(agent.params.max_speed);
    }
    let leader = &mut agents[leader_id.index()];
    if let Some(member) = &mut leader.membership {
        member.is_leading = true;
        let waiting = (1.1 - lag / (3.0 * pattern.file_gap)).clamp(WAITING_PACE, 1.0);
        member.pace = roster.layout.pace * waiting * (slowest / leader.params.max_speed.max(1e-6));
    }
    Ok(())
}

/// A follower's turn in single file.
struct File {
    rank: u32,
    gap: f32,
    lead: Lead,
}

impl File {
    /// The slot at `offset`, or as far from there towards single file as the walls require.
    fn slot(
        &self,
        follower: &CrowdAgent,
        mut offset: Vec2,
        trail: &Trail,
        terrain: &mut Terrain<'_>,
    ) -> Result<Option<Slot>> {
        let in_file = Vec2::new(0.0, -(self.rank as f32) * self.gap);
        // In a passage each keeps to its own end of the leader. One who pushed to get past would
        // move the leader, and so its own slot, for ever.
        if let Some(course) = self.lead.passage {
            let from_leader = flat(follower.position) - self.lead.position;
            let ahead = from_leader.dot(course);
            if ahead > 0.0
                && from_leader.perp_dot(course).abs() < self.gap
                && let Some(start) = trail.head().and_then(|head| terrain.locate(head))
            {
                let place =
                    terrain.cast(start, self.lead.position + course * ahead.max(self.gap))?;
                if place.distance(flat(follower.position)) < 2.0 * self.gap {
                    return Ok(Some(Slot { place, behind: -ahead, course, squeeze: 0.0 }));
                }
            }
            if offset.y > -self.gap {
                offset = in_file;
            }
        }
        let slot = Slot::at(offset, trail, terrain)?;
        let Some(squeezed) = slot.filter(|slot| slot.squeeze > 0.1 * self.gap) else {
            return Ok(slot);
        };
        let blend = (squeezed.squeeze / offset.length()).min(1.0);
        Slot::at(offset.lerp(in_file, blend), trail, terrain)
    }
}

impl Slot {
    /// The slot `offset.x` to the right of the trail and `offset.y` ahead of the leader.
    fn at(offset: Vec2, trail: &Trail, terrain: &mut Terrain<'_>) -> Result<Option<Self>> {
        let Some(point) = trail.point(offset.y) else { return Ok(None) };
        let ideal = point.position + point.heading.perp() * offset.x;
        let place = match terrain.locate(point.crumb) {
            Some(start) => terrain.cast(start, ideal)?,
            None => Place { poly: PolyRef::NULL, point: point.crumb.position },
        };
        let squeeze = place.distance(ideal);
        Ok(Some(Self { place, behind: -offset.y, course: point.course, squeeze }))
    }

    /// Whether the follower is well ahead of its slot. It then waits, for if it walked back it
    /// would meet the others head on.
    fn is_yet_to_pass(&self, follower: &CrowdAgent, leader_position: Vec2) -> bool {
        let (here, margin) = (flat(follower.position), 2.0 * follower.params.radius);
        follower.state == AgentState::Walking
            && (here - flat(self.place.point)).dot(self.course) > margin
            && here.distance(leader_position) < self.behind - margin
    }
}
