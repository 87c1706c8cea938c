//! Where a level comes from: the disk, files that a browser handed over, or the program itself.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

macro_rules! samples {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../../../test-data/meshes/", $name)))),*]
    };
}

/// The levels that are built in, by file name. The demo opens on the first.
pub const SAMPLES: [(&str, &[u8]); 5] =
    samples!["village.obj", "two_storeys.obj", "stairs.obj", "bridge.obj", "hill.obj"];

/// The extensions of files that can name others, outermost first.
const OPENED_FIRST: [&str; 5] = ["toml", "gset", "gltf", "glb", "obj"];

/// A file in memory.
#[derive(Debug, Clone)]
pub struct File {
    /// Its name, without a folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A file to open, and the way to the files that it names.
#[derive(Debug, Clone)]
pub struct Source {
    pub(super) file: File,
    /// Its path, if it is on a disk.
    pub(super) path: Option<PathBuf>,
    others: Vec<File>,
    /// Whether a file was asked for that is not among them.
    lacks_other: Cell<bool>,
    pub(super) is_sample: bool,
}

impl Source {
    /// Reads a file from the disk.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let path = Some(std::path::absolute(path)?);
        Ok(Self { path, ..Self::alone(File { name, bytes }) })
    }

    /// Files that were chosen together, such as a glTF and its buffer, or a scene and its levels.
    pub fn from_files(mut files: Vec<File>) -> Result<Self> {
        files.sort_by_key(|file| std::cmp::Reverse(Self::rank(&file.name)));
        let file = files.pop().context("no file was given")?;
        Ok(Self { others: files, ..Self::alone(file) })
    }

    /// One of the [`SAMPLES`].
    pub fn sample((name, bytes): (&str, &[u8])) -> Self {
        Self { is_sample: true, ..Self::alone(File { name: name.into(), bytes: bytes.into() }) }
    }

    /// Of several files, the one with the lowest rank is opened, and the others serve it.
    pub fn rank(name: &str) -> usize {
        let is_next = |extension: &&str| has_extension(name, extension);
        OPENED_FIRST.iter().position(is_next).unwrap_or(OPENED_FIRST.len())
    }

    /// A browser gives no folders, so the name alone has to match.
    pub(super) fn other(&self, path: &str) -> Option<Vec<u8>> {
        let name = path.rsplit(['/', '\\']).next()?;
        let found = self.others.iter().find(|file| file.name == name);
        self.lacks_other.set(found.is_none());
        found.map(|file| file.bytes.clone())
    }

    /// Adds the remedy, if the file could not be opened for want of another.
    pub(super) fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        if !self.lacks_other.get() {
            return error;
        }
        anyhow!(
            "{error:#}\nChoose or drop {} together with the files that it names.",
            self.file.name
        )
    }

    fn alone(file: File) -> Self {
        Self { file, path: None, others: Vec::new(), lacks_other: false.into(), is_sample: false }
    }
}

pub(super) fn has_extension(name: &str, extension: &str) -> bool {
    Path::new(name).extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
