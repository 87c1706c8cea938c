//! Divides the walkable spans into regions that do not overlap, for contours to go round.
//!
//! Each partition first labels the spans, then joins and drops labels, then numbers what is left.

mod distance_field;
mod labels;
mod layer;
mod levels;
mod merge;
mod monotone;
mod pieces;
mod rings;
mod spread;
mod squares;
mod stacks;
mod survey;
mod watershed;

use alloc::vec::Vec;

use crate::{BuildError, CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};
pub use distance_field::build_distance_field;
pub(crate) use distance_field::distance_field;
pub(crate) use labels::{BORDER, Labels, is_region};
use labels::{border_labels, label_by_sweep, number};
pub(crate) use layer::{FloorRange, RegionGraph, add_new};
use merge::Merger;
pub(crate) use merge::RegionSizes;
pub(crate) use monotone::sweep;
pub(crate) use pieces::{Pieces, Stretch};
pub(crate) use rings::{SPANS_PER_WALKER, SpanSide};
use watershed::Watershed;

/// Grows regions from the middle of open spaces outwards. Builds the distance field if `field`
/// has none.
///
/// A rim of `border_size` cells is left out. Islands under `min_region_area` cells are dropped, and
/// regions of up to `merge_region_area` cells join a neighbour where they can.
///
/// # Errors
/// There are more regions than ids.
#[doc(alias = "rcBuildRegions")]
pub fn build_regions_watershed(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    border_size: i32,
    min_region_area: i32,
    merge_region_area: i32,
) -> Result<(), BuildError> {
    if field.max_distance.is_none() {
        build_distance_field(ctx, field);
    }
    Partitioner::default().watershed(
        ctx,
        field,
        border_size,
        RegionSizes::new(min_region_area, merge_region_area),
    )
}

/// Sweeps regions row by row, so that none has a hole. The arguments are those of
/// [`build_regions_watershed`].
///
/// # Errors
/// There are more regions than ids.
#[doc(alias = "rcBuildRegionsMonotone")]
pub fn build_regions_monotone(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    border_size: i32,
    min_region_area: i32,
    merge_region_area: i32,
) -> Result<(), BuildError> {
    Partitioner::default().monotone(
        ctx,
        field,
        border_size,
        RegionSizes::new(min_region_area, merge_region_area),
    )
}

/// Sweeps regions row by row, then joins all that touch and do not overlap. The arguments are
/// those of [`build_regions_watershed`].
///
/// # Errors
/// There are more regions than ids.
#[doc(alias = "rcBuildLayerRegions")]
pub fn build_layer_regions(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    border_size: i32,
    min_region_area: i32,
) -> Result<(), BuildError> {
    ctx.timed(TimerCategory::Regions, || {
        let labels = label_by_sweep(field, border_size)?;
        let groups = layer::group(field, labels.table_len(), min_region_area);
        number(field, &groups);
        Ok(())
    })
}

/// The memory of the partitions that merge regions.
#[derive(Default)]
pub(crate) struct Partitioner {
    watershed: Watershed,
    merger: Merger,
}

impl Partitioner {
    pub(crate) fn watershed(
        &mut self,
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
        border_size: i32,
        sizes: RegionSizes,
    ) -> Result<(), BuildError> {
        ctx.timed(TimerCategory::Regions, || {
            field.border_size = border_size.max(0) as usize;
            let mut labels = self.watershed.label(field)?;
            self.merger.survey(ctx, field, labels.table_len());
            if !field.frame.quirks.keeps_overlapping_regions() && self.merger.has_overlaps() {
                self.sweep_overlaps(ctx, field, &mut labels)?;
            }
            number(field, self.merger.group(sizes));
            Ok(())
        })
    }

    pub(crate) fn monotone(
        &mut self,
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
        border_size: i32,
        sizes: RegionSizes,
    ) -> Result<(), BuildError> {
        ctx.timed(TimerCategory::Regions, || {
            let labels = label_by_sweep(field, border_size)?;
            self.merger.survey(ctx, field, labels.table_len());
            number(field, self.merger.group(sizes));
            Ok(())
        })
    }

    /// A label can spread up a spiral until it lies over itself, and then has no outline that
    /// polygons can fill. Sweeping its spans again gives labels that do not.
    fn sweep_overlaps(
        &mut self,
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
        labels: &mut Labels,
    ) -> Result<(), BuildError> {
        let mut regions = core::mem::take(&mut field.spans.regions);
        let spans = regions.iter().zip(&field.spans.areas);
        let kinds: Vec<u8> = spans
            .map(|(&label, &area)| if self.merger.overlaps(label) { area } else { NULL_AREA })
            .collect();
        sweep(field, field.border_size, &kinds, &mut regions, labels)?;
        field.spans.regions = regions;
        self.merger.survey(ctx, field, labels.table_len());
        Ok(())
    }
}
