//! One row of a heightfield, and how new spans join its columns.
//!
//! A row is cut into blocks of sixteen columns. A block is a stack of planes: the lowest span of
//! each column, then the second, and so on. So a strip of a triangle joins all its columns at once,
//! and the filters work on sixteen columns without a branch. Rows own their memory, which lets
//! threads fill them apart.

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::plane::{BLOCK, Heights, Mask, Plane, Spans};
use crate::Span;

/// The end of a stack. Plane 0 is a lowest one, which is above nothing.
const END: u32 = 0;

/// From a stack of this many planes on, a search by halves is quicker than a walk up.
const TALL: usize = 24;

/// Has no planes until something is added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// The lowest plane of each block, and then the others in any order.
    pub(super) planes: Vec<Plane>,
    above: Vec<u32>,
    /// The stack of planes that joining has emptied.
    free: u32,
    /// The planes of each block from the bottom up. Empty until some stack is [`TALL`].
    stacks: Vec<Vec<u32>>,
    blocks: usize,
}

impl Row {
    pub(super) fn clear(&mut self, width: usize) {
        self.planes.clear();
        self.above.clear();
        self.free = END;
        self.stacks.clear();
        self.blocks = width.div_ceil(BLOCK);
    }

    /// Makes room in an empty row.
    pub(super) fn reserve(&mut self, planes: usize) {
        self.planes.reserve_exact(planes);
        self.above.reserve_exact(planes);
    }

    /// Makes the row ready for [`add`](Self::add).
    #[inline(always)]
    pub(crate) fn open(&mut self, width: usize) {
        if self.planes.is_empty() {
            self.allocate(width.div_ceil(BLOCK));
        }
    }

    #[inline(never)]
    fn allocate(&mut self, blocks: usize) {
        self.planes.resize(blocks, Plane::EMPTY);
        self.above.resize(blocks, END);
    }

    /// Every plane in no order, some of them empty.
    pub(crate) fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The index of the lowest plane of `block`, unless the row was never opened.
    #[inline(always)]
    pub(crate) fn lowest(&self, block: usize) -> Option<usize> {
        (!self.planes.is_empty()).then_some(block)
    }

    #[inline(always)]
    pub(crate) fn above(&self, plane: usize) -> Option<usize> {
        Some(self.above[plane]).filter(|&above| above != END).map(|above| above as usize)
    }

    #[inline(always)]
    pub(crate) fn plane(&self, index: Option<usize>) -> &Plane {
        index.map_or(&Plane::EMPTY, |index| &self.planes[index])
    }

    #[inline(always)]
    pub(crate) fn is_tall(&self) -> bool {
        !self.stacks.is_empty()
    }

    /// A plane of `block` from which to go up, such that all planes under it are `passed`. That
    /// must hold for the lowest planes, if for any, and then for no more.
    #[inline(always)]
    pub(super) fn skip(&self, block: usize, passed: impl Fn(&Plane) -> bool) -> usize {
        match self.stacks.get(block) {
            None => block,
            Some(stack) => self.skip_by_halves(stack, &passed),
        }
    }

    #[cold]
    fn skip_by_halves(&self, stack: &[u32], passed: &dyn Fn(&Plane) -> bool) -> usize {
        let count = stack.partition_point(|&plane| passed(&self.planes[plane as usize]));
        stack[count.min(stack.len() - 1)] as usize
    }

    /// The highest span of a column that has its top in `tops`, and its plane.
    #[inline(always)]
    pub(super) fn highest_ending_in(
        &self,
        x: usize,
        tops: RangeInclusive<u16>,
    ) -> Option<(usize, Span)> {
        let (column, (low, high)) = (x % BLOCK, tops.into_inner());
        let is_below = |plane: &Plane| (1..low).contains(&plane.max[column]);
        let (mut next, mut found) = (Some(self.skip(self.lowest(x / BLOCK)?, is_below)), None);
        while let Some(at) = next.filter(|&at| (1..=high).contains(&self.planes[at].max[column])) {
            (next, found) = (self.above(at), Some(at));
        }
        Some((found?, self.planes[found?].span(column).filter(|span| span.max >= low)?))
    }

    pub(super) fn set_area(&mut self, x: usize, top: u16, area: u8) {
        if let Some((plane, span)) = self.highest_ending_in(x, top..=top) {
            self.planes[plane].set_span(x % BLOCK, Span { area, ..span });
        }
    }

    pub(super) fn column(&self, x: usize) -> impl Iterator<Item = Span> {
        let stack = core::iter::successors(self.lowest(x / BLOCK), |&plane| self.above(plane));
        stack.map_while(move |plane| self.planes[plane].span(x % BLOCK))
    }

    /// Puts `span` on top of its column, if it lies clear above it.
    #[inline]
    pub(super) fn stack(&mut self, x: usize, span: Span) -> bool {
        let block = x / BLOCK;
        let mut at = self.skip(block, |plane| (1..span.min).contains(&plane.max[x % BLOCK]));
        loop {
            match self.planes[at].max[x % BLOCK] {
                0 => break,
                top if top >= span.min => return false,
                _ => at = self.above(at).unwrap_or_else(|| self.push_plane(block, at)),
            }
        }
        self.planes[at].set_span(x % BLOCK, span);
        true
    }

