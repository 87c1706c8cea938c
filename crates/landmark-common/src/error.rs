//! Why a triangle mesh, or the file that should hold one, was refused.

use alloc::string::String;

/// A fault in a triangle mesh or in its file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The vertex array ends in the middle of a vertex.
    #[error("the vertex array holds {len} numbers, not a multiple of 3; give x, y, z for each")]
    VertexArrayNotTripled {
        /// The array's length.
        len: usize,
    },
    /// The index array ends in the middle of a triangle.
    #[error("the index array holds {len} indices, not a multiple of 3; give 3 for each triangle")]
    IndexArrayNotTripled {
        /// The array's length.
        len: usize,
    },
    /// A triangle names a vertex that does not exist.
    #[error(
        "a triangle uses vertices {i0}, {i1} and {i2}, but there are only {vertex_count}; \
         indices count from 0"
    )]
    TriangleIndexOutOfBounds {
        /// The triangle's first index.
        i0: u32,
        /// The triangle's second index.
        i1: u32,
        /// The triangle's third index.
        i2: u32,
        /// How many vertices there are.
        vertex_count: usize,
    },
    /// A vertex that a triangle uses holds NaN or infinity.
    #[error(
        "vertex {index} is at {position:?}, which is not finite; \
         repair it or remove the triangles that use it"
    )]
    NonFiniteVertex {
        /// The vertex, counted from 0.
        index: usize,
        /// Its coordinates.
        position: [f32; 3],
    },
    /// The scale is not a positive number, or takes the level beyond what `f32` holds.
    #[error("scale is {scale:?}; it must be above 0 and keep every coordinate finite")]
    InvalidScale {
        /// The scale that was asked for.
        scale: f32,
    },
    /// A line of a text file cannot be read.
    #[error("line {line}: {detail}")]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there, and what was expected.
        detail: String,
    },
    /// The file holds no triangles.
    #[error(
        "there are {vertex_count} vertices but no faces; export the level as a mesh of \
         triangles or polygons, not as points, lines or curves"
    )]
    NoFaces {
        /// How many vertices it holds.
        vertex_count: usize,
    },
    /// The file is not in a format that can be read.
    #[error("this is {found}; export the level as OBJ, glTF or GLB")]
    UnsupportedFormat {
        /// What the file appears to be.
        found: &'static str,
    },
    /// A file cannot be read. The message holds its path.
    #[cfg(feature = "std")]
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
