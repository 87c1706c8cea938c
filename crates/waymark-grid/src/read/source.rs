//! Grids from the user's own map types.

use crate::grid::Stacked;
use crate::{Cell, Compact2D, Grid, Result, Walled};

/// A 2D map of your own, such as a tile map, that a [`Compact2D`] can be made from.
pub trait Source2D {
    /// The number of cells along x.
    fn width(&self) -> usize;
    /// The number of cells along y.
    fn height(&self) -> usize;
    /// What is at a position. Each position inside the size is asked for once.
    fn cell(&self, x: usize, y: usize) -> Cell;
}

/// A map of your own with layers, such as a voxel world, that a [`Compact25D`](crate::Compact25D)
/// or a [`Compact3D`](crate::Compact3D) can be made from.
pub trait Source3D {
    /// The number of cells along x.
    fn width(&self) -> usize;
    /// The number of cells along y.
    fn height(&self) -> usize;
    /// The number of layers.
    fn depth(&self) -> usize;
    /// What is at a position. Each position inside the size is asked for once.
    fn cell(&self, x: usize, y: usize, z: usize) -> Cell;
}

impl Compact2D {
    /// Copies a map of your own.
    pub fn from_source(source: &(impl Source2D + ?Sized)) -> Result<Self> {
        Self::from_fn(source.width(), source.height(), |x, y| source.cell(x, y))
    }
}

impl<K: Stacked> Grid<K, Walled> {
    /// Copies a map of your own.
    pub fn from_source(source: &(impl Source3D + ?Sized)) -> Result<Self> {
        let size = [source.width(), source.height(), source.depth()];
        Self::build(size, |[x, y, z]| source.cell(x, y, z))
    }
}
