//! A chain of border in, its links out.

use alloc::vec::Vec;

use super::Surroundings;
use super::border::Chain;
use super::corners::jumps_from_corner;
use super::ledge::Ledge;
use super::straight::straight_parts;
use crate::bounds::Bounds;
use crate::{OffMeshConnection, plan};

pub(super) struct Verdict {
    pub links: Vec<OffMeshConnection>,
    /// It holds until something changes in this box.
    pub basis: Bounds,
}

impl Chain<'_> {
    /// `None` if a wall closes it all along, which only a change right beside it can undo.
    pub(super) fn judge(&self, around: &Surroundings<'_>) -> Option<Verdict> {
        let (stretches, waviness) = (&self.stretches[..], around.limits.waviness);
        let deviation = |joint: usize, [first, last]: [usize; 2]| {
            let [start, end] = [stretches[first].start, stretches[last - 1].end];
            plan::to_segment(stretches[joint].start, start, end).0 / (waviness * waviness)
        };
        let (mut links, mut is_open) = (Vec::new(), false);
        for part in straight_parts(stretches.len(), deviation) {
            let (after, own) = (stretches.get(part.end).copied().or(self.after), &stretches[part]);
            let Some(ledge) = Ledge::new(own, around).filter(Ledge::is_open) else { continue };
            is_open = true;
            links.extend(ledge.runs().iter().map(|run| run.connection(&ledge.frame)));
            if let Some(after) = after.filter(|_| ledge.is_open_at_its_end()) {
                links.extend(jumps_from_corner([own[own.len() - 1], after], around));
            }
        }
        let own = Bounds::of(stretches.iter().flat_map(|stretch| [stretch.start, stretch.end]));
        is_open.then(|| Verdict { links, basis: around.looked_at().union(own) })
    }
}
