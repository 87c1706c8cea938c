//! Runs of equal columns in, a whole heightfield out. Floors and walls make such runs long, and a
//! span goes into sixteen columns as fast as into one.

use fearless_simd::{Simd, dispatch};

use super::{BLOCK, check_span};
use crate::simd::simd_level;
use crate::{BuildError, Heightfield, Span};

impl Heightfield {
    /// Replaces all spans. Each run is a number of cells and the spans that each of them has, from
    /// the bottom up. Cells are counted along x and then row by row, and those left over are empty.
    ///
    /// ```
    /// # use landmark::{Heightfield, RecastConfig, Span, Vec3};
    /// let config = RecastConfig::default().with_bounds(Vec3::ZERO, Vec3::ONE);
    /// let (mut field, floor) = (Heightfield::new(&config)?, Span { min: 0, max: 1, area: 63 });
    /// field.set_runs([(field.width() + 1, [floor])])?;
    /// assert!(field.column(0, 1).eq([floor]) && field.column(1, 1).eq([]));
    /// # Ok::<(), landmark::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`add_span`](Self::add_span), or a span is not clear above the one before it. The
    /// field then has the cells up to that place.
    pub fn set_runs(
        &mut self,
        runs: impl IntoIterator<Item = (usize, impl IntoIterator<Item = Span> + Clone)>,
    ) -> Result<(), BuildError> {
        self.rows.iter_mut().for_each(|row| row.clear(self.frame.width));
        dispatch!(simd_level(), simd => self.fill_runs(simd, runs))
    }

    #[inline(always)]
    fn fill_runs<S: Simd>(
        &mut self,
        simd: S,
        runs: impl IntoIterator<Item = (usize, impl IntoIterator<Item = Span> + Clone)>,
    ) -> Result<(), BuildError> {
        let width = self.frame.width;
        let (mut x, mut z, mut planes_before) = (0, 0, width.div_ceil(BLOCK));
        for (mut cells, spans) in runs {
            check_column(spans.clone())?;
            while cells > 0 {
                let Some(row) = self.rows.get_mut(z) else {
                    return Err(BuildError::SpanOutOfBounds { x: 0, y: z as i32 });
                };
                if x == 0 {
                    // A row is much like the one before it, so it seldom has to grow.
                    row.reserve(planes_before + 2);
                    row.open(width);
                }
                let count = cells.min(width - x).min(BLOCK - x % BLOCK);
                row.fill(simd, x as u16..(x + count) as u16, spans.clone().into_iter());
                (x, cells) = (x + count, cells - count);
                if x == width {
                    (x, z, planes_before) = (0, z + 1, row.planes.len());
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn check_column(spans: impl IntoIterator<Item = Span>) -> Result<(), BuildError> {
    let mut lowest_free = 0;
    for span @ Span { min, max, .. } in spans {
        check_span(span)?;
        if min < lowest_free {
            return Err(BuildError::SpanOutOfOrder { min, max });
        }
        lowest_free = max + 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use recast_test_levels::Random;

    use super::*;
    use crate::{RecastConfig, Vec3};

    fn empty_field() -> Heightfield {
        let corner = Vec3::new(11.0, 9.0, 3.0);
        Heightfield::new(&RecastConfig::default().with_bounds(Vec3::ZERO, corner)).unwrap()
    }

    #[test]
    fn runs_replace_what_was_there_with_their_columns() {
        let (mut field, mut random) = (empty_field(), Random::new(1));
        let (width, height) = (field.width(), field.height());
        for most_spans in [3.0, 40.0, 3.0] {
            let mut below = |limit: f32| random.range(0.0, limit) as u16;
            let (mut runs, mut columns) = (Vec::new(), Vec::new());
            while columns.len() + 50 < width * height {
                let (cells, count) = (usize::from(below(50.0)), below(most_spans));
                let span = |at| Span { min: 9 * at, max: 9 * at + 1 + below(7.0), area: at as u8 };
                let spans: Vec<Span> = (0..count).map(span).collect();
                columns.resize(columns.len() + cells, spans.clone());
                runs.push((cells, spans));
            }
            columns.resize(width * height, Vec::new());
            field.set_runs(runs).unwrap();
            for (cell, spans) in columns.into_iter().enumerate() {
                assert!(field.column(cell % width, cell / width).eq(spans));
            }
        }
    }

    #[test]
    fn bad_runs_are_refused() {
        let (mut field, span) = (empty_field(), |min, max, area| Span { min, max, area });
        assert!(field.set_runs([(usize::MAX, [span(0, 1, 1)])]).is_err());
        assert!(field.set_runs([(1, [span(0, 2, 1), span(2, 3, 1)])]).is_err());
        for bad in [span(1, 1, 1), span(0, u16::MAX, 1), span(0, 1, 64)] {
            assert!(field.set_runs([(1, [bad])]).is_err());
        }
    }
}
