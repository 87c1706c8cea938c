//! The one error type of this crate.

use alloc::string::{String, ToString};
use core::fmt::Display;

/// The result of a call into this crate.
pub type Result<T, E = DetourError> = core::result::Result<T, E>;

/// Why a call failed. A call that fails changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[doc(alias = "dtStatus")]
pub enum DetourError {
    /// An argument cannot be used.
    #[error("`{argument}` {problem}")]
    InvalidParam {
        /// The argument's name.
        argument: &'static str,
        /// Its value, what is wrong with it and what to do instead.
        problem: String,
    },
    /// The call does not fit the state of the object that it was made on.
    #[error("{0}")]
    Failure(String),
    /// A count outgrew what a mesh can address.
    #[error("{count} {resource} exceed the limit of {limit}; {remedy}")]
    OutOfMemory {
        /// What was counted.
        resource: &'static str,
        /// How many were needed.
        count: usize,
        /// How many fit.
        limit: usize,
        /// What to change.
        remedy: &'static str,
    },
    /// No route leads to the goal, and the call offers no partial one.
    #[error("no path leads to the goal; `find_path` gives the nearest partial one")]
    PathNotFound,
    /// No polygon passes the filter in the place searched.
    #[error("no polygon found there; check the position, or widen the extents or the filter")]
    NotFound,
    /// The data ends before its contents do.
    #[error("the data is cut short: {what} needs {needed} bytes, but {available} are left")]
    BufferTooSmall {
        /// What was being read.
        what: &'static str,
        /// Its size.
        needed: u64,
        /// The bytes that remain.
        available: usize,
    },
    /// The data is in none of the formats that the call reads.
    #[error("not {expected}: the data starts with \"{}\"", found.escape_ascii())]
    WrongMagic {
        /// What the call reads.
        expected: &'static str,
        /// The first bytes of the data.
        found: [u8; 4],
    },
    /// The format is known, but this version of it is not.
    #[error("{format} version {found} is not supported; this library reads {supported}")]
    WrongVersion {
        /// The format.
        format: &'static str,
        /// The version in the data.
        found: u32,
        /// The versions that can be read.
        supported: &'static str,
    },
    /// The data contradicts itself.
    #[error("corrupt navmesh data: {0}")]
    DataCorrupted(String),
    /// The mesh holds something that the chosen file format cannot.
    #[error("{0}")]
    Unrepresentable(String),
    /// One of several files could not be used.
    #[error("input {}: {error}", index + 1)]
    InFile {
        /// The file's place in the list, from 0.
        index: usize,
        /// What is wrong with it.
        error: alloc::boxed::Box<DetourError>,
    },
    /// The bake failed.
    #[error(transparent)]
    Build(#[from] landmark::BuildError),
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

impl DetourError {
    #[cold]
    pub(crate) fn invalid(argument: &'static str, problem: impl Display) -> Self {
        Self::InvalidParam { argument, problem: problem.to_string() }
    }

    #[cold]
    pub(crate) fn corrupt(problem: impl Display) -> Self {
        Self::DataCorrupted(problem.to_string())
    }

    /// A reader's arguments come from its file, so a bad one is the file's fault.
    pub(crate) fn blaming_the_data(self) -> Self {
        if matches!(self, Self::InvalidParam { .. }) { Self::corrupt(self) } else { self }
    }
}
