//! The ground's height on a grid inside one polygon, and how far a triangle is from it.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use landmark_common::Vec3;

use super::cursor::Ground;
use crate::buffer::refill;
use crate::lattice::POS_X;
use crate::outline::{after, before, edges};

/// The height of a sample that has no ground, or has been tried. It fails every comparison.
const UNUSED: f32 = f32::NAN;

/// One of the samples, and how far it is above or below the surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlier {
    pub(super) error: f32,
    index: usize,
}

/// The samples of one row: the grid's column of the first, and where their heights are.
struct Row {
    first_column: usize,
    heights: Range<usize>,
}

/// Where a row enters the polygon and where it leaves it, going towards higher x.
#[derive(Clone, Copy)]
struct Chord {
    left: Vec3,
    right: Vec3,
}

/// Samples lie in the middle of every `stride`th cell on x and z, so a stride is a column or a row.
#[derive(Default)]
pub(super) struct InnerSamples {
    stride: usize,
    first_row: usize,
    chords: Vec<Chord>,
    rows: Vec<Row>,
    heights: Vec<f32>,
}

impl InnerSamples {
    /// Reads the ground inside `outline`, which is convex and in cells. Each row is walked from the
    /// outline's height on one side, and is kept if it arrives at the height on the other.
    pub(super) fn read(&mut self, ground: Ground, outline: &[Vec3], stride: usize) {
        self.stride = stride;
        self.find_chords(outline);
        self.rows.clear();
        self.heights.clear();
        for (row, &Chord { left, right }) in (self.first_row..).zip(&self.chords) {
            let (start, z) = (self.heights.len(), self.middle_of(row));
            let columns = self.lines_between(left.x, right.x);
            if !columns.is_empty() {
                let mut cursor = ground.cursor([left.x as i32, z as i32], (left.y + 0.5) as u16);
                let to_first = (columns.start * stride).saturating_sub(left.x as usize);
                self.heights.resize(start + columns.len(), UNUSED);
                cursor.read_row(to_first, stride, &mut self.heights[start..], UNUSED);
                let last_cell = (columns.end - 1) * stride;
                (last_cell + 1..(right.x + 0.5) as usize).for_each(|_| cursor.step(POS_X));
                if !cursor.is_at(right.y) {
                    self.heights.truncate(start);
                }
            }
            self.rows.push(Row { first_column: columns.start, heights: start..self.heights.len() });
        }
    }

    fn find_chords(&mut self, outline: &[Vec3]) {
        let depth = Extent::of(outline.iter().map(|corner| corner.z));
        let rows = self.lines_between(depth.low, depth.high);
        self.first_row = rows.start;
        refill(&mut self.chords, rows.len(), Chord { left: Vec3::MAX, right: Vec3::MIN });
        for (from, to) in edges(outline) {
            for row in self.lines_between(from.z.min(to.z), from.z.max(to.z)) {
                let point = crossing(from, to, self.middle_of(row));
                let chord = &mut self.chords[row - rows.start];
                *if from.z > to.z { &mut chord.right } else { &mut chord.left } = point;
            }
        }
    }

    /// The lowest and the highest sample.
    pub(super) fn height_range(&self) -> Extent {
        // Four at a time, so that a comparison need not wait for the one before.
        let (groups, rest) = self.heights.as_chunks::<4>();
        let mut extents = [Extent::of(rest.iter().copied()); 4];
        for group in groups {
            extents = [0, 1, 2, 3].map(|lane| extents[lane].with(group[lane]));
        }
        extents.into_iter().fold(Extent::EMPTY, Extent::union)
    }

    /// The sample under a triangle that is farthest from it.
    pub(super) fn farthest_from(&self, corners @ [a, b, c]: [Vec3; 3]) -> Outlier {
        let (mut worst, normal) = (Outlier::default(), (b - a).cross(c - a));
        if normal.y <= 0.0 {
            return worst;
        }
        let (rise_x, rise_z) = (-normal.x / normal.y, -normal.z / normal.y);
        let (sides, rise_per_column) = (TriangleSides::of(corners), rise_x * self.stride as f32);
        for line in self.lines_between(sides.near.z, sides.far.z) {
            let row = self.rows.get(line.wrapping_sub(self.first_row));
            let Some(Row { first_column, heights }) = row else { continue };
            let z = self.middle_of(line);
            let chord = sides.chord(z);
            let columns = self.lines_between(chord.left.x, chord.right.x);
            let first = columns.start.max(*first_column);
            let mut y = a.y + rise_x * (self.middle_of(first) - a.x) + rise_z * (z - a.z);
            let indices = heights.start + first - first_column..heights.end;
            for index in indices.take(columns.end.saturating_sub(first)) {
                let error = (self.heights[index] - y).abs();
                worst.index = select_unpredictable(error > worst.error, index, worst.index);
                worst.error = if error > worst.error { error } else { worst.error };
                y += rise_per_column;
            }
        }
        worst
    }

    /// Where a sample is, in cells. It is not offered again.
    pub(super) fn take(&mut self, Outlier { index, .. }: Outlier) -> Vec3 {
        let row = self.rows.partition_point(|row| row.heights.end <= index);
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
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) low: f32,
    pub(super) high: f32,
}

impl Extent {
    const EMPTY: Self = Self { low: f32::MAX, high: f32::MIN };

    #[inline]
    pub(super) fn of(values: impl Iterator<Item = f32>) -> Self {
        values.fold(Self::EMPTY, Self::with)
    }

    #[inline]
    fn with(self, value: f32) -> Self {
        self.union(Self { low: value, high: value })
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: if other.low < self.low { other.low } else { self.low },
            high: if other.high > self.high { other.high } else { self.high },
        }
    }
}

/// A triangle that faces up, from its lowest z to its highest. One side has a bend, and the other none.
struct TriangleSides {
    near: Vec3,
    bend: Vec3,
    far: Vec3,
    bends_on_left: bool,
}

impl TriangleSides {
    #[inline]
    fn of(corners: [Vec3; 3]) -> Self {
        let lower = |a: usize, b: usize| if corners[b].z < corners[a].z { b } else { a };
        let first = lower(lower(0, 1), 2);
        let [near, next, last] = [first, after(first, 3), before(first, 3)].map(|at| corners[at]);
        let bends_on_left = next.z < last.z;
        let (bend, far) = if bends_on_left { (next, last) } else { (last, next) };
        Self { near, bend, far, bends_on_left }
    }

    /// Edges run as the triangle winds, so that a crossing is rounded as the polygon's own is.
    #[inline(always)]
    fn chord(&self, z: f32) -> Chord {
        let &Self { near, bend, far, bends_on_left } = self;
        let (from, to) = if z <= bend.z { (near, bend) } else { (bend, far) };
        if bends_on_left {
            Chord { left: crossing(from, to, z), right: crossing(far, near, z) }
        } else {
            Chord { left: crossing(near, far, z), right: crossing(to, from, z) }
        }
    }
}

/// The point of an edge at `z`.
#[inline(always)]
fn crossing(from: Vec3, to: Vec3, z: f32) -> Vec3 {
    from + (to - from) * ((z - from.z) / (to.z - from.z))
}
