//! A tile's triangles in, an index out that finds those in a cell and a range of heights.
//!
//! Triangles are [converted](convert) to faces and listed in the square [`bins`] that they reach, and the
//! walkable ones learn which are their [`open_edges`]. A search gives its faces in [`lanes`], eight at a time.

mod bins;
mod convert;
mod lanes;
mod open_edges;
mod vicinity;

use alloc::vec::Vec;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3A};

use super::Sources;
use super::face::{Face, Kind, field};
use super::space::{CRACK_WIDTH, Space, cell_of};
use crate::NULL_AREA;
use crate::input::hash_position;
use crate::lanes::{Floats, LANES, TriangleLanes, lanes_in};
use crate::rasterize::SlopeLimit;
use crate::simd::simd_level;
pub(super) use bins::Class;
use bins::{Bins, GROUP, Search};
use convert::{Converted, convert};
pub(super) use lanes::{Best, FaceLanes, Planes};
use open_edges::OpenEdges;
use vicinity::Vicinity;

/// A face is listed in the cells that it comes this near, besides the rounding of positions. A walkable
/// one reaches across a crack too.
const REACH: f64 = 0.03;

#[derive(Default)]
pub(super) struct Faces {
    faces: Vec<Face>,
    first_markup: usize,
    reach: f64,
    bins: Bins,
    open_edges: OpenEdges,
}

impl core::ops::Index<u32> for Faces {
    type Output = Face;

    #[inline]
    fn index(&self, number: u32) -> &Face {
        &self.faces[number as usize]
    }
}

/// What triangles are turned into faces by.
#[derive(Clone, Copy)]
struct Conversion<'a> {
    space: &'a Space,
    slope: SlopeLimit,
    vicinity: Vicinity,
    /// The kind of them all, unless they are the level's own.
    markup: Option<Kind>,
    /// That of a volume, in the world.
    top: Option<f32>,
}

impl Faces {
    /// `size` is that of the grid.
    pub(super) fn fill(&mut self, space: &Space, size: IVec2, slope: SlopeLimit, from: &Sources) {
        self.faces.clear();
        self.faces.reserve(from.triangles.len());
        self.reach = REACH + 6.0 * space.rounding;
        self.bins.clear(size, from.triangles.len());
        let plain = Conversion {
            space,
            slope,
            vicinity: Vicinity::of(space, size),
            markup: None,
            top: None,
        };
        self.add(plain, from.triangles.iter());
        self.first_markup = self.faces.len();
        let barriers = from.barriers.iter().map(|corners| corners.map(Vec3A::from));
        self.add(Conversion { markup: Some(Kind::Barrier), ..plain }, barriers);
        for volume in from.volumes.iter().filter(|volume| volume.area() == NULL_AREA) {
            let ((min, max), outline) = (volume.bounds(), volume.vertices());
            let fan = outline[1..].windows(2).map(|edge| [outline[0], edge[0], edge[1]]);
            let bottom = fan.map(|corners| corners.map(|corner| corner.with_y(min.y).into()));
            self.add(Conversion { markup: Some(Kind::Volume), top: Some(max.y), ..plain }, bottom);
        }
        core::mem::take(&mut self.open_edges).mark(&mut self.faces);
        self.bins.sort(&self.faces);
    }

    fn add(&mut self, conversion: Conversion, triangles: impl Iterator<Item = [Vec3A; 3]>) {
        let (mut batch, mut count) = (TriangleLanes::default(), 0);
        let mut add = |corners| {
            batch.set(count % LANES, corners);
            count += 1;
            if count % LANES == 0 {
                self.add_batch(conversion, &batch, LANES);
            }
        };
        for corners in triangles {
            if conversion.vicinity.holds(corners) {
                add(corners);
            } else {
                conversion.vicinity.parts_of(corners).into_iter().for_each(&mut add);
            }
        }
        if count % LANES != 0 {
            self.add_batch(conversion, &batch, count % LANES);
        }
    }

    /// Those that do not reach the grid are left out.
    #[inline(never)]
    fn add_batch(&mut self, conversion: Conversion, batch: &TriangleLanes, count: usize) {
        let Conversion { space, slope, markup, top, .. } = conversion;
        let reaches = [self.reach, self.reach + CRACK_WIDTH];
        let (mut faces, [columns, rows], facing_up) = dispatch!(simd_level(), simd => {
            let world = batch.load(simd);
            let Converted { faces, corners, is_walkable, faces_up } =
                convert(simd, space, world, slope.allows(simd, world), markup);
            let reach = is_walkable.select(Floats::splat(simd, reaches[1] as f32), Floats::splat(simd, reaches[0] as f32));
            (faces, self.bins.cells_near(corners, reach), faces_up.to_bitmask())
        });
        let mut hashes = [[0; 3]; LANES];
        for lane in lanes_in(facing_up) {
            let hash = |corner| hash_position(batch.point(lane, corner));
            let [a, b, c] = [hash(0), hash(2), hash(1)];
            faces[lane].0[field::KEY] = (a ^ b.rotate_left(11) ^ c.rotate_left(22)) as u32;
            hashes[lane] = [a, b, c];
        }
        for (lane, face) in faces.iter_mut().enumerate().take(count) {
            let [first, last] = [0, 1].map(|end| IVec2::new(columns[end][lane], rows[end][lane]));
            if first.cmpgt(last).any() {
                continue;
            }
            if let Some(top) = top {
                face.0[field::TOP] = (space.height(f64::from(top)) as f32).to_bits();
            }
            let (number, is_walkable) = (self.faces.len() as u32, face.is(Kind::Walkable));
            self.bins.add(number, face, [first, last], reaches[usize::from(is_walkable)]);
            self.faces.push(*face);
            if is_walkable {
                self.open_edges.add(number, hashes[lane]);
            }
        }
    }

