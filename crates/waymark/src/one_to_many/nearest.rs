//! A start and a test in, the place that passes it and costs least to get to out.
//!
//! Nothing is known of the test, so the ground is sampled, in rings of growing cost. A ring's samples are
//! tried from the cheapest up. The first that passes is then moved in ever smaller steps, for as long as that
//! makes it cheaper and it still passes.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::Spread;
use super::pieces::Part;
use crate::bounds::Bounds;
use crate::{IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Vec3, check, plan};

/// The first ring is so many samples wide, and each is this many times as far out as the last.
const FIRST_RING: f32 = 8.0;
const RING_GROWTH: f32 = 1.5;

/// The most samples across one piece of a polygon, which bounds the work on a huge one.
const MAX_SAMPLES_ACROSS: f32 = 128.0;

/// The steps by which a place is moved, as shares of the samples' spacing, and the most moves of each.
const STEPS: [f32; 4] = [0.5, 0.25, 0.125, 0.0625];
const MAX_MOVES: usize = 8;

/// A point on the ground, and what it costs to get there.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Where it is.
    pub position: Vec3,
    /// The polygon that it is on.
    pub poly: PolyRef,
    /// The cost of the path to it, which on plain ground is the distance walked.
    pub cost: f32,
}

impl NavMeshQuery<'_> {
    /// Of the points on the ground that `accepts` takes, the one to which a path from `start` on `start_ref`
    /// costs least, if that is no more than `max_cost`.
    ///
    /// The ground and its edges are sampled at the agent's radius, or its cell size if that is more, so a
    /// smaller patch can be missed. On a polygon that is over 128 samples wide, they thin out far from the start.
    pub fn find_nearest_place(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        max_cost: f32,
        filter: &impl PolyFilter,
        mut accepts: impl FnMut(Vec3) -> bool,
    ) -> Result<Option<Place>> {
        let (max_cost, start) = (check::non_negative("max_cost", max_cost)?, start.into_vec3());
        let spread = self.spread_from((start_ref, start), filter)?;
        let first = spread.prices.world.argument("start_ref", start_ref)?;
        let position = first.on_surface(first.outline().clamp(start));
        if accepts(position) {
            return Ok(Some(Place { position, poly: start_ref, cost: 0.0 }));
        }
        let agent = first.tile().map(|tile| tile.header());
        let spacing = agent.map_or(0.0, |agent| agent.walkable_radius.max(agent.cell_size()));
        let spacing = spacing.max(8.0 * plan::slack(start));
        let mut rings = Rings { spread, spacing, finished: BTreeSet::new(), samples: Vec::new() };
        let [mut inner, mut outer] = [-1.0, (FIRST_RING * spacing).min(max_cost)];
        loop {
            let is_last = rings.sample([inner, outer])? || outer >= max_cost;
            if let Some(&found) = rings.samples.iter().find(|place| accepts(place.position)) {
                return rings.cheapen(found, &mut accepts).map(Some);
            } else if is_last {
                return Ok(None);
            }
            [inner, outer] = [outer, (RING_GROWTH * outer).min(max_cost)];
        }
    }
}

struct Rings<'a, F> {
    spread: Spread<'a, F>,
    spacing: f32,
    /// The polygons that lie wholly within an earlier ring.
    finished: BTreeSet<PolyRef>,
    /// Those of the current ring, the cheapest first.
    samples: Vec<Place>,
}

impl<F: PolyFilter> Rings<'_, F> {
    /// Takes the samples that cost more than `inner` and no more than `outer`. Returns whether there is
    /// no ground beyond them.
    fn sample(&mut self, [inner, outer]: [f32; 2]) -> Result<bool> {
        let Self { spread, spacing, finished, samples } = self;
        spread.wavefront.advance_to(&spread.prices, outer)?;
        let (mut is_last, mut points) = (spread.wavefront.is_complete(), Vec::new());
        samples.clear();
        for poly in spread.wavefront.entered_polys(spread.prices.world) {
            if finished.contains(&poly.reference()) {
                continue;
            }
            let pieces = match spread.part_within(poly, outer)? {
                Part::Whole => {
                    finished.insert(poly.reference());
                    vec![poly.corners().to_vec()]
                }
                Part::Pieces(pieces) => {
                    is_last = false;
                    pieces
                }
            };
            pieces.iter().for_each(|piece| add_samples(piece, *spacing, &mut points));
            for point in points.drain(..) {
                // The rings overlap, since the chords of the last one fell a little short of its limit.
                let is_in_ring = |place: &Place| place.cost > 0.99 * inner && place.cost <= outer;
                samples.extend(spread.place_at(poly, point)?.filter(is_in_ring));
            }
        }
        samples.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(is_last)
    }

    /// A compass search within the place's polygon.
    fn cheapen(&self, mut best: Place, accepts: &mut impl FnMut(Vec3) -> bool) -> Result<Place> {
        const COMPASS: [[f32; 2]; 8] =
            [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.]];
        let poly = self.spread.prices.world.argument("mesh", best.poly)?;
        for step in STEPS.map(|share| share * self.spacing) {
            for _ in 0..MAX_MOVES {
                let before = best;
                for [x, z] in COMPASS {
                    let point = poly.outline().clamp(before.position + Vec3::new(x, 0.0, z) * step);
                    let is_better =
                        |place: &Place| place.cost < best.cost && accepts(place.position);
                    best = self.spread.place_at(poly, point)?.filter(is_better).unwrap_or(best);
                }
                if best == before {
                    break;
                }
            }
        }
        Ok(best)
    }
}

impl<F: PolyFilter> Spread<'_, F> {
    fn place_at(&self, poly: Poly<'_>, point: Vec3) -> Result<Option<Place>> {
        let position = poly.on_surface(point);
        let cost = self.known_cost_to((poly, position))?;
        Ok(cost.map(|cost| Place { position, poly: poly.reference(), cost }))
    }
}

/// Points along the edges of a convex piece, and in rows across it.
fn add_samples(corners: &[Vec3], spacing: f32, points: &mut Vec<Vec3>) {
    let Bounds { min, max } = Bounds::of(corners.iter().copied());
    let spacing = spacing.max((max - min).with_y(0.0).max_element() / MAX_SAMPLES_ACROSS);
    let steps = |from: Vec3, to: Vec3| libm::ceilf((to - from).with_y(0.0).length() / spacing);
    let mut add_line = |from: Vec3, to: Vec3, first: u16| {
        let steps = steps(from, to);
        points.extend((first..steps as u16).map(|at| plan::lerp(from, to, f32::from(at) / steps)));
    };
    plan::edges(corners).for_each(|(from, to)| add_line(from, to, 0));
    let rows = steps(min, min.with_z(max.z));
    for row in 1..rows as u16 {
        let z = min.z + (max.z - min.z) * f32::from(row) / rows;
        let (west, east) = (min.with_z(z), max.with_z(z));
        if let Some([enter, leave]) = plan::segment_inside(west, east, corners) {
            add_line(plan::lerp(west, east, enter), plan::lerp(west, east, leave), 1);
        }
    }
}
