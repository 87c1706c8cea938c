//! Spans in, what rounding to voxels could have hidden at each out. It reads no triangles, and clears
//! most spans at once. Heights are in whole cell heights.

use alloc::vec::Vec;
use core::iter::successors;

use super::marks::{EDGES, Evenness, NEAR_EDGE, UNEVEN, mark_spans};
use crate::compact::{NONE, Spans};
use crate::exact::ground::{Foothold, Ground};
use crate::heightfield::cells;
use crate::lattice::{NEG_X, NEG_Z, turn};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    /// Its ground is level and nothing stands on it, but it may end within the cell.
    Ledge,
    /// A step, a ledge or a ceiling may spoil it.
    Anything,
    /// A gentle rise may be a steep flank, or leave too little room under its ceiling.
    Rise,
}

#[derive(Clone, Copy)]
pub(super) struct Doubts<'a> {
    ground: Ground<'a>,
    spans: &'a Spans,
    /// The least rise between two floors that can hide a step above the climb.
    doubtful_rise: i32,
    /// The least headroom that is certainly enough.
    sure_headroom: i32,
    /// The most that a slope rises in one cell, and that anything may in two.
    slope_rise: i32,
    rise_in_two_cells: i32,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(ground: Ground<'a>) -> Self {
        let frame = &ground.field.frame;
        let [height, climb] =
            [frame.agent.height, frame.agent.climb].map(|size| frame.in_cell_heights(size));
        Self {
            ground,
            spans: &ground.field.spans,
            doubtful_rise: (ground.rules.climb / ground.space.cell_height) as i32,
            sure_headroom: height.into(),
            slope_rise: frame.smooth_rise(1, height).into(),
            rise_in_two_cells: frame.smooth_rise(2, height).max(climb).into(),
        }
    }

    /// The [marks](super::marks) of all spans. Those that have none are clear.
    pub(super) fn marks(&self) -> Vec<u8> {
        // A step is partly hidden by ground that falls towards its foot, by up to twice that fall.
        let least_rise = ((self.doubtful_rise + 2) / 3).max(1);
        let even = Evenness {
            most_rise: cells(least_rise - 1),
            least_headroom: cells(self.sure_headroom + least_rise),
        };
        mark_spans(self.spans, even)
    }

    /// For a span with marks. `None` if it is unclear whatever the triangles say.
    #[inline(always)]
    pub(super) fn of(&self, span: u32, marks: &[u8]) -> Option<Doubt> {
        let is_inside = marks[span as usize] & NEAR_EDGE == 0;
        if !is_inside && self.is_too_thin(span, marks) {
            None
        } else if marks[span as usize] & UNEVEN == 0 {
            Some(Doubt::Ledge)
        } else {
            self.of_uneven(span, is_inside)
        }
    }

    #[inline(never)]
    fn of_uneven(&self, span: u32, is_inside: bool) -> Option<Doubt> {
        let rises = self.rises(span);
        if [NEG_X, NEG_Z].into_iter().any(|side| self.is_ladder([-rises[side], rises[side ^ 2]])) {
            None
        } else if !is_inside
            || self.headroom(span, span) < self.sure_headroom
            || self.may_top_a_cliff(span)
        {
            Some(Doubt::Anything)
        } else {
            Some(Doubt::Rise)
        }
    }

    /// Whether a span has links to all eight cells round it.
    #[inline(always)]
    pub(super) fn is_inside(&self, span: u32) -> bool {
        let links = self.links(span);
        (0..4).fold(true, |all, side| all & (self.links(links[side])[turn(side)] != NONE))
    }

    /// Whether an agent on any span that is linked to `span` fits under its ceiling.
    /// No link rises more than its height and its climb together.
    #[inline]
    pub(super) fn has_ample_headroom(&self, span: u32) -> bool {
        self.headroom(span, span) >= 2 * self.sure_headroom + self.doubtful_rise
    }

    /// Whether the ceiling of `span` may be too low for an agent on the higher span `next` to it.
    #[inline]
    pub(super) fn may_have_lintel(&self, span: u32, next: u32) -> bool {
        self.floor(next) > self.floor(span) && self.headroom(next, span) < self.sure_headroom
    }

    /// Whether the floors within three cells of a span are nearly the climb apart.
    pub(super) fn is_uneven_around(&self, at: Foothold) -> bool {
        let line =
            |side| successors(Some(at), move |&from| self.ground.neighbour(from, side)).take(4);
        let floors = (0..4).flat_map(line).map(|one| self.floor(one.span));
        let (low, high) =
            floors.fold((i32::MAX, 0), |(low, high), one| (low.min(one), high.max(one)));
        high - low + 1 >= self.doubtful_rise
    }

    /// Whether the ground within two cells may lie more than the climb below.
    fn may_top_a_cliff(&self, span: u32) -> bool {
        let fall_to =
            |other: u32| if other == NONE { 0 } else { self.floor(span) - self.floor(other) };
        (0..4).any(|side| {
            let next = self.links(span)[side];
            let [straight_on, diagonal] = [side, turn(side)].map(|way| self.links(next)[way]);
            let hidden = if straight_on == NONE { 0 } else { fall_to(next) - fall_to(straight_on) };
            fall_to(next) + 2 * hidden.max(0) >= self.doubtful_rise.max(1)
                || fall_to(straight_on).max(fall_to(diagonal)) > self.doubtful_rise
        })
    }

    /// Steps in two cells running add up, or a cliff with narrow shelves would be a staircase.
    fn is_ladder(&self, [first, second]: [i32; 2]) -> bool {
        first.signum() == second.signum()
            && first.abs().min(second.abs()) > self.slope_rise
            && (first + second).abs() > self.rise_in_two_cells
    }

    /// An agent four cells wide passes only where some spans have all four links. A span that is more
    /// than two steps from all of those lies on a rail or a pipe.
    #[inline]
    fn is_too_thin(&self, span: u32, marks: &[u8]) -> bool {
        let is_surrounded = |span: u32| (span != NONE) & (marks[span as usize] & EDGES == 0);
        let is_beside_one = |span: u32| {
            self.links(span).into_iter().fold(false, |any, next| any | is_surrounded(next))
        };
        self.ground.rules.radius >= 1.9
            && !is_beside_one(span)
            && !self.links(span).into_iter().any(is_beside_one)
    }

    /// To each neighbour, or 0 where there is none.
    #[inline(always)]
    fn rises(&self, span: u32) -> [i32; 4] {
        let links = self.links(span);
        core::array::from_fn(|side| {
            (self.floor(links[side]) - self.floor(span)) * i32::from(links[side] != NONE)
        })
    }

    /// From the floor of one span to the ceiling of another.
    #[inline(always)]
    fn headroom(&self, on: u32, under: u32) -> i32 {
        i32::from(self.spans.gaps[under as usize][1]) - self.floor(on)
    }

    #[inline(always)]
    fn floor(&self, span: u32) -> i32 {
        self.spans.gaps[span as usize][0].into()
    }

    #[inline(always)]
    fn links(&self, span: u32) -> [u32; 4] {
        self.spans.links[span as usize]
    }
}
