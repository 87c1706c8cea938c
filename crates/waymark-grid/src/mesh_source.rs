//! Maps drawn as free-form text, read by the rules of the `shortestpath` crate.
//!
//! A blank, `.`, `o`, `-`, `_` and `=` are floor, and any other character is wall. The longest row
//! sets the width, and what the others lack is floor. So no text is refused, and indentation counts.
//! [`Grid::from_text`](crate::Grid::from_text) is the strict reader, which trims its rows.
//!
//! ```
//! use waymark_grid::Compact2D;
//! use waymark_grid::mesh_source::Source2DFromText;
//!
//! let source = Source2DFromText::from_text("  X\n#");
//! assert_eq!(Compact2D::from_source(&source)?, Compact2D::from_text("..#\n#..")?);
//! # Ok::<(), waymark_grid::GridError>(())
//! ```

use alloc::string::String;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::str::FromStr;

use crate::Cell;
pub use crate::read::{Source2D, Source3D};

/// A line of these, and perhaps blanks, ends a layer.
const SEPARATORS: [char; 3] = ['-', '_', '='];

/// A 2D map with a line for each row and a character for each cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source2DFromText {
    /// For each cell that is written, whether it is a wall.
    rows: Vec<Vec<bool>>,
    width: usize,
}

impl Source2DFromText {
    /// Reads a text whose lines end in LF or CRLF.
    pub fn from_text(text: &str) -> Self {
        Self::from_lines(lines(text))
    }

    /// [`from_lines`](Self::from_lines) for a slice.
    pub fn from_slice(lines: &[&str]) -> Self {
        Self::from_lines(lines)
    }

    /// [`from_lines`](Self::from_lines) for owned strings.
    pub fn from_strings(lines: &[String]) -> Self {
        Self::from_lines(lines)
    }

    /// Reads a row from each item.
    pub fn from_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut map = Self::default();
        lines.into_iter().for_each(|line| map.add_row(line.as_ref()));
        map
    }

    fn add_row(&mut self, line: &str) {
        let is_wall = |symbol| !matches!(symbol, ' ' | '.' | 'o') && !SEPARATORS.contains(&symbol);
        let row: Vec<_> = line.chars().map(is_wall).collect();
        self.width = self.width.max(row.len());
        self.rows.push(row);
    }
}

impl Source2D for Source2DFromText {
    fn width(&self) -> usize {
        self.width
    }

    fn height(&self) -> usize {
        self.rows.len()
    }

    fn cell(&self, x: usize, y: usize) -> Cell {
        match self.rows.get(y).and_then(|row| row.get(x)) {
            Some(true) => Cell::Wall,
            _ => Cell::Floor,
        }
    }
}

impl FromStr for Source2DFromText {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::from_text(text))
    }
}

/// A map of layers from z = 0, with a line of `-`, `_` or `=` after each but the last. The widest and
/// the highest layer set the size, and what the others lack is floor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source3DFromText {
    layers: Vec<Source2DFromText>,
}

impl Source3DFromText {
    /// Reads a text whose lines end in LF or CRLF.
    pub fn from_text(text: &str) -> Self {
        Self::from_lines(lines(text))
    }

    /// [`from_lines`](Self::from_lines) for a slice.
    pub fn from_slice(lines: &[&str]) -> Self {
        Self::from_lines(lines)
    }

    /// [`from_lines`](Self::from_lines) for owned strings.
    pub fn from_strings(lines: &[String]) -> Self {
        Self::from_lines(lines)
    }

    /// Reads a row, or the end of a layer, from each item.
    pub fn from_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut layers, mut layer) = (Vec::new(), Source2DFromText::default());
        for line in lines {
            let marks = line.as_ref().trim_matches(' ');
            if !marks.is_empty() && marks.chars().all(|c| c == ' ' || SEPARATORS.contains(&c)) {
                layers.push(core::mem::take(&mut layer));
            } else {
                layer.add_row(line.as_ref());
            }
        }
        layers.extend((layer.height() > 0).then_some(layer));
        Self { layers }
    }
}

impl Source3D for Source3DFromText {
    fn width(&self) -> usize {
        self.layers.iter().map(Source2D::width).max().unwrap_or(0)
    }

    fn height(&self) -> usize {
        self.layers.iter().map(Source2D::height).max().unwrap_or(0)
    }

    fn depth(&self) -> usize {
        self.layers.len()
    }

    fn cell(&self, x: usize, y: usize, z: usize) -> Cell {
        self.layers.get(z).map_or(Cell::Floor, |layer| layer.cell(x, y))
    }
}

impl FromStr for Source3DFromText {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::from_text(text))
    }
}

/// A byte order mark would be a wall, and would push the first row along.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.strip_prefix('\u{FEFF}').unwrap_or(text).lines()
}
