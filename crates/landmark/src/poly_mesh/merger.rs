//! Joins meshes that were baked apart into one, welding the vertices that they share.

use alloc::format;
use alloc::vec::Vec;

use landmark_common::geometry::grid_size;
use landmark_common::math::floor;

use super::build::{MAX_VERTICES, WELD_HEIGHT};
use super::weld::Welder;
use super::{Neighbor, Poly, PolyMesh, adjacency};
use crate::frame::Frame;
use crate::{BuildError, ConfigError, PolyMeshDetail, RecastContext, TimerCategory};

/// The settings of a [`MeshMerger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshMergeConfig {
    /// Vertices in one place are welded if their heights differ by at most this many cells.
    /// 0 to 255; 2 by default.
    pub weld_height: i32,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for MeshMergeConfig {
    fn default() -> Self {
        Self { weld_height: WELD_HEIGHT.into(), _more: () }
    }
}

impl MeshMergeConfig {
    landmark_common::setters! {
        with_weld_height => weld_height: i32,
    }

    /// Checks every setting, and names the first that is out of range.
    pub fn validate(&self) -> Result<(), ConfigError> {
        match self.weld_height {
            0..=255 => Ok(()),
            value => Err(ConfigError::OutOfRange {
                name: "weld_height",
                value: value as f32,
                range: "from 0 to 255 cells",
            }),
        }
    }
}

/// Joins meshes with the same cells, such as the tiles of a level. Polygons become neighbours where
/// they share a whole edge.
#[derive(Clone, Debug, Default)]
pub struct MeshMerger {
    config: MeshMergeConfig,
}

impl MeshMerger {
    /// A merger with these settings.
    pub fn new(config: MeshMergeConfig) -> Self {
        Self { config }
    }

    /// One mesh with the polygons of all, in order, and its detail mesh.
    ///
    /// # Errors
    /// There are no meshes, their cells differ, or together they are too large for one tile.
    #[doc(alias = "rcMergePolyMeshes", alias = "rcMergePolyMeshDetails")]
    pub fn merge<'a>(
        &self,
        ctx: &RecastContext,
        meshes: impl IntoIterator<Item = (&'a PolyMesh, &'a PolyMeshDetail)>,
    ) -> Result<(PolyMesh, PolyMeshDetail), BuildError> {
        self.config.validate()?;
        let meshes: Vec<_> = meshes.into_iter().collect();
        let mut merged = empty_union(&meshes)?;
        ctx.timed(TimerCategory::Merge, || {
            let (mut welder, mut details) = (Welder::default(), PolyMeshDetail::default());
            welder.reset(
                meshes.iter().map(|(mesh, _)| mesh.vert_count()).sum(),
                self.config.weld_height as u16,
            );
            for (index, (mesh, detail)) in meshes.into_iter().enumerate() {
                merged.add(index, mesh, &mut welder)?;
                details.append(detail);
            }
            merged.check_poly_count()?;
            adjacency::link(&mut merged);
            Ok((merged, details))
        })
    }
}

fn empty_union(meshes: &[(&PolyMesh, &PolyMeshDetail)]) -> Result<PolyMesh, BuildError> {
    let &(first, _) = meshes.first().ok_or(BuildError::EmptyMeshList)?;
    let mut union = PolyMesh { vertices: Vec::new(), polys: Vec::new(), ..*first };
    for (index, &(mesh, detail)) in meshes.iter().enumerate() {
        let incompatible = |detail| Err(BuildError::IncompatibleMesh { index, detail });
        if (mesh.cs(), mesh.ch()) != (first.cs(), first.ch()) {
            return incompatible(format!(
                "its cells are {} x {}, not {} x {}",
                mesh.cs(),
                mesh.ch(),
                first.cs(),
                first.ch()
            ));
        }
        if detail.mesh_count() != mesh.poly_count() {
            return incompatible(format!(
                "it has {} polygons and detail for {}",
                mesh.poly_count(),
                detail.mesh_count()
            ));
        }
        union.frame.bmin = union.frame.bmin.min(mesh.frame.bmin);
        union.frame.bmax = union.frame.bmax.max(mesh.frame.bmax);
        union.max_corners = union.max_corners.max(mesh.max_corners);
    }
    let Frame { bmin, bmax, .. } = union.frame;
    [union.frame.width, union.frame.height] =
        grid_size(bmin, bmax, first.cs()).map(|cells| cells as usize);
    (union.frame.lattice.origin, union.frame.lattice.offset, union.frame.tile) =
        (bmin, [0, 0], [0, 0]);
    Ok(union)
}

impl PolyMesh {
    fn add(&mut self, index: usize, mesh: &Self, welder: &mut Welder) -> Result<(), BuildError> {
        let (own, cs) = (self.frame, self.cs());
        let cells = |length: f32, cell: f32| floor(length / cell + 0.5) as u32;
        let (below, above) = (mesh.frame.bmin - own.bmin, own.bmax - mesh.frame.bmax);
        let shift = [
            cells(below.x, cs),
            if own.quirks.merges_at_one_height() { 0 } else { cells(below.y, self.ch()) },
            cells(below.z, cs),
        ];
        let mut welded = Vec::with_capacity(mesh.vert_count());
        for vertex in &mesh.vertices {
            let [Ok(x), Ok(y), Ok(z)] = [0, 1, 2]
                .map(|axis| u16::try_from(shift[axis].saturating_add(vertex[axis].into())))
            else {
                return Err(BuildError::IncompatibleMesh {
                    index,
                    detail: "it is over 65,535 cells from them; keep it a tile of its own".into(),
                });
            };
            welded.push(welder.add(&mut self.vertices, [x, y, z]));
        }
        if self.vertices.len() > MAX_VERTICES {
            return Err(BuildError::TooManyVertices {
                count: self.vertices.len(),
                max: MAX_VERTICES,
            });
        }
        let on_rim = [below.x, above.z, above.x, below.z].map(|gap| cells(gap, cs) == 0);
        for poly in &mesh.polys {
            let mut moved = Poly::new(
                poly.corners().iter().map(|&corner| welded[usize::from(corner)]),
                poly.region,
                poly.area,
            );
            if !own.quirks.keeps_unsound_polygons() && moved.edges().any(|(from, to)| from == to) {
                return Err(BuildError::DegeneratePolygon);
            }
            moved.neighbors = poly.neighbors.map(|neighbor| match neighbor {
                Neighbor::Portal(direction) if on_rim[direction as usize] => neighbor,
                _ => Neighbor::Wall,
            });
            self.polys.push(moved);
        }
        Ok(())
    }
}
