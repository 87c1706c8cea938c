//! Distances across the spans, by a chamfer transform: a step costs 2 and a diagonal 3.
//!
//! One sweep goes up the spans and one goes down (Borgefors, "Distance transformations in digital
//! images", 1986). Both start from 0 on the boundary and [`FAR`](CompactHeightfield::FAR) elsewhere.

use super::CompactHeightfield;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, turn_back};

const BEHIND: [usize; 2] = [NEG_X, NEG_Z];
const AHEAD: [usize; 2] = [POS_X, POS_Z];

impl CompactHeightfield {
    pub(crate) const FAR: u16 = u16::MAX;

    /// Lets every span take its distance from the spans that the sweep has passed.
    pub(crate) fn chamfer(&self, distances: &mut [u16]) {
        let links = &self.spans.links[..distances.len()];
        distances[0] = Self::FAR;
        for span in 1..links.len() {
            pull(links, distances, span, BEHIND);
        }
        for span in (1..links.len()).rev() {
            pull(links, distances, span, AHEAD);
        }
    }

    /// As [`chamfer`](Self::chamfer), but right only for distances below `limit`.
    ///
    /// Spans hand their distance on instead of asking for it, so open ground costs one comparison.
    pub(crate) fn chamfer_below(&self, distances: &mut [u16], limit: u16) {
        if !self.two_way {
            return self.chamfer(distances);
        }
        let links = &self.spans.links[..distances.len()];
        let reach = limit.saturating_sub(2);
        for span in 1..links.len() {
            if distances[span] < reach {
                push(links, distances, span, BEHIND);
            }
        }
        for span in (1..links.len()).rev() {
            if distances[span] < reach {
                push(links, distances, span, AHEAD);
            }
        }
    }
}

#[inline(always)]
fn pull(links: &[[u32; 4]], distances: &mut [u16], span: usize, sources: [usize; 2]) {
    let mut least = u32::from(distances[span]);
    for dir in sources {
        let side = links[span][dir] as usize;
        let corner = links[side][turn_back(dir)] as usize;
        least = least.min(u32::from(distances[corner]) + 3).min(u32::from(distances[side]) + 2);
    }
    distances[span] = least as u16;
}

/// Gives this span's distance to each span that would [`pull`] it from `sources`.
#[inline(always)]
fn push(links: &[[u32; 4]], distances: &mut [u16], span: usize, sources: [usize; 2]) {
    let distance = distances[span];
    for dir in sources {
        let side = links[span][dir ^ 2] as usize;
        let corner = links[links[span][turn_back(dir) ^ 2] as usize][dir ^ 2] as usize;
        distances[side] = distances[side].min(distance + 2);
        distances[corner] = distances[corner].min(distance + 3);
    }
}
