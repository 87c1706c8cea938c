//! Meshes on disk. A save replaces the file whole or leaves it as it was.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::vec::Vec;
use std::{format, fs, io, process};

use crate::{DetourError, NavMesh, Result};

impl NavMesh {
    /// Saves [`to_binary_bytes`](Self::to_binary_bytes).
    pub fn save_to_binary(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_binary_bytes()?)
    }

    /// Loads a file of any format that [`from_bytes`](Self::from_bytes) reads.
    pub fn load_from_binary(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&read(path.as_ref())?)
    }

    /// Saves [`to_json_bytes`](Self::to_json_bytes).
    #[cfg(feature = "serialization")]
    pub fn save_to_json(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_json_bytes()?)
    }

    /// Loads what [`save_to_json`](Self::save_to_json) saved.
    #[cfg(feature = "serialization")]
    pub fn load_from_json(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json_bytes(&read(path.as_ref())?)
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> DetourError {
    |error| DetourError::Io { path: path.into(), error }
}

/// The contents of a file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(at(path))
}

/// Replaces a file whole, or leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    static SAVES: AtomicU32 = AtomicU32::new(0);
    // A rename would put a plain file in the place of a link or a device.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if fs::metadata(&target).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(&target, bytes).map_err(at(path));
    }
    let owner = if cfg!(target_family = "wasm") { 0 } else { process::id() };
    let draft = target
        .with_file_name(format!(".navmesh-{owner}-{}.tmp", SAVES.fetch_add(1, Ordering::Relaxed)));
    let written = fs::File::create(&draft)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    let saved = written.and_then(|()| fs::rename(&draft, &target));
    saved.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(at(path))
}
