//! Takes the spans that are not clear out of the compact heightfield.

use alloc::vec::Vec;

use glam::IVec2;

use super::findings::Findings;
use crate::NULL_AREA;
use crate::compact::{NONE, Spans};
use crate::exact::ground::Ground;

/// What is known about the spans that are left.
pub(in crate::exact) struct Clearing {
    pub(super) findings: Findings,
    /// Their [marks](super::marks), of which only the edges are up to date.
    pub(super) marks: Vec<u8>,
}

/// Takes the links from the spans that an earlier stage has made unwalkable.
pub(in crate::exact) fn unlink_unwalkable(spans: &mut Spans) {
    if spans.areas[1..].contains(&NULL_AREA) {
        for span in 1..spans.areas.len() {
            if spans.areas[span] == NULL_AREA {
                block(spans, span);
            }
        }
    }
}

/// The spans that are not clear.
pub(in crate::exact) struct Unclear {
    pub(super) spans: Vec<u32>,
    pub(super) clearing: Clearing,
}

impl Unclear {
    pub(in crate::exact) fn block(self, spans: &mut Spans) -> Clearing {
        let Self { spans: unclear, mut clearing } = self;
        for span in unclear {
            clearing.marks[span as usize] = 0;
            for (direction, next) in block(spans, span as usize).into_iter().enumerate() {
                clearing.marks[next as usize] |= 1 << (direction ^ 2);
            }
        }
        clearing.marks[NONE as usize] = 0;
        clearing
    }
}

/// Makes a span unwalkable, and returns the links that it had.
#[inline]
fn block(spans: &mut Spans, span: usize) -> [u32; 4] {
    spans.areas[span] = NULL_AREA;
    let links = core::mem::replace(&mut spans.links[span], [NONE; 4]);
    for (direction, next) in links.into_iter().enumerate() {
        spans.links[next as usize][direction ^ 2] = NONE;
    }
    links
}

/// The spans outside the window.
pub(super) fn spans_outside(Ground { field, window, .. }: Ground) -> impl Iterator<Item = u32> {
    let (width, [min, max]) = (field.width(), [window.min, window.max].map(IVec2::as_usizevec2));
    let margins = (0..field.height()).flat_map(move |z| {
        let [west, east] = if (min.y..max.y).contains(&z) { [min.x, max.x] } else { [0, 0] };
        [field.run(0..west, z), field.run(east..width, z)]
    });
    margins.flatten().map(|span| span as u32)
}
