//! Grids as text: a line a row, a character a cell, and `---` between layers.

use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::str::FromStr;

use super::moving_ai;
use super::rows::{Legend, Line, lines};
use crate::grid::{Kind, Storage};
use crate::{Cell, Grid, GridError, Mesh, Result, Walled};

const LEGEND: Legend = Legend {
    cell: |symbol| match symbol {
        '.' => Some(Cell::Floor),
        '#' => Some(Cell::Wall),
        '1'..='9' => symbol.to_digit(10).map(|weight| Cell::Weighted(weight as f32)),
        _ => None,
    },
    description: "`.` for floor, `#` for wall, or a weight from 1 to 9",
};

impl<K: Kind> Grid<K, Walled> {
    /// Reads a map in which `.` is floor, `#` is wall and a digit is a weight. A line of `---`
    /// starts the next layer, and blanks around a row do not count.
    ///
    /// A text that starts with the header of a Moving AI map is read as one.
    pub fn from_text(text: &str) -> Result<Self> {
        let lines = lines(text)?;
        if lines.first().is_some_and(moving_ai::is_header) {
            return moving_ai::read(&lines);
        }
        let layers: Vec<_> = lines.split(is_separator).filter(|rows| !rows.is_empty()).collect();
        let first = layers.first().ok_or(GridError::Empty)?;
        let expected @ [width, height] = [first[0].text.len(), first.len()];
        if let (Some(second), false) = (layers.get(1), K::HAS_LAYERS) {
            return Err(second[0].fault("a second layer starts; use `Compact25D` or `Compact3D`"));
        }
        for (layer, rows) in layers.iter().enumerate() {
            rows.iter().try_for_each(|&row| LEGEND.check(row, width))?;
            if K::HAS_LAYERS {
                check_unbroken(rows)?;
            }
            if rows.len() != height {
                let found = [width, rows.len()];
                return Err(GridError::UnevenLayers { layer, found, expected });
            }
        }
        LEGEND.grid([width, height, layers.len()], &layers.concat())
    }

    /// Reads a file of [text](Self::from_text), in UTF-8, or in UTF-16 with a byte order mark.
    #[cfg(feature = "std")]
    pub fn from_text_file(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes =
            std::fs::read(path).map_err(|error| GridError::Io { path: path.into(), error })?;
        Self::from_text(&landmark_common::decode_text(&bytes))
    }
}

fn is_separator(line: &Line<'_>) -> bool {
    line.text.len() >= 3 && line.text.bytes().all(|symbol| symbol == b'-')
}

/// A blank line may have been meant to part two layers, so it is not passed over.
fn check_unbroken(rows: &[Line<'_>]) -> Result<()> {
    match rows.windows(2).find(|pair| pair[0].number + 1 != pair[1].number) {
        Some(pair) => {
            Err(pair[1].fault("a blank line is above; remove it, or write `---` to start a layer"))
        }
        None => Ok(()),
    }
}

impl<K: Kind> FromStr for Grid<K, Walled> {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_text(text)
    }
}

/// Writes what [`from_text`](Grid::from_text) reads, with each weight as the nearest digit.
impl<K: Kind, S: Storage> fmt::Display for Grid<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in 0..self.len() {
            if index > 0 && index % (self.width() * self.height()) == 0 {
                f.write_str("---\n")?;
            }
            f.write_char(match self.cell(index) {
                Cell::Floor => '.',
                Cell::Wall => '#',
                Cell::Weighted(weight) => char::from(b'0' + ((weight + 0.5) as u8).clamp(1, 9)),
            })?;
            if (index + 1) % self.width() == 0 {
                f.write_char('\n')?;
            }
        }
        Ok(())
    }
}
