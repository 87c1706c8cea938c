//! What the four cells round a corner of an outline say about it.

use super::ContourVertex;
use super::outlines::Side;
use crate::CompactHeightfield;
use crate::compact::{NONE, Spans};
use crate::lattice::turn;
use crate::region::BORDER;

/// What one of the cells round a corner belongs to. The default stands for no ground.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Owner {
    region: u16,
    area: u8,
}

/// Whether the region across `side` leaves the shared edge at its end, and comes back to it.
///
/// That happens where an obstacle touches the edge at one corner only. The other region then keeps
/// that corner. Recast does not see it from this side and cuts it off, which opens a hole.
#[inline]
pub(super) fn neighbor_detours(spans: &Spans, side: &Side, next: &Side) -> bool {
    let mut dir = usize::from(side.dir);
    let mut span = step(spans, side.span, dir);
    for _ in 0..3 {
        dir = turn(dir);
        span = step(spans, span, dir);
        if spans.regions[span as usize] != side.neighbor {
            break;
        }
    }
    span != next.span
}

/// The vertex at the end of `side`, with the neighbour of `edge`.
pub(super) fn vertex(field: &CompactHeightfield, side: &Side, edge: &Side) -> ContourVertex {
    let (spans, own, dir) = (&field.spans, side.span, usize::from(side.dir));
    let (ahead, aside) = (step(spans, own, dir), step(spans, own, turn(dir)));
    // On stairs that wind, the two ways to the opposite cell can lead to different spans.
    let (by_ahead, by_aside) = (step(spans, ahead, turn(dir)), step(spans, aside, dir));
    let floors = [own, ahead, aside, by_ahead, by_aside].map(|span| field.floor(span as usize));
    let opposite = if by_aside == NONE { by_ahead } else { by_aside };
    let owner = |span: u32| Owner {
        region: spans.regions[span as usize],
        area: spans.areas[span as usize],
    };
    let border = field.border_size as i32;
    ContourVertex {
        x: side.point[0] - border,
        y: floors.into_iter().fold(0, u16::max).into(),
        z: side.point[1] - border,
        neighbor: edge.neighbor,
        area_border: edge.area_border,
        tile_border: border > 0 && is_along_border([own, ahead, opposite, aside].map(owner)),
    }
}

#[inline(always)]
fn step(spans: &Spans, span: u32, dir: usize) -> u32 {
    spans.links[span as usize][dir]
}

/// Whether two of the cells round a corner are one border region, and the others one area.
fn is_along_border(cells: [Owner; 4]) -> bool {
    let in_border = |cell: Owner| cell.region & BORDER != 0;
    !cells.contains(&Owner::default())
        && (0..4).any(|first| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|offset| cells[(first + offset) & 3]);
            in_border(a) && a == b && !in_border(c) && !in_border(d) && c.area == d.area
        })
}
