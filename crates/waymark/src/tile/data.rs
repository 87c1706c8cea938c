//! A checked tile with the indexes that queries need, ready to join any mesh.
//!
//! Everything that does not depend on the tile's neighbours is computed here, so that a parallel
//! bake does it on its workers.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::border::Border;
use super::box_tree::BoxTree;
use super::gates::TileGates;
use super::thin_walls::has_thin_walls;
use super::{
    BVNode, DetailMesh, MAX_CORNERS, NavMeshCreateParams, Outline, Polygon, TileHeader, TileParts,
    bv_tree,
};
use crate::bounds::Bounds;
use crate::cut::Provenance;
use crate::flags::Tag;
use crate::{OffMeshConnection, PolyFlags, Vec3};

/// One tile's polygons, checked and indexed. Every bake and every file ends here.
///
/// Clones share their geometry. Two are equal if their ground is: which tile holds an off-mesh
/// connection, if any, depends on the file that the mesh came from.
#[derive(Debug, Clone)]
#[doc(alias = "dtCreateNavMeshData")]
pub struct TileData {
    pub(crate) geometry: Arc<TileGeometry>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) gates: TileGates,
    pub(crate) connections: Vec<OffMeshConnection>,
    /// `None` unless the cutter gave it new polygons.
    pub(crate) provenance: Option<Arc<Provenance>>,
}

impl PartialEq for TileData {
    fn eq(&self, other: &Self) -> bool {
        self.geometry == other.geometry && self.tags == other.tags && self.gates == other.gates
    }
}

/// The part of a tile that never changes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TileGeometry {
    pub header: TileHeader,
    pub vertices: Vec<Vec3>,
    pub polygons: Vec<Polygon>,
    pub detail_meshes: Vec<DetailMesh>,
    pub detail_vertices: Vec<Vec3>,
    pub detail_triangles: Vec<[u8; 4]>,
    pub bv_nodes: Vec<BVNode>,
    pub outlines: Arc<[Outline]>,
    pub tree: BoxTree,
    pub border: Border,
    /// Of the surface itself; the header's are those of the volume that was baked.
    pub bounds: Bounds,
    /// The running sum of the polygons' areas in plan view.
    pub area_sums: Vec<f64>,
    pub has_thin_walls: bool,
}

impl TileData {
    /// Where the tile belongs, and the agent that it was baked for.
    pub fn header(&self) -> &TileHeader {
        &self.geometry.header
    }

    /// The number of polygons.
    pub fn poly_count(&self) -> usize {
        self.geometry.polygons.len()
    }

    /// The same tile, with `new_id` of each polygon's area id as its area id.
    ///
    /// # Errors
    /// A new id is not below 64.
    pub fn map_areas(mut self, new_id: impl Fn(u8) -> u8) -> crate::Result<Self> {
        for tag in &mut self.tags {
            tag.area = crate::check::area("new_id", new_id(tag.area))?;
        }
        Ok(self)
    }

    /// The same tile, with `flags_of` each polygon's area id as its flags.
    #[must_use]
    pub fn with_area_flags(mut self, flags_of: impl Fn(u8) -> PolyFlags) -> Self {
        self.tags.iter_mut().for_each(|tag| tag.flags = flags_of(tag.area));
        self
    }

    /// The same tile as another layer of its cell.
    #[must_use]
    pub fn with_layer(mut self, layer: i32) -> Self {
        if self.header().layer != layer {
            Arc::make_mut(&mut self.geometry).header.layer = layer;
        }
        self
    }

    /// The same ground, with no off-mesh connections.
    #[must_use]
    pub fn without_off_mesh_connections(self) -> Self {
        Self { connections: Vec::new(), ..self }
    }

    /// The lowest and the highest corner of the box around its surface.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.geometry.bounds.min, self.geometry.bounds.max)
    }

    /// The corners that its polygons share.
    pub fn vertices(&self) -> &[Vec3] {
        &self.geometry.vertices
    }

    /// The number of height samples besides the corners.
    pub fn detail_vert_count(&self) -> usize {
        self.geometry.detail_vertices.len()
    }

    /// The number of triangles in the detail surface.
    pub fn detail_tri_count(&self) -> usize {
        self.geometry.detail_triangles.len()
    }

    /// The tree that Detour's files carry; empty if the tile was made without one.
    pub fn bv_nodes(&self) -> &[BVNode] {
        &self.geometry.bv_nodes
    }

    /// The off-mesh connections that come with the tile. A mesh takes them over when it is added.
    pub fn off_mesh_connections(&self) -> &[OffMeshConnection] {
        &self.connections
    }
}

impl From<NavMeshCreateParams> for TileData {
    fn from(params: NavMeshCreateParams) -> Self {
        let parts = params.into_parts();
        let count = parts.polygons.len();
        let (mut bounds, mut area_sums) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut outlines: Arc<[_]> = core::iter::repeat_n(Outline::BLANK, count).collect();
        let mut area = 0.0;
        for (index, outline) in Arc::make_mut(&mut outlines).iter_mut().enumerate() {
            let polygon = &parts.polygons[index];
            outline.set_corners(&parts.padded_corners(polygon), polygon.len);
            let extent = parts.widened_by_detail(index, outline.bounds_of_corners());
            outline.heights = [extent.min.y, extent.max.y];
            area += f64::from(outline.area().abs());
            area_sums.push(area);
            bounds.push(extent);
        }
        let (tree, bounds) =
            BoxTree::new(&bv_tree::leaf_order(&parts.bv_nodes, bounds.len()), &bounds);
        let geometry = TileGeometry {
            border: Border::of(&parts, &outlines),
            area_sums,
            has_thin_walls: has_thin_walls(&parts),
            header: parts.header,
            vertices: parts.vertices,
            polygons: parts.polygons,
            detail_meshes: parts.detail_meshes,
            detail_vertices: parts.detail_vertices,
            detail_triangles: parts.detail_triangles,
            bv_nodes: parts.bv_nodes,
            outlines,
            tree,
            bounds,
        };
        let (tags, connections) = (parts.tags, parts.connections);
        Self {
            geometry: Arc::new(geometry),
            tags,
            gates: TileGates::default(),
            connections,
            provenance: None,
        }
    }
}

impl TileParts {
    pub(super) fn corners<'a>(&'a self, polygon: &'a Polygon) -> impl Iterator<Item = Vec3> + 'a {
        polygon.vertices().iter().map(|&vertex| self.vertices[vertex as usize])
    }

    /// The lanes after the last corner repeat the first.
    #[inline(always)]
    pub(crate) fn padded_corners(&self, polygon: &Polygon) -> [Vec3; MAX_CORNERS] {
        let mut corners = [Vec3::ZERO; MAX_CORNERS];
        for (lane, corner) in corners.iter_mut().enumerate() {
            let lane = if lane < polygon.len.into() { lane } else { 0 };
            *corner = self.vertices[polygon.vertices[lane] as usize];
        }
        corners
    }

    pub(super) fn surface_bounds(&self, polygon: usize) -> Bounds {
        self.widened_by_detail(polygon, Bounds::of(self.corners(&self.polygons[polygon])))
    }

    #[inline(always)]
    fn widened_by_detail(&self, polygon: usize, corners: Bounds) -> Bounds {
        let samples = self.detail_meshes[polygon].vertices(&self.detail_vertices);
        samples.iter().fold(corners, |all, &at| all.union(Bounds { min: at, max: at }))
    }
}

impl TileGeometry {
    pub(crate) fn area(&self) -> f64 {
        self.area_sums.last().copied().unwrap_or(0.0)
    }
}
