//! A triangle in, its parts near the grid out. A face is kept in single precision, and that of a ground plane
//! or a wall many kilometres wide would be too coarse.

use alloc::vec::Vec;

use glam::{DVec3, IVec2, Vec3A, Vec3Swizzles};

use crate::exact::convex::Arena;
use crate::exact::space::Space;

/// How many cells beyond the grid a corner may lie.
const MARGIN: i32 = 4096;

/// A box in the world, of any height.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    min: Vec3A,
    max: Vec3A,
}

impl Vicinity {
    /// That of a grid of some `size`.
    pub(super) fn of(space: &Space, size: IVec2) -> Self {
        let corner = |cell: IVec2, y| space.world(cell.as_dvec2().extend(0.0)).with_y(y).into();
        Self { min: corner(IVec2::splat(-MARGIN), f32::MIN), max: corner(size + MARGIN, f32::MAX) }
    }

    #[inline(always)]
    pub(super) fn holds(self, [a, b, c]: [Vec3A; 3]) -> bool {
        (a.min(b).min(c).cmpge(self.min) & a.max(b).max(c).cmple(self.max)).all()
    }

    #[cold]
    pub(super) fn parts_of(self, triangle: [Vec3A; 3]) -> Vec<[Vec3A; 3]> {
        let mut arena = Arena::default();
        let whole = arena.add(&triangle.map(|corner| corner.as_dvec3().xzy()));
        let part = arena.clip_to_square(whole, [self.min, self.max].map(|at| at.as_dvec3().xz()));
        let fan = arena[part].windows(2).skip(1).map(|edge| [arena[part][0], edge[0], edge[1]]);
        fan.map(|corners| corners.map(|corner| DVec3::xzy(corner).as_vec3a())).collect()
    }
}
