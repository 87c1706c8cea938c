//! Copies the walkable spans of a heightfield into flat arrays.

use alloc::vec::Vec;
use core::ops::Range;

use super::{CompactHeightfield, Spans};
use crate::buffer::resize;
use crate::frame::Frame;
use crate::heightfield::{BLOCK, Plane, Row, SKY};
use crate::parallel::{map, ranges, take};
use crate::{BuildError, NULL_AREA, RecastContext, TimerCategory};

const MAX_SPANS: usize = 1 << 30;

/// Recast keeps a span's headroom in a byte.
const RECAST_CLEARANCE: u16 = 255;

impl CompactHeightfield {
    /// A field in the memory of `spans`, whose rows are yet to be gathered, in order, and linked.
    pub(crate) fn unfilled(mut frame: Frame, walkable_height: i32, mut spans: Spans) -> Self {
        frame.bmax.y += walkable_height as f32 * frame.lattice.ch;
        resize(&mut spans.starts, frame.cell_count() + 1);
        spans.starts[0] = 1;
        spans.packets.clear();
        spans.distances.clear();
        spans.regions.clear();
        Self { frame, spans, two_way: true, border_size: 0, max_distance: None, max_region: 0 }
    }

    /// Takes the walkable spans of `rows`, which start at row `z`.
    pub(crate) fn gather(
        &mut self,
        ctx: &RecastContext,
        z: usize,
        rows: &[Row],
    ) -> Result<(), BuildError> {
        let (width, clearance) =
            (self.width(), if self.frame.quirks.caps_headroom() { RECAST_CLEARANCE } else { SKY });
        let Spans { starts, gaps, areas, .. } = &mut self.spans;
        ctx.timed(TimerCategory::Compact, || {
            let bands =
                ranges(rows.len(), ctx.parts(rows.len() * width, 8192)).map(|band| &rows[band]);
            let walkable = |row: &Row| row.planes().iter().map(count_walkable).sum::<usize>();
            let counts: Vec<usize> = map(bands.clone(), |rows| rows.iter().map(walkable).sum());
            let mut next = starts[z * width] as usize;
            let end = next + counts.iter().sum::<usize>();
            if end > MAX_SPANS {
                return Err(BuildError::TooManySpans { count: end, max: MAX_SPANS });
            }
            starts[(z + rows.len()) * width] = end as u32;
            let (mut starts, mut gaps, mut areas) =
                (&mut starts[z * width..], room(gaps, next..end), room(areas, next..end));
            let jobs = bands.zip(counts).map(|(rows, count)| {
                let (first, starts) = (next, take(&mut starts, rows.len() * width));
                next += count;
                Band {
                    rows,
                    first,
                    starts,
                    gaps: take(&mut gaps, count),
                    areas: take(&mut areas, count),
                }
            });
            map(jobs, |band| band.fill(width, clearance));
            Ok(())
        })
    }
}

/// Makes `array` end with `spans`, and keeps the spans before them.
fn room<T: Clone + Default>(array: &mut Vec<T>, spans: Range<usize>) -> &mut [T] {
    if spans.start == 1 {
        resize(array, spans.end);
        array[0] = T::default();
    } else {
        array.reserve_exact(spans.len());
        array.resize(spans.end, T::default());
    }
    &mut array[spans]
}

#[inline]
fn count_walkable(plane: &Plane) -> usize {
    (0..BLOCK).map(|column| u16::from(plane.area(column) != NULL_AREA)).sum::<u16>().into()
}

/// A plane with something walkable, as compact spans.
struct Floor {
    gaps: [[u16; 2]; BLOCK],
    areas: [u8; BLOCK],
}

impl Floor {
    #[inline]
    fn new(plane: &Plane, above: &Plane, clearance: u16) -> Self {
        let mut floor = Self { gaps: [[0; 2]; BLOCK], areas: [0; BLOCK] };
        for column in 0..BLOCK {
            let y = plane.max[column];
            floor.gaps[column] = [y, above.min[column].min(y.saturating_add(clearance))];
            floor.areas[column] = plane.area(column);
        }
        floor
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.areas.iter().fold(true, |full, &area| full & (area != NULL_AREA))
    }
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
    fn fill(mut self, width: usize, clearance: u16) {
        let (mut count, mut floors) = (0, Vec::new());
        for (row, starts) in
            self.rows.iter().zip(core::mem::take(&mut self.starts).chunks_exact_mut(width))
        {
            for (block, starts) in starts.chunks_mut(BLOCK).enumerate() {
                floors.clear();
                let mut next = row.lowest(block);
                while let Some(at) = next {
                    next = row.above(at);
                    if count_walkable(&row.planes()[at]) > 0 {
                        floors.push(Floor::new(&row.planes()[at], row.plane(next), clearance));
                    }
                }
                // Naming the usual lengths gives each a loop of its own, unrolled.
                count = match &floors[..] {
                    [] => self.interleave(&[], starts, count),
                    [floor] if floor.is_full() => self.copy(floor, starts, count),
                    floors @ [_] => self.interleave(floors, starts, count),
                    floors @ [_, _] => self.interleave(floors, starts, count),
                    floors => self.interleave(floors, starts, count),
                };
            }
        }
    }

    #[inline(always)]
    fn copy(&mut self, floor: &Floor, starts: &mut [u32], count: usize) -> usize {
        self.gaps[count..][..BLOCK].copy_from_slice(&floor.gaps);
        self.areas[count..][..BLOCK].copy_from_slice(&floor.areas);
        starts[..BLOCK]
            .iter_mut()
            .zip((self.first + count) as u32..)
            .for_each(|(start, span)| *start = span);
        count + BLOCK
    }

    /// Writes every span, and moves on only after a walkable one, which needs no branch.
    #[inline(always)]
    fn interleave(&mut self, floors: &[Floor], starts: &mut [u32], mut count: usize) -> usize {
        let (gaps, first) = (&mut *self.gaps, self.first);
        let areas = &mut self.areas[..gaps.len()];
        for (column, start) in (0..BLOCK).zip(starts) {
            *start = (first + count) as u32;
            for floor in floors {
                if count < gaps.len() {
                    (gaps[count], areas[count]) = (floor.gaps[column], floor.areas[column]);
                }
                count += usize::from(floor.areas[column] != NULL_AREA);
            }
        }
        count
    }
}
