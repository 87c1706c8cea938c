//! A grid's size, and the arithmetic between positions, indices and steps.

use super::directions::{self, ALL, ALONG};
use crate::{GridError, Result};

/// The most cells that a grid can have: 16,384 squared, or 645 cubed.
pub const MAX_CELLS: usize = 1 << 28;

/// The number of cells in a grid of this size, if there can be one.
pub(crate) fn cell_count(size: [usize; 3]) -> Result<usize> {
    match size.into_iter().fold(1, usize::saturating_mul) {
        0 => Err(GridError::Empty),
        len @ ..=MAX_CELLS => Ok(len),
        _ => Err(GridError::TooLarge { size }),
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    pub(super) size: [usize; 3],
    pub(super) len: usize,
    /// What each step adds to an index.
    offsets: [i32; 32],
    per_row: Divisor,
    per_layer: Divisor,
}

/// Divides numbers up to `MAX_CELLS` by multiplying (Granlund and Montgomery, 1994).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Divisor {
    factor: u64,
    shift: u32,
}

impl Divisor {
    fn new(divisor: usize) -> Self {
        let shift = MAX_CELLS.ilog2() + divisor.next_power_of_two().ilog2();
        Self { factor: (1u64 << shift).div_ceil(divisor as u64), shift }
    }

    #[inline]
    fn divide(self, number: usize) -> usize {
        ((number as u64 * self.factor) >> self.shift) as usize
    }
}

impl Shape {
    pub(super) fn new(size: [usize; 3]) -> Result<Self> {
        let len = cell_count(size)?;
        let [width, height, _] = size.map(|extent| extent as isize);
        let offsets = core::array::from_fn(|bit| {
            let [x, y, z] = directions::step(bit);
            (x + width * (y + height * z)) as i32
        });
        let (per_row, per_layer) = (Divisor::new(size[0]), Divisor::new(size[1]));
        Ok(Self { size, len, offsets, per_row, per_layer })
    }

    pub(super) fn index(&self, position: [usize; 3]) -> Result<usize> {
        let (size @ [width, height, depth], [x, y, z]) = (self.size, position);
        if x < width && y < height && z < depth {
            Ok(x + width * (y + height * z))
        } else {
            Err(GridError::OutOfBounds { position, size })
        }
    }

    pub(super) fn checked_position(&self, index: usize) -> Result<[usize; 3]> {
        if index < self.len {
            Ok(self.position(index))
        } else {
            Err(GridError::InvalidIndex { index, len: self.len })
        }
    }

    #[inline]
    pub(super) fn position(&self, index: usize) -> [usize; 3] {
        let row = self.per_row.divide(index);
        let layer = self.per_layer.divide(row);
        [index - row * self.size[0], row - layer * self.size[1], layer]
    }

    /// The steps from a cell that stay in the grid; none if the cell itself is outside.
    #[inline]
    pub(super) fn steps_inside(&self, index: usize) -> u32 {
        if index >= self.len {
            return 0;
        }
        let position = self.position(index);
        (0..3).fold(ALL, |steps, axis| {
            let down = if position[axis] == 0 { ALONG[axis][0] } else { 0 };
            let up = if position[axis] + 1 == self.size[axis] { ALONG[axis][1] } else { 0 };
            steps & !(down | up)
        })
    }

    #[inline]
    pub(super) fn neighbor(&self, index: usize, step: usize) -> usize {
        index.wrapping_add_signed(self.offsets[step] as isize)
    }
}
