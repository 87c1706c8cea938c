//! A tile's triangles in, an index out that finds those in a cell and a range of heights.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec3, Vec4};

use super::Sources;
use super::convex::{bounds, edges, greater, lesser};
use super::face::{Face, Kind};
use super::interval::Interval;
use super::space::{CRACK_WIDTH, Space, cell_of};
use crate::buffer::refill;
use crate::rasterize::SlopeLimit;
use crate::{ConvexVolume, NULL_AREA};

/// The side of a bin, in cells.
const BIN: i32 = 8;

/// A face is listed in the cells that it comes this near, besides the rounding of positions. A walkable
/// one reaches across a crack too.
const REACH: f64 = 0.03;

/// A face's number below its key, so that these sort by the faces' content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaceId(u64);

/// One face in one bin.
#[derive(Clone, Copy)]
struct Entry {
    bin: u32,
    face: u32,
    /// A bit for each column of the bin that it may reach, and above those one for each row.
    lines: u16,
}

const GROUP: usize = 16;

/// Some faces of one bin, laid out so that all are tested at once.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Group {
    /// For each of the [lines](Entry::lines), a bit for each face that reaches it.
    on_line: [u16; 2 * BIN as usize],
    facing_up: u16,
    walls: u16,
    /// The lowest bottom and the highest top.
    heights: [f32; 2],
    bottoms: [f32; GROUP],
    tops: [f32; GROUP],
    faces: [u32; GROUP],
}

impl Group {
    #[inline]
    fn put(&mut self, slot: usize, entry: Entry, face: &Face) {
        let [bottom, top] = face.heights();
        self.facing_up |= u16::from(face.kind.faces_up()) << slot;
        (self.bottoms[slot], self.tops[slot], self.faces[slot]) =
            (bottom as f32, top as f32, entry.face);
        self.walls |= u16::from(face.kind == Kind::Wall) << slot;
        let [lowest, highest] = if slot == 0 { [bottom, top] } else { self.heights.map(f64::from) };
        self.heights = [lesser(lowest, bottom) as f32, greater(highest, top) as f32];
        for (line, faces) in self.on_line.iter_mut().enumerate() {
            *faces |= if entry.lines & (1 << line) != 0 { 1 << slot } else { 0 };
        }
    }

    /// A bit for each face that reaches between two heights.
    #[inline(always)]
    fn between(&self, [low, high]: [f32; 2]) -> u16 {
        let (low, high) = (Vec4::splat(low), Vec4::splat(high));
        (0..GROUP).step_by(4).fold(0, |bits, first| {
            let (bottoms, tops) =
                (Vec4::from_slice(&self.bottoms[first..]), Vec4::from_slice(&self.tops[first..]));
            bits | ((bottoms.cmple(high) & tops.cmpge(low)).bitmask() as u16) << first
        })
    }

    #[inline(always)]
    fn for_each(&self, wanted: u16, mut visit: impl FnMut(u32)) {
        let mut left = wanted;
        while left != 0 {
            visit(self.faces[left.trailing_zeros() as usize % GROUP]);
            left &= left - 1;
        }
    }
}

#[derive(Default)]
pub(super) struct Faces {
    faces: Vec<Face>,
    /// The grid's size in cells.
    size: IVec2,
    reach: f64,
    bins_across: usize,
    /// Where each bin's groups start, and then where the last one's end.
    starts: Vec<u32>,
    groups: Vec<Group>,
    entries: Vec<Entry>,
}

impl core::ops::Index<FaceId> for Faces {
    type Output = Face;

    #[inline]
    fn index(&self, id: FaceId) -> &Face {
        &self.faces[id.0 as u32 as usize]
    }
}

impl Faces {
    pub(super) fn index(&mut self, space: &Space, size: IVec2, slope: SlopeLimit, from: &Sources) {
        self.faces.clear();
        self.faces.reserve(from.triangles.len());
        self.entries.clear();
        (self.size, self.reach) = (size, REACH + 6.0 * space.rounding);
        let bins = ((size + BIN - 1) / BIN).as_usizevec2();
        self.bins_across = bins.x;
        for corners in from.triangles.iter() {
            let kind = if slope.area(corners) == NULL_AREA { Kind::Steep } else { Kind::Walkable };
            self.add(Face::new(space, corners.map(Vec3::from), kind));
        }
        for &corners in from.barriers {
            self.add(Face::new(space, corners, Kind::Barrier));
        }
        for volume in from.volumes.iter().filter(|volume| volume.area() == NULL_AREA) {
            self.add_volume(space, volume);
        }

        self.fill_groups(bins.x * bins.y);
    }

