//! Points as the flags take them and as messages show them.

use std::fmt;

use anyhow::{Result, bail};
use waymark::Vec3;

/// Three numbers with commas between them; blanks and brackets, as programs print them, are fine.
pub(crate) fn parse_point(text: &str) -> Result<Vec3> {
    let bare = text.trim().trim_matches(['(', ')', '[', ']']).replace('\u{2212}', "-");
    let numbers: Result<Vec<f32>, _> = bare.split(',').map(|word| word.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, z]) if [x, y, z].iter().all(|v| v.abs() <= 1e9) => Ok(Vec3::new(x, y, z)),
        _ => bail!(
            "give three numbers within 1e9 of zero, with commas between them, such as -5,0,3.5"
        ),
    }
}

pub(crate) fn parse_extents(text: &str) -> Result<Vec3> {
    let extents = parse_point(text)?;
    anyhow::ensure!(extents.min_element() >= 0.0, "extents must be 0 or more");
    Ok(extents)
}

/// A point for people, in the form that the flags take.
pub(crate) struct Point(pub(crate) Vec3);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3},{:.3},{:.3}", self.0.x, self.0.y, self.0.z)
    }
}
