//! What can go wrong. Each message holds its cause, so none has a `source`.

use std::fmt::Display;
use std::path::PathBuf;

use landmark::BuildError;
use landmark_common::{MeshError, Vec3};
use waymark::DetourError;
use waymark_crowd::CrowdError;
use waymark_dynamic::DynamicError;

use crate::{Artifact, GateName, ItemId};

/// The result of this crate's calls.
pub type Result<T, E = SceneError> = std::result::Result<T, E>;

/// Why a scene, a bake, an artifact or a query failed. "No path" is not among them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A file cannot be read or written.
    #[error("{}: {error}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: std::io::Error,
    },
    /// Another error, with its place.
    #[error("{}{}{error}", path.display(), place(*line, error))]
    InFile {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if one is to blame.
        line: Option<usize>,
        /// What is wrong there.
        error: Box<SceneError>,
    },
    /// The text is not TOML, or has a key or a type that a scene does not. The message starts with
    /// the column, and the line is in the [`InFile`](Self::InFile) around it.
    #[error("{0}")]
    Syntax(String),
    /// A value is out of range, or at odds with another.
    #[error("{item}: {problem}")]
    Invalid {
        /// The part of the scene, or the argument.
        item: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// A scene includes itself.
    #[error("the includes form a cycle, {}; remove one of them", chain.join(" -> "))]
    IncludeCycle {
        /// The files, from the first of the cycle back to it.
        chain: Vec<String>,
    },
    /// The scene has no such bounds.
    #[error("the scene has no bounds named {name:?}; it has {}", list(known))]
    UnknownBounds {
        /// What was asked for.
        name: String,
        /// The names that the scene has.
        known: Vec<String>,
    },
    /// No baked bounds has such a link.
    #[error("no baked bounds has a link {0:?}; an included link's id starts with its prefix")]
    UnknownLink(String),
    /// No platform has this name.
    #[error("there is no platform {0:?}; an included one's name starts with its prefix")]
    UnknownPlatform(String),
    /// No area or link with a key goes by this name or id.
    #[error("{0} is not a gate; that is an area or a link with a key")]
    UnknownGate(GateName),
    /// The item has been removed, or is of another navigator.
    #[error("there is no {0}; it has been removed or has failed, or is of another world")]
    UnknownItem(ItemId),
    /// The meshes could not take an edit of an item.
    #[error("{item} could not be applied: {error}")]
    ItemFailed {
        /// The item.
        item: ItemId,
        /// Why not.
        error: Box<SceneError>,
    },
    /// The bytes are not a whole save, or not one for this level.
    #[error("not a usable saved world: {0}")]
    MalformedSave(String),
    /// A query asked for a profile that has no mesh.
    #[error("no mesh is baked for {asked}; baked: {}", list(baked))]
    ProfileNotBaked {
        /// What was asked for.
        asked: String,
        /// The bounds that are baked, by profile.
        baked: Vec<String>,
    },
    /// A query named no profile, several are baked, and no bounds is named `default`.
    #[error(
        "the request names no profile, and several are baked: {}; use `Request::for_profile` or \
         `Request::any_profile`, or name a bounds \"default\"",
        list(baked)
    )]
    AmbiguousProfile {
        /// The bounds that are baked, by profile.
        baked: Vec<String>,
    },
    /// Every bounds of the scene came out empty.
    #[error("nothing is walkable: {0}")]
    NothingWalkable(String),
    /// A bake finished after a later call had replaced or cleared its bounds.
    #[error("bounds {0:?} was baked, loaded or cleared again meanwhile, and that result stands")]
    Superseded(String),
    /// The thread of a background bake did not start, or did not finish.
    #[error("the bake's thread did not run to its end; use the blocking `bake`")]
    BakeLost,
    /// The bytes are not a whole artifact.
    #[error("malformed artifact: {0}; bake it again")]
    MalformedArtifact(String),
    /// The artifact's layout is not one that this version reads.
    #[error(
        "the artifact has schema {0}, but this version reads up to {known}; upgrade, or bake it again",
        known = Artifact::SCHEMA
    )]
    UnsupportedSchema(u32),
    /// A line of sight came to a bounds whose walls are not known.
    #[error(
        "bounds {bounds:?} was loaded from an artifact, which has no triangles to see by; bake it from \
         its scene, or load a whole save of a world that had that"
    )]
    NoTriangles {
        /// Its name.
        bounds: String,
    },
    /// A corridor cannot stand here.
    #[error("{0} is not near the mesh; move it, or widen the request's `snap_extents`")]
    NotOnNavMesh(Vec3),
    /// The mesh has changed, and a corridor's way is gone.
    #[error("no way leads to the corridor's target any longer; call `find_path` or `reset`")]
    CorridorInvalid,
    /// A level file is not valid.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A tile cannot be baked.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The mesh refused a tile or a query's argument.
    #[error(transparent)]
    Detour(#[from] DetourError),
    /// The crowd refused an agent, an order or a step.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    /// A collider cannot be made into geometry.
    #[error(transparent)]
    Dynamic(#[from] DynamicError),
}

impl SceneError {
    pub(crate) fn invalid(item: impl Display, problem: impl Display) -> Self {
        Self::Invalid { item: item.to_string(), problem: problem.to_string() }
    }

    pub(crate) fn in_bounds(name: &str, problem: impl Display) -> Self {
        Self::invalid(format_args!("bounds {name:?}"), problem)
    }

    pub(crate) fn in_platform(name: &str, problem: impl Display) -> Self {
        Self::invalid(format_args!("platform {name:?}"), problem)
    }

    pub(crate) fn in_file(self, path: impl Into<PathBuf>, line: Option<usize>) -> Self {
        Self::InFile { path: path.into(), line, error: Box::new(self) }
    }
}

/// What stands between a file's name and its error.
fn place(line: Option<usize>, error: &SceneError) -> String {
    match (line, error) {
        (Some(line), SceneError::Syntax(_)) => format!(", line {line}, "),
        (Some(line), _) => format!(", line {line}: "),
        (None, _) => ": ".into(),
    }
}

fn list(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
