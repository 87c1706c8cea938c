//! Level files in, a [`TriMesh`] out. The format is told from the content, never from the name.

#[cfg(feature = "std")]
mod disk;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod gset;
mod level;
mod obj;
mod options;
mod references;
mod sides;
mod source;

#[cfg(feature = "std")]
use std::path::Path;

use crate::{MeshError, TriMesh};
pub use level::{DemoSettings, Level, LevelLink, LevelVolume};
pub use options::{ImportOptions, UpAxis};
pub use sides::Sides;

impl TriMesh {
    /// Reads a Wavefront OBJ file. Concave faces are triangulated, and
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
        format::head(text)?;
        obj::read(text, false)
    }

    /// Reads the triangles of a level file: OBJ, a RecastDemo `.gset` or, with the `gltf` feature,
    /// glTF and GLB. [`Level::load`] also returns the rest of a `.gset`.
    ///
    /// ```no_run
    /// use landmark_common::{ImportOptions, TriMesh, UpAxis};
    ///
    /// let centimetres = ImportOptions::default().with_up(UpAxis::Z).with_scale(0.01);
    /// let mesh = TriMesh::load("level.obj", &centimetres)?;
    /// # Ok::<(), landmark_common::MeshError>(())
    /// ```
    ///
    /// # Errors
    /// What is wrong with the options, the file or a file that it refers to.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, MeshError> {
        Level::load(path, options).map(|level| level.mesh)
    }

    /// Reads the content of a level file that refers to no other: OBJ or, with the `gltf` feature,
    /// GLB and glTF with embedded buffers.
    ///
    /// # Errors
    /// What is wrong with the options or the content.
    pub fn from_bytes(bytes: &[u8], options: &ImportOptions) -> Result<Self, MeshError> {
        Level::from_bytes(bytes, options, |_| None).map(|level| level.mesh)
    }
}
