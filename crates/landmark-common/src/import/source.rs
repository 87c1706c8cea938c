//! Where the files come from that a level refers to: the disk, or a function of the caller's.
//!
//! Paths here are relative to the level's folder, with `/` between their parts. That of a folder
//! is empty or ends in `/`.

use alloc::string::String;
use alloc::vec::Vec;

/// Why a file was not read.
pub(super) enum Unavailable {
    /// With what the user can do about it.
    Missing(String),
    /// It is not in the folder that it had to be in.
    Outside,
    /// What the system said.
    #[cfg_attr(not(feature = "std"), expect(dead_code, reason = "only a disk can fail so"))]
    Unreadable(String),
}

pub(super) trait Source {
    /// The content of a file. With `within`, that must be in or below that folder.
    fn read(&mut self, path: &str, within: Option<&str>) -> Result<Vec<u8>, Unavailable>;

    /// Whether a file is known to be there, without reading it.
    fn exists(&self, path: &str) -> bool;
}

/// The caller's function from a path to a file's content.
pub(super) struct Supplied<F>(pub(super) F);

impl<F: FnMut(&str) -> Option<Vec<u8>>> Source for Supplied<F> {
    fn read(&mut self, path: &str, within: Option<&str>) -> Result<Vec<u8>, Unavailable> {
        if within.is_some_and(|folder| leaves(folder, path)) {
            return Err(Unavailable::Outside);
        }
        let advice = "it was not supplied; use a format of one file, such as GLB";
        (self.0)(path).ok_or_else(|| Unavailable::Missing(advice.into()))
    }

    fn exists(&self, _: &str) -> bool {
        false
    }
}

/// Whether a path starts at a root, a Windows drive or a URL's scheme, on any platform.
pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.split('/').next().is_some_and(|first| first.contains(':'))
}

/// Whether `path`, as it is spelled, leads out of `folder`.
pub(super) fn leaves(folder: &str, path: &str) -> bool {
    let Some(below) = path.strip_prefix(folder).filter(|below| !is_absolute(below)) else {
        return true;
    };
    let descend = |depth: usize, part| match part {
        "" | "." => Some(depth),
        ".." => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    below.split('/').try_fold(0, descend).is_none()
}
