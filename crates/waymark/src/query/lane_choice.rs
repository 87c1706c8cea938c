//! A corridor in, the lanes of its wide connections that make the way through it shortest out.
//!
//! The way's length is a convex function of the lanes. The funnel pulls the string between one connection and
//! the next, which shows the corners that each is approached from and left for. `lane_chain` finds the best
//! lanes between those corners, and that is repeated until the corners stay the same.

use super::funnel::{Funnel, Vertex, onto};
use super::lane_chain::{Chain, MAX_LINKS, Shares, Stage};
use super::portals::Break;
use crate::nav_mesh::{LiveConnection, World};
use crate::{Crossings, PolyRef, StraightPath, Vec3, plan};

/// Two or three nearly always do.
const MAX_ROUNDS: usize = 16;

/// A lane that moves less than this has settled.
const SETTLED: f32 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Corridor<'a> {
    pub world: &'a World,
    pub path: &'a [PolyRef],
}

/// The string between two points of a corridor, with no connection between them.
struct Leg {
    /// In plan view.
    length: f32,
    /// Its first and its last corner, if it has any.
    corners: Option<[Vec3; 2]>,
}

/// For some connections: the place in the corridor, and where it is entered and left.
pub(super) struct LaneChoice([Option<(usize, [Vec3; 2])>; MAX_LINKS]);

/// A wide connection of the corridor.
#[derive(Clone, Copy)]
struct Hop<'a> {
    index: usize,
    piece: &'a LiveConnection,
    /// 0 if it is entered at its start, and 1 if at its end.
    end: usize,
}

/// Wide connections that follow each other, between two points that the way is sure to pass.
struct Problem<'a> {
    corridor: Corridor<'a>,
    from: Vertex,
    /// Its portal is the one after its polygon.
    to: Vertex,
    hops: [Option<Hop<'a>>; MAX_LINKS],
    chain: Chain,
    /// Whether there are more wide connections than the chain has room for.
    is_cut_short: bool,
}

impl LaneChoice {
    /// For the connection at `first` and the next few, on the way from `apex` to the corridor's `end`.
    pub(super) fn new(
        corridor: Corridor<'_>,
        apex: Vertex,
        first: usize,
        end: Vec3,
    ) -> Result<Self, Break> {
        let mut problem = Problem::new(corridor, apex, first, end)?;
        let (shares, mut lanes) = (problem.solve()?, [None; MAX_LINKS]);
        // The later lanes of a chain that was cut short are chosen again when more is in view.
        let sure = if problem.is_cut_short { MAX_LINKS / 2 } else { MAX_LINKS };
        for (at, hop) in problem.hops.iter().flatten().enumerate().take(sure) {
            let lane = hop.piece.lane_on_ground(corridor.world, shares[at]);
            lanes[at] = Some((hop.index, [lane[hop.end], lane[1 - hop.end]]));
        }
        Ok(Self(lanes))
    }

    pub(super) fn lane_at(&self, index: usize) -> Option<[Vec3; 2]> {
        self.0.iter().flatten().find(|lane| lane.0 == index).map(|lane| lane.1)
    }
}

impl<'a> Problem<'a> {
    fn new(corridor: Corridor<'a>, from: Vertex, first: usize, end: Vec3) -> Result<Self, Break> {
        let Corridor { world, path } = corridor;
        let (mut hops, mut chain, mut is_cut_short) = ([None; MAX_LINKS], Chain::default(), false);
        let (mut landing, mut to) = (from, None);
        for index in (first..path.len()).filter(|&index| path[index].is_off_mesh()) {
            let piece = world.connection(path[index]).ok_or(index)?;
            let mut end = piece.end_on(path[index - 1]).map_err(|_| index)?;
            if let Some(ends) = piece.ends_within_one_polygon()
                && piece.connection.bidirectional
            {
                end = corridor.nearer_end(landing, index, ends)?;
            }
            let far = piece.footings[1 - end].filter(|far| path.get(index + 1) == Some(&far.0));
            let Some((lanes, (_, far))) =
                piece.lanes_from(end).zip(far).filter(|_| chain.len() < MAX_LINKS)
            else {
                to = Some(Vertex { point: piece.outline.corner(end), portal: index });
                is_cut_short = piece.lanes.is_some() && chain.len() == MAX_LINKS;
                break;
            };
            hops[chain.len()] = Some(Hop { index, piece, end });
            chain.push(Stage { lanes, rate: piece.connection.cost, before: None, after: None });
            landing = Vertex { point: far, portal: index + 1 };
        }
        let goal = || {
            let last = path.last().and_then(|&last| world.poly(last))?;
            Some(Vertex { point: onto(last, end), portal: path.len() })
        };
        let to = to.or_else(goal).ok_or(path.len() - 1)?;
        let mut problem = Self { corridor, from, to, hops, chain, is_cut_short };
        problem.shorten_last_leg()?;
        Ok(problem)
    }

