//! The ground near a goal that cannot be reached, from the nearest outwards.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::ControlFlow;

use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::{Poly, PolyRef, Vec3, plan};

/// The point of a polygon that is nearest to the goal.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub poly: PolyRef,
    pub point: Vec3,
    distance: f32,
}

impl Nearest {
    fn on(poly: Poly<'_>, goal: Vec3) -> Self {
        let point = poly.closest_point(goal).0;
        Self { poly: poly.reference(), point, distance: point.distance(goal) }
    }

    /// Of some polygons, the nearest.
    pub(super) fn among<'a>(polys: impl Iterator<Item = Poly<'a>>, goal: Vec3) -> Option<Self> {
        polys.fold(None, |best: Option<Self>, poly| match best {
            Some(best) if is_beyond(poly, goal, best.distance) => Some(best),
            _ => best.into_iter().chain([Self::on(poly, goal)]).min_by_key(Self::rank),
        })
    }

    fn rank(&self) -> impl Ord + use<> {
        (self.distance.to_bits(), self.point.to_array().map(f32::to_bits), self.poly)
    }
}

/// Gives out the polygons round a goal by their distance, from a ball that doubles when it is used up.
#[derive(Clone, Default)]
pub(super) struct Surroundings {
    goal: Vec3,
    /// All that is no further than this has been listed.
    radius: f32,
    /// The nearest comes last.
    listed: Vec<Nearest>,
}

impl Surroundings {
    pub(super) fn begin(&mut self, goal: Vec3) {
        (self.goal, self.radius) = (goal, -1.0);
        self.listed.clear();
    }

    /// Only polygons that `is_wanted` at the time are listed.
    pub(super) fn next(
        &mut self,
        world: &World,
        mut is_wanted: impl FnMut(Poly<'_>) -> bool,
    ) -> Option<Nearest> {
        let Self { goal, radius, listed } = self;
        while listed.is_empty() && radius.is_finite() {
            let inner = *radius;
            *radius = (2.0 * inner).max(world.snap_reach.get()?.sideways).max(plan::slack(*goal));
            let area = Bounds::around(*goal, Vec3::splat(1.01 * *radius + plan::slack(*goal)));
            let _ = world.tiles_within::<()>(&area, |tile| {
                tile.geometry().tree.touching(&area, &mut |index| {
                    let poly = Poly::ground(tile, index);
                    let nearest = is_wanted(poly).then(|| Nearest::on(poly, *goal));
                    listed
                        .extend(nearest.filter(|at| inner < at.distance && at.distance <= *radius));
                    ControlFlow::Continue(())
                })
            });
            listed.sort_unstable_by_key(|nearest| Reverse(nearest.rank()));
        }
        listed.pop()
    }
}

/// True only if all of a polygon is further than `distance` from `point`.
#[inline]
fn is_beyond(poly: Poly<'_>, point: Vec3, distance: f32) -> bool {
    let (outline, reach) = (poly.outline(), 1.001 * distance + plan::slack(point));
    let gap = |Bounds { min, max }: Bounds| point.clamp(min, max).distance_squared(point);
    if poly.tile().is_some_and(|tile| gap(tile.geometry().bounds) > reach * reach) {
        return true;
    }
    let rise = (outline.heights[0] - point.y).max(point.y - outline.heights[1]).max(0.0);
    rise > reach
        || outline.excludes(point, reach)
        || plan::distance_squared(outline.clamp(point), point) + rise * rise > reach * reach
}
