//! What the two text formats share: lines without their padding, and rows of one character a cell.

use alloc::vec::Vec;

use crate::grid::Kind;
use crate::{Cell, Grid, GridError, Result, Walled};

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    indent: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub(super) fn fault(&self, problem: impl core::fmt::Display) -> GridError {
        GridError::Syntax { line: self.number, problem: alloc::format!("{problem}") }
    }
}

/// The lines that are not blank, whether they end in LF, CRLF or CR.
pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>> {
    if let Some((before, _)) = text.split_once('\0') {
        let problem = "this is a NUL byte, so the file may be UTF-32, or UTF-16 without a byte \
                       order mark; save it as UTF-8";
        let line = landmark_common::lines(before).count();
        return Err(GridError::Syntax { line, problem: problem.into() });
    }
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}');
    let lines = landmark_common::lines(text).zip(1..).filter_map(move |(line, number)| {
        let indent = line.chars().take_while(|&c| is_padding(c)).count();
        let text = line.trim_matches(is_padding);
        (!text.is_empty()).then_some(Line { number, indent, text })
    });
    Ok(lines.collect())
}

/// The characters of a format, all of them ASCII.
pub(super) struct Legend {
    pub cell: fn(char) -> Option<Cell>,
    pub description: &'static str,
}

impl Legend {
    /// Checks a row's characters and its length.
    pub(super) fn check(&self, row: Line<'_>, expected: usize) -> Result<()> {
        let line = row.number;
        let mut columns = row.text.chars().zip(row.indent + 1..);
        if let Some((found, column)) = columns.find(|&(symbol, _)| (self.cell)(symbol).is_none()) {
            return Err(GridError::UnknownCell { line, column, found, allowed: self.description });
        }
        let found = row.text.len();
        if found == expected { Ok(()) } else { Err(GridError::Ragged { line, found, expected }) }
    }

    /// The grid of rows that have been checked.
    pub(super) fn grid<K: Kind>(
        &self,
        size: [usize; 3],
        rows: &[Line<'_>],
    ) -> Result<Grid<K, Walled>> {
        let mut symbols = rows.iter().flat_map(|row| row.text.chars());
        Grid::build(size, |_| symbols.next().and_then(self.cell).unwrap_or(Cell::Wall))
    }
}
