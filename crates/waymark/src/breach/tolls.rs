//! The sets of breakables that ways have paid for. A set has a number, so a label stays small.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::toll_bound::TollBound;
use crate::{NavMesh, Poly};

/// The number of a set. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Paid(usize);

struct Set {
    /// Each gate with its toll, sorted.
    gates: Vec<(u64, f32)>,
    total: f64,
    /// The least that is left to pay behind any of them.
    least_behind: f64,
}

pub(super) struct Tolls<'a> {
    bound: TollBound<'a>,
    sets: Vec<Set>,
    /// What a set becomes with one more gate.
    successors: BTreeMap<(Paid, u64), Paid>,
}

impl Set {
    fn find(&self, gate: u64) -> Result<usize, usize> {
        self.gates.binary_search_by_key(&gate, |&(other, _)| other)
    }
}

impl<'a> Tolls<'a> {
    pub(super) fn new(bound: TollBound<'a>) -> Self {
        let empty = Set { gates: Vec::new(), total: 0.0, least_behind: f64::INFINITY };
        Self { bound, sets: vec![empty], successors: BTreeMap::new() }
    }

    /// `paid`, with the breakables over a polygon.
    pub(super) fn entering(&mut self, mesh: &NavMesh, paid: Paid, poly: Poly<'_>) -> Paid {
        mesh.breakables_over(poly).fold(paid, |paid, (gate, toll)| self.adding(paid, gate, toll))
    }

    fn adding(&mut self, paid: Paid, gate: u64, toll: f32) -> Paid {
        let Err(at) = self.sets[paid.0].find(gate) else { return paid };
        *self.successors.entry((paid, gate)).or_insert_with(|| {
            let Set { gates, total, least_behind } = &self.sets[paid.0];
            self.sets.push(Set {
                gates: [&gates[..at], &[(gate, toll)], &gates[at..]].concat(),
                total: total + f64::from(toll),
                least_behind: least_behind.min(self.bound.behind_gate(gate)),
            });
            Paid(self.sets.len() - 1)
        })
    }

    pub(super) fn total(&self, paid: Paid) -> f64 {
        self.sets[paid.0].total
    }

    /// The least that a way from a polygon still has to pay.
    pub(super) fn least_ahead(&self, paid: Paid, poly: Poly<'_>) -> f64 {
        self.bound.at_polygon(poly).min(self.sets[paid.0].least_behind)
    }

    /// The tolls that `ours` lacks and `theirs` has paid.
    pub(super) fn lacking(&self, ours: Paid, theirs: Paid) -> f64 {
        if ours == theirs {
            return 0.0;
        }
        let [ours, theirs] = [ours, theirs].map(|paid| &self.sets[paid.0]);
        let lacking = theirs.gates.iter().filter(|&&(gate, _)| ours.find(gate).is_err());
        lacking.map(|&(_, toll)| f64::from(toll)).sum()
    }
}
