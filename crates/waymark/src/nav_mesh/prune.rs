//! Removes what cannot be walked to: rooftops, and floors sealed inside solids.

use alloc::vec;
use alloc::vec::Vec;

use crate::{NavMesh, PolyFilter, PolyRef, Result};

impl NavMesh {
    /// Removes every polygon that no path under `filter` leads to from any of `seeds`, and returns
    /// how many. Use [`QueryFilter::all`](crate::QueryFilter::all) with no exclusions to keep what
    /// lies behind closed doors. Gates count as unlocked.
    ///
    /// A tile that loses polygons is replaced, so its handles go stale. Off-mesh connections stay.
    pub fn prune_unreachable(
        &mut self,
        seeds: &[PolyRef],
        filter: &impl PolyFilter,
    ) -> Result<usize> {
        if seeds.is_empty() {
            return Err(crate::DetourError::invalid(
                "seeds",
                "is empty, which would remove everything",
            ));
        }
        let before = self.clone();
        let mut reached = vec![false; before.0.node_count as usize];
        let mut pending = seeds
            .iter()
            .map(|&seed| before.0.argument("seeds", seed))
            .collect::<Result<Vec<_>>>()?;
        while let Some(poly) = pending.pop() {
            if !core::mem::replace(&mut reached[poly.node() as usize], true) {
                let onward = poly.links().iter().filter(|link| {
                    !reached[link.node() as usize] && filter.admits(link.info().unlocked())
                });
                pending.extend(onward.filter_map(|link| before.0.poly(link.target)));
            }
        }
        self.edit(|edit| {
            for tile in before.tiles() {
                let keep = &reached[tile.first_node as usize..][..tile.poly_count()];
                if keep.contains(&false) {
                    let old = edit.remove_tile(tile.reference)?;
                    if keep.contains(&true) {
                        edit.add_ground(old.data.subset(keep)?, None)?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(before.poly_count() - self.poly_count())
    }
}
