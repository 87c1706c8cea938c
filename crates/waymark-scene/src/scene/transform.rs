//! Where things stand. Transforms are composed in `f64` with `libm`, so they are the same everywhere.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::{IntoVec3, Vec3};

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

impl Default for Rotation {
    fn default() -> Self {
        Self::Degrees(Vec3::ZERO)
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

    pub(crate) fn check(&self) -> Result<(), String> {
        super::check::point("translation", self.translation)?;
        match self.rotation {
            Rotation::Degrees(angles) if !angles.is_finite() => {
                Err(format!("rotation is {angles}; give finite angles in degrees"))
            }
            Rotation::Quaternion(q) if !(0.9..=1.1).contains(&DQuat::from_array(q).length()) => {
                Err(format!("rotation is {q:?}; four numbers must be a quaternion of length 1"))
            }
            _ => Ok(()),
        }
    }

    /// `inner`, and then this.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        if *self == Self::default() {
            return *inner;
        }
        let rotation = match inner.rotation == Rotation::default() {
            true => self.rotation,
            false => Rotation::Quaternion((self.quaternion() * inner.quaternion()).to_array()),
        };
        Self { translation: self.apply(inner.translation), rotation }
    }

    fn quaternion(&self) -> DQuat {
        let about = |axis: DVec3, degrees: f32| {
            let (sin, cos) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
            DQuat::from_vec4((axis * sin).extend(cos))
        };
        match self.rotation {
            Rotation::Degrees(Vec3 { x, y, z }) => {
                about(DVec3::Y, y) * about(DVec3::X, x) * about(DVec3::Z, z)
            }
            Rotation::Quaternion(parts) => DQuat::from_array(parts).normalize(),
        }
    }
}

/// A transform, ready for many points.
#[derive(Clone, Copy)]
pub(crate) struct Placement(DAffine3);

impl Placement {
    pub(crate) fn of(transform: &Transform) -> Self {
        // Quarter turns are exact, so that a wall on a cell's side stays on it.
        let exact = |v: f64| if (v - libm::round(v)).abs() < 1e-12 { libm::round(v) } else { v };
        let matrix = DMat3::from_quat(transform.quaternion()).to_cols_array().map(exact);
        let translation = transform.translation.as_dvec3();
        Self(DAffine3 { matrix3: DMat3::from_cols_array(&matrix), translation })
    }

    /// Adding zero makes a negative zero plain, so that equal points have equal bytes.
    pub(crate) fn place(&self, point: Vec3) -> Vec3 {
        self.0.transform_point3(point.as_dvec3()).as_vec3() + Vec3::ZERO
    }

    pub(crate) fn corners(&self, min: Vec3, max: Vec3) -> [Vec3; 8] {
        let is_high = |corner: usize| glam::BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        std::array::from_fn(|corner| self.place(Vec3::select(is_high(corner), max, min)))
    }
}
