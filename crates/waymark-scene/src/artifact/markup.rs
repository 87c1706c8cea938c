//! The obstacles and areas of an artifact. These types are the format: postcard depends on the order
//! of their fields.

use serde::{Deserialize, Serialize};

use super::bytes::encode;
use crate::file::as_in_a_file;
use crate::scene::check;
use crate::{Area, Obstacle};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Markup {
    pub(crate) obstacles: Vec<Obstacle>,
    /// Where they overlap, the last counts.
    pub(crate) areas: Vec<BakedArea>,
    /// Area id `n` in the ground's own polygons costs entry `n - 1`. Only ground that was stored with
    /// schema 1 has any.
    pub(crate) ground_costs: Vec<f32>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredArea", into = "StoredArea")]
pub(crate) struct BakedArea {
    pub(crate) volume: Obstacle,
    pub(crate) effect: Effect,
    /// A blocked area has none.
    pub(crate) gate: Option<BakedGate>,
}

/// The name and the key of an area that has a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BakedGate {
    /// With the prefixes of the includes that it is in.
    pub(crate) name: String,
    pub(crate) key: String,
}

/// What an area does to its ground.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Block,
    Cost(f32),
}

#[derive(Serialize, Deserialize)]
struct StoredArea {
    volume: Obstacle,
    effect: StoredEffect,
}

/// Schema 2 has only the first two.
#[derive(Serialize, Deserialize)]
enum StoredEffect {
    Block,
    Cost(f32),
    Gate { cost: f32, gate: BakedGate },
}

impl From<BakedArea> for StoredArea {
    fn from(BakedArea { volume, effect, gate }: BakedArea) -> Self {
        let effect = match (effect, gate) {
            (Effect::Block, _) => StoredEffect::Block,
            (Effect::Cost(cost), None) => StoredEffect::Cost(cost),
            (Effect::Cost(cost), Some(gate)) => StoredEffect::Gate { cost, gate },
        };
        Self { volume, effect }
    }
}

impl From<StoredArea> for BakedArea {
    fn from(StoredArea { volume, effect }: StoredArea) -> Self {
        let (effect, gate) = match effect {
            StoredEffect::Block => (Effect::Block, None),
            StoredEffect::Cost(cost) => (Effect::Cost(cost), None),
            StoredEffect::Gate { cost, gate } => (Effect::Cost(cost), Some(gate)),
        };
        Self { volume, effect, gate }
    }
}

impl BakedArea {
    pub(crate) fn new(area: &Area) -> Self {
        let effect = if area.blocked { Effect::Block } else { Effect::Cost(area.cost) };
        let gate = area.key.clone().map(|key| BakedGate { name: area.name.clone(), key });
        Self { volume: as_in_a_file(&area.volume()), effect, gate }
    }

    pub(crate) fn is_blocked(&self) -> bool {
        self.effect == Effect::Block
    }
}

impl Markup {
    /// The shapes of the obstacles and of the areas.
    pub(crate) fn volumes(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().chain(self.areas.iter().map(|area| &area.volume))
    }

    pub(crate) fn costs(&self) -> impl Iterator<Item = f32> {
        let of_areas = self.areas.iter().filter_map(|area| match area.effect {
            Effect::Cost(cost) => Some(cost),
            Effect::Block => None,
        });
        of_areas.chain(self.ground_costs.iter().copied())
    }

    pub(crate) fn gates(&self) -> impl Iterator<Item = &BakedGate> {
        self.areas.iter().filter_map(|area| area.gate.as_ref())
    }

    /// The order of obstacles has no effect on a mesh, so it has none on the bytes either.
    pub(super) fn in_stored_order(&self) -> Self {
        let mut sorted = self.clone();
        sorted.obstacles.sort_by_cached_key(|obstacle| encode(obstacle).ok());
        sorted
    }

    pub(super) fn check(&self) -> Result<(), String> {
        self.volumes().try_for_each(check::obstacle)?;
        self.gates().try_for_each(|gate| check::name("key", &gate.key))?;
        self.costs().try_for_each(check::cost)
    }
}
