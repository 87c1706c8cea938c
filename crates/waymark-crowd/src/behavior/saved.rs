//! A behaviour as a name and some bytes, and back for those that come with the crate.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Arrive, Flee, Flock, Follow, Seek, SteeringBehavior, Wander};

/// What a saved crowd keeps of a behaviour. See [`SteeringBehavior::save`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedBehavior {
    /// Tells your loader what it is. Names that start with `waymark.` are taken.
    pub name: String,
    /// Its settings, in any form that you like.
    pub data: Vec<u8>,
}

pub(super) fn saved(name: &str, behavior: &impl Serialize) -> Option<SavedBehavior> {
    Some(SavedBehavior { name: name.into(), data: postcard::to_allocvec(behavior).ok()? })
}

impl SavedBehavior {
    pub(crate) fn load_stock(&self) -> Option<Box<dyn SteeringBehavior>> {
        match self.name.strip_prefix("waymark.")? {
            "Seek" => self.load::<Seek>(),
            "Flee" => self.load::<Flee>(),
            "Arrive" => self.load::<Arrive>(),
            "Follow" => self.load::<Follow>(),
            "Wander" => self.load::<Wander>(),
            "Flock" => self.load::<Flock>(),
            _ => None,
        }
    }

    fn load<B: SteeringBehavior + DeserializeOwned + 'static>(
        &self,
    ) -> Option<Box<dyn SteeringBehavior>> {
        Some(Box::new(postcard::from_bytes::<B>(&self.data).ok()?))
    }
}
