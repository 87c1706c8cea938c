//! From the followers whose slots do not fit to places for them on the nearest free ground.
//!
//! Those of one mesh, one filter and the same keys are a party. They share a `flood`, and each of its places has
//! room for the largest of them, so that they can `trade`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark_common::math::sqrt;
use waymark::{Keys, PolyRef};

use super::flood::{Flood, Lattice, Reached, Tolls};
use super::occupancy::{Cylinder, Occupancy};
use super::places::{Posting, Site};
use super::terrain::{Place, Survey, Terrain};
use crate::flat::flat;
use crate::{AgentId, CrowdAgent, FilterId, MeshId, ProximityGrid, Result};

/// A flood gives up after this many cells for each member. On open ground it needs four.
const CELLS_PER_MEMBER: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartyKey<'a> {
    mesh: MeshId,
    filter: FilterId,
    keys: &'a Keys,
    /// Those who are ahead of a leader whom nobody can pass have to stay ahead.
    is_ahead: bool,
}

/// Places for all who gather.
#[derive(Debug, Default)]
pub(super) struct Gathering {
    pub postings: Vec<Posting>,
    /// How many have no place at all.
    pub left_out: usize,
    /// How many have one beyond a gate.
    pub beyond_gate: usize,
}

impl Gathering {
    pub(super) fn has_room(&self) -> bool {
        self.left_out + self.beyond_gate == 0
    }

    pub(super) fn is_better_than(&self, other: &Self) -> bool {
        (self.left_out, self.beyond_gate) < (other.left_out, other.beyond_gate)
    }
}

impl Site<'_> {
    /// The widest members would stand `pitch` apart, and others leave the same gap.
    pub(super) fn gather(
        &self,
        followers: &[AgentId],
        pitch: f32,
        mut occupancy: Occupancy,
        agents: &[CrowdAgent],
        survey: &mut Survey<'_>,
    ) -> Result<Gathering> {
        let mut parties = BTreeMap::<PartyKey<'_>, Vec<&CrowdAgent>>::new();
        for agent in followers.iter().map(|id| &agents[id.index()]) {
            let is_ahead = self.is_ahead(agent, &mut survey.terrain(agent))?;
            let key = PartyKey {
                mesh: agent.params.mesh,
                filter: agent.params.filter,
                keys: &agent.keys,
                is_ahead,
            };
            parties.entry(key).or_default().push(agent);
        }
        let mut gathering = Gathering::default();
        for (number, (key, party)) in (0..).zip(parties) {
            let terrain = &mut survey.terrain(party[0]);
            let Some(mut start) = terrain.locate(self.anchor) else {
                let place = Some(Place { poly: PolyRef::NULL, point: self.anchor.position });
                let postings =
                    party.iter().map(|agent| Posting { id: agent.id, place, party: None });
                gathering.postings.extend(postings);
                continue;
            };
            if let Some(gate) = self.bottlenecks.front.filter(|_| key.is_ahead) {
                start = terrain.slide(start, gate.center + gate.course * (0.25 * self.pitch))?;
            }
            let mut found = self.flood(start, &party, pitch, &mut occupancy, terrain)?;
            gathering.left_out += party.len() - found.len();
            gathering.beyond_gate += found.iter().filter(|place| place.is_beyond_gate).count();
            self.sort_deepest_first(&mut found);
            let postings = party.iter().zip(share_out(&party, &found, pitch));
            gathering.postings.extend(postings.map(|(agent, place)| Posting {
                id: agent.id,
                place,
                party: Some(number),
            }));
        }
        Ok(gathering)
    }

    /// Whether the follower is further along the passage than a leader whom nobody can pass.
    pub(super) fn is_ahead(
        &self,
        follower: &CrowdAgent,
        terrain: &mut Terrain<'_>,
    ) -> Result<bool> {
        let here = flat(follower.position);
        let gate = self
            .bottlenecks
            .front
            .filter(|gate| (here - self.leader_position).dot(gate.course) > 0.0);
        let Some(start) = gate.and_then(|_| terrain.locate(self.anchor)) else { return Ok(false) };
        Ok(terrain.cast(start, here)?.distance(here) < follower.params.radius)
    }

    /// Claims a place for each of the party, or for as many as there is ground for.
    fn flood(
        &self,
        start: Place,
        party: &[&CrowdAgent],
        pitch: f32,
        occupancy: &mut Occupancy,
        terrain: &mut Terrain<'_>,
    ) -> Result<Vec<Reached>> {
        let radius = party.iter().map(|agent| agent.params.radius).fold(0.0, f32::max);
        let height = party.iter().map(|agent| agent.params.height).fold(0.0, f32::max);
        let (origin, heading) = (flat(self.anchor.position), self.anchor.heading);
        let lattice = Lattice { origin, heading, cell_size: 0.5 * pitch, storey_height: height };
        let members = self.pattern.followers + 1;
        // A single file is better than passing the leader, and a wide throng than a split group.
        let tolls =
            Tolls { front: 4.0 * pitch * members as f32, rear: 4.0 * pitch * sqrt(members as f32) };
        let mut flood = Flood::new(start, lattice, &self.bottlenecks, tolls);
        // Rounding must not rule out the lattice point that is exactly a pitch away.
        let gap = 0.95 * pitch - 2.0 * self.pattern.widest;
        let mut found = Vec::new();
        for _ in 0..CELLS_PER_MEMBER * members {
            let Some(reached) = flood.next(terrain)? else { break };
            if occupancy.claim(Cylinder { base: reached.place.point, radius, height }, gap) {
                found.push(reached);
            }
            if found.len() == party.len() {
                break;
            }
        }
        Ok(found)
    }

    /// Followers tend to come up in the order of their ranks, so the first should go furthest in.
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

/// The place of each of the party. Those whose targets are within `range` of one get it, the nearest
/// first, so that giving out the same places again moves nobody. The others take the rest in order.
fn share_out(party: &[&CrowdAgent], places: &[Reached], range: f32) -> Vec<Option<Place>> {
    struct Claim {
        distance: f32,
        member: usize,
        place: usize,
    }
    let (mut grid, mut claims) = (ProximityGrid::default(), Vec::new());
    (0..).zip(places.iter()).for_each(|(index, found)| grid.stage(index, flat(found.place.point)));
    grid.sort(1.0 / range);
    for (member, agent) in party.iter().enumerate() {
        let Some(target) = agent.goal_point() else { continue };
        grid.visit(flat(target), range, |place, _| {
            let distance = places[place as usize].place.point.distance(target);
            claims.extend((distance <= range).then_some(Claim {
                distance,
                member,
                place: place as usize,
            }));
        });
    }
    claims.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let mut free: Vec<_> = places.iter().map(|found| Some(found.place)).collect();
    let mut shares = alloc::vec![None; party.len()];
    for claim in claims {
        shares[claim.member] = shares[claim.member].or_else(|| free[claim.place].take());
    }
    let mut free = free.into_iter().flatten();
    shares.into_iter().map(|share| share.or_else(|| free.next())).collect()
}
