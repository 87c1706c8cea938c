//! The cheapest way with tolls: A* from sample to sample of the portals.
//!
//! As in Theta* (Nash and others, 2007), a way goes straight on from its last bend, its *anchor*, for as
//! long as it can see the next sample through all the portals since. So its cost is that of a pulled
//! string, however large the polygons are.
//!
//! ```text
//!            |        |.....o  seen from the anchor: straight on
//!   anchor o.|........|     |
//!            |        o     |
//!            +--------+     |
//!                     |     o  not seen: it bends at a sample of the last portal
//! ```
//!
//! A dearer way to a sample may have paid a toll that it needs again later. So a sample keeps a few
//! labels, none of which would be as cheap as another after paying that one's tolls too.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::samples::{Portal, Sample};
use super::toll_bound::TollBound;
use super::tolls::{Paid, Tolls};
use super::way::{Leg, Way};
use crate::search::Request;
use crate::{NavMesh, Poly, PolyFilter, PolyRef, Result, Step, Vec3, plan};

/// The most labels of one sample. The exact problem is NP-hard, and would need one for each set of tolls.
const LABELS_A_SAMPLE: usize = 4;

/// The spacing of samples as a share of the way's length, where the price of ground stays the same.
const COARSE: f32 = 1.0 / 16.0;
/// The same where it changes, so that ways bend there.
const FINE: f32 = 1.0 / 48.0;

/// A way must be cheaper than another by more than this share of its walk, which rounding cannot do.
const NOTICEABLE: f64 = 1e-5;

/// A sample of a portal, or one of the two ends of the way.
struct Site<'a> {
    sample: Sample,
    portal: Portal,
    /// The polygon behind it.
    into: Poly<'a>,
    /// Whether a line across it has to be priced on each side by itself.
    changes_price: bool,
    /// At the start of a lane of a wide connection, the site at its end, which is the only way on.
    landing: Option<usize>,
    labels: [Option<usize>; LABELS_A_SAMPLE],
}

impl<'a> Site<'a> {
    fn at(into: Poly<'a>, point: Vec3) -> Self {
        let (portal, labels) = (Portal::at(point), Default::default());
        let sample = Sample { point, stretch: portal };
        Self { sample, portal, into, changes_price: false, landing: None, labels }
    }
}

/// One way to a site.
#[derive(Clone, Copy)]
struct Label {
    site: usize,
    /// The label on the portal before. The start has none.
    parent: Option<usize>,
    /// The label at which the way last bent.
    anchor: usize,
    /// What the anchor sees through all the portals since, this one included.
    view: Portal,
    /// The latest label between the anchor and this one whose site changes the price.
    price_change: Option<usize>,
    /// Its cost without the tolls.
    walked: f64,
    /// With those of the polygon behind the site.
    paid: Paid,
}

/// The filter admits the breakables.
pub(super) struct Search<'a, F> {
    mesh: &'a NavMesh,
    filter: &'a F,
    request: Request<'a>,
    /// The least that a unit of distance can cost.
    least_rate: f32,
    /// Ways that cost this much are of no interest.
    ceiling: f64,
    tolls: Tolls<'a>,
    sites: Vec<Site<'a>>,
    /// The sites by which each polygon that was entered can be left.
    exits: BTreeMap<PolyRef, Range<usize>>,
    labels: Vec<Label>,
    /// By the bits of a lower bound on the whole way's cost. In a tie the latest goes first.
    open: BinaryHeap<(Reverse<u64>, usize)>,
}

const START: usize = 0;
const GOAL: usize = 1;

impl<'a, F: PolyFilter> Search<'a, F> {
    pub(super) fn new(
        mesh: &'a NavMesh,
        filter: &'a F,
        request: Request<'a>,
        bound: TollBound<'a>,
        ceiling: f32,
    ) -> Self {
        let Request { from, to, start, end } = request;
        let (start, end) = (from.closest_point(start).0, to.closest_point(end).0);
        Self {
            mesh,
            filter,
            request: Request { from, to, start, end },
            least_rate: mesh.cheapest_cost(filter),
            ceiling: ceiling.into(),
            tolls: Tolls::new(bound),
            sites: [Site::at(from, start), Site::at(to, end)].into(),
            exits: BTreeMap::new(),
            labels: Vec::new(),
            open: BinaryHeap::new(),
        }
    }

