//! Draws the meshes, their links and the agents' routes as gizmo lines.

use std::sync::Arc;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use waymark_crowd::DebugDraw;
use waymark_scene::BakedProfile;

use crate::crowds::Crowds;
use crate::{NavmeshSystems, to_bevy};

/// Draws the navigation meshes and the agents. Add it after [`RecastPlugin`](crate::RecastPlugin).
#[derive(Clone, Copy, Debug, Default)]
pub struct NavmeshGizmosPlugin;

/// Their group in `GizmoConfigStore`, where they are switched off and their lines are styled.
#[derive(Clone, Copy, Debug, Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub struct NavmeshGizmos;

impl Plugin for NavmeshGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<NavmeshGizmos>()
            .add_systems(PostUpdate, draw.after(NavmeshSystems::MoveAgents));
    }
}

/// `meshes` keeps each mesh's lines until it is baked again.
fn draw(
    crowds: Res<Crowds>,
    mut gizmos: Gizmos<NavmeshGizmos>,
    mut meshes: Local<Vec<(Arc<BakedProfile>, DebugDraw)>>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let profiles = || crowds.0.iter().map(|walkers| &walkers.profile);
    if !profiles().map(Arc::as_ptr).eq(meshes.iter().map(|(profile, _)| Arc::as_ptr(profile))) {
        *meshes = profiles()
            .map(|profile| (profile.clone(), DebugDraw::of(profile.nav_mesh())))
            .collect();
    }
    for (walkers, (profile, mesh)) in crowds.0.iter().zip(&*meshes) {
        // Ground can be a little above the mesh, and would hide the lines.
        let lift = Vec3::Y * profile.agent().cell_height / 2.0;
        for line in mesh.lines().iter().chain(DebugDraw::of(&walkers.crowd).lines()) {
            let color = Color::srgba_u8(line.color.r, line.color.g, line.color.b, line.color.a);
            gizmos.line(to_bevy(line.start) + lift, to_bevy(line.end) + lift, color);
        }
    }
}
