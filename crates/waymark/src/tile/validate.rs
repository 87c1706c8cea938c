//! The one check that every tile passes, whoever made it.
//!
//! It is about safety: counts, indices and finite numbers. Polygons without area, with the wrong
//! winding or with a neighbour that does not answer all occur in real files, and are let through.

use alloc::format;
use alloc::string::String;

use super::{Across, MAX_CORNERS, Side, TileHeader, TileParts, bv_tree};
use crate::check::{self, is_position};
use crate::poly_ref::MAX_POLYS;
use crate::{DetourError, MAX_AREAS, Result};

/// Joining two tiles compares their border edges pair by pair.
const MAX_BORDER_EDGES: usize = 1 << 14;

/// The checked description of a tile, from [`NavMeshCreateParamsBuilder`](crate::NavMeshCreateParamsBuilder).
///
/// Convert it into [`TileData`](crate::TileData), which indexes it, or hand it straight to
/// [`NavMesh::add_tile`](crate::NavMesh::add_tile).
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "dtNavMeshCreateParams")]
pub struct NavMeshCreateParams(TileParts);

impl NavMeshCreateParams {
    /// Where the tile belongs.
    pub fn header(&self) -> &TileHeader {
        &self.0.header
    }

    /// The number of polygons.
    pub fn poly_count(&self) -> usize {
        self.0.polygons.len()
    }

    pub(super) fn into_parts(self) -> TileParts {
        self.0
    }
}

impl TileParts {
    pub(crate) fn validate(self) -> Result<NavMeshCreateParams> {
        check::limit("polygons in a tile", self.polygons.len(), MAX_POLYS, "use smaller tiles")?;
        // Counting is for the few tiles that have enough edges.
        if self.polygons.len() * MAX_CORNERS > MAX_BORDER_EDGES {
            let edges = self.polygons.iter().flat_map(|polygon| polygon.across());
            let border = edges.filter(|across| matches!(across, Across::Border(_))).count();
            check::limit("border edges in a tile", border, MAX_BORDER_EDGES, "use smaller tiles")?;
        }
        self.check_contents().map_err(|problem| {
            let TileHeader { x, z, layer, .. } = self.header;
            DetourError::corrupt(format_args!("tile ({x}, {z}) layer {layer}: {problem}"))
        })?;
        self.connections.iter().try_for_each(|connection| connection.validate())?;
        Ok(NavMeshCreateParams(self))
    }

    fn check_contents(&self) -> Result<(), String> {
        check_header(&self.header)?;
        for (name, points) in [("vertex", &self.vertices), ("detail vertex", &self.detail_vertices)]
        {
            if let Some(index) = points.iter().position(|&point| !is_position(point)) {
                return Err(format!(
                    "{name} {index} is {}, not finite or beyond ±1e9",
                    points[index]
                ));
            }
        }
        let (count, details) = (self.polygons.len(), self.detail_meshes.len());
        if self.tags.len() != count || details != count {
            return Err(format!("it has {count} polygons but {details} detail meshes"));
        }
        for index in 0..count {
            self.check_polygon(index)
                .and_then(|()| self.check_detail(index))
                .map_err(|problem| format!("polygon {index} {problem}"))?;
        }
        bv_tree::check(&self.bv_nodes, count)
    }

    fn check_polygon(&self, index: usize) -> Result<(), String> {
        let (polygon, area) = (&self.polygons[index], self.tags[index].area);
        if !(3..=MAX_CORNERS).contains(&usize::from(polygon.len)) {
            return Err(format!("has {} corners, not 3 to 6", polygon.len));
        }
        if usize::from(area) >= MAX_AREAS {
            return Err(format!("has area id {area}, above 63"));
        }
        let is_unknown = |corner: usize| polygon.vertices[corner] as usize >= self.vertices.len();
        if let Some(corner) = polygon.edges_by_index(is_unknown).next() {
            let vertex = polygon.vertices[corner];
            return Err(format!("uses vertex {vertex} of {}", self.vertices.len()));
        }
        let mut strays = polygon.edges_where(|across| {
            let other = if let Across::Polygon(other) = across { other } else { 0 };
            (other as usize >= self.polygons.len()) | matches!(across, Across::Border(Side(8..)))
        });
        match strays.next().map(|edge| polygon.across[edge]) {
            Some(Across::Polygon(other)) => {
                Err(format!("borders polygon {other} of {}", self.polygons.len()))
            }
            Some(Across::Border(side)) => Err(format!("has a portal on side {} of 8", side.0)),
            _ => Ok(()),
        }
    }

    fn check_detail(&self, index: usize) -> Result<(), String> {
        let detail = self.detail_meshes[index];
        let vertices = self.detail_vertices.get(detail.first_vertex as usize..);
        if detail.vertex_count > 0 && vertices.is_none_or(|v| v.len() < detail.vertex_count.into())
        {
            return Err(format!(
                "uses detail vertices beyond the {} stored",
                self.detail_vertices.len()
            ));
        }
        let triangles = (self.detail_triangles.get(detail.first_triangle as usize..))
            .and_then(|rest| rest.get(..detail.triangle_count.into()))
            .ok_or_else(|| {
                format!("uses detail triangles beyond the {} stored", self.detail_triangles.len())
            })?;
        let known = usize::from(self.polygons[index].len) + usize::from(detail.vertex_count);
        match triangles.iter().flat_map(|t| &t[..3]).find(|&&vertex| usize::from(vertex) >= known) {
            Some(vertex) => {
                Err(format!("has a detail triangle that uses vertex {vertex} of {known}"))
            }
            None => Ok(()),
        }
    }
}

fn check_header(header: &TileHeader) -> Result<(), String> {
    if !is_position(header.bmin) || !is_position(header.bmax) {
        return Err(format!(
            "its bounds {} to {} are not finite or beyond ±1e9",
            header.bmin, header.bmax
        ));
    }
    let sizes = [
        ("agent height", header.walkable_height),
        ("agent radius", header.walkable_radius),
        ("agent climb", header.walkable_climb),
        ("inverse cell size", header.bv_quant_factor),
    ];
    match sizes.iter().find(|(_, size)| !(0.0..=check::MAX_COORDINATE).contains(size)) {
        Some((name, size)) => Err(format!("its {name} is {size}, not between 0 and 1e9")),
        None => Ok(()),
    }
}
