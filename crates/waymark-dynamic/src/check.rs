//! Checks on arguments, which fail with the argument's name.

use waymark::MAX_COORDINATE;

use crate::{DynamicError, Result, Vec3};

pub(crate) fn position(argument: &'static str, point: Vec3) -> Result<()> {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    let problem = format_args!("is {point}; it must be finite and within ±1e9");
    Err(DynamicError::invalid(argument, problem))
}

pub(crate) fn non_negative(argument: &'static str, size: f32) -> Result<()> {
    if (0.0..=MAX_COORDINATE).contains(&size) {
        return Ok(());
    }
    Err(DynamicError::invalid(argument, format_args!("is {size}; it must be from 0 to 1e9")))
}
