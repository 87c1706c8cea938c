//! The memory that queries reuse, and how each gets the latest snapshot.
//!
//! A thread comes back to the session that it used last, and moves on to the next if that is in use.
//! So a query costs one lock that nobody else wants, and memory grows with the threads that query at
//! once.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use waymark::{
    DetourError, HierarchicalPathfinder, NavMeshQuery, PolyPath, PolyRef, RaycastHit, ShortestPath,
    StraightPath,
};

use crate::{BakedProfile, Navigator, Profile, Request, Result, SceneError, Vec3};

const SLOTS: usize = 64;

thread_local! {
    static LAST_SLOT: Cell<usize> = const { Cell::new(0) };
}

/// A point on the mesh, and its polygon.
pub(crate) type Ground = (PolyRef, Vec3);

#[derive(Default)]
pub(super) struct Snapshot {
    version: u64,
    /// A profile keeps its place for good, even while it has no bounds.
    pub(super) profiles: Vec<Arc<BakedProfile>>,
}

impl Snapshot {
    #[inline]
    pub(super) fn find(&self, asked: &Profile) -> Result<usize> {
        let is_asked = |profile: &Arc<BakedProfile>| match asked {
            Profile::OfBounds(name) => profile.has_bounds(name),
            Profile::Agent(agent) => profile.agent == *agent && profile.is_baked(),
        };
        self.profiles.iter().position(is_asked).ok_or_else(|| self.not_baked(asked))
    }

    #[cold]
    fn not_baked(&self, asked: impl std::fmt::Display) -> SceneError {
        let describe = |profile: &Arc<BakedProfile>| {
            format!("{:?} ({})", profile.bounds, Profile::Agent(profile.agent))
        };
        let baked = self.profiles.iter().filter(|profile| profile.is_baked()).map(describe);
        SceneError::ProfileNotBaked { asked: asked.to_string(), baked: baked.collect() }
    }
}

/// A query on one profile, with room for its results.
pub(crate) struct Worker {
    /// The profile's place in the snapshot.
    pub(crate) index: usize,
    /// Changes whenever the profile does.
    pub(crate) version: u64,
    pub(crate) profile: Arc<BakedProfile>,
    pub(crate) query: NavMeshQuery<'static>,
    pub(super) hierarchy: Option<HierarchicalPathfinder>,
    pub(super) shortest: ShortestPath,
    pub(super) quick: PolyPath,
    pub(super) hit: RaycastHit,
    pub(crate) straight: StraightPath,
}

impl Worker {
    fn new(index: usize, version: u64, profile: Arc<BakedProfile>) -> Self {
        let (query, hierarchy) =
            (NavMeshQuery::owned(profile.mesh.clone()), profile.hierarchy.clone());
        let (shortest, quick, hit, straight) = Default::default();
        Self { index, version, profile, query, hierarchy, shortest, quick, hit, straight }
    }

    #[inline]
    pub(crate) fn snap(&self, point: Vec3, request: &Request) -> Result<Option<Ground>> {
        let extents = request.snap_extents.unwrap_or(self.profile.snap_extents());
        found(self.query.find_nearest_poly(point, extents, &self.profile.filter))
    }
}

#[inline]
pub(super) fn found<T>(result: Result<T, DetourError>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(DetourError::NotFound) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

#[derive(Default)]
pub(crate) struct Session {
    snapshot: Arc<Snapshot>,
    pub(crate) workers: Vec<Worker>,
}

impl Session {
    #[cold]
    fn catch_up(&mut self, snapshot: Arc<Snapshot>) {
        for (index, profile) in snapshot.profiles.iter().enumerate() {
            match self.workers.get_mut(index) {
                None => self.workers.push(Worker::new(index, snapshot.version, profile.clone())),
                Some(worker) if Arc::ptr_eq(&worker.profile, profile) => {}
                Some(worker) => {
                    worker.query.set_nav_mesh(&profile.mesh);
                    worker.hierarchy.clone_from(&profile.hierarchy);
                    (worker.profile, worker.version) = (profile.clone(), snapshot.version);
                }
            }
        }
        self.snapshot = snapshot;
    }

    /// The workers that a request names: some of them may have no bounds.
    #[inline]
    pub(super) fn asked(&mut self, request: &Request) -> Result<&mut [Worker]> {
        match &request.profile {
            Some(profile) => {
                Ok(std::slice::from_mut(&mut self.workers[self.snapshot.find(profile)?]))
            }
            None if self.workers.iter().any(|worker| worker.profile.is_baked()) => {
                Ok(&mut self.workers)
            }
            None => Err(self.snapshot.not_baked("any profile")),
        }
    }

    /// Of the answers of the profiles that a request names, the first that has the lowest `rank`.
    #[inline]
    pub(super) fn best<T, R: PartialOrd>(
        &mut self,
        request: &Request,
        mut ask: impl FnMut(&mut Worker) -> Result<Option<T>>,
        rank: impl Fn(&T) -> R,
    ) -> Result<Option<(&mut Worker, T)>> {
        let workers = match self.asked(request)? {
            [only] => return Ok(ask(only)?.map(|answer| (only, answer))),
            several => several,
        };
        let mut best: Option<(&mut Worker, T)> = None;
        for worker in workers {
            let Some(answer) = ask(worker)? else { continue };
            if best.as_ref().is_none_or(|(_, best)| rank(&answer) < rank(best)) {
                best = Some((worker, answer));
            }
        }
        Ok(best)
    }

    /// The profile whose mesh is nearest to `point`, and where.
    #[inline]
    pub(crate) fn nearest(
        &mut self,
        point: Vec3,
        request: &Request,
    ) -> Result<Option<(&mut Worker, Ground)>> {
        let gap = |ground: &Ground| ground.1.distance_squared(point);
        self.best(request, |worker| worker.snap(point, request), gap)
    }
}

/// Two cache lines of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Session>);

pub(super) struct Sessions {
    latest: Mutex<Arc<Snapshot>>,
    version: AtomicU64,
    slots: Box<[Slot]>,
}

impl Default for Sessions {
    fn default() -> Self {
        let slots = std::iter::repeat_with(Slot::default).take(SLOTS).collect();
        Self { latest: Mutex::default(), version: AtomicU64::new(0), slots }
    }
}

impl Sessions {
    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// One caller at a time. Idle sessions catch up here, so that they keep no old tiles alive.
    pub(super) fn publish(&self, profiles: Vec<Arc<BakedProfile>>) {
        let version = self.version.load(Ordering::Relaxed) + 1;
        let snapshot = Arc::new(Snapshot { version, profiles });
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let replaced = std::mem::replace(&mut *latest, snapshot.clone());
        self.version.store(version, Ordering::Release);
        drop((latest, replaced));
        let idle = self.slots.iter().filter_map(|slot| slot.0.try_lock().ok());
        idle.filter(|session| !session.workers.is_empty())
            .for_each(|mut session| session.catch_up(snapshot.clone()));
    }
}

impl Navigator {
    #[inline]
    pub(crate) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let (sessions, first) = (&self.0.sessions, LAST_SLOT.get());
        let mut free = (first..first + SLOTS).find_map(|at| {
            let session = sessions.slots[at % SLOTS].0.try_lock().ok()?;
            LAST_SLOT.set(at % SLOTS);
            Some(session)
        });
        let mut spare = None;
        let session = free.as_deref_mut().unwrap_or_else(|| spare.insert(Session::default()));
        if session.snapshot.version != sessions.version.load(Ordering::Acquire) {
            session.catch_up(sessions.snapshot());
        }
        work(session)
    }
}
