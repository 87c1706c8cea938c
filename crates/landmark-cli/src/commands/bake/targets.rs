//! Scenes in, the file of each bounds out. The library checks an output as text; here it is checked
//! against the disk and the other scenes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use soft_canonicalize::soft_canonicalize;
use waymark_scene::Bounds;

use super::scenes::SceneFile;

pub(super) struct Target<'a> {
    pub(super) source: &'a SceneFile,
    pub(super) bounds: &'a Bounds,
    pub(super) output: PathBuf,
}

impl Target<'_> {
    pub(super) fn label(&self) -> String {
        format!("{}: bounds {:?}", self.source.path.display(), self.bounds.name)
    }

    /// The output with links followed, as far as it exists.
    fn resolve(&self, inputs: &BTreeSet<PathBuf>) -> Result<PathBuf> {
        ensure!(self.bounds.output.is_some(), "it has no file; add output = \"NAME.nav\"");
        let (name, output) = (self.output.display(), std::path::absolute(&self.output)?);
        let folder = fs::canonicalize(std::path::absolute(&self.source.path)?.with_file_name(""))?;
        match output.ancestors().find(|at| at.exists()).context("its folder is gone")? {
            at if at == output => {
                ensure!(at.is_file(), "its output {name} is not a file; give another name");
            }
            at => ensure!(at.is_dir(), "{} is not a folder; give another output", at.display()),
        }
        let real = soft_canonicalize(&output)?;
        ensure!(real.starts_with(folder), "its output {name} leads outside the scene's folder");
        ensure!(!inputs.contains(&real), "its output {name} is also an input; give another name");
        Ok(real)
    }
}

pub(super) fn of(scenes: &[SceneFile]) -> Result<Vec<Target<'_>>> {
    let inputs = scenes.iter().flat_map(|file| file.scene.files());
    let inputs = inputs.filter_map(|file| fs::canonicalize(file).ok()).collect();
    let targets = scenes.iter().flat_map(|source| {
        source.scene.bounds.iter().map(move |bounds| {
            let output = plain(Path::new(bounds.output.as_deref().unwrap_or_default()));
            Target { source, bounds, output: source.path.with_file_name(output) }
        })
    });
    let targets: Vec<_> = targets.collect();
    let mut taken = BTreeMap::<PathBuf, String>::new();
    for target in &targets {
        let real = target.resolve(&inputs).with_context(|| target.label())?;
        // Windows and macOS do not tell names apart by case.
        let key = PathBuf::from(real.to_string_lossy().to_lowercase());
        let inside = taken.range(key.clone()..).next().filter(|(at, _)| at.starts_with(&key));
        let clash =
            inside.map(|(_, other)| other).or_else(|| key.ancestors().find_map(|at| taken.get(at)));
        if let Some(other) = clash {
            let (label, name) = (target.label(), target.output.display());
            bail!("{label}: its output {name} clashes with that of {other}; give each its own");
        }
        taken.insert(key, target.label());
    }
    Ok(targets)
}

/// Without `.` and `..`, as the library reads it.
fn plain(output: &Path) -> PathBuf {
    output.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            _ => path.push(part),
        }
        path
    })
}
