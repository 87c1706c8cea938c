//! Scenes as TOML. The `text` is parsed into a `document`, and then `read` with the files that it
//! names, which come from a `storage`.

mod document;
mod entries;
mod link_keys;
mod read;
mod storage;
mod text;
mod write;

use std::path::Path;

use landmark_common::Level;

use read::Reader;
use storage::{Disk, Storage, Supplied};
pub(crate) use write::as_in_a_file;

use crate::{Bounds, Geometry, ImportOptions, Result, Scene, SceneError, Vec3};

impl Scene {
    /// Reads a scene file, and the levels and scenes that it names.
    ///
    /// # Errors
    /// The first thing that is wrong in any of them, with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut disk) = (path.as_ref(), Disk::default());
        let bytes = disk.bytes(path)?;
        let scene = Reader::new(&mut disk).root(path, &bytes)?;
        Ok(scene.read_from(disk.files))
    }

    /// Reads the content of a scene file, as text or as its bytes. `path` is its
    /// name, which need not exist. `read_file` is asked for each other file, by its path from where
    /// `path` starts, with `/` between the parts.
    ///
    /// ```
    /// let toml = "[[geometry]]\nfile = '../floor.obj'\n[[bounds]]\nname = 'human'";
    /// let scene = waymark_scene::Scene::from_toml("levels/one.toml", toml, |path| {
    ///     (path == "floor.obj").then(|| b"v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3".into())
    /// })?;
    /// assert_eq!(scene.geometry[0].mesh().tri_count, 1);
    /// # Ok::<(), waymark_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`load`](Self::load).
    pub fn from_toml(
        path: &str,
        content: impl AsRef<[u8]>,
        read_file: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        Reader::new(&mut Supplied(read_file)).root(Path::new(&normalized(path)), content.as_ref())
    }

    /// A scene of one level in metres with y up, and one bounds around all of it. That is named
    /// `default`, and is for a person 2 m tall. A `.gset` brings its volumes and links and, if it has
    /// settings, its own agent and bounds.
    ///
    /// # Errors
    /// The level cannot be read.
    pub fn from_level(path: impl AsRef<Path>) -> Result<Self> {
        let (path, options) = (path.as_ref(), ImportOptions::default());
        let level = Level::load(path, &options).map_err(|error| match error {
            landmark_common::MeshError::Io(_) => SceneError::from(error),
            _ => SceneError::from(error).in_file(path, None),
        })?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let scene = Self::new().read_from(level.files().into());
        let bounds = bounds_of(&level);
        Ok(scene
            .with_geometry(Geometry::from_level(level).with_file(name, options))
            .with_bounds(bounds))
    }
}

fn bounds_of(level: &Level) -> Bounds {
    let everywhere = Bounds::everywhere("default");
    let Some(saved) = &level.settings else { return everywhere };
    // RecastDemo saves the box around the mesh, rounded, unless the user has changed it. That of a
    // flat floor has no height.
    let cell = Vec3::splat(saved.cell_size).with_y(saved.cell_height);
    let (min, max) = (saved.bounds.0 - Vec3::Y * cell, saved.bounds.1 + Vec3::Y * cell);
    let bounds = Bounds { extent: Some((min, max)), agent: saved.into(), ..everywhere };
    let (low, high) = level.mesh.calculate_bounds();
    let holds_all = bounds.contains(low) && bounds.contains(high);
    Bounds { extent: bounds.extent.filter(|_| !holds_all), ..bounds }
}

/// A path with `/` between its parts, and no `.` or `..` that can be taken out.
pub(crate) fn normalized(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with(['/', '\\']) { "/" } else { "" }, parts.join("/"))
}
