//! `waymark-grid` from outside. Expected values come from geometry, brute force or Moving AI.

mod fields;
#[cfg(feature = "image")]
mod images;
mod moves;
mod reference;
mod repair;
#[cfg(feature = "serde")]
mod saved;
mod scenarios;
mod text;
