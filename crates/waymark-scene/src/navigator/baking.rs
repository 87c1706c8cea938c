//! Putting bounds into a navigator and taking them out. Of two calls for one bounds, the later wins.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_channel::oneshot;

use super::edits::State;
use super::ticket::Ticket;
use crate::scene::Layout;
use crate::{Artifact, Navigator, Result, Scene, SceneError};

/// How the bake of one bounds ended.
#[derive(Debug)]
#[must_use = "a bake can fail"]
pub enum BakeOutcome {
    /// The bounds has a new mesh.
    Baked {
        /// The tiles that were replaced, added or removed. Those that no edit touched are kept.
        changed_tiles: usize,
    },
    /// Nothing in it is walkable, so what it had is cleared. [`Scene::explain_empty`] says why.
    Empty,
    /// It keeps what it had.
    Failed(SceneError),
}

impl BakeOutcome {
    /// Whether the bounds has a mesh now, or why the bake failed.
    ///
    /// # Errors
    /// The reason of [`Failed`](Self::Failed).
    pub fn into_result(self) -> Result<bool> {
        match self {
            Self::Baked { .. } => Ok(true),
            Self::Empty => Ok(false),
            Self::Failed(error) => Err(error),
        }
    }
}

/// A bake in the background. Await it on any executor, or ask it each frame. If it is dropped, the
/// bake still finishes.
#[derive(Debug)]
pub struct BakeTask(Option<oneshot::Receiver<BakeOutcome>>);

impl BakeTask {
    /// The outcome, once: `None` until the bake ends, and after the outcome was taken.
    pub fn try_take(&mut self) -> Option<BakeOutcome> {
        match Pin::new(self).poll(&mut Context::from_waker(std::task::Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }
}

impl Future for BakeTask {
    type Output = BakeOutcome;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<BakeOutcome> {
        let Some(receiver) = &mut self.0 else { return Poll::Pending };
        let outcome = std::task::ready!(Pin::new(receiver).poll(context));
        self.0 = None;
        Poll::Ready(outcome.unwrap_or(BakeOutcome::Failed(SceneError::BakeLost)))
    }
}

impl Navigator {
    /// A navigator with every bounds of `scene` baked.
    ///
    /// # Errors
    /// A bake failed, none found any ground, or a platform's dock reaches none.
    pub fn from_scene(scene: &Scene) -> Result<Self> {
        let (navigator, layout) = (Self::new(), scene.layout()?);
        let artifacts = scene.bounds.iter().map(|bounds| layout.bake(&bounds.name, None));
        let artifacts = artifacts.collect::<Result<Vec<_>>>()?;
        navigator.change(|State { registry, .. }| {
            for artifact in &artifacts {
                registry.put(&artifact.bounds().name, Some(artifact))?;
            }
            registry.level = Some(layout);
            registry.platforms_of_level().try_for_each(|id| registry.check_docks(id))
        })?;
        if !navigator.profiles().is_empty() {
            return Ok(navigator);
        }
        Err(SceneError::NothingWalkable(match scene.bounds.first() {
            Some(first) => {
                format!("bounds {:?}: {}", first.name, scene.explain_empty(&first.name)?)
            }
            None => "the scene has no bounds; add one, such as `Bounds::everywhere`".into(),
        }))
    }

    /// Bakes one bounds of `scene`, in the place of any of that name. Only the tiles near which
    /// the geometry has changed are baked again, and a changed obstacle or area is only cut anew.
    pub fn bake(&self, scene: &Scene, bounds: &str) -> BakeOutcome {
        self.bake_in_turn(scene, &self.0.shared.tickets.issue(bounds))
    }

    /// Starts a [`bake`](Self::bake) of the scene as it is now, on threads of its own. Queries and crowds
    /// go on meanwhile. The web has no threads, so there the bake is done when this returns.
    pub fn bake_async(&self, scene: &Scene, bounds: &str) -> BakeTask {
        let (sender, receiver) = oneshot::channel();
        let (navigator, scene, ticket) =
            (self.clone(), scene.clone(), self.0.shared.tickets.issue(bounds));
        let bake = move || navigator.bake_in_turn(&scene, &ticket);
        let work = move || drop(sender.send(landmark::in_background_pool(bake)));
        if cfg!(target_family = "wasm") {
            work();
        } else {
            // A thread that cannot start drops the sender, which the task reports.
            drop(std::thread::Builder::new().name("navmesh bake".into()).spawn(work));
        }
        BakeTask(Some(receiver))
    }

    /// Adds a bounds that was baked before, in the place of any of its name. An empty one clears that.
    ///
    /// # Errors
    /// With it, the areas of its profile would have too many different costs. Nothing then changes.
    pub fn load(&self, artifact: &Artifact) -> Result<()> {
        self.install(artifact, None, &self.0.shared.tickets.issue(&artifact.bounds().name))
            .map(drop)
    }

    /// Removes a bounds and its links. Returns whether it had a mesh.
    ///
    /// # Errors
    /// The mesh cannot be joined up without it. Nothing then changes.
    pub fn clear(&self, bounds: &str) -> Result<bool> {
        self.change(|state| {
            let was_baked = state.registry.artifact(bounds).is_some();
            self.0.shared.tickets.issue(bounds).redeem(|| state.registry.put(bounds, None))?;
            state.note_change_of_level();
            Ok(was_baked)
        })
    }

    fn bake_in_turn(&self, scene: &Scene, ticket: &Ticket) -> BakeOutcome {
        let bake = |layout: Arc<Layout>| {
            let artifact = layout.bake(&ticket.bounds, self.artifact(&ticket.bounds).as_ref())?;
            self.install(&artifact, Some(layout), ticket)
        };
        scene.layout().and_then(bake).unwrap_or_else(BakeOutcome::Failed)
    }

    /// `level` is the scene that the artifact was baked from.
    fn install(
        &self,
        artifact: &Artifact,
        level: Option<Arc<Layout>>,
        ticket: &Ticket,
    ) -> Result<BakeOutcome> {
        self.change(|state| {
            let changed_tiles =
                ticket.redeem(|| state.registry.put(&ticket.bounds, Some(artifact)))?;
            state.note_change_of_level();
            if state.registry.artifact(&ticket.bounds).is_none() {
                return Ok(BakeOutcome::Empty);
            }
            state.registry.level = level.or(state.registry.level.take());
            Ok(BakeOutcome::Baked { changed_tiles })
        })
    }
}
