//! Level files in, a [`TriMesh`] out. The format is told from the content, never from the name.

mod obj;
mod options;

#[cfg(feature = "std")]
use std::path::Path;

use crate::{MeshError, TriMesh, decode_text};
pub use options::{ImportOptions, UpAxis};

impl TriMesh {
    /// Reads a Wavefront OBJ file in any common encoding. Concave faces are triangulated, and
    /// vertices that no face uses are dropped. [`load`](Self::load) takes options.
    ///
    /// # Errors
    /// [`MeshError::Io`], and those of [`from_obj_str`](Self::from_obj_str).
    #[cfg(feature = "std")]
    pub fn from_obj(path: impl AsRef<Path>) -> Result<Self, MeshError> {
        Self::load(path, &ImportOptions::default())
    }

    /// Reads the text of a Wavefront OBJ file.
    ///
    /// # Errors
    /// [`MeshError::Syntax`] with the line, or [`MeshError::NoFaces`].
    pub fn from_obj_str(text: &str) -> Result<Self, MeshError> {
        obj::read(text, false)
    }

    /// Reads a level file.
    ///
    /// # Errors
    /// [`MeshError::Io`], and those of [`from_bytes`](Self::from_bytes).
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, MeshError> {
        Self::from_bytes(&std::fs::read(path)?, options)
    }

    /// Reads the content of a level file.
    ///
    /// # Errors
    /// What is wrong with the options or the file.
    pub fn from_bytes(bytes: &[u8], options: &ImportOptions) -> Result<Self, MeshError> {
        options.validate()?;
        let mut mesh = obj::read(&decode_text(bytes), options.compat)?;
        options.apply(&mut mesh)?;
        Ok(mesh)
    }
}
