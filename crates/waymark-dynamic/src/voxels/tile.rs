//! One tile's solid spans, compressed with LZ4.
//!
//! Uncompressed, they are runs of equal columns, along x and row by row. Each run is its number of
//! columns, their count of spans, and then the spans' bottoms, tops and areas, in 8, 16, 16, 16 and 8
//! bits.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::{from_fn, repeat_n};

use landmark::{Heightfield, Span};
use landmark_common::math::round;

use crate::{DynamicError, Result, Vec3};

/// The static voxels of one tile and its border. Clones share their data.
#[derive(Debug, Clone, PartialEq)]
pub struct VoxelTile {
    pub(super) shape: Shape,
    len: usize,
    packed: Arc<[u8]>,
}

/// Where a tile's columns lie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub(super) tile: [i32; 2],
    /// Cells on x and z, with the border.
    pub(super) size: [usize; 2],
    pub(super) border: i32,
    pub(super) bounds: (Vec3, Vec3),
    pub(super) cs: f32,
    pub(super) ch: f32,
}

/// Columns on their way into a tile.
#[derive(Default)]
pub(super) struct Columns {
    bytes: Vec<u8>,
    /// Where the last run starts.
    last_run: usize,
}

impl Columns {
    /// No column has more than 65,535 spans.
    pub(super) fn push(&mut self, spans: impl IntoIterator<Item = Span>) {
        let (at, mut count) = (self.bytes.len(), 0u16);
        self.bytes.extend([1, 0, 0]);
        for Span { min, max, area } in spans {
            let ([a, b], [c, d]) = (min.to_le_bytes(), max.to_le_bytes());
            self.bytes.extend([a, b, c, d, area]);
            count += 1;
        }
        let (earlier, new) = self.bytes.split_at_mut(at);
        new[1..3].copy_from_slice(&count.to_le_bytes());
        match &mut earlier[self.last_run..] {
            [columns, column @ ..] if *columns < u8::MAX && *column == new[1..] => {
                *columns += 1;
                self.bytes.truncate(at);
            }
            _ => self.last_run = at,
        }
    }

    pub(super) fn into_tile(self, shape: Shape) -> VoxelTile {
        let packed = lz4_flex::block::compress(&self.bytes).into();
        VoxelTile { shape, len: self.bytes.len(), packed }
    }
}

impl VoxelTile {
    pub(crate) fn of(tile: [i32; 2], border: i32, field: &Heightfield) -> Self {
        let (mut columns, size) = (Columns::default(), [field.width(), field.height()]);
        (0..size[1]).for_each(|z| (0..size[0]).for_each(|x| columns.push(field.column(x, z))));
        let (cs, ch) = (field.lattice().cs(), field.lattice().ch());
        columns.into_tile(Shape { tile, size, border, bounds: field.bounds(), cs, ch })
    }

    /// Its place in the grid, on x and z.
    pub fn tile(&self) -> [i32; 2] {
        self.shape.tile
    }

    /// Its cells on x and z, border included.
    pub fn size(&self) -> [usize; 2] {
        self.shape.size
    }

    /// The box that its cells cover.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.shape.bounds
    }

    /// The memory that its spans take.
    pub fn byte_len(&self) -> usize {
        self.packed.len()
    }

    /// Visits each column's x and z and its spans, row by row.
    pub(super) fn for_each_column(
        &self,
        mut visit: impl FnMut([usize; 2], &[[u8; 5]]) -> Result<()>,
    ) -> Result<()> {
        let [width, depth] = self.shape.size;
        let cells = (0..depth).flat_map(|z| (0..width).map(move |x| [x, z]));
        let bytes = self.unpack()?;
        let columns = runs_in(&bytes).flat_map(|(columns, spans)| repeat_n(spans, columns));
        cells.zip(columns).try_for_each(|(cell, spans)| visit(cell, spans))
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        lz4_flex::block::decompress(&self.packed, self.len)
            .map_err(|_| DynamicError::bad_spans(self.tile(), "they do not decompress"))
    }

    /// Puts its spans into an empty heightfield of the same tile.
    pub(crate) fn add_to(&self, field: &mut Heightfield) -> Result<()> {
        if field.bounds().0.y != self.bounds().0.y {
            return self.add_shifted_to(field);
        }
        let bytes = self.unpack()?;
        Ok(field
            .set_runs(runs_in(&bytes).map(|(columns, spans)| (columns, spans.iter().map(span))))?)
    }

    /// Adds its spans to a heightfield that starts elsewhere, as far as the two overlap.
    pub(super) fn add_shifted_to(&self, field: &mut Heightfield) -> Result<()> {
        let Shape { tile, bounds: (corner, _), cs, ch, .. } = self.shape;
        let shift = ((corner - field.bounds().0) / Vec3::new(cs, ch, cs)).map(round);
        let [dx, dy, dz] = shift.to_array().map(|cells| i64::from(cells as i32));
        let raised = |height: u16| {
            let out_of_range =
                |_| DynamicError::bad_spans(tile, "a span lies outside the world's height");
            u16::try_from(i64::from(height) + dy).map_err(out_of_range)
        };
        self.for_each_column(|[x, z], spans| {
            let (x, z) = (x as i64 + dx, z as i64 + dz);
            if (0..field.width() as i64).contains(&x) && (0..field.height() as i64).contains(&z) {
                for Span { min, max, area } in spans.iter().map(span) {
                    field.add_span(
                        x as i32,
                        z as i32,
                        Span { min: raised(min)?, max: raised(max)?, area },
                        0,
                    )?;
                }
            }
            Ok(())
        })
    }
}

/// The number of columns and the spans of each run that [`Columns`] wrote.
#[inline]
fn runs_in(mut bytes: &[u8]) -> impl Iterator<Item = (usize, &[[u8; 5]])> {
    from_fn(move || {
        let (&[columns, count @ ..], rest) = bytes.split_first_chunk::<3>()?;
        let (spans, rest) = rest.split_at_checked(5 * usize::from(u16::from_le_bytes(count)))?;
        bytes = rest;
        Some((columns.into(), spans.as_chunks().0))
    })
}

#[inline]
pub(super) fn span(&[a, b, c, d, area]: &[u8; 5]) -> Span {
    Span { min: u16::from_le_bytes([a, b]), max: u16::from_le_bytes([c, d]), area }
}
