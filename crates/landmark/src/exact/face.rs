//! One of the level's triangles, in the coordinates of the exact mesh.

use glam::{DVec2, DVec3};

use super::convex::Plane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Walkable = 1,
    /// It faces up, but is too steep to walk on.
    Steep = 2,
    /// It is upright, or faces down.
    Wall = 4,
    /// Nobody walks on it or steps over it.
    Barrier = 8,
    /// A part of the bottom of a volume, which blocks the ground up to the face's highest point.
    Volume = 16,
}

/// Where each field lies among the words of a [`Face`]. All but the last two are floats.
pub(super) mod field {
    /// The x, the height and the z of each corner, counter-clockwise in the plan. Unless the face faces up,
    /// the first edge is the longest there.
    pub(in crate::exact) const CORNERS: usize = 0;
    pub(in crate::exact) const BOTTOM: usize = 9;
    pub(in crate::exact) const TOP: usize = 10;
    /// On x and on z; 0 unless it faces up.
    pub(in crate::exact) const GRADIENT: usize = 11;
    /// What rounding took off the height of the first corner.
    pub(in crate::exact) const RESIDUE: usize = 13;
    /// If it faces up, a hash of its corners. That decides every tie, so the order of the input never matters.
    pub(in crate::exact) const KEY: usize = 14;
    /// Its [`Kind`](super::Kind), and the flags below.
    pub(in crate::exact) const FLAGS: usize = 15;

    /// It has no width in the plan.
    pub(in crate::exact) const UPRIGHT: u32 = 1 << 5;
    /// No other walkable face runs along the edge from its first corner. The next two bits are the others'.
    pub(in crate::exact) const OPEN_EDGE: u32 = 1 << 6;
}

/// It fills one cache line and one vector, so eight are soon turned into [lanes](super::faces::FaceLanes).
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Face(pub(super) [u32; 16]);

impl Face {
    #[inline(always)]
    fn float(&self, field: usize) -> f64 {
        f32::from_bits(self.0[field]).into()
    }

    #[inline(always)]
    pub(super) fn is(&self, kind: Kind) -> bool {
        self.0[field::FLAGS] & kind as u32 != 0
    }

    #[inline(always)]
    pub(super) fn key(&self) -> u32 {
        self.0[field::KEY]
    }

    #[inline(always)]
    pub(super) fn corner(&self, corner: usize) -> DVec3 {
        let first = field::CORNERS + 3 * corner;
        DVec3::new(self.float(first), self.float(first + 2), self.float(first + 1))
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> [DVec3; 3] {
        [self.corner(0), self.corner(1), self.corner(2)]
    }

    /// For one that faces up. Level ground then has its true height, with no rounding.
    #[inline(always)]
    pub(super) fn corners_on_plane(&self) -> [DVec3; 3] {
        let on_plane = |corner: DVec3| corner.with_z(self.plane().height(corner.truncate()));
        [on_plane(self.corner(0)), on_plane(self.corner(1)), on_plane(self.corner(2))]
    }

    #[inline(always)]
    pub(super) fn plane(&self) -> Plane {
        let gradient = DVec2::new(self.float(field::GRADIENT), self.float(field::GRADIENT + 1));
        let first = self.corner(0);
        Plane::through(first.with_z(first.z + self.float(field::RESIDUE)), gradient)
    }

    /// Its lowest and its highest point.
    #[inline(always)]
    pub(super) fn heights(&self) -> [f64; 2] {
        [self.float(field::BOTTOM), self.float(field::TOP)]
    }

    /// Whether a point is over or under it.
    #[inline(always)]
    pub(super) fn holds(&self, point: DVec2) -> bool {
        let from_point = |corner: usize| self.corner(corner).truncate() - point;
        let [a, b, c] = [from_point(0), from_point(1), from_point(2)];
        (a.perp_dot(b) >= 0.0) & (b.perp_dot(c) >= 0.0) & (c.perp_dot(a) >= 0.0)
    }

    pub(super) fn has_corners_of(&self, other: &Self) -> bool {
        self.0[..field::BOTTOM] == other.0[..field::BOTTOM]
    }
}
