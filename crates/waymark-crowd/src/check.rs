//! Checks on arguments, which fail with the argument's name.

use core::fmt::Display;
use core::ops::RangeInclusive;

use crate::{CrowdError, Result, Vec3};

/// The largest size, speed, time or weight. Below it, no product that a step forms can overflow.
pub(crate) const LARGEST: f32 = 1e6;

pub(crate) fn position(argument: &'static str, point: Vec3) -> Result<Vec3> {
    vector(argument, point, waymark::MAX_COORDINATE)
}

pub(crate) fn velocity(argument: &'static str, velocity: Vec3) -> Result<Vec3> {
    vector(argument, velocity, LARGEST)
}

fn vector(argument: &'static str, vector: Vec3, limit: f32) -> Result<Vec3> {
    if vector.abs().cmple(Vec3::splat(limit)).all() {
        return Ok(vector);
    }
    let problem = format_args!("is {vector}; coordinates must be finite and within ±{limit:e}");
    Err(CrowdError::invalid(argument, problem))
}

pub(crate) fn positive(argument: &'static str, value: f32) -> Result<f32> {
    within(argument, value, 1e-4..=LARGEST)
}

pub(crate) fn non_negative(argument: &'static str, value: f32) -> Result<f32> {
    within(argument, value, 0.0..=LARGEST)
}

pub(crate) fn within<T: PartialOrd + Display>(
    argument: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(CrowdError::invalid(
        argument,
        format_args!("is {value}; it must be from {least} to {most}"),
    ))
}
