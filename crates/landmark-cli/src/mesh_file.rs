//! Navigation mesh files: read by their content, written by their name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use waymark::binary_format::{RefWidth, detect};
use waymark::{DetourError, NavMesh, QueryFilter};
use waymark_scene::{Artifact, BakedProfile};

use crate::artifacts;
use crate::output::{OutputFile, extension, warn};

/// A mesh, and what its files say beside the polygons.
pub(crate) struct Loaded {
    pub(crate) mesh: NavMesh,
    pub(crate) format: String,
    /// From artifacts: the costs of areas and the names of links.
    pub(crate) profile: Option<Arc<BakedProfile>>,
}

impl Loaded {
    /// The default filter, with an artifact's costs.
    pub(crate) fn filter(&self) -> QueryFilter {
        self.profile.as_ref().map_or_else(QueryFilter::default, |profile| profile.filter().clone())
    }
}

/// The tiles and links of all these files, as one mesh.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Loaded> {
    let files = paths.iter().map(|path| read_bytes(path)).collect::<Result<Vec<_>>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    if files.iter().any(|file| Artifact::is_artifact(file)) {
        return artifacts::join(paths, &files);
    }
    let both = || match files[..] {
        [only] => Ok((NavMesh::from_bytes(only)?, detect(only)?.to_string())),
        _ => Ok((NavMesh::from_files(&files)?, "several files".into())),
    };
    let (mesh, format) = both().map_err(|error| match (error, paths) {
        (DetourError::InFile { index, error }, _) => unreadable(&paths[index], &error),
        (error, [only]) => unreadable(only, &error),
        (error, _) => error.into(),
    })?;
    Ok(Loaded { mesh, format, profile: None })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn unreadable(path: &Path, error: &DetourError) -> anyhow::Error {
    let remedy = match error {
        DetourError::WrongMagic { .. } => {
            "; if it is a level, bake it with `landmark-cli build`, or a scene with `bake`"
        }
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

/// Returns the bytes that were written.
pub(crate) fn write(mesh: &NavMesh, output: &OutputFile, set: SetOptions) -> Result<Vec<u8>> {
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
    Ok(bytes)
}
