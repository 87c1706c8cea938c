//! The dynamic mesh from outside.

#[cfg(feature = "std")]
mod asynchronous;
mod editing;
mod files;
mod rays;
mod round_trips;
mod shapes;
mod support;
