//! Shapes that block ground and carry it.
//!
//! Each takes an `area` for its top: 63 for plain ground, 1 to 62 for ids of your own, and 0 to only
//! block. A top is walkable where it is flat enough and leaves the agent headroom. A steep part
//! that is lower than the agent's climb is a step, unless the area is 0. An id of your own also goes to
//! ground that lies at most `flag_merge_threshold` world units above the top, up to the climb.
//!
//! Constructors accept anything, and mistakes are reported when a collider is added to a mesh.

mod canvas;
mod capsule;
mod composite;
mod convex;
mod marks;
mod mesh;
mod rod;
mod surface;
mod tessellation;
mod trimesh;
mod voxel_mesh;
mod voxelize;

use core::fmt::Debug;

use crate::{Result, Vec3};
pub use canvas::{Canvas, Column};
pub use capsule::{CapsuleCollider, SphereCollider};
pub use composite::CompositeCollider;
pub use convex::{BoxCollider, CylinderCollider};
pub use landmark_common::Vec2;
pub(crate) use mesh::ColliderMesh;
use rod::Rod;
pub use surface::Surface;
pub use tessellation::Tessellation;
pub use trimesh::{ConvexTrimeshCollider, TrimeshCollider};

/// A shape that can be turned into voxels, and perhaps into triangles. It must give the same ones every time.
pub trait Collider: Debug + Send + Sync {
    /// The lowest and the highest corner of a box around it.
    fn bounds(&self) -> (Vec3, Vec3);

    /// Draws its part of one tile.
    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()>;

    /// Adds its triangles, for an exact mesh and for
    /// [`Geometry::from_collider`](crate::Geometry::from_collider). Unless it knows any, the tiles that it
    /// lies on are baked with voxel precision, and a geometry gets the faces of its voxels.
    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        mesh.voxelize(self)
    }

    /// Checks its fields, and names the first that is out of range.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}
