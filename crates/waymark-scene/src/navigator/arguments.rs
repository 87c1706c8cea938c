//! Checks on a query's arguments. `waymark` checks too, but under the names of its own.

use crate::scene::check::MAX_COORDINATE;
use crate::{IntoVec3, Result, SceneError, Vec3};

#[inline]
pub(crate) fn finite(argument: &str, point: impl IntoVec3) -> Result<Vec3> {
    let point = point.into_vec3();
    if point.is_finite() { Ok(point) } else { Err(not_finite(argument, point)) }
}

#[cold]
fn not_finite(argument: &str, point: Vec3) -> SceneError {
    SceneError::invalid(argument, format_args!("it is {point}; give finite numbers"))
}

/// Infinity is as far as any mesh reaches.
#[inline]
pub(super) fn distance(argument: &str, distance: f32) -> Result<f32> {
    if distance >= 0.0 {
        return Ok(distance.min(MAX_COORDINATE));
    }
    Err(SceneError::invalid(argument, format_args!("it is {distance}; give 0 or more")))
}
