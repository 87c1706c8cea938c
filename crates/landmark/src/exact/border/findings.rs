//! What the probe found in the cells of unclear spans. Most of them lie on the border, and this saves
//! the walk along it from probing them again.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, IVec2};

use super::probe::Probe;
use crate::exact::convex::Plane;
use crate::exact::ground::Ground;

/// Two planes that are nowhere further apart than this in a cell give the same findings.
const SAME_GROUND: f64 = 0.02;

struct Finding {
    span: u32,
    /// The ground from which it was seen.
    beside: Plane,
    points: Range<usize>,
}

#[derive(Default)]
pub(in crate::exact) struct Findings {
    all: Vec<Finding>,
    points: Vec<DVec2>,
    /// For each span, the number of its finding plus one, once they are [indexed](Self::index).
    of_span: Vec<u32>,
}

impl Findings {
    pub(super) fn add(&mut self, span: u32, probe: &Probe) {
        let start = self.points.len();
        self.points.extend_from_slice(&probe.found);
        self.all.push(Finding { span, beside: probe.beside, points: start..self.points.len() });
    }

    pub(super) fn append(&mut self, other: Self) {
        let shift = self.points.len();
        let shifted = |one: Finding| Finding {
            points: one.points.start + shift..one.points.end + shift,
            ..one
        };
        self.all.extend(other.all.into_iter().map(shifted));
        self.points.extend(other.points);
    }

    pub(super) fn index(&mut self, spans: usize) {
        self.of_span = alloc::vec![0; spans];
        self.all.iter().zip(1..).for_each(|(one, number)| self.of_span[one.span as usize] = number);
    }

    /// What is in the way in a cell of the grid, if that is known for this ground `beside` it.
    #[inline]
    pub(super) fn get(&self, ground: Ground, cell: IVec2, beside: Plane) -> Option<&[DVec2]> {
        let (spans, centre) =
            (ground.field.cell(cell.x as usize, cell.y as usize), cell.as_dvec2() + 0.5);
        let mut findings = self.of_span[spans]
            .iter()
            .filter_map(|number| self.all.get(number.wrapping_sub(1) as usize));
        let same = findings.find(|one| {
            let bend = (one.beside.gradient - beside.gradient).abs().element_sum() / 2.0;
            (one.beside.height(centre) - beside.height(centre)).abs() + bend <= SAME_GROUND
        });
        same.map(|one| &self.points[one.points.clone()])
    }
}
