//! A bounds' part of one tile in, the pieces to bake it in out.
//!
//! Meshes join only where the rim of one piece meets that of another. Bounds that touch side by
//! side have that. Where they overlap, each is cut along the other's sides, so both bake the overlap
//! as the same piece, and a navigator keeps one copy. Where one is above the other, that piece is
//! baked through the heights of both, so that a ramp between them is whole.

use super::grid::{Block, Floors, Rect};

/// A rectangle in which the same bounds are present throughout.
pub(super) struct Cut {
    pub(super) rect: Rect,
    /// The floors of the bounds that is being baked.
    pub(super) own: Floors,
    /// Those, and the floors of each bounds that is joined to it here, in order and without repeats.
    pub(super) storeys: Vec<Floors>,
}

impl Cut {
    pub(super) fn block(&self) -> Block {
        let widen =
            |[low, high]: Floors, floors: &Floors| [low.min(floors[0]), high.max(floors[1])];
        Block { rect: self.rect, floors: self.storeys.iter().fold(self.own, widen) }
    }
}

/// `own` lies in `tile`; `others` are the other bounds of its profile.
pub(super) fn cuts(own: Block, tile: Rect, others: &[Block]) -> Vec<Cut> {
    let group = joined(own, tile, others);
    let [xs, zs] = [0, 1].map(|axis| {
        let sides = group.iter().flat_map(|block| [block.rect.min[axis], block.rect.max[axis]]);
        let inside = own.rect.min[axis]..=own.rect.max[axis];
        ordered(sides.filter(|side| inside.contains(side)))
    });
    let rects = zs
        .windows(2)
        .flat_map(|z| xs.windows(2).map(move |x| Rect { min: [x[0], z[0]], max: [x[1], z[1]] }));
    let cut = |rect| {
        let here = joined(Block { rect, ..own }, rect, &group);
        Cut { rect, own: own.floors, storeys: ordered(here.iter().map(|block| block.floors)) }
    };
    rects.map(cut).collect()
}

/// `own`, and the parts in `area` of those `others` that a chain of overlaps joins to it.
fn joined(own: Block, area: Rect, others: &[Block]) -> Vec<Block> {
    let clip = |block: &Block| Some(Block { rect: block.rect.meet(area)?, ..*block });
    let mut rest: Vec<Block> = others.iter().filter_map(clip).collect();
    let (mut group, mut next) = (vec![own], 0);
    while let Some(&Block { rect, floors: [low, high] }) = group.get(next) {
        group.extend(rest.extract_if(.., |other| {
            other.rect.meet(rect).is_some()
                && other.floors[0] <= high + 1
                && low <= other.floors[1] + 1
        }));
        next += 1;
    }
    group
}

fn ordered<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
