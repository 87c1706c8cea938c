//! The ways into one polygon and a limit in, convex pieces of the ground within that limit out.
//!
//! The cost of the ways through one window is a convex function of the place, so what it has within the limit
//! is convex. Its outline is found by rays from the cheapest point, which are added until they follow the
//! curve. Where several windows enter a polygon, each takes only what the earlier ones have left.

use alloc::vec;
use alloc::vec::Vec;

use landmark_common::geometry::convex_hull_xz;

use super::Spread;
use crate::wavefront::Inflow;
use crate::{Poly, PolyFilter, Result, Vec3, plan};

/// A chord may fall short of its arc by this share of the distance that the limit pays for.
const TOLERANCE: f32 = 0.002;

/// How often the angle between two rays may be halved.
const MAX_HALVINGS: u8 = 10;

/// Halvings that find the limit along a ray, to the precision of a float.
const MAX_BISECTIONS: usize = 24;

/// Convex, and wound as polygons are.
pub(super) type Piece = Vec<Vec3>;

/// What of a polygon is within the limit.
pub(super) enum Part {
    Whole,
    /// They do not overlap. Their heights are not yet those of the surface.
    Pieces(Vec<Piece>),
}

impl<F: PolyFilter> Spread<'_, F> {
    /// The wavefront must have advanced to the limit.
    pub(super) fn part_within(&self, poly: Poly<'_>, limit: f32) -> Result<Part> {
        let (corners, mut regions) = (poly.corners(), Vec::new());
        for inflow in self.wavefront.inflows_into(&self.prices, poly) {
            let region = Region::new(self, inflow?, limit, &corners);
            if region.holds_all(&corners)? {
                return Ok(Part::Whole);
            }
            regions.push(region);
        }
        let mut outlines = Vec::new();
        for region in &regions {
            outlines.extend(region.outline(&corners)?.map(|outline| (outline, region.tolerance)));
        }
        // The largest goes first, and so stays in one piece.
        outlines.sort_by(|a, b| plan::area(&b.0).total_cmp(&plan::area(&a.0)));
        let mut pieces = Vec::new();
        for (at, (outline, tolerance)) in outlines.iter().enumerate() {
            let take_off = |rest: Vec<Piece>, (earlier, _): &(Piece, f32)| {
                rest.into_iter().flat_map(|piece| subtract(piece, earlier, *tolerance)).collect()
            };
            pieces.extend(outlines[..at].iter().fold(vec![outline.clone()], take_off));
        }
        Ok(Part::Pieces(pieces))
    }
}

/// Where the ways through one window cost no more than the limit.
struct Region<'a, F> {
    spread: &'a Spread<'a, F>,
    inflow: Inflow,
    /// The cheapest point.
    center: Vec3,
    limit: f32,
    /// In world units.
    tolerance: f32,
}

/// A ray from the centre to a point of the polygon's outline.
#[derive(Clone, Copy)]
struct Ray {
    target: Vec3,
    /// Its last point within the limit.
    end: Vec3,
}

impl<'a, F: PolyFilter> Region<'a, F> {
    fn new(spread: &'a Spread<'a, F>, inflow: Inflow, limit: f32, corners: &[Vec3]) -> Self {
        let center = inflow.cheapest_point();
        let size = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max);
        let tolerance = (TOLERANCE * (limit / inflow.rate).min(size)).max(plan::slack(center));
        Self { spread, inflow, center, limit, tolerance }
    }

    fn holds(&self, point: Vec3) -> Result<bool> {
        Ok(self.inflow.cost_to(&self.spread.prices, point)? <= self.limit)
    }

    fn holds_all(&self, points: &[Vec3]) -> Result<bool> {
        points.iter().try_fold(true, |all, &point| Ok(all && self.holds(point)?))
    }

    /// `None` if it has no area.
    fn outline(&self, corners: &[Vec3]) -> Result<Option<Piece>> {
        if !self.holds(self.center)? {
            return Ok(None);
        }
        let rays = corners.iter().map(|&corner| self.ray_to(corner)).collect::<Result<Vec<_>>>()?;
        let mut points: Vec<_> = rays.iter().map(|ray| ray.end).collect();
        for (&from, &to) in rays.iter().zip(rays.iter().cycle().skip(1)) {
            self.follow_curve([from, to], MAX_HALVINGS, &mut points)?;
        }
        Ok(Some(convex_hull_xz(points)).filter(|hull| plan::area(hull) > 0.0))
    }

    fn ray_to(&self, target: Vec3) -> Result<Ray> {
        if self.holds(target)? {
            return Ok(Ray { target, end: target });
        }
        let (mut inside, mut outside) = (self.center, target);
        for _ in 0..MAX_BISECTIONS {
            if inside.distance(outside) <= self.tolerance / 4.0 {
                break;
            }
            let middle = inside.midpoint(outside);
            *if self.holds(middle)? { &mut inside } else { &mut outside } = middle;
        }
        Ok(Ray { target, end: inside })
    }

    /// Adds the points of the outline between two rays.
    fn follow_curve(
        &self,
        [from, to]: [Ray; 2],
        halvings: u8,
        points: &mut Vec<Vec3>,
    ) -> Result<()> {
        let [near, far] = [from, to].map(|ray| (ray.target - self.center).with_y(0.0).length());
        let is_straight = from.end == from.target && to.end == to.target;
        if is_straight || halvings == 0 || near + far == 0.0 {
            return Ok(());
        }
        // The bisector of an angle divides the opposite side as the other two are to each other.
        let middle = self.ray_to(plan::lerp(from.target, to.target, near / (near + far)))?;
        let bulge = plan::to_segment(middle.end, from.end, to.end).0;
        if bulge > self.tolerance * self.tolerance / 4.0 {
            points.push(middle.end);
            self.follow_curve([from, middle], halvings - 1, points)?;
            self.follow_curve([middle, to], halvings - 1, points)?;
        }
        Ok(())
    }
}

/// What lies outside `other`, without the slivers that are thinner than `tolerance`.
fn subtract(piece: Piece, other: &[Vec3], tolerance: f32) -> Vec<Piece> {
    if !plan::polygons_overlap(&piece, other) {
        return vec![piece];
    }
    let (mut outside, mut rest) = (Vec::new(), piece);
    for (from, to) in plan::edges(other) {
        let inward = plan::inward_normal(from, to);
        let depth = |point: Vec3| plan::dot(point - from, inward);
        if rest.iter().any(|&corner| depth(corner) < -tolerance / 4.0) {
            outside.push(clip(&rest, |point| -depth(point)));
            rest = clip(&rest, depth);
        }
    }
    outside.retain(|piece| plan::area(piece) > 0.0);
    outside
}

/// The part of a convex polygon on which a linear function is not negative.
fn clip(corners: &[Vec3], depth: impl Fn(Vec3) -> f32) -> Piece {
    let mut kept = Vec::new();
    for (from, to) in plan::edges(corners) {
        let [before, after] = [depth(from), depth(to)];
        if before * after < 0.0 {
            kept.push(plan::lerp(from, to, before / (before - after)));
        }
        kept.extend((after >= 0.0).then_some(to));
    }
    kept
}
