//! Faces in, lists out of those in each square of the grid. A list is searched sixteen entries at a time.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x8, mask32x16, u16x16, u32x16};
use glam::{DVec2, DVec3, IVec2};

use crate::buffer::{refill, resize};
use crate::exact::convex::{bounds, greater, lesser};
use crate::exact::face::{Face, Kind};
use crate::exact::interval::Interval;
use crate::exact::space::nearest_whole;
use crate::lanes::{Floats, LANES, Points, lanes_in};
use crate::simd::Extremum;
use crate::simd::{compresses_quickly, simd_level};

/// The side of a bin, in cells.
const BIN: i32 = 8;

/// The entries that are tested at once.
pub(super) const GROUP: usize = 16;

/// In a list with more entries than this to go, it pays to look at the heights of a group first.
const LONG_LIST: u32 = 96;

/// Each bin has a list for walkable faces, for steep ones, for markup and for walls.
const LISTS: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::exact) enum Class {
    Walkable,
    Steep,
    FacingUp,
    /// Steep faces, barriers and volumes.
    Hindrance,
    /// Those, and the walls that reach up to this height.
    Unwalkable {
        lowest_wall: f32,
    },
}

impl Class {
    #[inline(always)]
    fn lists(self) -> Range<usize> {
        match self {
            Self::Walkable => 0..1,
            Self::FacingUp => 0..2,
            Self::Hindrance => 1..3,
            Self::Steep => 1..2,
            Self::Unwalkable { .. } => 1..4,
        }
    }
}

/// A bit for each of some columns of a bin, and above those one for each of some rows.
type Lines = u16;
const COLUMNS: Lines = (1 << BIN) - 1;

/// One face in one list.
#[derive(Clone, Copy)]
struct Entry {
    list: u32,
    face: u32,
    lines: Lines,
}

#[derive(Default)]
pub(super) struct Bins {
    /// The grid's size in cells.
    size: IVec2,
    across: usize,
    unsorted: Vec<Entry>,
    /// Where each list starts, and then where the last one ends.
    starts: Vec<u32>,
    /// The fields of the sorted entries, and then a group of padding.
    faces: Vec<u32>,
    bottoms: Vec<f32>,
    tops: Vec<f32>,
    lines: Vec<Lines>,
    /// The lowest bottom and the highest top of every sixteen, by which other storeys are passed over.
    group_heights: Vec<[f32; 2]>,
}

impl Bins {
    /// Makes room for about this many `faces` on a grid of some `size`.
    pub(super) fn clear(&mut self, size: IVec2, faces: usize) {
        let bins = ((size + BIN - 1) / BIN).as_usizevec2();
        (self.size, self.across) = (size, bins.x);
        self.unsorted = Vec::with_capacity(2 * faces + 2 * bins.x * bins.y);
        refill(&mut self.starts, bins.x * bins.y * LISTS + 1, 0);
    }

    /// The first and the last column and row of the cells that come within `reach` of each triangle. They are in
    /// the wrong order if there are none.
    #[inline(always)]
    pub(super) fn cells_near<S: Simd>(
        &self,
        [a, b, c]: [Points<S>; 3],
        reach: Floats<S>,
    ) -> [[[i32; LANES]; 2]; 2] {
        let mut cells = [[[0; LANES]; 2]; 2];
        for ([first, last], (count, [a, b, c])) in
            cells.iter_mut().zip([(self.size.x, [a.x, b.x, c.x]), (self.size.y, [a.z, b.z, c.z])])
        {
            let (least, most, count) =
                (a.lesser(b).lesser(c) - reach, a.greater(b).greater(c) + reach, count as f32);
            *first = least.greater(0.0).lesser(count).to_int::<i32x8<S>>().to_array();
            *last = ((most + 1.0).greater(0.0).lesser(count).to_int::<i32x8<S>>() - 1).to_array();
        }
        cells
    }

