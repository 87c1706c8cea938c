//! Grids with walls and weights. Each cell stores the set of steps that can be taken from it, so a
//! search never looks at walls or at the rim, and an edit updates only the cells around it.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use super::directions::{HERE, UNIFORM, clear_of_corners, members};
use super::{Grid, Kind, Open, Shape, Storage};
use crate::{GridError, Mesh, Result};

const WEIGHTS: RangeInclusive<f32> = 1e-3..=1e6;

/// What a grid has at one position.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Cell {
    /// Open, with a weight of 1.
    #[default]
    Floor,
    /// Blocked.
    Wall,
    /// Open, and this many times as costly to cross as floor: from 0.001 to 1,000,000.
    Weighted(f32),
}

/// Marks a [`Grid`] that has walls and weights. It takes 4 bytes a cell, or 8 with weights.
#[derive(Debug, Clone)]
pub struct Walled {
    steps: Vec<u32>,
    weights: Vec<f32>,
    lightest: f32,
    cuts_corners: bool,
}

impl Walled {
    fn open(len: usize) -> Self {
        Self { steps: vec![HERE; len], weights: Vec::new(), lightest: 1.0, cuts_corners: false }
    }

    fn weight(&self, index: usize) -> f32 {
        self.weights.get(index).copied().unwrap_or(1.0)
    }
}

/// Grids are equal if their cells are, whatever edits led there.
impl PartialEq for Walled {
    fn eq(&self, other: &Self) -> bool {
        (self.cuts_corners, &self.steps) == (other.cuts_corners, &other.steps)
            && (0..self.steps.len()).all(|index| self.weight(index) == other.weight(index))
    }
}

impl Storage for Walled {
    #[inline]
    fn steps(&self, _: &Shape, index: usize) -> u32 {
        self.steps.get(index).copied().unwrap_or(0)
    }

    #[inline]
    fn weights(&self) -> &[f32] {
        &self.weights
    }

    fn lightest(&self) -> f32 {
        self.lightest
    }
}

impl<K: Kind> Grid<K, Walled> {
    /// Whether a diagonal step may brush past walls, or slip between two. By default it needs all
    /// the cells beside it open.
    #[must_use]
    pub fn with_corner_cutting(mut self, cuts_corners: bool) -> Self {
        self.cells.cuts_corners = cuts_corners;
        self.linked()
    }

    /// Whether diagonal steps may brush past walls.
    pub fn cuts_corners(&self) -> bool {
        self.cells.cuts_corners
    }

    /// Keeps the zone of the first open cell, and makes walls of the others.
    #[must_use]
    pub fn unique(self) -> Self {
        let origin = self.open_cells().next();
        self.zone_of(origin.unwrap_or(0))
    }

    /// Keeps the zone that is reachable from an open cell, and makes walls of the others.
    pub fn unique_from(self, origin: usize) -> Result<Self> {
        self.open_index(self.shape.checked_position(origin)?)?;
        Ok(self.zone_of(origin))
    }

    fn zone_of(mut self, origin: usize) -> Self {
        let mut zone = self.reachable_from(origin).into_iter().peekable();
        for index in (0..self.len()).filter(|index| zone.next_if_eq(index).is_none()) {
            self.store(index, false, 1.0);
        }
        self.linked()
    }

    /// Asks for the cells in the order of their indices.
    pub(crate) fn build(
        size: [usize; 3],
        mut cell: impl FnMut([usize; 3]) -> Cell,
    ) -> Result<Self> {
        let shape = Shape::new(size)?;
        let mut grid = Self { cells: Walled::open(shape.len), shape, kind: PhantomData };
        for index in 0..grid.len() {
            let position = grid.shape.position(index);
            let cell = cell(position);
            grid.store(index, cell != Cell::Wall, checked_weight(cell, position)?);
        }
        Ok(grid.linked())
    }

    pub(super) fn replace(&mut self, position: [usize; 3], cell: Cell) -> Result<usize> {
        let index = self.shape.index(position)?;
        self.store(index, cell != Cell::Wall, checked_weight(cell, position)?);
        for step in members(self.shape.steps_inside(index)) {
            self.link(self.shape.neighbor(index, step));
        }
        Ok(index)
    }

    /// Leaves the steps of the cell and of those around it out of date.
    fn store(&mut self, index: usize, is_open: bool, weight: f32) {
        let cells = &mut self.cells;
        cells.steps[index] = if is_open { HERE } else { 0 };
        if weight != cells.weight(index) {
            cells.weights.resize(cells.steps.len(), 1.0);
            cells.weights[index] = weight;
            cells.lightest = cells.lightest.min(weight);
        }
    }

    fn linked(mut self) -> Self {
        (0..self.len()).for_each(|index| self.link(index));
        self
    }

    fn link(&mut self, index: usize) {
        if !self.is_open(index) {
            return;
        }
        let (inside, weight) = (self.shape.steps_inside(index), self.cells.weight(index));
        let (mut open, mut same_weights) = (0, true);
        for step in members(inside) {
            let neighbor = self.shape.neighbor(index, step);
            open |= u32::from(self.is_open(neighbor)) << step;
            same_weights &= self.cells.weight(neighbor) == weight;
        }
        let all_clear = self.cells.cuts_corners || open == inside;
        let steps = if all_clear { open } else { clear_of_corners(open) };
        self.cells.steps[index] = steps | if open == inside && same_weights { UNIFORM } else { 0 };
    }
}

/// An open grid that walls can be added to.
impl<K: Kind> From<Grid<K, Open>> for Grid<K, Walled> {
    fn from(Grid { shape, kind, .. }: Grid<K, Open>) -> Self {
        Self { cells: Walled::open(shape.len), shape, kind }.linked()
    }
}

fn checked_weight(cell: Cell, position: [usize; 3]) -> Result<f32> {
    match cell {
        Cell::Floor | Cell::Wall => Ok(1.0),
        Cell::Weighted(weight) if WEIGHTS.contains(&weight) => Ok(weight),
        Cell::Weighted(weight) => Err(GridError::InvalidWeight { position, weight }),
    }
}
