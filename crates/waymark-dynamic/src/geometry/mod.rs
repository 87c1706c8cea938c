//! Triangles, and their place in the world.

mod blockers;
mod casting;
mod identity;
mod markup;
mod pieces;
mod shapes;
mod table;
mod walls;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::casting::BoxTree;
use landmark_common::geometry::{bounds, boxes_touch};
use landmark_common::{
    ImportOptions, Level, LevelLink, LevelVolume, Placement, Sides, TriMesh, validate_triangles,
};
use once_cell::race::OnceBox;
use waymark::MAX_COORDINATE;

use crate::{DynamicError, Result, Transform, Vec3};
pub(crate) use blockers::{is_convex, normal_of, points_between};
pub(crate) use identity::Identity;
pub use table::GeometryTable;

/// Triangles that follow each other in a file mostly lie together. So a box around each run of this many
/// spares a small zone most of a large level.
const RUN: usize = 256;

/// A triangle mesh in the world. Clones share the triangles, so place a clone for each copy.
#[derive(Clone, Debug)]
pub struct Geometry {
    mesh: Arc<TriMesh>,
    details: Arc<Details>,
    /// In the level's own space.
    links: Arc<[LevelLink]>,
    file: Option<Arc<(String, ImportOptions)>>,
    /// A factor along each axis, applied before the transform. A mirrored mesh keeps its outside.
    pub scale: Vec3,
    /// Where it stands.
    pub transform: Transform,
    /// Whether it is filled, so that ground inside it gets no mesh. Its top is still walkable. It
    /// need not be convex, and may lack a bottom. If not, only its closed pieces that face outwards
    /// and hold no other piece are filled.
    pub solid: bool,
}

/// What goes with a mesh, in its own space. It is found once, and not for each bake.
#[derive(Debug, Default)]
struct Details {
    /// For each triangle; empty if none is double-sided.
    sides: Vec<Sides>,
    /// For each triangle; empty if all have the default.
    roles: Vec<Role>,
    volumes: Vec<LevelVolume>,
    /// The box around each [`RUN`] of triangles.
    runs: Vec<(Vec3, Vec3)>,
    /// The box around them all, if there are any.
    extent: Option<(Vec3, Vec3)>,
    /// What is wrong with the mesh or the volumes. There are no runs then.
    problem: Option<String>,
    /// That of all this and the mesh, once it has been asked for.
    identity: OnceBox<Identity>,
    pieces: pieces::Pieces,
    /// It is built by the first ray.
    triangle_tree: OnceBox<BoxTree>,
}

/// How a triangle that came from a collider differs from others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Role {
    /// Nobody walks on it or steps over it.
    pub(crate) only_blocks: bool,
    /// It encloses nothing, though its geometry is solid.
    pub(crate) is_sheet: bool,
}

/// One triangle in the world.
pub(crate) struct Face {
    pub(crate) corners: [Vec3; 3],
    pub(crate) sides: Sides,
    pub(crate) role: Role,
    /// It is double-sided, and its transform made it face down, so it is wound against its mesh.
    pub(crate) is_turned: bool,
}

impl Geometry {
    /// These triangles where they stand.
    pub fn new(mesh: impl Into<Arc<TriMesh>>) -> Self {
        Self::of_parts(mesh.into(), Vec::new(), Vec::new(), Vec::new())
    }

    /// All that a level file holds but its settings: the triangles, which of them are double-sided,
    /// and a `.gset`'s volumes and links. They are scaled and placed together.
    pub fn from_level(level: Level) -> Self {
        let links = level.links.into();
        Self { links, ..Self::of_parts(level.mesh.into(), level.sides, Vec::new(), level.volumes) }
    }

    fn of_parts(
        mesh: Arc<TriMesh>,
        sides: Vec<Sides>,
        roles: Vec<Role>,
        volumes: Vec<LevelVolume>,
    ) -> Self {
        let problem = markup::check_volumes(&volumes).err().or_else(|| {
            validate_triangles(&mesh.vertices, &mesh.indices).err().map(|error| error.to_string())
        });
        let indices = if problem.is_none() { &mesh.indices[..] } else { &[] };
        let points = mesh.vertices.as_chunks::<3>().0;
        let around = |run: &[u32]| bounds(run.iter().map(|&index| points[index as usize]));
        let runs: Vec<_> = indices.chunks(3 * RUN).filter_map(around).collect();
        let extent = bounds(runs.iter().flat_map(|&(min, max)| [min, max]));
        Self {
            mesh,
            details: Arc::new(Details {
                sides,
                roles,
                volumes,
                runs,
                extent,
                problem,
                identity: OnceBox::new(),
                pieces: pieces::Pieces::default(),
                triangle_tree: OnceBox::new(),
            }),
            links: Arc::default(),
            file: None,
            scale: Vec3::ONE,
            transform: Transform::default(),
            solid: false,
        }
    }

    landmark_common::setters! {
        with_scale => scale: Vec3,
        with_transform => transform: Transform,
        with_solid => solid: bool,
    }

    /// Records which file the mesh came from, relative to its scene's, and how it was read. Writing
    /// a scene needs it, and a `.gset`'s links are named after it.
    #[must_use]
    pub fn with_file(self, file: impl Into<String>, options: ImportOptions) -> Self {
        Self { file: Some(Arc::new((file.into(), options))), ..self }
    }

