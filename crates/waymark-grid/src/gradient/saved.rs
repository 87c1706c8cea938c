//! Gradients through serde: the distances and the targets, with a version.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Gradient, UNREACHED};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedGradient<'a> {
    version: u32,
    distances: Cow<'a, [f64]>,
    targets: Vec<(usize, f32)>,
}

impl Serialize for Gradient {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let targets = self.targets.iter().map(|&index| (index, self.given[index])).collect();
        SavedGradient { version: VERSION, distances: (&self.distances).into(), targets }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Gradient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedGradient { version, distances, targets } = Deserialize::deserialize(deserializer)?;
        if version != VERSION {
            let problem = format_args!("gradient version {version}; this library reads {VERSION}");
            return Err(Error::custom(problem));
        }
        if let Some(index) = distances.iter().position(|distance| !distance.is_finite()) {
            return Err(Error::custom(format_args!("the distance of cell {index} is not finite")));
        }
        let mut gradient = Self::unreached(distances.len());
        for (index, distance) in targets {
            if index >= distances.len() {
                let problem = format_args!("target {index} is outside {} cells", distances.len());
                return Err(Error::custom(problem));
            }
            gradient.set_distance(index, distance);
        }
        gradient.distances = distances.iter().map(|distance| distance.min(UNREACHED)).collect();
        Ok(gradient)
    }
}
