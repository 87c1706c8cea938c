//! What a layer's compressed body holds, as little-endian 16-bit words:
//!
//! | Part | Holds |
//! |---|---|
//! | head | the number of column runs and of strips, two words each; the lowest floor; the bytes a floor |
//! | column runs | a number of cells, and how many spans each of them has |
//! | strips | see [`Strip`] |
//! | floors | the low byte of each span's height above the lowest, and then the high bytes if any is not 0 |
//!
//! Links are stored by the strip, so unpacking writes them without looking at a height.

use alloc::vec::Vec;

use crate::heightfield::SKY;

/// Linked spans along x that are alike. Their columns all have the same number of spans, and so do
/// those in the row before if they are linked to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Strip {
    /// How many rows it lies after the strip before it. Rows that repeat then compress to nothing.
    pub(super) rows_on: u16,
    pub(super) x: u16,
    pub(super) len: u16,
    /// Which span of each column, from 0 at the bottom.
    pub(super) level: u16,
    /// The level that the first links to towards -x, counted from 1; 0 for none.
    pub(super) west: u16,
    /// The same for all of them, towards -z.
    pub(super) south: u16,
    pub(super) region: u16,
    pub(super) area: u16,
}

pub(super) const STRIP_BYTES: usize = 16;

impl Strip {
    #[inline]
    pub(super) fn read(bytes: &[u8; STRIP_BYTES]) -> Self {
        let [rows_on, x, len, level, west, south, region, area] =
            core::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]));
        Self { rows_on, x, len, level, west, south, region, area }
    }
}

/// The parts of a body.
pub(super) struct Body<'a> {
    column_runs: &'a [[u8; 4]],
    strips: &'a [[u8; STRIP_BYTES]],
    lowest: u16,
    low_bytes: &'a [u8],
    /// Empty if all are 0.
    high_bytes: &'a [u8],
}

impl<'a> Body<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Option<Self> {
        let (&runs, rest) = bytes.split_first_chunk()?;
        let (&strips, rest) = rest.split_first_chunk()?;
        let (&[low, high, width, _], rest) = rest.split_first_chunk()?;
        let [runs, strips] = [runs, strips].map(|count| u32::from_le_bytes(count) as usize);
        let (runs, rest) = rest.split_at_checked(runs.checked_mul(4)?)?;
        let (strips, floors) = rest.split_at_checked(strips.checked_mul(STRIP_BYTES)?)?;
        let (low_bytes, high_bytes) = floors.split_at(floors.len().checked_div(width.into())?);
        let (column_runs, strips, lowest) =
            (runs.as_chunks().0, strips.as_chunks().0, u16::from_le_bytes([low, high]));
        Some(Self { column_runs, strips, lowest, low_bytes, high_bytes })
    }

    pub(super) fn span_count(&self) -> usize {
        self.low_bytes.len()
    }

    pub(super) fn column_runs(&self) -> impl Iterator<Item = [u16; 2]> {
        self.column_runs.iter().map(|&[a, b, c, d]| [[a, b], [c, d]].map(u16::from_le_bytes))
    }

    /// Each strip with its row.
    pub(super) fn strips(&self) -> impl Iterator<Item = (usize, Strip)> {
        self.strips.iter().map(Strip::read).scan(0, |z, strip| {
            *z += usize::from(strip.rows_on);
            Some((*z, strip))
        })
    }

    /// Appends each span's floor, with the sky for its ceiling.
    pub(super) fn add_gaps(&self, gaps: &mut Vec<[u16; 2]>) {
        let first = gaps.len();
        gaps.extend(self.low_bytes.iter().map(|&low| [self.lowest.wrapping_add(low.into()), SKY]));
        for ([floor, _], &high) in gaps[first..].iter_mut().zip(self.high_bytes) {
            *floor = floor.wrapping_add(u16::from(high) << 8);
        }
    }
}
