//! Links each span to the spans that an agent can step to.
//!
//! Whether two spans meet is the same from either side, so each pair of columns is looked at once
//! and both links are written. Bands of rows are linked apart, and then their seams.

use alloc::vec::Vec;
use core::ops::Range;

use super::{CompactHeightfield, NONE, Spans};
use crate::buffer::refill;
use crate::heightfield::cells;
use crate::lattice::{NEG_X, NEG_Z};
use crate::parallel::{map, ranges, take};
use crate::quirks::Quirks;
use crate::{NULL_AREA, RecastContext, TimerCategory};

/// Recast's links reach this many spans of a column.
const RECAST_FLOORS: usize = 63;

/// The columns that are tried as one.
const GROUP: usize = 8;

impl CompactHeightfield {
    pub(crate) fn link(&mut self, ctx: &RecastContext, walkable_height: i32, walkable_climb: i32) {
        let (height, step) = (cells(walkable_height).max(1), cells(walkable_climb));
        let climb = step.max(self.frame.smooth_rise(1, height));
        ctx.timed(TimerCategory::Compact, || {
            let (bands, len) = (ranges(self.height(), self.parts(ctx)), self.len());
            let (width, quirks) = (self.width(), self.frame.quirks);
            let Spans { starts, gaps, links, .. } = &mut self.spans;
            let rules =
                Rules { starts, gaps, width, height, climb, one_match: climb < height, quirks };
            refill(links, len, [NONE; 4]);

            let mut rest = &mut links[1..];
            let jobs = bands.clone().map(|band| {
                let [first, end] = [band.start, band.end].map(|z| starts[z * width] as usize);
                (band, Linker { rules, links: take(&mut rest, end - first), first, two_way: true })
            });
            let two_way = map(jobs, |(band, linker)| linker.link_band(band))
                .into_iter()
                .all(|two_way| two_way);
            let mut seams = Linker { rules, links, first: 0, two_way };
            bands.skip(1).for_each(|band| seams.link_to_previous_row(band.start));
            self.two_way = seams.two_way;
            if climb > step {
                self.unlink_steps_above(step);
            }
        });
    }

    /// For an agent whose slopes rise more in a cell than it climbs. A rise is a slope's if the ground
    /// goes on rising as fast before or after it, give or take the cell that rounding explains.
    /// Any other is a step, and its top is a ledge.
    fn unlink_steps_above(&mut self, climb: u16) {
        let links = &self.spans.links;
        let rise = |from: u32, to: u32| match from == NONE || to == NONE {
            true => 0,
            false => i32::from(self.floor(to as usize)) - i32::from(self.floor(from as usize)),
        };
        let is_step_up = |&(low, dir): &(u32, usize)| {
            let high = links[low as usize][dir];
            let (before, after) = (links[low as usize][dir ^ 2], links[high as usize][dir]);
            let slope = rise(before, low).max(rise(high, after)).max(0);
            rise(low, high) > i32::from(climb).max(slope + 1)
        };
        let sides = (1..self.len() as u32).flat_map(|span| (0..4).map(move |dir| (span, dir)));
        for (low, dir) in sides.filter(is_step_up).collect::<Vec<_>>() {
            let high = core::mem::replace(&mut self.spans.links[low as usize][dir], NONE) as usize;
            (self.spans.links[high][dir ^ 2], self.spans.areas[high]) = (NONE, NULL_AREA);
        }
    }
}

#[derive(Clone, Copy)]
struct Rules<'a> {
    starts: &'a [u32],
    gaps: &'a [[u16; 2]],
    width: usize,
    height: u16,
    climb: u16,
    /// Whether a span can meet only one of a column, as it does unless the agent climbs its own height.
    one_match: bool,
    quirks: Quirks,
}

impl<'a> Rules<'a> {
    fn row(self, z: usize) -> &'a [u32] {
        &self.starts[z * self.width..=(z + 1) * self.width]
    }

    #[inline(always)]
    fn meet(&self, [a_floor, a_ceiling]: [u16; 2], [b_floor, b_ceiling]: [u16; 2]) -> bool {
        let (low, high) = (a_floor.min(b_floor), a_floor.max(b_floor));
        (a_ceiling.min(b_ceiling).saturating_sub(high) >= self.height) & (high - low <= self.climb)
    }

    /// For at least [`GROUP`] spans from `a` and from `b`. The last group overlaps the one before.
    #[inline(always)]
    fn all_meet(&self, a: usize, b: usize, count: usize) -> bool {
        let (own, other) = (&self.gaps[a..a + count], &self.gaps[b..b + count]);
        let groups = own.as_chunks::<GROUP>().0.iter().zip(other.as_chunks::<GROUP>().0);
        let last =
            own.last_chunk().zip(other.last_chunk()).filter(|_| !count.is_multiple_of(GROUP));
        for (own, other) in groups.chain(last) {
            if !(0..GROUP).fold(true, |all, i| all & self.meet(own[i], other[i])) {
                return false;
            }
        }
        true
    }
}

