//! Cuts eight strips into cells at once, one strip a SIMD lane.
//!
//! A cut only ever shortens an edge, so the five edges of a strip can be followed apart, without
//! the branches of polygon clipping. A cell's heights are those of the cuts on its two sides and
//! of the corners between them. Each lane does the float operations of scalar code in the same
//! order, so the results are the same at any SIMD width.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

use super::window::Window;

pub(super) const LANES: usize = 8;
pub(super) const CORNERS: usize = 5;

#[derive(Default)]
pub(super) struct Strips {
    pub(super) x: [[f32; LANES]; CORNERS],
    pub(super) y: [[f32; LANES]; CORNERS],
    /// -1 where the corners run against the triangle's winding.
    pub(super) reversed: [i32; LANES],
}

/// A span's bottom in the low half and its top in the high half, or 0 outside the grid's heights.
#[derive(Clone, Copy)]
pub(super) struct Fragment(pub(super) i32);

impl Fragment {
    #[inline(always)]
    pub(super) fn heights(self) -> Option<(u16, u16)> {
        (self.0 != 0).then_some((self.0 as u16, (self.0 >> 16) as u16))
    }
}

/// The fragments of a batch of strips.
#[derive(Default)]
pub(super) struct Cells {
    /// The columns of the grid that each lane covers.
    pub(super) first: [i32; LANES],
    pub(super) end: [i32; LANES],
    /// A bit for each lane whose cells all get its entry of `whole`.
    pub(super) uniform: u64,
    pub(super) whole: [i32; LANES],
    /// The other lanes' fragments, cell by cell, after `skipped` cells that lie before `first`.
    pub(super) steps: Vec<[i32; LANES]>,
    pub(super) skipped: [i32; LANES],
    /// A bit for each lane with a corner exactly on a cut, which `compat` must clip Recast's way.
    pub(super) undecided: u64,
}

type Floats<S> = f32x8<S>;
type Mask<S> = mask32x8<S>;

/// The lowest and highest of some values, in each lane.
#[derive(Clone, Copy)]
struct Extent<S: Simd> {
    min: Floats<S>,
    max: Floats<S>,
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self {
            min: Floats::splat(simd, f32::INFINITY),
            max: Floats::splat(simd, f32::NEG_INFINITY),
        }
    }

    #[inline(always)]
    fn of([a, b, c, d, e]: &[Floats<S>; CORNERS]) -> Self {
        Self { min: a.min(*b).min(c.min(*d)).min(*e), max: a.max(*b).max(c.max(*d)).max(*e) }
    }

    #[inline(always)]
    fn add_where(&mut self, mask: Mask<S>, value: Floats<S>) {
        self.min = mask.select(self.min.min(value), self.min);
        self.max = mask.select(self.max.max(value), self.max);
    }
}

/// The cells of each strip, as whole numbers.
struct Reach<S: Simd> {
    /// The first cell to cut off, which may lie before the grid.
    start: Floats<S>,
    /// The first and last cell of the grid that get a fragment.
    first: Floats<S>,
    last: Floats<S>,
    in_one_cell: Mask<S>,
    on_cut: Mask<S>,
}

#[inline(always)]
pub(super) fn cut<S: Simd, const COMPAT: bool>(
    simd: S,
    window: &Window,
    strips: &Strips,
    len: usize,
    cells: &mut Cells,
) {
    let (x, y) =
        (load::<S, COMPAT>(simd, &strips.x, strips), load::<S, COMPAT>(simd, &strips.y, strips));
    let heights = Extent::of(&y);
    let reach = if COMPAT {
        recast_reach(window, Extent::of(&x))
    } else {
        exact_reach(simd, window, Extent::of(&x))
    };
    let Reach { start, first, last, in_one_cell, mut on_cut } = reach;
    let zero = Floats::splat(simd, 0.0);
    let live = first.simd_le(last) & Mask::from_bitmask(simd, (1 << len) - 1);
    let uniform = in_one_cell | heights.min.simd_eq(heights.max);
    let offset = window.columns.start as f32;
    cells.first = live.select(first - offset, zero).to_int::<i32x8<S>>().to_array();
    cells.end = live.select(last - offset + 1.0, zero).to_int::<i32x8<S>>().to_array();
    cells.whole = fragments(simd, window, heights);
    cells.uniform = uniform.to_bitmask();
    let sloped = live & !uniform;
    if sloped.any_true() {
        cells.skipped = sloped.select(first - start, zero).to_int::<i32x8<S>>().to_array();
        let count = sloped.select(last - start, zero).reduce_max() as usize + 1;
        if cells.steps.len() < count {
            cells.steps.resize(count, [0; LANES]);
        }
        on_cut |=
            sloped & sweep::<S, COMPAT>(simd, window, [x, y], start, &mut cells.steps[..count]);
    }
    cells.undecided = on_cut.to_bitmask();
}

/// Recast's cuts round differently along an edge and against it, so `compat` restores the winding.
#[inline(always)]
fn load<S: Simd, const COMPAT: bool>(
    simd: S,
    values: &[[f32; LANES]; CORNERS],
    strips: &Strips,
) -> [Floats<S>; CORNERS] {
    let mut slots = [Floats::splat(simd, 0.0); CORNERS];
    for slot in 0..CORNERS {
        slots[slot] = Floats::load_array_ref(simd, &values[slot]);
        if COMPAT {
            let mirrored = Floats::load_array_ref(simd, &values[CORNERS - 1 - slot]);
            slots[slot] = Mask::from_slice(simd, &strips.reversed).select(mirrored, slots[slot]);
        }
    }
    slots
}

