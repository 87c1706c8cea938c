//! One row of a heightfield, and how new spans join its columns.
//!
//! A row is cut into blocks of sixteen columns. A block is a stack of planes: the lowest span of
//! each column, then the second, and so on. So a strip of a triangle joins all its columns at once,
//! and the filters work on sixteen columns without a branch. Rows own their memory, which lets
//! threads fill them apart.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::plane::{BLOCK, Heights, Mask, Plane, Spans};
use crate::Span;

/// The end of a stack. Plane 0 is a lowest one, which is above nothing.
const END: u32 = 0;

/// Has no planes until something is added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// The lowest plane of each block, and then the others in any order.
    pub(super) planes: Vec<Plane>,
    above: Vec<u32>,
    /// The stack of planes that joining has emptied.
    free: u32,
}

impl Row {
    /// Empties the row. Its memory is asked for here, and not by the thread that fills it, since
    /// allocators keep what is freed with the thread that asked, where later stages cannot use it.
    pub(super) fn clear(&mut self, width: usize) {
        self.planes.clear();
        self.planes.reserve_exact(width.div_ceil(BLOCK));
        self.above.clear();
        self.free = END;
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

    pub(super) fn column(&self, x: usize) -> impl Iterator<Item = Span> {
        let stack = core::iter::successors(self.lowest(x / BLOCK), |&plane| self.above(plane));
        stack.map_while(move |plane| self.planes[plane].span(x % BLOCK))
    }

    /// Puts `span` on top of its column, if it lies clear above it. Stored columns come that way.
    #[inline]
    pub(super) fn stack(&mut self, x: usize, span: Span) -> bool {
        let mut at = x / BLOCK;
        loop {
            match self.planes[at].max[x % BLOCK] {
                0 => break,
                top if top >= span.min => return false,
                _ => at = self.above(at).unwrap_or_else(|| self.push_plane(at)),
            }
        }
        self.planes[at].set_span(x % BLOCK, span);
        true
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
            if displaces.any_true() {
                (result, new) = (result.replaced(displaces, new), new.replaced(displaces, old));
            }
            if let Some(above) = self.above(at) {
                let grown = joins
                    & Heights::load_array_ref(simd, &self.planes[above].min).simd_le(result.max);
                if grown.any_true() {
                    result = self.swallow::<S, KEEPS_BURIED>(simd, at, result, threshold);
                }
            }
            self.planes[at].store::<S, KEEPS_BURIED>(result);
            if !carried.any_true() {
                return;
            }
            at = self.above(at).unwrap_or_else(|| self.push_plane(at));
        }
    }

    /// Joins `spans`, of plane `at`, with those above that they have grown into.
    #[inline(always)]
    fn swallow<S: Simd, const KEEPS_BURIED: bool>(
        &mut self,
        simd: S,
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
            self.sink::<S, KEEPS_BURIED>(simd, at, touches);
        }
        spans
    }

    /// Takes the span above plane `below` out of some columns, and moves the rest down.
    #[inline(always)]
    fn sink<S: Simd, const KEEPS_BURIED: bool>(
        &mut self,
        simd: S,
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
                return;
            }
            below = at;
        }
    }

    /// Puts an empty plane on `top`.
    #[inline(never)]
    fn push_plane(&mut self, top: usize) -> usize {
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
        new
    }
}
