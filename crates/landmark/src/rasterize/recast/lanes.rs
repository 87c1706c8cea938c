//! Cuts eight strips into cells at once, one strip a SIMD lane.
//!
//! A cut only ever shortens an edge, so the five edges of a strip can be followed apart, without
//! the branches of polygon clipping. A cell's heights are those of the cuts on its two sides and
//! of the corners between them. Each lane does the float operations of scalar code in the same
//! order, so the results are the same at any SIMD width.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u16x16};

use super::corners::{CORNERS, Corners, Extent, Floats, LANES, Mask, Reach, Strips, far_side};
use super::window::Window;
use crate::heightfield::BLOCK;

/// Recast's spans have 13 bits of height.
const HIGHEST_TOP: f32 = 8191.0;

/// The fragments of a batch of strips. A fragment has a span's bottom in its low half and its top
/// in its high half, or is 0 outside the grid's heights.
#[derive(Default)]
pub(super) struct Cells {
    /// The columns of the grid that each lane covers.
    pub(super) first: [i32; LANES],
    pub(super) end: [i32; LANES],
    /// A bit for each lane that is so degenerate that it needs the general clipper.
    pub(super) undecided: u64,
    /// A bit for each lane whose cells all get its entry of `whole`.
    uniform: u64,
    whole: [i32; LANES],
    /// The other lanes' fragments from column `start` on, `stride` for each lane, after a block of
    /// padding that lets a block be read from anywhere.
    start: [i32; LANES],
    stride: usize,
    fragments: Vec<i32>,
}

impl Cells {
    #[inline(always)]
    pub(super) fn cut<S: Simd>(&mut self, simd: S, window: &Window, strips: &Strips, len: usize) {
        let corners = Corners::load(simd, strips);
        let Reach { start, first, last, in_one_cell, undecided } = corners.reach(simd, window);
        let (heights, zero) = (Extent::of(&corners.y), Floats::splat(simd, 0.0));
        let live = first.simd_le(last) & Mask::from_bitmask(simd, (1 << len) - 1);
        let uniform = in_one_cell | heights.min.simd_eq(heights.max);
        self.first = live.select(first, zero).to_int::<i32x8<S>>().to_array();
        self.end = live.select(last + 1.0, zero).to_int::<i32x8<S>>().to_array();
        self.whole = fragments(simd, window, heights).to_array();
        (self.uniform, self.undecided) = (uniform.to_bitmask(), undecided.to_bitmask());
        let sloped = live & !uniform;
        if sloped.any_true() {
            self.start = sloped.select(start, zero).to_int::<i32x8<S>>().to_array();
            let count =
                sloped.select(last - start, zero).to_int::<i32x8<S>>().reduce_max() as usize + 1;
            self.fill(simd, window, Sweep::new(simd, &corners, start), count);
        }
    }

    /// The bottoms and tops that `lane` gives the block that starts at `column`; anything outside
    /// the lane's own columns.
    #[inline(always)]
    pub(super) fn block<S: Simd>(
        &self,
        simd: S,
        lane: usize,
        column: i32,
    ) -> (u16x16<S>, u16x16<S>) {
        if self.uniform >> lane & 1 == 1 {
            let fragment = self.whole[lane];
            return (
                u16x16::splat(simd, fragment as u16),
                u16x16::splat(simd, (fragment >> 16) as u16),
            );
        }
        let at = lane * self.stride + (BLOCK as i32 + column - self.start[lane]) as usize;
        let (low, high) = self.fragments[at..at + BLOCK].split_at(LANES);
        let (low, high) = (
            i32x8::from_slice(simd, low).cast_unsigned(),
            i32x8::from_slice(simd, high).cast_unsigned(),
        );
        ((low & 0xffff).relaxed_narrow(high & 0xffff), (low >> 16).relaxed_narrow(high >> 16))
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, window: &Window, mut sweep: Sweep<S>, count: usize) {
        self.stride = count.next_multiple_of(LANES);
        if self.fragments.len() < self.stride * LANES + 2 * BLOCK {
            self.fragments.resize(self.stride * LANES + 2 * BLOCK, 0);
        }
        let mut square = [i32x8::splat(simd, 0); LANES];
        for first in (0..count).step_by(LANES) {
            for step in square.iter_mut().take(count - first) {
                *step = fragments(simd, window, sweep.advance(simd, window));
            }
            for (lane, cells) in transpose(square).iter().enumerate() {
                cells.store_slice(
                    &mut self.fragments[BLOCK + lane * self.stride + first..][..LANES],
                );
            }
        }
    }
}

