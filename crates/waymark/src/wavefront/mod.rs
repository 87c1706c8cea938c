//! The cheapest ways over ground that slopes and differs in cost, to within about a percent.
//!
//! No exact method for this is practical (Mitchell and Papadimitriou, "The Weighted Region Problem", 1991).
//! This one spreads a wavefront from face to face as *windows*, like Surazhsky and others, "Fast Exact and
//! Approximate Geodesics on Meshes", 2005. A window is a stretch of an edge that is reached in a straight line
//! from one source. Across an edge it goes straight on, or is refracted if the cost changes there, or starts
//! again from its own end. Windows would multiply without bound, so only those go on that are the cheapest
//! at one of a few *samples* on their edge.
//!
//! The ground is `faces` with `contacts` between them. `spread` takes a `window` across a face, where a
//! search for costs alone may `merge` those that come of it. `trace` follows the labels back.

mod contacts;
mod faces;
mod merge;
mod spread;
mod trace;
mod window;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

pub(crate) use faces::Resolution;
use faces::{Faces, NONE};
pub(crate) use spread::Inflow;
pub(crate) use trace::{Arrival, Crossing};
use window::Window;

use crate::nav_mesh::World;
use crate::ranked::Ranked;
use crate::{Poly, PolyFilter, PolyRef, Result, Step, Vec3};

/// The memory of a search that made more labels is not kept.
const KEPT_LABELS: usize = 1 << 17;

/// No more faces are kept for the next search. They take about 10 MB.
const KEPT_FACES: usize = 1 << 15;

/// Some ways from the source, and how they came about.
#[derive(Debug, Clone, Copy)]
struct Label {
    front: Front,
    /// The entry into the face that they have just crossed.
    entry: u32,
}

#[derive(Debug, Clone, Copy)]
enum Front {
    /// They leave a face by this edge.
    Window { edge: u32, window: Window },
    /// They stand on a face: at a source, or after the connection that was taken at this link end.
    Point { face: u32, position: Vec3, cost: f32, link_end: u32 },
}

/// That the ways of a label have gone into a face.
#[derive(Debug, Clone, Copy)]
struct Entry {
    label: u32,
    /// Of the label's edge, if it has one.
    contact: u32,
    /// The entry into the same face before this one.
    earlier: u32,
}

/// What a search that looks for one point knows of it.
#[derive(Debug, Clone, Copy)]
struct Goal {
    face: u32,
    position: Vec3,
    /// The least that a unit of distance can cost.
    least_rate: f32,
    /// The cheapest way so far, or what it has to beat.
    cost: f32,
    entry: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Wavefront {
    ground: Faces,
    labels: Vec<Label>,
    entries: Vec<Entry>,
    /// Labels, by a lower bound on the cost.
    open: BinaryHeap<Reverse<Ranked>>,
    goal: Option<Goal>,
    /// Whether the ways lead to the sources, and not from them.
    is_backwards: bool,
    /// In the order in which they were first entered.
    entered_faces: Vec<u32>,
}

/// The mesh, and what it costs to walk on it.
pub(crate) struct Prices<'a, F> {
    pub world: &'a World,
    pub filter: &'a F,
}

impl Wavefront {
    pub(crate) fn restart(&mut self, resolution: Resolution, is_backwards: bool) {
        if self.labels.len() > KEPT_LABELS {
            *self = Self::default();
        }
        self.ground.restart(resolution);
        self.begin(is_backwards);
    }

    /// Like [`restart`](Self::restart), on the snapshot of the last search. Its faces are kept, which spares
    /// making them again and changes no result.
    pub(crate) fn restart_on_same_mesh(&mut self, resolution: Resolution, is_backwards: bool) {
        if self.ground.resolution != resolution
            || self.ground.faces.len() > KEPT_FACES
            || self.labels.len() > KEPT_LABELS
        {
            return self.restart(resolution, is_backwards);
        }
        self.entered_faces.iter().for_each(|&face| self.ground.forget_ways(face));
        self.begin(is_backwards);
    }

    fn begin(&mut self, is_backwards: bool) {
        self.labels.clear();
        self.entries.clear();
        self.open.clear();
        self.entered_faces.clear();
        (self.goal, self.is_backwards) = (None, is_backwards);
    }

    /// Makes the search look for a way to one point of a ground polygon that costs less than `cost`.
    pub(crate) fn aim_at<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        (poly, position): (Poly<'_>, Vec3),
        cost: f32,
    ) {
        let (face, least_rate) = (
            self.ground.at(prices.world, poly, position),
            prices.world.cheapest_cost(prices.filter),
        );
        self.goal = Some(Goal { face, position, least_rate, cost, entry: NONE });
    }

