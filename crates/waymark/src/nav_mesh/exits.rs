//! The quick way to a polygon's links, for searches, whose handles all come from links.

use super::World;
use crate::flags::Tag;
use crate::prefetch::prefetch;
use crate::{Link, Poly, PolyRef};

/// Up to this many polygons, the links stay in cache and prefetching is wasted work.
const CACHED_POLYGONS: u32 = 8192;

/// What a search needs to expand a polygon.
pub(crate) struct Exits<'a> {
    pub links: &'a [Link],
    pub tag: Tag,
    /// What multiplies the filter's costs here.
    pub factor: f32,
}

impl World {
    /// The handle must be of this snapshot: its salt is not checked.
    #[inline(always)]
    pub(crate) fn exits(&self, reference: PolyRef) -> Option<Exits<'_>> {
        let Some(tile) = self.tiles.get(reference.slot()) else {
            let live = self.connection(reference)?;
            return Some(Exits {
                links: &live.links,
                tag: live.tag(),
                factor: self.cost_factor(Poly::off_mesh(live)),
            });
        };
        let [head, next] = tile.heads.get(reference.index()..reference.index() + 2)? else {
            return None;
        };
        let links = tile.links.get(head.first_link as usize..next.first_link as usize)?;
        Some(Exits { links, tag: head.tag, factor: self.area_cost(head.tag.area) })
    }

    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.node_count > CACHED_POLYGONS
    }

    #[inline(always)]
    pub(crate) fn prefetch_outline(&self, reference: PolyRef) {
        let tile = self.tiles.get(reference.slot());
        if let Some(outline) = tile.and_then(|tile| tile.outlines.get(reference.index())) {
            outline.prefetch();
        }
    }

    /// Starts loading the links of a polygon that a search has met and may expand.
    #[inline(always)]
    pub(crate) fn prefetch_links(&self, reference: PolyRef) {
        let Some(tile) = self.tiles.get(reference.slot()) else { return };
        let Some(head) = tile.heads.get(reference.index()) else { return };
        let first = head.first_link as usize;
        [first, first + 2].into_iter().for_each(|link| prefetch(tile.links.get(link)));
    }
}
