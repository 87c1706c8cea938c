//! One tile's solid spans, compressed with LZ4.
//!
//! Uncompressed, each column is a count of spans and then their bottoms, tops and areas, in 16, 16,
//! 16 and 8 bits. Columns run along x, row by row.

use alloc::sync::Arc;
use alloc::vec::Vec;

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
pub(super) struct Columns(Vec<u8>);

impl Columns {
    /// No column has more than 65,535 spans.
    pub(super) fn push(&mut self, spans: impl IntoIterator<Item = Span>) {
        let (at, mut count) = (self.0.len(), 0u16);
        self.0.extend([0; 2]);
        for Span { min, max, area } in spans {
            let ([a, b], [c, d]) = (min.to_le_bytes(), max.to_le_bytes());
            self.0.extend([a, b, c, d, area]);
            count += 1;
        }
        self.0[at..at + 2].copy_from_slice(&count.to_le_bytes());
    }

    pub(super) fn into_tile(self, shape: Shape) -> VoxelTile {
        VoxelTile { shape, len: self.0.len(), packed: lz4_flex::block::compress(&self.0).into() }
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
        let damaged = || DynamicError::bad_spans(self.tile(), "they do not decompress");
        let bytes = lz4_flex::block::decompress(&self.packed, self.len).map_err(|_| damaged())?;
        let mut rest = &bytes[..];
        for z in 0..self.shape.size[1] {
            for x in 0..self.shape.size[0] {
                let (&count, spans) = rest.split_first_chunk().ok_or_else(damaged)?;
                let len = 5 * usize::from(u16::from_le_bytes(count));
                let (spans, after) = spans.split_at_checked(len).ok_or_else(damaged)?;
                visit([x, z], spans.as_chunks().0)?;
                rest = after;
            }
        }
        Ok(())
    }

    /// Adds its spans to a heightfield of the same tile.
    pub(crate) fn add_to(&self, field: &mut Heightfield) -> Result<()> {
        if field.bounds().0.y != self.bounds().0.y {
            return self.add_shifted_to(field);
        }
        self.for_each_column(|[x, z], spans| {
            Ok(spans
                .iter()
                .try_for_each(|bytes| field.add_span(x as i32, z as i32, span(bytes), 0))?)
        })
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

#[inline]
pub(super) fn span(&[a, b, c, d, area]: &[u8; 5]) -> Span {
    Span { min: u16::from_le_bytes([a, b]), max: u16::from_le_bytes([c, d]), area }
}
