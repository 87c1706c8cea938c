//! A corridor for serde: its position, its target and its polygons.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{PathCorridor, PolyRef, Vec3};

pub(crate) fn serialize<S: Serializer>(
    corridor: &PathCorridor,
    output: S,
) -> Result<S::Ok, S::Error> {
    (corridor.position(), corridor.target(), corridor.path()).serialize(output)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<PathCorridor, D::Error> {
    let (position, target, path) = <(Vec3, Vec3, Vec<PolyRef>)>::deserialize(input)?;
    let mut corridor = PathCorridor::new(PolyRef::NULL, position).map_err(Error::custom)?;
    corridor.set_corridor(target, &path).map_err(Error::custom)?;
    Ok(corridor)
}
