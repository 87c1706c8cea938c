//! What a file holds, as far as its start and its name tell, and what may take its place.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use landmark_common::decode_text;
use waymark::binary_format::{FileFormat, detect};
use waymark_scene::Artifact;
use waymark_tilecache::TileCache;

use super::extension;
use crate::picture::is_overlay;

/// Enough for the header of every format.
const START_LEN: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Artifact,
    Mesh,
    /// An OBJ or a GLB from `render`.
    Overlay,
    /// A picture or a table. These have no mark of ours, so they look like anything else.
    Unmarked,
    TileCache,
    Voxels,
    Level,
    GltfBuffer,
    Scene,
}

impl Content {
    /// `None` if there is no such file, or it is empty.
    pub(crate) fn of(path: &Path) -> io::Result<Option<Self>> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(START_LEN).read_to_end(&mut start)?;
        }
        let mentions = |name| decode_text(&start).contains(name);
        Ok(Some(match (detect(&start), extension(path).as_str()) {
            _ if start.is_empty() => return Ok(None),
            _ if Artifact::is_artifact(&start) => Self::Artifact,
            _ if is_overlay(&start) => Self::Overlay,
            (Ok(FileFormat::Json), _) if mentions("\"waymark-navmesh\"") => Self::Mesh,
            (Ok(FileFormat::Json), _) if mentions("\"waymark-tilecache\"") => Self::TileCache,
            (Ok(format), _) if format != FileFormat::Json => Self::Mesh,
            _ if TileCache::is_tile_cache(&start) => Self::TileCache,
            _ if start.starts_with(b"VOXL") || start.starts_with(b"LXOV") => Self::Voxels,
            (_, "obj" | "gltf" | "glb" | "gset") => Self::Level,
            (_, "bin") if path.with_extension("gltf").is_file() => Self::GltfBuffer,
            (_, "toml") => Self::Scene,
            _ => Self::Unmarked,
        }))
    }

    /// An artifact's name comes from a scene, which may be someone else's, and an overlay's name is
    /// that of a model. So those two replace only their own kind.
    pub(super) fn may_replace(self, old: Self) -> bool {
        self == old || (old == Self::Unmarked && !matches!(self, Self::Artifact | Self::Overlay))
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Artifact => "an artifact",
            Self::Mesh => "a navmesh",
            Self::Overlay => "an overlay",
            Self::Unmarked => "a file that this command did not write",
            Self::TileCache => "a tile cache",
            Self::Voxels => "a voxel file",
            Self::Level => "a model",
            Self::GltfBuffer => "the buffer of the .gltf beside it",
            Self::Scene => "a scene, or other TOML",
        }
    }
}
