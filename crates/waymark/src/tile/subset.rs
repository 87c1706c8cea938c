//! A tile made of some of another's polygons.

use alloc::vec;
use alloc::vec::Vec;

use super::{Across, DetailMesh, TileData, TileGeometry, TileParts, bv_tree};
use crate::Result;

impl TileData {
    /// The polygons for which `keep` is true. Edges towards the others become walls.
    pub fn subset(&self, keep: &[bool]) -> Result<Self> {
        let old = &*self.geometry;
        let kept: Vec<usize> =
            (0..keep.len().min(self.poly_count())).filter(|&polygon| keep[polygon]).collect();
        let mut new_vertices = vec![None; old.vertices.len()];
        let mut parts = TileParts { header: old.header, ..TileParts::default() };
        for &index in &kept {
            let mut polygon = old.polygons[index];
            for corner in 0..usize::from(polygon.len) {
                let vertex = polygon.vertices[corner] as usize;
                polygon.vertices[corner] = *new_vertices[vertex].get_or_insert_with(|| {
                    parts.vertices.push(old.vertices[vertex]);
                    parts.vertices.len() as u32 - 1
                });
                if let Across::Polygon(other) = polygon.across[corner] {
                    polygon.across[corner] = kept
                        .binary_search(&(other as usize))
                        .map_or(Across::Wall, |new| Across::Polygon(new as u32));
                }
            }
            parts.polygons.push(polygon);
            parts.tags.push(self.tags[index]);
            parts.push_detail_of(old, index);
        }
        if !old.bv_nodes.is_empty() {
            parts.build_bv_tree();
        }
        let gates = self.gates.pairs();
        let gates = gates.filter_map(|(old, gate)| Some((kept.binary_search(&old).ok()?, gate)));
        Ok(Self::from(parts.validate()?).with_gates(gates))
    }
}

impl TileParts {
    /// Gives the next polygon the detail mesh that polygon `index` has in `tile`.
    pub(crate) fn push_detail_of(&mut self, tile: &TileGeometry, index: usize) {
        let detail = tile.detail_meshes[index];
        self.detail_meshes.push(DetailMesh {
            first_vertex: self.detail_vertices.len() as u32,
            first_triangle: self.detail_triangles.len() as u32,
            ..detail
        });
        self.detail_vertices.extend_from_slice(detail.vertices(&tile.detail_vertices));
        let triangles = &tile.detail_triangles[detail.first_triangle as usize..];
        self.detail_triangles.extend_from_slice(&triangles[..detail.triangle_count.into()]);
    }

    pub(crate) fn build_bv_tree(&mut self) {
        let bounds: Vec<_> = (0..self.polygons.len()).map(|at| self.surface_bounds(at)).collect();
        self.bv_nodes = bv_tree::build(&self.header, &bounds);
    }
}
