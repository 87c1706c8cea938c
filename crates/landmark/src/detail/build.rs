//! Polygons and spans in, a height surface for each polygon out.
//!
//! The polygon's edges are sampled first ([`hull`](super::hull)), the same way from both sides so
//! that neighbours meet without cracks. Then the sample inside that is farthest from the surface is
//! added until all are close ([`refine`](super::refine)).

use alloc::vec::Vec;

use landmark_common::Vec3;
use landmark_common::math::ceil;

use super::PolyMeshDetail;
use super::height_patch::{HeightPatch, PatchBuffers};
use super::refine::Refiner;
use super::surface::Surface;
use crate::parallel::{map, ranges};
use crate::poly_mesh::Poly;
use crate::{
    BuildError, CompactHeightfield, Lattice, PolyMesh, RecastConfig, RecastContext, TimerCategory,
};

/// The spacing of samples, 0 for none, and how far the surface may stray, in world units.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    pub(super) spacing: f32,
    pub(super) max_error: f32,
}

impl Sampling {
    pub(crate) fn new(config: &RecastConfig, lattice: &Lattice) -> Self {
        let spacing = if config.detail_sample_dist < 0.9 {
            0.0
        } else {
            lattice.cs * config.detail_sample_dist
        };
        Self { spacing, max_error: lattice.ch * config.detail_sample_max_error }
    }
}

impl PolyMeshDetail {
    /// Samples the height of `field` under each polygon of `mesh`, every `sample_dist` cells (not
    /// at all below 0.9), and keeps the samples that bring the surface within `max_error` cell
    /// heights of the rest.
    ///
    /// # Errors
    /// A setting is out of range, or `mesh` was not made from `field`.
    #[doc(alias = "rcBuildPolyMeshDetail")]
    pub fn build(
        ctx: &RecastContext,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sample_dist: f32,
        max_error: f32,
    ) -> Result<Self, BuildError> {
        let config = RecastConfig::default()
            .with_detail_sample_dist(sample_dist)
            .with_detail_sample_max_error(max_error);
        config.validate()?;
        let same_grid = mesh.border_size == field.border_size
            && mesh.frame == field.frame.without_border(field.border_size);
        if !same_grid || field.spans.regions.is_empty() {
            return Err(BuildError::MismatchedStages);
        }
        Ok(Detailer::default().build(ctx, mesh, field, Sampling::new(&config, &mesh.lattice())))
    }
}

#[derive(Default)]
pub(crate) struct Detailer {
    patch: PatchBuffers,
    surface: Surface,
    refiner: Refiner,
    world: Vec<Vec3>,
}

impl Detailer {
    pub(crate) fn build(
        &mut self,
        ctx: &RecastContext,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
    ) -> PolyMeshDetail {
        ctx.timed(TimerCategory::DetailMesh, || {
            let parts = ctx.parts(mesh.poly_count(), 8);
            if parts == 1 {
                return self.build_some(&mesh.polys, mesh, field, sampling);
            }
            // Polygons differ a hundredfold in cost, so the parts are smaller than usual.
            let parts = map(ranges(mesh.poly_count(), parts * 2), |part| {
                Self::default().build_some(&mesh.polys[part], mesh, field, sampling)
            });
            let mut detail = PolyMeshDetail::default();
            parts.iter().for_each(|part| detail.append(part));
            detail
        })
    }

    fn build_some(
        &mut self,
        polys: &[Poly],
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
    ) -> PolyMeshDetail {
        let mut detail = PolyMeshDetail {
            ends: Vec::with_capacity(polys.len()),
            vertices: Vec::with_capacity(6 * polys.len()),
            triangles: Vec::with_capacity(4 * polys.len()),
        };
        for poly in polys {
            self.shape(poly, mesh, field, sampling, Care::None);
            // Recast's triangulations go wrong among points that are nearly in line. That is rare,
            // so it is cheaper to check the result and start again than to check every step.
            if !mesh.frame.quirks.samples_heights_sparsely() && !self.surface.is_sound(&self.world)
            {
                self.shape(poly, mesh, field, sampling, Care::CheckEveryStep);
            }
            if mesh.frame.quirks.samples_heights_sparsely() {
                self.surface.find_sides_by_distance(&self.world);
            }
            detail.vertices.extend_from_slice(&self.world);
            detail.triangles.extend(self.surface.flagged_triangles());
            detail.end_sub_mesh();
        }
        detail
    }

    fn shape(
        &mut self,
        poly: &Poly,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
        care: Care,
    ) {
        let radius = (ceil(mesh.max_edge_error) as i32).clamp(1, 64);
        let mut patch = HeightPatch::new(field, mesh, poly, radius, &mut self.patch);
        let (surface, world) = (&mut self.surface, &mut self.world);
        surface.start(poly, mesh);
        surface.sample_edges(&mut patch, sampling);
        surface.place(poly, mesh, world);
        surface.triangulate_hull();
        if care == Care::CheckEveryStep
            && !surface.is_sound(world)
            && !surface.triangulate_hull_safely(world)
        {
            // Far from the origin, rounding can push a sample across a sliver.
            surface.start(poly, mesh);
            surface.sample_edges(&mut patch, Sampling { spacing: 0.0, ..sampling });
            surface.place(poly, mesh, world);
            if !surface.triangulate_hull_safely(world) {
                surface.triangulate_hull();
            }
        }
        if sampling.spacing > 0.0 && surface.is_wider_than(sampling.spacing * 2.0) {
            self.refiner.refine(surface, &mut patch, sampling, |surface| {
                care == Care::None || {
                    surface.place(poly, mesh, world);
                    surface.is_sound(world)
                }
            });
            surface.place(poly, mesh, world);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Care {
    None,
    CheckEveryStep,
}
