//! What the partitions share: labels for the spans, the border's four, and their final numbers.

use alloc::vec::Vec;
use core::ops::Range;

use super::sweep;
use crate::buffer::refill;
use crate::{BuildError, CompactHeightfield, NULL_AREA};

/// The bit that marks the four regions of the border, which get no contours.
pub(crate) const BORDER: u16 = 0x8000;

/// Those four are the first labels, with [`BORDER`] added.
const BORDER_SIDES: u16 = 4;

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
        Self { next: if field.border_size > 0 { BORDER_SIDES + 1 } else { 1 } }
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

/// Takes the memory of the regions of `field`, and gives it back with a label for each walkable span
/// of the border, and 0 for the rest. The corners go to the sides along x.
pub(super) fn border_labels(field: &mut CompactHeightfield) -> Vec<u16> {
    let mut labels = core::mem::take(&mut field.spans.regions);
    refill(&mut labels, field.len(), 0);
    let (width, height) = (field.width(), field.height());
    let (across, down) = (field.border_size.min(width), field.border_size.min(height));
    if across == 0 {
        return labels;
    }
    let mut paint = |spans: Range<usize>, side: u16| {
        for (label, &area) in labels[spans.clone()].iter_mut().zip(&field.spans.areas[spans]) {
            *label = if area == NULL_AREA { 0 } else { BORDER | side };
        }
    };
    for z in down..height - down {
        paint(field.run(0..across, z), 1);
        paint(field.run(width - across..width, z), 2);
    }
    paint(field.rows(0..down), 3);
    paint(field.rows(height - down..height), 4);
    labels
}

/// Fills the regions of `field` with the labels of a [`sweep`].
pub(super) fn label_by_sweep(
    field: &mut CompactHeightfield,
    border_size: i32,
) -> Result<Labels, BuildError> {
    field.border_size = border_size.max(0) as usize;
    let (mut regions, mut labels) = (border_labels(field), Labels::after_border(field));
    sweep(field, field.border_size, &field.spans.areas, &mut regions, &mut labels)?;
    field.spans.regions = regions;
    Ok(labels)
}

/// Replaces each label by the number of its group. Groups count from 1 in the order of their
/// first labels; group 0 is dropped.
pub(super) fn number(field: &mut CompactHeightfield, groups: &[u16]) {
    let (mut numbers, mut count) = (alloc::vec![0; groups.len()], 0);
    let mut number_of = |&group: &u16| {
        let number = &mut numbers[usize::from(group)];
        if group != 0 && *number == 0 {
            count += 1;
            *number = count;
        }
        *number
    };
    let mut by_label: Vec<u16> = groups.iter().map(&mut number_of).collect();
    if field.border_size > 0 {
        (1..=BORDER_SIDES).for_each(|side| by_label[usize::from(side)] = BORDER | side);
    }
    field.max_region = count;
    field.find_packets();
    for region in &mut field.spans.regions {
        *region = by_label[usize::from(*region & !BORDER)];
    }
}
