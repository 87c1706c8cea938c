//! The traced points of one ring in, a line through them out that neither doubles back nor enters hollows.

use alloc::vec::Vec;

use glam::DVec2;

use super::sides::Side;
use crate::exact::convex::distance_to_segment;
use crate::exact::space::Rules;

/// The longest piece of a wall that is found in two cells running, unless it only grazes their side.
const OVERLAP: f64 = 0.25;

/// A point this near the line of the last edge lies on it. An edge is extended that way to a limited
/// length, so that such errors cannot add up.
const STRAIGHT: f64 = 2e-4;
const LONGEST_EDGE: f64 = 24.0;

pub(super) struct Outline {
    pub(super) points: Vec<DVec2>,
    /// For each point, the middle of the clear cell from which it was last seen.
    eyes: Vec<DVec2>,
    /// The sides that are [fixed](Side::is_fixed), each with the number of points before its own.
    pub(super) fixed: Vec<(Side, usize)>,
    crack: f64,
    widest_hollow_squared: f64,
}

impl Outline {
    pub(super) fn new(rules: &Rules) -> Self {
        let (points, eyes, fixed) = Default::default();
        // A disc reaches into a gap by the square of its width over eight times the radius.
        let widest_hollow_squared = 8.0 * rules.radius * 2.0 * rules.trace_error;
        Self { points, eyes, fixed, crack: rules.crack, widest_hollow_squared }
    }

    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.eyes.clear();
        self.fixed.clear();
    }

    #[inline]
    pub(super) fn add_side(&mut self, side: Side, points: &[DVec2]) {
        if side.is_fixed {
            self.fixed.push((side, self.points.len()));
        }
        let eye = side.at.centre();
        for &point in points {
            if self.extend_last_edge(point) {
                self.eyes.pop();
            } else {
                self.bridge_hollows(point);
                self.points.push(point);
            }
            self.eyes.push(eye);
        }
    }

    /// Makes the last edge stand for a point, as it is or extended, and returns whether it could.
    #[inline]
    fn extend_last_edge(&mut self, point: DVec2) -> bool {
        let is_free = self.fixed.last().is_none_or(|&(_, before)| before < self.points.len());
        let [.., before, last] = &mut self.points[..] else {
            return self.points.last() == Some(&point);
        };
        let (edge, chord) = (*last - *before, point - *before);
        let (aside, ahead) = (edge.perp_dot(chord), edge.dot(point - *last));
        let is_in_line = aside * aside <= STRAIGHT * STRAIGHT * edge.length_squared();
        if is_in_line
            & is_free
            & (ahead > 0.0)
            & (chord.length_squared() < LONGEST_EDGE * LONGEST_EDGE)
        {
            *last = point;
            return true;
        }
        // What is looked at in two cells overlaps a little, and the ring must not double back for that.
        point.distance_squared(*last) < OVERLAP * OVERLAP
            && distance_to_segment(point, [*before, *last]) < self.crack
    }

    /// A hollow that is too narrow for the agent to feel is bridged at once, as in Graham's scan. The tip
    /// of a slit can look like one, but it is seen from beyond.
    fn bridge_hollows(&mut self, point: DVec2) {
        while let ([.., before, last], [.., _, eye]) = (&self.points[..], &self.eyes[..]) {
            let chord = point - *before;
            let behind = (*last - *before).perp_dot(chord);
            let is_between = (*last - *before).dot(*last - point) <= 0.0;
            let is_hollow = (behind >= 0.0)
                & (is_between | (behind * behind > 0.01 * chord.length_squared()))
                & (chord.perp_dot(*eye - *before) > 0.0);
            if !is_hollow | (chord.length_squared() > self.widest_hollow_squared) {
                break;
            }
            self.points.pop();
            self.eyes.pop();
        }
        let (count, fixed) = (self.points.len(), self.fixed.iter_mut().rev());
        fixed.take_while(|(_, before)| *before > count).for_each(|(_, before)| *before = count);
    }
}