    /// The same, without the links of its `.gset`.
    #[must_use]
    pub fn without_links(self) -> Self {
        Self { links: Arc::default(), ..self }
    }

    /// The triangles, before the scale and the transform.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        &self.mesh
    }

    /// What [`with_file`](Self::with_file) recorded.
    pub fn file(&self) -> Option<(&str, &ImportOptions)> {
        self.file.as_deref().map(|(file, options)| (file.as_str(), options))
    }

    /// The corners of each triangle, after the scale and the transform. Double-sided ones face up.
    /// There are none if the mesh is not [valid](Self::validate).
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.all_faces().map(|face| face.corners)
    }

    /// The volumes of its `.gset`, after the scale and the transform.
    pub fn volumes(&self) -> impl ExactSizeIterator<Item = LevelVolume> {
        self.details.volumes.iter().map(|volume| markup::placed_volume(volume, self.place()))
    }

    /// The links of its `.gset`, after the scale and the transform.
    pub fn links(&self) -> impl ExactSizeIterator<Item = LevelLink> {
        self.links.iter().map(|link| markup::placed_link(link, self.place()))
    }

    /// The least and the greatest corner of a box around its [`triangles`](Self::triangles), if there
    /// are any.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        self.placed_box(self.details.extent?, &Placement::of(&self.transform))
    }

    /// Checks every part, and names the first that is wrong.
    pub fn validate(&self) -> Result<()> {
        let check = || {
            self.details.problem.clone().map_or(Ok(()), Err)?;
            if !self.scale.is_finite() || self.scale.abs().min_element() == 0.0 {
                return Err(format!("scale is {}; give finite factors other than 0", self.scale));
            }
            let (min, max) = self.details.extent.unwrap_or_default();
            check_point("a vertex", min * self.scale)?;
            check_point("a vertex", max * self.scale)?;
            self.transform.validate().map_err(|error| error.to_string())
        };
        check().map_err(DynamicError::InvalidZone)
    }

    /// The numbers of all triangles that touch `area`, and of some more.
    pub(crate) fn triangles_near(&self, area: (Vec3, Vec3)) -> impl Iterator<Item = u32> {
        let placement = Placement::of(&self.transform);
        let is_near = move |&run: &usize| {
            let placed = self.placed_box(self.details.runs[run], &placement);
            placed.is_some_and(|placed| boxes_touch(placed, area))
        };
        (0..self.details.runs.len()).filter(is_near).flat_map(|run| self.triangles_of_run(run))
    }

    /// Gives the triangle with a number that [`triangles_near`](Self::triangles_near) gave.
    pub(crate) fn faces(&self) -> impl Fn(u32) -> Face {
        let place = self.place();
        let is_mirrored = self.scale.is_negative_bitmask().count_ones() % 2 == 1;
        let points = self.mesh.vertices.as_chunks::<3>().0;
        let triangles = self.mesh.indices.as_chunks::<3>().0;
        move |triangle| {
            let [a, b, c] = triangles[triangle as usize];
            let order = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let corners @ [a, b, c] = order.map(|index| place(points[index as usize].into()));
            let sides = self.details.sides.get(triangle as usize).copied().unwrap_or(Sides::Front);
            let role = self.details.roles.get(triangle as usize).copied().unwrap_or_default();
            match sides.turned_up(corners) {
                Some(sides) => Face { corners: [a, c, b], sides, role, is_turned: true },
                None => Face { corners, sides, role, is_turned: false },
            }
        }
    }

    fn all_faces(&self) -> impl Iterator<Item = Face> {
        (0..self.details.runs.len()).flat_map(|run| self.triangles_of_run(run)).map(self.faces())
    }

    fn triangles_of_run(&self, run: usize) -> core::ops::Range<u32> {
        (run * RUN) as u32..(self.mesh.indices.len() / 3).min((run + 1) * RUN) as u32
    }

    fn placed_box(&self, (min, max): (Vec3, Vec3), placement: &Placement) -> Option<(Vec3, Vec3)> {
        bounds(placement.corners(min * self.scale, max * self.scale))
    }

    fn place(&self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (placement, scale) = (Placement::of(&self.transform), self.scale);
        move |point| placement.place(point * scale)
    }
}

/// Clones are told at once, without a look at their triangles.
impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        fn same<T: PartialEq + ?Sized>(a: &Arc<T>, b: &Arc<T>) -> bool {
            Arc::ptr_eq(a, b) || a == b
        }
        (self.scale, self.transform, self.solid) == (other.scale, other.transform, other.solid)
            && self.file == other.file
            && same(&self.links, &other.links)
            && same(&self.details, &other.details)
            && same(&self.mesh, &other.mesh)
    }
}

/// The other fields follow from these and the mesh.
impl PartialEq for Details {
    fn eq(&self, other: &Self) -> bool {
        (&self.sides, &self.roles, &self.volumes) == (&other.sides, &other.roles, &other.volumes)
    }
}

fn check_point(name: &str, point: Vec3) -> Result<(), String> {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    Err(format!("{name} is {point}; give finite numbers within {MAX_COORDINATE:e} of zero"))
}