    pub(super) fn run(mut self) -> Result<Option<Way<'a>>> {
        self.offer(Label {
            site: START,
            parent: None,
            anchor: 0,
            view: Portal::at(self.request.start),
            price_change: None,
            walked: 0.0,
            paid: Paid::default(),
        });
        while let Some((_, index)) = self.open.pop() {
            let site = self.labels[index].site;
            if site == GOAL {
                return Ok(Some(self.trace(index)));
            }
            if self.sites[site].labels.contains(&Some(index)) {
                self.expand(index)?;
            }
        }
        Ok(None)
    }

    fn site_of(&self, label: usize) -> &Site<'a> {
        &self.sites[self.labels[label].site]
    }

    fn point_of(&self, label: usize) -> Vec3 {
        self.site_of(label).sample.point
    }

    /// The polygon that a label's way has just left.
    fn polygon_before(&self, label: usize) -> PolyRef {
        let parent = self.labels[label].parent;
        parent.map_or(PolyRef::NULL, |parent| self.site_of(parent).into.reference())
    }

    fn expand(&mut self, index: usize) -> Result<()> {
        let &Site { into: poly, changes_price, landing, .. } = self.site_of(index);
        // Only the cheap side of an edge is worth stepping onto and back from.
        let way_back = if changes_price { PolyRef::NULL } else { self.polygon_before(index) };
        let goal = (poly.reference() == self.request.to.reference()).then_some(GOAL);
        let exits = landing.map_or_else(|| self.exits_of(poly), |landing| landing..landing + 1);
        for site in exits.chain(goal) {
            if self.sites[site].into.reference() != way_back {
                let label = self.extended(index, site)?;
                self.offer(label);
            }
        }
        Ok(())
    }

    fn exits_of(&mut self, poly: Poly<'a>) -> Range<usize> {
        if let Some(known) = self.exits.get(&poly.reference()) {
            return known.clone();
        }
        let lanes = self.add_landings(poly);
        let first = self.sites.len();
        self.sites.extend(lanes);
        for link in poly.links().iter().filter(|link| self.filter.admits(link.info())) {
            let into = self.mesh.0.poly(link.target).filter(|_| link.wide_end().is_none());
            let Some(into) = into else { continue };
            let (left, right) = link.portal(poly.outline());
            let portal = Portal { left, right };
            let changes_price = self.rate(poly).is_none() || self.rate(poly) != self.rate(into);
            let fineness = if changes_price { FINE } else { COARSE };
            let samples = portal.samples([self.request.start, self.request.end], fineness);
            let labels = Default::default();
            let site = |sample| Site { sample, portal, into, changes_price, landing: None, labels };
            self.sites.extend(samples.into_iter().map(site));
        }
        self.exits.insert(poly.reference(), first..self.sites.len());
        first..self.sites.len()
    }

    /// Adds a site at the far end of some lanes of each wide connection that leaves a polygon. Returns those at
    /// their near ends.
    fn add_landings(&mut self, poly: Poly<'a>) -> Vec<Site<'a>> {
        let (world, mut entrances) = (&*self.mesh.0, Vec::new());
        for link in poly.links().iter().filter(|link| self.filter.admits(link.info())) {
            let Some((end, piece)) = link.wide_end().zip(world.connection(link.target)) else {
                continue;
            };
            let off = piece.links.get(end).filter(|off| self.filter.admits(off.info()));
            let far = off.and_then(|off| world.poly(off.target));
            let Some((far, lanes)) = far.zip(piece.lanes_from(end)) else { continue };
            let (start, goal) = (self.request.start, self.request.end);
            let direct = lanes.guess_between(start, goal);
            let spacing = FINE * (start.distance(link.midpoint) + link.midpoint.distance(goal));
            for share in lanes.samples(spacing).chain([direct]) {
                let lane = piece.lane_on_ground(world, share);
                let landing = Some(self.sites.len());
                self.sites.push(Site { changes_price: true, ..Site::at(far, lane[1 - end]) });
                let entrance = Site::at(Poly::off_mesh(piece), lane[end]);
                entrances.push(Site { changes_price: true, landing, ..entrance });
            }
        }
        entrances
    }

    /// What a unit of distance costs on a polygon, if it is ground and that is the same for every step.
    fn rate(&self, poly: Poly<'_>) -> Option<f32> {
        let (least, most) = self.mesh.0.cost_range(self.filter, poly.area());
        (poly.tile().is_some() && least == most).then_some(least)
    }

    /// The way of a label, carried on across its polygon to `site`. It has not paid for what is behind that.
    fn extended(&self, index: usize, site: usize) -> Result<Label> {
        let (label, entry, exit) = (self.labels[index], self.site_of(index), &self.sites[site]);
        let mut bent = Label {
            site,
            parent: Some(index),
            anchor: index,
            view: exit.portal,
            price_change: None,
            ..label
        };
        // A way onto or off a connection passes through one point, so it always bends there.
        let eye = self.point_of(label.anchor);
        let can_go_straight = entry.portal.left != entry.portal.right
            && exit.into.reference() != self.polygon_before(index)
            && label.view.lets_see(eye, exit.sample.point);
        if !can_go_straight {
            bent.walked = self.walk_to(&bent)?;
            return Ok(bent);
        }
        let mut straight = Label {
            anchor: label.anchor,
            view: label.view.narrowed(eye, exit.portal),
            price_change: if entry.changes_price { Some(index) } else { label.price_change },
            ..bent
        };
        straight.walked = self.walk_to(&straight)?;
        if straight.price_change.is_none() {
            return Ok(straight);
        }
        bent.walked = self.walk_to(&bent)?;
        Ok(if bent.walked < straight.walked { bent } else { straight })
    }

    /// The walk to a label's anchor, and on along the line from there, each part at its own price.
    fn walk_to(&self, label: &Label) -> Result<f64> {
        let (eye, exit) = (self.point_of(label.anchor), &self.sites[label.site]);
        let mut to = exit.sample.point;
        let mut next = if label.site == GOAL { PolyRef::NULL } else { exit.into.reference() };
        let mut walked = self.labels[label.anchor].walked;
        let changes =
            core::iter::successors(label.price_change, |&at| self.labels[at].price_change);
        for at in changes.chain([label.anchor]) {
            let Site { portal, into, .. } = *self.site_of(at);
            let from =
                if at == label.anchor { eye } else { portal.best_between(eye, exit.sample.point) };
            let step =
                Step { from, to, poly: into.info(), previous: self.polygon_before(at), next };
            walked += f64::from(self.mesh.0.cost(self.filter, into, &step)?);
            (to, next) = (from, into.reference());
        }
        Ok(walked)
    }

    /// Pays for the polygon behind a label's site, and queues it unless the site has better ones.
    fn offer(&mut self, mut label: Label) {
        let Site { into, mut labels, .. } = self.sites[label.site];
        label.paid = self.tolls.entering(self.mesh, label.paid, into);
        if labels.iter().flatten().any(|&old| self.dominates(&self.labels[old], &label)) {
            return;
        }
        let estimate = self.estimate(&label);
        // An open way is of interest only while it could still break something and stay below the ceiling.
        let first_toll =
            if label.paid == Paid::default() { self.mesh.least_break_cost() } else { 0.0 };
        if estimate + f64::from(first_toll) >= self.ceiling {
            return;
        }
        for slot in &mut labels {
            slot.take_if(|old| self.dominates(&label, &self.labels[*old]));
        }
        let outlook = |one: &Label| self.cost(one) + self.tolls.least_ahead(one.paid, into);
        let outlook_of =
            |slot: &Option<usize>| slot.map_or(f64::INFINITY, |old| outlook(&self.labels[old]));
        let worst = labels.iter_mut().max_by(|a, b| outlook_of(a).total_cmp(&outlook_of(b)));
        let Some(worst) = worst.filter(|worst| outlook(&label) < outlook_of(worst)) else { return };
        *worst = Some(self.labels.len());
        self.sites[label.site].labels = labels;
        self.open.push((Reverse(estimate.to_bits()), self.labels.len()));
        self.labels.push(label);
    }

    fn cost(&self, label: &Label) -> f64 {
        label.walked + self.tolls.total(label.paid)
    }

    /// Whether `ours` would be as cheap even if it paid all the tolls of `theirs`.
    fn dominates(&self, ours: &Label, theirs: &Label) -> bool {
        let lead = self.cost(theirs) + NOTICEABLE * theirs.walked - self.cost(ours);
        lead >= 0.0 && lead >= self.tolls.lacking(ours.paid, theirs.paid)
    }

    /// The least that the whole way can cost. It may yet be straightened to pass anywhere through the
    /// sample's stretch, so the detour that the sample itself makes is taken off.
    fn estimate(&self, label: &Label) -> f64 {
        let (Site { sample, into, .. }, end) = (&self.sites[label.site], self.request.end);
        let eye = label.parent.map_or(sample.point, |_| self.point_of(label.anchor));
        let length = |from: Vec3, to: Vec3| libm::sqrtf(plan::distance_squared(from, to));
        let best = sample.stretch.best_between(eye, end);
        let ahead = length(eye, best) + length(best, end) - length(eye, sample.point);
        let walk = (label.walked + f64::from(self.least_rate * ahead)).max(0.0);
        walk + self.tolls.total(label.paid) + self.tolls.least_ahead(label.paid, *into)
    }

    /// Goes back from the goal, and puts a point where each straight line crosses each portal.
    fn trace(&self, goal: usize) -> Way<'a> {
        let (mut legs, mut line_end, mut to) = (Vec::new(), goal, self.request.end);
        for at in core::iter::successors(self.labels[goal].parent, |&at| self.labels[at].parent) {
            let (Site { portal, into, .. }, anchor) =
                (self.site_of(at), self.labels[line_end].anchor);
            let from = if at == anchor {
                line_end = at;
                self.point_of(at)
            } else {
                portal.best_between(self.point_of(anchor), self.point_of(line_end))
            };
            legs.push(Leg { poly: *into, from, to });
            to = from;
        }
        legs.reverse();
        Way(legs)
    }
}