    /// Ends it at the first corner that the ways from the last connection's two outer lanes share.
    fn shorten_last_leg(&mut self) -> Result<(), Break> {
        let Some((hop, stage)) = self.hops.iter().flatten().zip(self.chain.stages()).last() else {
            return Ok(());
        };
        let (to, mut unused) = (self.to, StraightPath::default());
        let mut funnel = self.corridor.funnel_up_to(to.portal, &mut unused);
        let mut ways = stage.lanes.exit.map(|point| Vertex { point, portal: hop.index + 1 });
        while ways[0].portal.max(ways[1].portal) < to.portal {
            if ways[0].point == ways[1].point {
                let portal = ways[0].portal.min(ways[1].portal).max(hop.index + 2);
                self.to = Vertex { point: ways[0].point, portal };
                break;
            }
            let behind = usize::from(ways[1].portal < ways[0].portal);
            ways[behind] = funnel.next_corner(ways[behind], to.point)?;
        }
        Ok(())
    }

    fn solve(&mut self) -> Result<Shares, Break> {
        let mut shares = [0.5; MAX_LINKS];
        let (mut best, mut least) = (shares, f32::INFINITY);
        for _ in 0..MAX_ROUNDS {
            let earlier = self.chain;
            let length = self.pull_legs(&shares)?;
            if least.is_finite() && self.chain == earlier && length <= least {
                return Ok(shares);
            }
            if length < least {
                (best, least) = (shares, length);
                shares = self.chain.best_shares(shares);
            } else {
                // The step has caught the string on other corners, and was too long.
                shares = core::array::from_fn(|at| 0.5 * (shares[at] + best[at]));
                self.chain.forget_corners();
            }
            if self.chain.greatest_move(&best, &shares) < SETTLED {
                break;
            }
        }
        Ok(best)
    }

    /// Tells the chain its corners for these lanes, and returns the length of the whole way.
    fn pull_legs(&mut self, shares: &Shares) -> Result<f32, Break> {
        let (mut from, mut length) = (self.from, 0.0);
        let stages = self.chain.stages_mut();
        for (at, hop) in self.hops.iter().flatten().enumerate() {
            let [entry, exit] = stages[at].lanes.at(shares[at]);
            let leg = self.corridor.pull(from, Vertex { point: entry, portal: hop.index })?;
            stages[at].before = leg.corners.map(|[_, last]| last);
            match at.checked_sub(1) {
                Some(before) => stages[before].after = leg.corners.map(|[first, _]| first),
                None => _ = stages[at].before.get_or_insert(from.point),
            }
            length += leg.length + stages[at].rate * entry.distance(exit);
            from = Vertex { point: exit, portal: hop.index + 1 };
        }
        let leg = self.corridor.pull(from, self.to)?;
        if let Some(last) = stages.last_mut() {
            last.after = Some(leg.corners.map_or(self.to.point, |[first, _]| first));
        }
        Ok(length + leg.length)
    }
}

impl<'a> Corridor<'a> {
    /// Of a two-way connection with both `ends` on the polygon before `portal`, the one that is nearer to
    /// `apex`. The corridor is the same in both directions, but only that from the nearer end can pay.
    pub(super) fn nearer_end(
        &self,
        apex: Vertex,
        portal: usize,
        ends: [Vec3; 2],
    ) -> Result<usize, Break> {
        let [start, end] = ends.map(|point| self.pull(apex, Vertex { point, portal }));
        Ok(usize::from(start?.length > end?.length))
    }

    /// From a point to one of the polygon before `to`'s portal.
    fn pull(&self, mut apex: Vertex, to: Vertex) -> Result<Leg, Break> {
        let (start, mut leg) = (apex.point, Leg { length: 0.0, corners: None });
        if apex.portal + 1 < to.portal {
            let mut unused = StraightPath::default();
            let mut funnel = self.funnel_up_to(to.portal, &mut unused);
            let is_apart = |a: Vec3, b: Vec3| plan::distance(a, b) > 4.0 * plan::slack(a);
            loop {
                let next = funnel.next_corner(apex, to.point)?;
                if next.portal >= to.portal {
                    break;
                }
                (leg.length, apex) = (leg.length + plan::distance(apex.point, next.point), next);
                if is_apart(next.point, start) && is_apart(next.point, to.point) {
                    let first = leg.corners.map_or(next.point, |[first, _]| first);
                    leg.corners = Some([first, next.point]);
                }
            }
        }
        leg.length += plan::distance(apex.point, to.point);
        Ok(leg)
    }

    fn funnel_up_to<'b>(&self, portal: usize, unused: &'b mut StraightPath) -> Funnel<'b>
    where
        'a: 'b,
    {
        Funnel::new(self.world, &self.path[..portal], Crossings::None, 0, unused).exact(true)
    }
}
