//! Where things stand. Transforms are composed in `f64` with `libm`, so they are the same everywhere.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::{IntoVec3, Vec3};

const MAX_TRANSLATION: f32 = 1e9;

/// A turn about the origin, and then a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    /// The move.
    pub translation: Vec3,
    /// The turn.
    pub rotation: Rotation,
}

/// A turn. Positive angles are anticlockwise, looking down the axis at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rotation {
    /// Degrees about x, y and z. They apply about z first, then x, then y.
    Degrees(Vec3),
    /// The x, y, z and w of a quaternion.
    Quaternion([f64; 4]),
}

/// Why a [`Transform`] cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TransformError {
    /// The move is not finite, or too long.
    #[error("translation is {0}; give finite numbers within 1e9 of zero")]
    Translation(Vec3),
    /// An angle is not finite.
    #[error("rotation is {0}; give finite angles in degrees")]
    Angles(Vec3),
    /// The quaternion's length is far from 1.
    #[error("rotation is {0:?}; four numbers must be a quaternion of length 1")]
    Quaternion([f64; 4]),
}

impl Default for Rotation {
    fn default() -> Self {
        Self::Degrees(Vec3::ZERO)
    }
}

impl Rotation {
    /// The x, y, z and w of its quaternion. One that was given as such comes back as it was.
    pub fn to_quaternion(self) -> [f64; 4] {
        if let Self::Quaternion(parts) = self { parts } else { self.unit().to_array() }
    }

    fn unit(self) -> DQuat {
        let about = |axis: DVec3, degrees: f32| {
            let (sin, cos) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
            DQuat::from_vec4((axis * sin).extend(cos))
        };
        match self {
            Self::Degrees(Vec3 { x, y, z }) => {
                about(DVec3::Y, y) * about(DVec3::X, x) * about(DVec3::Z, z)
            }
            Self::Quaternion(parts) => DQuat::from_array(parts).normalize(),
        }
    }
}

impl Transform {
    /// A move with no turn.
    pub fn at(translation: impl IntoVec3) -> Self {
        Self { translation: translation.into_vec3(), ..Self::default() }
    }

    /// The same move, after a turn about the y axis.
    #[must_use]
    pub fn with_yaw(self, degrees: f32) -> Self {
        Self { rotation: Rotation::Degrees(Vec3::new(0.0, degrees, 0.0)), ..self }
    }

    /// Where `point` ends up.
    pub fn apply(&self, point: impl IntoVec3) -> Vec3 {
        Placement::of(self).place(point.into_vec3())
    }

    /// Checks both parts, and names the first that is out of range.
    pub fn validate(&self) -> Result<(), TransformError> {
        if !self.translation.abs().cmple(Vec3::splat(MAX_TRANSLATION)).all() {
            return Err(TransformError::Translation(self.translation));
        }
        match self.rotation {
            Rotation::Degrees(angles) if !angles.is_finite() => Err(TransformError::Angles(angles)),
            Rotation::Quaternion(q) if !(0.9..=1.1).contains(&DQuat::from_array(q).length()) => {
                Err(TransformError::Quaternion(q))
            }
            _ => Ok(()),
        }
    }

    /// `inner`, and then this.
    #[must_use]
    pub fn after(&self, inner: &Self) -> Self {
        if *self == Self::default() {
            return *inner;
        }
        let rotation = match inner.rotation == Rotation::default() {
            true => self.rotation,
            false => {
                Rotation::Quaternion((self.rotation.unit() * inner.rotation.unit()).to_array())
            }
        };
        Self { translation: self.apply(inner.translation), rotation }
    }
}

/// A [`Transform`], ready for many points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement(DAffine3);

impl Placement {
    /// The matrix of `transform`. Quarter turns are exact, so a wall on a cell's side stays on it.
    pub fn of(transform: &Transform) -> Self {
        let translation = transform.translation.as_dvec3();
        if transform.rotation == Rotation::default() {
            return Self(DAffine3::from_translation(translation));
        }
        let exact = |v: f64| if (v - libm::round(v)).abs() < 1e-12 { libm::round(v) } else { v };
        let matrix = DMat3::from_quat(transform.rotation.unit()).to_cols_array().map(exact);
        Self(DAffine3 { matrix3: DMat3::from_cols_array(&matrix), translation })
    }

    /// Where `point` ends up. A zero in it has no sign, so equal points have equal bytes.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.0.transform_point3(point.as_dvec3()).as_vec3() + Vec3::ZERO
    }

    /// The point that ends up at `point`: the inverse of [`place`](Self::place).
    #[inline]
    pub fn unplace(&self, point: Vec3) -> Vec3 {
        self.take_back(point.as_dvec3()).as_vec3() + Vec3::ZERO
    }

    /// What becomes of a direction, which is turned and not moved.
    #[inline]
    pub fn turn(&self, direction: Vec3) -> Vec3 {
        self.0.transform_vector3(direction.as_dvec3()).as_vec3() + Vec3::ZERO
    }

    /// The inverse of a turn is its transpose.
    #[inline]
    pub(crate) fn take_back(&self, point: DVec3) -> DVec3 {
        self.0.matrix3.transpose() * (point - self.0.translation)
    }

    /// Where the corners of the box from `min` to `max` end up.
    pub fn corners(&self, min: Vec3, max: Vec3) -> [Vec3; 8] {
        let is_high = |corner: usize| glam::BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        core::array::from_fn(|corner| self.place(Vec3::select(is_high(corner), max, min)))
    }

    /// Whether it turns only about y.
    pub fn is_upright(&self) -> bool {
        self.0.matrix3.y_axis == DVec3::Y
    }

    /// The bits of its matrix, to sort or to hash by.
    pub fn to_bits(&self) -> [u64; 12] {
        self.0.to_cols_array().map(f64::to_bits)
    }
}
