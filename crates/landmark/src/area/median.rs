//! The median filter, which removes specks of one area in another.

use alloc::vec::Vec;

use crate::compact::Spans;
use crate::lattice::turn;
use crate::{CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};

/// Gives each walkable span the median area of itself and its eight neighbours.
#[doc(alias = "rcMedianFilterWalkableArea")]
pub fn median_filter_walkable_area(ctx: &RecastContext, field: &mut CompactHeightfield) {
    ctx.timed(TimerCategory::MarkAreas, || {
        let medians: Vec<u8> = (0..field.len()).map(|span| median(&field.spans, span)).collect();
        field.areas_mut().copy_from_slice(&medians);
    });
}

/// A neighbour that is missing or unwalkable counts as the span itself.
fn median(Spans { areas, links, .. }: &Spans, span: usize) -> u8 {
    let own = areas[span];
    if own == NULL_AREA {
        return own;
    }
    let area_of =
        |other: u32| Some(areas[other as usize]).filter(|&area| area != NULL_AREA).unwrap_or(own);
    let mut around = [own; 9];
    for (dir, &side) in links[span].iter().enumerate() {
        around[2 * dir] = area_of(side);
        around[2 * dir + 1] = area_of(links[side as usize][turn(dir)]);
    }
    around.sort_unstable();
    around[4]
}