/// A strip that ends on a cell's side stays out of the next cell; one on the side goes into it.
#[inline(always)]
fn exact_reach<S: Simd>(simd: S, window: &Window, x: Extent<S>) -> Reach<S> {
    let first = x.min.floor();
    let last = (x.max.ceil() - 1.0).max(first);
    Reach {
        start: first.max((window.columns.start - 1) as f32),
        first: first.max(window.columns.start as f32),
        last: last.min((window.columns.end - 1) as f32),
        in_one_cell: first.simd_eq(last),
        on_cut: Mask::splat(simd, false),
    }
}

/// Recast finds the end cells by division and their sides by multiplication. Where the two round
/// apart, the end cell gets nothing.
#[inline(always)]
fn recast_reach<S: Simd>(window: &Window, x: Extent<S>) -> Reach<S> {
    let start = ((x.min - window.origin.x) * window.per_cs).trunc().max(-1.0);
    let stop =
        ((x.max - window.origin.x) * window.per_cs).trunc().min((window.columns.end - 1) as f32);
    let (first_cut, last_cut) =
        (far_side::<S, true>(window, start), far_side::<S, true>(window, stop - 1.0));
    let several = stop.simd_gt(start);
    Reach {
        start,
        first: x.min.simd_gt(first_cut).select(start + 1.0, start).max(0.0),
        last: (several & x.max.simd_le(last_cut)).select(stop - 1.0, stop),
        in_one_cell: x.max.simd_lt(first_cut),
        on_cut: x.min.simd_eq(first_cut) | (several & x.max.simd_eq(last_cut)),
    }
}

#[inline(always)]
fn far_side<S: Simd, const COMPAT: bool>(window: &Window, cell: Floats<S>) -> Floats<S> {
    if COMPAT { cell * window.cs + window.origin.x + window.cs } else { cell + 1.0 }
}

/// What is left of the edge from one corner to the next.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    from: [Floats<S>; 2],
    to: [Floats<S>; 2],
    slope: Floats<S>,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn new(simd: S, from: [Floats<S>; 2], to: [Floats<S>; 2]) -> Self {
        let run = to[0] - from[0];
        let slope =
            run.abs().simd_gt(1e-20).select((to[1] - from[1]) / run, Floats::splat(simd, 0.0));
        Self { from, to, slope }
    }

    /// The height at `side`. Under `compat` the cut replaces the end that `moves` names.
    #[inline(always)]
    fn cut<const COMPAT: bool>(&mut self, side: Floats<S>, moves: [Mask<S>; 2]) -> Floats<S> {
        let Self { from: [from_x, from_y], to: [to_x, to_y], slope } = *self;
        let gap = side - from_x;
        if !COMPAT {
            return from_y + gap * slope;
        }
        let part = gap / (gap - (side - to_x));
        let (x, y) = (from_x + (to_x - from_x) * part, from_y + (to_y - from_y) * part);
        self.from = [moves[0].select(x, from_x), moves[0].select(y, from_y)];
        self.to = [moves[1].select(x, to_x), moves[1].select(y, to_y)];
        y
    }
}

/// Fills `steps` with the fragments from `cell` on. Returns the lanes with a corner on a cut.
#[inline(always)]
fn sweep<S: Simd, const COMPAT: bool>(
    simd: S,
    window: &Window,
    [x, y]: [[Floats<S>; CORNERS]; 2],
    mut cell: Floats<S>,
    steps: &mut [[i32; LANES]],
) -> Mask<S> {
    let none = Mask::splat(simd, false);
    let mut edges = [Edge::new(simd, [x[CORNERS - 1], y[CORNERS - 1]], [x[0], y[0]]); CORNERS];
    for i in 1..CORNERS {
        edges[i] = Edge::new(simd, [x[i - 1], y[i - 1]], [x[i], y[i]]);
    }
    let (mut on_cut, mut behind, mut near_side) = (none, [none; CORNERS], Extent::empty(simd));
    for step in steps {
        let side = far_side::<S, COMPAT>(window, cell);
        let (mut heights, mut far_side) = (near_side, Extent::empty(simd));
        for i in 0..CORNERS {
            let is_behind = x[i].simd_le(side);
            heights.add_where(is_behind ^ behind[i], y[i]);
            behind[i] = is_behind;
            if COMPAT {
                on_cut |= x[i].simd_eq(side);
            }
        }
        for (i, edge) in edges.iter_mut().enumerate() {
            let (from, to) = (behind[(i + CORNERS - 1) % CORNERS], behind[i]);
            far_side.add_where(from ^ to, edge.cut::<COMPAT>(side, [from & !to, to & !from]));
        }
        heights = Extent { min: heights.min.min(far_side.min), max: heights.max.max(far_side.max) };
        *step = fragments(simd, window, heights);
        (near_side, cell) = (far_side, cell + 1.0);
    }
    on_cut
}

/// Rounds heights outwards to cells. See [`Fragment`].
#[inline(always)]
fn fragments<S: Simd>(simd: S, window: &Window, y: Extent<S>) -> [i32; LANES] {
    let (min, max) = (y.min - window.origin.y, y.max - window.origin.y);
    let inside = max.simd_ge(0.0) & min.simd_le(window.depth);
    let bottom = (min.max(0.0) * window.per_ch).floor().min(window.top);
    let top = (max.min(window.depth) * window.per_ch).ceil().max(bottom + 1.0).min(window.top);
    let packed = bottom.to_int::<i32x8<S>>() | (top.to_int::<i32x8<S>>() << 16);
    inside.select(packed, i32x8::splat(simd, 0)).to_array()
}

#[inline(always)]
pub(super) fn one_fragment<S: Simd>(simd: S, window: &Window, low: f32, high: f32) -> Fragment {
    Fragment(
        fragments(
            simd,
            window,
            Extent { min: Floats::splat(simd, low), max: Floats::splat(simd, high) },
        )[0],
    )
}
