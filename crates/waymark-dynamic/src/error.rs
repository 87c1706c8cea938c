//! The one error type of this crate.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt::Display;

use landmark::{BuildError, ConfigError};
use waymark::DetourError;
use waymark_tilecache::TileCacheError;

/// The result of a call into this crate.
pub type Result<T, E = DynamicError> = core::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DynamicError {
    /// An argument cannot be used.
    #[error("`{argument}` {problem}")]
    InvalidParam {
        /// The argument's name.
        argument: &'static str,
        /// Its value, what is wrong with it and what to do instead.
        problem: String,
    },
    /// A zone's agent, bounds or geometry cannot be used. The message has the cause and the remedy.
    #[error("{0}")]
    InvalidZone(String),
    /// The id names no collider of this mesh.
    #[error("the collider is not in this mesh; it may have been removed already")]
    ColliderNotFound,
    /// A tile of a voxel file is damaged.
    #[error("the voxels of tile ({x}, {y}) cannot be used: {detail}")]
    InvalidSpanData {
        /// The tile's place on x.
        x: i32,
        /// The tile's place on z.
        y: i32,
        /// What is wrong with it.
        detail: String,
    },
    /// A voxel file cannot say how to partition.
    #[error("a voxel file stands for watershed regions; set `config.recast.partition` to that")]
    InvalidPartitionType,
    /// A [`JobProcessor`](crate::JobProcessor) holds as many jobs as its caller allowed.
    #[error("the job queue is full; process some jobs, or raise its limit")]
    JobQueueFull,
    /// One tile could not be rebuilt. It keeps the polygons that it had, and stays pending.
    #[error("tile ({x}, {z}) keeps its old polygons: {error}")]
    Rebuild {
        /// Its place on x.
        x: i32,
        /// Its place on z.
        z: i32,
        /// What went wrong.
        error: Box<Self>,
    },
    /// The handle names no obstacle, or saved obstacles and links are damaged.
    #[error(transparent)]
    Cache(TileCacheError),
    /// A setting is out of range.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// Triangles cannot be used, or a stage of the bake failed.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The navigation mesh refused something, or a file is cut short or of another kind or version.
    #[error(transparent)]
    Detour(DetourError),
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

impl DynamicError {
    #[cold]
    pub(crate) fn invalid(argument: &'static str, problem: impl Display) -> Self {
        Self::InvalidParam { argument, problem: problem.to_string() }
    }

    #[cold]
    pub(crate) fn rebuild([x, z]: [i32; 2], error: Self) -> Self {
        Self::Rebuild { x, z, error: Box::new(error) }
    }

    #[cold]
    pub(crate) fn bad_spans([x, y]: [i32; 2], detail: impl Display) -> Self {
        Self::InvalidSpanData { x, y, detail: detail.to_string() }
    }
}

impl From<DetourError> for DynamicError {
    fn from(error: DetourError) -> Self {
        match error {
            #[cfg(feature = "std")]
            DetourError::Io { path, error } => Self::Io { path, error },
            error => Self::Detour(error),
        }
    }
}

impl From<TileCacheError> for DynamicError {
    fn from(error: TileCacheError) -> Self {
        match error {
            TileCacheError::InvalidParam { argument, problem } => {
                Self::InvalidParam { argument, problem }
            }
            TileCacheError::Rebuild { x, z, error } => Self::rebuild([x, z], error.into()),
            TileCacheError::Build(error) => error.into(),
            TileCacheError::Detour(error) => error.into(),
            error => Self::Cache(error),
        }
    }
}
