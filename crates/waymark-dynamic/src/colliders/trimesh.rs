//! Triangle meshes: any as a shell, and convex ones as solids.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use landmark_common::geometry::bounds;
use landmark_common::validate_triangles;

use super::{Canvas, Collider, Surface, Tessellation};
use crate::geometry::is_convex;
use crate::{DynamicError, Result, Vec3};

/// Triangles in a row are usually near each other, so a tile can pass over this many at once.
const CHUNK: usize = 64;

/// Any triangles. They have no inside: ground that they enclose stays walkable.
#[derive(Debug, Clone, PartialEq)]
pub struct TrimeshCollider {
    /// Or what is wrong with the arrays.
    triangles: Result<Vec<[Vec3; 3]>, String>,
    chunk_bounds: Vec<(Vec3, Vec3)>,
    surface: Surface,
}

impl TrimeshCollider {
    /// Takes vertices as x, y, z, and three indices a triangle, which is walkable from the side on
    /// which they run anticlockwise. See the [module](super) for the last two arguments.
    pub fn new(vertices: &[f32], indices: &[u32], area: u8, flag_merge_threshold: f32) -> Self {
        let points: &[[f32; 3]] = vertices.as_chunks().0;
        let corners = |indices: &[u32; 3]| indices.map(|index| Vec3::from(points[index as usize]));
        let triangles: Result<Vec<_>, _> = validate_triangles(vertices, indices)
            .map(|()| indices.as_chunks().0.iter().map(corners).collect())
            .map_err(|error| error.to_string());
        let chunks = triangles.iter().flat_map(|triangles| triangles.chunks(CHUNK));
        let chunk_bounds = chunks.filter_map(|chunk| bounds(chunk.as_flattened())).collect();
        Self { triangles, chunk_bounds, surface: Surface::new(area, flag_merge_threshold) }
    }

    fn faces(&self) -> &[[Vec3; 3]] {
        self.triangles.as_deref().unwrap_or_default()
    }

    fn near(&self, canvas: &Canvas<'_>) -> Vec<[Vec3; 3]> {
        let chunks = self.faces().chunks(CHUNK);
        let near = chunks.zip(&self.chunk_bounds).filter(|&(_, &bounds)| canvas.reaches(bounds));
        near.flat_map(|(chunk, _)| chunk).copied().collect()
    }
}

impl Collider for TrimeshCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        bounds(self.chunk_bounds.iter().flat_map(|&(min, max)| [min, max])).unwrap_or_default()
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        canvas.triangles(self.near(canvas), self.surface)
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        mesh.triangles(self.faces().iter().copied(), self.surface);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        match &self.triangles {
            Ok(_) => self.surface.validate(),
            Err(problem) => Err(DynamicError::invalid(
                "vertices",
                format_args!("and `indices` are no mesh: {problem}"),
            )),
        }
    }
}

/// The solid inside a closed convex mesh. Of any other mesh, each cell is filled from its lowest
/// triangle to its highest.
#[derive(Debug, Clone, PartialEq)]
pub struct ConvexTrimeshCollider(TrimeshCollider);

impl ConvexTrimeshCollider {
    /// Like [`TrimeshCollider::new`], but faces may be wound either way.
    pub fn new(vertices: &[f32], indices: &[u32], area: u8, flag_merge_threshold: f32) -> Self {
        let mut mesh = TrimeshCollider::new(vertices, indices, area, flag_merge_threshold);
        if let Ok(faces) = &mut mesh.triangles {
            let corners = faces.as_flattened();
            let sum: glam::DVec3 = corners.iter().map(|corner| corner.as_dvec3()).sum();
            let inside = (sum / corners.len() as f64).as_vec3();
            for [a, b, c] in faces {
                if (*b - *a).cross(*c - *a).dot(*a - inside) < 0.0 {
                    core::mem::swap(b, c);
                }
            }
        }
        Self(mesh)
    }
}

impl Collider for ConvexTrimeshCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        self.0.bounds()
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        canvas.convex_solid(self.0.near(canvas), self.0.surface)
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        // Only voxels show what any other mesh fills.
        if !is_convex(self.0.faces(), mesh.tolerance()) {
            return mesh.voxelize(self);
        }
        mesh.solid(self.0.faces().iter().copied(), self.0.surface);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        self.0.validate()
    }
}
