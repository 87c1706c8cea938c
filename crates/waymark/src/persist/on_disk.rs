//! Meshes on disk. A save replaces the file whole or leaves it as it was.

use std::path::Path;

use crate::{NavMesh, Result, files};

impl NavMesh {
    /// Saves [`to_binary_bytes`](Self::to_binary_bytes).
    pub fn save_to_binary(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path, &self.to_binary_bytes()?)
    }

    /// Loads a file of any format that [`from_bytes`](Self::from_bytes) reads.
    pub fn load_from_binary(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&files::read(path)?)
    }

    /// Saves [`to_json_bytes`](Self::to_json_bytes).
    #[cfg(feature = "serialization")]
    pub fn save_to_json(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path, &self.to_json_bytes()?)
    }

    /// Loads what [`save_to_json`](Self::save_to_json) saved.
    #[cfg(feature = "serialization")]
    pub fn load_from_json(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json_bytes(&files::read(path)?)
    }
}
