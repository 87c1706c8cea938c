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
        "there are {vertex_count} vertices and no faces; export the level as an OBJ or glTF mesh \
         of triangles or polygons, not as points, lines or curves"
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
    /// A glTF or GLB file is damaged, or contradicts itself.
    #[error("{detail}; export the level again")]
    InvalidGltf {
        /// The part at fault, and what is wrong with it.
        detail: String,
    },
    /// A glTF file cannot be read without an extension that this library lacks.
    #[error(
        "the geometry needs the glTF extension {name}, which is not supported; \
         export the level without it (for Draco and meshopt: with compression off)"
    )]
    UnsupportedExtension {
        /// The extension's name.
        name: String,
    },
    /// No node of a glTF scene has a name that was asked for.
    #[error("no node is named {name:?}; the named nodes are: {known}")]
    NodeNotFound {
        /// The name that was asked for.
        name: String,
        /// The first few names that exist.
        known: String,
    },
    /// A glTF scene, with every instance counted, is too large to hold.
    #[error(
        "the scene has {count} triangles or vertices, counting each instance and morph target, \
         which is more than the limit of {max} or the free memory; select fewer nodes"
    )]
    SceneTooLarge {
        /// How many it has.
        count: u64,
        /// The limit.
        max: u64,
    },
    /// An option has no meaning for this kind of file.
    #[error("{option} cannot be used here: {reason}")]
    InapplicableOption {
        /// The option.
        option: &'static str,
        /// Why not, and what to do.
        reason: &'static str,
    },
    /// The file names another one, which is missing or at fault.
    #[error("{path}, which it refers to: {detail}")]
    Referenced {
        /// The other file.
        path: String,
        /// What is wrong with it.
        detail: String,
    },
    /// A setting for simplification is out of range.
    #[error("max_error is {max_error}; it must be a distance of 0 or more")]
    InvalidMaxError {
        /// The value that was given.
        max_error: f32,
    },
    /// A file cannot be read. The message holds its path.
    #[cfg(feature = "std")]
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
