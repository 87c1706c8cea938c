//! The openings that only those who hold keys can use.
//!
//! They are found once for all sets of keys, so they err on the large side: each change of locked
//! ground counts, and so does each ordinary opening that touches some, with no limit on the saving.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::overlap::{bounds_of_surface, rounding};
use super::{Arrival, MeshChanges, Opening};
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::{PolyFilter, Vec3};

impl MeshChanges<'_> {
    /// What has to be added to the `ordinary` [`openings`](Self::openings) of `filter`, for somebody
    /// who holds any keys.
    pub fn openings_for_keys(
        &self,
        filter: &impl PolyFilter,
        ordinary: &[Opening],
    ) -> Vec<Opening> {
        let changed = self.arrivals.iter().filter(|one| self.may_open_to_keys(one, filter));
        let changed = changed.map(|arrival| match arrival.poly.tile() {
            Some(_) => bounds_of_surface(arrival.poly),
            None => arrival.poly.bounds_of_end(0),
        });
        let limited = ordinary.iter().filter(|opening| opening.saving.is_finite());
        let beside = limited
            .map(|opening| Bounds { min: opening.min, max: opening.max })
            .filter(|bounds| touches_locked_ground(self.new, bounds));
        let opening = |Bounds { min, max }| Opening { min, max, saving: f32::INFINITY };
        changed.chain(beside).map(opening).collect()
    }

    fn may_open_to_keys(&self, arrival: &Arrival<'_>, filter: &impl PolyFilter) -> bool {
        let (new, info) = (arrival.poly, arrival.poly.info());
        let was_as_good = arrival.predecessor.is_some_and(|old| {
            let is_as_open =
                old.info().flags == info.flags && old.area() == info.area && !old.info().is_locked;
            (is_as_open || self.old.has_same_state(old, self.new, new))
                && old.links().len() >= new.links().len()
                && old.off_mesh_connection() == new.off_mesh_connection()
        });
        info.is_locked && filter.passes(info.unlocked()) && !was_as_good
    }
}

fn touches_locked_ground(world: &World, bounds: &Bounds) -> bool {
    let margin = Vec3::splat(rounding(bounds.min).max(rounding(bounds.max)));
    let near = Bounds { min: bounds.min - margin, max: bounds.max + margin };
    let found = world.tiles_within(&near, |tile| {
        if tile.data.gates.is_empty() {
            return ControlFlow::Continue(());
        }
        // Tiles can meet a step apart.
        let step = Vec3::Y * tile.header().walkable_climb;
        let near = Bounds { min: near.min - step, max: near.max + step };
        tile.geometry().tree.touching(&near, &mut |polygon| match tile.tag(polygon).is_locked {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    });
    found.is_break()
}
