//! What the partitions share: labels for the spans, the border's four, and their final numbers.

use alloc::vec::Vec;
use core::ops::Range;

use super::sweep;
use crate::buffer::refill;
use crate::{BuildError, CompactHeightfield, NULL_AREA, RecastContext};

/// The bit that marks the four regions of the border, which get no contours.
pub(crate) const BORDER: u16 = 0x8000;

/// Whether a label stands for ground inside the border.
#[inline]
pub(crate) fn is_region(label: u16) -> bool {
    (1..BORDER).contains(&label)
}

/// Hands out labels below [`BORDER`].
pub(crate) struct Labels {
    next: u16,
}

impl Labels {
    pub(super) fn after_border(field: &CompactHeightfield) -> Self {
        Self { next: if field.border_size > 0 { 5 } else { 1 } }
    }

    pub(crate) fn from_one() -> Self {
        Self { next: 1 }
    }

    pub(super) fn take(&mut self) -> Result<u16, BuildError> {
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
pub(super) fn paint_border(field: &CompactHeightfield, mut paint: impl FnMut(usize, u16)) {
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

pub(super) fn label_by_sweep(
    field: &mut CompactHeightfield,
    border_size: i32,
) -> Result<usize, BuildError> {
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
pub(super) fn number(ctx: &RecastContext, field: &mut CompactHeightfield, groups: &[u16]) {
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
    field.find_packets(ctx);
    let parts = field.parts(ctx);
    crate::parallel::map_parts(&mut field.spans.regions, parts, |_, regions| {
        for region in regions {
            *region = by_label.get(usize::from(*region)).copied().unwrap_or(*region);
        }
    });
}
