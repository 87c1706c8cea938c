//! Divides regions that were found earlier into the pieces that marking has left of them.
//!
//! A piece is connected and has one area. It cannot lie over itself, since its region did not. This
//! is connected-component labelling on runs, so the work follows the rows more than the spans.

use alloc::vec::Vec;

use super::{Labels, is_region};
use crate::buffer::refill;
use crate::compact::Spans;
use crate::lattice::{NEG_X, NEG_Z};
use crate::{BuildError, CompactHeightfield, NULL_AREA};

/// Spans of one region that are linked along x, and evenly spaced in the span arrays.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) first: usize,
    pub(crate) len: usize,
    pub(crate) stride: usize,
    /// How far apart their neighbours in the row before are; 0 if they have none.
    pub(crate) south_stride: usize,
    pub(crate) region: u16,
}

impl Stretch {
    #[inline(always)]
    pub(crate) fn fill<T: Copy>(&self, array: &mut [T], value: T) {
        match self.stride {
            1 => array[self.first..][..self.len].fill(value),
            _ => (0..self.len).for_each(|at| array[self.first + at * self.stride] = value),
        }
    }

    /// Takes off the spans at the start that have the same value in `array`, and gives that too.
    #[inline(always)]
    fn take_run<T: Copy + Eq>(&mut self, array: &[T]) -> Option<(Self, T)> {
        const GROUP: usize = 8;
        let last = self.first + self.len.checked_sub(1)? * self.stride;
        let spans = &array[self.first..last + 1];
        let (value, mut len) = (spans[0], 0);
        if self.stride == 1 {
            let groups = spans.as_chunks::<GROUP>().0.iter();
            len = GROUP * groups.take_while(|&&group| group == [value; GROUP]).count();
        }
        while spans.get(len * self.stride) == Some(&value) {
            len += 1;
        }
        let run = Self { len, ..*self };
        (self.first, self.len) = (self.first + len * self.stride, self.len - len);
        Some((run, value))
    }
}

/// Runs that touch are one piece if they are of one kind.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Kind {
    /// The region that it came from.
    region: u16,
    area: u8,
}

#[derive(Clone, Copy, Default)]
struct Piece {
    kind: Kind,
    /// A lower label of the same piece, or its own.
    parent: u16,
}

#[derive(Default)]
pub(crate) struct Pieces {
    by_label: Vec<Piece>,
    /// Each run that has a label, with that as its region.
    runs: Vec<Stretch>,
}

impl Pieces {
    /// Sets the regions of `field`. The `stretches` come in the order of their first cells.
    pub(crate) fn label(
        &mut self,
        field: &mut CompactHeightfield,
        stretches: &[Stretch],
    ) -> Result<(), BuildError> {
        let (spans, mut labels) = (&mut field.spans, Labels::from_one());
        refill(&mut spans.regions, spans.areas.len(), 0);
        refill(&mut self.by_label, 1, Piece::default());
        self.runs.clear();
        for mut rest in stretches.iter().copied() {
            while let Some((mut run, area)) = rest.take_run(&spans.areas) {
                if area == NULL_AREA {
                    continue;
                }
                if is_region(run.region) {
                    run.region = self.label_of(&run, area, spans, &mut labels)?;
                    self.runs.push(run);
                }
                run.fill(&mut spans.regions, run.region);
            }
        }
        for run in &self.runs {
            let root = root(&mut self.by_label, run.region);
            if root != run.region {
                run.fill(&mut spans.regions, root);
            }
        }
        field.max_region = self.by_label.len() as u16 - 1;
        Ok(())
    }

    /// Joins the labels of its own kind that `run` touches, or else gives it a new one.
    #[inline]
    fn label_of(
        &mut self,
        run: &Stretch,
        area: u8,
        Spans { links, regions, .. }: &Spans,
        labels: &mut Labels,
    ) -> Result<u16, BuildError> {
        let (kind, sides, mut own) = (Kind { region: run.region, area }, links[run.first], 0);
        let mut touch = |label: u16| {
            if self.by_label.get(usize::from(label)).is_some_and(|piece| piece.kind == kind) {
                let other = root(&mut self.by_label, label);
                let (low, high) =
                    if own == 0 { (other, other) } else { (own.min(other), own.max(other)) };
                (self.by_label[usize::from(high)].parent, own) = (low, low);
            }
        };
        touch(regions[sides[NEG_X] as usize]);
        if run.south_stride > 0 {
            let mut south =
                Stretch { first: sides[NEG_Z] as usize, stride: run.south_stride, ..*run };
            while let Some((_, label)) = south.take_run(regions) {
                touch(label);
            }
        }
        if own == 0 {
            own = labels.take()?;
            self.by_label.push(Piece { kind, parent: own });
        }
        Ok(own)
    }
}

#[inline]
fn root(pieces: &mut [Piece], label: u16) -> u16 {
    let mut root = label;
    while pieces[usize::from(root)].parent != root {
        root = pieces[usize::from(root)].parent;
    }
    pieces[usize::from(label)].parent = root;
    root
}