struct Linker<'a> {
    rules: Rules<'a>,
    /// The links of the spans from `first` on.
    links: &'a mut [[u32; 4]],
    first: usize,
    two_way: bool,
}

impl Linker<'_> {
    fn link_band(mut self, band: Range<usize>) -> bool {
        for z in band.clone() {
            let row = self.rules.row(z);
            self.link_columns::<NEG_X>(&row[1..], row);
            if z > band.start {
                self.link_to_previous_row(z);
            }
        }
        self.two_way
    }

    fn link_to_previous_row(&mut self, z: usize) {
        self.link_columns::<NEG_Z>(self.rules.row(z), self.rules.row(z - 1));
    }

    /// Links each column that `here` starts to the one of `there` that lies in direction `DIR`.
    #[inline]
    fn link_columns<const DIR: usize>(&mut self, here: &[u32], there: &[u32]) {
        let columns = here.len().min(there.len()) - 1;
        for first in (0..columns).step_by(GROUP) {
            let group = first..=columns.min(first + GROUP);
            let (here, there) = (&here[group.clone()], &there[group]);
            if let (Ok(here), Ok(there)) = (here.try_into(), there.try_into())
                && self.link_in_step::<DIR>(here, there)
            {
                continue;
            }
            for (here, there) in here.windows(2).zip(there.windows(2)) {
                let (a, b) =
                    (here[0] as usize..here[1] as usize, there[0] as usize..there[1] as usize);
                if self.rules.one_match && a.len().max(b.len()) <= RECAST_FLOORS {
                    self.link_by_merging::<DIR>(a, b);
                } else {
                    self.link_every_pair::<DIR>(a, b);
                }
            }
        }
    }

    /// Away from walls, both sides have the same floors, and their spans pair off in order. That
    /// is checked for a group of columns at once, in vector code.
    #[inline(always)]
    fn link_in_step<const DIR: usize>(
        &mut self,
        here: &[u32; GROUP + 1],
        there: &[u32; GROUP + 1],
    ) -> bool {
        let (a, b, count) = (here[0] as usize, there[0] as usize, (here[GROUP] - here[0]) as usize);
        if count == 0 {
            return true;
        }
        let apart = here[0].wrapping_sub(there[0]);
        let same_counts =
            (1..=GROUP).fold(true, |same, i| same & (here[i].wrapping_sub(there[i]) == apart));
        if !(same_counts
            && self.rules.one_match
            && (GROUP..=RECAST_FLOORS).contains(&count)
            && self.rules.all_meet(a, b, count))
        {
            return false;
        }
        for (links, span) in self.links[a - self.first..][..count].iter_mut().zip(b as u32..) {
            links[DIR] = span;
        }
        for (links, span) in self.links[b - self.first..][..count].iter_mut().zip(a as u32..) {
            links[DIR ^ 2] = span;
        }
        true
    }

    /// Goes up both columns together, leaving behind whichever span has the lower ceiling.
    #[inline(always)]
    fn link_by_merging<const DIR: usize>(&mut self, here: Range<usize>, there: Range<usize>) {
        let (mut a, mut b) = (here.start, there.start);
        while (a < here.end) & (b < there.end) {
            let (own, other) = (self.rules.gaps[a], self.rules.gaps[b]);
            if self.rules.meet(own, other) {
                self.links[a - self.first][DIR] = b as u32;
                self.links[b - self.first][DIR ^ 2] = a as u32;
                (a, b) = (a + 1, b + 1);
            } else {
                (a, b) = (a + usize::from(own[1] <= other[1]), b + usize::from(own[1] > other[1]));
            }
        }
    }

    /// A span that meets several takes the lowest. Recast lets the others keep their link to it.
    #[cold]
    fn link_every_pair<const DIR: usize>(&mut self, here: Range<usize>, there: Range<usize>) {
        let (rules, mut lowest) = (self.rules, there.start);
        for a in here.clone() {
            // Only floors within a climb can meet, so a tall column costs no more for each span.
            let (own, floor_of) = (rules.gaps[a], |b: usize| rules.gaps[b][0]);
            while lowest < there.end && floor_of(lowest) < own[0].saturating_sub(rules.climb) {
                lowest += 1;
            }
            let highest_floor = own[0].saturating_add(rules.climb);
            let near = (lowest..there.end).take_while(|&b| floor_of(b) <= highest_floor);
            for b in near.filter(|&b| rules.meet(own, rules.gaps[b])) {
                let mut forth = self.links[a - self.first][DIR] == NONE;
                let mut back = self.links[b - self.first][DIR ^ 2] == NONE;
                if self.rules.quirks.makes_one_way_links() {
                    forth &= b - there.start < RECAST_FLOORS;
                    back &= a - here.start < RECAST_FLOORS;
                    self.two_way &= forth == back;
                } else if forth != back {
                    continue;
                }
                if forth {
                    self.links[a - self.first][DIR] = b as u32;
                }
                if back {
                    self.links[b - self.first][DIR ^ 2] = a as u32;
                }
            }
        }
    }
}
