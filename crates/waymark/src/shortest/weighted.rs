//! The cheapest path, where the shortest in plan view climbs or crosses dear ground.
//!
//! The wavefront gives a point on every edge that its way crosses. Few of those matter. A stretch between two
//! of them is pulled tight if that costs next to nothing more, and else it is split and each half is tried, as
//! Douglas and Peucker simplify a line.

use alloc::vec::Vec;

use super::ShortestPath;
use crate::query::{Bend, pull_exactly};
use crate::search::Request;
use crate::wavefront::{Prices, Resolution, Wavefront};
use crate::{Crossings, PolyFilter, PolyRef, Result, StraightPath, Vec3, plan};

/// The path's length in plan view is so many times the spacing of the wavefront's samples.
const SAMPLES_A_PATH: f32 = 32.0;

/// What a stretch may cost when it is pulled tight, against before.
const TIGHTENING: f32 = 1.003;

#[derive(Clone, Default)]
pub(super) struct Weighted {
    wavefront: Wavefront,
    /// The ends of the way, and all its crossings between them.
    points: Vec<Bend>,
    /// The cost of the way up to each point.
    costs: Vec<f64>,
    /// The far ends of the stretches that are yet to be tried, the nearest last.
    waiting: Vec<usize>,
    legs: StraightPath,
}

impl Weighted {
    /// Gives `path` a way that costs less than `cost` or hardly more, and returns false if it finds none.
    /// `length` is that of the shortest path.
    pub(super) fn search<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        request: &Request<'_>,
        (length, cost): (f32, f32),
        path: &mut ShortestPath,
    ) -> Result<bool> {
        let on_ground = |poly: crate::Poly<'_>, point| poly.on_surface(poly.outline().clamp(point));
        let (start, end) =
            (on_ground(request.from, request.start), on_ground(request.to, request.end));
        let spacing = (length / SAMPLES_A_PATH).max(plan::slack(start));
        let wavefront = &mut self.wavefront;
        wavefront.restart(
            Resolution {
                spacing,
                is_fine: prices.are_uneven(),
                bumps_within: Some(0.25 * length * length),
                merges_windows: false,
            },
            false,
        );
        wavefront.aim_at(prices, (request.to, end), cost);
        wavefront.add_source(prices.world, (request.from, start));
        wavefront.advance(prices, usize::MAX)?;
        if !self.trace(prices, (request.to.reference(), end), &mut path.corridor.polys)? {
            return Ok(false);
        }
        self.keep_bends(prices, &path.corridor.polys, &mut path.bends)?;
        Ok(true)
    }

    /// Lists the points and the corridor of the wavefront's way, if it has one.
    fn trace<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        (goal_poly, goal): (PolyRef, Vec3),
        corridor: &mut Vec<PolyRef>,
    ) -> Result<bool> {
        let Some(arrival) = self.wavefront.at_goal() else { return Ok(false) };
        corridor.clear();
        corridor.push(goal_poly);
        self.points.clear();
        self.points.push(Bend { position: goal, before: 0, after: 0 });
        self.wavefront.trace(prices, arrival, |crossing| {
            let (after, poly) = (corridor.len() - 1, crossing.towards_source);
            if !poly.is_null() && poly != corridor[after] {
                corridor.push(poly);
            }
            // The ends of a connection belong to the ground under them.
            let before = corridor.len() - 1;
            let before = if poly.is_off_mesh() { after } else { before };
            let after = if corridor[after].is_off_mesh() { before } else { after };
            self.points.push(Bend { position: crossing.position, before, after });
            true
        })?;
        corridor.reverse();
        self.points.reverse();
        for point in &mut self.points {
            (point.before, point.after) =
                (corridor.len() - 1 - point.before, corridor.len() - 1 - point.after);
        }
        Ok(true)
    }

    fn keep_bends<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        corridor: &[PolyRef],
        bends: &mut Vec<Bend>,
    ) -> Result<()> {
        self.costs.clear();
        self.costs.push(0.0);
        for last in 1..self.points.len() {
            let cost =
                self.costs[last - 1] + f64::from(self.price(prices, corridor, [last - 1, last])?);
            self.costs.push(cost);
        }
        bends.clear();
        self.waiting.clear();
        self.waiting.push(self.points.len() - 1);
        let mut first = 0;
        while let Some(&last) = self.waiting.last() {
            let allowed = (self.costs[last] - self.costs[first]) as f32 * TIGHTENING;
            if last > first + 1 && self.price(prices, corridor, [first, last])? > allowed {
                self.waiting.push(self.split(prices, corridor, [first, last]));
            } else {
                self.waiting.pop();
                bends.extend(self.waiting.last().map(|_| self.points[last]));
                first = last;
            }
        }
        Ok(())
    }

    /// What the shortest way through the corridor between two points costs over the ground.
    fn price<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        corridor: &[PolyRef],
        stretch: [usize; 2],
    ) -> Result<f32> {
        let [first, last] = stretch.map(|point| self.points[point]);
        let (polys, ends) = (&corridor[first.after..=last.before], [first.position, last.position]);
        pull_exactly(prices.world, polys, (ends, &[]), Crossings::Ground, &mut self.legs)?;
        self.legs.cost(prices.world, prices.filter)
    }

    /// The point that is furthest from the chord, and if possible one at which the cost changes. Those near
    /// the ends come last, which keeps the halves from being too unequal.
    fn split<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        corridor: &[PolyRef],
        [first, last]: [usize; 2],
    ) -> usize {
        let Prices { world, filter } = prices;
        let rate =
            |at: usize| world.poly(corridor[at]).map(|poly| world.cost_range(*filter, poly.area()));
        let [from, to] = [first, last].map(|point| self.points[point].position);
        let rank = |&index: &usize| {
            let Bend { position, before, after } = self.points[index];
            let is_central = (index - first).min(last - index) > (last - first) / 64;
            (
                is_central,
                rate(before) != rate(after),
                plan::to_segment(position, from, to).0.to_bits(),
            )
        };
        (first + 1..last).max_by_key(rank).unwrap_or(first + 1)
    }
}
