//! Judges a `NavMesh` by the source triangles alone. It shares no code with the bake.
//!
//! A [`Level`] answers questions about the triangles, and a [`Surface`] is a copy of a mesh. Both
//! are in metres and in `f64`. Each of the other modules takes one measure of a surface.

mod clearance;
mod findings;
mod grid;
mod ground;
mod heights;
mod level;
mod plan;
mod report;
mod room;
mod routes;
mod solids;
mod soundness;
mod support;
mod surface;
mod walls;

pub(super) use level::Level;
pub(super) use plan::distance_to_polygon;
pub(super) use report::{Report, Targets};
pub(super) use surface::Surface;

/// How much nearer than the radius a mesh may come to a wall or a drop.
pub(super) const CLEARANCE_SLACK: f64 = 0.01;
/// How far a height may be off, and so how far a step or a ceiling may be misjudged.
const HEIGHT_SLACK: f64 = 0.03;