    /// Gives the same `spans`, from the bottom up, to some empty columns of one block.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        columns: Range<u16>,
        spans: impl Iterator<Item = Span>,
    ) {
        let (block, mut below) = (usize::from(columns.start) / BLOCK, None);
        for Span { min, max, area } in spans {
            let at = match below {
                None => block,
                Some(below) => self.above(below).unwrap_or_else(|| self.push_plane(block, below)),
            };
            let heights = [Heights::splat(simd, min), Heights::splat(simd, max)];
            let new = Spans::new(simd, block, columns.clone(), heights, area);
            let plane = &mut self.planes[at];
            plane.store::<S, false>(new.replaced(new.absent(), plane.load(simd)));
            below = Some(at);
        }
    }

    pub(crate) fn add_one<const KEEPS_BURIED: bool>(
        &mut self,
        x: usize,
        span: Span,
        threshold: u16,
    ) {
        dispatch!(Level::baseline(), simd => {
            let heights = [Heights::splat(simd, span.min), Heights::splat(simd, span.max)];
            let spans = Spans::new(simd, x / BLOCK, x as u16..x as u16 + 1, heights, span.area);
            self.add::<_, KEEPS_BURIED>(simd, x / BLOCK, spans, threshold);
        });
    }

    /// Carries each new span up its column until it joins a span or finds an empty place. One that
    /// belongs below a span takes its place, and that span is carried on instead.
    #[inline(always)]
    pub(crate) fn add<S: Simd, const KEEPS_BURIED: bool>(
        &mut self,
        simd: S,
        block: usize,
        mut new: Spans<S>,
        threshold: u16,
    ) {
        let (mut at, mut carried) = (block, !new.absent());
        if self.is_tall() {
            at = self.first_plane_reaching(block, new.min.to_array(), new.max.to_array());
        }
        loop {
            let old = self.planes[at].load(simd);
            let (absent, reaches) = (old.absent(), new.min.simd_le(old.max));
            if !(carried & (absent | reaches)).any_true()
                && let Some(above) = self.above(at)
            {
                at = above;
                continue;
            }
            let joins = carried & (absent | (reaches & old.min.simd_le(new.max)));
            let mut result = old.replaced(joins, new.joined::<KEEPS_BURIED>(simd, old, threshold));
            carried ^= joins;
            let displaces = carried & reaches;
            (result, new) = (result.replaced(displaces, new), new.replaced(displaces, old));
            if let Some(above) = self.above(at) {
                let grown = joins
                    & Heights::load_array_ref(simd, &self.planes[above].min).simd_le(result.max);
                if grown.any_true() {
                    result = self.swallow::<S, KEEPS_BURIED>(simd, block, at, result, threshold);
                }
            }
            self.planes[at].store::<S, KEEPS_BURIED>(result);
            if !carried.any_true() {
                return;
            }
            at = self.above(at).unwrap_or_else(|| self.push_plane(block, at));
        }
    }

    /// The lowest plane of a tall stack that is not under all of the spans with these ends.
    #[cold]
    #[inline(never)]
    fn first_plane_reaching(
        &self,
        block: usize,
        bottoms: [u16; BLOCK],
        tops: [u16; BLOCK],
    ) -> usize {
        let is_under = |plane: &Plane, i: usize| (1..bottoms[i]).contains(&plane.max[i]);
        self.skip(block, |plane| (0..BLOCK).all(|i| tops[i] == 0 || is_under(plane, i)))
    }

    /// Joins `spans`, of plane `at`, with those above that they have grown into.
    #[inline(always)]
    fn swallow<S: Simd, const KEEPS_BURIED: bool>(
        &mut self,
        simd: S,
        block: usize,
        at: usize,
        mut spans: Spans<S>,
        threshold: u16,
    ) -> Spans<S> {
        while let Some(above) = self.above(at) {
            let upper = self.planes[above].load(simd);
            let touches = upper.min.simd_le(spans.max);
            if !touches.any_true() {
                break;
            }
            spans = spans.replaced(touches, spans.joined::<KEEPS_BURIED>(simd, upper, threshold));
            self.sink::<S, KEEPS_BURIED>(simd, block, at, touches);
        }
        spans
    }

    /// Takes the span above plane `below` out of some columns, and moves the rest down.
    #[inline(always)]
    fn sink<S: Simd, const KEEPS_BURIED: bool>(
        &mut self,
        simd: S,
        block: usize,
        mut below: usize,
        columns: Mask<S>,
    ) {
        while let Some(at) = self.above(below) {
            let upper = self.plane(self.above(at)).load(simd);
            let spans = self.planes[at].load(simd).replaced(columns, upper);
            self.planes[at].store::<S, KEEPS_BURIED>(spans);
            if self.above[at] == END && spans.absent().all_true() {
                self.above[below] = END;
                self.above[at] = core::mem::replace(&mut self.free, at as u32);
                self.stacks.get_mut(block).and_then(Vec::pop);
                return;
            }
            below = at;
        }
    }

    /// Puts an empty plane on `top`.
    #[inline(never)]
    fn push_plane(&mut self, block: usize, top: usize) -> usize {
        let mut new = self.free as usize;
        if self.free == END {
            new = self.planes.len();
            // Most rows need few more planes than blocks, so doubling would waste a third of them.
            self.planes.reserve_exact(if new == self.planes.capacity() { new / 2 + 1 } else { 0 });
            self.planes.push(Plane::EMPTY);
            self.above.push(END);
        }
        self.free = core::mem::replace(&mut self.above[new], END);
        self.above[top] = new as u32;
        match self.stacks.get_mut(block) {
            Some(stack) => stack.push(new as u32),
            None if self.planes.len() >= self.blocks + TALL => self.list_stacks_if_tall(block),
            None => {}
        }
        new
    }

    fn list_stacks_if_tall(&mut self, grown: usize) {
        let stack = |block| core::iter::successors(Some(block), |&plane| self.above(plane));
        if stack(grown).count() >= TALL {
            let list = |block| stack(block).map(|plane| plane as u32).collect();
            self.stacks = (0..self.blocks).map(list).collect();
        }
    }
}
