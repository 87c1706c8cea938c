//! One thread's view of a navigator: a snapshot, and the memory that queries on it reuse.

use std::sync::Arc;

use arc_swap::{ArcSwap, Cache};
use waymark::{
    DetourError, HierarchicalPathfinder, NavMeshQuery, PolyPath, PolyRef, RaycastHit, ShortestPath,
    Snap, StraightPath,
};

use crate::solids::SolidScene;
use crate::{BakedProfile, Profile, Request, Result, SceneError, Vec3};

/// A point on the mesh, and its polygon.
pub(crate) type Ground = (PolyRef, Vec3);

#[derive(Default)]
pub(super) struct Snapshot {
    pub(super) version: u64,
    /// Some may have no bounds. A profile keeps its place while a corridor is on it.
    pub(super) profiles: Vec<Arc<BakedProfile>>,
    pub(super) solids: SolidScene,
}

impl Snapshot {
    #[inline(always)]
    pub(super) fn find(&self, asked: &Profile) -> Result<usize> {
        for (index, profile) in self.profiles.iter().enumerate() {
            let is_asked = match asked {
                Profile::OfBounds(name) => profile.has_bounds(name),
                Profile::Agent(agent) => profile.agent == *agent && profile.is_baked(),
                Profile::Any => return self.find_default(),
            };
            if is_asked {
                return Ok(index);
            }
        }
        Err(self.not_baked(asked))
    }

    /// The only profile that is baked, or else that of the bounds named `default`.
    #[inline(always)]
    fn find_default(&self) -> Result<usize> {
        let mut baked = self.profiles.iter().enumerate().filter(|(_, profile)| profile.is_baked());
        match (baked.next(), baked.next()) {
            (None, _) => Err(self.not_baked(Profile::Any)),
            (Some((only, _)), None) => Ok(only),
            _ => {
                let named = self.profiles.iter().position(|profile| profile.has_bounds("default"));
                named.ok_or_else(|| SceneError::AmbiguousProfile { baked: self.describe() })
            }
        }
    }

    #[cold]
    fn not_baked(&self, asked: impl std::fmt::Display) -> SceneError {
        SceneError::ProfileNotBaked { asked: asked.to_string(), baked: self.describe() }
    }

    #[cold]
    fn describe(&self) -> Vec<String> {
        let describe = |profile: &Arc<BakedProfile>| {
            format!("{:?} ({})", Vec::from_iter(profile.bounds()), Profile::Agent(profile.agent))
        };
        self.profiles.iter().filter(|profile| profile.is_baked()).map(describe).collect()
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
    pub(super) shortest: ShortestPath,
    pub(super) quick: PolyPath,
    pub(super) corridor: Vec<PolyRef>,
    pub(super) hit: RaycastHit,
    pub(crate) straight: StraightPath,
    /// That of `profile`, once it has been asked for.
    pub(super) pathfinder: Option<HierarchicalPathfinder>,
}

impl Worker {
    fn new(index: usize, version: u64, profile: Arc<BakedProfile>) -> Self {
        let query = NavMeshQuery::owned(profile.mesh.clone());
        let (shortest, quick, corridor, hit, straight, pathfinder) = Default::default();
        Self {
            index,
            version,
            profile,
            query,
            shortest,
            quick,
            corridor,
            hit,
            straight,
            pathfinder,
        }
    }

    #[inline(always)]
    pub(crate) fn snap(&self, point: Vec3, request: &Request) -> Result<Option<Ground>> {
        found(self.find_nearest(point, request))
    }

    #[inline(always)]
    pub(super) fn find_nearest(&self, point: Vec3, request: &Request) -> waymark::Result<Ground> {
        Snap::from(request.snap_extents).ground(
            &self.profile.mesh,
            point,
            &self.profile.filter_for(request),
        )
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

pub(crate) struct Session {
    latest: Cache<Arc<ArcSwap<Snapshot>>, Arc<Snapshot>>,
    /// The one that the workers are on.
    pub(super) snapshot: Arc<Snapshot>,
    pub(crate) workers: Vec<Worker>,
}

impl Session {
    pub(super) fn new(latest: Arc<ArcSwap<Snapshot>>) -> Self {
        Self { latest: Cache::new(latest), snapshot: Arc::default(), workers: Vec::new() }
    }

    /// Puts the workers on a pinned snapshot, or else on the latest.
    #[inline(always)]
    pub(super) fn follow(&mut self, pinned: Option<&Arc<Snapshot>>) {
        let wanted = pinned.unwrap_or_else(|| self.latest.load());
        if !Arc::ptr_eq(wanted, &self.snapshot) {
            let wanted = wanted.clone();
            self.switch_to(wanted);
        }
    }

    #[cold]
    fn switch_to(&mut self, snapshot: Arc<Snapshot>) {
        self.workers.truncate(snapshot.profiles.len());
        for (index, profile) in snapshot.profiles.iter().enumerate() {
            match self.workers.get_mut(index) {
                None => self.workers.push(Worker::new(index, snapshot.version, profile.clone())),
                Some(worker) if Arc::ptr_eq(&worker.profile, profile) => {}
                Some(worker) if !worker.profile.lease.ptr_eq(&profile.lease) => {
                    *worker = Worker::new(index, snapshot.version, profile.clone());
                }
                Some(worker) => {
                    worker.query.set_nav_mesh(&profile.mesh);
                    worker.pathfinder = None;
                    (worker.profile, worker.version) = (profile.clone(), snapshot.version);
                }
            }
        }
        self.snapshot = snapshot;
    }

    /// The workers that a request names: some of them may have no bounds.
    #[inline(always)]
    pub(super) fn asked(&mut self, request: &Request) -> Result<&mut [Worker]> {
        let index = match &request.profile {
            Some(Profile::Any) if self.workers.iter().any(|worker| worker.profile.is_baked()) => {
                return Ok(&mut self.workers);
            }
            Some(profile) => self.snapshot.find(profile)?,
            None => self.snapshot.find_default()?,
        };
        Ok(std::slice::from_mut(&mut self.workers[index]))
    }

    /// Of the answers of the profiles that a request names, the first that has the lowest `rank`.
    #[inline(always)]
    pub(super) fn best<T, R: PartialOrd>(
        &mut self,
        request: &Request,
        mut ask: impl FnMut(&mut Worker) -> Result<Option<T>>,
        rank: impl Fn(&T) -> R,
    ) -> Result<Option<(&mut Worker, T)>> {
        match self.asked(request)? {
            [only] => Ok(ask(only)?.map(|answer| (only, answer))),
            several => Self::best_of(several, ask, rank),
        }
    }

    #[inline(never)]
    fn best_of<T, R: PartialOrd>(
        workers: &mut [Worker],
        mut ask: impl FnMut(&mut Worker) -> Result<Option<T>>,
        rank: impl Fn(&T) -> R,
    ) -> Result<Option<(&mut Worker, T)>> {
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
    #[inline(always)]
    pub(crate) fn nearest(
        &mut self,
        point: Vec3,
        request: &Request,
    ) -> Result<Option<(&mut Worker, Ground)>> {
        let gap = |ground: &Ground| ground.1.distance_squared(point);
        self.best(request, |worker| worker.snap(point, request), gap)
    }
}
