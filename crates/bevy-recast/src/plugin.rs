//! What the plugin adds to an app, and in which order it runs.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEvent, AssetEventSystems};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
use bevy_transform::TransformSystems;

use crate::asset::NavmeshLoader;
use crate::backend::Backend;
use crate::navmesh::Navmeshes;
use crate::{
    FindPathRequest, FindPathResult, Mesh3dBackend, NavmeshApp, NavmeshAsset, NavmeshFailed,
    NavmeshGeometry, NavmeshReady, backend, baker, crowds, query,
};

/// Bakes and loads navigation meshes, answers path requests and moves agents.
///
/// Add it after `DefaultPlugins`. Without a window it needs `TaskPoolPlugin`, `TimePlugin`,
/// `TransformPlugin` and `AssetPlugin`, and `MeshPlugin` for the built-in backend.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecastPlugin;

/// The plugin's systems, which run in `PostUpdate` in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NavmeshSystems {
    /// Announces finished bakes, and answers [`FindPathRequest`]s.
    Answer,
    /// Moves the agents, before transforms are propagated.
    MoveAgents,
    /// Runs the backend and starts bakes, after transforms are propagated.
    Bake,
}

impl Plugin for RecastPlugin {
    fn build(&self, app: &mut App) {
        use NavmeshSystems::{Answer, Bake, MoveAgents};
        app.init_asset::<NavmeshAsset>()
            .register_asset_loader(NavmeshLoader)
            .init_resource::<Navmeshes>()
            .init_resource::<NavmeshGeometry>()
            .init_resource::<baker::Baker>()
            .init_resource::<crowds::Crowds>()
            .add_message::<AssetEvent<Mesh>>()
            .add_message::<NavmeshReady>()
            .add_message::<NavmeshFailed>()
            .add_message::<FindPathRequest>()
            .add_message::<FindPathResult>()
            .configure_sets(PostUpdate, (Answer, MoveAgents, Bake).chain())
            .configure_sets(PostUpdate, MoveAgents.before(TransformSystems::Propagate))
            .configure_sets(
                PostUpdate,
                Bake.after(TransformSystems::Propagate).after(AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                (
                    (baker::finish, query::answer_requests).chain().in_set(Answer),
                    (crowds::follow_meshes, crowds::give_orders, crowds::step)
                        .chain()
                        .in_set(MoveAgents),
                    (backend::collect, baker::start).chain().in_set(Bake),
                ),
            );
        if !app.world().contains_resource::<Backend>() {
            app.set_navmesh_backend(Mesh3dBackend);
        }
    }
}
