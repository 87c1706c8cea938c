//! The costs and speeds of a profile's areas in, an area id for each pair out.

use std::collections::BTreeSet;

use landmark::WALKABLE_AREA;
use waymark::MAX_AREAS;
use waymark_dynamic::{BakedPiece, DynamicError, Zone};

use super::gates::Gate;
use crate::artifact::{BakedArea, Effect};
use crate::scene::Terrain;
use crate::scene::check::MAX_COSTS;
use crate::{Artifact, ItemId, Obstacle};

/// Entry `n - 1` is that of area id `n`. Plain ground needs none.
#[derive(Clone)]
pub(super) struct AreaIds([Entry; MAX_COSTS]);

#[derive(Clone, Copy, Default)]
struct Entry {
    /// It stays when the last user goes, so a terrain that comes back gets the id that it had.
    terrain: Option<Terrain>,
    /// How many bounds and items have this terrain. With none, the id is free.
    users: usize,
}

impl AreaIds {
    /// Ids without users, which these terrains get when they come.
    pub(super) fn reserved_for(terrains: impl IntoIterator<Item = Option<Terrain>>) -> Self {
        let mut terrains = terrains.into_iter();
        Self(std::array::from_fn(|_| Entry { terrain: terrains.next().flatten(), users: 0 }))
    }

    pub(super) fn reservations(&self) -> impl Iterator<Item = Option<Terrain>> {
        self.0.iter().map(|entry| entry.terrain)
    }

    /// The ids with `new` in the place of `old`. A terrain that stays keeps its id.
    pub(super) fn after_exchange(
        &self,
        old: Option<&Artifact>,
        new: Option<&Artifact>,
    ) -> Result<Self, String> {
        let ([old, new], mut next) = ([old, new].map(distinct_terrains), self.clone());
        old.difference(&new).for_each(|&terrain| next.release(terrain));
        new.difference(&old).try_for_each(|&terrain| next.hold(terrain))?;
        Ok(next)
    }

    pub(super) fn hold(&mut self, terrain: Terrain) -> Result<(), String> {
        if terrain == Terrain::PLAIN {
            return Ok(());
        }
        let free = || self.0.iter().position(|entry| entry.users == 0);
        let index = self.index_of(terrain).or_else(free).ok_or_else(|| {
            format!(
                "with it, its profile's areas have over {MAX_COSTS} costs and speeds; use fewer"
            )
        })?;
        self.0[index] = Entry { terrain: Some(terrain), users: self.0[index].users + 1 };
        Ok(())
    }

    pub(super) fn release(&mut self, terrain: Terrain) {
        if let Some(index) = self.index_of(terrain) {
            self.0[index].users = self.0[index].users.saturating_sub(1);
        }
    }

    /// That of each area id of the mesh.
    pub(super) fn terrains(&self) -> [Terrain; MAX_AREAS] {
        let entry = |id: usize| self.0.get(id.checked_sub(1)?).filter(|entry| entry.users > 0);
        std::array::from_fn(|id| {
            entry(id).and_then(|entry| entry.terrain).unwrap_or(Terrain::PLAIN)
        })
    }

    /// `ground`, with the artifact's [`cuts`](Self::cuts).
    pub(super) fn marked_zone(
        &self,
        artifact: &Artifact,
        ground: &Zone,
        broken: &BTreeSet<ItemId>,
    ) -> Result<Zone, DynamicError> {
        let priced = self.priced(ground, &artifact.markup().ground_costs)?;
        priced.with_obstacles(self.cuts(artifact, broken))
    }

    /// The artifact's obstacles but for the `broken`, and its areas with these ids.
    pub(super) fn cuts(&self, artifact: &Artifact, broken: &BTreeSet<ItemId>) -> Vec<Obstacle> {
        let markup = artifact.markup();
        let obstacle = |obstacle: &Obstacle| match ItemId::of_level(obstacle) {
            Some(id) => (!broken.contains(&id)).then(|| obstacle.clone().with_gate(id.to_bits())),
            None => Some(obstacle.clone()),
        };
        let area = |BakedArea { volume, effect, gate, .. }: &BakedArea| {
            let area = volume.clone().into_area(0);
            let Effect::Walk(terrain) = *effect else { return area };
            let area = area.with_area(self.id_of(terrain));
            match gate {
                Some(gate) => area.with_gate(Gate::new(&*gate.name, &gate.key).number()),
                None => area,
            }
        };
        markup.obstacles.iter().filter_map(obstacle).chain(markup.areas.iter().map(area)).collect()
    }

    fn priced(&self, zone: &Zone, costs: &[f32]) -> Result<Zone, DynamicError> {
        if costs.is_empty() {
            return Ok(zone.clone());
        }
        let cost = |area: u8| costs.get(usize::from(area).checked_sub(1)?).copied();
        let index = |area: u8| self.index_of(Terrain::new(cost(area)?, 1.0));
        let id = |area: u8| index(area).map_or(0, |index| index as u8 + 1);
        let with_ids = |piece: BakedPiece| {
            let tiles = piece.polygons.into_iter();
            let tiles = tiles.map(|tile| tile.map_areas(id));
            Ok(BakedPiece { polygons: tiles.collect::<Result<_, _>>()?, ..piece })
        };
        let pieces = zone.pieces()?.into_iter().map(with_ids);
        zone.with_pieces(pieces.collect::<Result<Vec<_>, DynamicError>>()?)
    }

    pub(super) fn id_of(&self, terrain: Terrain) -> u8 {
        self.index_of(terrain).map_or(WALKABLE_AREA, |index| index as u8 + 1)
    }

    fn index_of(&self, terrain: Terrain) -> Option<usize> {
        let index = self.0.iter().position(|entry| entry.terrain == Some(terrain));
        index.filter(|_| terrain != Terrain::PLAIN)
    }
}

fn distinct_terrains(artifact: Option<&Artifact>) -> BTreeSet<Terrain> {
    artifact.into_iter().flat_map(|artifact| artifact.markup().terrains()).collect()
}
