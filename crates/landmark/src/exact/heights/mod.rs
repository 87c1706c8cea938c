//! A convex polygon in, the surface of the level's own triangles under it out.
//!
//! The faces of its storey are clipped to it, [`facets`] covers it with as few flat pieces as follow
//! those, and [`surface`] stores them.

mod candidates;
mod facets;
mod surface;

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::convex::{Convex, Line, Measures, Plane, area, edges, extremes, greater, lesser};
use super::face::Face;
use super::faces::{Class, Faces};
use super::ground::{Foothold, Ground};
use super::space::nearest_whole;
use candidates::{Candidate, Candidates};
use facets::{Facets, Fragment, MIN_FRAGMENT_AREA, is_about};
pub(super) use surface::Surface;
use surface::{CAPACITY, Welder};

/// A polygon of no more cells than this is never divided for the sake of its heights.
const MIN_POLYGON_AREA: f64 = 32.0;

/// A polygon needs more triangles than it can hold. Parts of this area, in cells, will probably do.
pub(super) struct TooRough {
    pub(super) max_area: f64,
}

pub(super) struct Heights<'a> {
    faces: &'a Faces,
    candidates: Candidates,
    sides: Vec<Line>,
    facets: Facets<'a>,
}

impl<'a> Heights<'a> {
    pub(super) fn new(ground: Ground<'a>, faces: &'a Faces) -> Self {
        Self {
            faces,
            candidates: Candidates::default(),
            sides: Vec::new(),
            facets: Facets::new(ground),
        }
    }

    /// The height of the ground at a point near a foothold.
    pub(super) fn at(&self, point: DVec2, foothold: Foothold) -> f64 {
        let ground = self.facets.ground;
        let [low, high] = ground.heights(foothold);
        let is_in_its_cell = (point - foothold.centre()).abs().max_element() <= 0.5;
        let range = [low, if is_in_its_cell { high } else { high + ground.rules.climb }];
        let height = self.faces.highest_at(point, Class::FacingUp, range);
        height.map_or_else(|| ground.floor(foothold), |(_, height)| height)
    }

    /// `foothold` is that of one of the `corners`.
    pub(super) fn surface(
        &mut self,
        corners: &[DVec3],
        foothold: Foothold,
    ) -> Result<Surface, TooRough> {
        let ground = self.facets.ground;
        self.sides.clear();
        self.sides
            .extend(edges(corners).map(|[from, to]| Line::through(from.truncate(), to.truncate())));
        self.facets.arena.truncate(0);
        self.facets.foothold = foothold;
        let polygon = self.facets.arena.add(corners);
        self.find_fragments(polygon);
        let mut tolerance = ground.rules.height_error;
        loop {
            self.facets.cover(polygon, tolerance);
            let welder = Welder::new(ground.space, &self.sides, ground.rules.height_error / 4.0);
            if let Some(surface) = welder.weld(corners, self.facets.iter()) {
                return Ok(surface);
            }
            if area(corners) > MIN_POLYGON_AREA {
                let needed: usize = self.facets.iter().map(<[_]>::len).sum();
                let share = (CAPACITY as f64 / needed as f64).min(0.6);
                return Err(TooRough { max_area: (area(corners) * share).max(MIN_POLYGON_AREA) });
            }
            tolerance *= 2.0;
        }
    }

    /// The ground in a polygon seldom strays far from the heights of its corners, so the faces of other
    /// storeys need not be clipped.
    fn find_fragments(&mut self, polygon: Convex) {
        let Facets { ground: Ground { rules, .. }, ref arena, .. } = self.facets;
        let [low, high] = extremes(arena[polygon].iter().map(|corner| corner.z));
        let margin = 0.4 * rules.height;
        let likely = [low - margin - rules.climb, high + margin + rules.climb];
        let [lowest, highest] =
            self.find_fragments_within(polygon, likely, low..=low + rules.climb);
        if lowest < low - margin || highest > high + margin {
            self.find_fragments_within(polygon, [f64::MIN, f64::MAX], f64::MAX..=f64::MAX);
        }
    }

    /// Returns the extremes of the ground found.
    fn find_fragments_within(
        &mut self,
        polygon: Convex,
        heights: [f64; 2],
        certain: RangeInclusive<f64>,
    ) -> [f64; 2] {
        let Facets { ground, arena, fragments, .. } = &mut self.facets;
        let (whole, mut covered) = (Measures::of(&arena[polygon]), 0.0);
        fragments.clear();
        for &Candidate { face, cuts, .. } in
            self.candidates.find(self.faces, &arena[polygon], &self.sides, heights)
        {
            let face = &self.faces[face];
            let polygon = arena.add_inside(&face.corners_on_plane(), &self.sides, cuts);
            let Measures { area, middle, heights } = Measures::of(&arena[polygon]);
            if area > MIN_FRAGMENT_AREA {
                let plane = face.plane();
                let plane_id = plane_id(plane, whole.middle.truncate(), ground.rules.height_error);
                fragments.push(Fragment {
                    polygon,
                    plane,
                    area,
                    middle: middle.truncate(),
                    heights,
                    is_speck: is_speck(face),
                    plane_id,
                });
                covered += area;
            }
        }
        // Fragments that cover the polygon just once are all its own ground.
        if is_about(covered, whole.area) {
            return extremes(fragments.iter().flat_map(|one| one.heights).chain(whole.heights));
        }
        self.keep_own_storey(whole.heights, certain)
    }

    /// A face is either above the polygon's storey all over it, or nowhere, since it would otherwise
    /// pass through the agent. So one point of each tells. One at a `certain` height is taken to
    /// be ground. Returns `extremes` grown to hold the ground.
    fn keep_own_storey(
        &mut self,
        mut extremes: [f64; 2],
        certain: RangeInclusive<f64>,
    ) -> [f64; 2] {
        let Facets { ground, fragments, foothold, .. } = &mut self.facets;
        let rules = ground.rules;
        let headroom = rules.climb.midpoint(rules.height).min(0.9 * rules.height);
        let mut lowest = ground.heights(*foothold)[0];
        fragments.retain(|&Fragment { plane, middle, heights: [bottom, top], .. }| {
            let height = plane.height(middle);
            let deepest = if certain.contains(&(height + 1e-6)) {
                height - rules.climb
            } else {
                *foothold = ground.walk(*foothold, middle);
                if height > ground.floor(*foothold) + headroom {
                    return false;
                }
                ground.heights(*foothold)[0]
            };
            lowest = lesser(lowest, deepest);
            if height >= deepest {
                extremes = [lesser(extremes[0], bottom), greater(extremes[1], top)];
            }
            true
        });
        fragments.retain(|fragment| fragment.heights[1] >= lowest);
        extremes
    }
}

fn is_speck(face: &Face) -> bool {
    let [a, b, c] = face.corners();
    let is_short = |edge: DVec3| edge.truncate().length_squared() < 1.0;
    is_short(b - a) & is_short(c - b) & is_short(a - c)
}

fn plane_id(plane: Plane, centre: DVec2, tolerance: f64) -> u32 {
    // The offset keeps round numbers, which levels are full of, away from the steps of the rounding.
    let rounded = (plane.gradient * 64.0).extend(plane.height(centre)) * (4.0 / tolerance) + 0.87;
    let mix = |hash: u32, value: f64| {
        (hash.rotate_left(11) ^ nearest_whole(value) as u32).wrapping_mul(0x9e37_79b1)
    };
    rounded.to_array().into_iter().fold(0, mix)
}
