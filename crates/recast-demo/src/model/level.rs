//! Opening a file: a level, a scene, or a mesh that is already baked.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use landmark_common::geometry::bounds;
use landmark_common::{ImportOptions, Sides, TriMesh, Vec3};
use waymark::NavMesh;
use waymark::binary_format::{FileFormat, detect};
use waymark_scene::{Artifact, Bounds, Geometry, Navigator, Scene};
use waymark_tilecache::TileCache;

use super::source::has_extension;
use super::{Baked, Markup, Settings, Source};

/// The triangles that are baked and clicked on.
#[derive(Debug, Clone, Default)]
pub struct Level {
    /// The name of the file that was opened.
    pub name: String,
    /// In world units with y up. A navmesh file has none.
    pub triangles: Arc<TriMesh>,
    /// How the triangles were turned and scaled; `None` if the file itself decides that.
    pub import: Option<ImportOptions>,
    /// The geometry and the bounds, for a saved scene to name.
    pub(super) scene: Scene,
    /// Where the file is, if it is on a disk.
    pub(super) folder: Option<PathBuf>,
    pub(super) is_sample: bool,
    /// Whether it was let read files outside its folder.
    pub(super) allows_outside_files: bool,
    /// Which triangles of the file are double-sided.
    sides: Arc<[Sides]>,
}

/// All that a file brings with it.
pub(super) struct Opened {
    pub level: Level,
    pub markup: Markup,
    pub settings: Settings,
    /// For a navmesh file.
    pub baked: Option<Baked>,
}

impl Level {
    /// Whether there is anything to bake.
    pub fn has_triangles(&self) -> bool {
        !self.triangles.indices.is_empty()
    }

    /// Whether the file is a scene.
    pub fn is_scene(&self) -> bool {
        has_extension(&self.name, "toml")
    }

    /// The same level with another up axis, scale or winding.
    pub(super) fn reimported(&self, options: &ImportOptions) -> Result<Self> {
        let original = self.scene.geometry.first().context("there is no level to import")?;
        let mut level = landmark_common::Level::default();
        (level.mesh, level.sides) = (TriMesh::clone(original.mesh()), self.sides.to_vec());
        options.apply(&mut level.mesh)?;
        level.turn_double_sided_faces_up();
        Ok(Self { triangles: level.mesh.into(), import: Some(options.clone()), ..self.clone() })
    }

    /// The box around the triangles.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        bounds(self.triangles.triangles().flatten())
    }
}

/// `settings` are kept where the file has none of its own.
pub(super) fn open(
    source: &Source,
    settings: &Settings,
    allow_outside_files: bool,
) -> Result<Opened> {
    let folder = source.path.as_deref().and_then(|path| path.parent()).map(Into::into);
    let mut opened = Opened {
        level: Level {
            name: source.file.name.clone(),
            folder,
            is_sample: source.is_sample,
            allows_outside_files: allow_outside_files && !has_extension(&source.file.name, "toml"),
            ..Level::default()
        },
        markup: Markup::default(),
        settings: Settings { bounds: None, import: ImportOptions::default(), ..settings.clone() },
        baked: None,
    };
    if opened.level.is_scene() {
        // A scene's errors name their file already.
        opened.read_scene(source)?;
    } else {
        let read = read_baked(&source.file.bytes).and_then(|baked| {
            opened.baked = baked;
            if opened.baked.is_none() { opened.read_level(source) } else { Ok(()) }
        });
        read.with_context(|| source.file.name.clone())?;
    }
    Ok(opened)
}

/// `None` if the bytes are in no format of baked meshes.
fn read_baked(bytes: &[u8]) -> Result<Option<Baked>> {
    if Artifact::is_artifact(bytes) {
        let navigator = Navigator::new();
        navigator.load(&Artifact::from_bytes(bytes)?)?;
        let profile = navigator.profiles().pop().context("the artifact holds no mesh")?;
        return Ok(Some(Baked::loaded(profile.nav_mesh().clone(), None)));
    }
    // Detour writes its magic numbers in the byte order of the machine.
    let starts_with = |magic: [&[u8]; 2]| magic.iter().any(|magic| bytes.starts_with(magic));
    match TileCache::from_bytes(bytes) {
        Ok(cache) => return Ok(Some(Baked::loaded(cache.nav_mesh().clone(), Some(cache)))),
        Err(damage) if starts_with([b"TSET", b"TEST"]) => return Err(damage.into()),
        Err(_) => {}
    }
    match detect(bytes) {
        Ok(FileFormat::Json) if bytes.windows(7).any(|word| word == b"\"asset\"") => Ok(None),
        Ok(_) => Ok(Some(Baked::loaded(NavMesh::from_bytes(bytes)?, None))),
        Err(damage) if starts_with([b"MSET", b"TESM"]) => Err(damage.into()),
        Err(_) => Ok(None),
    }
}

impl Opened {
    fn read_level(&mut self, source: &Source) -> Result<()> {
        let options = ImportOptions::default();
        let allowing = |allow| options.clone().with_allow_outside_files(allow);
        let file = match &source.path {
            Some(path) => {
                landmark_common::Level::load(path, &allowing(self.level.allows_outside_files))
            }
            // Whatever their paths say, only the files that the user chose can be read.
            None => {
                landmark_common::Level::from_bytes(&source.file.bytes, &allowing(true), |name| {
                    source.other(name)
                })
            }
        }
        .map_err(|error| {
            let flag = "start the demo with --allow-outside-files";
            anyhow::anyhow!(error.to_string().replace("set allow_outside_files", flag))
        })?;
        self.markup = Markup::of_level(&file);
        if let Some(saved) = &file.settings {
            self.settings = Settings::of_recast_demo(saved);
        }
        let level = &mut self.level;
        level.import = (!has_extension(&level.name, "gset")).then(|| options.clone());
        (level.triangles, level.sides) = (file.mesh.into(), file.sides.into());
        let geometry = Geometry::new(level.triangles.clone()).with_file(&level.name, options);
        level.scene = Scene::new().with_geometry(geometry);
        Ok(())
    }

    fn read_scene(&mut self, source: &Source) -> Result<()> {
        let scene = match &source.path {
            Some(path) => Scene::load(path),
            None => {
                Scene::from_toml(&source.file.name, &source.file.bytes, |name| source.other(name))
            }
        }?
        .flattened()?;
        // The demo draws and bakes all the geometry at once, however many bounds share it.
        let count: u64 = scene.geometry.iter().map(|one| one.mesh().tri_count as u64).sum();
        anyhow::ensure!(
            count <= Bounds::MAX_TRIANGLES,
            "{} places {count} triangles, and the demo holds {} at most; open a part of it",
            source.file.name,
            Bounds::MAX_TRIANGLES
        );
        let corners = scene.geometry.iter().flat_map(Geometry::triangles).flatten();
        let vertices: Vec<f32> = corners.flat_map(|corner| corner.to_array()).collect();
        let indices = (0..(vertices.len() / 3) as u32).collect();
        self.level.triangles = TriMesh::new(vertices, indices)?.into();
        anyhow::ensure!(self.level.has_triangles(), "{} has no geometry", source.file.name);
        self.markup = Markup::of_scene(&scene);
        if let Some(first) = scene.bounds.first() {
            (self.settings.agent, self.settings.bounds) = (first.agent, first.extent);
        }
        self.level.scene = scene;
        Ok(())
    }
}
