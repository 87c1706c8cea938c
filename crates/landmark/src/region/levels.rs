//! A level for each span in, spans in the order in which the watershed uncovers them out, by a counting sort.

use alloc::vec::Vec;

use crate::buffer::{refill, resize};

/// Spans side by side mostly have one level, and each would wait for the counter that the one
/// before has written. So this many stretches of the spans take turns, with counters of their own.
const STREAMS: usize = 4;

#[derive(Default)]
pub(super) struct SpansByLevel {
    spans: Vec<u32>,
    /// For each level and stream, where its spans end.
    ends: Vec<[u32; STREAMS]>,
}

impl SpansByLevel {
    /// Sorts the spans that have these `levels`. None is above `highest`.
    pub(super) fn sort(&mut self, levels: &[u16], highest: u16) {
        resize(&mut self.spans, levels.len());
        refill(&mut self.ends, usize::from(highest) + 1, [0; STREAMS]);
        let (ends, spans) = (&mut self.ends[..], &mut self.spans[..]);
        in_turns(levels, |stream, _, level| ends[level][stream] += 1);
        ends.as_flattened_mut()
            .iter_mut()
            .fold(0, |start, end| start + core::mem::replace(end, start));
        in_turns(levels, |stream, at, level| {
            let end = &mut ends[level][stream];
            spans[*end as usize] = at as u32;
            *end += 1;
        });
    }

    /// The spans of one level, in order.
    pub(super) fn at(&self, level: usize) -> &[u32] {
        let end_of = |level: usize| self.ends[level][STREAMS - 1] as usize;
        &self.spans[level.checked_sub(1).map_or(0, end_of)..end_of(level)]
    }
}

/// Visits each of `levels` with its stream and its index.
#[inline(always)]
fn in_turns(levels: &[u16], mut visit: impl FnMut(usize, usize, usize)) {
    let len = levels.len() / STREAMS;
    let streams: [&[u16]; STREAMS] = core::array::from_fn(|stream| &levels[stream * len..][..len]);
    for at in 0..len {
        for (stream, levels) in streams.iter().enumerate() {
            visit(stream, stream * len + at, levels[at].into());
        }
    }
    for (at, &level) in levels.iter().enumerate().skip(STREAMS * len) {
        visit(STREAMS - 1, at, level.into());
    }
}