    /// Lists a face that comes within `reach` of the cells from `first` to `last`.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        number: u32,
        face: &Face,
        cells @ [first, last]: [IVec2; 2],
        reach: f64,
    ) {
        let list = usize::from(!face.is(Kind::Walkable))
            + usize::from(face.is(Kind::Barrier) | face.is(Kind::Volume))
            + 2 * usize::from(face.is(Kind::Wall));
        let Self { size, across, unsorted, starts, .. } = self;
        let mut add_strip = |strip| {
            for_each_bin(*across, strip, |bin, lines| {
                starts[bin * LISTS + list] += 1;
                unsorted.push(Entry { list: (bin * LISTS + list) as u32, face: number, lines });
            });
        };
        if first.y | (BIN - 1) >= last.y {
            add_strip(cells);
        } else if last.x - first.x < BIN || last.y - first.y < BIN {
            for south in (first.y & -BIN..last.y + 1).step_by(BIN as usize) {
                add_strip([
                    first.with_y(south.max(first.y)),
                    last.with_y(last.y.min(south + BIN - 1)),
                ]);
            }
        } else {
            for_each_strip(*size, &face.corners(), reach, add_strip);
        }
    }

    /// Makes the `faces` that have been added ready for searches, by a counting sort.
    pub(super) fn sort(&mut self, faces: &[Face]) {
        self.starts.iter_mut().fold(0, |before, end| {
            *end += before;
            *end
        });
        let len = self.unsorted.len() + GROUP;
        resize(&mut self.faces, len);
        resize(&mut self.bottoms, len);
        resize(&mut self.tops, len);
        resize(&mut self.lines, len);
        for &Entry { list, face, lines } in &core::mem::take(&mut self.unsorted) {
            self.starts[list as usize] -= 1;
            let at = self.starts[list as usize] as usize;
            (self.faces[at], self.lines[at]) = (face, lines);
            let [bottom, top] = faces[face as usize].heights();
            (self.bottoms[at], self.tops[at]) = (bottom as f32, top as f32);
        }
        let groups =
            self.bottoms.as_chunks::<GROUP>().0.iter().zip(self.tops.as_chunks::<GROUP>().0);
        self.group_heights.clear();
        dispatch!(simd_level(), simd => {
            for (bottoms, tops) in groups {
                let (bottoms, tops) = (f32x16::load_array_ref(simd, bottoms), f32x16::load_array_ref(simd, tops));
                self.group_heights.push([bottoms.reduce_min(), tops.reduce_max()]);
            }
        });
    }

    #[inline]
    pub(super) fn has_cell(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline(always)]
    pub(super) fn search_cell(&self, cell: IVec2, class: Class, heights: [f32; 2]) -> Search {
        let (cell, side) = (cell.as_usizevec2(), BIN as usize);
        let lines = 1 << (cell.x % side) | 1 << (side + cell.y % side);
        self.search(cell.x / side + cell.y / side * self.across, class, lines, heights)
    }

    /// Lists the searches for the faces that face up and may lie under a convex polygon, one for each bin.
    pub(super) fn search_under(
        &self,
        polygon: &[DVec3],
        reach: f64,
        heights: [f32; 2],
        searches: &mut Vec<Search>,
    ) {
        for_each_strip(self.size, polygon, reach, |strip| {
            for_each_bin(self.across, strip, |bin, lines| {
                searches.push(self.search(bin, Class::FacingUp, lines, heights));
            });
        });
    }

    #[inline(always)]
    pub(super) fn for_each_strip(
        &self,
        polygon: &[DVec3],
        reach: f64,
        visit: impl FnMut([IVec2; 2]),
    ) {
        for_each_strip(self.size, polygon, reach, visit);
    }

    #[inline(always)]
    fn search(&self, bin: usize, class: Class, lines: Lines, heights: [f32; 2]) -> Search {
        let (starts, lists) = (&self.starts[bin * LISTS..][..=LISTS], class.lists());
        let lowest_wall =
            if let Class::Unwalkable { lowest_wall } = class { lowest_wall } else { 0.0 };
        Search {
            entries: starts[lists.start]..starts[lists.end],
            lines,
            heights,
            first_wall: starts[LISTS - 1],
            lowest_wall,
        }
    }

    /// Goes through the next group of a search. Returns the faces found, then zeros, and their count.
    #[inline(always)]
    pub(super) fn next_group<S: Simd>(
        &self,
        simd: S,
        search: &mut Search,
    ) -> Option<([u32; GROUP], usize)> {
        let Search { entries: Range { mut start, end }, lines, heights: [low, high], .. } = *search;
        while start + LONG_LIST < end
            && let [bottom, top] = self.group_heights[start as usize / GROUP]
            && (bottom > high) | (top < low)
        {
            start = (start + 1).next_multiple_of(GROUP as u32);
        }
        if search.is_done() {
            return None;
        }
        search.entries.start = start + GROUP as u32;
        let (group, numbers) =
            (start as usize..start as usize + GROUP, u32x16::from_fn(simd, |at| at as u32) + start);
        let shared = u16x16::from_slice(simd, &self.lines[group.clone()]) & lines;
        let in_plan = (shared & COLUMNS).simd_ne(0) & shared.simd_gt(COLUMNS);
        let low = numbers
            .simd_lt(search.first_wall)
            .select(f32x16::splat(simd, low), f32x16::splat(simd, search.lowest_wall));
        let in_height = f32x16::from_slice(simd, &self.bottoms[group.clone()]).simd_le(high)
            & f32x16::from_slice(simd, &self.tops[group.clone()]).simd_ge(low);
        let found = in_plan.to_bitmask() & (in_height & numbers.simd_lt(end)).to_bitmask();
        let (all, mut faces) = (&self.faces[group], [0; GROUP]);
        if compresses_quickly::<S>() {
            faces = u32x16::from_slice(simd, all)
                .compress(mask32x16::from_bitmask(simd, found))
                .to_array();
        } else {
            faces.iter_mut().zip(lanes_in(found)).for_each(|(face, lane)| *face = all[lane]);
        }
        Some((faces, found.count_ones() as usize))
    }
}

