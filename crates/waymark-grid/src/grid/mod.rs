//! The six kinds of grid, as one type. A cell's index is `x + width * (y + height * z)`.

mod canonical;
mod coordinates;
mod directions;
mod kinds;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod walled;

use core::marker::PhantomData;

pub(crate) use canonical::Arrival;
use directions::{ALL, HERE, LENGTHS, UNIFORM, members};
pub use kinds::{Flat, Layered, Open, Volume};
pub(crate) use kinds::{Kind, Stacked, Storage};
pub use shape::MAX_CELLS;
use shape::Shape;
#[cfg(any(feature = "image", feature = "serde"))]
pub(crate) use shape::cell_count;
pub use walled::{Cell, Walled};

use crate::{Gate, Mesh, Result};

/// A 2D grid with walls and weights.
pub type Compact2D = Grid<Flat, Walled>;
/// Layers with walls and weights. Open cells that lie directly above each other are joined.
pub type Compact25D = Grid<Layered, Walled>;
/// A volume with walls and weights.
pub type Compact3D = Grid<Volume, Walled>;
/// An open rectangle.
pub type Full2D = Grid<Flat, Open>;
/// A stack of open rectangles.
pub type Full25D = Grid<Layered, Open>;
/// An open box.
pub type Full3D = Grid<Volume, Open>;

/// A grid of cells. Use it by one of its names, such as [`Compact2D`] or [`Full3D`].
///
/// `K` is [`Flat`], [`Layered`] or [`Volume`], and `S` is [`Walled`] or [`Open`]. A step costs its
/// length (1, √2 or √3) times the mean weight of its two cells. A cell's index is
/// `x + width * (y + height * z)`, and stays the same when walls come and go.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid<K, S> {
    shape: Shape,
    cells: S,
    kind: PhantomData<K>,
}

impl<K: Kind, S: Storage> Grid<K, S> {
    /// The number of cells along x.
    pub fn width(&self) -> usize {
        self.shape.size[0]
    }

    /// The number of cells along y. In text and images, y counts rows from the top.
    pub fn height(&self) -> usize {
        self.shape.size[1]
    }

    /// The number of layers, along z.
    pub fn depth(&self) -> usize {
        self.shape.size[2]
    }

    /// The indices of the cells that are not walls, in ascending order.
    pub fn open_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.shape.len).filter(|&index| self.is_open(index))
    }

    /// What is at an index. Everything outside the grid is wall.
    pub fn cell(&self, index: usize) -> Cell {
        match self.cells.weights().get(index) {
            _ if !self.is_open(index) => Cell::Wall,
            None | Some(1.0) => Cell::Floor,
            Some(&weight) => Cell::Weighted(weight),
        }
    }
}

impl<K: Kind> Grid<K, Open> {
    fn of_size(size: [usize; 3]) -> Result<Self> {
        Ok(Self { shape: Shape::new(size)?, cells: Open, kind: PhantomData })
    }

    /// The grid as it is: an open grid is one zone.
    #[must_use]
    pub fn unique(self) -> Self {
        self
    }
}

impl Full2D {
    /// An open rectangle. It fails with no cells or more than [`MAX_CELLS`].
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::of_size([width, height, 1])
    }
}

impl<K: Stacked> Grid<K, Open> {
    /// An open box. It fails with no cells or more than [`MAX_CELLS`].
    pub fn new(width: usize, height: usize, depth: usize) -> Result<Self> {
        Self::of_size([width, height, depth])
    }
}

impl<K: Kind, S: Storage> Mesh for Grid<K, S> {
    fn len(&self) -> usize {
        self.shape.len
    }

    #[inline]
    fn gates(&self, from: usize) -> impl Iterator<Item = Gate> {
        self.onward(from, Arrival::UNKNOWN).map(|(gate, _)| gate)
    }

    #[inline]
    fn onward(&self, to: usize, arrival: Arrival) -> impl Iterator<Item = (Gate, Arrival)> {
        let (steps, weights) = (self.cells.steps(&self.shape, to), self.cells.weights());
        let worthwhile =
            if steps & UNIFORM == 0 { ALL } else { K::CONTINUATIONS[usize::from(arrival.0 % 32)] };
        let own_weight = weights.get(to).copied();
        members(steps & worthwhile & K::STEPS & !HERE).map(move |step| {
            let target = self.shape.neighbor(to, step);
            let distance = match own_weight {
                Some(own) => LENGTHS[step] * (0.5 * (own + weights[target])),
                None => LENGTHS[step],
            };
            (Gate { target, distance }, Arrival(step as u8))
        })
    }

    #[inline]
    fn is_open(&self, index: usize) -> bool {
        self.cells.steps(&self.shape, index) & HERE != 0
    }

    fn least_cost(&self) -> f32 {
        self.cells.lightest()
    }

    fn surroundings(&self, index: usize) -> impl Iterator<Item = usize> {
        let steps = self.shape.steps_inside(index) & K::STEPS & !HERE;
        members(steps).map(move |step| self.shape.neighbor(index, step))
    }
}
