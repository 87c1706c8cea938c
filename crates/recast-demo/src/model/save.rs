//! The files that the demo writes: the mesh, or what was authored as a scene.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use landmark_common::Vec3;
use waymark_scene::{Area, Bounds, Geometry, Scene, Shape};

use super::settings::quoted;
use super::source::has_extension;
use super::{Demo, File, Prism, SAMPLES, Settings};

/// A format of navmesh files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MeshFormat {
    /// The navmesh set that C++ Detour reads.
    Detour,
    /// Text.
    Json,
    /// The smallest.
    Postcard,
}

impl MeshFormat {
    /// The extension by which `landmark-cli` chooses it.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Detour => "bin",
            Self::Json => "json",
            Self::Postcard => "postcard",
        }
    }
}

impl Demo {
    /// The level's name without its extension.
    pub fn stem(&self) -> String {
        Path::new(&self.level.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The mesh as it is shown.
    pub fn mesh_file(&self, format: MeshFormat) -> Result<File> {
        let mesh = &self.world.as_ref().context("There is no mesh yet; bake one first")?.mesh;
        let bytes = match format {
            MeshFormat::Detour => mesh.to_binary_bytes(),
            MeshFormat::Json => mesh.to_json_bytes(),
            MeshFormat::Postcard => mesh.to_postcard_bytes(),
        }?;
        Ok(File { name: format!("{}-navmesh.{}", self.stem(), format.extension()), bytes })
    }

    /// A scene to be saved in `folder`, and after it any level that it needs and the user lacks.
    pub fn scene_files(&self, folder: Option<&Path>) -> Result<Vec<File>> {
        ensure!(
            self.level.has_triangles(),
            "A scene needs a level, and {} is only a navmesh",
            self.level.name
        );
        let (mut scene, mut levels) = (self.authored(), Vec::new());
        let decks = scene.platforms.iter_mut().flat_map(|platform| &mut platform.geometry);
        for geometry in scene.geometry.iter_mut().chain(decks) {
            *geometry = self.named_from(folder, geometry, &mut levels);
        }
        let file = File { name: format!("{}.toml", self.stem()), bytes: scene.to_toml()?.into() };
        Ok([file].into_iter().chain(levels).collect())
    }

    /// Says that a scene was saved as `name`, how to bake it, and what it could not hold.
    pub fn announce_scene(&mut self, name: &str) {
        let (markup, Settings { import, agent, bounds, .. }) =
            (&self.markup, self.settings.clone());
        let losses = [
            (!markup.prune_seeds.is_empty(), "Pruning is left out."),
            (!markup.removed_tiles.is_empty(), "Removed tiles are back."),
            (
                self.settings != Settings { import, agent, bounds, ..Settings::default() },
                "Of the settings it holds only the agent, the cells and the axes.",
            ),
        ];
        let mut lines = vec![format!("Saved the scene. Run: landmark-cli bake {}", quoted(name))];
        lines.extend(losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1.into()));
        self.announce(lines.join("\n"));
    }

    /// The command that bakes the open file with the current settings.
    pub fn command_line(&self) -> Result<String> {
        if self.level.is_scene() {
            Ok(format!("landmark-cli bake {}", quoted(&self.level.name)))
        } else {
            let flag = if self.level.allows_outside_files { " --allow-outside-files" } else { "" };
            Ok(self.settings.command_line(&self.level.name)? + flag)
        }
    }

    fn authored(&self) -> Scene {
        let mut scene = self.level.scene.clone();
        if scene.bounds.is_empty() {
            let output = Some(format!("{}.nav", self.stem()));
            let extent = self.settings.bounds;
            scene.bounds.push(Bounds { output, extent, ..Bounds::everywhere("default") });
        }
        scene.bounds[0].agent = self.settings.agent;
        scene.links = self.markup.links.clone();
        scene.obstacles = self.markup.obstacles.clone();
        scene.areas.clear();
        for volume in &self.markup.volumes {
            let Prism { ref outline, min_y, max_y } = volume.prism;
            let shape = Shape::prism(outline, min_y, max_y);
            scene.areas.push(match self.markup.kinds.iter().find(|kind| kind.id == volume.area) {
                Some(kind) => {
                    let area = Area::of_shape(&kind.name, shape).with_cost(kind.cost);
                    Area { speed: kind.speed, key: kind.key.clone(), ..area }
                }
                None => Area::of_shape("Marked", shape).with_blocked(volume.is_blocked()),
            });
        }
        scene
    }

    /// The geometry with a file name that leads to it from `folder`.
    fn named_from(
        &self,
        folder: Option<&Path>,
        geometry: &Geometry,
        levels: &mut Vec<File>,
    ) -> Geometry {
        let Some((name, options)) = geometry.file() else { return geometry.clone() };
        let options = self.level.import.as_ref().unwrap_or(options).clone();
        let is_allowed = options.allow_outside_files || self.level.allows_outside_files;
        let options = options.with_allow_outside_files(is_allowed);
        let sample = SAMPLES.iter().find(|sample| sample.0 == name && self.level.is_sample);
        let path = match (&self.level.folder, sample) {
            _ if has_extension(name, "gset") => {
                let name = format!("{}-level.obj", self.stem());
                levels.push(File { name: name.clone(), bytes: obj_text(geometry).into() });
                name
            }
            (_, Some(&(name, bytes))) => {
                levels.push(File { name: name.into(), bytes: bytes.into() });
                name.into()
            }
            (Some(home), _) => {
                let path = home.join(name);
                let below = folder.and_then(|folder| path.strip_prefix(folder).ok());
                below.unwrap_or(&path).to_string_lossy().into()
            }
            _ => name.into(),
        };
        geometry.clone().with_file(path, options)
    }
}

/// A `.gset` would bring back the volumes and links that have been edited, so its triangles are
/// written out.
fn obj_text(geometry: &Geometry) -> String {
    let mut text = String::new();
    for Vec3 { x, y, z } in geometry.mesh().positions() {
        let _ = writeln!(text, "v {x} {y} {z}");
    }
    for [a, b, c] in geometry.mesh().indices.as_chunks().0 {
        let _ = writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1);
    }
    text
}
