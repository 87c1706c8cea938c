//! The bit sets of the public interface.

use bitflags::bitflags;

bitflags! {
    /// What it takes to cross a polygon. The named bits are RecastDemo's; the rest are yours, and
    /// every operation keeps them.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct PolyFlags: u16 {
        /// Plain ground.
        const WALK = 1;
        /// Water.
        const SWIM = 2;
        /// A door.
        const DOOR = 4;
        /// A jump.
        const JUMP = 8;
        /// Closed for now.
        const DISABLED = 16;
        /// A ladder or a ledge.
        const CLIMB = 32;
        const _ = !0;
    }
}

bitflags! {
    /// Options of [`NavMesh::build_from_recast`](crate::NavMesh::build_from_recast).
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct NavMeshFlags: u32 {
        /// Leaves Detour's bounding-volume tree out. Files get smaller and point queries slower.
        const NO_BV_TREE = 1;
    }
}

bitflags! {
    /// What a waypoint of a [`StraightPath`](crate::StraightPath) is.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[doc(alias = "dtStraightPathFlags")]
    pub struct StraightPathFlags: u8 {
        /// The path starts here.
        const START = 1;
        /// The path ends here.
        const END = 2;
        /// An off-mesh connection starts here, and leads to the next waypoint.
        const OFF_MESH_CONNECTION = 4;
    }
}

/// The part of a polygon that can change while it is in a mesh.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tag {
    pub flags: PolyFlags,
    pub area: u8,
    /// Whether one of its gates is locked.
    pub is_locked: bool,
}

impl Tag {
    /// Of a polygon that is not locked.
    pub(crate) const fn new(flags: PolyFlags, area: u8) -> Self {
        Self { flags, area, is_locked: false }
    }

    /// Detour knows no gates, and none of its filters admits a polygon without flags.
    pub(crate) fn flags_for_detour(self) -> PolyFlags {
        if self.is_locked { PolyFlags::empty() } else { self.flags }
    }
}
