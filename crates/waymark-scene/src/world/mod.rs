//! A navigator and a crowd that are stepped, and saved, as one.

mod areas;
mod config;
mod event;
mod meshes;
mod platforms;
mod save;
mod urgency;

use std::sync::Arc;

use areas::AreaWatch;
pub use config::WorldConfig;
pub use event::WorldEvent;
use meshes::{CrowdMeshes, Follower};
use urgency::Urgency;

use crate::{
    AgentId, AgentParams, Crowd, CrowdEvent, CrowdEventKind, GateName, IntoVec3, Item, ItemId,
    MeshId, NavMesh, Navigator, Profile, Result, Scene, SceneError, Transform,
};

/// The longest step, in seconds, which is the crowd's.
const LONGEST_STEP: f32 = 60.0;

/// All that a game needs for navigation: a [`Navigator`] with the level and the game's items, and a
/// [`Crowd`] that walks on its meshes.
///
/// ```
/// use waymark_scene::{AgentProfile, Bounds, Geometry, MoveState, Obstacle, Transform, World};
///
/// let mut world = World::new();
/// world.add(Bounds::everywhere("human").with_agent(AgentProfile::sized(0.4, 1.8)))?;
/// world.add(Geometry::cuboid([0.0, -1.0, 0.0], [60.0, 0.0, 20.0]))?;
/// let cart = world.add(Obstacle::new([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]))?;
/// world.update()?;
///
/// let guard = world.add_agent("human", [3.0, 0.0, 10.0])?;
/// world.crowd_mut().move_to(guard, [27.0, 0.0, 10.0])?;
/// for frame in 0..600 {
///     world.set_transform(cart, Transform::at([20.0, 0.0, frame as f32 / 30.0]))?;
///     world.step(1.0 / 60.0)?;
/// }
/// assert_eq!(world.crowd().get_agent(guard).map(|it| it.move_state()), Some(MoveState::Arrived));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct World {
    navigator: Navigator,
    crowd: Crowd,
    meshes: CrowdMeshes,
    areas: AreaWatch,
    config: WorldConfig,
    events: Arc<[WorldEvent]>,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// A world with nothing in it. [`add`](Self::add) a bounds and some geometry, or
    /// [`load`](Navigator::load) artifacts into its navigator.
    pub fn new() -> Self {
        Self::around(Navigator::new())
    }

    /// A world whose level is `scene`, baked.
    ///
    /// # Errors
    /// Those of [`Navigator::from_scene`].
    pub fn from_scene(scene: &Scene) -> Result<Self> {
        let mut world = Self::around(Navigator::from_scene(scene)?);
        world.follow_navigator().map(|()| world)
    }

    fn around(navigator: Navigator) -> Self {
        navigator.state().events = Some(Vec::new());
        let crowd = Crowd::new(&NavMesh::default(), usize::MAX, 0.0);
        let meshes = CrowdMeshes::new(vec![Follower::spare(MeshId::DEFAULT)]);
        let (areas, config, events) = Default::default();
        Self { navigator, crowd, meshes, areas, config, events }
    }

    /// The settings.
    pub fn config(&self) -> &WorldConfig {
        &self.config
    }

    /// Replaces the settings.
    ///
    /// # Errors
    /// Those of [`WorldConfig::validate`].
    pub fn set_config(&mut self, config: WorldConfig) -> Result<()> {
        config.validate().map(|()| self.config = config)
    }

    /// Finds paths and holds the items. Other threads can query and edit through a clone of it.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// The agents.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The agents, to give them orders and keys. The world updates the crowd and sets its meshes.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Adds an item, which appears in a later [`step`](Self::step) or [`update`](Self::update).
    ///
    /// # Errors
    /// Those of [`Navigator::add`].
    pub fn add(&mut self, item: impl Into<Item>) -> Result<ItemId> {
        self.navigator.add(item)
    }

    /// Moves an item. A [platform](crate::Platform) moves at once, with all who are on it.
    ///
    /// # Errors
    /// Those of [`Navigator::set_transform`].
    pub fn set_transform(&mut self, item: ItemId, transform: Transform) -> Result<()> {
        let is_platform = self.navigator.state().set_transform(item, transform)?;
        if is_platform {
            self.meshes.move_platform(&mut self.crowd, item, transform)
        } else {
            Ok(())
        }
    }

    /// Removes an item, or a platform of the level or an obstacle of it that can be broken.
    ///
    /// # Errors
    /// Those of [`Navigator::remove`].
    pub fn remove(&mut self, item: ItemId) -> Result<()> {
        self.navigator.remove(item)
    }

    /// Locks a gate, or unlocks it for everybody.
    ///
    /// # Errors
    /// Those of [`Navigator::set_locked`].
    pub fn set_locked(&mut self, gate: impl Into<GateName>, is_locked: bool) -> Result<()> {
        self.navigator.set_locked(gate, is_locked)?;
        self.follow_navigator()
    }

    /// Finishes all rebuilds now, on all cores, as while a level loads. No time passes for the agents.
    ///
    /// # Errors
    /// Those of [`Navigator::update`].
    pub fn update(&mut self) -> Result<()> {
        let outcome = self.navigator.update();
        self.events = self.take_navigator_events().into();
        self.follow_navigator().and(outcome)
    }

    /// Adds an agent of a profile's size, on the ground of its mesh, or the deck, that is nearest to `position`.
    ///
    /// # Errors
    /// The profile has no mesh, or that has no ground near the position.
    pub fn add_agent(
        &mut self,
        profile: impl Into<Profile>,
        position: impl IntoVec3,
    ) -> Result<AgentId> {
        let params = self.agent_params(profile)?;
        let id = self.crowd.add_agent(position, params)?;
        self.crowd.get_agent(id).inspect(|agent| self.areas.note_agent(agent));
        Ok(id)
    }

    /// What [`add_agent`](Self::add_agent) gives an agent of this profile: its size and its mesh.
    /// Its speed and acceleration suit metres. Change the rest, and pass them to [`Crowd::add_agent`].
    ///
    /// # Errors
    /// The profile has no mesh. One whose bounds was just added has none before an update.
    pub fn agent_params(&mut self, profile: impl Into<Profile>) -> Result<AgentParams> {
        let now = self.navigator.pinned();
        let (slot, profiles) = (now.slot_of(&profile.into())?, now.slots());
        self.meshes.follow(&mut self.crowd, &profiles, &now.state().registry.poses)?;
        let (agent, mesh) = (profiles[slot].agent(), self.meshes.mesh_of(slot).unwrap_or_default());
        // A mesh can be baked for a point, but a body needs some size.
        let radius = if agent.radius > 0.0 { agent.radius } else { agent.cell_size };
        Ok(AgentParams::builder().radius(radius).height(agent.height).mesh(mesh).build()?)
    }

    /// Rebuilds within the [budget](WorldConfig::rebuild_budget), and then moves the crowd on by `dt`
    /// seconds, from 0 to 60.
    ///
    /// - The edits since the last step appear together, in every profile, in this step or a later one.
    /// - Until then, whatever will block among them blocks already.
    /// - An obstacle, area or link that keeps moving goes by itself. It neither waits for other edits
    ///   nor holds them up, and takes turns with its like if the budget does not cover them all.
    /// - What is nearest to an agent goes first.
    /// - The same calls give the same frames, on any platform and any number of threads.
    ///
    /// # Errors
    /// `dt` is out of range. An item that fails is an [event](Self::events), not an error.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        if !(0.0..=LONGEST_STEP).contains(&dt) {
            let problem = format_args!("it is {dt}; give 0 to {LONGEST_STEP} seconds");
            return Err(SceneError::invalid("dt", problem));
        }
        // A save has the crowd on the navigator's meshes, so a world that goes on must get there too.
        self.follow_navigator()?;
        let mut urgency = Urgency::new(&self.crowd);
        self.navigator.change(|state| {
            state.step(&self.config, &mut |extent| urgency.delay(extent));
            Ok(())
        })?;
        self.follow_navigator()?;
        let mut events = self.take_navigator_events();
        let state = self.navigator.state();
        // Platforms can be moved through the navigator too.
        for (&platform, &pose) in &state.registry.poses {
            self.meshes.move_platform(&mut self.crowd, platform, pose)?;
        }
        self.areas.note_level(&state.registry, &self.crowd);
        drop(state);
        self.crowd.update_among(dt, &self.navigator.solids())?;
        events.extend(self.crowd.events().iter().filter_map(|&event| self.in_own_terms(event)));
        events.extend(self.areas.tell(&self.crowd, dt));
        self.events = events.into();
        Ok(())
    }

    /// What happened in the last step or update: first to items and tiles, then to agents, and last which
    /// areas those have entered and left. It does not borrow the world, so a handler can edit that and
    /// give orders.
    pub fn events(&self) -> impl ExactSizeIterator<Item = WorldEvent> + use<> {
        let events = self.events.clone();
        (0..events.len()).map(move |index| events[index].clone())
    }

    fn take_navigator_events(&mut self) -> Vec<WorldEvent> {
        let mut state = self.navigator.state();
        let events = state.events.replace(Vec::new()).unwrap_or_default();
        self.areas.note_items(&events, &state.registry);
        events
    }

    /// A mesh's area ids and gates, and the crowd's numbers of platforms, mean nothing to the game.
    fn in_own_terms(&self, event: CrowdEvent) -> Option<WorldEvent> {
        let agent = event.agent;
        match event.kind {
            CrowdEventKind::EnteredArea(_) | CrowdEventKind::LeftArea(_) => None,
            CrowdEventKind::MustBreak { gate } => {
                let (item, state) = (ItemId::from_bits(gate), self.navigator.state());
                // One that waits for its turn blocks already, and one that was removed may block still.
                let known = state.inventory.get(item).or(state.registry.items.get(&item));
                let user_data = known.map_or(0, |item| item.user_data);
                Some(WorldEvent::MustBreak { agent, item, user_data })
            }
            CrowdEventKind::WaitingForPlatform { platform, dock } => {
                let platform = ItemId::from_bits(platform);
                Some(WorldEvent::WaitingForPlatform { agent, platform, dock })
            }
            CrowdEventKind::BoardedPlatform { platform } => {
                Some(WorldEvent::BoardedPlatform { agent, platform: ItemId::from_bits(platform) })
            }
            CrowdEventKind::LeftPlatform { platform } => {
                Some(WorldEvent::LeftPlatform { agent, platform: ItemId::from_bits(platform) })
            }
            _ => Some(WorldEvent::Crowd(event)),
        }
    }

    fn follow_navigator(&mut self) -> Result<()> {
        let state = self.navigator.state();
        self.meshes.follow(&mut self.crowd, &self.navigator.slots(), &state.registry.poses)
    }
}

/// A navigator that outlives its world has nobody to keep events for.
impl Drop for World {
    fn drop(&mut self) {
        self.navigator.state().events = None;
    }
}
