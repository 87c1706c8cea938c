//! A [`Transform`] for serde, in the form in which it was given. The names here are the format.

use landmark_common::{Rotation, Transform};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Vec3;

#[derive(Serialize, Deserialize)]
struct Pose {
    translation: Vec3,
    rotation: Turn,
}

#[derive(Serialize, Deserialize)]
enum Turn {
    Degrees(Vec3),
    Quaternion([f64; 4]),
}

/// Writes one.
pub fn serialize<S: Serializer>(pose: &Transform, output: S) -> Result<S::Ok, S::Error> {
    let rotation = match pose.rotation {
        Rotation::Degrees(angles) => Turn::Degrees(angles),
        other => Turn::Quaternion(other.to_quaternion()),
    };
    Pose { translation: pose.translation, rotation }.serialize(output)
}

/// Reads one, and checks it.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Transform, D::Error> {
    let Pose { translation, rotation } = Pose::deserialize(input)?;
    let rotation = match rotation {
        Turn::Degrees(angles) => Rotation::Degrees(angles),
        Turn::Quaternion(parts) => Rotation::Quaternion(parts),
    };
    let pose = Transform { translation, rotation };
    pose.validate().map(|()| pose).map_err(serde::de::Error::custom)
}
