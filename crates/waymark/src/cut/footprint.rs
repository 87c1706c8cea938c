//! Which cuts reach which polygons, and by which of their sides.
//!
//! A sloping polygon can leave a cut's range of heights half way across its outline, as a ramp does
//! under a beam. The footprint then gains sides: those of the hull of the ground that is in range.

use alloc::vec::Vec;

use glam::DVec2;
use landmark_common::geometry::convex_hull_xz;

use super::plane::{Clipper, CornerLanes, HalfPlane, Rectangle, in_plan, in_world, with_height};
use super::{Cut, Effect, Precision};
use crate::Vec3;
use crate::bounds::Bounds;
use crate::tile::TileGeometry;

/// The part of one cut that lies on one polygon.
pub(super) struct Footprint {
    pub polygon: usize,
    /// The cut's index.
    pub cut: usize,
    /// Only those that pass through the polygon or near it.
    pub sides: Vec<HalfPlane>,
    pub bounds: Rectangle,
}

impl Footprint {
    /// Sorted by polygon, then by cut.
    pub(super) fn all(tile: &TileGeometry, cuts: &[&Cut], precision: Precision) -> Vec<Self> {
        let mut finder = Finder { tile, precision, clipper: Clipper::default() };
        let mut footprints = Vec::with_capacity(8);
        for (polygon, outline) in tile.outlines.iter().enumerate() {
            let Bounds { min, max } = outline.bounds_of_corners();
            let near =
                Rectangle { min: in_plan(min), max: in_plan(max) }.grown(4.0 * precision.snap);
            for (index, cut) in cuts.iter().enumerate() {
                if cut.bounds.touches(&near) {
                    // Snapping must leave no ground inside an obstacle, nor a slit between two that touch.
                    let is_solid = cut.effect == Effect::Block || cut.is_solid_gate;
                    let margin = if is_solid { 2.0 * precision.snap } else { 0.0 };
                    footprints.extend(finder.footprint(polygon, (index, cut), margin));
                }
            }
        }
        footprints
    }
}

impl Cut {
    /// Whether it takes in more of a polygon than its rim.
    pub(super) fn overlaps(&self, tile: &TileGeometry, polygon: usize) -> bool {
        self.part_of(tile, polygon, -2.0).is_some()
    }

    /// The outline of what it takes of a polygon, if it is widened by so many snapping distances.
    pub(super) fn part_of(
        &self,
        tile: &TileGeometry,
        polygon: usize,
        widening: f64,
    ) -> Option<Vec<Vec3>> {
        let (precision, corners) = (Precision::of(tile), tile.outlines[polygon].corners());
        if !self.bounds.touches(&Rectangle::around(corners.iter().copied().map(in_plan))) {
            return None;
        }
        let mut finder = Finder { tile, precision, clipper: Clipper::default() };
        let footprint = finder.footprint(polygon, (0, self), widening * precision.snap)?;
        finder.clipper.start(corners.iter().copied().map(with_height));
        finder.clipper.clip_to(&footprint.sides, 0.0);
        let part = finder.clipper.corners.iter().map(|at| in_world(at.truncate(), at.z as f32));
        Some(part.collect::<Vec<_>>()).filter(|part| !part.is_empty())
    }
}

struct Finder<'a> {
    tile: &'a TileGeometry,
    precision: Precision,
    clipper: Clipper,
}

impl Finder<'_> {
    /// The cut comes with its index, and is widened by `margin`.
    fn footprint(
        &mut self,
        polygon: usize,
        (index, cut): (usize, &Cut),
        margin: f64,
    ) -> Option<Footprint> {
        let outline = &self.tile.outlines[polygon];
        if outline.heights[0] == outline.heights[1] && outline.heights[0] > cut.max_level_y {
            return None;
        }
        let corners = CornerLanes::of(&outline.padded_corners());
        let (least_rise, most_rise) =
            corners.distances(&HalfPlane { normal: cut.datum.gradient, offset: 0.0 });
        let lowest = f64::from(outline.heights[0]) - cut.datum.at_origin - most_rise;
        let highest = f64::from(outline.heights[1]) - cut.datum.at_origin - least_rise;
        let range = f64::from(cut.min_y)..=f64::from(cut.max_y);
        if !(*range.start() <= highest && lowest <= *range.end()) {
            return None;
        }
        let mut sides = Vec::new();
        for side in cut.sides.iter().map(|&side| HalfPlane { offset: side.offset + margin, ..side })
        {
            let (least, most) = corners.distances(&side);
            if least > 0.0 {
                return None;
            }
            if most > 0.0 {
                sides.reserve(cut.sides.len() - sides.len());
                sides.push(side);
            }
        }
        if !(range.contains(&lowest) && range.contains(&highest)) {
            self.limit_to_heights(polygon, cut, &mut sides)?;
        }
        Some(Footprint { polygon, cut: index, sides, bounds: cut.bounds.grown(2.0 * margin.abs()) })
    }

    /// Adds the sides that shut out ground at other heights; `None` if there is no other ground.
    fn limit_to_heights(
        &mut self,
        polygon: usize,
        cut: &Cut,
        sides: &mut Vec<HalfPlane>,
    ) -> Option<()> {
        let (mut covered, mut in_range) = (Vec::new(), Vec::new());
        let near = cut.bounds.grown(4.0 * self.precision.snap);
        let is_near =
            |triangle: &[Vec3; 3]| Rectangle::around(triangle.map(in_plan)).touches(&near);
        let triangles = self.tile.surface(polygon).triangles().filter(is_near);
        let is_in_range = |corner: Vec3| {
            (f64::from(cut.min_y)..=f64::from(cut.max_y))
                .contains(&cut.datum.height_of(with_height(corner)))
        };
        if self.tile.surface(polygon).triangles().filter(is_near).flatten().all(is_in_range) {
            return Some(());
        }
        for triangle in triangles {
            self.clipper.start(triangle.map(with_height));
            self.clipper.clip_to(sides, 0.0);
            covered.extend(self.clipper.corners.iter().map(|corner| corner.truncate()));
            self.clipper.clip(0.0, |corner| cut.datum.height_of(corner) - f64::from(cut.max_y));
            self.clipper.clip(0.0, |corner| f64::from(cut.min_y) - cut.datum.height_of(corner));
            in_range.extend(self.clipper.corners.iter().map(|corner| corner.truncate()));
        }
        // The hull is made in floats, which are exact enough when measured from one of its points.
        let origin = *in_range.first()?;
        if covered == in_range {
            return Some(());
        }
        let hull = convex_hull_xz(in_range.iter().map(|&point| in_world(point - origin, 0.0)));
        let hull: Vec<DVec2> = hull.into_iter().map(in_plan).collect();
        for (&from, &to) in hull.iter().zip(hull.iter().cycle().skip(1)) {
            let normal = HalfPlane::inside(from, to).normal;
            let offset = in_range.iter().map(|&point| normal.dot(point)).fold(f64::MIN, f64::max);
            let side = HalfPlane { normal, offset };
            if covered.iter().any(|&point| side.distance(point) > self.precision.snap) {
                sides.push(side);
            }
        }
        (hull.len() >= 3).then_some(())
    }
}
