//! Polygons and spans in, a height surface for each polygon out, on all cores.

use alloc::vec::Vec;

use super::fit::{Fit, Fitter};
use super::{PolyMeshDetail, recast};
use crate::parallel::{map, ranges};
use crate::poly_mesh::Poly;
use crate::{BuildError, CompactHeightfield, PolyMesh, RecastConfig, RecastContext, TimerCategory};

#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    /// The distance between samples in cells; 0 for none.
    pub(super) spacing: f32,
    /// How far the surface may stray, in cell heights.
    pub(super) max_error: f32,
}

impl Sampling {
    pub(crate) fn new(config: &RecastConfig) -> Self {
        let spacing = if config.detail_sample_dist < 0.9 { 0.0 } else { config.detail_sample_dist };
        Self { spacing, max_error: config.detail_sample_max_error }
    }
}

impl PolyMeshDetail {
    /// Samples the height of `field` under each polygon of `mesh`, and keeps the samples that bring
    /// the surface close to the rest. See [`RecastConfig::detail_sample_dist`] and
    /// [`detail_sample_max_error`](RecastConfig::detail_sample_max_error).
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
        Ok(Detailer::default().build(ctx, mesh, field, Sampling::new(&config)).detail)
    }
}

#[derive(Default)]
pub(crate) struct Fitted {
    pub(crate) detail: PolyMeshDetail,
    /// The regions with a polygon that had no room for all the samples that it needs, sorted.
    pub(crate) coarse_regions: Vec<u16>,
}

#[derive(Default)]
pub(crate) struct Detailer {
    fitter: Fitter,
    recast: recast::Sampler,
}

impl Detailer {
    pub(crate) fn build(
        &mut self,
        ctx: &RecastContext,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
    ) -> Fitted {
        let mut fitted = ctx.timed(TimerCategory::DetailMesh, || {
            let parts = ctx.parts(mesh.poly_count(), 8);
            if parts == 1 {
                return self.build_some(&mesh.polys, mesh, field, sampling);
            }
            // Polygons differ a hundredfold in cost, so the parts are smaller than usual.
            let parts = map(ranges(mesh.poly_count(), parts * 2), |part| {
                Self::default().build_some(&mesh.polys[part], mesh, field, sampling)
            });
            let mut whole = Fitted::default();
            for part in parts {
                whole.detail.append(&part.detail);
                whole.coarse_regions.extend(part.coarse_regions);
            }
            whole
        });
        fitted.coarse_regions.sort_unstable();
        fitted
    }

    fn build_some(
        &mut self,
        polys: &[Poly],
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
    ) -> Fitted {
        let mut detail = PolyMeshDetail {
            ends: Vec::with_capacity(polys.len()),
            vertices: Vec::with_capacity(6 * polys.len()),
            triangles: Vec::with_capacity(4 * polys.len()),
        };
        let mut coarse_regions = Vec::new();
        for poly in polys {
            if mesh.frame.quirks.samples_heights_sparsely() {
                self.recast.add(poly, mesh, field, sampling, &mut detail);
            } else if self.fitter.add(poly, mesh, field, sampling, &mut detail) == Fit::Coarse {
                coarse_regions.push(poly.region);
            }
            detail.end_sub_mesh();
        }
        Fitted { detail, coarse_regions }
    }
}
