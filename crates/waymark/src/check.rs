//! Checks on arguments, which fail with the argument's name.

use crate::{DetourError, Result, Vec3};

/// The largest coordinate accepted. Below it, no product that a query forms can overflow.
pub const MAX_COORDINATE: f32 = 1e9;

/// The largest cost of a unit of distance. Below it, no path's cost can overflow.
pub const MAX_COST: f32 = 1e9;

/// The number of area ids.
pub const MAX_AREAS: usize = 64;

#[inline]
pub(crate) fn is_position(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

#[inline]
pub(crate) fn position(argument: &'static str, point: Vec3) -> Result<Vec3> {
    if is_position(point) { Ok(point) } else { Err(bad_position(argument, point)) }
}

#[cold]
fn bad_position(argument: &'static str, point: Vec3) -> DetourError {
    let problem = format_args!("is {point}; coordinates must be finite and within ±1e9");
    DetourError::invalid(argument, problem)
}

#[inline]
pub(crate) fn extents(argument: &'static str, extents: Vec3) -> Result<Vec3> {
    if extents.is_finite() && extents.cmpge(Vec3::ZERO).all() {
        return Ok(extents);
    }
    Err(DetourError::invalid(
        argument,
        format_args!("is {extents}; it must be finite and not negative"),
    ))
}

#[inline]
pub(crate) fn non_negative(argument: &'static str, value: f32) -> Result<f32> {
    if (0.0..=f32::MAX).contains(&value) {
        return Ok(value);
    }
    Err(DetourError::invalid(
        argument,
        format_args!("is {value}; it must be finite and not negative"),
    ))
}

pub(crate) fn area(argument: &'static str, area: u8) -> Result<u8> {
    if usize::from(area) < MAX_AREAS {
        return Ok(area);
    }
    Err(DetourError::invalid(argument, format_args!("is {area}; area ids run from 0 to 63")))
}

pub(crate) fn limit(
    resource: &'static str,
    count: usize,
    limit: usize,
    remedy: &'static str,
) -> Result<()> {
    if count <= limit {
        Ok(())
    } else {
        Err(DetourError::OutOfMemory { resource, count, limit, remedy })
    }
}
