//! Where the files come from that a level refers to: a glTF's buffers, a `.gset`'s mesh.

use alloc::string::String;
use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{format, fs, io, path::Path, path::PathBuf};

use crate::MeshError;

/// Returns the content for a path that is relative to the level, or why there is none.
pub(super) type Source<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

pub(super) fn fetch(source: Source, path: &str) -> Result<Vec<u8>, MeshError> {
    source(path).map_err(|detail| MeshError::Referenced { path: path.into(), detail })
}

/// Reads a file that `level` refers to.
///
/// RecastDemo's paths start from its working directory, which is the parent of the folder that it
/// saves in, and files that were mailed arrive side by side; so all three places are tried.
#[cfg(feature = "std")]
pub(super) fn read_beside(
    level: &Path,
    reference: &str,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<u8>, String> {
    let folder = level.parent().unwrap_or(Path::new(""));
    let reference = PathBuf::from(reference.replace('\\', "/"));
    let beside = folder.join(reference.file_name().unwrap_or_default());
    let places = [folder.join(&reference), folder.join("..").join(&reference), beside.clone()];
    // Only a regular file: a device or a pipe might never end.
    match places.iter().find(|path| path.is_file()) {
        Some(path) => {
            files.push(path.clone());
            fs::read(path).map_err(|error| format!("{error}"))
        }
        None => Err(format!("not found; put it at {}", beside.display())),
    }
}

/// Reads a file, and names it in the error.
#[cfg(feature = "std")]
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let name =
        |e: io::Error| io::Error::new(e.kind(), format!("cannot read {}: {e}", path.display()));
    fs::read(path).map_err(name)
}
