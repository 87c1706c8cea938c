//! A document and the files that it names in, a checked scene out. Each file is read once, however
//! often it is placed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::document::{self, Numbers};
use super::entries::{dock, transform};
use super::storage::Storage;
use super::text::{BACKSLASH_ADVICE, Text};
use crate::scene::{MAX_DEPTH, numbered};
use crate::{Geometry, ImportOptions, Include, Platform, Result, Scene, SceneError, UpAxis, Vec3};

/// The most triangles in a scene's different levels, which are all in memory at once. Instancing
/// lets each of many small glTF files hold millions.
const MAX_LOADED_TRIANGLES: usize = 1 << 27;

pub(super) struct Reader<'a> {
    storage: &'a mut dyn Storage,
    /// The scenes that are being read, outermost first: their identity and their path.
    open: Vec<(PathBuf, String)>,
    scenes: BTreeMap<PathBuf, Arc<Scene>>,
    levels: BTreeMap<PathBuf, Vec<(ImportOptions, Geometry)>>,
    /// The triangles in all of `levels`.
    triangles: usize,
}

/// Converts each entry of a table, and gives an error the entry's line unless it has one.
fn each<T, U>(
    text: &Text,
    entries: Vec<Spanned<T>>,
    mut convert: impl FnMut(T) -> Result<U>,
) -> Result<Vec<U>> {
    let located = |entry: Spanned<T>| {
        let offset = entry.span().start;
        convert(entry.into_inner()).map_err(|error| match error {
            SceneError::InFile { line: Some(_), .. } => error,
            _ => text.at(offset, error),
        })
    };
    entries.into_iter().map(located).collect()
}

/// The path of a file that a scene names. A backslash that TOML leaves in it is a separator, so that
/// a scene from Windows reads everywhere.
fn beside(text: &Text, file: &str) -> PathBuf {
    text.path.parent().unwrap_or(Path::new("")).join(file.trim().replace('\\', "/"))
}

/// `"levels\new.obj"` is sound TOML, for a name with a line break in it.
fn blame_escape(text: &Text, file: &Spanned<String>, error: SceneError) -> SceneError {
    let name = file.get_ref();
    if matches!(error, SceneError::Io { .. }) && name.contains(char::is_control) {
        let cause =
            format!("there is no file {name:?}, with a control character; {BACKSLASH_ADVICE}");
        return text.refusal(file.span().start, cause);
    }
    error
}

impl<'a> Reader<'a> {
    pub(super) fn new(storage: &'a mut dyn Storage) -> Self {
        Self {
            storage,
            open: Vec::new(),
            scenes: BTreeMap::new(),
            levels: BTreeMap::new(),
            triangles: 0,
        }
    }

    pub(super) fn root(&mut self, path: &Path, bytes: &[u8]) -> Result<Scene> {
        let scene = self.scene(path, bytes)?;
        scene.validate().map_err(|error| error.in_file(path, None))?;
        Ok(scene)
    }

    fn scene(&mut self, path: &Path, bytes: &[u8]) -> Result<Scene> {
        let text = &Text::new(path, bytes);
        let document = text.parse()?;
        self.open.push((self.storage.identity(path), path.display().to_string()));
        let mut placed = BTreeMap::new();
        // Levels come last, so that a slip of the pen is reported without waiting for them.
        let scene = Scene {
            bounds: each(text, document.bounds, TryFrom::try_from)?,
            obstacles: each(text, document.obstacles, TryFrom::try_from)?,
            areas: each(text, document.areas, TryFrom::try_from)?,
            links: each(text, document.links, TryFrom::try_from)?,
            includes: each(text, document.include, |e| self.include(text, e, &mut placed))?,
            geometry: each(text, document.geometry, |entry| self.geometry(text, entry))?,
            platforms: each(text, document.platforms, |entry| self.platform(text, entry))?,
            ..Scene::new()
        };
        self.open.pop();
        Ok(scene)
    }

