//! Where a mesh and all of its snapshots keep their index, and when it is built.
//!
//! Searches report the steps that an index would have spared them. Once those add up, one is built: on a
//! thread of its own if there can be one, and else by those same searches, each of which then does as much
//! of the work as it has just done for itself. No path depends on when that happens.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::panic::RefUnwindSafe;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use spin::mutex::SpinMutex;

use super::SearchIndex;
use super::build::Builder;
use crate::NavMesh;

/// On a smaller mesh every search is quick, and only `prepare_shortest_paths` builds an index.
const LEAST_POLYGONS: usize = 2048;

/// The steps, for each polygon of the mesh, that searches spend before the first index is built.
const PATIENCE: usize = 32;

/// The same before it is replaced. That is about what building takes, so a mesh that keeps changing spends
/// no more time on indexes than on searches.
const PATIENCE_TO_REBUILD: usize = 1024;

#[derive(Default)]
pub(crate) struct IndexSlot {
    /// This lock is held only to clone or swap the pointer.
    current: SpinMutex<Option<Arc<SearchIndex>>>,
    /// The address of that index and its number of polygons, or zeros. They can be read without the lock.
    address: AtomicUsize,
    polygons: AtomicUsize,
    wasted_steps: AtomicUsize,
    is_building: AtomicBool,
    /// The one that searches work on. Nobody waits for this lock.
    builder: SpinMutex<Option<Box<Builder>>>,
}

/// No filter or other code of a caller's runs while a lock is held.
impl RefUnwindSafe for IndexSlot {}

impl IndexSlot {
    #[inline]
    pub(in crate::shortest) fn holds(&self, index: Option<&Arc<SearchIndex>>) -> bool {
        self.address.load(Relaxed) == index.map_or(0, |index| Arc::as_ptr(index).addr())
    }

    pub(in crate::shortest) fn current(&self) -> Option<Arc<SearchIndex>> {
        self.current.lock().clone()
    }

    /// Whether the index is of a mesh several times as large, and so should not be kept for this one.
    pub(crate) fn has_outgrown(&self, polygons: usize) -> bool {
        self.polygons.load(Relaxed) / 4 > polygons
    }

    fn publish(&self, index: SearchIndex) {
        let (index, mut current) = (Arc::new(index), self.current.lock());
        self.address.store(Arc::as_ptr(&index).addr(), Relaxed);
        self.polygons.store(index.graph.polygons.len(), Relaxed);
        let old = current.replace(index);
        drop(current);
        drop(old);
        self.wasted_steps.store(0, Relaxed);
    }

    fn finish_building(&self, builder: Option<Builder>) {
        if let Some(builder) = builder {
            self.publish(builder.finish());
        }
        self.is_building.store(false, Relaxed);
    }
}

impl NavMesh {
    /// Builds the index that makes long [shortest paths](crate::NavMeshQuery::find_shortest_path) several
    /// times as fast, and returns its size in bytes. It serves every filter, clone and thread.
    ///
    /// Without this call it is built in the background, once paths have been slow for a while. The paths
    /// are the same with and without it. Obstacles and locks leave it valid; after new ground or
    /// connections, paths near those are slower until it has renewed itself or this is called again.
    pub fn prepare_shortest_paths(&self) -> usize {
        let slot = &self.0.index;
        let is_fresh =
            |index: &Arc<SearchIndex>| !super::Novelty::of(&self.0, index).outdates_index();
        if !slot.current().as_ref().is_some_and(is_fresh) {
            let mut builder = Builder::new(self);
            while !builder.advance(usize::MAX) {}
            slot.publish(builder.finish());
        }
        slot.current().map_or(0, |index| index.memory())
    }

    /// Notes a search that was long for want of an index that covers it.
    pub(in crate::shortest) fn report_wasted_steps(&self, steps: usize) {
        let (slot, polygons) = (&self.0.index, self.poly_count());
        let patience = if slot.holds(None) { PATIENCE } else { PATIENCE_TO_REBUILD };
        let wasted = slot.wasted_steps.fetch_add(steps, Relaxed).saturating_add(steps);
        if polygons < LEAST_POLYGONS || wasted / patience < polygons {
            return;
        }
        let is_first = !slot.is_building.swap(true, Relaxed);
        if is_first && self.build_in_background() {
            return;
        }
        let mut shared = if is_first { Some(slot.builder.lock()) } else { slot.builder.try_lock() };
        if let Some(shared) = &mut shared {
            if is_first {
                **shared = Some(Box::new(Builder::new(self)));
            }
            if shared.as_mut().is_some_and(|builder| builder.advance(steps)) {
                slot.finish_building(shared.take().map(|builder| *builder));
            }
        }
    }

    /// Returns false if there can be no thread for it.
    #[cfg(all(feature = "parallel", not(target_family = "wasm")))]
    fn build_in_background(&self) -> bool {
        /// After so many steps, the thread looks whether the index is still wanted.
        const SLICE: usize = 1 << 18;

        let (mesh, slot) = (self.clone(), Arc::downgrade(&self.0.index));
        let address = self.0.index.address.load(Relaxed);
        let work = move || {
            let mut builder = Builder::new(&mesh);
            drop(mesh);
            loop {
                let is_ready = builder.advance(SLICE);
                let Some(slot) = slot.upgrade() else { return };
                // Another build may have overtaken this one.
                let is_wanted = slot.address.load(Relaxed) == address;
                if is_ready || !is_wanted {
                    return slot.finish_building(is_wanted.then_some(builder));
                }
            }
        };
        let thread = std::thread::Builder::new().name("navmesh index".into());
        crate::thread_count() > 1 && thread.spawn(work).is_ok()
    }

    #[cfg(not(all(feature = "parallel", not(target_family = "wasm"))))]
    fn build_in_background(&self) -> bool {
        false
    }
}
