//! One of the level's triangles, in the coordinates of the exact mesh.

use glam::{DVec2, DVec3, Vec3};

use super::convex::{Plane, extremes, greater, lesser};
use super::space::Space;

/// A face that rises more than this over a cell is upright: too narrow to stand on or to lean.
const UPRIGHT: f64 = 30.0;

/// A face that is no wider than this in the plan counts as a line there.
const NO_WIDTH: f64 = 2e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Walkable,
    /// It faces up, but is too steep to walk on.
    Steep,
    /// It is upright, or faces down.
    Wall,
    /// Nobody walks on it or steps over it.
    Barrier,
    /// A part of the bottom of a volume, which blocks the ground up to the face's highest point.
    Volume,
}

impl Kind {
    #[inline]
    pub(super) fn faces_up(self) -> bool {
        matches!(self, Self::Walkable | Self::Steep)
    }
}

pub(super) struct Face {
    /// Counter-clockwise. Unless it faces up, the first edge is the longest in the plan.
    corners: [DVec3; 3],
    pub(super) kind: Kind,
    /// It has no width in the plan.
    pub(super) is_upright: bool,
    /// A hash of its corners. It decides every tie, so that the order of the input never matters.
    pub(super) key: u32,
    /// Those of its corners, if it faces up.
    hashes: [u32; 3],
    /// Level, unless it faces up.
    plane: Plane,
    heights: [f32; 2],
}

impl Face {
    #[inline(always)]
    pub(super) fn new(space: &Space, world: [Vec3; 3], mut kind: Kind) -> Self {
        let mix = |key: u32, value: u32| (key.rotate_left(13) ^ value).wrapping_mul(0x9e37_79b1);
        // Adding zero makes -0 the same as 0.
        let hash =
            |corner: Vec3| (corner + 0.0).to_array().map(f32::to_bits).into_iter().fold(0, mix);
        let hashes = [hash(world[0]), hash(world[2]), hash(world[1])];
        let key = hashes.into_iter().fold(0, mix);
        let mut corners @ [a, b, c] =
            [space.local(world[0]), space.local(world[2]), space.local(world[1])];
        let (normal, [bottom, top]) = ((b - a).cross(c - a), extremes([a.z, b.z, c.z].into_iter()));
        let heights = [bottom as f32, top as f32];
        let (mut gradient, mut is_upright) = (DVec2::ZERO, false);
        if kind.faces_up()
            && normal.z * normal.z.abs() * (UPRIGHT * UPRIGHT) > normal.truncate().length_squared()
        {
            gradient = normal.truncate() * (-1.0 / normal.z);
        } else {
            kind = if kind.faces_up() { Kind::Wall } else { kind };
            let [a, b, c] = if normal.z < 0.0 { [a, c, b] } else { [a, b, c] };
            let [ab, bc, ca] = [b - a, c - b, a - c].map(|edge| edge.truncate().length_squared());
            let longest = greater(ab, greater(bc, ca));
            corners = if ab == longest {
                [a, b, c]
            } else if bc == longest {
                [b, c, a]
            } else {
                [c, a, b]
            };
            is_upright = normal.z * normal.z <= NO_WIDTH * NO_WIDTH * longest;
        }
        Self { corners, kind, is_upright, key, hashes, plane: Plane::through(a, gradient), heights }
    }

    /// A part of the bottom of a volume.
    pub(super) fn of_volume(space: &Space, world: [Vec3; 3], top: f64) -> Self {
        let face = Self::new(space, world, Kind::Volume);
        Self { heights: [face.heights[0], top as f32], ..face }
    }

    #[inline]
    pub(super) fn corners(&self) -> &[DVec3; 3] {
        &self.corners
    }

    #[inline]
    pub(super) fn plane(&self) -> Plane {
        self.plane
    }

    /// Its lowest and its highest point.
    #[inline]
    pub(super) fn heights(&self) -> [f64; 2] {
        [self.heights[0].into(), self.heights[1].into()]
    }

    /// Whether it has any of a square, and whether all.
    #[inline]
    pub(super) fn overlap(&self, centre: DVec2, half_side: f64) -> Overlap {
        let from_centre = |corner: usize| self.corners[corner].truncate() - centre;
        let [a, b, c] = [from_centre(0), from_centre(1), from_centre(2)];
        let reaches = |[a, b, c]: [f64; 3]| {
            (lesser(a, lesser(b, c)) <= half_side) & (greater(a, greater(b, c)) >= -half_side)
        };
        let mut overlap = Overlap {
            is_some: reaches([a.x, b.x, c.x]) & reaches([a.y, b.y, c.y]),
            is_whole: true,
        };
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let (inside, reach) = (from.perp_dot(to), (to - from).abs().element_sum() * half_side);
            overlap.is_some &= inside >= -reach;
            overlap.is_whole &= inside >= reach;
        }
        overlap
    }

    /// Like `overlap(..).is_some` for a square that its bounds reach, and quicker for a wall.
    #[inline]
    pub(super) fn may_overlap(&self, centre: DVec2, half_side: f64) -> bool {
        if !self.is_upright {
            return self.overlap(centre, half_side).is_some;
        }
        let [from, to] = [0, 1].map(|corner| self.corners[corner].truncate() - centre);
        from.perp_dot(to).abs() <= (to - from).abs().element_sum() * half_side
    }

    /// Whether it runs the other way along the edge that starts at a corner of `other`. Both face up.
    #[inline]
    pub(super) fn shares_edge(&self, other: &Self, corner: usize) -> bool {
        let ([a, b, c], from, to) =
            (self.hashes, other.hashes[(corner + 1) % 3], other.hashes[corner]);
        (a == from) & (b == to) | (b == from) & (c == to) | (c == from) & (a == to)
    }

    pub(super) fn has_corners_of(&self, other: &Self) -> bool {
        self.corners == other.corners
    }
}

#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub(super) is_some: bool,
    pub(super) is_whole: bool,
}
