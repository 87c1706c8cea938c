//! The one error type of this crate.

use alloc::string::String;

use crate::MAX_CELLS;

/// The result of a call into this crate.
pub type Result<T, E = GridError> = core::result::Result<T, E>;

/// Why a call failed. A call that fails changes nothing. Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The width, the height or the depth is zero.
    #[error("the map is empty; a grid needs at least one cell")]
    Empty,
    /// There are more than [`MAX_CELLS`] cells.
    #[error("{} x {} x {} cells exceed the limit of {MAX_CELLS}; use larger cells", size[0], size[1], size[2])]
    TooLarge {
        /// The width, height and depth asked for.
        size: [usize; 3],
    },
    /// A row is longer or shorter than the others.
    #[error(
        "line {line} has {found} cells, but the map is {expected} wide; make all rows equally long"
    )]
    Ragged {
        /// The row's line in the text.
        line: usize,
        /// Its length.
        found: usize,
        /// The map's width.
        expected: usize,
    },
    /// A layer has another size than the first.
    #[error("layer {} is {} x {} cells, but the first is {} x {}; make all layers the same size", layer + 1, found[0], found[1], expected[0], expected[1])]
    UnevenLayers {
        /// The layer's z.
        layer: usize,
        /// Its width and height.
        found: [usize; 2],
        /// The first layer's.
        expected: [usize; 2],
    },
    /// A character stands for no kind of cell.
    #[error("line {line}, column {column}: {found:?} is not a cell; use {allowed}")]
    UnknownCell {
        /// The line in the text.
        line: usize,
        /// The character's place in it.
        column: usize,
        /// The character.
        found: char,
        /// The characters that the format has.
        allowed: &'static str,
    },
    /// A line does not belong where it is.
    #[error("line {line}: {problem}")]
    Syntax {
        /// The line in the text.
        line: usize,
        /// What is wrong, and what to write instead.
        problem: String,
    },
    /// A position lies outside the grid.
    #[error("cell {position:?} is outside the grid of {} x {} x {} cells", size[0], size[1], size[2])]
    OutOfBounds {
        /// Its x, y and z.
        position: [usize; 3],
        /// The grid's width, height and depth.
        size: [usize; 3],
    },
    /// An index lies outside the grid.
    #[error("index {index} is outside the grid of {len} cells")]
    InvalidIndex {
        /// The index.
        index: usize,
        /// The number of cells.
        len: usize,
    },
    /// An open cell is needed, and this one is a wall.
    #[error("cell {position:?} is a wall; choose an open cell")]
    Wall {
        /// Its x, y and z.
        position: [usize; 3],
    },
    /// A weight is out of range.
    #[error(
        "cell {position:?} has the weight {weight}; use 0.001 to 1000000, or `Cell::Wall` to block it"
    )]
    InvalidWeight {
        /// The cell's x, y and z.
        position: [usize; 3],
        /// The weight.
        weight: f32,
    },
    /// A brightness threshold is out of range.
    #[error("the threshold is {0}; use 0 (black) to 1 (white)")]
    InvalidThreshold(f32),
    /// A file could not be read.
    #[cfg(feature = "std")]
    #[error("{}: {error}", path.display())]
    Io {
        /// The file.
        path: std::path::PathBuf,
        /// What the system reported.
        error: std::io::Error,
    },
    /// A file holds no image that can be decoded.
    #[cfg(feature = "image")]
    #[error("{}: {error}", path.display())]
    Image {
        /// The file.
        path: std::path::PathBuf,
        /// What the decoder reported.
        error: image::ImageError,
    },
}
