//! Erosion: takes the agent's radius off the walkable ground, so that the agent can be a point.
//!
//! A span goes if any part of its cell is nearer than the radius to a cell that it cannot step into.
//! Euclidean distance is separable (Saito and Toriwaki, 1994): the gap to the nearest blocked cell of
//! its row gives each span a chord of the agent's disc, which then spreads along its column.

use alloc::vec::Vec;
use core::ops::Range;

use crate::compact::{NONE, Spans, compare_sides};
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z};
use crate::parallel::{map, take};
use crate::{CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};

/// Makes every span unwalkable that is closer than `radius` cells to a wall or a ledge.
#[doc(alias = "rcErodeWalkableArea")]
pub fn erode_walkable_area(ctx: &RecastContext, field: &mut CompactHeightfield, radius: i32) {
    let (radius, quirks) = (radius.clamp(0, 30_000) as u16, field.frame.quirks);
    let radius = if quirks.wraps_wide_radius() { radius & 0x7f } else { radius };
    if radius == 0 {
        return;
    }
    // At two cells the exact disc is a square, which would narrow every diagonal passage by most of the
    // radius. The chamfer differs only in keeping its corner cells, whose middles are 2.12 cells away.
    let by_chamfer = radius == 2 || quirks.overrates_diagonal_distances();
    let measure = if by_chamfer { chamfer_depths } else { euclidean_depths };
    ctx.timed(TimerCategory::Erode, || {
        // Nothing beyond the radius matters to a band, so each measures that much more on its own.
        let measured = map(field.bands(ctx), |band| {
            let reach = usize::from(radius);
            let spans =
                field.rows(band.start.saturating_sub(reach)..field.height().min(band.end + reach));
            let own = field.rows(band);
            (measure(field, spans.clone(), radius), own.start - spans.start, own.len())
        });
        let mut rest = &mut field.areas_mut()[1..];
        map(
            measured
                .into_iter()
                .map(|(depths, skipped, len)| (depths, skipped, take(&mut rest, len))),
            |(depths, skipped, areas)| {
                for (area, &depth) in areas.iter_mut().zip(&depths[skipped..]) {
                    *area = if depth > 0 { NULL_AREA } else { *area };
                }
            },
        );
    });
}

/// For each of `spans`, `on_boundary` if it is unwalkable or cannot step to every side, and else `within`.
fn mark_boundary(
    field: &CompactHeightfield,
    spans: Range<usize>,
    on_boundary: u16,
    within: u16,
) -> Vec<u16> {
    let Spans { areas, links, .. } = &field.spans;
    let mut marks = alloc::vec![0; spans.len()];
    compare_sides(links, areas, spans.start, &mut marks, |own, sides, _| {
        if sides.into_iter().fold(own, u8::min) == NULL_AREA { on_boundary } else { within }
    });
    marks
}

/// How far each of `spans` lies within the radius of the boundary, in half cells.
fn chamfer_depths(field: &CompactHeightfield, spans: Range<usize>, radius: u16) -> Vec<u16> {
    let mut distances = mark_boundary(field, spans.clone(), 0, CompactHeightfield::FAR);
    field.chamfer_below(spans, &mut distances, 2 * radius);
    distances.iter_mut().for_each(|distance| *distance = (2 * radius).saturating_sub(*distance));
    distances
}

/// How far each of `spans` lies within the radius of a blocked cell: the cells along z that go with
/// it, itself included.
fn euclidean_depths(field: &CompactHeightfield, spans: Range<usize>, radius: u16) -> Vec<u16> {
    let (Spans { areas, links, .. }, first) = (&field.spans, spans.start);
    let step = |span: usize, dir: usize| {
        Some(links[span][dir] as usize).filter(|&next| areas[next] != NULL_AREA)
    };
    let chords: Vec<u16> = (0..radius).map(|gap| half_chord(radius, gap) + 1).collect();
    let mut depths = mark_boundary(field, spans.clone(), 1, 0);
    let boundary = marked(&depths, first);
    for &span in boundary.iter().filter(|&&span| areas[span] != NULL_AREA) {
        if step(span, NEG_Z).is_none() || step(span, POS_Z).is_none() {
            depths[span - first] = depths[span - first].max(radius);
        }
        for (blocked, away) in [(NEG_X, POS_X), (POS_X, NEG_X)] {
            if step(span, blocked).is_none() {
                let row = core::iter::successors(Some(span), |&span| step(span, away));
                for (span, &chord) in row.zip(&chords) {
                    depths[span - first] = depths[span - first].max(chord);
                }
            }
        }
    }
    let spread = |depths: &mut [u16], at: usize, dir: usize| {
        let (depth, next) = (depths[at], links[first + at][dir]);
        if next != NONE && spans.contains(&(next as usize)) {
            let theirs = &mut depths[next as usize - first];
            *theirs = (*theirs).max(depth - 1);
        }
    };
    let mut next = 0;
    while let Some(skipped) = depths[next..].iter().position(|&depth| depth > 1) {
        spread(&mut depths, next + skipped, POS_Z);
        next += skipped + 1;
    }
    let mut end = depths.len();
    while let Some(at) = depths[..end].iter().rposition(|&depth| depth > 1) {
        spread(&mut depths, at, NEG_Z);
        end = at;
    }
    depths
}

/// The spans whose mark is not 0, where the marks start at span `first`.
fn marked(marks: &[u16], first: usize) -> Vec<usize> {
    const GROUP: usize = 16;
    let mut spans = Vec::new();
    for (start, group) in (first..).step_by(GROUP).zip(marks.chunks(GROUP)) {
        // Open ground is passed over with one vector comparison.
        if group.iter().fold(0, |any, mark| any | mark) != 0 {
            spans
                .extend((start..).zip(group).filter(|&(_, &mark)| mark != 0).map(|(span, _)| span));
        }
    }
    spans
}

/// The rows on each side in which a cell is within `radius` of one that is `gap` whole cells away on x.
fn half_chord(radius: u16, gap: u16) -> u16 {
    let square = u32::from(radius).pow(2) - u32::from(gap).pow(2);
    (square - 1).isqrt() as u16 + 1
}
