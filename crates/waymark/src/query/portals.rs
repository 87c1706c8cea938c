//! The openings between the polygons of a corridor, looked up in batches and remembered.

use crate::nav_mesh::World;
use crate::{Link, Poly, PolyRef, Vec3, plan};

/// After a corner the funnel goes back a few portals. This many are remembered.
const RECENT: usize = 32;

/// Lookups do not depend on each other, so in a batch they wait for memory together.
const BATCH: usize = 8;

/// The index at which a corridor is stale or not linked from the polygon before.
pub(super) type Break = usize;

/// Portal `i` leads into `path[i]`.
pub(super) struct Portals<'a> {
    world: &'a World,
    path: &'a [PolyRef],
    /// Whether their ends are the true ones, rather than rounded as Detour does.
    pub is_exact: bool,
    batch: usize,
    /// The portals that `recent` holds.
    known: core::ops::Range<usize>,
    recent: [(Vec3, Vec3); RECENT],
}

impl<'a> Portals<'a> {
    #[inline]
    pub(super) fn new(world: &'a World, path: &'a [PolyRef], needs_all: bool) -> Self {
        let (batch, recent) = (if needs_all { BATCH } else { 1 }, [Default::default(); RECENT]);
        // Detour's way of rounding can lead through a wall of no thickness.
        let is_exact = world.thin_walled_tiles > 0;
        Self { world, path, is_exact, batch, known: 1..1, recent }
    }

    /// Goes on to another corridor.
    pub(super) fn restart(&mut self, path: &'a [PolyRef]) {
        (self.path, self.known) = (path, 1..1);
    }

    /// The left and right end of a portal.
    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> Result<(Vec3, Vec3), Break> {
        if !self.known.contains(&index) {
            self.look_up_from(index)?;
        }
        Ok(self.recent[index % RECENT])
    }

    /// A break further on is left for when the funnel gets there.
    #[inline(never)]
    fn look_up_from(&mut self, first: usize) -> Result<(), Break> {
        if first != self.known.end {
            self.known = first..first;
        }
        for index in first..self.path.len().min(first + self.batch) {
            match self.look_up(index) {
                Ok(portal) => self.recent[index % RECENT] = portal,
                Err(at) if index == first => return Err(at),
                Err(_) => break,
            }
            self.known.end = index + 1;
        }
        self.known.start = self.known.start.max(self.known.end.saturating_sub(RECENT));
        Ok(())
    }

    #[inline(always)]
    fn look_up(&self, index: usize) -> Result<(Vec3, Vec3), Break> {
        let from = self.world.poly(self.path[index - 1]).ok_or(index - 1)?;
        let link = from.link_to(self.path[index]).ok_or(index)?;
        Ok(if self.is_exact { self.widest_portal(from, link) } else { link.portal(from.outline()) })
    }

    /// Ready-made polygons can share several edges in a line, which make one opening.
    #[inline(never)]
    fn widest_portal(&self, from: Poly<'_>, first: &Link) -> (Vec3, Vec3) {
        let parts = from.links().iter().filter(|link| link.target == first.target);
        let whole = parts.filter_map(|link| self.world.exact_portal(from, link)).reduce(
            |(left, right), (a, b)| {
                let is_beyond = |from: Vec3, to: Vec3| plan::dot(to - from, right - left) > 0.0;
                (
                    if is_beyond(a, left) { a } else { left },
                    if is_beyond(right, b) { b } else { right },
                )
            },
        );
        whole.unwrap_or((first.midpoint, first.midpoint))
    }
}
