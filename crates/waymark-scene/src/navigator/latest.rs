//! How each query gets a session on the latest snapshot.
//!
//! Each thread has a session for each navigator that it asks. So a query takes no lock, which would
//! cost a tenth of the quickest ones: it reads one number, and catches up if that has changed.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::session::{Session, Snapshot};
use crate::{BakedProfile, Navigator};

/// No two snapshots have one version, even in different navigators, but for the empty one, 0.
static VERSIONS: AtomicU64 = AtomicU64::new(1);

// A thread that is ending has no storage left, and makes do with a new session for each query.
thread_local! {
    static LAST_USED: Cell<Option<Box<Session>>> = const { Cell::new(None) };
    static OTHERS: RefCell<Vec<Session>> = const { RefCell::new(Vec::new()) };
}

/// The snapshot that queries should use.
#[derive(Default)]
pub(super) struct Latest {
    snapshot: Mutex<Arc<Snapshot>>,
    /// The snapshot's, to be read without the lock.
    version: AtomicU64,
}

impl Latest {
    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// One caller at a time.
    pub(super) fn publish(&self, profiles: Vec<Arc<BakedProfile>>) {
        let version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        let mut latest = self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let replaced = std::mem::replace(&mut *latest, Arc::new(Snapshot { version, profiles }));
        self.version.store(version, Ordering::Release);
        // Freeing old tiles takes time, so the lock goes first.
        drop((latest, replaced));
    }
}

impl Drop for Latest {
    /// Other threads drop their sessions for it when they next catch up with any navigator, or end.
    fn drop(&mut self) {
        let last = LAST_USED.try_with(Cell::take).ok().flatten();
        let _ = OTHERS.try_with(|others| shelve(last, &mut others.borrow_mut()));
    }
}

/// Also drops the sessions of navigators that are gone.
fn shelve(session: Option<Box<Session>>, others: &mut Vec<Session>) {
    others.extend(session.map(|session| *session));
    others.retain(|session| session.owner.strong_count() > 0);
}

/// Gives the session back on the way out, so that a result need not be moved round that.
struct Lease(Option<Box<Session>>);

impl Drop for Lease {
    #[inline(always)]
    fn drop(&mut self) {
        let _ = LAST_USED.try_with(|last| self.0 = last.replace(self.0.take()));
    }
}

impl Navigator {
    #[inline(always)]
    pub(crate) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let version = self.0.latest.version.load(Ordering::Acquire);
        let session = match LAST_USED.try_with(Cell::take).ok().flatten() {
            Some(session) if session.snapshot.version == version => session,
            other => self.catch_up(other, version),
        };
        let mut lease = Lease(None);
        work(lease.0.insert(session))
    }

    #[cold]
    fn catch_up(&self, last: Option<Box<Session>>, version: u64) -> Box<Session> {
        let owner = Arc::downgrade(&self.0);
        let own = OTHERS.try_with(|others| {
            let mut others = others.borrow_mut();
            shelve(last, &mut others);
            let at = others.iter().position(|session| session.owner.ptr_eq(&owner))?;
            Some(others.swap_remove(at))
        });
        let mut session =
            own.ok().flatten().unwrap_or_else(|| Session { owner, ..Session::default() });
        if session.snapshot.version != version {
            session.catch_up(self.0.latest.snapshot());
        }
        Box::new(session)
    }
}
