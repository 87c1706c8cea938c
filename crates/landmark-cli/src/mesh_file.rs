//! Navigation mesh files: read by their content, written by their name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use landmark_common::DebugDraw;
use waymark::binary_format::{ExportLoss, RefWidth, detect};
use waymark::{DetourError, NavMesh, OffMeshConnection};
use waymark_scene::Artifact;
use waymark_tilecache::TileCache;

use crate::artifacts;
use crate::output::{Content, OutputFile, Replacing, counted, extension, note, warn};

/// A mesh, and the format of its files.
pub(crate) struct Loaded {
    pub(crate) mesh: NavMesh,
    pub(crate) format: String,
    /// The decks and gangways of an artifact's platforms, which the mesh has only as links.
    pub(crate) platforms: DebugDraw,
}

impl Loaded {
    pub(crate) fn new(mesh: NavMesh, format: impl Into<String>) -> Self {
        Self { mesh, format: format.into(), platforms: DebugDraw::new() }
    }
}

/// The tiles and links of all these files, as one mesh. One shard can be looked at by itself.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Loaded> {
    let loaded = read_shards(paths, if paths.len() == 1 { Shards::Some } else { Shards::All })?;
    if let Some(label) = loaded.mesh.shard_label() {
        let (name, held, count) = (paths[0].display(), label.held.len(), label.count);
        note(format_args!("{name} holds {held} of {count} shards; `convert` merges them"));
    }
    Ok(loaded)
}

/// How many of a bake's shards must be there.
#[derive(Clone, Copy)]
pub(crate) enum Shards {
    All,
    Some,
}

pub(crate) fn read_shards(paths: &[PathBuf], shards: Shards) -> Result<Loaded> {
    let files = paths.iter().map(|path| read_bytes(path)).collect::<Result<Vec<_>>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    if files.iter().any(|file| Artifact::is_artifact(file)) {
        return artifacts::join(paths, &files);
    }
    if let ([path], [file]) = (paths, &files[..])
        && TileCache::is_tile_cache(file)
    {
        let cache = TileCache::from_bytes(file).with_context(|| path.display().to_string())?;
        return Ok(Loaded::new(cache.nav_mesh().clone(), "tile cache"));
    }
    let both = || {
        let mesh = match shards {
            Shards::All => NavMesh::from_files(&files)?,
            Shards::Some => NavMesh::from_some_files(&files)?,
        };
        match files[..] {
            [only] => Ok((mesh, detect(only)?.to_string())),
            _ => Ok((mesh, "several files".into())),
        }
    };
    let (mesh, format) = both().map_err(|error| match (error, paths) {
        (DetourError::InFile { index, error }, _) => unreadable(&paths[index], &error),
        (error, [only]) => unreadable(only, &error),
        (error, _) => error.into(),
    })?;
    Ok(Loaded::new(mesh, format))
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

/// A place for a mesh, unless its name promises a format that is not written.
pub(crate) fn output<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    replacing: Replacing,
) -> Result<OutputFile> {
    let output = OutputFile::new(path, Content::Mesh, inputs, replacing)?;
    let promised = match extension(path).as_str() {
        "mmap" | "mmtile" => "a server emulator's file, which can be read but not written",
        "obj" | "glb" | "png" | "svg" => "a model or a picture, which `render` draws",
        "gltf" | "gset" | "toml" | "voxels" | "csv" => "a file that holds no navmesh",
        _ => return Ok(output),
    };
    bail!(
        "cannot write {}: that is the name of {promised}; end it in .bin, .json or .postcard",
        path.display()
    )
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
            warn_of(&losses);
            bytes
        }),
        _ => mesh.to_binary_bytes_with(set.refs),
    };
    let in_flags = |error: DetourError| {
        anyhow!(error.to_string().replace(
            "save as JSON or postcard, or ask for a lossy export",
            "name the output .json or .postcard, which `convert --lossy` can make a set of",
        ))
    };
    let bytes = bytes.map_err(in_flags);
    let bytes = bytes.with_context(|| format!("cannot write {}", output.path().display()))?;
    output.write(&bytes)?;
    Ok(bytes)
}

/// A level can have thousands of generated links, which all lose the same.
fn warn_of(losses: &[ExportLoss]) {
    let mut generated = 0;
    for loss in losses {
        match loss {
            ExportLoss::Wide(link) if link.id == OffMeshConnection::GENERATED => {}
            ExportLoss::Kind(link) if link.id == OffMeshConnection::GENERATED => generated += 1,
            _ => warn(loss),
        }
    }
    if generated > 0 {
        let links = counted(generated, "generated link");
        warn(format_args!("the set has only plain links between points in the place of {links}"));
    }
}
