//! Whole files in and out. Every save in these crates and in the tool goes through [`write_with`].

use std::io::{self, Write};
use std::path::Path;
use std::vec::Vec;

use crate::{DetourError, Result};

/// The contents of a file. The error names it.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    std::fs::read(&path).map_err(|error| DetourError::Io { path: path.as_ref().into(), error })
}

/// Replaces a file with `bytes`, as [`write_with`] does. The error names it.
pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_with(&path, |file| file.write_all(bytes))
        .map_err(|error| DetourError::Io { path: path.as_ref().into(), error })
}

/// Replaces a file with all that `fill` writes, or leaves it as it was if anything fails.
///
/// The file keeps its permissions, and a link stays a link. A device or a pipe is written to.
pub fn write_with<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let path = path.as_ref();
    #[cfg(not(target_os = "unknown"))]
    if path.is_file() || !path.exists() {
        let target = soft_canonicalize::soft_canonicalize(path)?;
        let mut draft = atomic_write_file::AtomicWriteFile::open(target)?;
        let filled = fill(&mut draft)?;
        draft.commit()?;
        return Ok(filled);
    }
    fill(&mut std::fs::File::create(path)?)
}
