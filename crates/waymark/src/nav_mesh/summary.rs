//! A mesh in numbers.

use alloc::vec;
use alloc::vec::Vec;

use crate::bounds::Bounds;
use crate::union_find::UnionFind;
use crate::{NavMesh, Poly, Vec3};

/// Counts and sizes of a mesh, from [`NavMesh::summary`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshSummary {
    /// The number of tiles.
    pub tiles: usize,
    /// The number of ground polygons.
    pub polygons: usize,
    /// The number of polygon corners, counted once in each tile that has them.
    pub vertices: usize,
    /// The number of height samples besides the corners.
    pub detail_vertices: usize,
    /// The number of triangles in the detail surface.
    pub detail_triangles: usize,
    /// The number of off-mesh connections.
    pub off_mesh_connections: usize,
    /// How many of those lack ground at one end or both, in every lane.
    pub unattached_connections: usize,
    /// The number of separate pieces, whatever their flags. A connection joins two pieces even if
    /// it is one-way.
    pub islands: usize,
    /// The polygons' area in plan view.
    pub area: f64,
    /// The minimum and maximum corner of the surface; `None` if there are no polygons.
    pub bounds: Option<(Vec3, Vec3)>,
}

impl NavMesh {
    /// Counts and sizes. This visits every polygon.
    pub fn summary(&self) -> MeshSummary {
        let mut summary = MeshSummary {
            tiles: self.tile_count(),
            polygons: self.poly_count(),
            off_mesh_connections: self.0.connections.len(),
            unattached_connections: self
                .0
                .connections
                .iter()
                .filter(|live| live.links.is_empty())
                .count(),
            islands: self.count_islands(),
            bounds: self.bounds(),
            ..MeshSummary::default()
        };
        for tile in self.tiles() {
            summary.vertices += tile.data.vertices().len();
            summary.detail_vertices += tile.data.detail_vert_count();
            summary.detail_triangles += tile.data.detail_tri_count();
            summary.area += tile.geometry().area();
        }
        summary
    }

    /// The minimum and maximum corner of the surface; `None` if there are no polygons.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let all = self.tiles().fold(Bounds::EMPTY, |all, tile| all.union(tile.geometry().bounds));
        (all != Bounds::EMPTY).then_some((all.min, all.max))
    }

    /// The nodes, joined wherever a link joins them.
    pub(crate) fn pieces(&self) -> UnionFind {
        let mut pieces = UnionFind::new(self.0.node_count as usize);
        for poly in self.polys().chain(self.0.connection_pieces().map(Poly::off_mesh)) {
            poly.links().iter().for_each(|link| pieces.join(poly.node(), link.node()));
        }
        pieces
    }

    fn count_islands(&self) -> usize {
        let mut pieces = self.pieces();
        let mut counted: Vec<bool> = vec![false; self.0.node_count as usize];
        let roots = self.polys().map(|poly| pieces.root(poly.node()) as usize);
        roots.filter(|&root| !core::mem::replace(&mut counted[root], true)).count()
    }
}
