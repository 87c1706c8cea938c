//! Shapes that block ground and carry it.
//!
//! Each takes an `area` for its top: 63 for plain ground, 1 to 62 for ids of your own, and 0 to only
//! block. A top is walkable where it is flat enough and leaves the agent headroom. Where a part that
//! is too steep rises at most `flag_merge_threshold` world units above walkable ground, that stays
//! walkable; more than the agent's climb counts as the climb.
//!
//! Constructors accept anything, and mistakes are reported when a collider is added to a mesh.

mod canvas;
mod capsule;
mod composite;
mod convex;
mod trimesh;

use core::fmt::Debug;

use crate::{DynamicError, Result, Vec3};
pub use canvas::{Canvas, Column, Surface};
pub use capsule::{CapsuleCollider, SphereCollider};
pub use composite::CompositeCollider;
pub use convex::{BoxCollider, CylinderCollider};
pub use trimesh::{ConvexTrimeshCollider, TrimeshCollider};

/// The largest coordinate or size, as in a navigation mesh.
const LIMIT: f32 = 1e9;

/// A shape that can be turned into voxels. It must give the same ones every time.
pub trait Collider: Debug + Send + Sync {
    /// The lowest and the highest corner of a box around it.
    fn bounds(&self) -> (Vec3, Vec3);

    /// Draws its part of one tile.
    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()>;

    /// Checks its fields, and names the first that is out of range.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn check_point(argument: &'static str, point: Vec3) -> Result<()> {
    let is_near = point.abs().cmple(Vec3::splat(LIMIT)).all();
    let problem = format_args!("is {point}; it must be finite and within ±1e9");
    is_near.then_some(()).ok_or_else(|| DynamicError::invalid(argument, problem))
}

fn check_size(argument: &'static str, size: f32) -> Result<()> {
    let problem = format_args!("is {size}; it must be from 0 to 1e9");
    (0.0..=LIMIT)
        .contains(&size)
        .then_some(())
        .ok_or_else(|| DynamicError::invalid(argument, problem))
}

/// A line with a radius: what capsules and cylinders are made from.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Rod {
    start: Vec3,
    end: Vec3,
    radius: f32,
}

impl Rod {
    fn validate(&self) -> Result<()> {
        check_point("start", self.start)?;
        check_point("end", self.end)?;
        check_size("radius", self.radius)
    }

    fn bounds(&self, reach: Vec3) -> (Vec3, Vec3) {
        (self.start.min(self.end) - reach, self.start.max(self.end) + reach)
    }
}
