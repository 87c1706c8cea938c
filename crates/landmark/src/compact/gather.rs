//! Copies the walkable spans of a heightfield into flat arrays.

use alloc::vec::Vec;

use super::{CompactHeightfield, Spans};
use crate::buffer::resize;
use crate::heightfield::{Row, SKY};
use crate::parallel::{map, ranges, take};
use crate::{BuildError, Heightfield, NULL_AREA, RecastContext, TimerCategory};

const MAX_SPANS: usize = 1 << 30;

/// Recast keeps a span's headroom in a byte.
const COMPAT_CLEARANCE: u16 = 255;

impl CompactHeightfield {
    /// The spans of `field` without their links, in the memory of `spans`.
    pub(crate) fn gather(
        ctx: &RecastContext,
        field: &Heightfield,
        walkable_height: i32,
        mut spans: Spans,
    ) -> Result<Self, BuildError> {
        ctx.timed(TimerCategory::Compact, || fill(ctx, field, &mut spans))?;
        let mut frame = field.frame;
        frame.bmax.y += walkable_height as f32 * frame.lattice.ch;
        Ok(Self { frame, spans, two_way: true, border_size: 0, max_distance: None, max_region: 0 })
    }
}

fn fill(ctx: &RecastContext, field: &Heightfield, spans: &mut Spans) -> Result<(), BuildError> {
    let bands = ranges(field.height(), field.bands(ctx)).map(|band| &field.rows[band]);
    let walkable = |row: &Row| row.nodes().iter().filter(|node| node.area != NULL_AREA).count();
    let counts: Vec<usize> = map(bands.clone(), |rows| rows.iter().map(walkable).sum());
    let count = counts.iter().sum();
    if count > MAX_SPANS {
        return Err(BuildError::TooManySpans { count, max: MAX_SPANS });
    }
    resize(&mut spans.starts, field.frame.cell_count() + 1);
    resize(&mut spans.gaps, count + 1);
    resize(&mut spans.areas, count + 1);
    spans.distances.clear();
    spans.regions.clear();
    spans.starts[field.frame.cell_count()] = count as u32 + 1;
    (spans.gaps[0], spans.areas[0]) = ([0, 0], NULL_AREA);

    let (mut starts, mut gaps, mut areas) =
        (&mut spans.starts[..], &mut spans.gaps[1..], &mut spans.areas[1..]);
    let mut next = 1;
    let jobs = bands.zip(counts).map(|(rows, count)| {
        let (first, starts) = (next, take(&mut starts, rows.len() * field.width()));
        next += count;
        Band { rows, first, starts, gaps: take(&mut gaps, count), areas: take(&mut areas, count) }
    });
    let clearance = if field.frame.compat { COMPAT_CLEARANCE } else { SKY };
    map(jobs, |band| band.fill(field.width(), clearance));
    Ok(())
}

/// Some rows, and their share of each array.
struct Band<'a> {
    rows: &'a [Row],
    first: usize,
    starts: &'a mut [u32],
    gaps: &'a mut [[u16; 2]],
    areas: &'a mut [u8],
}

impl Band<'_> {
    fn fill(self, width: usize, clearance: u16) {
        let mut count = 0;
        for (row, starts) in self.rows.iter().zip(self.starts.chunks_exact_mut(width)) {
            if row.nodes().is_empty() {
                starts.fill((self.first + count) as u32);
            }
            for (mut node, start) in row.lowest(width).iter().zip(starts) {
                *start = (self.first + count) as u32;
                loop {
                    let above = row.above(node);
                    if node.area != NULL_AREA {
                        let ceiling = above.map_or(SKY, |(_, above)| above.min);
                        self.gaps[count] =
                            [node.max, ceiling.min(node.max.saturating_add(clearance))];
                        self.areas[count] = node.area;
                        count += 1;
                    }
                    let Some((_, above)) = above else { break };
                    node = above;
                }
            }
        }
    }
}
