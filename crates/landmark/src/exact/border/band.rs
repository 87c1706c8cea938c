//! A probed cell in, the parts of its faces that lie between the climb and head height out.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};

use super::cell_plane::CellPlane;
use super::gather::{Floors, Others};
use super::intervals::Intervals;
use super::points::{Point, add_points};
use super::probe::{Probe, Sizes};
use super::section::{Limit, add_section};
use crate::exact::convex::edges;
use crate::exact::face::{Kind, field};
use crate::exact::faces::FaceLanes;
use crate::lanes::{Floats, Mask, lanes_in};
use crate::simd::Extremum;

/// A tread that is lower than this share of the agent's height takes nothing off the headroom.
const LOWEST_TREAD: f32 = 1.0 / 400.0;

/// A face in the band that is not upright.
#[derive(Clone, Copy)]
pub(super) struct Leaning {
    number: u32,
    /// It is in the way from this height above this ground.
    ground: CellPlane,
    bottom: f32,
}

impl Probe<'_> {
    /// Adds what lies in the band.
    #[inline(always)]
    pub(super) fn find_obstacles<S: Simd>(&mut self, simd: S) {
        let (Sizes { height, .. }, reach) = (self.sizes, self.tread_reach);
        // A ceiling that clears the base can still be too low over a step.
        let mut highest_tread = Floats::splat(simd, 0.0);
        for Floors { treads, gaps, .. } in &self.floors {
            let higher = highest_tread.greater(Floats::load_array_ref(simd, &gaps[1]));
            highest_tread = Mask::from_bitmask(simd, *treads).select(higher, highest_tread);
        }
        let top = height + highest_tread.reduce_max().min(reach);
        for Floors { faces, in_cell, gaps: [least, most], .. } in &self.floors {
            let in_band = Floats::load_array_ref(simd, most).simd_gt(reach)
                & Floats::load_array_ref(simd, least).simd_le(top);
            for lane in lanes_in(in_cell & in_band.to_bitmask()) {
                self.leaning.push(Leaning {
                    number: faces.numbers[lane],
                    ground: self.beside,
                    bottom: reach,
                });
            }
        }
        for index in 0..self.others.len() {
            self.sort_others(simd, index, top);
        }
        while let Some(leaning) = self.leaning.pop() {
            self.add_leaning(simd, leaning, top);
        }
    }

    /// Adds those of some faces that are upright, and notes the others that reach into the band.
    #[inline(always)]
    fn sort_others<S: Simd>(&mut self, simd: S, index: usize, top: f32) {
        let (sizes @ Sizes { climb, height, .. }, base) = (self.sizes, self.base);
        let Others { faces, in_cell, steep } = &self.others[index];
        let [a, b, c] = faces.corners(simd);
        let gaps @ [a, b, c] = [base.gaps(a), base.gaps(b), base.gaps(c)];
        let (least, most) = (a.lesser(b).lesser(c), a.greater(b).greater(c));
        // A barrier that is flush with the ground is not in the way.
        let mut bottom = faces
            .are(simd, Kind::Barrier)
            .select(Floats::splat(simd, height / 200.0), Floats::splat(simd, climb));
        let is_volume = faces.are(simd, Kind::Volume);
        let in_band = Mask::from_bitmask(simd, *in_cell)
            & (most.simd_gt(bottom) & least.simd_le(top) | is_volume);
        if *steep != 0 {
            bottom = Mask::from_bitmask(simd, *steep)
                .select(bottom_of_band_on_steep(simd, faces, base, sizes), bottom);
        }
        let is_upright =
            in_band & faces.have(simd, field::UPRIGHT) & least.simd_le(height) & !is_volume;
        if is_upright.any_true() {
            let band = [bottom, Floats::splat(simd, height)];
            add_upright(simd, faces, is_upright, gaps, band, sizes.half_side, &mut self.found);
        }
        for lane in lanes_in((in_band & !is_upright).to_bitmask()) {
            self.leaning.push(Leaning {
                number: faces.numbers[lane],
                ground: base,
                bottom: bottom[lane],
            });
        }
    }

    /// Adds the part of a face that is above its bottom, and too low to pass under.
    #[inline(always)]
    fn add_leaning<S: Simd>(&mut self, simd: S, leaning: Leaning, top: f32) {
        let (Sizes { height, crack, half_side, .. }, base) = (self.sizes, self.base);
        let face = &self.faces[leaning.number];
        let from_centre = |corner: usize| (face.corner(corner) - self.centre.extend(0.0)).as_vec3();
        let [a, b, c] = [from_centre(0), from_centre(1), from_centre(2)];
        let gaps = |plane: CellPlane| Limit::new(plane.gap(a), plane.gap(b), plane.gap(c));
        let limits = if face.is(Kind::Volume) {
            let [bottom, top] = face.heights();
            [gaps(base) - crack, -gaps(base) - (top - bottom) as f32 - crack]
        } else {
            [leaning.bottom - gaps(leaning.ground), gaps(base) - height]
        };
        let corners = [a.truncate(), b.truncate(), c.truncate()];
        add_section(simd, corners, half_side, limits, &mut self.found);
        let has_steps = top > height + LOWEST_TREAD * height;
        if has_steps & (limits[1].max_element() > 0.0) & !face.is(Kind::Volume) {
            // Most faces that reach over the agent's head do so in other cells.
            let count = self.found.len();
            add_section(simd, corners, half_side, [-limits[1], gaps(base) - top], &mut self.found);
            if self.found.len() > count {
                self.found.truncate(count);
                self.add_over_treads(leaning, top);
            }
        }
    }

    /// Adds the parts of a face that clear the base, but are too low over a step.
    #[inline(never)]
    fn add_over_treads(&mut self, Leaning { number, ground, bottom }: Leaning, top: f32) {
        let (height, [base, ground]) =
            (self.ground.rules.height, [self.base, ground].map(|plane| plane.in_grid(self.centre)));
        self.arena.truncate(0);
        let part = self.arena.add(&self.faces[number].corners());
        let part = self.arena.clip(part, |at| height - base.gap(at));
        let part = self.arena.clip(part, |at| base.gap(at) - f64::from(top));
        let part = self.arena.clip_to_square(part, self.square());
        let ceiling = self.arena.clip(part, |at| f64::from(bottom) - ground.gap(at));
        if self.arena[ceiling].is_empty() {
            return;
        }
        for Floors { faces, treads, gaps: [_, most], .. } in &self.floors {
            let is_step = |&lane: &usize| {
                most[lane] > LOWEST_TREAD * self.sizes.height && faces.numbers[lane] != number
            };
            for tread in
                lanes_in(*treads).filter(is_step).map(|lane| &self.faces[faces.numbers[lane]])
            {
                let plane = tread.plane();
                let low = self.arena.clip(ceiling, |at| plane.gap(at) - height);
                let over_tread = edges(&tread.corners()).fold(low, |part, ends| {
                    let [from, to] = ends.map(DVec3::truncate);
                    self.arena.clip(part, |at| (at.truncate() - from).perp_dot(to - from))
                });
                let corners = self.arena[over_tread].iter();
                self.found.extend(
                    corners.map(|corner| Point::at((corner.truncate() - self.centre).as_vec2())),
                );
            }
        }
    }

    /// Adds the highest point of the steep faces, for a cell in which they stay below the band.
    pub(super) fn find_top_of_flank(&mut self) {
        // A thinner agent would get onto the face.
        if !self.ground.rules.keeps_off_border_cells() {
            return;
        }
        let (base, climb) = (self.base.in_grid(self.centre), self.ground.rules.climb);
        let (mut arena, mut top) = (core::mem::take(&mut self.arena), (climb / 4.0, None));
        for face in self.steep_faces() {
            arena.truncate(0);
            let whole = arena.add(&face.corners());
            let part = arena.clip_to_square(whole, self.square());
            for &corner in &arena[part] {
                let rank = (
                    base.gap(corner),
                    Some(Point::at((corner.truncate() - self.centre).as_vec2())),
                );
                top = if rank > top && rank.0 <= climb { rank } else { top };
            }
        }
        self.arena = arena;
        self.found.extend(top.1);
    }

    /// The lowest and the highest corner of what is looked at.
    fn square(&self) -> [DVec2; 2] {
        let half_side = f64::from(self.sizes.half_side);
        [self.centre - half_side, self.centre + half_side]
    }
}

