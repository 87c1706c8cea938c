//! The halt: from the pattern and the ground round the leader to one fixed place for each follower.
//!
//! 1. A follower takes its slot, if the way there from the leader is all but straight and leads
//!    through no `bottleneck`. A column's slots lie on the trail; other shapes stand rigid.
//! 2. One whose slot is just off the ground takes the nearest point, if that is free.
//! 3. The rest `gather` on the nearest free ground.
//! 4. Where that is too cramped for them to pass each other, all gather, and closer if it helps.

use alloc::vec::Vec;

use landmark_common::Vec2;

use super::bottleneck::Bottlenecks;
use super::gather::Gathering;
use super::layout::Pattern;
use super::occupancy::{Cylinder, Occupancy};
use super::terrain::{Place, Survey, Terrain};
use super::trail::{Crumb, Trail};
use super::{FormationShape, Membership};
use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentId, CrowdAgent, MoveState, Result, Vec3};

/// The least and the most distance between two who gather, in radii.
const TIGHT: f32 = 2.4;
const LOOSE: f32 = 4.0;

/// Where one follower is to stand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Posting {
    pub id: AgentId,
    /// `None` if there is no room for it.
    pub place: Option<Place>,
    /// As in [`Membership`].
    pub party: Option<u32>,
}

/// Where the leader has halted.
pub(super) struct Site<'a> {
    pub pattern: &'a Pattern<'a>,
    pub trail: &'a Trail,
    /// Where the leader stopped, and where it has been pushed to since.
    pub anchor: &'a Crumb,
    pub leader_position: Vec2,
    pub bottlenecks: Bottlenecks,
    /// The distance between two who gather, if there is room.
    pub pitch: f32,
}

/// The ground at a slot, or near it.
#[derive(Debug, Clone, Copy)]
struct Fit {
    place: Place,
    /// The distance from the slot.
    error: f32,
}

/// Gives every follower its place as its target. Returns whether nobody has room to pass the leader.
pub(super) fn assign(
    members: &[AgentId],
    pattern: &Pattern<'_>,
    trail: &Trail,
    agents: &mut [CrowdAgent],
    survey: &mut Survey<'_>,
) -> Result<bool> {
    let (Some(anchor), [leader, followers @ ..]) = (trail.head(), members) else {
        return Ok(false);
    };
    agents[leader.index()].membership.iter_mut().for_each(Membership::stand_easy);
    let leader = &agents[leader.index()];
    let pitch = pattern.spacing.clamp(TIGHT * pattern.widest, LOOSE * pattern.widest);
    let bottlenecks = Bottlenecks::find(trail, &mut survey.terrain(leader), pitch)?;
    let site =
        Site { pattern, trail, anchor, leader_position: flat(leader.position), bottlenecks, pitch };
    for posting in site.postings(leader, followers, agents, survey)? {
        let agent = &mut agents[posting.id.index()];
        if let Some(member) = &mut agent.membership {
            member.stand_easy();
            member.party = posting.party;
        }
        if let Some(place) = posting.place {
            survey.send(agent, place)?;
        } else if agent.has_goal() {
            agent.signals |= Signals::UNREACHABLE;
            agent.drop_goal(MoveState::Idle)?;
        }
    }
    Ok(bottlenecks.front.is_some())
}

fn body_at(agent: &CrowdAgent, base: Vec3) -> Cylinder {
    Cylinder { base, radius: agent.params.radius, height: agent.params.height }
}

impl Site<'_> {
    /// The way to a slot may go round an obstacle of this size.
    pub(super) fn detour(&self) -> f32 {
        3.0 * self.pitch
    }

    fn is_column(&self) -> bool {
        *self.pattern.shape == FormationShape::Column
    }

    fn postings(
        &self,
        leader: &CrowdAgent,
        followers: &[AgentId],
        agents: &[CrowdAgent],
        survey: &mut Survey<'_>,
    ) -> Result<Vec<Posting>> {
        let leader_alone = || {
            let mut occupancy = Occupancy::new(self.pitch);
            occupancy.claim(body_at(leader, self.anchor.position), 0.0);
            occupancy
        };
        // In a passage for one, only a column comes up in the order of its slots.
        if self.bottlenecks.front.is_none() || self.is_column() {
            let shaped = self.keep_shape(followers, leader_alone(), agents, survey)?;
            if shaped.has_room() {
                return Ok(shaped.postings);
            }
        }
        let loose = self.gather(followers, self.pitch, leader_alone(), agents, survey)?;
        if loose.has_room() {
            return Ok(loose.postings);
        }
        let tight_pitch = TIGHT * self.pattern.widest;
        let tight = self.gather(followers, tight_pitch, leader_alone(), agents, survey)?;
        Ok(if tight.is_better_than(&loose) { tight } else { loose }.postings)
    }

    /// Slots for those whose slots fit, and a gathering of the others.
    fn keep_shape(
        &self,
        followers: &[AgentId],
        mut occupancy: Occupancy,
        agents: &[CrowdAgent],
        survey: &mut Survey<'_>,
    ) -> Result<Gathering> {
        let (mut in_slots, mut inexact, mut misfits) = (Vec::new(), Vec::new(), Vec::new());
        let mut take = |agent: &CrowdAgent, fit: Fit, gap: f32| {
            let is_free = occupancy.claim(body_at(agent, fit.place.point), gap);
            in_slots.extend(is_free.then_some(Posting {
                id: agent.id,
                place: Some(fit.place),
                party: None,
            }));
            is_free
        };
        for (id, offset) in followers.iter().zip(self.pattern.offsets()) {
            let agent = &agents[id.index()];
            let fit = self.slot(agent, offset, &mut survey.terrain(agent))?;
            if !fit
                .is_some_and(|fit| fit.error < 0.1 * agent.params.radius && take(agent, fit, 0.0))
            {
                inexact.push((agent, fit));
            }
        }
        // These come second, so that none takes the room of one whose slot fits exactly.
        for (agent, fit) in inexact {
            if !fit.is_some_and(|fit| take(agent, fit, (TIGHT - 2.0) * agent.params.radius)) {
                misfits.push(agent.id);
            }
        }
        let mut gathering = self.gather(&misfits, self.pitch, occupancy, agents, survey)?;
        gathering.postings.append(&mut in_slots);
        Ok(gathering)
    }

    fn slot(
        &self,
        follower: &CrowdAgent,
        offset: Vec2,
        terrain: &mut Terrain<'_>,
    ) -> Result<Option<Fit>> {
        let (anchor, heading) = (flat(self.anchor.position), self.anchor.heading);
        let (crumb, ideal) = match self.trail.point(offset.y) {
            Some(point) if self.is_column() => (point.crumb, point.position),
            _ => (self.anchor, anchor + heading.perp() * offset.x + heading * offset.y),
        };
        let is_cut_off = match self.is_column() {
            true => -offset.y > self.bottlenecks.open_length || self.is_ahead(follower, terrain)?,
            false => self
                .bottlenecks
                .rear
                .is_some_and(|gate| gate.is_crossed(anchor, ideal, self.detour())),
        };
        let Some(start) = terrain.locate(crumb).filter(|_| !is_cut_off) else { return Ok(None) };
        let place = terrain.walk(start, ideal, self.detour())?;
        let error = place.distance(ideal);
        Ok((error < 0.75 * self.pitch).then_some(Fit { place, error }))
    }
}
