//! A tile made of some of another's polygons.

use alloc::vec;
use alloc::vec::Vec;

use super::{Across, DetailMesh, TileData, TileParts, bv_tree};
use crate::Result;

impl TileData {
    /// Edges towards the polygons that are left out become walls, and unused vertices go.
    pub(crate) fn subset(&self, keep: &[bool]) -> Result<Self> {
        let old = &*self.geometry;
        let kept: Vec<usize> = (0..keep.len()).filter(|&polygon| keep[polygon]).collect();
        let mut new_vertices = vec![None; old.vertices.len()];
        let mut parts = TileParts { header: old.header, ..TileParts::default() };
        for &index in &kept {
            let (mut polygon, detail) = (old.polygons[index], old.detail_meshes[index]);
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
            let (first_vertex, first_triangle) =
                (parts.detail_vertices.len() as u32, parts.detail_triangles.len() as u32);
            parts.detail_meshes.push(DetailMesh { first_vertex, first_triangle, ..detail });
            parts.detail_vertices.extend(
                old.detail_vertices
                    .iter()
                    .skip(detail.first_vertex as usize)
                    .take(detail.vertex_count.into()),
            );
            parts.detail_triangles.extend(
                old.detail_triangles
                    .iter()
                    .skip(detail.first_triangle as usize)
                    .take(detail.triangle_count.into()),
            );
        }
        if !old.bv_nodes.is_empty() {
            let bounds: Vec<_> =
                (0..kept.len()).map(|polygon| parts.surface_bounds(polygon)).collect();
            parts.bv_nodes = bv_tree::build(&parts.header, &bounds);
        }
        parts.validate().map(Self::from)
    }
}
