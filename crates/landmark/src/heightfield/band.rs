//! Consecutive rows of a heightfield, which one thread can fill without the others.

use core::ops::Range;

use super::Row;
use crate::frame::Frame;
use crate::parallel::map_parts;

pub(crate) struct Band<'a> {
    /// That of the whole grid.
    pub(crate) frame: &'a Frame,
    pub(crate) first_row: usize,
    pub(crate) rows: &'a mut [Row],
}

impl Band<'_> {
    /// The numbers of its rows in the grid.
    pub(crate) fn range(&self) -> Range<usize> {
        self.first_row..self.first_row + self.rows.len()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.rows.len() * self.frame.width
    }

    /// Cuts it into `parts` narrower bands, and shares those between threads.
    pub(crate) fn for_each_part(self, parts: usize, work: impl Fn(Band) + Send + Sync) {
        let Self { frame, first_row, rows } = self;
        map_parts(rows, parts, |skipped, rows| {
            work(Band { frame, first_row: first_row + skipped, rows });
        });
    }
}
