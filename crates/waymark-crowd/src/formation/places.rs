//! The halt: from the pattern and the ground round the leader to one fixed place for each follower.
//!
//! 1. A follower takes its slot, if the way there from the leader is all but straight and leads
//!    through no `bottleneck`. A column's slots lie on the trail; other shapes stand rigid.
//! 2. One whose slot is just off the ground takes the nearest point, if that is free.
//! 3. The rest gather on the nearest free ground that a `flood` finds.
//!
//! Where the followers are has no say, so the same ground gives the same places again.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::sqrt;
use waymark::PolyRef;

use super::bottleneck::Bottlenecks;
use super::flood::{Flood, Lattice, Reached, Tolls};
use super::layout::Pattern;
use super::occupancy::{Cylinder, Occupancy};
use super::terrain::{Place, Survey, Terrain};
use super::trail::{Crumb, Trail};
use super::{FormationShape, Membership};
use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentId, CrowdAgent, MoveState, Result, Vec3};

/// The least and the most distance between two who gather, in radii.
const TIGHT: f32 = 2.3;
const LOOSE: f32 = 4.0;

/// The way to a slot may go round an obstacle of this many times that distance.
const DETOUR: f32 = 3.0;

/// A flood gives up after this many cells for each member. On open ground it needs four.
const CELLS_PER_MEMBER: usize = 64;

/// Gives every follower its place as its target.
pub(super) fn assign(
    members: &[AgentId],
    pattern: &Pattern<'_>,
    trail: &Trail,
    agents: &mut [CrowdAgent],
    survey: &mut Survey<'_>,
) -> Result<()> {
    let (Some(anchor), [leader, followers @ ..]) = (trail.head(), members) else { return Ok(()) };
    for member in members {
        agents[member.index()].membership.iter_mut().for_each(Membership::stand_easy);
    }
    let leader = &agents[leader.index()];
    let pitch = pattern.spacing.clamp(TIGHT * pattern.widest, LOOSE * pattern.widest);
    let bottlenecks = Bottlenecks::find(trail, &mut survey.terrain(leader), pitch)?;
    let site = Site { pattern, trail, anchor, bottlenecks, pitch };
    let mut occupancy = Occupancy::new(pitch);
    occupancy.claim(body_at(leader, anchor.position), 0.0);

    let mut misfits = Vec::new();
    for (&id, offset) in followers.iter().zip(pattern.offsets()) {
        let agent = &mut agents[id.index()];
        match site.slot(offset, &mut survey.terrain(agent))? {
            Some(Fit { place, error })
                if error < 0.1 * agent.params.radius
                    && occupancy.claim(body_at(agent, place.point), 0.0) =>
            {
                survey.send(agent, place)?;
            }
            fit => misfits.push((id, fit)),
        }
    }

    // Those of one mesh and one filter can share a flood.
    let mut parties = BTreeMap::<_, Vec<AgentId>>::new();
    for (id, fit) in misfits {
        let agent = &mut agents[id.index()];
        let gap = (TIGHT - 2.0) * agent.params.radius;
        match fit.filter(|fit| occupancy.claim(body_at(agent, fit.place.point), gap)) {
            Some(fit) => survey.send(agent, fit.place)?,
            None => parties.entry((agent.params.mesh, agent.params.filter)).or_default().push(id),
        }
    }
    parties.values().try_for_each(|party| site.gather(party, &mut occupancy, agents, survey))
}

fn body_at(agent: &CrowdAgent, base: Vec3) -> Cylinder {
    Cylinder { base, radius: agent.params.radius, height: agent.params.height }
}

/// The ground at a slot, or near it.
#[derive(Debug, Clone, Copy)]
struct Fit {
    place: Place,
    /// The distance from the slot.
    error: f32,
}

/// Where the leader has halted.
struct Site<'a> {
    pattern: &'a Pattern<'a>,
    trail: &'a Trail,
    anchor: &'a Crumb,
    bottlenecks: Bottlenecks,
    /// The distance between two who gather, if there is room.
    pitch: f32,
}

/// The places that one flood has found.
struct Gathering {
    places: Vec<Reached>,
    /// With those places in it.
    occupancy: Occupancy,
}

