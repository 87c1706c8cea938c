//! Where the files of a scene come from: the disk, or a function that the caller supplies.

use std::path::{Path, PathBuf};
use std::{fs, io};

use landmark_common::Level;

use super::normalized;
use crate::{ImportOptions, Result, SceneError};

pub(super) trait Storage {
    /// Gives one name to all the paths of a file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// The content of a scene file.
    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>>;

    /// A level, with the files that it refers to.
    fn level(&mut self, path: &Path, options: &ImportOptions) -> Result<Level>;
}

#[derive(Default)]
pub(super) struct Disk {
    /// Every file that has been read, in order.
    pub(super) files: Vec<PathBuf>,
}

impl Storage for Disk {
    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }

    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.files.push(path.into());
        fs::read(path).map_err(|error| SceneError::Io { path: path.into(), error })
    }

    fn level(&mut self, path: &Path, options: &ImportOptions) -> Result<Level> {
        // A missing level gets the same error as a missing scene file.
        fs::metadata(path).map_err(|error| SceneError::Io { path: path.into(), error })?;
        let level = Level::load(path, options)
            .map_err(|error| SceneError::from(error).in_file(path, None))?;
        self.files.extend_from_slice(level.files());
        Ok(level)
    }
}

/// The caller's function from a path, with `/` between its parts, to the file's content.
pub(super) struct Supplied<F>(pub(super) F);

impl<F: FnMut(&str) -> Option<Vec<u8>>> Supplied<F> {
    fn read(&mut self, path: &Path) -> Option<Vec<u8>> {
        (self.0)(&normalized(&path.to_string_lossy()))
    }
}

impl<F: FnMut(&str) -> Option<Vec<u8>>> Storage for Supplied<F> {
    fn identity(&self, path: &Path) -> PathBuf {
        normalized(&path.to_string_lossy()).into()
    }

    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let error = || io::Error::new(io::ErrorKind::NotFound, "it was not supplied");
        self.read(path).ok_or_else(|| SceneError::Io { path: path.into(), error: error() })
    }

    fn level(&mut self, path: &Path, options: &ImportOptions) -> Result<Level> {
        let bytes = self.bytes(path)?;
        Level::from_bytes(&bytes, options, |other| self.read(&path.with_file_name(other)))
            .map_err(|error| SceneError::from(error).in_file(path, None))
    }
}
