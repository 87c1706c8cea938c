//! Obstacles as they are stored. These types are part of the format.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Obstacle, ObstacleRef, Rotation, Scope, Shape, Transform, Vec3};

#[derive(Serialize, Deserialize)]
struct SavedObstacle {
    shape: SavedShape,
    position: [f32; 3],
    translation: [f32; 3],
    rotation: SavedRotation,
    area: u8,
    area_rank: Option<u64>,
    scope: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedShape {
    Box { min: [f32; 3], max: [f32; 3] },
    OrientedBox { center: [f32; 3], half_extents: [f32; 3], y_radians: f32 },
    Cylinder { base: [f32; 3], radius: f32, height: f32 },
    Prism { outline: Vec<[f32; 2]>, min_y: f32, max_y: f32 },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedRotation {
    Degrees([f32; 3]),
    Quaternion([f64; 4]),
}

/// Adding zero makes a negative zero plain, so that equal obstacles have equal bytes.
fn plain(point: Vec3) -> [f32; 3] {
    (point + 0.0).into()
}

fn in_plan(outline: Vec<[f32; 2]>) -> impl Iterator<Item = Vec3> {
    outline.into_iter().map(|[x, z]| Vec3::new(x, 0.0, z))
}

/// In the layout of version 2 of a saved cache. Artifacts hold it too.
impl Serialize for Obstacle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = match self.given {
            Shape::Box { min, max } => SavedShape::Box { min: plain(min), max: plain(max) },
            Shape::OrientedBox { center, half_extents, y_radians } => {
                let (center, half_extents) = (plain(center), plain(half_extents));
                SavedShape::OrientedBox { center, half_extents, y_radians }
            }
            Shape::Cylinder { base, radius, height } => {
                SavedShape::Cylinder { base: plain(base), radius, height }
            }
            Shape::Prism { ref outline, min_y, max_y } => {
                let outline = outline.iter().map(|at| [at.x + 0.0, at.z + 0.0]).collect();
                SavedShape::Prism { outline, min_y: min_y + 0.0, max_y: max_y + 0.0 }
            }
        };
        let rotation = match self.transform.rotation {
            Rotation::Degrees(angles) => SavedRotation::Degrees(plain(angles)),
            other => SavedRotation::Quaternion(other.to_quaternion()),
        };
        let saved = SavedObstacle {
            shape,
            position: plain(self.position),
            translation: plain(self.transform.translation),
            rotation,
            area: self.area,
            area_rank: self.area_rank,
            scope: self.scope.0,
        };
        saved.serialize(serializer)
    }
}

/// The result still needs [`Obstacle::validate`].
impl<'de> Deserialize<'de> for Obstacle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedObstacle::deserialize(deserializer)?;
        let given = match saved.shape {
            SavedShape::Box { min, max } => Shape::Box { min: min.into(), max: max.into() },
            SavedShape::OrientedBox { center, half_extents, y_radians } => {
                let (center, half_extents) = (center.into(), half_extents.into());
                Shape::OrientedBox { center, half_extents, y_radians }
            }
            SavedShape::Cylinder { base, radius, height } => {
                Shape::Cylinder { base: base.into(), radius, height }
            }
            SavedShape::Prism { outline, min_y, max_y } => {
                Shape::prism(in_plan(outline), min_y, max_y)
            }
        };
        let rotation = match saved.rotation {
            SavedRotation::Degrees(angles) => Rotation::Degrees(angles.into()),
            SavedRotation::Quaternion(parts) => Rotation::Quaternion(parts),
        };
        Ok(Self {
            given,
            position: saved.position.into(),
            transform: Transform { translation: saved.translation.into(), rotation },
            area: saved.area,
            area_rank: saved.area_rank,
            scope: Scope(saved.scope),
        })
    }
}

#[derive(Deserialize)]
pub(super) struct ObstacleOfVersion1 {
    handle: u64,
    position: [f32; 3],
    area: u8,
    /// Relative to the position.
    shape: ShapeOfVersion1,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeOfVersion1 {
    Cylinder { radius: f32, height: f32 },
    Box { half_extents: [f32; 3], y_radians: f32 },
    Prism { outline: Vec<[f32; 2]>, height: f32 },
}

impl ObstacleOfVersion1 {
    pub(super) fn restore(self) -> (ObstacleRef, Obstacle) {
        let at_origin = match self.shape {
            ShapeOfVersion1::Cylinder { radius, height } => {
                Obstacle::cylinder(Vec3::ZERO, radius, height)
            }
            ShapeOfVersion1::Box { half_extents, y_radians } => {
                Obstacle::oriented_box(Vec3::ZERO, half_extents, y_radians)
            }
            ShapeOfVersion1::Prism { outline, height } => {
                Obstacle::prism(in_plan(outline), 0.0, height)
            }
        };
        (ObstacleRef(self.handle), at_origin.with_position(self.position).with_area(self.area))
    }
}
