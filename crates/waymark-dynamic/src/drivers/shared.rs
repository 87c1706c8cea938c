//! A mesh that tasks edit, query and update at once. No lock is held while a tile is rebuilt.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::DerefMut;

use async_lock::Mutex;
use landmark::Rebaker;
use waymark::NavMesh;

use crate::{DynamicNavMesh, Result, TileChanges, TileSnapshot};

/// A handle to a [`DynamicNavMesh`], for any executor and for wasm. Clones name the same mesh.
///
/// Updates may overlap: a stale result never replaces a newer one. Dropping one loses no edit, and
/// the next to finish reports the tiles that it had done.
#[derive(Debug, Clone)]
pub struct SharedNavMesh(Arc<Mutex<DynamicNavMesh>>);

impl SharedNavMesh {
    /// Takes over `mesh`.
    pub fn new(mesh: DynamicNavMesh) -> Self {
        Self(Arc::new(Mutex::new(mesh)))
    }

    /// The mesh, to edit it. Drop the guard before you await anything else of this handle.
    pub async fn lock(&self) -> impl DerefMut<Target = DynamicNavMesh> + Send {
        self.0.lock().await
    }

    /// The navigation mesh as it is now. It can be queried for as long as you like.
    pub async fn nav_mesh(&self) -> NavMesh {
        self.lock().await.nav_mesh().clone()
    }

    /// Rebuilds the tiles that are pending now, on the thread that polls it, and lets other tasks run
    /// after each.
    pub async fn update(&self) -> Result<TileChanges> {
        let (mut rebaker, mut outcome) = (Rebaker::new(), Ok(()));
        for tile in self.snapshots().await {
            let result = tile.rebuild_with(&mut rebaker);
            outcome = outcome.and(self.lock().await.commit([result], Vec::new()));
            futures_lite::future::yield_now().await;
        }
        let mut mesh = self.lock().await;
        let to_cut = mesh.tiles_to_cut();
        outcome.and(mesh.commit([], to_cut))?;
        Ok(mesh.cache.take_changes())
    }

    /// Rebuilds the tiles that are pending now, from `tokio`'s blocking pool and on all cores, and
    /// puts them into the mesh together.
    ///
    /// # Errors
    /// Those of [`DynamicNavMesh::update`], or no `tokio` runtime is running.
    #[cfg(feature = "tokio")]
    pub async fn update_on_tokio(&self) -> Result<TileChanges> {
        let failure = |error: &dyn core::fmt::Display| {
            waymark::DetourError::Failure(alloc::format!(
                "tokio did not rebuild the tiles: {error}"
            ))
        };
        let runtime = tokio::runtime::Handle::try_current().map_err(|error| failure(&error))?;
        let tiles = self.snapshots().await;
        let rebuild =
            move || Rebaker::new().map(&tiles, |rebaker, tile| tile.rebuild_with(rebaker));
        let task = runtime.spawn_blocking(|| landmark::in_background_pool(rebuild));
        let results = task.await.map_err(|error| failure(&error))?;
        let mut mesh = self.lock().await;
        let to_cut = mesh.tiles_to_cut();
        mesh.commit(results, to_cut)?;
        Ok(mesh.cache.take_changes())
    }

    async fn snapshots(&self) -> Vec<TileSnapshot> {
        self.lock().await.snapshots().collect()
    }
}
