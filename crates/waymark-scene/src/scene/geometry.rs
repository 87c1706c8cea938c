//! Triangles, and their place in a scene.

use std::sync::Arc;

use landmark_common::geometry::bounds;
use landmark_common::{Level, LevelVolume, Sides, validate_triangles};

use super::Placement;
use super::level_markup::LevelMarkup;
use crate::{ImportOptions, Link, Transform, TriMesh, Vec3};

/// A triangle mesh in a scene. Clones share the triangles, so place a clone for each copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    mesh: Arc<TriMesh>,
    /// For each triangle; empty if none is double-sided.
    sides: Arc<[Sides]>,
    markup: LevelMarkup,
    /// The box around the mesh, or what is wrong with it or its markup: found once, not for each bake.
    extent: Result<(Vec3, Vec3), String>,
    file: Option<(String, ImportOptions)>,
    /// A factor along each axis, applied before the transform. A mirrored mesh keeps its outside.
    pub scale: Vec3,
    /// Where it stands.
    pub transform: Transform,
    /// Whether it is filled, so that ground inside it gets no mesh. Its top is still walkable. It
    /// need not be convex, and may lack a bottom.
    pub solid: bool,
}

impl Geometry {
    /// These triangles where they stand, hollow.
    pub fn new(mesh: impl Into<Arc<TriMesh>>) -> Self {
        let mesh = mesh.into();
        let extent = validate_triangles(&mesh.vertices, &mesh.indices)
            .map(|()| bounds(mesh.triangles().flatten()).unwrap_or_default())
            .map_err(|error| error.to_string());
        let transform = Transform::default();
        let (sides, markup) = Default::default();
        Self { mesh, sides, markup, extent, file: None, scale: Vec3::ONE, transform, solid: false }
    }

    /// All that a level file holds but its settings: the triangles, which of them are double-sided,
    /// and a `.gset`'s volumes and links. They are scaled and placed together.
    pub fn from_level(level: Level) -> Self {
        let markup = LevelMarkup { volumes: level.volumes.into(), links: level.links.into() };
        let plain = Self::new(level.mesh);
        Self {
            sides: level.sides.into(),
            extent: markup.check().and(plain.extent),
            markup,
            ..plain
        }
    }

    landmark_common::setters! {
        with_scale => scale: Vec3,
        with_transform => transform: Transform,
        with_solid => solid: bool,
    }

    /// Records which file the mesh came from, relative to the scene's, and how it was read.
    /// [`Scene::to_toml`](crate::Scene::to_toml) needs it, and a `.gset`'s links are named after it.
    #[must_use]
    pub fn with_file(self, file: impl Into<String>, options: ImportOptions) -> Self {
        Self { file: Some((file.into(), options)), ..self }
    }

    /// The triangles, before the scale and the transform.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        &self.mesh
    }

    /// What [`with_file`](Self::with_file) recorded.
    pub fn file(&self) -> Option<(&str, &ImportOptions)> {
        self.file.as_ref().map(|(file, options)| (file.as_str(), options))
    }

    /// The corners of each triangle, after the scale and the transform. Double-sided ones face up.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces().map(|(corners, _)| corners)
    }

    /// The [`triangles`](Self::triangles), each with its sides.
    pub(crate) fn faces(&self) -> impl Iterator<Item = ([Vec3; 3], Sides)> {
        let place = self.place();
        let is_mirrored = self.scale.is_negative_bitmask().count_ones() % 2 == 1;
        let sides = self.sides.iter().copied().chain(std::iter::repeat(Sides::Front));
        self.mesh.triangles().zip(sides).map(move |([a, b, c], sides)| {
            let [a, b, c] = (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(&place);
            sides.turned_up([a, b, c]).map_or(([a, b, c], sides), |turned| ([a, c, b], turned))
        })
    }

    /// The volumes of its `.gset`, after the scale and the transform.
    pub fn volumes(&self) -> impl Iterator<Item = LevelVolume> {
        self.markup.volumes(self.place())
    }

    /// How many links and volumes its `.gset` has.
    pub(super) fn markup_count(&self) -> usize {
        self.markup.links.len() + self.markup.volumes.len()
    }

    /// Gives up the links of its `.gset`, placed and named. `prefix` is asked only if there are any.
    pub(super) fn take_links(&mut self, prefix: impl FnOnce(&str) -> String) -> Vec<Link> {
        if self.markup.links.is_empty() {
            return Vec::new();
        }
        let name = self.file().and_then(|(file, _)| file.trim().rsplit(['/', '\\']).next());
        let links = self.markup.links(&prefix(name.unwrap_or("level")), self.place()).collect();
        self.markup.links = Arc::default();
        links
    }

    fn place(&self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (placement, scale) = (Placement::of(&self.transform), self.scale);
        move |point| placement.place(point * scale)
    }

    /// A box around [`triangles`](Self::triangles), if there are any.
    pub(crate) fn extent(&self) -> Option<(Vec3, Vec3)> {
        let &(min, max) = self.extent.as_ref().ok().filter(|_| !self.mesh.indices.is_empty())?;
        bounds(Placement::of(&self.transform).corners(min * self.scale, max * self.scale))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let (min, max) = self.extent.clone()?;
        if !self.scale.is_finite() || self.scale.abs().min_element() == 0.0 {
            return Err(format!("scale is {}; give finite factors other than 0", self.scale));
        }
        super::check::point("a vertex", min * self.scale)?;
        super::check::point("a vertex", max * self.scale)?;
        self.transform.check()
    }
}
