//! Navigation mesh files: read by their content, written by their name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use waymark::binary_format::{FileFormat, RefWidth, detect};
use waymark::{DetourError, NavMesh};

use crate::output::{OutputFile, extension, warn};

pub(crate) fn read(path: &Path) -> Result<(NavMesh, FileFormat)> {
    let bytes = read_bytes(path)?;
    let both = || Ok((NavMesh::from_bytes(&bytes)?, detect(&bytes)?));
    both().map_err(|error| unreadable(path, &error))
}

/// The tiles and links of all these files, as one mesh.
pub(crate) fn read_all(paths: &[PathBuf]) -> Result<NavMesh> {
    let files = paths.iter().map(|path| read_bytes(path)).collect::<Result<Vec<_>>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    NavMesh::from_files(&files).map_err(|error| match (error, paths) {
        (DetourError::InFile { index, error }, _) => unreadable(&paths[index], &error),
        (error, [only]) => unreadable(only, &error),
        (error, _) => error.into(),
    })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn unreadable(path: &Path, error: &DetourError) -> anyhow::Error {
    let remedy = match error {
        DetourError::WrongMagic { .. } => "; if it is a level, bake it with `landmark-cli build`",
        DetourError::BufferTooSmall { .. } => "; copy or bake it again",
        _ => "",
    };
    anyhow!("{}: {error}{remedy}", path.display())
}

/// How a C++ navmesh set is written. The other formats hold everything and have no choices.
#[derive(Clone, Copy)]
pub(crate) struct SetOptions {
    pub(crate) refs: RefWidth,
    /// Leave out what the format cannot hold, instead of failing.
    pub(crate) lossy: bool,
}

/// Whether this name asks for a C++ navmesh set.
pub(crate) fn is_set(path: &Path) -> bool {
    !matches!(extension(path).as_str(), "json" | "postcard")
}

pub(crate) fn write(mesh: &NavMesh, output: &OutputFile, set: SetOptions) -> Result<FileFormat> {
    let bytes = match extension(output.path()).as_str() {
        "json" => mesh.to_json_bytes(),
        "postcard" => mesh.to_postcard_bytes(),
        _ if set.lossy => mesh.to_binary_bytes_lossy(set.refs).map(|(bytes, losses)| {
            losses.iter().for_each(warn);
            bytes
        }),
        _ => mesh.to_binary_bytes_with(set.refs),
    };
    let bytes = bytes.with_context(|| format!("cannot write {}", output.path().display()))?;
    output.write(&bytes)?;
    Ok(detect(&bytes)?)
}
