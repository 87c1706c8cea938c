//! The ways to run rebuilds. Each takes snapshots, rebuilds them and commits the results.

#[cfg(feature = "std")]
mod shared;

use alloc::vec::Vec;

use crate::{DynamicNavMesh, Result, TileChanges};
#[cfg(feature = "std")]
pub use shared::SharedNavMesh;

impl DynamicNavMesh {
    /// Brings the mesh up to date, on all cores.
    ///
    /// # Errors
    /// A tile [could not be rebuilt](crate::DynamicError::Rebuild). The others are done all the
    /// same, and the next update that succeeds reports them.
    pub fn update(&mut self) -> Result<TileChanges> {
        self.update_tiles(usize::MAX)
    }

    /// Like [`update`](Self::update), for at most `max_tiles` of the tiles that have waited longest.
    pub fn update_tiles(&mut self, max_tiles: usize) -> Result<TileChanges> {
        let due: Vec<_> = self.cache.pending().take(max_tiles).collect();
        let snapshots = self.snapshots_at(due.iter().copied());
        let results = self.rebaker.map(&snapshots, |rebaker, tile| tile.rebuild_with(rebaker));
        self.commit(results, due)?;
        Ok(self.cache.take_changes())
    }

    /// Like [`update`](Self::update), on this thread, and lets other tasks run after each tile. If
    /// the future is dropped, the tiles that it has not reached stay pending.
    #[cfg(feature = "std")]
    pub async fn update_async(&mut self) -> Result<TileChanges> {
        let mut outcome = self.commit([], self.tiles_to_cut());
        for tile in self.snapshots() {
            let result = tile.rebuild_with(&mut self.rebaker);
            outcome = outcome.and(self.commit([result], Vec::new()));
            futures_lite::future::yield_now().await;
        }
        outcome.map(|()| self.cache.take_changes())
    }
}
