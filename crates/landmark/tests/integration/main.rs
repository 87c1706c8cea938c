//! `landmark` through its public API.

mod bad_input;
mod builder;
mod erosion;
mod geometry;
mod open_floor;
mod reference;
mod reference_cases;
mod solids;
mod soundness;
mod spans;
mod stages;
mod tiles;
