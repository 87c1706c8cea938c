//! A scene as it is authored: plain data, checked when it is read or baked.

macro_rules! adders {
    ($($name:ident => $field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Adds to [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, item: $type) -> Self {
            self.$field.push(item);
            self
        }
    )*};
}

mod bounds;
pub(crate) mod check;
mod flatten;
mod layout;
mod link;
mod markup;
mod platform;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use bounds::{Bounds, Sample};
pub(crate) use flatten::{MAX_DEPTH, numbered};
use layout::LastLayout;
pub(crate) use layout::{Layout, PlacedBounds, extent_with_volumes};
pub use link::Link;
pub use markup::Area;
pub(crate) use markup::Terrain;
pub use platform::Platform;

use crate::{Geometry, Obstacle, Result, Transform};

/// A world to bake: what is in it, and which volumes get a mesh for whom. All is in world units,
/// with y up. Clones share their triangles.
///
/// ```
/// use waymark_scene::{Area, Bounds, Geometry, Obstacle, Scene, TriMesh};
///
/// let floor = TriMesh::from_obj_str("v 0 0 0\nv 0 0 10\nv 60 0 10\nv 60 0 0\nf 1 2 3 4")?;
/// let scene = Scene::new()
///     .with_geometry(Geometry::new(floor))
///     .with_bounds(Bounds::new("human", [0.0, -5.0, 0.0], [60.0, 20.0, 10.0]))
///     .with_obstacle(Obstacle::new([4.0, 0.0, 1.0], [5.0, 3.0, 2.0]))
///     .with_area(Area::new("mud", [52.0, -1.0, 0.0], [54.0, 1.0, 4.0]).with_cost(5.0));
/// scene.validate()?;
/// # Ok::<(), waymark_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The triangles.
    pub geometry: Vec<Geometry>,
    /// Other scenes, placed in this one.
    pub includes: Vec<Include>,
    /// The volumes to bake.
    pub bounds: Vec<Bounds>,
    /// Shapes that agents keep clear of.
    pub obstacles: Vec<Obstacle>,
    /// Ground that costs more or less, or is blocked. Where costs overlap, the last one counts.
    pub areas: Vec<Area>,
    /// Ways that are not a walk.
    pub links: Vec<Link>,
    /// Ground that the game moves.
    pub platforms: Vec<Platform>,
    #[doc(hidden)]
    pub _more: Notes,
}

/// What a scene remembers. It is no part of its content, so all notes are equal.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Those that it was read from.
    files: Vec<PathBuf>,
    last_layout: LastLayout,
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Scene {
    /// A scene with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    adders! {
        with_geometry => geometry: Geometry,
        with_include => includes: Include,
        with_bounds => bounds: Bounds,
        with_obstacle => obstacles: Obstacle,
        with_area => areas: Area,
        with_link => links: Link,
        with_platform => platforms: Platform,
    }

    /// The files that [`load`](Self::load) or [`from_level`](Self::from_level) read, by the paths
    /// that they opened: the given file first, then includes, levels and what those refer to, at any
    /// depth. A tool should not write over them.
    pub fn files(&self) -> &[PathBuf] {
        &self._more.files
    }

    pub(crate) fn read_from(self, mut files: Vec<PathBuf>) -> Self {
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Self { _more: Notes { files, ..self._more }, ..self }
    }

    /// The same world with no includes: their geometry, obstacles, areas, links and platforms are listed in
    /// world space instead, and the links have their full ids. Those of a `.gset` are listed
    /// too, while its [volumes](Geometry::volumes) stay with its geometry. It suits drawing.
    ///
    /// # Errors
    /// Those of [`validate`](Self::validate).
    pub fn flattened(&self) -> Result<Self> {
        let flat = self.layout()?.flat.clone();
        Ok(Self { bounds: self.bounds.clone(), ..flat }.read_from(self.files().into()))
    }
}

/// Another scene's geometry, obstacles, areas, links and platforms, placed in this one. Its bounds stay out.
#[derive(Clone, Debug, PartialEq)]
pub struct Include {
    /// What is placed. Many includes can share one.
    pub scene: Arc<Scene>,
    /// Its links get the id `prefix/id`, and its platforms the name `prefix/name`.
    pub prefix: String,
    /// Where it is placed.
    pub transform: Transform,
    /// Its file, relative to the including scene's. Only [`Scene::to_toml`] needs it.
    pub file: Option<String>,
    #[doc(hidden)]
    pub _more: (),
}

impl Include {
    /// `scene` where it stands.
    pub fn new(prefix: impl Into<String>, scene: impl Into<Arc<Scene>>) -> Self {
        let (scene, prefix) = (scene.into(), prefix.into());
        Self { scene, prefix, transform: Transform::default(), file: None, _more: () }
    }

    landmark_common::setters! {
        with_transform => transform: Transform,
        with_file => file: String,
    }
}
