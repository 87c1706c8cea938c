//! Where cells lie in the world.

use landmark_common::Vec3;

/// A regular grid of cells in the world, seen from one of its cells.
///
/// The tiles of a level share an origin and differ in their offset, so that they agree exactly on
/// every cell and corner that they have in common. Under [`compat`](crate::RecastConfig::compat)
/// each tile has an origin of its own instead, as in Recast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub(crate) origin: Vec3,
    pub(crate) offset: [i32; 2],
    pub(crate) cs: f32,
    pub(crate) ch: f32,
}

impl Lattice {
    /// The lowest corner of the level's cell (0, 0).
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Which of the level's cells, on x and z, is the local cell (0, 0).
    pub fn offset(&self) -> [i32; 2] {
        self.offset
    }

    /// The width of a cell.
    pub fn cs(&self) -> f32 {
        self.cs
    }

    /// The height of a cell.
    pub fn ch(&self) -> f32 {
        self.ch
    }

    /// The world position of the lowest corner of the local cell (`x`, `y`, `z`).
    #[inline]
    pub fn position(&self, x: i32, y: i32, z: i32) -> Vec3 {
        let (x, z) = (x.saturating_add(self.offset[0]), z.saturating_add(self.offset[1]));
        self.origin + Vec3::new(x as f32 * self.cs, y as f32 * self.ch, z as f32 * self.cs)
    }
}

/// A step to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards lower x.
    NegX,
    /// Towards higher z.
    PosZ,
    /// Towards higher x.
    PosX,
    /// Towards lower z.
    NegZ,
}

impl Direction {
    /// All four, in the order of their values.
    pub const ALL: [Self; 4] = [Self::NegX, Self::PosZ, Self::PosX, Self::NegZ];

    /// The step on x and z.
    #[inline]
    pub const fn step(self) -> [i32; 2] {
        STEPS[self as usize]
    }
}

// The stages turn by adding to a direction, so they hold it as an index.
pub(crate) const NEG_X: usize = Direction::NegX as usize;
pub(crate) const POS_Z: usize = Direction::PosZ as usize;
pub(crate) const POS_X: usize = Direction::PosX as usize;
pub(crate) const NEG_Z: usize = Direction::NegZ as usize;
pub(crate) const STEPS: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// The direction after `dir` in [`Direction::ALL`].
#[inline]
pub(crate) const fn turn(dir: usize) -> usize {
    (dir + 1) & 3
}

/// The direction before `dir` in [`Direction::ALL`].
#[inline]
pub(crate) const fn turn_back(dir: usize) -> usize {
    (dir + 3) & 3
}
