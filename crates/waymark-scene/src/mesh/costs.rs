//! The costs of a profile's areas in, an area id for each out.

use std::collections::BTreeSet;

use landmark::WALKABLE_AREA;
use waymark::MAX_AREAS;
use waymark_dynamic::{BakedPiece, DynamicError, Zone};

use crate::Artifact;
use crate::artifact::{BakedArea, Effect};
use crate::scene::check::MAX_COSTS;

/// Entry `n - 1` is that of area id `n`. Ground that costs 1 is plain, and needs none.
#[derive(Clone)]
pub(super) struct AreaIds([Entry; MAX_COSTS]);

#[derive(Clone, Copy, Default)]
struct Entry {
    cost: f32,
    /// How many bounds have this cost. With none, the id is free.
    users: usize,
}

impl Default for AreaIds {
    fn default() -> Self {
        Self([Entry::default(); MAX_COSTS])
    }
}

impl AreaIds {
    /// The ids with `new` in the place of `old`. A cost that stays keeps its id.
    pub(super) fn after_exchange(
        &self,
        old: Option<&Artifact>,
        new: Option<&Artifact>,
    ) -> Result<Self, String> {
        let ([old, new], mut next) = ([old, new].map(distinct_costs), self.clone());
        for index in old.difference(&new).filter_map(|&bits| self.index_of(f32::from_bits(bits))) {
            next.0[index].users -= 1;
        }
        for cost in new.difference(&old).copied().map(f32::from_bits) {
            let free = || next.0.iter().position(|entry| entry.users == 0);
            let index = next.index_of(cost).or_else(free).ok_or_else(|| {
                format!("with it, its profile's areas have over {MAX_COSTS} costs; use fewer")
            })?;
            next.0[index] = Entry { cost, users: next.0[index].users + 1 };
        }
        Ok(next)
    }

    /// What each area id of the mesh costs.
    pub(super) fn costs(&self) -> [f32; MAX_AREAS] {
        let entry = |id: usize| self.0.get(id.checked_sub(1)?).filter(|entry| entry.users > 0);
        std::array::from_fn(|id| entry(id).map_or(1.0, |entry| entry.cost))
    }

    /// The artifact's ground, with its obstacles and with these ids for its areas.
    pub(super) fn marked_zone(&self, artifact: &Artifact) -> Result<Zone, DynamicError> {
        let markup = artifact.markup();
        let area = |BakedArea { volume, effect, .. }: &BakedArea| {
            let area = volume.clone().into_area(0);
            match *effect {
                Effect::Block => area,
                Effect::Cost(cost) => area.with_area(self.id_of(cost).unwrap_or(WALKABLE_AREA)),
            }
        };
        let cuts = markup.obstacles.iter().cloned().chain(markup.areas.iter().map(area));
        self.ground_of(artifact)?.with_obstacles(cuts.collect::<Vec<_>>())
    }

    fn ground_of(&self, artifact: &Artifact) -> Result<Zone, DynamicError> {
        let (zone, costs) = (artifact.zone(), &artifact.markup().ground_costs);
        if costs.is_empty() {
            return Ok(zone.clone());
        }
        let id = |area: u8| self.id_of(*costs.get(usize::from(area).checked_sub(1)?)?);
        let with_ids = |piece: BakedPiece| {
            let tiles = piece.polygons.into_iter();
            let tiles = tiles.map(|tile| tile.map_areas(|area| id(area).unwrap_or(0)));
            Ok(BakedPiece { polygons: tiles.collect::<Result<_, _>>()?, ..piece })
        };
        let pieces = zone.pieces()?.into_iter().map(with_ids);
        zone.with_pieces(pieces.collect::<Result<Vec<_>, DynamicError>>()?)
    }

    fn id_of(&self, cost: f32) -> Option<u8> {
        self.index_of(cost).map(|index| index as u8 + 1)
    }

    fn index_of(&self, cost: f32) -> Option<usize> {
        self.0.iter().position(|entry| entry.users > 0 && entry.cost == cost)
    }
}

/// The bits of each cost but 1.
fn distinct_costs(artifact: Option<&Artifact>) -> BTreeSet<u32> {
    let costs = artifact.into_iter().flat_map(|artifact| artifact.markup().costs());
    costs.filter(|&cost| cost != 1.0).map(|cost| (cost + 0.0).to_bits()).collect()
}
