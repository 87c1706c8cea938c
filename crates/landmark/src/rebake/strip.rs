//! What a layer's compressed body holds, as little-endian 16-bit words:
//!
//! | Part | Holds |
//! |---|---|
//! | head | the number of column runs and of strips, two words each |
//! | column runs | a number of cells, and how many spans each of them has |
//! | strips | see [`Strip`] |
//! | floors | the low byte of each span's floor, and then the high bytes |
//!
//! Links are stored by the strip, so unpacking writes them without looking at a height.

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
    pub(super) fn words(self) -> [u16; 8] {
        let Self { rows_on, x, len, level, west, south, region, area } = self;
        [rows_on, x, len, level, west, south, region, area]
    }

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
    floors: &'a [u8],
}

impl<'a> Body<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Option<Self> {
        let (&runs, rest) = bytes.split_first_chunk()?;
        let (&strips, rest) = rest.split_first_chunk()?;
        let [runs, strips] = [runs, strips].map(|count| u32::from_le_bytes(count) as usize);
        let (runs, rest) = rest.split_at_checked(runs.checked_mul(4)?)?;
        let (strips, floors) = rest.split_at_checked(strips.checked_mul(STRIP_BYTES)?)?;
        Some(Self { column_runs: runs.as_chunks().0, strips: strips.as_chunks().0, floors })
    }

    pub(super) fn span_count(&self) -> usize {
        self.floors.len() / 2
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

    pub(super) fn floors(&self) -> impl Iterator<Item = u16> {
        let (low, high) = self.floors.split_at(self.span_count());
        low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high]))
    }
}
