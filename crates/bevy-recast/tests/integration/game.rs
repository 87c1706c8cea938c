//! A headless app that runs at sixty frames to its second, and a yard to put in it.

use std::time::Duration;

pub(crate) use bevy_app::prelude::*;
pub(crate) use bevy_asset::prelude::*;
pub(crate) use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
pub(crate) use bevy_math::prelude::*;
use bevy_mesh::MeshPlugin;
pub(crate) use bevy_mesh::{Mesh, Mesh3d};
pub(crate) use bevy_recast::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub(crate) use bevy_transform::prelude::*;

pub(crate) const WEST: Vec3 = Vec3::new(-10.0, 0.0, 0.0);
pub(crate) const EAST: Vec3 = Vec3::new(10.0, 0.0, 0.0);

pub(crate) struct Game(pub(crate) App);

impl Game {
    pub(crate) fn new() -> Self {
        let assets = AssetPlugin {
            file_path: "../waymark-scene/tests/samples".into(),
            ..Default::default()
        };
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            TransformPlugin,
            assets,
            MeshPlugin,
        ))
        .add_plugins(RecastPlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        Self(app)
    }

    /// A baked floor, 80 by 20 about the origin, and its navmesh.
    pub(crate) fn with_floor() -> (Self, Entity) {
        let mut game = Self::new();
        game.spawn_mesh(Plane3d::new(Vec3::Y, Vec2::new(40.0, 10.0)), NavmeshSource::default());
        let navmesh = game.spawn(NavmeshSettings::default());
        assert_eq!(game.wait_for::<NavmeshReady>().navmesh, navmesh);
        (game, navmesh)
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub(crate) fn spawn_mesh(&mut self, mesh: impl Into<Mesh>, more: impl Bundle) -> Entity {
        let mesh = self.0.world_mut().resource_mut::<Assets<Mesh>>().add(mesh);
        self.spawn((Mesh3d(mesh), more))
    }

    /// 14 long on z, across x = 0.
    pub(crate) fn spawn_wall(&mut self, z: f32) -> Entity {
        let place = Transform::from_xyz(0.0, 1.5, z);
        self.spawn_mesh(Cuboid::new(1.0, 3.0, 14.0), (place, NavmeshSource::SOLID))
    }

    pub(crate) fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.0.world().get::<T>(entity).unwrap().clone()
    }

    pub(crate) fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.0.world_mut().entity_mut(entity).insert(bundle);
    }

    /// Runs a frame, and returns the messages of one kind that have come.
    pub(crate) fn frame<M: Message>(&mut self) -> Vec<M> {
        self.0.update();
        self.0.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// Frames go on while other threads work, so the limit is only against hanging.
    #[track_caller]
    pub(crate) fn wait_until<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let attempt = |_| {
            std::thread::sleep(Duration::from_millis(2));
            found(self)
        };
        (0..20_000).find_map(attempt).expect("it never happened")
    }

    #[track_caller]
    pub(crate) fn wait_for<M: Message>(&mut self) -> M {
        self.wait_until(|game| game.frame().pop())
    }

    pub(crate) fn path(
        &mut self,
        start: Vec3,
        goal: Vec3,
        navmesh: Option<Entity>,
    ) -> Result<NavmeshPath, NavmeshError> {
        self.ask(move |query| query.find_path(start, goal, navmesh))
    }

    pub(crate) fn ask<T: 'static>(
        &mut self,
        ask: impl Fn(&NavmeshQuery) -> T + Send + Sync + 'static,
    ) -> T {
        self.0
            .world_mut()
            .run_system_once(move |query: NavmeshQuery| Some(ask(&query)))
            .ok()
            .flatten()
            .unwrap()
    }

    /// Runs until the agent is in `state`, and returns where it was after each frame.
    #[track_caller]
    pub(crate) fn walk_until(&mut self, agent: Entity, state: AgentState) -> Vec<Vec3> {
        let mut trail = Vec::new();
        for _ in 0..2000 {
            self.0.update();
            trail.push(self.get::<Transform>(agent).translation);
            if self.get::<AgentStatus>(agent).state == state {
                return trail;
            }
        }
        panic!("{:?} at {:?}", self.get::<AgentStatus>(agent), trail.last());
    }
}