/// The heights above the `base` from which steep faces are in the way.
#[inline(always)]
fn bottom_of_band_on_steep<S: Simd>(
    simd: S,
    steep: &FaceLanes,
    base: CellPlane,
    sizes: Sizes,
) -> Floats<S> {
    // An agent that stands downhill meets a leaning wall lower down, and so nearer.
    let touched = 0.9 * sizes.climb - base.gradient.length() * (sizes.radius + 1.0);
    // However thin it is, it must not stand on the face itself.
    let planes = steep.planes(simd);
    let (along_x, along_z) = (planes.along_x - base.gradient.x, planes.along_z - base.gradient.y);
    let over_its_foot = (along_x * along_x + along_z * along_z).sqrt() * sizes.radius;
    over_its_foot.lesser(touched).greater(0.0)
}

/// In the plan, an upright face is only its first edge. `gaps` are those of its corners above the base.
#[inline(always)]
fn add_upright<S: Simd>(
    simd: S,
    faces: &FaceLanes,
    wanted: Mask<S>,
    gaps: [Floats<S>; 3],
    band: [Floats<S>; 2],
    half_side: f32,
    found: &mut Vec<Point>,
) {
    let [start, end, apex] = faces.corners(simd);
    let (along, to_apex) = (end.minus(start), apex.minus(start));
    let apex_share = (to_apex.x * along.x + to_apex.z * along.z)
        / (along.x * along.x + along.z * along.z).greater(1e-20);
    let corners = [
        [Floats::splat(simd, 0.0), gaps[0]],
        [Floats::splat(simd, 1.0), gaps[1]],
        [apex_share, gaps[2]],
    ];
    let mut parts = Intervals::of_triangles(simd, corners, band).and([0.0, 1.0]);
    for (from, rate) in [(start.x, along.x), (start.z, along.z)] {
        parts = parts.where_not_positive(simd, from - half_side, rate).where_not_positive(
            simd,
            -from - half_side,
            -rate,
        );
    }
    for share in [parts.start, parts.end] {
        add_points(
            found,
            [start.x + along.x * share, start.z + along.z * share],
            wanted & parts.are_some(),
        );
    }
}
