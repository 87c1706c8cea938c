//! The heightfield: for each cell of a grid, the solid spans that stand in it.

mod band;
mod filter;
mod ledges;
mod plane;
mod row;
mod runs;
mod steep_faces;
mod windings;

use alloc::vec::Vec;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::{BuildError, ConfigError, Lattice, RecastConfig, RecastContext, WALKABLE_AREA};
pub(crate) use band::Band;
pub use filter::{filter_low_hanging_walkable_obstacles, filter_walkable_low_height_spans};
pub use ledges::filter_ledge_spans;
pub(crate) use plane::{BLOCK, Heights, Plane, SKY, Spans, narrow_heights};
pub(crate) use row::Row;
pub use steep_faces::filter_low_steep_faces;
pub(crate) use steep_faces::widest_steep_face;
pub(crate) use windings::{Crossing, Windings};

/// A solid stretch of one column, in cell heights above the grid's floor.
#[doc(alias = "rcSpan")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its bottom.
    pub min: u16,
    /// Its top.
    pub max: u16,
    /// The area of its top; [`NULL_AREA`](crate::NULL_AREA) if that is not walkable.
    pub area: u8,
}

/// The solid parts of a level, as spans on a grid.
#[doc(alias = "rcHeightfield")]
#[derive(Clone, Debug)]
pub struct Heightfield {
    pub(crate) frame: Frame,
    pub(crate) rows: Vec<Row>,
}

impl Heightfield {
    /// An empty heightfield with the bounds, cells and mode of `config`. Its cells start exactly at
    /// the lowest corner, so a floor there gets a top that is one cell higher.
    ///
    /// # Errors
    /// `config` is not valid, has no bounds, or describes a grid above its limits.
    #[doc(alias = "rcCreateHeightfield")]
    pub fn new(config: &RecastConfig) -> Result<Self, BuildError> {
        config.validate()?;
        if !config.has_bounds() {
            return Err(ConfigError::MissingBounds.into());
        }
        let frame = Frame::at_bounds(config)?;
        config.limits.check_heightfield(frame.width as u32, frame.height as u32)?;
        Ok(Self::reusing(frame, Vec::new()))
    }

    pub(crate) fn reusing(frame: Frame, mut rows: Vec<Row>) -> Self {
        rows.resize_with(frame.height, Row::default);
        rows.iter_mut().for_each(|row| row.clear(frame.width));
        // Allocators keep what is freed with the thread that asked for it, where later stages cannot
        // use it. So the rows of a large grid get their memory here, and not from those that fill them.
        if !frame.reuses_memory() {
            rows.iter_mut().for_each(|row| row.reserve(frame.width.div_ceil(BLOCK)));
        }
        Self { frame, rows }
    }

    /// Cells on x.
    pub fn width(&self) -> usize {
        self.frame.width
    }

    /// Cells on z.
    pub fn height(&self) -> usize {
        self.frame.height
    }

    /// The box that the grid covers.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.frame.bmin, self.frame.bmax)
    }

    /// Where the cells lie in the world.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    /// The spans of one cell from the bottom up; none outside the grid.
    pub fn column(&self, x: usize, z: usize) -> impl Iterator<Item = Span> + '_ {
        let row = self.rows.get(z).filter(|_| x < self.frame.width);
        row.into_iter().flat_map(move |row| row.column(x))
    }

    /// Adds `span` to one cell, joining it with the spans that it touches.
    ///
    /// The joined span is walkable if a walkable top lies within `merge_threshold` of its top.
    ///
    /// # Errors
    /// The cell is outside the grid, the span has no height, or its area is above 63.
    #[doc(alias = "rcAddSpan")]
    #[inline]
    pub fn add_span(
        &mut self,
        x: i32,
        z: i32,
        span: Span,
        merge_threshold: i32,
    ) -> Result<(), BuildError> {
        let Frame { width, quirks, .. } = self.frame;
        let row = self.rows.get_mut(z as usize).filter(|_| (x as usize) < width);
        let row = row.ok_or(BuildError::SpanOutOfBounds { x, y: z })?;
        check_span(span)?;
        row.open(width);
        if !row.stack(x as usize, span) {
            let add = if quirks.keeps_buried_areas() {
                Row::add_one::<true>
            } else {
                Row::add_one::<false>
            };
            add(row, x as usize, span, cells(merge_threshold));
        }
        Ok(())
    }

    /// Gives another area to the span of a cell whose top is `top`, if there is one.
    ///
    /// # Errors
    /// `area` is above 63.
    pub fn set_area(&mut self, x: usize, z: usize, top: u16, area: u8) -> Result<(), BuildError> {
        check_area(area)?;
        if let Some(row) = self.rows.get_mut(z).filter(|_| x < self.frame.width) {
            row.set_area(x, top, area);
        }
        Ok(())
    }

    /// Its rows, cut into [`bands`](Self::bands).
    pub(crate) fn row_bands(&self, ctx: &RecastContext) -> core::slice::Chunks<'_, Row> {
        self.rows.chunks(self.height().div_ceil(self.bands(ctx)).max(1))
    }

    /// How many bands of rows to share between threads.
    pub(crate) fn bands(&self, ctx: &RecastContext) -> usize {
        ctx.parts(self.frame.cell_count(), 8192)
    }
}

#[inline]
fn check_span(Span { min, max, area }: Span) -> Result<(), BuildError> {
    if min >= max || max == SKY {
        return Err(BuildError::InvalidSpanHeight { min, max });
    }
    check_area(area).map(drop)
}

#[inline]
pub(crate) fn check_area(area: u8) -> Result<u8, BuildError> {
    if area > WALKABLE_AREA { Err(BuildError::InvalidArea { area }) } else { Ok(area) }
}

/// A count of cell heights from the caller, in the range of a span's.
pub(crate) fn cells(count: i32) -> u16 {
    count.clamp(0, u16::MAX.into()) as u16
}
