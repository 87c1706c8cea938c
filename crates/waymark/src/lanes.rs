//! Some lanes of a wide link, side by side between two straight edges.
//!
//! ```text
//!   share   0     0.5     1
//!           o------o------o      the edge at which they are entered
//!           |      |       \
//!           o-------o-------o    the edge at which they are left
//! ```

use crate::{Vec3, plan};

/// The most lanes that stand for one piece of a link in a search.
const MAX_SAMPLES: f32 = 33.0;

/// The most that stand for it in a picture or a file.
const MAX_PARTS: f32 = 256.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Lanes {
    /// Where the first and the last lane are entered.
    pub entry: [Vec3; 2],
    /// Where they are left.
    pub exit: [Vec3; 2],
}

impl Lanes {
    /// The same lanes, taken the other way.
    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self { entry: self.exit, exit: self.entry }
    }

    /// Where the lane at `share` is entered and left.
    #[inline]
    pub(crate) fn at(&self, share: f32) -> [Vec3; 2] {
        [self.entry, self.exit].map(|[first, last]| plan::lerp(first, last, share))
    }

    /// The length of the longer edge.
    #[inline]
    pub(crate) fn width(&self) -> f32 {
        let [entry, exit] = [self.entry, self.exit].map(|[first, last]| first.distance(last));
        entry.max(exit)
    }

    /// The lane that is entered nearest to a point. If all are entered at one place, it is the shortest.
    pub(crate) fn nearest_to(&self, point: Vec3) -> f32 {
        let is_fan = plan::distance(self.entry[0], self.entry[1]) <= plan::slack(point);
        let [first, last] = if is_fan { self.exit } else { self.entry };
        plan::to_segment(point, first, last).1
    }

    /// The lane on the shortest way between two points, if the edges are parallel and equally long. It is a
    /// quick guess for any others.
    #[inline]
    pub(crate) fn guess_between(&self, from: Vec3, to: Vec3) -> f32 {
        // With the gap closed, the way is a straight line that crosses one edge, or is mirrored in it.
        let place = |point: Vec3, [first, last]: [Vec3; 2]| {
            let (along, offset) = (last - first, point - first);
            (plan::dot(along, offset), plan::cross(along, offset).abs(), plan::dot(along, along))
        };
        let (from_along, from_aside, entry_squared) = place(from, self.entry);
        let (to_along, to_aside, exit_squared) = place(to, self.exit);
        let share = (from_along * to_aside + to_along * from_aside)
            / (entry_squared * to_aside + exit_squared * from_aside);
        if share.is_nan() { self.nearest_to(from) } else { share.clamp(0.0, 1.0) }
    }

    /// The shares of the middles of equal parts that are no wider than about `spacing`.
    pub(crate) fn middles(&self, spacing: f32) -> impl Iterator<Item = f32> + use<> {
        let parts = libm::ceilf(self.width() / spacing).clamp(1.0, MAX_PARTS);
        (0..parts as u16).map(move |part| (f32::from(part) + 0.5) / parts)
    }

    /// The shares of the first lane, the last, and others between them that are about `spacing` apart.
    pub(crate) fn samples(&self, spacing: f32) -> impl Iterator<Item = f32> + use<> {
        let width = self.width();
        // Two pieces that meet must not tie at their common lane, or a search could take the worse.
        let inset = (0.005 / width).min(0.5);
        let gaps = if inset < 0.5 { libm::ceilf(width / spacing) } else { 0.0 };
        let gaps = if gaps < MAX_SAMPLES { gaps } else { MAX_SAMPLES - 1.0 };
        (0..=gaps as u8).map(move |at| (f32::from(at) / gaps.max(1.0)).clamp(inset, 1.0 - inset))
    }
}

/// The share at which a convex `cost` is least, by golden-section search.
pub(crate) fn cheapest_share<E>(mut cost: impl FnMut(f32) -> Result<f32, E>) -> Result<f32, E> {
    const GOLDEN: f32 = 0.618_034;
    const STEPS: usize = 16;
    let (mut low, mut high) = (0.0, 1.0);
    let mut inner = [high - GOLDEN * (high - low), low + GOLDEN * (high - low)];
    let mut costs = [cost(inner[0])?, cost(inner[1])?];
    for _ in 0..STEPS {
        if costs[0] <= costs[1] {
            high = inner[1];
            inner = [high - GOLDEN * (high - low), inner[0]];
            costs = [cost(inner[0])?, costs[0]];
        } else {
            low = inner[0];
            inner = [inner[1], low + GOLDEN * (high - low)];
            costs = [costs[1], cost(inner[1])?];
        }
    }
    Ok(0.5 * (low + high))
}
