//! The polygon mesh: convex polygons on the cell lattice, each with its neighbours.

mod adjacency;
mod build;
mod merge_polys;
mod merger;
mod polygon;
mod remove_vertex;
mod triangulate;
mod weld;

use alloc::vec::Vec;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::quirks::Quirks;
use crate::{AgentSize, Lattice};
pub(crate) use build::Polygonizer;
pub(crate) use build::{MAX_POLYGONS, MAX_VERTICES};
pub use merger::{MeshMergeConfig, MeshMerger};
pub(crate) use polygon::{MAX_CORNERS, Poly};
pub use polygon::{Neighbor, Polygon};

/// Convex polygons that cover the walkable ground of a level or a tile.
#[doc(alias = "rcPolyMesh")]
#[derive(Clone, Debug, PartialEq)]
pub struct PolyMesh {
    pub(crate) frame: Frame,
    pub(crate) vertices: Vec<[u16; 3]>,
    pub(crate) polys: Vec<Poly>,
    pub(crate) max_corners: usize,
    pub(crate) border_size: usize,
    pub(crate) max_edge_error: f32,
}

impl PolyMesh {
    /// The number of polygons.
    pub fn poly_count(&self) -> usize {
        self.polys.len()
    }

    /// The number of vertices.
    pub fn vert_count(&self) -> usize {
        self.vertices.len()
    }

    /// Whether nothing was walkable.
    pub fn is_empty(&self) -> bool {
        self.polys.is_empty()
    }

    /// The vertices, in cells of the [`lattice`](Self::lattice).
    pub fn vertices(&self) -> &[[u16; 3]] {
        &self.vertices
    }

    /// Vertex `index` in world units; not a number if there is no such vertex.
    pub fn position(&self, index: usize) -> Vec3 {
        self.vertices.get(index).map_or(Vec3::NAN, |&[x, y, z]| {
            self.frame.lattice.position(x.into(), y.into(), z.into())
        })
    }

    /// Polygon `index`.
    pub fn polygon(&self, index: usize) -> Option<Polygon<'_>> {
        self.polys.get(index).map(Polygon)
    }

    /// Every polygon, in order.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> + Clone {
        self.polys.iter().map(Polygon)
    }

    /// The box that was baked, without its border.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.frame.bmin, self.frame.bmax)
    }

    /// Where the vertices' cells lie in the world.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    /// The width of a cell.
    pub fn cs(&self) -> f32 {
        self.frame.lattice.cs
    }

    /// The height of a cell.
    pub fn ch(&self) -> f32 {
        self.frame.lattice.ch
    }

    /// The cells on each side that were read but not meshed. Only a mesh with some has portals.
    pub fn border_size(&self) -> usize {
        self.border_size
    }

    /// The most corners that a polygon was allowed.
    pub fn max_vertices_per_polygon(&self) -> usize {
        self.max_corners
    }

    /// The agent that the mesh was baked for.
    pub fn agent(&self) -> AgentSize {
        self.frame.agent
    }

    /// The mesh's place on x and z in its grid of tiles; (0, 0) for a level in one piece.
    pub fn tile(&self) -> [i32; 2] {
        self.frame.tile
    }

    /// Whether it was baked with [`compat`](crate::RecastConfig::compat).
    pub fn compat(&self) -> bool {
        self.frame.quirks == Quirks::Recast
    }
}

/// A copy of `mesh`; the same as `mesh.clone()`.
#[doc(alias = "rcCopyPolyMesh")]
pub fn copy_poly_mesh(mesh: &PolyMesh) -> PolyMesh {
    mesh.clone()
}