impl Site<'_> {
    fn slot(&self, offset: Vec2, terrain: &mut Terrain<'_>) -> Result<Option<Fit>> {
        let (anchor, heading) = (flat(self.anchor.position), self.anchor.heading);
        let is_on_trail = *self.pattern.shape == FormationShape::Column;
        let (crumb, ideal) = match self.trail.point(offset.y) {
            Some(point) if is_on_trail => (point.crumb, point.position),
            _ => (self.anchor, anchor + heading.perp() * offset.x + heading * offset.y),
        };
        let detour = DETOUR * self.pitch;
        let is_cut_off = match is_on_trail {
            true => -offset.y > self.bottlenecks.open_length,
            false => self.bottlenecks.gates().any(|gate| gate.is_crossed(anchor, ideal, detour)),
        };
        let Some(start) = terrain.locate(crumb).filter(|_| !is_cut_off) else { return Ok(None) };
        let place = terrain.walk(start, ideal, detour)?;
        let error = place.distance(ideal);
        Ok((error < 0.75 * self.pitch).then_some(Fit { place, error }))
    }

    /// Finds places for followers who share a mesh and a filter, and sends them there.
    fn gather(
        &self,
        party: &[AgentId],
        occupancy: &mut Occupancy,
        agents: &mut [CrowdAgent],
        survey: &mut Survey<'_>,
    ) -> Result<()> {
        let terrain = &mut survey.terrain(&agents[party[0].index()]);
        let Some(start) = terrain.locate(self.anchor) else {
            let nowhere = Place { poly: PolyRef::NULL, point: self.anchor.position };
            return party.iter().try_for_each(|id| survey.send(&mut agents[id.index()], nowhere));
        };
        // Every place takes the largest of the party, so that anybody can have any.
        let mut body = Cylinder { base: start.point, radius: 0.0, height: 0.0 };
        for params in party.iter().map(|id| &agents[id.index()].params) {
            (body.radius, body.height) = (body.radius.max(params.radius), body.height.max(params.height));
        }
        let count = party.len();
        let all_fit = |found: &Gathering| {
            found.places.len() == count && found.places.iter().all(|place| !place.is_beyond_gate)
        };
        let mut found = self.flood(start, body, count, self.pitch, occupancy, terrain)?;
        if !all_fit(&found) {
            let pitch = TIGHT * self.pattern.widest;
            let tight = self.flood(start, body, count, pitch, occupancy, terrain)?;
            if all_fit(&tight) || tight.places.len() > found.places.len() {
                found = tight;
            }
        }
        *occupancy = found.occupancy;
        self.sort_deepest_first(&mut found.places);
        for (rank, id) in party.iter().enumerate() {
            let agent = &mut agents[id.index()];
            if let Some(reached) = found.places.get(rank) {
                survey.send(agent, reached.place)?;
            } else if agent.has_goal() {
                agent.signals |= Signals::UNREACHABLE;
                agent.drop_goal(MoveState::Idle)?;
            }
        }
        Ok(())
    }

    /// Up to `count` free places for `body`, where the widest members would stand `pitch` apart.
    fn flood(
        &self,
        start: Place,
        body: Cylinder,
        count: usize,
        pitch: f32,
        occupancy: &Occupancy,
        terrain: &mut Terrain<'_>,
    ) -> Result<Gathering> {
        let (origin, heading) = (flat(self.anchor.position), self.anchor.heading);
        let lattice = Lattice { origin, heading, cell_size: 0.5 * pitch, storey_height: body.height };
        let members = self.pattern.followers + 1;
        // A single file is better than passing the leader, and a wide throng than a split group.
        let tolls =
            Tolls { front: 4.0 * pitch * members as f32, rear: 4.0 * pitch * sqrt(members as f32) };
        let mut flood = Flood::new(start, lattice, &self.bottlenecks, tolls);
        // Rounding must not rule out the lattice point that is exactly a pitch away.
        let gap = 0.95 * pitch - 2.0 * self.pattern.widest;
        let mut found = Gathering { places: Vec::new(), occupancy: occupancy.clone() };
        for _ in 0..CELLS_PER_MEMBER * members {
            let Some(reached) = flood.next(terrain)? else { break };
            if found.occupancy.claim(Cylinder { base: reached.place.point, ..body }, gap) {
                found.places.push(reached);
            }
            if found.places.len() == count {
                break;
            }
        }
        Ok(found)
    }

    /// Followers come up in the order of their ranks. If the first go furthest in, nobody has to
    /// push through those who already stand.
    fn sort_deepest_first(&self, places: &mut [Reached]) {
        let far_behind = self.trail.point(-(self.pattern.followers as f32) * self.pattern.file_gap);
        let entrance = match self.bottlenecks.rear {
            Some(gate) => gate.center,
            None => far_behind.map_or(flat(self.anchor.position), |point| point.position),
        };
        let is_dead_end = self.bottlenecks.front.is_some();
        let depth = |reached: &Reached| match is_dead_end || reached.is_beyond_gate {
            true => -reached.cost,
            false => reached.place.distance(entrance),
        };
        places.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    }
}