/// Some entries of one bin, and what is wanted of them: to reach a column and a row of `lines` between two heights.
#[derive(Clone)]
pub(super) struct Search {
    entries: Range<u32>,
    lines: Lines,
    heights: [f32; 2],
    first_wall: u32,
    lowest_wall: f32,
}

impl Search {
    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.entries.is_empty()
    }
}

/// The first and the last of some `cells` on one axis that a range reaches. They are in the wrong order if
/// it reaches none.
#[inline(always)]
fn cells_under([least, most]: [f64; 2], reach: f64, cells: i32) -> [i32; 2] {
    let cell = |at: f64, low: f64, high: f64| nearest_whole(lesser(greater(at - 0.5, low), high));
    let cells = f64::from(cells);
    [cell(least - reach, 0.0, cells), cell(most + reach, -1.0, cells - 1.0)]
}

/// Visits the rows of bins under a convex polygon, each with the first and the last cell that it reaches.
#[inline(always)]
fn for_each_strip(size: IVec2, polygon: &[DVec3], reach: f64, mut visit: impl FnMut([IVec2; 2])) {
    let [min, max]: [DVec2; 2] = bounds(polygon);
    let columns @ [west, east] = cells_under([min.x, max.x], reach, size.x);
    let [mut south, last_row] = cells_under([min.y, max.y], reach, size.y);
    let is_narrow = (east - west).min(last_row - south) < BIN / 2;
    while south <= last_row {
        let north = (south | (BIN - 1)).min(last_row);
        let [west, east] = if is_narrow {
            columns
        } else {
            let strip = [f64::from(south) - reach, f64::from(north + 1) + reach];
            let part = Interval::across(polygon, strip);
            cells_under(part.ends(), reach, size.x)
        };
        if west <= east {
            visit([IVec2::new(west, south), IVec2::new(east, north)]);
        }
        south = north + 1;
    }
}

/// Visits the bins of a strip, each with the lines that the strip has there.
#[inline(always)]
fn for_each_bin(across: usize, [first, last]: [IVec2; 2], mut visit: impl FnMut(usize, Lines)) {
    let lines = |first: i32, last: i32| (2_u16 << (last & (BIN - 1))) - (1 << (first & (BIN - 1)));
    let row = first.y as usize / BIN as usize * across;
    let (rows, mut west) = (lines(first.y, last.y) << BIN, first.x);
    while west <= last.x {
        let east = (west | (BIN - 1)).min(last.x);
        visit(row + west as usize / BIN as usize, rows | lines(west, east));
        west = east + 1;
    }
}
