//! What a mesh does not know: where the level is solid.

use crate::Vec3;

/// The solid things of a level, as far as a ray can tell. Implement it with a physics engine, or
/// with the triangles that the mesh was baked from.
pub trait Solids: Sync {
    /// The first point of the segment that meets something solid, from either side of a face.
    fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3>;

    /// Whether there is anything to ask at this point. Where there is not, as in a part of the level
    /// that was loaded without its triangles, a ray that meets nothing proves nothing.
    fn is_known_at(&self, point: Vec3) -> bool {
        let _ = point;
        true
    }
}
