//! Obstacles as they are stored. These types are part of the format.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Obstacle, ObstacleRef, Rotation, Scope, Shape, Transform, Vec3};

#[derive(Serialize, Deserialize)]
struct SavedObstacle {
    shape: SavedShape<Box<PlainShape>>,
    position: [f32; 3],
    translation: [f32; 3],
    rotation: SavedRotation,
    area: u8,
    area_rank: Option<u64>,
    scope: u64,
}

/// A gate or a break cost wraps the shape, so that an obstacle with neither has the bytes of version 2.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedShape<Inner> {
    Box { min: [f32; 3], max: [f32; 3] },
    OrientedBox { center: [f32; 3], half_extents: [f32; 3], y_radians: f32 },
    Cylinder { base: [f32; 3], radius: f32, height: f32 },
    Prism { outline: Vec<[f32; 2]>, min_y: f32, max_y: f32 },
    Gated { gate: u64, shape: Inner },
    Breakable { cost: f32, gate: Option<u64>, shape: Inner },
}

/// What a [`SavedShape`] that is no plain shape holds.
struct Wrapper<Inner> {
    gate: Option<u64>,
    break_cost: Option<f32>,
    shape: Inner,
}

/// It cannot be wrapped again, so no file nests deeply.
type PlainShape = SavedShape<Nothing>;

#[derive(Serialize, Deserialize)]
enum Nothing {}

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

impl<Inner> SavedShape<Inner> {
    fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Box { min, max } => Self::Box { min: plain(min), max: plain(max) },
            Shape::OrientedBox { center, half_extents, y_radians } => {
                let (center, half_extents) = (plain(center), plain(half_extents));
                Self::OrientedBox { center, half_extents, y_radians }
            }
            Shape::Cylinder { base, radius, height } => {
                Self::Cylinder { base: plain(base), radius, height }
            }
            Shape::Prism { ref outline, min_y, max_y } => {
                let outline = outline.iter().map(|at| [at.x + 0.0, at.z + 0.0]).collect();
                Self::Prism { outline, min_y: min_y + 0.0, max_y: max_y + 0.0 }
            }
        }
    }

    /// The shape, or else what wraps it.
    fn restore(self) -> Result<Shape, Wrapper<Inner>> {
        Ok(match self {
            Self::Box { min, max } => Shape::Box { min: min.into(), max: max.into() },
            Self::OrientedBox { center, half_extents, y_radians } => {
                let (center, half_extents) = (center.into(), half_extents.into());
                Shape::OrientedBox { center, half_extents, y_radians }
            }
            Self::Cylinder { base, radius, height } => {
                Shape::Cylinder { base: base.into(), radius, height }
            }
            Self::Prism { outline, min_y, max_y } => Shape::prism(in_plan(outline), min_y, max_y),
            Self::Gated { gate, shape } => {
                return Err(Wrapper { gate: Some(gate), break_cost: None, shape });
            }
            Self::Breakable { cost, gate, shape } => {
                return Err(Wrapper { gate, break_cost: Some(cost + 0.0), shape });
            }
        })
    }
}

/// In the layout of version 2 of a saved cache. Artifacts hold it too.
impl Serialize for Obstacle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = || Box::new(SavedShape::of(&self.given));
        let shape = match (self.break_cost, self.gate) {
            (Some(cost), gate) => SavedShape::Breakable { cost, gate, shape: inner() },
            (None, Some(gate)) => SavedShape::Gated { gate, shape: inner() },
            (None, None) => SavedShape::of(&self.given),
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
        let (given, gate, break_cost) = match saved.shape.restore() {
            Ok(shape) => (shape, None, None),
            Err(Wrapper { gate, break_cost, shape }) => {
                (shape.restore().unwrap_or_else(|again| match again.shape {}), gate, break_cost)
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
            gate,
            break_cost,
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
