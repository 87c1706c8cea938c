//! Files and folders in, the scenes in them out, each read and checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use landmark_common::decode_text;
use walkdir::{DirEntry, WalkDir};
use waymark_scene::Scene;

use crate::output::{extension, note};

pub(super) struct SceneFile {
    pub(super) path: PathBuf,
    pub(super) scene: Scene,
}

/// A folder may hold prefabs, which have no bounds; a file that is named must have some.
pub(super) fn read(given: &[PathBuf]) -> Result<Vec<SceneFile>> {
    let (mut scenes, mut seen) = (Vec::new(), BTreeSet::new());
    for place in given {
        let mut paths = Vec::new();
        if place.is_dir() {
            search(place, &mut paths)?;
        } else {
            paths.push(place.clone());
        }
        let mut has_bounds = false;
        for path in paths {
            let scene = Scene::load(&path)?;
            has_bounds |= !scene.bounds.is_empty();
            if seen.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                scenes.push(SceneFile { path, scene });
            }
        }
        ensure!(
            has_bounds,
            "{}: there is nothing to bake; add [[bounds]] to a scene",
            place.display()
        );
    }
    Ok(scenes)
}

/// In the order of their names. Hidden entries and links to folders are left out.
fn search(folder: &Path, scenes: &mut Vec<PathBuf>) -> Result<()> {
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|e| !is_hidden(e))
    {
        let path = entry.map_err(|error| anyhow!("{error}"))?.into_path();
        if extension(&path) == "toml" && path.is_file() {
            match is_scene(&waymark::files::read(&path)?) {
                true => scenes.push(path),
                false => note(format_args!("skipped {}, which has no [[bounds]]", path.display())),
            }
        }
    }
    Ok(())
}

/// One line of a scene is enough, so that a scene with mistakes is refused and not skipped.
fn is_scene(bytes: &[u8]) -> bool {
    let starts =
        ["[[geometry]]", "[[include]]", "[[bounds]]", "[bounds]", "geometry=[", "bounds=["];
    decode_text(bytes).split(['\n', '\r']).any(|line| {
        let line: String = line.split_whitespace().collect();
        starts.iter().any(|start| line.to_ascii_lowercase().starts_with(start))
    })
}