/// Turns eight cells of each lane into each lane's eight cells.
#[inline(always)]
fn transpose<S: Simd>(mut rows: [i32x8<S>; LANES]) -> [i32x8<S>; LANES] {
    for _ in 0..3 {
        let before = rows;
        for i in 0..LANES / 2 {
            (rows[2 * i], rows[2 * i + 1]) = before[i].interleave(before[i + LANES / 2]);
        }
    }
    rows
}

/// What is left of the edge from one corner to the next.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    from: [Floats<S>; 2],
    to: [Floats<S>; 2],
}

impl<S: Simd> Edge<S> {
    /// The height at `side`. The cut replaces the end that `moves` names.
    #[inline(always)]
    fn cut(&mut self, side: Floats<S>, moves: [Mask<S>; 2]) -> Floats<S> {
        let Self { from: [from_x, from_y], to: [to_x, to_y] } = *self;
        let gap = side - from_x;
        let part = gap / (gap - (side - to_x));
        let (x, y) = (from_x + (to_x - from_x) * part, from_y + (to_y - from_y) * part);
        self.from = [moves[0].select(x, from_x), moves[0].select(y, from_y)];
        self.to = [moves[1].select(x, to_x), moves[1].select(y, to_y)];
        y
    }
}

struct Sweep<'a, S: Simd> {
    corners: &'a Corners<S>,
    /// The edge into each corner, and whether that corner is still to come.
    edges: [Edge<S>; CORNERS],
    ahead: [Mask<S>; CORNERS],
    cell: Floats<S>,
    /// The heights on the last cut.
    near_side: Extent<S>,
}

impl<'a, S: Simd> Sweep<'a, S> {
    #[inline(always)]
    fn new(simd: S, corners: &'a Corners<S>, cell: Floats<S>) -> Self {
        let Corners { x, y, real } = corners;
        let mut edges =
            [Edge { from: [x[CORNERS - 1], y[CORNERS - 1]], to: [x[0], y[0]] }; CORNERS];
        for i in 1..CORNERS {
            edges[i] = Edge { from: [x[i - 1], y[i - 1]], to: [x[i], y[i]] };
        }
        Self { corners, edges, ahead: *real, cell, near_side: Extent::empty(simd) }
    }

    /// Cuts off the next cell, and returns its heights.
    #[inline(always)]
    fn advance(&mut self, simd: S, window: &Window) -> Extent<S> {
        let (Corners { x, y, .. }, side) = (self.corners, far_side(window, self.cell));
        let (mut heights, mut far_side) = (self.near_side, Extent::empty(simd));
        let mut from = x[CORNERS - 1].simd_le(side);
        for i in 0..CORNERS {
            let to = x[i].simd_le(side);
            let (crosses, reached) = (from ^ to, to & self.ahead[i]);
            let cut = self.edges[i].cut(side, [crosses & from, crosses & to]);
            // A corner on the cut is in both cells, unless a cut that arrives at it replaces it.
            let on_cut = x[i].simd_eq(side) & reached;
            heights.add_where(reached ^ on_cut, y[i]);
            far_side.add_where(crosses | on_cut, crosses.select(cut, y[i]));
            self.ahead[i] ^= reached;
            from = to;
        }
        (self.near_side, self.cell) = (far_side, self.cell + 1.0);
        Extent { min: heights.min.min(far_side.min), max: heights.max.max(far_side.max) }
    }
}

/// Rounds heights outwards to cells.
#[inline(always)]
fn fragments<S: Simd>(simd: S, window: &Window, y: Extent<S>) -> i32x8<S> {
    let (min, max) = (y.min - window.origin.y, y.max - window.origin.y);
    let inside = max.simd_ge(window.bottom) & min.simd_le(window.depth);
    let bottom = (min.max(0.0) * window.per_ch).floor().min(HIGHEST_TOP);
    let top = (max.min(window.depth) * window.per_ch).ceil().max(bottom + 1.0).min(HIGHEST_TOP);
    let packed = bottom.to_int::<i32x8<S>>() | (top.to_int::<i32x8<S>>() << 16);
    inside.select(packed, i32x8::splat(simd, 0))
}

/// The bottom and top of the span from `low` to `high`, if it is inside the grid's heights.
#[inline(always)]
pub(super) fn one_fragment<S: Simd>(
    simd: S,
    window: &Window,
    low: f32,
    high: f32,
) -> Option<(u16, u16)> {
    let fragment = fragments(
        simd,
        window,
        Extent { min: Floats::splat(simd, low), max: Floats::splat(simd, high) },
    )[0];
    (fragment != 0).then_some((fragment as u16, (fragment >> 16) as u16))
}
