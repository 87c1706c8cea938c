//! The obstacles and areas of an artifact. These types are the format: postcard depends on the order
//! of their fields.

use serde::{Deserialize, Serialize};

use super::bytes::encode;
use crate::file::as_in_a_file;
use crate::scene::{Terrain, check};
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
    /// What events call it. It is stored apart, and only from schema 5 on, so it may be empty.
    pub(crate) name: String,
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
    Walk(Terrain),
}

#[derive(Serialize, Deserialize)]
struct StoredArea {
    volume: Obstacle,
    effect: StoredEffect,
}

/// Schema 2 has only the first two, and the last needs schema 5.
#[derive(Serialize, Deserialize)]
enum StoredEffect {
    Block,
    Cost(f32),
    Gate { cost: f32, gate: BakedGate },
    WithSpeed { cost: f32, speed: f32, gate: Option<BakedGate> },
}

impl From<BakedArea> for StoredArea {
    fn from(BakedArea { volume, effect, gate, name: _ }: BakedArea) -> Self {
        let effect = match (effect, gate) {
            (Effect::Block, _) => StoredEffect::Block,
            (Effect::Walk(terrain), gate) if terrain.speed() != 1.0 => {
                StoredEffect::WithSpeed { cost: terrain.cost(), speed: terrain.speed(), gate }
            }
            (Effect::Walk(terrain), None) => StoredEffect::Cost(terrain.cost()),
            (Effect::Walk(terrain), Some(gate)) => {
                StoredEffect::Gate { cost: terrain.cost(), gate }
            }
        };
        Self { volume, effect }
    }
}

impl From<StoredArea> for BakedArea {
    fn from(StoredArea { volume, effect }: StoredArea) -> Self {
        let walk = |cost, speed| Effect::Walk(Terrain::new(cost, speed));
        let (effect, gate) = match effect {
            StoredEffect::Block => (Effect::Block, None),
            StoredEffect::Cost(cost) => (walk(cost, 1.0), None),
            StoredEffect::Gate { cost, gate } => (walk(cost, 1.0), Some(gate)),
            StoredEffect::WithSpeed { cost, speed, gate } => (walk(cost, speed), gate),
        };
        Self {
            name: gate.as_ref().map(|gate| gate.name.clone()).unwrap_or_default(),
            volume,
            effect,
            gate,
        }
    }
}

impl BakedArea {
    pub(crate) fn new(area: &Area) -> Self {
        let effect = area.terrain().map_or(Effect::Block, Effect::Walk);
        let gate = area.key.clone().map(|key| BakedGate { name: area.name.clone(), key });
        Self { name: area.name.clone(), volume: as_in_a_file(&area.volume()), effect, gate }
    }

    pub(crate) fn is_blocked(&self) -> bool {
        self.effect == Effect::Block
    }

    /// Nobody enters one that is blocked, and a gate's name is stored with its key.
    fn needs_name_stored(&self) -> bool {
        !self.is_blocked() && self.gate.is_none()
    }
}

impl Markup {
    /// The shapes of the obstacles and of the areas.
    pub(crate) fn volumes(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().chain(self.areas.iter().map(|area| &area.volume))
    }

    pub(crate) fn terrains(&self) -> impl Iterator<Item = Terrain> {
        let of_areas = self.areas.iter().filter_map(|area| match area.effect {
            Effect::Walk(terrain) => Some(terrain),
            Effect::Block => None,
        });
        of_areas.chain(self.ground_costs.iter().map(|&cost| Terrain::new(cost, 1.0)))
    }

    /// The names that are stored apart, in the order of their areas.
    pub(super) fn area_names(&self) -> Vec<&str> {
        self.areas.iter().filter(|area| area.needs_name_stored()).map(|area| &*area.name).collect()
    }

    pub(super) fn has_area_names(&self) -> bool {
        self.area_names().iter().any(|name| !name.is_empty())
    }

    /// An area for which there is no name gets an empty one.
    pub(super) fn set_area_names(&mut self, names: Vec<String>) {
        let mut names = names.into_iter();
        for area in self.areas.iter_mut().filter(|area| area.needs_name_stored()) {
            area.name = names.next().unwrap_or_default();
        }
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
        self.terrains().try_for_each(|one| check::cost(one.cost()).and(check::speed(one.speed())))
    }
}
