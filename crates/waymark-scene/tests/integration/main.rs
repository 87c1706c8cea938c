//! Scenes, artifacts and the navigator, used from outside.

mod artifacts;
mod baking;
mod changes;
mod content;
mod corridor;
mod files;
mod generator;
mod includes;
mod keyed_queries;
mod keys;
mod levels;
mod paths;
mod precision;
mod probes;
mod questions;
mod refusals;
mod shapes;
mod solids;
mod stitching;
mod validation;
mod wide_links;
mod world;
mod worlds;
