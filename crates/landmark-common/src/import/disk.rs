//! Reads a level and the files that it refers to from the disk, and remembers which those were.

use alloc::string::ToString;
use alloc::vec::Vec;
use std::path::{Path, PathBuf};
use std::{format, fs, io, vec};

use super::source::{Source, Unavailable, leaves};

pub(super) struct Disk<'a> {
    level: &'a Path,
    /// The level, and each file that has been read for it.
    pub(super) files: Vec<PathBuf>,
}

impl<'a> Disk<'a> {
    pub(super) fn new(level: &'a Path) -> Self {
        Self { level, files: vec![level.into()] }
    }

    pub(super) fn read_level(&self) -> io::Result<Vec<u8>> {
        let path = self.level.display();
        let name = |e: io::Error| io::Error::new(e.kind(), format!("cannot read {path}: {e}"));
        fs::read(self.level).map_err(name)
    }

    fn beside_level(&self, path: &str) -> PathBuf {
        self.level.parent().unwrap_or(Path::new("")).join(path)
    }

    /// Links are followed, so that one in the folder cannot lead out of it. Where the level is
    /// itself a link, as in a build tool's sandbox, its real folder counts too.
    fn is_within(&self, folder: &str, file: &Path) -> bool {
        let real_level = fs::canonicalize(self.level).unwrap_or_default();
        let real_home = real_level.parent().map(|home| home.join(folder));
        let homes = [Some(self.beside_level(folder).join(".")), real_home];
        let mut homes = homes.iter().flatten().flat_map(fs::canonicalize);
        fs::canonicalize(file).is_ok_and(|file| homes.any(|home| file.starts_with(home)))
    }
}

impl Source for Disk<'_> {
    fn read(&mut self, path: &str, within: Option<&str>) -> Result<Vec<u8>, Unavailable> {
        let file = self.beside_level(path);
        // Only a regular file is read: a device or a pipe might never end.
        let is_there = if within.is_some() { self.exists(path) } else { file.is_file() };
        match (is_there, within) {
            (true, Some(folder)) if !self.is_within(folder, &file) => Err(Unavailable::Outside),
            (false, Some(folder)) if leaves(folder, path) => Err(Unavailable::Outside),
            (false, _) => {
                Err(Unavailable::Missing(format!("not found; put it at {}", file.display())))
            }
            (true, _) => {
                let bytes = fs::read(&file).map_err(|e| Unavailable::Unreadable(e.to_string()));
                self.files.push(file);
                bytes
            }
        }
    }

    /// On Windows even a look at `//host/share` would contact that host.
    fn exists(&self, path: &str) -> bool {
        !path.starts_with("//") && self.beside_level(path).is_file()
    }
}
