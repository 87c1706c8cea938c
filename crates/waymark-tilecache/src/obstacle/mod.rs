//! Obstacles as the caller describes them.

mod draw;
mod placed;

use alloc::vec::Vec;

use landmark::{ConvexVolume, NULL_AREA, WALKABLE_AREA};
use landmark_common::geometry::bounds;
use waymark::MAX_COORDINATE;

use crate::{IntoVec3, Result, TileCacheError, Vec3};
pub(crate) use placed::{Placed, Reach};

/// The handle of an obstacle. A cache never gives out the same one twice, and saves keep it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "dtObstacleRef")]
pub struct ObstacleRef(pub(crate) u64);

impl ObstacleRef {
    /// The handle as a number, which is never 0. [`Poly::blocked_by`](waymark::Poly::blocked_by)
    /// gives it for each wall that the obstacle makes.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The form of an [`Obstacle`], around its position.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum ObstacleShape {
    /// An upright cylinder that stands on the position.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Its height.
        height: f32,
    },
    /// A box with its centre at the position.
    Box {
        /// Half its size along its own axes.
        half_extents: Vec3,
        /// Its turn about y. A quarter turn takes its x axis to the world's -z.
        y_radians: f32,
    },
    /// An upright prism that stands on the position.
    Prism {
        /// Its convex outline, relative to the position. The heights are not used.
        outline: Vec<Vec3>,
        /// Its height.
        height: f32,
    },
}

/// Something that blocks ground or marks it. Mistakes are reported when it is added to a cache.
///
/// It acts on the ground where an agent would touch it: within the agent's radius of it, and from
/// its top down to the agent's height below its bottom.
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "dtTileCacheObstacle")]
pub struct Obstacle {
    pub(crate) position: Vec3,
    pub(crate) shape: ObstacleShape,
    pub(crate) area: u8,
}

impl Obstacle {
    /// An upright cylinder that stands on `base`.
    pub fn cylinder(base: impl IntoVec3, radius: f32, height: f32) -> Self {
        Self::new(base.into_vec3(), ObstacleShape::Cylinder { radius, height })
    }

    /// The box from `min` to `max`. Its position is its centre.
    pub fn aligned_box(min: impl IntoVec3, max: impl IntoVec3) -> Self {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        Self::oriented_box((min + max) / 2.0, (max - min) / 2.0, 0.0)
    }

    /// A box that is turned about y.
    pub fn oriented_box(
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        y_radians: f32,
    ) -> Self {
        let half_extents = half_extents.into_vec3();
        Self::new(center.into_vec3(), ObstacleShape::Box { half_extents, y_radians })
    }

    /// An upright prism over a convex outline of up to 256 corners, wound either way. Its position
    /// is the middle of the outline's bounds, at `min_y`.
    pub fn prism(outline: impl IntoIterator<Item = impl IntoVec3>, min_y: f32, max_y: f32) -> Self {
        let mut outline: Vec<Vec3> =
            outline.into_iter().map(|corner| corner.into_vec3().with_y(0.0)).collect();
        let middle = bounds(&outline).map_or(Vec3::ZERO, |(min, max)| (min + max) / 2.0);
        outline.iter_mut().for_each(|corner| *corner -= middle);
        Self::new(middle.with_y(min_y), ObstacleShape::Prism { outline, height: max_y - min_y })
    }

    fn new(position: Vec3, shape: ObstacleShape) -> Self {
        Self { position, shape, area: NULL_AREA }
    }

    /// Gives the ground an area id from 1 to 62 instead of blocking it, which is area 0. Where
    /// obstacles overlap, blocking wins and then the highest id. 63 makes plain ground.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// The same obstacle somewhere else.
    #[must_use]
    pub fn with_position(self, position: impl IntoVec3) -> Self {
        Self { position: position.into_vec3(), ..self }
    }

    /// The point that its shape is relative to.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its form.
    pub fn shape(&self) -> &ObstacleShape {
        &self.shape
    }

    /// The area that it gives the ground; 0 if it blocks it.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// Checks every part, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        if !self.position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
            let problem = format_args!("is {}; it must be finite and within ±1e9", self.position);
            return Err(TileCacheError::invalid("position", problem));
        }
        if self.area > WALKABLE_AREA {
            let problem = format_args!("is {}; area ids run from 0 to 63", self.area);
            return Err(TileCacheError::invalid("area", problem));
        }
        match self.shape {
            ObstacleShape::Cylinder { radius, height } => {
                check_size("radius", radius).and(check_size("height", height))
            }
            ObstacleShape::Box { y_radians, .. } if !y_radians.is_finite() => {
                Err(TileCacheError::invalid(
                    "y_radians",
                    format_args!("is {y_radians}; it must be finite"),
                ))
            }
            ObstacleShape::Box { half_extents, .. } => {
                let check = |half| check_size("half_extents", half);
                half_extents.to_array().into_iter().try_for_each(check)
            }
            ObstacleShape::Prism { ref outline, height } => {
                ConvexVolume::new(outline, 0.0, 0.0, NULL_AREA).map_err(|error| {
                    TileCacheError::invalid("outline", format_args!("cannot be used: {error}"))
                })?;
                outline
                    .iter()
                    .try_for_each(|corner| check_size("outline", corner.abs().max_element()))?;
                check_size("max_y - min_y", height)
            }
        }
    }
}

fn check_size(argument: &'static str, size: f32) -> Result<()> {
    if (0.0..=MAX_COORDINATE).contains(&size) {
        return Ok(());
    }
    Err(TileCacheError::invalid(argument, format_args!("is {size}; it must be from 0 to 1e9")))
}
