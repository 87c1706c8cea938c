//! The dynamic mesh from outside.

#[cfg(feature = "std")]
mod asynchronous;
mod blockers;
mod editing;
mod endless;
mod exact;
mod files;
mod geometry;
mod handles;
mod obstacles;
mod rays;
mod round_trips;
mod shapes;
mod support;
mod zone_edits;
mod zones;
