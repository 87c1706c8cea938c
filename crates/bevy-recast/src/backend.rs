//! Where geometry comes from: one system, which the app can replace.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, SystemId};

use crate::{NavmeshGeometry, NavmeshSettings};

/// [`Mesh3dBackend`](crate::Mesh3dBackend), or any system that adds all of the level to
/// [`NavmeshGeometry`] each time it runs.
pub trait NavmeshBackend<Marker> {
    /// The system. It runs each frame while there are [`NavmeshSettings`].
    fn into_backend(self) -> BoxedSystem;
}

impl<Marker, S: IntoSystem<(), (), Marker>> NavmeshBackend<(Marker,)> for S {
    fn into_backend(self) -> BoxedSystem {
        Box::new(IntoSystem::into_system(self))
    }
}

/// Adds the plugin's settings to `App`.
pub trait NavmeshApp {
    /// Takes geometry from `backend`, and no longer from the one before.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use bevy_transform::prelude::*;
    /// use bevy_recast::{NavmeshApp, NavmeshGeometry, NavmeshShape};
    ///
    /// #[derive(Component)]
    /// struct Collider(NavmeshShape);
    ///
    /// fn colliders(all: Query<(Entity, &Collider, &GlobalTransform)>, mut level: ResMut<NavmeshGeometry>) {
    ///     for (entity, Collider(shape), transform) in &all {
    ///         level.add(entity, shape, transform);
    ///     }
    /// }
    ///
    /// bevy_app::App::new().set_navmesh_backend(colliders);
    /// ```
    fn set_navmesh_backend<Marker>(&mut self, backend: impl NavmeshBackend<Marker>) -> &mut Self;
}

#[derive(Resource, Clone, Copy)]
pub(crate) struct Backend(SystemId);

impl NavmeshApp for App {
    fn set_navmesh_backend<Marker>(&mut self, backend: impl NavmeshBackend<Marker>) -> &mut Self {
        let world = self.world_mut();
        if let Some(Backend(old)) = world.remove_resource() {
            drop(world.unregister_system(old));
        }
        let system = world.register_boxed_system(backend.into_backend());
        self.insert_resource(Backend(system))
    }
}

pub(crate) fn collect(
    world: &mut World,
    wanted: &mut QueryState<(), With<NavmeshSettings>>,
) -> Result {
    if wanted.iter(world).next().is_some() {
        let Backend(system) = *world.resource();
        world.run_system(system)?;
        world.resource_mut::<NavmeshGeometry>().end_frame();
    }
    Ok(())
}
