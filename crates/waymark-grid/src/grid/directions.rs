//! Sets of steps to the 26 cells around one, as bits.
//!
//! The step (x, y, z), each from -1 to 1, is bit `13 + x + 3y + 9z`. Bit 13 is the cell itself.

use core::f32::consts::SQRT_2;

const SQRT_3: f32 = 1.732_050_8;

pub(super) const HERE: u32 = 1 << 13;
pub(super) const ALL: u32 = (1 << 27) - 1;
/// Beside a cell's steps: all the cells around it are open and weigh the same as it does.
pub(super) const UNIFORM: u32 = 1 << 27;
pub(super) const LEVEL: u32 = 0o777 << 9;
pub(super) const VERTICAL: u32 = 1 << 4 | 1 << 22;

/// For each axis, the steps that go down it and those that go up it.
pub(super) const ALONG: [[u32; 2]; 3] =
    [[0o111_111_111, 0o444_444_444], [0o007_007_007, 0o700_700_700], [0o777, 0o777 << 18]];

/// Tables have an entry for every bit of a `u32`, which spares their readers a bounds check.
pub(super) const LENGTHS: [f32; 32] = {
    let (mut lengths, mut bit) = ([0.0; 32], 0);
    while bit < 27 {
        let [x, y, z] = step(bit);
        lengths[bit] = [0.0, 1.0, SQRT_2, SQRT_3][(x * x + y * y + z * z) as usize];
        bit += 1;
    }
    lengths
};

/// For each step, the cells of the box between its two ends.
pub(super) const SPANS: [u32; 32] = {
    let (mut spans, mut entry) = ([ALL; 32], 0);
    while entry < 27 * 3 {
        let (bit, axis) = (entry / 3, entry % 3);
        let [down, up] = ALONG[axis];
        spans[bit] &= ![up, down | up, down][(step(bit)[axis] + 1) as usize];
        entry += 1;
    }
    spans
};

pub(super) const fn step(bit: usize) -> [isize; 3] {
    let bit = bit as isize;
    [bit % 3 - 1, bit / 3 % 3 - 1, bit / 9 - 1]
}

/// The members of a set, in ascending order.
#[inline]
pub(super) fn members(mut set: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize % 32)?;
        set &= set - 1;
        Some(bit)
    })
}

/// Of the steps to open cells, those that brush past no wall.
pub(super) fn clear_of_corners(open: u32) -> u32 {
    members(open).filter(|&bit| SPANS[bit] & !open == 0).fold(0, |set, bit| set | 1 << bit)
}
