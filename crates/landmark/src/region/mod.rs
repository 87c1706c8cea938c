//! Divides the walkable spans into regions that do not overlap, for contours to go round.
//!
//! Each partition first labels the spans, then joins and drops labels, then numbers what is left.

mod distance_field;
mod layer;
mod merge;
mod monotone;
mod pieces;
mod rings;
mod spread;
mod survey;
mod watershed;

use alloc::vec::Vec;
use core::ops::Range;

use crate::buffer::refill;
use crate::{BuildError, CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};
pub use distance_field::build_distance_field;
pub(crate) use distance_field::distance_field;
pub(crate) use layer::{Patch, RegionGraph, add_new};
use merge::Merger;
pub(crate) use monotone::sweep;
pub(crate) use pieces::{Pieces, Stretch};
use watershed::Watershed;

/// The bit that marks the four regions of the border, which get no contours.
pub(crate) const BORDER: u16 = 0x8000;

/// Whether a label stands for ground inside the border.
#[inline]
pub(crate) fn is_region(label: u16) -> bool {
    (1..BORDER).contains(&label)
}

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
    Partitioner::default().watershed(ctx, field, border_size, [min_region_area, merge_region_area])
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
    Partitioner::default().monotone(ctx, field, border_size, [min_region_area, merge_region_area])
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
        let groups = layer::group(field, labels, min_region_area);
        number(ctx, field, &groups);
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
        sizes: [i32; 2],
    ) -> Result<(), BuildError> {
        ctx.timed(TimerCategory::Regions, || {
            field.border_size = border_size.max(0) as usize;
            let mut labels = self.watershed.label(ctx, field)?;
            self.merger.survey(ctx, field, labels.table_len());
            if !field.frame.compat && self.merger.has_overlaps() {
                self.sweep_overlaps(ctx, field, &mut labels)?;
            }
            number(ctx, field, self.merger.group(sizes));
            Ok(())
        })
    }

    pub(crate) fn monotone(
        &mut self,
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
        border_size: i32,
        sizes: [i32; 2],
    ) -> Result<(), BuildError> {
        ctx.timed(TimerCategory::Regions, || {
            let labels = label_by_sweep(field, border_size)?;
            self.merger.survey(ctx, field, labels);
            number(ctx, field, self.merger.group(sizes));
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

/// Hands out labels below [`BORDER`].
pub(crate) struct Labels {
    next: u16,
}

impl Labels {
    fn after_border(field: &CompactHeightfield) -> Self {
        Self { next: if field.border_size > 0 { 5 } else { 1 } }
    }

    pub(crate) fn from_one() -> Self {
        Self { next: 1 }
    }

    fn take(&mut self) -> Result<u16, BuildError> {
        if self.next == BORDER - 1 {
            return Err(BuildError::RegionIdOverflow);
        }
        self.next += 1;
        Ok(self.next - 1)
    }

    /// The length of a table by label. Recast's has a spare entry, which takes a region id.
    pub(crate) fn table_len(&self) -> usize {
        usize::from(self.next) + 1
    }
}

/// Visits the walkable spans of the border with their regions. Later visits win.
fn paint_border(field: &CompactHeightfield, mut paint: impl FnMut(usize, u16)) {
    let (width, height) = (field.width(), field.height());
    let (across, down) = (field.border_size.min(width), field.border_size.min(height));
    if across == 0 {
        return;
    }
    let sides: [[Range<usize>; 2]; 4] = [
        [0..across, 0..height],
        [width - across..width, 0..height],
        [0..width, 0..down],
        [0..width, height - down..height],
    ];
    for (side, [columns, rows]) in (1..).zip(sides) {
        for z in rows {
            let walkable =
                field.run(columns.clone(), z).filter(|&span| field.spans.areas[span] != NULL_AREA);
            walkable.for_each(|span| paint(span, BORDER | side));
        }
    }
}

fn label_by_sweep(field: &mut CompactHeightfield, border_size: i32) -> Result<usize, BuildError> {
    field.border_size = border_size.max(0) as usize;
    let (mut regions, mut labels) =
        (core::mem::take(&mut field.spans.regions), Labels::after_border(field));
    refill(&mut regions, field.len(), 0);
    paint_border(field, |span, region| regions[span] = region);
    sweep(field, field.border_size, &field.spans.areas, &mut regions, &mut labels)?;
    field.spans.regions = regions;
    Ok(labels.table_len())
}

/// Replaces each label by the number of its group. Groups count from 1 in the order of their
/// first labels; group 0 is dropped.
fn number(ctx: &RecastContext, field: &mut CompactHeightfield, groups: &[u16]) {
    let (mut numbers, mut count) = (alloc::vec![0; groups.len()], 0);
    let mut number_of = |&group: &u16| {
        let number = &mut numbers[usize::from(group)];
        if group != 0 && *number == 0 {
            count += 1;
            *number = count;
        }
        *number
    };
    let by_label: Vec<u16> = groups.iter().map(&mut number_of).collect();
    field.max_region = count;
    let parts = field.parts(ctx);
    crate::parallel::map_parts(&mut field.spans.regions, parts, |_, regions| {
        for region in regions {
            *region = by_label.get(usize::from(*region)).copied().unwrap_or(*region);
        }
    });
}
