//! A few wide connections with straight legs between them in, the lanes that make the whole way shortest out.
//!
//! The length is a sum of distances, each of which depends on one lane or on two that follow each other. So it is
//! convex, and its second derivatives form a tridiagonal matrix. This is Newton's method, projected onto the
//! lanes that there are (Bertsekas, 1982).

use glam::DVec3;

use crate::Vec3;
use crate::lanes::Lanes;

/// So many are chosen together. A lane hardly depends on one that is further ahead.
pub(super) const MAX_LINKS: usize = 8;

/// A distance counts as the hypotenuse over this, which rounds off its kink at zero.
const ROUNDING: f64 = 1e-3;

const MAX_STEPS: usize = 40;
const MAX_HALVINGS: usize = 24;

/// A step that gains less than this length is the last.
const LEAST_GAIN: f64 = 1e-8;

/// For each connection, its lane.
pub(super) type Shares = [f32; MAX_LINKS];

type Vector = [f64; MAX_LINKS];

/// One connection of a chain.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stage {
    pub lanes: Lanes,
    /// What a unit of a lane's length counts.
    pub rate: f32,
    /// The corner that the way comes from; `None` if it comes straight from the connection before.
    pub before: Option<Vec3>,
    /// The corner that it goes on to; `None` if it goes straight to the next connection.
    pub after: Option<Vec3>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Chain {
    stages: [Stage; MAX_LINKS],
    len: usize,
}

/// The length for some lanes, and its derivatives by their shares.
#[derive(Default)]
struct Expansion {
    length: f64,
    slopes: Vector,
    curvatures: Vector,
    /// The mixed derivative by each share and the one before it.
    couplings: Vector,
}

impl Chain {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// There must be room.
    pub(super) fn push(&mut self, stage: Stage) {
        self.stages[self.len] = stage;
        self.len += 1;
    }

    pub(super) fn stages(&self) -> &[Stage] {
        &self.stages[..self.len]
    }

    pub(super) fn stages_mut(&mut self) -> &mut [Stage] {
        &mut self.stages[..self.len]
    }

    pub(super) fn forget_corners(&mut self) {
        self.stages_mut().iter_mut().for_each(|stage| (stage.before, stage.after) = (None, None));
    }

    /// How far apart two choices of lanes are at most, in world units.
    pub(super) fn greatest_move(&self, from: &Shares, to: &Shares) -> f32 {
        let moves = self.stages().iter().zip(from.iter().zip(to));
        moves.map(|(stage, (from, to))| (to - from).abs() * stage.lanes.width()).fold(0.0, f32::max)
    }

    pub(super) fn best_shares(&self, first_guess: Shares) -> Shares {
        let mut shares = first_guess.map(f64::from);
        let mut here = self.expand(&shares);
        for _ in 0..MAX_STEPS {
            let Some((next, there)) = self.descend(&shares, &here) else { break };
            let gain = here.length - there.length;
            (shares, here) = (next, there);
            if gain < LEAST_GAIN {
                break;
            }
        }
        shares.map(|share| share as f32)
    }

    /// Takes Newton's step, or as much of it as makes the way shorter.
    fn descend(&self, shares: &Vector, here: &Expansion) -> Option<(Vector, Expansion)> {
        let step = here.newton_step(&shares[..self.len]);
        let longest = step.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
        let mut scale = Some(1.0 / longest.max(1.0)).filter(|_| longest > 1e-7)?;
        for _ in 0..MAX_HALVINGS {
            let next = core::array::from_fn(|at| (shares[at] + scale * step[at]).clamp(0.0, 1.0));
            let there = self.expand(&next);
            // A step that gains only a little of what the slope promises has leapt over the valley.
            let promised: f64 =
                (0..self.len).map(|at| here.slopes[at] * (shares[at] - next[at])).sum();
            if there.length < here.length - 0.25 * promised.max(0.0) {
                return Some((next, there));
            }
            scale *= 0.5;
        }
        None
    }

    fn expand(&self, shares: &Vector) -> Expansion {
        let (mut sum, level) = (Expansion::default(), DVec3::new(1.0, 0.0, 1.0));
        let (mut last_exit, mut last_span) = (DVec3::ZERO, DVec3::ZERO);
        for (at, Stage { lanes, rate, before, after }) in self.stages().iter().enumerate() {
            let [(entry, entry_span), (exit, exit_span)] =
                [lanes.entry, lanes.exit].map(|[first, last]| {
                    let span = last.as_dvec3() - first.as_dvec3();
                    (first.as_dvec3() + span * shares[at], span)
                });
            let (from, from_span) =
                before.map_or((last_exit, last_span), |corner| (corner.as_dvec3(), DVec3::ZERO));
            sum.add(at, 1.0, (entry - from) * level, [-from_span * level, entry_span * level]);
            sum.add(at, (*rate).into(), exit - entry, [DVec3::ZERO, exit_span - entry_span]);
            if let Some(corner) = after {
                sum.add(
                    at,
                    1.0,
                    (exit - corner.as_dvec3()) * level,
                    [DVec3::ZERO, exit_span * level],
                );
            }
            (last_exit, last_span) = (exit, exit_span);
        }
        sum
    }
}

impl Expansion {
    /// Adds the length of `way`, which changes by `rates` with the share before `at` and with that at `at`.
    fn add(&mut self, at: usize, weight: f64, way: DVec3, rates: [DVec3; 2]) {
        let length = DVec3::new(way.length(), ROUNDING, 0.0).length();
        let slopes = rates.map(|rate| rate.dot(way) / length);
        let second = |a: usize, b: usize| (rates[a].dot(rates[b]) - slopes[a] * slopes[b]) / length;
        self.length += weight * length;
        self.slopes[at] += weight * slopes[1];
        self.curvatures[at] += weight * second(1, 1);
        if let Some(before) = at.checked_sub(1) {
            self.slopes[before] += weight * slopes[0];
            self.curvatures[before] += weight * second(0, 0);
            self.couplings[at] += weight * second(0, 1);
        }
    }

    /// By the Thomas algorithm. An outer lane stays where it is if the way would be shorter beyond it.
    fn newton_step(&self, shares: &[f64]) -> Vector {
        let is_free = |at: usize| {
            (shares[at] > 0.0 || self.slopes[at] < 0.0)
                && (shares[at] < 1.0 || self.slopes[at] > 0.0)
        };
        let coupling =
            |at: usize| if is_free(at) && is_free(at - 1) { self.couplings[at] } else { 0.0 };
        let (mut pivots, mut step) = ([0.0; MAX_LINKS], [0.0; MAX_LINKS]);
        for at in 0..shares.len() {
            pivots[at] = self.curvatures[at];
            step[at] = if is_free(at) { -self.slopes[at] } else { 0.0 };
            if at > 0 {
                let factor = coupling(at) / pivots[at - 1];
                pivots[at] -= factor * coupling(at);
                step[at] -= factor * step[at - 1];
            }
            pivots[at] = pivots[at].max(1e-9);
        }
        for at in (0..shares.len()).rev() {
            let ahead = if at + 1 < shares.len() { coupling(at + 1) * step[at + 1] } else { 0.0 };
            step[at] = (step[at] - ahead) / pivots[at];
        }
        step
    }
}
