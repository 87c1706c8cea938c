//! Links each span to the spans that an agent can step to.
//!
//! Whether two spans meet is the same from either side, so each pair of columns is looked at once
//! and both links are written. Bands of rows are linked apart, and then their seams.

use core::ops::Range;

use super::{CompactHeightfield, NONE, Spans};
use crate::buffer::refill;
use crate::lattice::{NEG_X, NEG_Z};
use crate::parallel::{map, ranges, take};
use crate::{RecastContext, TimerCategory};

/// Recast's links reach this many spans of a column.
const COMPAT_FLOORS: usize = 63;

impl CompactHeightfield {
    pub(crate) fn link(&mut self, ctx: &RecastContext, walkable_height: i32, walkable_climb: i32) {
        ctx.timed(TimerCategory::Compact, || {
            let (bands, len) = (ranges(self.height(), self.parts(ctx)), self.len());
            let (width, compat) = (self.width(), self.frame.compat);
            let Spans { starts, gaps, links, .. } = &mut self.spans;
            let rules = Rules { starts, gaps, width, walkable_height, walkable_climb, compat };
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
        });
    }
}

#[derive(Clone, Copy)]
struct Rules<'a> {
    starts: &'a [u32],
    gaps: &'a [[u16; 2]],
    width: usize,
    walkable_height: i32,
    walkable_climb: i32,
    compat: bool,
}

impl<'a> Rules<'a> {
    fn row(self, z: usize) -> &'a [u32] {
        &self.starts[z * self.width..=(z + 1) * self.width]
    }

    #[inline]
    fn meet(self, a: usize, b: usize) -> bool {
        let ([a_floor, a_ceiling], [b_floor, b_ceiling]) = (self.gaps[a], self.gaps[b]);
        let shared = i32::from(a_ceiling.min(b_ceiling)) - i32::from(a_floor.max(b_floor));
        (shared >= self.walkable_height)
            & (i32::from(a_floor.abs_diff(b_floor)) <= self.walkable_climb)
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
        for (here, there) in here.windows(2).zip(there.windows(2)) {
            let (a, b) = (here[0] as usize, there[0] as usize);
            if (here[1] - here[0] == 1) & (there[1] - there[0] == 1) {
                if self.rules.meet(a, b) {
                    self.links[a - self.first][DIR] = b as u32;
                    self.links[b - self.first][DIR ^ 2] = a as u32;
                }
            } else if here[1] != here[0] {
                self.link_stacks::<DIR>(a..here[1] as usize, b..there[1] as usize);
            }
        }
    }

    /// A span that meets several takes the lowest. Recast lets the others keep their link to it.
    #[inline]
    fn link_stacks<const DIR: usize>(&mut self, here: Range<usize>, there: Range<usize>) {
        for a in here.clone() {
            for b in there.clone().filter(|&b| self.rules.meet(a, b)) {
                let mut forth = self.links[a - self.first][DIR] == NONE;
                let mut back = self.links[b - self.first][DIR ^ 2] == NONE;
                if self.rules.compat {
                    forth &= b - there.start < COMPAT_FLOORS;
                    back &= a - here.start < COMPAT_FLOORS;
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
