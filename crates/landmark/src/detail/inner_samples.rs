//! The ground's height on a grid inside one polygon, and how far a triangle is from it.

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::Vec3;

use super::cursor::Ground;
use crate::lattice::POS_X;
use crate::outline::edges;

/// The height of a sample that has no ground, or has been tried. It fails every comparison.
const UNUSED: f32 = f32::NAN;

/// One of the samples, and how far it is above or below the surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlier {
    pub(super) error: f32,
    row: usize,
    index: usize,
}

/// The samples of one row: the grid's column of the first, and where their heights are.
struct Row {
    first_column: usize,
    heights: Range<usize>,
}

/// Samples lie in the middle of every `stride`th cell on x and z, so a stride is a column or a row.
#[derive(Default)]
pub(super) struct InnerSamples {
    stride: usize,
    first_row: usize,
    rows: Vec<Row>,
    heights: Vec<f32>,
}

impl InnerSamples {
    /// Reads the ground inside `outline`, which is convex and in cells. Each row is walked from the
    /// outline's height on one side, and is kept if it arrives at the height on the other.
    pub(super) fn read(&mut self, ground: Ground, outline: &[Vec3], stride: usize) {
        self.stride = stride;
        self.rows.clear();
        self.heights.clear();
        let (near, far) = extent(outline.iter().map(|corner| corner.z));
        let rows = self.lines_between(near, far);
        self.first_row = rows.start;
        for row in rows {
            let (start, z) = (self.heights.len(), self.middle_of(row));
            let [left, right] = crossings(outline, z);
            let columns = self.lines_between(left.x, right.x);
            if !columns.is_empty() {
                let mut cursor = ground.cursor([left.x as i32, z as i32], (left.y + 0.5) as u16);
                let mut x = left.x as usize;
                for column in columns.clone() {
                    (x..column * stride).for_each(|_| cursor.step(POS_X));
                    x = column * stride;
                    self.heights.push(cursor.floor().map_or(UNUSED, f32::from));
                }
                (x + 1..(right.x + 0.5) as usize).for_each(|_| cursor.step(POS_X));
                if !cursor.is_at(right.y) {
                    self.heights.truncate(start);
                }
            }
            self.rows.push(Row { first_column: columns.start, heights: start..self.heights.len() });
        }
    }

    /// The lowest and the highest sample.
    pub(super) fn height_range(&self) -> (f32, f32) {
        extent(self.heights.iter().copied())
    }

    /// The sample under a triangle that is farthest from it.
    pub(super) fn farthest_from(&self, corners @ [a, b, c]: [Vec3; 3]) -> Outlier {
        let (mut worst, normal) = (Outlier::default(), (b - a).cross(c - a));
        if normal.y <= 0.0 {
            return worst;
        }
        let (rise_x, rise_z) = (-normal.x / normal.y, -normal.z / normal.y);
        let (near, far) = extent(corners.iter().map(|corner| corner.z));
        for line in self.lines_between(near, far) {
            let row = line.wrapping_sub(self.first_row);
            let Some(Row { first_column, heights }) = self.rows.get(row) else { continue };
            let z = self.middle_of(line);
            let [left, right] = crossings(&corners, z);
            let columns = self.lines_between(left.x, right.x);
            let first = columns.start.max(*first_column);
            let mut y = a.y + rise_x * (self.middle_of(first) - a.x) + rise_z * (z - a.z);
            let indices = heights.start + first - first_column..heights.end;
            for index in indices.take(columns.end.saturating_sub(first)) {
                let error = (self.heights[index] - y).abs();
                if error > worst.error {
                    worst = Outlier { error, row, index };
                }
                y += rise_x * self.stride as f32;
            }
        }
        worst
    }

    /// Where a sample is, in cells. It is not offered again.
    pub(super) fn take(&mut self, Outlier { row, index, .. }: Outlier) -> Vec3 {
        let Row { first_column, heights } = &self.rows[row];
        let x = self.middle_of(first_column + index - heights.start);
        let z = self.middle_of(self.first_row + row);
        Vec3::new(x, core::mem::replace(&mut self.heights[index], UNUSED), z)
    }

    #[inline]
    fn middle_of(&self, line: usize) -> f32 {
        (line * self.stride) as i32 as f32 + 0.5
    }

    /// The columns or rows whose samples lie after `from` and not after `to`.
    #[inline]
    fn lines_between(&self, from: f32, to: f32) -> Range<usize> {
        let first_after = |at: f32| ((at - 0.5) / self.stride as f32 + 1.0) as u32 as usize;
        first_after(from)..first_after(to)
    }
}

/// The lowest and the highest of some values; [`UNUSED`] ones do not count.
#[inline]
pub(super) fn extent(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| {
        (if value < low { value } else { low }, if value > high { value } else { high })
    })
}

/// Where the line at `z` enters a convex outline and where it leaves it, going towards higher x.
#[inline]
fn crossings(outline: &[Vec3], z: f32) -> [Vec3; 2] {
    let mut ends = [Vec3::MAX, Vec3::MIN];
    for (from, to) in edges(outline).filter(|(from, to)| (from.z < z) != (to.z < z)) {
        ends[usize::from(from.z > to.z)] = from + (to - from) * ((z - from.z) / (to.z - from.z));
    }
    ends
}
