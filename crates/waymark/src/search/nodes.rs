//! The records of one search, found by a link's key without hashing and without clearing.
//!
//! Records are appended to one list. A table by key holds each record's place plus a base that
//! grows from search to search, so an entry of an earlier search points below the list.

use alloc::vec;
use alloc::vec::Vec;

use super::open_list::OpenList;
use crate::nav_mesh::World;
use crate::prefetch::prefetch;
use crate::{Link, Poly, PolyRef, Vec3};

/// The parent of a search's first node.
pub(crate) const NO_NODE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub poly: PolyRef,
    /// Where the polygon was first entered.
    pub position: Vec3,
    pub cost: f32,
    /// A lower bound on the cost from here to the goal.
    pub remaining: f32,
    pub parent: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    pub list: Vec<Node>,
    pub open: OpenList,
    places: Vec<u32>,
    base: u32,
}

impl Nodes {
    /// Forgets the last search, and makes `start` node 0. The open list is left empty. The keys of
    /// the new search are node numbers.
    pub(crate) fn restart(&mut self, world: &World, start: Poly<'_>, position: Vec3) {
        self.restart_with_key(world, start, position, start.node());
    }

    /// The same for a search whose keys are those of links, four to a polygon. After all of those, each polygon
    /// has a fifth.
    pub(crate) fn restart_with_key(
        &mut self,
        world: &World,
        start: Poly<'_>,
        position: Vec3,
        key: u32,
    ) {
        let keys = world.node_count as usize * 5;
        self.base += self.list.len() as u32;
        if self.places.len() < keys || self.base > u32::MAX / 2 {
            // Zeroed memory comes from the system untouched, so a short search in a large world
            // pays for few pages. The room to spare is for tiles that stream in.
            (self.places, self.base) = (vec![0; keys + keys / 4], 1);
        }
        self.list.clear();
        self.open.clear();
        let node =
            Node { poly: start.reference(), position, cost: 0.0, remaining: 0.0, parent: NO_NODE };
        self.insert(key, node);
    }

    #[inline]
    pub(crate) fn find(&self, key: u32) -> Option<u32> {
        let place = self.places[key as usize].wrapping_sub(self.base);
        ((place as usize) < self.list.len()).then_some(place)
    }

    /// Starts loading the table beside a key, where those of the polygon's neighbours tend to be.
    #[inline(always)]
    pub(crate) fn prefetch_around(&self, key: u32) {
        prefetch(self.places.get((key as usize).wrapping_sub(16)));
        prefetch(self.places.get(key as usize + 16));
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: u32, node: Node) -> u32 {
        let place = self.list.len() as u32;
        self.places[key as usize] = self.base + place;
        self.list.push(node);
        place
    }

    /// Records the polygon across `link`, for a walk that counts no costs.
    #[inline]
    pub(crate) fn visit(&mut self, link: &Link, parent: u32) {
        let (poly, position) = (link.target, link.midpoint);
        self.insert(link.node(), Node { poly, position, cost: 0.0, remaining: 0.0, parent });
    }

    /// The polygon before a node's; null for the first.
    #[inline]
    pub(crate) fn previous(&self, node: &Node) -> PolyRef {
        self.list.get(node.parent as usize).map_or(PolyRef::NULL, |parent| parent.poly)
    }

    /// Replaces `path` with the polygons from the start to the node `last`.
    pub(crate) fn trace(&self, last: u32, path: &mut Vec<PolyRef>) {
        let parent = |node: &&Node| self.list.get(node.parent as usize);
        path.clear();
        path.extend(
            core::iter::successors(self.list.get(last as usize), parent).map(|node| node.poly),
        );
        path.reverse();
    }
}

impl core::fmt::Debug for Nodes {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Nodes({})", self.list.len())
    }
}
