//! The calls that take or give positions, in their forms for two and for three coordinates.

use super::{Cell, Compact2D, Flat, Grid, Kind, Stacked, Storage, Walled};
use crate::{GridError, Mesh, Result};

impl<K: Kind, S: Storage> Grid<K, S> {
    pub(super) fn open_index(&self, position: [usize; 3]) -> Result<usize> {
        let index = self.shape.index(position)?;
        if self.is_open(index) { Ok(index) } else { Err(GridError::Wall { position }) }
    }
}

impl<S: Storage> Grid<Flat, S> {
    /// The index of an open cell. It fails for a wall and outside the grid.
    pub fn xy_to_index(&self, x: usize, y: usize) -> Result<usize> {
        self.open_index([x, y, 0])
    }

    /// The position of a cell, open or not.
    pub fn index_to_xy(&self, index: usize) -> Result<(usize, usize)> {
        self.shape.checked_position(index).map(|[x, y, _]| (x, y))
    }
}

impl<K: Stacked, S: Storage> Grid<K, S> {
    /// The index of an open cell. It fails for a wall and outside the grid.
    pub fn xyz_to_index(&self, x: usize, y: usize, z: usize) -> Result<usize> {
        self.open_index([x, y, z])
    }

    /// The position of a cell, open or not.
    pub fn index_to_xyz(&self, index: usize) -> Result<(usize, usize, usize)> {
        self.shape.checked_position(index).map(Into::into)
    }
}

impl Compact2D {
    /// A grid whose cells are what `cell(x, y)` says.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut cell: impl FnMut(usize, usize) -> Cell,
    ) -> Result<Self> {
        Self::build([width, height, 1], |[x, y, _]| cell(x, y))
    }

    /// Changes a cell, and returns its index for [`repair`](crate::Gradient::repair).
    pub fn set_cell(&mut self, x: usize, y: usize, cell: Cell) -> Result<usize> {
        self.replace([x, y, 0], cell)
    }
}

impl<K: Stacked> Grid<K, Walled> {
    /// A grid whose cells are what `cell(x, y, z)` says.
    pub fn from_fn(
        width: usize,
        height: usize,
        depth: usize,
        mut cell: impl FnMut(usize, usize, usize) -> Cell,
    ) -> Result<Self> {
        Self::build([width, height, depth], |[x, y, z]| cell(x, y, z))
    }

    /// Changes a cell, and returns its index for [`repair`](crate::Gradient::repair).
    pub fn set_cell(&mut self, x: usize, y: usize, z: usize, cell: Cell) -> Result<usize> {
        self.replace([x, y, z], cell)
    }
}
