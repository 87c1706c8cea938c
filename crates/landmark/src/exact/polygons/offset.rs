//! A stretch of border in, its raw offset curve out: the line an agent's radius from it, loops and all.
//!
//! Between the two lie a strip for each edge and a wedge for each outer corner. All of those run
//! counter-clockwise, so the winding number finds their union (Chen and McMains, "Polygon offsetting by
//! computing winding numbers", 2005).

use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, IVec2};

use crate::exact::border::Corner;
use crate::exact::space::{to_cells, to_units};

/// The most that the curve turns at one corner. Its corners lie outside the true arc, by 5% of the radius.
const WIDEST_TURN: f64 = PI / 5.0;
const COS_WIDEST_TURN: f64 = 0.81;

/// A turn sharper than this cosine is the tip of a slit, whichever way rounding made it turn.
const COS_REVERSAL: f64 = -0.7;

#[derive(Default)]
pub(super) struct Offset {
    /// The border's corners, none twice running, each with the clearance of the edge that starts there.
    border: Vec<(IVec2, f64)>,
    /// It runs the same way as the border, and starts and ends at the same points if that is open.
    pub(super) curve: Vec<IVec2>,
}

impl Offset {
    /// `corners` ends with the far end of the last edge, which for a whole ring is its first corner.
    pub(super) fn of(&mut self, corners: impl Iterator<Item = Corner>, is_ring: bool, radius: f64) {
        self.border.clear();
        self.curve.clear();
        for corner in corners {
            let (at, clearance) = (to_units(corner.at), radius + corner.bulge);
            match self.border.last_mut() {
                Some(last) if last.0 == at => last.1 = last.1.max(clearance),
                _ => self.border.push((at, clearance)),
            }
        }
        let last = self.border.len() - 1;
        match (last, is_ring) {
            (0, _) => self.circle(is_ring),
            (_, true) => {
                (0..last).for_each(|at| self.join(at.checked_sub(1).unwrap_or(last - 1), at));
            }
            (_, false) => {
                let (backwards, forwards) =
                    (-self.edge(0).normalize(), self.edge(last - 1).normalize());
                self.curve.push(self.border[0].0);
                let [backwards, forwards] =
                    [backwards * self.border[0].1, forwards * self.border[last - 1].1];
                self.add_beside(0, backwards);
                self.arc(0, backwards, FRAC_PI_2);
                (1..last).for_each(|at| self.join(at - 1, at));
                self.arc(last, forwards.perp(), FRAC_PI_2);
                self.add_beside(last, forwards);
                self.curve.push(self.border[last].0);
            }
        }
        if is_ring {
            self.curve.push(self.curve[0]);
        }
    }

    fn edge(&self, from: usize) -> DVec2 {
        to_cells(self.border[from + 1].0 - self.border[from].0)
    }

    fn add_beside(&mut self, corner: usize, offset: DVec2) {
        self.curve.push(self.border[corner].0 + to_units(offset));
    }

    /// Round a post that is too thin to have two corners.
    fn circle(&mut self, is_ring: bool) {
        if is_ring {
            self.arc(0, DVec2::X * self.border[0].1, TAU);
        }
    }

    /// Leads the curve from the edge that starts at `before` to that which starts at `corner`.
    fn join(&mut self, before: usize, corner: usize) {
        let (arriving, leaving) = (self.edge(before), self.edge(corner));
        let [first, second] = [arriving, leaving].map(|edge| edge.normalize().perp());
        let (cos, sin) = (first.dot(second), first.perp_dot(second));
        let [own, next] = [before, corner].map(|edge| self.border[edge].1);
        let clearance = own.max(next);
        let is_inner = sin > 0.0 && !self.reverses(before, leaving);
        let has_room =
            2.0 * clearance * sin < (1.0 + cos) * arriving.length().min(leaving.length());
        if is_inner && has_room && sin > 0.5 {
            self.add_beside(corner, (first * next - second * own).perp() / sin);
        } else if (is_inner && has_room) || (sin <= 0.0 && cos >= COS_WIDEST_TURN) {
            self.add_beside(corner, (first + second) * (clearance / (1.0 + cos)));
        } else if is_inner {
            self.add_beside(corner, first * own);
            self.add_beside(corner, DVec2::ZERO);
            self.add_beside(corner, second * next);
        } else {
            let angle = libm::atan2(-sin, cos);
            self.arc(corner, first * clearance, if angle < 0.0 { angle + TAU } else { angle });
        }
    }

    /// Whether the border has turned back between an edge that is `leaving` a corner and one that
    /// ends less than a cell before it. The edge that starts at `before` ends at the corner.
    fn reverses(&self, mut before: usize, leaving: DVec2) -> bool {
        let (count, mut walked) = (self.border.len() - 1, 0.0);
        for _ in 0..count.min(4) {
            let edge = self.edge(before);
            let length = edge.length();
            if edge.dot(leaving) < COS_REVERSAL * length * leaving.length() {
                return true;
            }
            (before, walked) = (before.checked_sub(1).unwrap_or(count - 1), walked + length);
            if walked > 1.0 {
                break;
            }
        }
        false
    }

    /// Clockwise from the end of a `radius`, by sides that touch the circle.
    fn arc(&mut self, corner: usize, radius: DVec2, angle: f64) {
        let count = (angle / WIDEST_TURN - 1e-3) as u32 + 1;
        let (sin, cos) = libm::sincos(angle / f64::from(2 * count));
        let half_turn = DVec2::new(cos, -sin);
        let mut direction = half_turn.rotate(radius) / cos;
        for _ in 0..count {
            self.add_beside(corner, direction);
            direction = half_turn.rotate(half_turn.rotate(direction));
        }
    }
}