    fn fill_groups(&mut self, bins: usize) {
        let mut slots = alloc::vec![0; bins + 1];
        self.entries.iter().for_each(|entry| slots[entry.bin as usize] += 1);
        self.starts.clear();
        let groups = slots.iter_mut().fold(0, |start, slot: &mut usize| {
            self.starts.push(start as u32);
            start + core::mem::replace(slot, start * GROUP).div_ceil(GROUP)
        });
        refill(&mut self.groups, groups, Group::default());
        for &entry in &self.entries {
            let (slot, face) = (&mut slots[entry.bin as usize], &self.faces[entry.face as usize]);
            self.groups[*slot / GROUP].put(*slot % GROUP, entry, face);
            *slot += 1;
        }
    }

    fn add_volume(&mut self, space: &Space, volume: &ConvexVolume) {
        let ((min, max), outline) = (volume.bounds(), volume.vertices());
        let top = space.local(max).z;
        for edge in outline[1..].windows(2) {
            let [a, b, c] = [outline[0], edge[0], edge[1]].map(|corner| corner.with_y(min.y));
            self.add(Face::of_volume(space, [a, b, c], top));
        }
    }

    #[inline(always)]
    fn add(&mut self, face: Face) {
        let mut entries = core::mem::take(&mut self.entries);
        let (count, number) = (entries.len(), self.faces.len() as u32);
        let reach = self.reach + if face.kind == Kind::Walkable { CRACK_WIDTH } else { 0.0 };
        self.for_each_bin(face.corners(), reach, |bin, lines| {
            entries.push(Entry { bin: bin as u32, face: number, lines });
        });
        if entries.len() > count {
            self.faces.push(face);
        }
        self.entries = entries;
    }

    /// The first and the last cell of the grid that a box reaches. They are in the wrong order if it
    /// reaches none.
    #[inline(always)]
    fn cells_under(&self, [min, max]: [DVec2; 2], reach: f64) -> [IVec2; 2] {
        let along = |least: f64, most: f64, cells: i32| {
            [
                greater(least - reach, 0.0) as i32,
                (lesser(most + reach + 1.0, cells.into()) as i32).saturating_sub(1),
            ]
        };
        let ([west, east], [south, north]) =
            (along(min.x, max.x, self.size.x), along(min.y, max.y, self.size.y));
        let (first, last) = (IVec2::new(west, south), IVec2::new(east, north));
        [first, last]
    }

    /// Visits the rows of bins under a convex polygon, each with the first and last cell that it reaches.
    #[inline(always)]
    fn for_each_row(&self, corners: &[DVec3], reach: f64, mut visit: impl FnMut([IVec2; 2])) {
        let [first, last] = self.cells_under(bounds(corners), reach);
        if first.cmpgt(last).any() {
            return;
        }
        let is_small = (last - first).min_element() < BIN / 2;
        let mut south = first.y;
        while south <= last.y {
            let north = (south | (BIN - 1)).min(last.y);
            let [west, east] = if is_small {
                [first, last]
            } else {
                let strip = [f64::from(south) - reach, f64::from(north + 1) + reach];
                self.cells_under(x_extent(corners, strip).map(|x| DVec2::new(x, 0.0)), reach)
            };
            if west.x <= east.x {
                visit([west.with_y(south), east.with_y(north)]);
            }
            south = north + 1;
        }
    }

    /// Visits the bins under a convex polygon, each with the [lines](Entry::lines) that it reaches.
    #[inline(always)]
    fn for_each_bin(&self, corners: &[DVec3], reach: f64, mut visit: impl FnMut(usize, u16)) {
        let lines =
            |first: i32, last: i32| (2_u16 << (last & (BIN - 1))) - (1 << (first & (BIN - 1)));
        self.for_each_row(corners, reach, |[first, last]| {
            let row = first.y as usize / BIN as usize * self.bins_across;
            let (rows, mut west) = (lines(first.y, last.y) << BIN, first.x);
            while west <= last.x {
                let east = (west | (BIN - 1)).min(last.x);
                visit(row + west as usize / BIN as usize, rows | lines(west, east));
                west = east + 1;
            }
        });
    }

