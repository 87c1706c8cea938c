//! Keeps the navigator in step with the world.
//!
//! Each frame compares what the entities ask for with what the last job was given. One job runs at a
//! time on the async compute pool, so changes land in order and no frame waits for one.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use bevy_time::{Real, Time};
use waymark_scene::{
    Artifact, BakeOutcome, Bounds, Fingerprint, Navigator, Scene, SceneError, in_background_pool,
};

use crate::geometry::Snapshot;
use crate::navmesh::Navmeshes;
use crate::{
    NavmeshAsset, NavmeshFailed, NavmeshGeometry, NavmeshHandle, NavmeshReady, NavmeshSettings,
};

/// Geometry that never rests is baked after this many debounce times.
const PATIENCE: u32 = 10;

/// The tiles that changed, or why there is no new mesh.
type Outcome = (Entity, Result<usize, String>);

#[derive(Resource, Default)]
pub(crate) struct Baker {
    task: Option<Task<Vec<Outcome>>>,
    /// What the last job was given.
    baked: BTreeMap<Entity, NavmeshSettings>,
    loaded: BTreeMap<Entity, Artifact>,
    /// When the first and the last change that no job has seen were made.
    pending: Option<[Duration; 2]>,
}

pub(crate) fn start(
    settings: Query<(Entity, &NavmeshSettings)>,
    handles: Query<(Entity, &NavmeshHandle), Without<NavmeshSettings>>,
    assets: Res<Assets<NavmeshAsset>>,
    time: Res<Time<Real>>,
    mut level: ResMut<NavmeshGeometry>,
    mut navmeshes: ResMut<Navmeshes>,
    mut baker: ResMut<Baker>,
) {
    let now = time.elapsed();
    if level.take_change() {
        baker.pending = Some([baker.pending.map_or(now, |[first, _]| first), now]);
    }
    if baker.task.is_some() {
        return;
    }
    let baked: BTreeMap<_, _> = settings.iter().map(|(entity, s)| (entity, s.clone())).collect();
    let debounce = baked.values().map(|settings| settings.debounce).min().unwrap_or_default();
    let has_waited = |[first, last]: [Duration; 2]| {
        now - last >= debounce || now - first >= debounce.saturating_mul(PATIENCE)
    };
    // A setting that is not a number differs from itself, and would be baked again without end.
    let is_edited = baked != baker.baked && format!("{baked:?}") != format!("{:?}", baker.baked);
    let must_bake = is_edited || baker.pending.is_some_and(has_waited);
    let artifact =
        |(entity, handle): (_, &NavmeshHandle)| Some((entity, assets.get(&handle.0)?.0.clone()));
    let loaded: BTreeMap<_, _> = handles.iter().filter_map(artifact).collect();
    if !must_bake && loaded.iter().map(identity).eq(baker.loaded.iter().map(identity)) {
        return;
    }

    let bounds: Vec<_> = baked.iter().map(|(&entity, s)| (entity, s.to_bounds(entity))).collect();
    let clear = rename(&mut navmeshes.names, &bounds, &loaded);
    let is_new = |&new: &(&Entity, &Artifact)| {
        baker.loaded.get_key_value(new.0).map(identity) != Some(identity(new))
            || clear.contains(&new.1.bounds().name)
    };
    let load = loaded.iter().filter(is_new).map(|(&entity, new)| (entity, new.clone())).collect();
    let mut job = Job { navigator: navmeshes.navigator.clone(), clear, load, ..Job::default() };
    if must_bake {
        (job.bake, job.level, baker.pending) = (bounds, level.snapshot(), None);
    }
    (baker.baked, baker.loaded) = (baked, loaded);
    baker.task =
        Some(AsyncComputeTaskPool::get().spawn(async move { in_background_pool(|| job.run()) }));
}

fn identity((&entity, artifact): (&Entity, &Artifact)) -> (Entity, u32, Fingerprint) {
    (entity, artifact.generator(), artifact.fingerprint())
}

/// Gives each entity the name of its bounds, and returns the names that entities have lost.
fn rename(
    names: &mut BTreeMap<Entity, String>,
    baked: &[(Entity, Bounds)],
    loaded: &BTreeMap<Entity, Artifact>,
) -> Vec<String> {
    let baked = baked.iter().map(|(entity, bounds)| (entity, bounds));
    let all = baked.chain(loaded.iter().map(|(entity, artifact)| (entity, artifact.bounds())));
    let new = all.map(|(&entity, bounds)| (entity, bounds.name.clone())).collect();
    let old = std::mem::replace(names, new).into_iter();
    old.filter(|(entity, name)| names.get(entity) != Some(name)).map(|(_, name)| name).collect()
}

pub(crate) fn finish(
    mut baker: ResMut<Baker>,
    mut ready: MessageWriter<NavmeshReady>,
    mut failed: MessageWriter<NavmeshFailed>,
) {
    let Some(outcomes) = baker.task.as_mut().and_then(check_ready) else { return };
    baker.task = None;
    for (navmesh, outcome) in outcomes {
        match outcome {
            Ok(changed_tiles) => {
                ready.write(NavmeshReady { navmesh, changed_tiles });
            }
            Err(reason) => {
                log::warn!("navmesh {navmesh}: {reason}");
                failed.write(NavmeshFailed { navmesh, reason });
            }
        }
    }
}

#[derive(Default)]
struct Job {
    navigator: Navigator,
    clear: Vec<String>,
    load: Vec<(Entity, Artifact)>,
    bake: Vec<(Entity, Bounds)>,
    level: Snapshot,
}

impl Job {
    fn run(self) -> Vec<Outcome> {
        let Self { navigator, clear, load, bake, level } = self;
        for error in clear.iter().filter_map(|name| navigator.clear(name).err()) {
            log::warn!("a navmesh cannot be removed: {error}");
        }
        let loaded = |(entity, artifact): (_, Artifact)| {
            (entity, navigator.load(&artifact).map(|()| 0).map_err(|error| error.to_string()))
        };
        let mut outcomes: Vec<Outcome> = load.into_iter().map(loaded).collect();
        // A scene is refused whole, and one entity's bad settings must not stop the others.
        let (mut scene, mut valid) = (Scene::new(), Vec::new());
        for (entity, bounds) in bake {
            match Scene::new().with_bounds(bounds.clone()).validate() {
                Ok(()) => valid.push((entity, bounds)),
                Err(error) => outcomes.push((entity, Err(error.to_string()))),
            }
        }
        scene.bounds = valid.iter().map(|(_, bounds)| bounds.clone()).collect();
        scene.geometry = level.into_geometry();
        for (entity, Bounds { name, .. }) in valid {
            let outcome = match navigator.bake(&scene, &name) {
                BakeOutcome::Baked { changed_tiles } => Ok(changed_tiles),
                BakeOutcome::Failed(error) => Err(error),
                BakeOutcome::Empty => {
                    scene.explain_empty(&name).and_then(|why| Err(SceneError::NothingWalkable(why)))
                }
            };
            outcomes.push((entity, outcome.map_err(|error| error.to_string())));
        }
        outcomes
    }
}