    fn include(
        &mut self,
        text: &Text,
        entry: document::Include,
        placed: &mut BTreeMap<String, usize>,
    ) -> Result<Include> {
        let file = entry.file.get_ref();
        let invalid = |problem| SceneError::invalid(format!("include {file:?}"), problem);
        let transform = transform(entry.translation, entry.rotation).map_err(invalid)?;
        let path = beside(text, file);
        let identity = self.storage.identity(&path);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let cycle = self.open[first..].iter().chain(&self.open[first..=first]);
            let chain = cycle.map(|(_, name)| name.clone()).collect();
            return Err(SceneError::IncludeCycle { chain });
        }
        if self.open.len() > MAX_DEPTH {
            return Err(invalid(format!("it is over {MAX_DEPTH} scenes deep; merge some")));
        }
        let scene = match self.scenes.get(&identity) {
            Some(scene) => scene.clone(),
            None => {
                let bytes = self
                    .storage
                    .bytes(&path)
                    .map_err(|error| blame_escape(text, &entry.file, error))?;
                self.scene(&path, &bytes)?.into()
            }
        };
        self.scenes.insert(identity, scene.clone());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = entry.prefix.unwrap_or_else(|| numbered(&stem, placed));
        Ok(Include::new(prefix, scene).with_transform(transform).with_file(file.clone()))
    }

    fn geometry(&mut self, text: &Text, entry: document::Geometry) -> Result<Geometry> {
        let file = entry.file.get_ref();
        let invalid = |problem| SceneError::invalid(format!("geometry {file:?}"), problem);
        let up = match entry.up.as_deref().map(str::trim) {
            None | Some("y" | "Y") => UpAxis::Y,
            Some("z" | "Z") => UpAxis::Z,
            Some(other) => return Err(invalid(format!("up is {other:?}; give \"y\" or \"z\""))),
        };
        let scale = match entry.scale.unwrap_or(Numbers::One(1.0)) {
            Numbers::One(factor) if factor > 0.0 => Vec3::splat(factor as f32),
            Numbers::Many(factors) if factors.len() == 3 => {
                glam::DVec3::from_slice(&factors).as_vec3()
            }
            _ => return Err(invalid("scale must be a factor above 0, or [x, y, z]".into())),
        };
        let transform = transform(entry.translation, entry.rotation).map_err(invalid)?;
        let options = ImportOptions::default()
            .with_up(up)
            .with_flip(entry.flip.unwrap_or(false))
            .with_allow_outside_files(entry.allow_outside_files.unwrap_or(false))
            .with_nodes(entry.nodes.unwrap_or_default());
        let geometry = self
            .level(&beside(text, file), &options)
            .map_err(|error| blame_escape(text, &entry.file, error))?
            .with_file(file, options)
            .with_scale(scale)
            .with_transform(transform)
            .with_solid(entry.solid.unwrap_or(false));
        geometry.validate().map_err(|error| invalid(error.to_string()))?;
        Ok(geometry)
    }

    fn platform(&mut self, text: &Text, entry: document::Platform) -> Result<Platform> {
        let invalid = |problem| SceneError::in_platform(&entry.name, problem);
        let usual = Platform::without_deck(entry.name.clone());
        let docks = entry.docks.into_iter().flatten().enumerate().map(|(index, entry)| {
            dock(entry).map_err(|problem| invalid(format!("dock {index}: {problem}")))
        });
        let platform = Platform {
            docks: docks.collect::<Result<_>>()?,
            transform: transform(entry.translation, entry.rotation).map_err(invalid)?,
            cost: entry.cost.unwrap_or(usual.cost),
            capacity: entry.capacity,
            obstacles: each(text, entry.obstacles.unwrap_or_default(), TryFrom::try_from)?,
            geometry: each(text, entry.geometry, |entry| self.geometry(text, entry))?,
            ..usual
        };
        platform.check().map(|()| platform).map_err(invalid)
    }

    fn level(&mut self, path: &Path, options: &ImportOptions) -> Result<Geometry> {
        let identity = self.storage.identity(path);
        let mut known = self.levels.get(&identity).into_iter().flatten();
        if let Some((_, geometry)) = known.find(|(known, _)| known == options) {
            return Ok(geometry.clone());
        }
        let level = self.storage.level(path, options)?;
        self.triangles += level.mesh.tri_count;
        if self.triangles > MAX_LOADED_TRIANGLES {
            let problem = format!(
                "its levels hold over {MAX_LOADED_TRIANGLES} triangles together; split it into several"
            );
            return Err(SceneError::invalid("the scene", problem));
        }
        let geometry = Geometry::from_level(level);
        self.levels.entry(identity).or_default().push((options.clone(), geometry.clone()));
        Ok(geometry)
    }
}
