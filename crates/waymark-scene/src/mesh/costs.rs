//! The costs of a profile's areas in, an area id for each out.

use std::collections::BTreeSet;

use landmark::WALKABLE_AREA;
use waymark::MAX_AREAS;
use waymark_dynamic::{BakedPiece, DynamicError, Zone};

use super::gates::Gate;
use crate::Artifact;
use crate::artifact::{BakedArea, Effect};
use crate::scene::check::MAX_COSTS;

/// Entry `n - 1` is that of area id `n`. Ground that costs 1 is plain, and needs none.
#[derive(Clone)]
pub(super) struct AreaIds([Entry; MAX_COSTS]);

#[derive(Clone, Copy, Default)]
struct Entry {
    /// It stays when the last user goes, so a cost that comes back gets the id that it had.
    cost: Option<f32>,
    /// How many bounds and items have this cost. With none, the id is free.
    users: usize,
}

impl AreaIds {
    /// Ids without users, which these costs get when they come.
    pub(super) fn reserved_for(costs: &[Option<f32>]) -> Self {
        Self(std::array::from_fn(|at| Entry { cost: costs.get(at).copied().flatten(), users: 0 }))
    }

    pub(super) fn reservations(&self) -> Vec<Option<f32>> {
        self.0.iter().map(|entry| entry.cost).collect()
    }

    /// The ids with `new` in the place of `old`. A cost that stays keeps its id.
    pub(super) fn after_exchange(
        &self,
        old: Option<&Artifact>,
        new: Option<&Artifact>,
    ) -> Result<Self, String> {
        let ([old, new], mut next) = ([old, new].map(distinct_costs), self.clone());
        old.difference(&new).for_each(|&bits| next.release(f32::from_bits(bits)));
        new.difference(&old).try_for_each(|&bits| next.hold(f32::from_bits(bits)))?;
        Ok(next)
    }

    pub(super) fn hold(&mut self, cost: f32) -> Result<(), String> {
        if cost == 1.0 {
            return Ok(());
        }
        let free = || self.0.iter().position(|entry| entry.users == 0);
        let index = self.index_of(cost).or_else(free).ok_or_else(|| {
            format!("with it, its profile's areas have over {MAX_COSTS} costs; use fewer")
        })?;
        self.0[index] = Entry { cost: Some(cost + 0.0), users: self.0[index].users + 1 };
        Ok(())
    }

    pub(super) fn release(&mut self, cost: f32) {
        if let Some(index) = self.index_of(cost) {
            self.0[index].users = self.0[index].users.saturating_sub(1);
        }
    }

    /// What each area id of the mesh costs.
    pub(super) fn costs(&self) -> [f32; MAX_AREAS] {
        let entry = |id: usize| self.0.get(id.checked_sub(1)?).filter(|entry| entry.users > 0);
        std::array::from_fn(|id| entry(id).and_then(|entry| entry.cost).unwrap_or(1.0))
    }

    /// `ground`, with the artifact's obstacles and with these ids for its areas.
    pub(super) fn marked_zone(
        &self,
        artifact: &Artifact,
        ground: &Zone,
    ) -> Result<Zone, DynamicError> {
        let markup = artifact.markup();
        let area = |BakedArea { volume, effect, gate }: &BakedArea| {
            let area = volume.clone().into_area(0);
            let Effect::Cost(cost) = *effect else { return area };
            let area = area.with_area(self.id_of(cost));
            match gate {
                Some(gate) => area.with_gate(Gate::new(&*gate.name, &gate.key).number()),
                None => area,
            }
        };
        let cuts = markup.obstacles.iter().cloned().chain(markup.areas.iter().map(area));
        self.priced(ground, &markup.ground_costs)?.with_obstacles(cuts.collect::<Vec<_>>())
    }

    fn priced(&self, zone: &Zone, costs: &[f32]) -> Result<Zone, DynamicError> {
        if costs.is_empty() {
            return Ok(zone.clone());
        }
        let index = |area: u8| self.index_of(*costs.get(usize::from(area).checked_sub(1)?)?);
        let id = |area: u8| index(area).map_or(0, |index| index as u8 + 1);
        let with_ids = |piece: BakedPiece| {
            let tiles = piece.polygons.into_iter();
            let tiles = tiles.map(|tile| tile.map_areas(id));
            Ok(BakedPiece { polygons: tiles.collect::<Result<_, _>>()?, ..piece })
        };
        let pieces = zone.pieces()?.into_iter().map(with_ids);
        zone.with_pieces(pieces.collect::<Result<Vec<_>, DynamicError>>()?)
    }

    pub(super) fn id_of(&self, cost: f32) -> u8 {
        self.index_of(cost).map_or(WALKABLE_AREA, |index| index as u8 + 1)
    }

    fn index_of(&self, cost: f32) -> Option<usize> {
        self.0.iter().position(|entry| entry.cost == Some(cost)).filter(|_| cost != 1.0)
    }
}

/// The bits of each.
fn distinct_costs(artifact: Option<&Artifact>) -> BTreeSet<u32> {
    let costs = artifact.into_iter().flat_map(|artifact| artifact.markup().costs());
    costs.map(|cost| (cost + 0.0).to_bits()).collect()
}
