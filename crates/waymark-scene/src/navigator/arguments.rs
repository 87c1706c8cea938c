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

/// For a point that is not handed on to `waymark`, and so must be in range here.
#[inline]
pub(super) fn position(argument: &str, point: impl IntoVec3) -> Result<Vec3> {
    let point = finite(argument, point)?;
    if point.abs().max_element() <= MAX_COORDINATE {
        return Ok(point);
    }
    let problem = format_args!("it is {point}; give numbers within {MAX_COORDINATE:e} of zero");
    Err(SceneError::invalid(argument, problem))
}

/// Infinity is as far as any mesh reaches.
#[inline]
pub(super) fn distance(argument: &str, distance: f32) -> Result<f32> {
    Ok(cost(argument, distance)?.min(MAX_COORDINATE))
}

/// Infinity is as much as any path costs.
#[inline]
pub(super) fn cost(argument: &str, cost: f32) -> Result<f32> {
    if cost >= 0.0 {
        return Ok(cost.min(f32::MAX));
    }
    Err(SceneError::invalid(argument, format_args!("it is {cost}; give 0 or more")))
}
