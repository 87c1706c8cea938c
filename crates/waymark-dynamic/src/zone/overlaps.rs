//! A zone's part of one tile in, the outlines of the pieces to bake it in out.
//!
//! Meshes join only where the rim of one piece meets that of another. Zones that touch side by
//! side have that. Where they overlap, each is divided along the other's sides, so both bake the overlap
//! as the same piece, and a mesh keeps one copy. Where one is above the other, that piece is
//! baked through the heights of both, so that a ramp between them is whole.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Block, Floors, Rect};

/// Where a [`Zone`](crate::Zone) lies, and what it is called.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneBounds {
    /// Unique in a mesh.
    pub name: Arc<str>,
    /// The box whose ground gets polygons.
    pub block: Block,
}

/// A rectangle in which the same zones are present throughout.
#[derive(Clone, Debug)]
pub(super) struct PieceOutline {
    pub(super) rect: Rect,
    /// That of the zone that is being baked.
    pub(super) own: Storey,
    /// That one, and one for each zone that is joined to it here, in order.
    pub(super) storeys: Vec<Storey>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Storey {
    pub(super) floors: Floors,
    pub(super) zone: Arc<str>,
}

impl PieceOutline {
    /// Those of no zone, which fill what the `taken` rectangles leave of a tile.
    pub(super) fn between(tile: Rect, taken: &[Rect]) -> Vec<Self> {
        let nobody = Storey { floors: Block::EVERYWHERE.floors, zone: "".into() };
        let is_free = |rect: &Rect| taken.iter().all(|other| other.intersection(*rect).is_none());
        let outline = |rect| Self { rect, own: nobody.clone(), storeys: vec![nobody.clone()] };
        divided(tile, taken.iter().copied()).into_iter().filter(is_free).map(outline).collect()
    }

    pub(super) fn block(&self) -> Block {
        Block { rect: self.rect, floors: span_of(self.storeys.iter().map(|storey| storey.floors)) }
    }
}

impl ZoneBounds {
    /// Its block, with the heights of those `neighbours` that are stacked with it. Its pieces lie in that.
    pub fn block_with_storeys(&self, neighbours: &[Self]) -> Block {
        let stacked = joined(self, self.block.rect, neighbours);
        Block { floors: span_of(stacked.iter().map(|zone| zone.block.floors)), ..self.block }
    }

    /// The pieces of its part of `tile`.
    pub(super) fn pieces_in(&self, tile: Rect, neighbours: &[Self]) -> Vec<PieceOutline> {
        let Some(own) = self.block.rect.intersection(tile) else { return Vec::new() };
        let group = joined(self, tile, neighbours);
        let rects = divided(own, group.iter().map(|zone| zone.block.rect));
        let outline = |rect| {
            let storeys = ordered(joined(self, rect, &group[1..]).iter().map(Self::storey));
            PieceOutline { rect, own: self.storey(), storeys }
        };
        rects.into_iter().map(outline).collect()
    }

    fn storey(&self) -> Storey {
        Storey { floors: self.block.floors, zone: self.name.clone() }
    }
}

/// `whole`, divided along every side of the `others` that runs through it.
fn divided(whole: Rect, others: impl Iterator<Item = Rect> + Clone) -> Vec<Rect> {
    let [xs, zs] = [0, 1].map(|axis| {
        let sides = others.clone().chain([whole]).flat_map(|rect| [rect.min[axis], rect.max[axis]]);
        ordered(sides.filter(|side| (whole.min[axis]..=whole.max[axis]).contains(side)))
    });
    let row = |z: &[i32]| {
        let (south, north) = (z[0], z[1]);
        xs.windows(2).map(move |x| Rect { min: [x[0], south], max: [x[1], north] })
    };
    zs.windows(2).flat_map(row).collect()
}

/// The parts in `area` of `own`, and then of those `others` that a chain of overlaps joins to it there.
fn joined(own: &ZoneBounds, area: Rect, others: &[ZoneBounds]) -> Vec<ZoneBounds> {
    let clip = |zone: &ZoneBounds| {
        let block = Block { rect: zone.block.rect.intersection(area)?, ..zone.block };
        Some(ZoneBounds { name: zone.name.clone(), block })
    };
    let mut rest: Vec<ZoneBounds> = others.iter().filter_map(clip).collect();
    let (mut group, mut next) = (clip(own).map_or(Vec::new(), |own| vec![own]), 0);
    while let Some(Block { rect, floors: [low, high] }) = group.get(next).map(|zone| zone.block) {
        group.extend(rest.extract_if(.., |ZoneBounds { block: other, .. }| {
            other.rect.intersection(rect).is_some()
                && other.floors[0] <= high + 1
                && low <= other.floors[1] + 1
        }));
        next += 1;
    }
    group
}

fn span_of(all: impl Iterator<Item = Floors>) -> Floors {
    all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

fn ordered<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
