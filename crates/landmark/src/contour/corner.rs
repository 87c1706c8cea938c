//! What the four cells round a corner of an outline say about it.

use super::ContourVertex;
use super::outlines::Side;
use crate::CompactHeightfield;
use crate::compact::Spans;
use crate::lattice::turn;
use crate::region::BORDER;

/// Whether the region across `side` leaves the shared edge at its end, and comes back to it.
///
/// That happens where an obstacle touches the edge at one corner only. The other region then keeps
/// that corner. Recast does not see it from this side and cuts it off, which opens a hole.
#[inline]
pub(super) fn neighbor_detours(
    Spans { links, regions, .. }: &Spans,
    side: &Side,
    next: &Side,
) -> bool {
    let (mut span, mut dir) =
        (links[side.span as usize][usize::from(side.dir)], usize::from(side.dir));
    for _ in 0..3 {
        dir = turn(dir);
        span = links[span as usize][dir];
        if regions[span as usize] != side.neighbor {
            break;
        }
    }
    span != next.span
}

/// The vertex at the end of `side`, with the neighbour of `edge`.
pub(super) fn vertex(field: &CompactHeightfield, side: &Side, edge: &Side) -> ContourVertex {
    let Spans { links, regions, areas, .. } = &field.spans;
    let (span, dir) = (side.span as usize, usize::from(side.dir));
    let step = |span: usize, dir: usize| links[span][dir] as usize;
    let (ahead, aside) = (step(span, dir), step(span, turn(dir)));
    // On stairs that wind, the two ways to the opposite cell can lead to different spans.
    let opposite = [step(ahead, turn(dir)), step(aside, dir)];
    let y = [span, ahead, aside, opposite[0], opposite[1]]
        .into_iter()
        .fold(0, |y, span| field.floor(span).max(y));
    let around = [span, ahead, opposite[usize::from(opposite[1] != 0)], aside];
    let border = field.border_size as i32;
    ContourVertex {
        x: side.point[0] - border,
        y: y.into(),
        z: side.point[1] - border,
        neighbor: edge.neighbor,
        area_border: edge.area_border,
        tile_border: is_along_border(around.map(|span| (regions[span], areas[span]))),
    }
}

/// Whether two of the cells round a corner are one border region, and the others one area.
fn is_along_border(cells: [(u16, u8); 4]) -> bool {
    let in_border = |(region, _): (u16, u8)| region & BORDER != 0;
    !cells.contains(&(0, 0))
        && (0..4).any(|first| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|offset| cells[(first + offset) & 3]);
            in_border(a) && a == b && !in_border(c) && !in_border(d) && c.1 == d.1
        })
}
