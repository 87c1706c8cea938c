//! Files and folders in, the scenes in them out, each read and checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use landmark_common::decode_text;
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
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| cannot_read(folder))?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, scenes)?;
        } else if extension(&path) == "toml" && path.is_file() {
            match is_scene(&fs::read(&path).with_context(|| cannot_read(&path))?) {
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

/// Adds the files that a scene at `path` is made from, itself included, with links followed.
pub(super) fn add_inputs(path: &Path, scene: &Scene, inputs: &mut BTreeSet<PathBuf>) {
    if !fs::canonicalize(path).is_ok_and(|path| inputs.insert(path)) {
        return;
    }
    let levels = scene.geometry.iter().filter_map(|geometry| geometry.file());
    inputs.extend(levels.filter_map(|(file, _)| fs::canonicalize(path.with_file_name(file)).ok()));
    for include in &scene.includes {
        let file = include.file.as_deref().unwrap_or_default();
        add_inputs(&path.with_file_name(file), &include.scene, inputs);
    }
}
