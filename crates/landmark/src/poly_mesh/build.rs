//! Contours in, convex polygons out: welds the corners, clips ears off each contour, merges the
//! triangles, removes needless vertices on the tile's border, and finds the neighbours.

use alloc::vec::Vec;

use landmark_common::geometry::upward_area2;

use super::merge_polys::PolyMerger;
use super::triangulate::Triangulator;
use super::weld::Welder;
use super::{Poly, PolyMesh, adjacency, remove_vertex};
use crate::parallel::{map, ranges, take};
use crate::plan::area2;
use crate::{
    BuildError, Contour, ContourSet, ContourVertex, LogLevel, RecastConfig, RecastContext,
    TimerCategory,
};

/// Vertex indices have 16 bits, and Recast keeps two values back.
pub(crate) const MAX_VERTICES: usize = 0xfffd;

/// In a tile, the highest bit of a neighbour's index marks a portal.
pub(crate) const MAX_POLYGONS: usize = 0x7fff;

/// Contours' corners this many cells apart in height, or fewer, are one vertex.
pub(super) const WELD_HEIGHT: u16 = 2;

impl PolyMesh {
    /// Fills the contours with convex polygons of up to `max_vertices_per_polygon` corners.
    ///
    /// # Errors
    /// `max_vertices_per_polygon` is not 3 to 12, or the mesh is too large for one tile.
    #[doc(alias = "rcBuildPolyMesh")]
    pub fn build(
        ctx: &RecastContext,
        contours: &ContourSet,
        max_vertices_per_polygon: i32,
    ) -> Result<Self, BuildError> {
        RecastConfig { max_vertices_per_polygon, ..RecastConfig::default() }.validate()?;
        Polygonizer::default().build(ctx, contours, max_vertices_per_polygon as usize)
    }
}

#[derive(Default)]
pub(crate) struct Polygonizer {
    filler: Filler,
    welder: Welder,
    /// The vertex of each corner of each contour.
    corners: Vec<u16>,
}

/// Fills one outline with polygons.
#[derive(Default)]
pub(super) struct Filler {
    pub(super) triangulator: Triangulator,
    pub(super) merger: PolyMerger,
    pub(super) polys: Vec<Poly>,
}

impl Polygonizer {
    pub(crate) fn build(
        &mut self,
        ctx: &RecastContext,
        contours: &ContourSet,
        max_corners: usize,
    ) -> Result<PolyMesh, BuildError> {
        let &ContourSet { frame, border_size, max_error: max_edge_error, .. } = contours;
        let mut mesh = PolyMesh {
            frame,
            vertices: Vec::new(),
            polys: Vec::new(),
            max_corners,
            border_size,
            max_edge_error,
        };
        let outlines: Vec<Contour> =
            contours.contours().filter(|contour| contour.vertices.len() >= 3).collect();
        let count: usize = outlines.iter().map(|contour| contour.vertices.len()).sum();
        if count > MAX_VERTICES {
            return Err(BuildError::TooManyVertices { count, max: MAX_VERTICES });
        }
        ctx.timed(TimerCategory::PolyMesh, || {
            let on_tile_border = self.weld(&outlines, count, &mut mesh);
            mesh.polys = self.fill(ctx, &outlines, &mesh);
            let room = if frame.quirks.drops_surplus_polygons() {
                count - 2 * outlines.len()
            } else {
                usize::MAX
            };
            remove_vertex::remove_all(&mut self.filler, &mut mesh, on_tile_border, room);
            mesh.check_poly_count()?;
            adjacency::link(&mut mesh);
            if border_size > 0 {
                adjacency::mark_portals(&mut mesh);
            }
            Ok(mesh)
        })
    }

    /// Returns the vertices that only mark where two regions meet the tile's border.
    fn weld(&mut self, outlines: &[Contour], count: usize, mesh: &mut PolyMesh) -> Vec<u16> {
        self.welder.reset(count, WELD_HEIGHT);
        self.corners.clear();
        let mut on_tile_border = Vec::new();
        for vertex in outlines.iter().flat_map(|contour| contour.vertices) {
            let cell = [vertex.x, vertex.y, vertex.z].map(|cells| cells as u16);
            let index = self.welder.add(&mut mesh.vertices, cell);
            self.corners.push(index);
            on_tile_border.extend(vertex.tile_border.then_some(index));
        }
        on_tile_border
    }

    fn fill(&mut self, ctx: &RecastContext, outlines: &[Contour], mesh: &PolyMesh) -> Vec<Poly> {
        let parts = ctx.parts(self.corners.len(), 128);
        if parts == 1 {
            return self.filler.fill_all(ctx, outlines, &self.corners, mesh);
        }
        let mut rest = &mut self.corners[..];
        let parts = ranges(outlines.len(), parts).map(|part| &outlines[part]);
        let jobs = parts.map(|outlines| {
            (outlines, take(&mut rest, outlines.iter().map(|contour| contour.vertices.len()).sum()))
        });
        map(jobs, |(outlines, corners)| Filler::default().fill_all(ctx, outlines, corners, mesh))
            .concat()
    }
}

impl Filler {
    fn fill_all(
        &mut self,
        ctx: &RecastContext,
        outlines: &[Contour],
        mut corners: &[u16],
        mesh: &PolyMesh,
    ) -> Vec<Poly> {
        let mut polys = Vec::new();
        for contour in outlines {
            let outline = contour.vertices.iter().map(ContourVertex::point);
            if !self.triangulator.triangulate(outline, mesh.frame.quirks) {
                let ([x, z], region) = (mesh.frame.tile, contour.region);
                let message = format_args!(
                    "tile ({x}, {z}): the outline of region {region} crosses itself, so part of it \
                     is missing; lower max_simplification_error"
                );
                ctx.log(LogLevel::Error, message);
            }
            let triangle = |triangle: &[usize; 3]| {
                Poly::new(triangle.map(|corner| corners[corner]), contour.region, contour.area)
            };
            self.polys.clear();
            self.polys.extend(self.triangulator.triangles().iter().map(triangle));
            self.polys.retain(|triangle| {
                mesh.frame.quirks.keeps_unsound_polygons() || mesh.faces_up(triangle)
            });
            self.merger.merge(&mut self.polys, mesh);
            polys.extend_from_slice(&self.polys);
            corners = &corners[contour.vertices.len()..];
        }
        polys
    }
}

impl PolyMesh {
    pub(super) fn check_poly_count(&self) -> Result<(), BuildError> {
        match self.polys.len() {
            ..=MAX_POLYGONS => Ok(()),
            count => Err(BuildError::TooManyPolygons { count, max: MAX_POLYGONS }),
        }
    }

    /// Whether three vertices make a convex corner. Far from the origin, rounding to world units
    /// can bend a corner that is nearly straight the other way.
    #[inline]
    pub(super) fn is_convex(&self, corners: [u16; 3]) -> bool {
        let [a, b, c] = corners;
        area2(self.point(a), self.point(b), self.point(c)) < 0
            && (self.frame.quirks.keeps_unsound_polygons()
                || upward_area2(corners.map(|corner| self.position(corner.into()))) > 0.0)
    }

    pub(super) fn faces_up(&self, triangle: &Poly) -> bool {
        triangle.corners().try_into().is_ok_and(|corners| self.is_convex(corners))
    }

    #[inline]
    pub(crate) fn point(&self, vertex: u16) -> crate::plan::Point {
        let [x, _, z] = self.vertices[usize::from(vertex)];
        [x.into(), z.into()]
    }
}
