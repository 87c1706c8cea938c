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
        let snapshots: Vec<_> = self.snapshots().take(max_tiles).collect();
        let results = self.rebaker.map(&snapshots, |rebaker, tile| tile.rebuild_with(rebaker));
        self.commit(results)?;
        Ok(self.report())
    }

    /// Like [`update`](Self::update), on this thread, and lets other tasks run after each tile. If
    /// the future is dropped, the tiles that it has not reached stay pending.
    #[cfg(feature = "std")]
    pub async fn update_async(&mut self) -> Result<TileChanges> {
        let mut outcome = Ok(());
        for tile in self.snapshots().collect::<Vec<_>>() {
            let result = tile.rebuild_with(&mut self.rebaker);
            outcome = outcome.and(self.commit([result]));
            futures_lite::future::yield_now().await;
        }
        outcome.map(|()| self.report())
    }
}