    /// The faces of a class whose bounds reach a cell of the grid between two heights, seen from `origin`.
    #[inline(always)]
    pub(super) fn in_cell(
        &self,
        cell: IVec2,
        class: Class,
        heights: [f32; 2],
        origin: Vec2,
    ) -> InCell<'_> {
        let search = self.bins.search_cell(cell, class, heights);
        InCell { faces: self, search, origin, waiting: [0; LANES + GROUP], count: 0 }
    }

    /// The highest face of a class that has some of a square in one cell, and can lie between two heights there.
    #[inline(never)]
    pub(super) fn highest(
        &self,
        centre: DVec2,
        half_side: f64,
        class: Class,
        [low, high]: [f64; 2],
    ) -> Option<&Face> {
        let cell = Some(cell_of(centre)).filter(|&cell| self.bins.has_cell(cell))?;
        let (heights, half_side, mut best) =
            ([low as f32, high as f32], half_side as f32, Best::NONE);
        dispatch!(simd_level(), simd => {
            let mut near = self.in_cell(cell, class, heights, centre.as_vec2());
            while let Some(faces) = near.next(simd) {
                best.offer_highest(simd, &faces, faces.overlap(simd, half_side).is_some, half_side, heights);
            }
        });
        best.number.map(|number| &self[number])
    }

    /// The same for a point, with the face's height there.
    #[inline]
    pub(super) fn highest_at(
        &self,
        point: DVec2,
        class: Class,
        heights: [f64; 2],
    ) -> Option<(&Face, f64)> {
        self.highest(point, 1e-4, class, heights).map(|face| (face, face.plane().height(point)))
    }

    /// Some faces, seen from `origin`. There must be from one to eight.
    #[inline(always)]
    pub(super) fn lanes<S: Simd>(&self, simd: S, some: &[u32], origin: Vec2) -> FaceLanes {
        let numbers = core::array::from_fn(|lane| some[lane.min(some.len() - 1)]);
        FaceLanes::new(simd, &self.faces, numbers, some.len(), origin)
    }

    /// The faces that face up and may lie over or under a convex polygon between two heights, each once.
    pub(super) fn facing_up_at<'a>(
        &self,
        polygon: &[DVec3],
        [low, high]: [f64; 2],
        Neighbourhood { searches, numbers, is_listed }: &'a mut Neighbourhood,
    ) -> &'a [u32] {
        self.bins.search_under(polygon, self.reach, [low as f32, high as f32], searches);
        numbers.clear();
        dispatch!(simd_level(), simd => {
            for mut search in searches.drain(..) {
                while let Some((found, count)) = self.bins.next_group(simd, &mut search) {
                    numbers.extend_from_slice(&found);
                    numbers.truncate(numbers.len() - GROUP + count);
                }
            }
        });
        is_listed.resize(self.faces.len(), false);
        let mut count = 0;
        for index in 0..numbers.len() {
            let number = numbers[index];
            numbers[count] = number;
            count += usize::from(!core::mem::replace(&mut is_listed[number as usize], true));
        }
        numbers[..count].iter().for_each(|&face| is_listed[face as usize] = false);
        &numbers[..count]
    }

    /// Whether the bounds of any face of a class reach a cell of the grid between two heights.
    #[inline]
    pub(super) fn has_any(&self, cell: IVec2, class: Class, [low, high]: [f64; 2]) -> bool {
        let mut search = self.bins.search_cell(cell, class, [low as f32, high as f32]);
        !search.is_done()
            && dispatch!(simd_level(), simd => {
                let mut total = 0;
                while let Some((_, count)) = self.bins.next_group(simd, &mut search) {
                    total += count;
                }
                total > 0
            })
    }

    /// The barriers, and the bottoms of the volumes.
    pub(super) fn markup(&self) -> &[Face] {
        &self.faces[self.first_markup..]
    }

    /// Visits the cells that a face may reach.
    pub(super) fn for_each_cell(&self, face: &Face, mut visit: impl FnMut(IVec2)) {
        self.bins.for_each_strip(&face.corners(), self.reach, |[first, last]| {
            for z in first.y..=last.y {
                (first.x..=last.x).for_each(|x| visit(IVec2::new(x, z)));
            }
        });
    }
}

/// The memory in which to find the faces round one polygon.
#[derive(Default)]
pub(super) struct Neighbourhood {
    searches: Vec<Search>,
    numbers: Vec<u32>,
    is_listed: Vec<bool>,
}

/// A search in one cell.
pub(super) struct InCell<'a> {
    faces: &'a Faces,
    search: Search,
    origin: Vec2,
    /// The faces that have been found but not given out.
    waiting: [u32; LANES + GROUP],
    count: usize,
}

impl InCell<'_> {
    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S) -> Option<FaceLanes> {
        while self.count < LANES
            && let Some((found, count)) = self.faces.bins.next_group(simd, &mut self.search)
        {
            self.waiting[self.count..][..GROUP].copy_from_slice(&found);
            self.count += count;
        }
        if self.count == 0 {
            return None;
        }
        let (numbers, count) = (self.waiting.as_chunks().0[0], self.count.min(LANES));
        if self.count > LANES {
            self.waiting.copy_within(LANES.., 0);
        }
        self.count -= count;
        Some(FaceLanes::new(simd, &self.faces.faces, numbers, count, self.origin))
    }
}
