//! The one error type of this crate.

use alloc::string::{String, ToString};
use core::fmt::Display;

use landmark::{BuildError, ConfigError};
use waymark::DetourError;

/// The result of a call into this crate.
pub type Result<T, E = TileCacheError> = core::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TileCacheError {
    /// An argument cannot be used.
    #[error("`{argument}` {problem}")]
    InvalidParam {
        /// The argument's name.
        argument: &'static str,
        /// Its value, what is wrong with it and what to do instead.
        problem: String,
    },
    /// A count outgrew what a cache can address.
    #[error("too many {resource}")]
    OutOfMemory {
        /// What was counted, and its limit.
        resource: &'static str,
    },
    /// The cache has no layers at this place in its grid.
    #[error("the cache has no tile at ({x}, {y})")]
    TileNotFound {
        /// The place on x.
        x: i32,
        /// The place on z, which Detour calls y.
        y: i32,
    },
    /// The handle names no obstacle of this cache.
    #[error("the obstacle is not in this cache; it may have been removed already")]
    ObstacleNotFound,
    /// A stored layer's cells are damaged.
    #[error("a stored layer is damaged: {0}")]
    InvalidRegionData(&'static str),
    /// A stored layer has an area id above 63.
    #[error("a stored layer has the area id {0}; ids run from 0 to 63")]
    InvalidAreaData(u8),
    /// One tile could not be rebuilt. It keeps the polygons that it had, and stays pending.
    #[error("tile ({x}, {z}) keeps its old polygons: {error}")]
    Rebuild {
        /// Its place on x.
        x: i32,
        /// Its place on z.
        z: i32,
        /// What went wrong.
        error: DetourError,
    },
    /// The settings or the triangles of a bake cannot be used.
    #[error(transparent)]
    Build(BuildError),
    /// The navigation mesh refused something, or a file is of another kind or version.
    #[error(transparent)]
    Detour(DetourError),
    /// JSON or postcard could not be read or written.
    #[error("{0}")]
    Serialization(String),
    /// A file could not be read or written.
    #[cfg(feature = "std")]
    #[error("{}: {error}", path.display())]
    Io {
        /// The file.
        path: std::path::PathBuf,
        /// What the system reported.
        error: std::io::Error,
    },
}

impl TileCacheError {
    #[cold]
    pub(crate) fn invalid(argument: &'static str, problem: impl Display) -> Self {
        Self::InvalidParam { argument, problem: problem.to_string() }
    }
}

impl From<DetourError> for TileCacheError {
    fn from(error: DetourError) -> Self {
        match error {
            DetourError::Serialization(problem) => Self::Serialization(problem),
            DetourError::Build(error) => error.into(),
            #[cfg(feature = "std")]
            DetourError::Io { path, error } => Self::Io { path, error },
            error => Self::Detour(error),
        }
    }
}

impl From<BuildError> for TileCacheError {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::DamagedLayer { problem } => Self::InvalidRegionData(problem),
            error => Self::Build(error),
        }
    }
}

impl From<ConfigError> for TileCacheError {
    fn from(error: ConfigError) -> Self {
        Self::Build(error.into())
    }
}
