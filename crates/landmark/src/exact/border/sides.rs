//! Clear spans in, the rings of their *sides* out: the sides of their cells across which they have no link.

use alloc::vec::Vec;
use core::ops::Range;

use glam::IVec2;

use super::marks::EDGES;
use crate::exact::ground::{Foothold, Ground, step};
use crate::exact::sheets::Sheets;
use crate::lattice::{turn, turn_back};

/// How a ring goes on from one side to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bend {
    /// Round the same span.
    Left,
    Straight,
    /// Round the same border cell.
    Right,
    /// Round the end of a slit between clear spans.
    Back,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) at: Foothold,
    pub(super) patch: u32,
    /// That of its span, in cell heights.
    pub(super) floor: u16,
    /// From its span to its border cell.
    pub(super) direction: u8,
    /// At its start and at its end.
    pub(super) bends: [Bend; 2],
    /// Other sheets need it than need the side before it, so the ring must keep a corner at its start.
    pub(super) is_fixed: bool,
}

impl Side {
    /// The way that the ring runs along it.
    #[inline]
    pub(super) fn heading(self) -> IVec2 {
        step(turn_back(self.direction.into()))
    }

    #[inline]
    pub(super) fn outwards(self) -> IVec2 {
        step(usize::from(self.direction) % 4)
    }

    /// The corner of the cell at which it starts.
    pub(super) fn start(self) -> IVec2 {
        self.at.cell() + (IVec2::ONE + self.outwards() - self.heading()) / 2
    }
}

#[derive(Default)]
pub(super) struct Sides {
    pub(super) all: Vec<Side>,
    pub(super) rings: Vec<Range<usize>>,
}

impl Sides {
    /// Those of the spans that are in a sheet.
    pub(super) fn new(ground: Ground, sheets: &Sheets, marks: &[u8]) -> Self {
        let mut unwalked: Vec<u8> = marks.iter().map(|marks| marks & EDGES).collect();
        let mut sides = Self::default();
        let mut span = 0;
        while let Some(skipped) = first_not_zero(&unwalked[span..]) {
            span += skipped;
            if sheets.of_span(span as u32).is_none() {
                span += 1;
                continue;
            }
            let direction = unwalked[span].trailing_zeros() as usize;
            sides.add_ring(ground, sheets, ground.foothold(span), direction, &mut unwalked);
        }
        sides
    }

    fn add_ring(
        &mut self,
        ground: Ground,
        sheets: &Sheets,
        mut at: Foothold,
        mut direction: usize,
        unwalked: &mut [u8],
    ) {
        let first = self.all.len();
        while unwalked[at.span as usize] >> direction & 1 == 1 {
            unwalked[at.span as usize] &= !(1 << direction);
            let mut side = Side {
                at,
                patch: sheets.patch_of(at.span),
                floor: ground.field.floor(at.span as usize),
                direction: direction as u8,
                bends: [Bend::Left; 2],
                is_fixed: false,
            };
            let mut steps = 0;
            direction = turn_back(direction);
            while let Some(next) = ground.neighbour(at, direction) {
                (at, direction, steps) = (next, turn(direction), steps + 1);
            }
            side.bends[1] = [Bend::Left, Bend::Straight, Bend::Right, Bend::Back][steps.min(3)];
            self.all.push(side);
        }
        let mut before = self.all[self.all.len() - 1];
        for side in &mut self.all[first..] {
            (side.bends[0], side.is_fixed) =
                (before.bends[1], !sheets.bear_alike(before.patch, side.patch));
            before = *side;
        }
        self.rings.push(first..self.all.len());
    }
}

/// Open ground is passed over thirty-two spans at a time.
fn first_not_zero(marks: &[u8]) -> Option<usize> {
    let skipped = 32 * marks.as_chunks().0.iter().take_while(|&group| *group == [0; 32]).count();
    Some(skipped + marks[skipped..].iter().position(|&mark| mark != 0)?)
}
