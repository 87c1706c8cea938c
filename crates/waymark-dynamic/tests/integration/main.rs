//! The dynamic mesh from outside.

#[cfg(feature = "std")]
mod asynchronous;
mod editing;
mod endless;
mod files;
mod obstacles;
mod rays;
mod round_trips;
mod shapes;
mod support;
mod zones;
