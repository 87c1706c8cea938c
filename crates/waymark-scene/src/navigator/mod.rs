//! The baked world, and the questions that a game asks of it.
//!
//! The level's bounds (`baking`) and the game's `items` (by way of `edits`) go into the `registry`, one
//! change at a time, and each publishes a new snapshot of the `profile`s. Queries run in a `session` on the latest snapshot, so they never wait for a bake.

mod arguments;
mod baking;
mod cover;
pub(crate) mod edits;
mod hierarchy;
mod items;
mod path;
mod platforms;
mod probe;
mod profile;
mod reach;
pub(crate) mod registry;
mod request;
mod session;
mod sight;
mod surroundings;
mod ticket;

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arc_swap::ArcSwap;
use thread_local::ThreadLocal;

pub(crate) use arguments::finite;
pub use baking::{BakeOutcome, BakeTask};
pub use cover::Threat;
pub use path::{Path, PathCrossing, PathStatus};
pub use probe::Trace;
pub use profile::BakedProfile;
pub use request::{Profile, Request};
pub(crate) use session::{Ground, Worker};
use session::{Session, Snapshot};
pub use sight::Sight;
use ticket::Tickets;

use crate::{Artifact, Result, WorldEvent};
use edits::State;

/// Holds a level's baked bounds and the items that a game adds, and finds the way in them.
///
/// It is a handle: clones share one world, cost a reference count, and can be used on any threads at
/// once. A query sees the world wholly before or wholly after a bake.
///
/// Each thread that asks keeps its search memory, and the meshes as it last saw them, until it asks
/// again after a change. When it ends, the next thread to ask takes them over.
#[derive(Clone, Default)]
pub struct Navigator(Arc<View>);

#[derive(Default)]
struct View {
    shared: Arc<Shared>,
    /// What its queries see, if that is not the latest.
    pinned: Option<Arc<Snapshot>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    latest: Arc<ArcSwap<Snapshot>>,
    /// One for each thread, so that a query takes no lock.
    sessions: ThreadLocal<RefCell<Session>>,
    tickets: Tickets,
}

impl Navigator {
    /// A navigator with nothing baked.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle whose queries all see the world as it is now, whatever changes follow. It copies
    /// nothing, and keeps the meshes of this moment in memory. Edits through it go to the
    /// living world, as through any clone.
    #[must_use]
    pub fn pinned(&self) -> Self {
        Self(Arc::new(View { shared: self.0.shared.clone(), pinned: Some(self.snapshot()) }))
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        self.0.pinned.clone().unwrap_or_else(|| self.0.shared.latest.load_full())
    }

    /// Whether the bounds of this name has a mesh.
    pub fn is_baked(&self, bounds: &str) -> bool {
        self.snapshot().profiles.iter().any(|profile| profile.has_bounds(bounds))
    }

    /// The profiles that have a mesh, as they are now.
    pub fn profiles(&self) -> Vec<Arc<BakedProfile>> {
        let snapshot = self.snapshot();
        snapshot.profiles.iter().filter(|profile| profile.is_baked()).cloned().collect()
    }

    /// One profile as it is now: its [`NavMesh`](crate::NavMesh), its costs and its links' names.
    ///
    /// # Errors
    /// [`SceneError::ProfileNotBaked`](crate::SceneError::ProfileNotBaked).
    pub fn profile(&self, profile: impl Into<Profile>) -> Result<Arc<BakedProfile>> {
        let snapshot = self.snapshot();
        Ok(snapshot.profiles[snapshot.find(&profile.into())?].clone())
    }

    /// What is baked or loaded under this name, to save it. It holds none of the game's items.
    pub fn artifact(&self, bounds: &str) -> Option<Artifact> {
        self.state().registry.artifact(bounds).cloned()
    }

    /// For what changes no mesh.
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.shared.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `change` under the lock, and then shows queries what it has made of the meshes.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.state();
        landmark::on_this_thread(|| {
            let (result, mut events) = (change(&mut state), Vec::new());
            let tell = |profile, tiles| events.push(WorldEvent::TilesChanged { profile, tiles });
            let (profiles, latest) = (state.registry.publish(tell), self.0.shared.latest.load());
            state.tell(events);
            let new_solids = state.registry.publish_solids();
            if new_solids.is_some()
                || !profiles.iter().map(Arc::as_ptr).eq(latest.profiles.iter().map(Arc::as_ptr))
            {
                let solids = new_solids.unwrap_or_else(|| latest.solids.clone());
                let version = latest.version + 1;
                self.0.shared.latest.store(Arc::new(Snapshot { version, profiles, solids }));
            }
            result
        })
    }

    /// Every profile in its place, with or without bounds.
    pub(crate) fn slots(&self) -> Vec<Arc<BakedProfile>> {
        self.snapshot().profiles.clone()
    }

    /// The place of a profile among the [`slots`](Self::slots).
    pub(crate) fn slot_of(&self, profile: &Profile) -> Result<usize> {
        self.snapshot().find(profile)
    }

    /// `work` must not call the navigator, since the thread's session is in use meanwhile.
    #[inline(always)]
    pub(crate) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let session =
            self.0.shared.sessions.get_or(|| Session::new(self.0.shared.latest.clone()).into());
        let mut session = session.borrow_mut();
        session.follow(self.0.pinned.as_ref());
        work(&mut session)
    }
}

// A session is only scratch memory, which every query sets up anew.
impl std::panic::RefUnwindSafe for Shared {}

impl fmt::Debug for Navigator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Navigator").field(&self.profiles()).finish()
    }
}
