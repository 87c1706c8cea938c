//! The forms of obstacles and areas.

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use landmark::{ConvexVolume, NULL_AREA};
use landmark_common::geometry::bounds;
use waymark::MAX_COORDINATE;

use crate::{IntoVec3, Result, TileCacheError, Vec3};

/// The sides of the prism that stands for a cylinder where that is tilted or drawn.
const CYLINDER_SIDES: u8 = 32;

/// A convex solid with a level top and bottom.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box along the axes.
    Box {
        /// Its least corner.
        min: Vec3,
        /// Its greatest corner.
        max: Vec3,
    },
    /// A box that is turned about y.
    OrientedBox {
        /// Its centre.
        center: Vec3,
        /// Half its size along its own axes.
        half_extents: Vec3,
        /// Its turn. A quarter turn takes its x axis to the world's -z.
        y_radians: f32,
    },
    /// An upright cylinder.
    Cylinder {
        /// The middle of its underside.
        base: Vec3,
        /// Its radius.
        radius: f32,
        /// Its height.
        height: f32,
    },
    /// An upright prism.
    Prism {
        /// Its convex outline of up to 256 corners, wound either way. The heights are not used.
        outline: Vec<Vec3>,
        /// The height of its underside.
        min_y: f32,
        /// The height of its top.
        max_y: f32,
    },
}

impl Shape {
    /// A [`Prism`](Self::Prism) over any kind of points.
    pub fn prism(outline: impl IntoIterator<Item = impl IntoVec3>, min_y: f32, max_y: f32) -> Self {
        let outline = outline.into_iter().map(|corner| corner.into_vec3().with_y(0.0)).collect();
        Self::Prism { outline, min_y, max_y }
    }

    /// The corners of its underside, in order. A cylinder gives those of a polygon around it.
    pub fn outline(&self) -> Vec<Vec3> {
        let turned = |point: Vec3, radians: f32| {
            let (sin, cos) = libm::sincosf(radians);
            Vec3::new(cos * point.x + sin * point.z, point.y, cos * point.z - sin * point.x)
        };
        match *self {
            Self::Box { min, max } => {
                [min, min.with_z(max.z), max.with_y(min.y), min.with_x(max.x)].into()
            }
            Self::OrientedBox { center, half_extents, y_radians } => {
                let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
                let corner =
                    |[x, z]: [f32; 2]| turned(half_extents * Vec3::new(x, -1.0, z), y_radians);
                signs.map(|signs| center + corner(signs)).into()
            }
            Self::Cylinder { base, radius, .. } => {
                let sides = f32::from(CYLINDER_SIDES);
                let spoke = Vec3::X * radius / libm::cosf(PI / sides);
                let corner = |side: u8| base + turned(spoke, TAU * f32::from(side) / sides);
                (0..CYLINDER_SIDES).map(corner).collect()
            }
            Self::Prism { ref outline, min_y, .. } => {
                outline.iter().map(|corner| corner.with_y(min_y)).collect()
            }
        }
    }

    /// The heights of its underside and of its top.
    pub fn heights(&self) -> [f32; 2] {
        match *self {
            Self::Box { min, max } => [min.y, max.y],
            Self::OrientedBox { center, half_extents, .. } => {
                [center.y - half_extents.y, center.y + half_extents.y]
            }
            Self::Cylinder { base, height, .. } => [base.y, base.y + height],
            Self::Prism { min_y, max_y, .. } => [min_y, max_y],
        }
    }

    /// A box's centre, and of the others the middle of the underside's bounds.
    pub(crate) fn position(&self) -> Vec3 {
        match *self {
            Self::Box { min, max } => min.midpoint(max),
            Self::OrientedBox { center, .. } => center,
            Self::Cylinder { base, .. } => base,
            Self::Prism { ref outline, min_y, .. } => {
                let (min, max) = bounds(outline).unwrap_or_default();
                min.midpoint(max).with_y(min_y)
            }
        }
    }

    /// The same shape with its [`position`](Self::position) at `to`.
    pub(crate) fn moved_to(&self, to: Vec3) -> Self {
        let from = self.position();
        let moved = |point: Vec3| point - from + to;
        match *self {
            Self::Box { min, max } => Self::Box { min: moved(min), max: moved(max) },
            Self::OrientedBox { half_extents, y_radians, .. } => {
                Self::OrientedBox { center: to, half_extents, y_radians }
            }
            Self::Cylinder { radius, height, .. } => Self::Cylinder { base: to, radius, height },
            Self::Prism { ref outline, min_y, max_y } => {
                Self::prism(outline.iter().copied().map(moved), to.y, max_y - min_y + to.y)
            }
        }
    }

    /// Checks every part, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Box { min, max } => {
                check_point("min", min).and(check_point("max", max))?;
                let reversed =
                    ["x", "y", "z"].into_iter().zip(0..).find(|&(_, at)| min[at] > max[at]);
                reversed.map_or(Ok(()), |(axis, _)| {
                    let problem = format_args!("is {min}, which is above `max` {max} on {axis}");
                    Err(TileCacheError::invalid("min", problem))
                })
            }
            Self::OrientedBox { y_radians, .. } if !y_radians.is_finite() => {
                let problem = format_args!("is {y_radians}; it must be finite");
                Err(TileCacheError::invalid("y_radians", problem))
            }
            Self::OrientedBox { center, half_extents, .. } => {
                check_point("position", center)?;
                let check = |half| check_size("half_extents", half);
                half_extents.to_array().into_iter().try_for_each(check)
            }
            Self::Cylinder { base, radius, height } => {
                check_point("position", base)?;
                check_size("radius", radius).and(check_size("height", height))
            }
            Self::Prism { ref outline, min_y, max_y } => {
                ConvexVolume::new(outline, 0.0, 0.0, NULL_AREA).map_err(|error| {
                    TileCacheError::invalid("outline", format_args!("cannot be used: {error}"))
                })?;
                outline.iter().try_for_each(|&corner| check_point("outline", corner))?;
                check_size("max_y - min_y", max_y - min_y)?;
                check_point("position", self.position())
            }
        }
    }
}

pub(super) fn check_point(argument: &'static str, point: Vec3) -> Result<()> {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    let problem = format_args!("is {point}; it must be finite and within ±1e9");
    Err(TileCacheError::invalid(argument, problem))
}

fn check_size(argument: &'static str, size: f32) -> Result<()> {
    if (0.0..=MAX_COORDINATE).contains(&size) {
        return Ok(());
    }
    Err(TileCacheError::invalid(argument, format_args!("is {size}; it must be from 0 to 1e9")))
}
