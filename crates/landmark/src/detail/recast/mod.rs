//! Recast's own height surface for one polygon, to the bit. Only `compat` uses it.
//!
//! The polygon's edges are sampled first ([`hull`]), the same way from both sides so that neighbours
//! meet without cracks. Then, unless the polygon is narrow, the sample inside that is farthest from
//! the surface is added until all are close ([`refine`]).

mod delaunay;
mod height_patch;
mod hull;
mod refine;
mod seed;
mod surface;

use alloc::vec::Vec;

use landmark_common::Vec3;
use landmark_common::math::ceil;

use super::PolyMeshDetail;
use crate::poly_mesh::Poly;
use crate::{CompactHeightfield, PolyMesh};
use height_patch::{HeightPatch, PatchBuffers};
use refine::Refiner;
use surface::Surface;

/// The spacing of samples, 0 for none, and how far the surface may stray, in world units.
#[derive(Clone, Copy)]
struct Sampling {
    spacing: f32,
    max_error: f32,
}

#[derive(Default)]
pub(super) struct Sampler {
    patch: PatchBuffers,
    surface: Surface,
    refiner: Refiner,
    world: Vec<Vec3>,
}

impl Sampler {
    /// Adds the surface of `poly` to `detail`.
    pub(super) fn add(
        &mut self,
        poly: &Poly,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        in_cells: super::Sampling,
        detail: &mut PolyMeshDetail,
    ) {
        let sampling = Sampling {
            spacing: mesh.cs() * in_cells.spacing,
            max_error: mesh.ch() * in_cells.max_error,
        };
        let radius = (ceil(mesh.max_edge_error) as i32).clamp(1, 64);
        let mut patch = HeightPatch::new(field, mesh, poly, radius, &mut self.patch);
        let (surface, world) = (&mut self.surface, &mut self.world);
        surface.start(poly, mesh);
        surface.sample_edges(&mut patch, sampling);
        surface.triangulate_hull();
        if sampling.spacing > 0.0 && surface.is_wider_than(sampling.spacing * 2.0) {
            self.refiner.refine(surface, &mut patch, sampling);
        }
        surface.place(poly, mesh, world);
        surface.find_sides(world);
        detail.vertices.extend_from_slice(world);
        detail.triangles.extend(surface.flagged_triangles());
    }
}