    /// Adds a point of a ground polygon, from which the wavefront spreads.
    pub(crate) fn add_source(&mut self, world: &World, (poly, position): (Poly<'_>, Vec3)) {
        let face = self.ground.at(world, poly, position);
        self.queue(Label {
            front: Front::Point { face, position, cost: 0.0, link_end: NONE },
            entry: NONE,
        });
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.open.is_empty()
    }

    /// Spreads until it has entered `budget` new faces, and returns how many it did.
    pub(crate) fn advance<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        budget: usize,
    ) -> Result<usize> {
        let before = self.entered_faces.len();
        while self.entered_faces.len() - before < budget
            && let Some(Reverse(entry)) = self.open.pop()
        {
            if self.goal.is_some_and(|goal| entry.rank() >= goal.cost) {
                self.open.clear();
                break;
            }
            self.expand(prices, entry.number())?;
        }
        Ok(self.entered_faces.len() - before)
    }

    /// Spreads until it has entered the face that holds a point of a ground polygon, or can go no further.
    pub(crate) fn advance_into<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        (poly, position): (Poly<'_>, Vec3),
    ) -> Result<()> {
        let face = self.ground.at(prices.world, poly, position) as usize;
        while self.ground.faces[face].last_entry == NONE
            && let Some(Reverse(entry)) = self.open.pop()
        {
            self.expand(prices, entry.number())?;
        }
        Ok(())
    }

    /// Spreads until all ways that are still open cost more than `cost`. Returns whether any did not.
    pub(crate) fn advance_to<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        cost: f32,
    ) -> Result<bool> {
        let mut has_advanced = false;
        while let Some(&Reverse(entry)) = self.open.peek().filter(|entry| entry.0.rank() <= cost) {
            self.open.pop();
            self.expand(prices, entry.number())?;
            has_advanced = true;
        }
        Ok(has_advanced)
    }

    fn expand<F: PolyFilter>(&mut self, prices: &Prices<'_, F>, label: u32) -> Result<()> {
        let edge = match self.labels[label as usize].front {
            Front::Point { face, .. } => return self.enter(prices, face, label, NONE),
            Front::Window { edge, .. } => edge,
        };
        let mut samples = self.ground.edges[edge as usize].samples.clone();
        if !samples.any(|sample| self.ground.samples[sample as usize].label == label) {
            return Ok(());
        }
        for contact in self.ground.contacts_of(prices.world, edge) {
            let face = self.ground.edges[self.ground.contacts[contact as usize].edge as usize].face;
            // A way may start on ground that the filter refuses, but never enters any.
            let owner = self.ground.faces[self.ground.edges[edge as usize].face as usize].poly;
            let next = self.ground.faces[face as usize].poly;
            let entered = if self.is_backwards { owner } else { next };
            if owner.reference == next.reference || prices.filter.admits(entered) {
                self.enter(prices, face, label, contact)?;
            }
        }
        Ok(())
    }

    /// Adds a label to the open list, unless it cannot lead to a cheaper way to the goal.
    #[inline]
    fn queue(&mut self, label: Label) {
        let bound = match (label.front, self.goal) {
            (Front::Point { cost, .. }, None) => cost,
            (Front::Point { cost, position, .. }, Some(goal)) => {
                cost + goal.least_rate * position.distance(goal.position)
            }
            (Front::Window { window, .. }, None) => window.cost_at(window.clamp(window.source.x)),
            (Front::Window { edge, window }, Some(goal)) => {
                // The dearer side is priced like the cheaper, but for what it must cost to reach the edge.
                let target = self.ground.edges[edge as usize].unfold(goal.position);
                let rate = goal.least_rate.min(window.rate);
                let nearest = window.source.distance([window.clamp(window.source.x), 0.0].into());
                let even = Window { rate, ..window };
                even.cost_via(even.crossing(target, rate), target, rate)
                    + (window.rate - rate) * nearest
            }
        };
        if self.goal.is_none_or(|goal| bound < goal.cost) {
            self.open.push(Reverse(Ranked::new(bound, self.labels.len() as u32)));
        }
        self.labels.push(label);
    }
}

impl<F: PolyFilter> Prices<'_, F> {
    /// Whether the filter may charge by more than the area and the distance.
    pub(crate) fn are_uneven(&self) -> bool {
        let mut ranges = self.world.areas().map(|area| self.world.cost_range(self.filter, area));
        ranges.any(|(least, most)| least != most)
    }

    /// What a filter charges for a move on a polygon or connection, against the wavefront if that is
    /// `is_backwards`.
    pub(crate) fn of_move(
        &self,
        poly: PolyRef,
        [from, to]: [Vec3; 2],
        is_backwards: bool,
    ) -> Result<f32> {
        let poly = self.world.argument("mesh", poly)?;
        let (from, to) = if is_backwards { (to, from) } else { (from, to) };
        let (previous, next) = (PolyRef::NULL, PolyRef::NULL);
        self.world.cost(self.filter, poly, &Step { from, to, poly: poly.info(), previous, next })
    }
}
