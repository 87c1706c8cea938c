//! The ground near a goal that cannot be reached, from the nearest outwards.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::ControlFlow;

use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::search::may_be_within;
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
        // The margin keeps those that tie with the best.
        let reach = |best: &Self| 1.001 * best.distance + plan::slack(goal);
        polys.fold(None, |best: Option<Self>, poly| match best {
            Some(best) if !may_be_within(poly, goal, reach(&best)) => Some(best),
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