    /// Visits the faces whose bounds reach a cell of the grid between two heights. A wall must also
    /// reach up to `lowest_wall`.
    #[inline(always)]
    pub(super) fn for_each_in_cell<'a>(
        &'a self,
        cell: IVec2,
        heights: [f64; 2],
        lowest_wall: f64,
        visit: impl FnMut(&'a Face),
    ) {
        let high_enough =
            |group: &Group| !group.walls | group.between([lowest_wall as f32, f32::MAX]);
        self.for_each_wanted(cell, heights, high_enough, visit);
    }

    /// The same for only those that face up.
    #[inline(always)]
    pub(super) fn for_each_facing_up<'a>(
        &'a self,
        cell: IVec2,
        heights: [f64; 2],
        visit: impl FnMut(&'a Face),
    ) {
        self.for_each_wanted(cell, heights, |group| group.facing_up, visit);
    }

    #[inline(always)]
    fn for_each_wanted<'a>(
        &'a self,
        cell: IVec2,
        [low, high]: [f64; 2],
        wanted: impl Fn(&Group) -> u16,
        mut visit: impl FnMut(&'a Face),
    ) {
        let (cell, side) = (cell.as_usizevec2(), BIN as usize);
        let bin = cell.x / side + cell.y / side * self.bins_across;
        let (low, high) = (low as f32, high as f32);
        for group in &self.groups[self.starts[bin] as usize..self.starts[bin + 1] as usize] {
            let in_cell = group.on_line[cell.x % side] & group.on_line[side + cell.y % side];
            if (in_cell != 0) & (group.heights[0] <= high) & (group.heights[1] >= low) {
                group.for_each(in_cell & wanted(group) & group.between([low, high]), |face| {
                    visit(&self.faces[face as usize]);
                });
            }
        }
    }

    /// The height of the highest face over or under a point that is of a wanted kind and within a range
    /// of heights.
    #[inline]
    pub(super) fn highest_at(
        &self,
        at: DVec2,
        [low, high]: [f64; 2],
        is_wanted: impl Fn(Kind) -> bool,
    ) -> Option<f64> {
        let cell =
            Some(cell_of(at)).filter(|cell| cell.as_uvec2().cmplt(self.size.as_uvec2()).all())?;
        let mut highest = f64::MIN;
        self.for_each_facing_up(cell, [low, high], |face| {
            let height = face.plane().height(at);
            if is_wanted(face.kind) & (low <= height) & (height <= high)
                && face.overlap(at, 1e-4).is_some
            {
                highest = greater(highest, height);
            }
        });
        (highest > f64::MIN).then_some(highest)
    }

    /// Lists the faces that face up and may lie over or under a convex polygon between two heights, in order.
    pub(super) fn facing_up_at(
        &self,
        polygon: &[DVec3],
        heights: [f64; 2],
        found: &mut Vec<FaceId>,
    ) {
        let [low, high] = heights.map(|height| height as f32);
        found.clear();
        self.for_each_bin(polygon, self.reach, |bin, lines| {
            for group in &self.groups[self.starts[bin] as usize..self.starts[bin + 1] as usize] {
                if group.heights[0] > high || group.heights[1] < low {
                    continue;
                }
                let on_any = |some: Range<usize>| {
                    some.fold(0, |faces, line| {
                        faces | if lines >> line & 1 == 1 { group.on_line[line] } else { 0 }
                    })
                };
                let side = BIN as usize;
                let wanted = group.facing_up & on_any(0..side) & on_any(side..2 * side);
                group.for_each(wanted & group.between([low, high]), |face| {
                    found.push(FaceId(
                        u64::from(self.faces[face as usize].key) << 32 | u64::from(face),
                    ));
                });
            }
        });
        found.sort_unstable();
        found.dedup();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter()
    }

    /// Visits the cells that a face may reach.
    pub(super) fn for_each_cell(&self, face: &Face, mut visit: impl FnMut(IVec2)) {
        self.for_each_row(face.corners(), self.reach, |[first, last]| {
            for z in first.y..last.y + 1 {
                (first.x..last.x + 1).for_each(|x| visit(IVec2::new(x, z)));
            }
        });
    }
}

/// The least and the greatest x of the part of a convex polygon between two values of z.
fn x_extent(corners: &[DVec3], strip: [f64; 2]) -> [f64; 2] {
    let mut extent = Interval::NONE;
    for [from, to] in edges(corners) {
        let part = Interval::WHOLE.between([from.y, to.y], strip);
        if !part.is_empty() {
            extent = part
                .ends()
                .into_iter()
                .fold(extent, |all, share| all.with(from.x + (to.x - from.x) * share));
        }
    }
    extent.ends()
}
