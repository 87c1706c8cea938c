//! The baked world, and the questions that a game asks of it.
//!
//! Changes go through the `registry`, one at a time, and each publishes a new snapshot of the
//! `profile`s. Queries run in a `session` on the latest snapshot, so they never wait for a bake.

mod arguments;
mod baking;
mod hierarchy;
mod path;
mod probe;
mod profile;
mod registry;
mod request;
mod session;
mod switches;
mod ticket;

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use arc_swap::ArcSwap;
use thread_local::ThreadLocal;

pub(crate) use arguments::finite;
pub use baking::{BakeOutcome, BakeTask};
pub use path::{Path, PathStatus};
pub use probe::Trace;
pub use profile::BakedProfile;
use registry::Registry;
pub use request::{Profile, Request};
pub(crate) use session::{Ground, Worker};
use session::{Session, Snapshot};
use ticket::Tickets;

use crate::{Artifact, Result};

/// Holds baked bounds, and finds the way in them.
///
/// It is a handle: clones share one world, cost a reference count, and can be used on any threads at
/// once. A query sees the world wholly before or wholly after a bake.
///
/// Each thread that asks keeps its search memory, and the meshes as it last saw them, until it asks
/// again after a change. When it ends, the next thread to ask takes them over.
#[derive(Clone, Default)]
pub struct Navigator {
    shared: Arc<Shared>,
    /// What its queries see, if that is not the latest.
    pinned: Option<Arc<Snapshot>>,
}

#[derive(Default)]
struct Shared {
    registry: Mutex<Registry>,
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

    /// A handle whose queries all see the world as it is now, whatever changes follow. It costs a
    /// reference count, and keeps the meshes of this moment in memory. Edits through it go to the
    /// living world, as through any clone.
    #[must_use]
    pub fn pinned(&self) -> Self {
        Self { shared: self.shared.clone(), pinned: Some(self.snapshot()) }
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        self.pinned.clone().unwrap_or_else(|| self.shared.latest.load_full())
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

    /// What is baked or loaded under this name, to save it.
    pub fn artifact(&self, bounds: &str) -> Option<Artifact> {
        self.shared
            .registry
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .artifact(bounds)
            .cloned()
    }

    /// Opens or closes a link for every profile, also for those that are baked later. It stays so while
    /// its bounds is cleared and loaded, until a bake changes that link.
    ///
    /// # Errors
    /// [`SceneError::UnknownLink`](crate::SceneError::UnknownLink).
    pub fn set_link_enabled(&self, id: &str, enabled: bool) -> Result<()> {
        self.change(|registry| registry.set_link_enabled(id, enabled))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Registry) -> Result<T>) -> Result<T> {
        let mut registry = self.shared.registry.lock().unwrap_or_else(PoisonError::into_inner);
        landmark::on_this_thread(|| {
            let result = change(&mut registry);
            let (version, profiles) = (self.shared.latest.load().version + 1, registry.publish()?);
            self.shared.latest.store(Arc::new(Snapshot { version, profiles }));
            result
        })
    }

    /// `work` must not call the navigator, since the thread's session is in use meanwhile.
    #[inline(always)]
    pub(crate) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let session =
            self.shared.sessions.get_or(|| Session::new(self.shared.latest.clone()).into());
        let mut session = session.borrow_mut();
        session.follow(self.pinned.as_ref());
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
