//! One span from each of sixteen columns, to work on at once.

use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16, u32x16};

use crate::Span;

/// The columns in a block.
pub(crate) const BLOCK: usize = 16;

/// The ceiling above a column's highest span.
pub(crate) const SKY: u16 = u16::MAX;

pub(crate) type Heights<S> = u16x16<S>;
pub(crate) type Mask<S> = mask16x16<S>;

/// For whole numbers that a span can have.
#[inline(always)]
pub(crate) fn narrow_heights<S: Simd>(heights: u32x16<S>) -> Heights<S> {
    let (first, second) = heights.split();
    first.relaxed_narrow(second)
}

/// The first, second or later span of each column in a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub(crate) min: [u16; BLOCK],
    /// 0 where the column has no span.
    pub(crate) max: [u16; BLOCK],
    /// The top of the highest walkable fragment in the span, buried or not.
    ground: [u16; BLOCK],
    /// That fragment's area in the high byte, and the span's own in the low byte.
    areas: [u16; BLOCK],
}

impl Plane {
    /// Joining anything with an empty span gives that thing back.
    pub(crate) const EMPTY: Self =
        Self { min: [SKY; BLOCK], max: [0; BLOCK], ground: [0; BLOCK], areas: [0; BLOCK] };

    #[inline(always)]
    pub(crate) fn area(&self, column: usize) -> u8 {
        self.areas[column] as u8
    }

    pub(super) fn span(&self, column: usize) -> Option<Span> {
        (self.max[column] != 0).then(|| Span {
            min: self.min[column],
            max: self.max[column],
            area: self.area(column),
        })
    }

    #[inline]
    pub(super) fn set_span(&mut self, column: usize, Span { min, max, area }: Span) {
        (self.min[column], self.max[column]) = (min, max);
        self.ground[column] = if area == 0 { 0 } else { max };
        self.areas[column] = u16::from_le_bytes([area; 2]);
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Spans<S> {
        Spans {
            min: Heights::load_array_ref(simd, &self.min),
            max: Heights::load_array_ref(simd, &self.max),
            ground: Heights::load_array_ref(simd, &self.ground),
            areas: Heights::load_array_ref(simd, &self.areas),
        }
    }

    /// `compat` never reads `ground`, so it need not be written.
    #[inline(always)]
    pub(super) fn store<S: Simd, const KEEPS_BURIED: bool>(&mut self, spans: Spans<S>) {
        (self.min, self.max, self.areas) =
            (spans.min.to_array(), spans.max.to_array(), spans.areas.to_array());
        if !KEEPS_BURIED {
            self.ground = spans.ground.to_array();
        }
    }

    /// A filter's verdict replaces what the fragments said.
    #[inline(always)]
    pub(super) fn set_areas<S: Simd>(&mut self, simd: S, changed: Mask<S>, areas: Heights<S>) {
        let old = self.load(simd);
        self.store::<S, false>(
            old.replaced(changed, Spans::with_areas(simd, old.min, old.max, areas)),
        );
    }
}

/// A [`Plane`] in registers.
#[derive(Clone, Copy)]
pub(crate) struct Spans<S: Simd> {
    pub(crate) min: Heights<S>,
    pub(crate) max: Heights<S>,
    ground: Heights<S>,
    areas: Heights<S>,
}

impl<S: Simd> Spans<S> {
    /// New spans in those columns of `block` that lie in `columns` and have a top.
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        block: usize,
        columns: Range<u16>,
        [min, max]: [Heights<S>; 2],
        area: u8,
    ) -> Self {
        let column = Heights::from_fn(simd, |column| column as u16)
            + ((block * BLOCK) as u16).wrapping_sub(columns.start);
        let max =
            column.simd_le(columns.end - 1 - columns.start).select(max, Heights::splat(simd, 0));
        Self::with_areas(simd, min, max, Heights::splat(simd, area.into()))
    }

    #[inline(always)]
    fn with_areas(simd: S, min: Heights<S>, max: Heights<S>, areas: Heights<S>) -> Self {
        Self {
            min,
            max,
            ground: areas.simd_eq(0).select(Heights::splat(simd, 0), max),
            areas: areas | areas << 8,
        }
    }

    #[inline(always)]
    pub(crate) fn areas(self) -> Heights<S> {
        self.areas & 0xff
    }

    #[inline(always)]
    pub(crate) fn absent(self) -> Mask<S> {
        self.max.simd_eq(0)
    }

    #[inline(always)]
    pub(crate) fn walkable(self) -> Mask<S> {
        self.areas().simd_ne(0)
    }

    /// These spans, with those of `other` in the columns of `mask`.
    #[inline(always)]
    pub(super) fn replaced(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            min: mask.select(other.min, self.min),
            max: mask.select(other.max, self.max),
            ground: mask.select(other.ground, self.ground),
            areas: mask.select(other.areas, self.areas),
        }
    }

    /// These newer spans joined with `old`.
    #[inline(always)]
    pub(super) fn joined<const KEEPS_BURIED: bool>(
        self,
        simd: S,
        old: Self,
        threshold: u16,
    ) -> Self {
        let (min, max, none) =
            (self.min.min(old.min), self.max.max(old.max), Heights::splat(simd, 0));
        if KEEPS_BURIED {
            let areas = self.areas.max((max - old.max).simd_le(threshold).select(old.areas, none));
            return Self { min, max, areas, ..self };
        }
        // The highest walkable fragment decides, and a maximum is the same in any order.
        let ground = self.ground.max(old.ground);
        let own = self.ground.simd_eq(ground).select(self.areas, none);
        let area = own.max(old.ground.simd_eq(ground).select(old.areas, none)) >> 8;
        Self {
            min,
            max,
            ground,
            areas: area << 8 | (max - ground).simd_le(threshold).select(area, none),
        }
    }
}
