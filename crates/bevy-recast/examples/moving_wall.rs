//! Agents walk to and fro between two sides of a yard, while the gap in the wall changes ends.
//!
//! `cargo run -p bevy-recast --features window --example moving_wall`

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_recast::{
    AgentState, AgentStatus, NavmeshAgent, NavmeshGizmosPlugin, NavmeshReady, NavmeshSettings,
    NavmeshSource, RecastPlugin,
};

#[derive(Component)]
struct Wall;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RecastPlugin, NavmeshGizmosPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (move_wall, turn_back, announce))
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut body =
        |mesh: Mesh, color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)));
    let floor = Plane3d::new(Vec3::Y, Vec2::new(22.0, 13.0));
    commands.spawn((body(floor.into(), Color::srgb(0.8, 0.8, 0.75)), NavmeshSource::default()));
    let wall = body(Cuboid::new(1.5, 2.5, 19.0).into(), Color::srgb(0.7, 0.35, 0.25));
    commands.spawn((wall, Transform::from_xyz(0.0, 1.25, -3.5), NavmeshSource::SOLID, Wall));
    for (x, z) in [(-9.0, 4.0), (9.0, -4.0)] {
        let pillar = body(Cylinder::new(2.0, 3.0).into(), Color::srgb(0.5, 0.5, 0.55));
        commands.spawn((pillar, Transform::from_xyz(x, 1.5, z), NavmeshSource::SOLID));
    }
    commands.spawn(NavmeshSettings::default());

    let walker = body(Capsule3d::new(0.5, 1.0).into(), Color::srgb(0.2, 0.45, 0.9));
    for z in [-9.0, -5.0, -1.0, 3.0, 7.0] {
        for x in [-18.0, 18.0] {
            let goal = Vec3::new(-x, 0.0, z + 2.0);
            let agent = NavmeshAgent { base_offset: 1.0, ..NavmeshAgent::going_to(goal) };
            commands.spawn((walker.clone(), Transform::from_xyz(x, 1.0, z), agent));
        }
    }

    let looking_down = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        looking_down(1.0, 3.0, 2.0),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::None, looking_down(0.0, 34.0, 24.0)));
}

fn move_wall(time: Res<Time>, mut wall: Single<&mut Transform, With<Wall>>) {
    wall.translation.z = if time.elapsed_secs() % 16.0 < 8.0 { -3.5 } else { 3.5 };
}

fn turn_back(mut agents: Query<(&mut NavmeshAgent, &AgentStatus)>) {
    for (mut agent, status) in &mut agents {
        if status.state == AgentState::Arrived {
            agent.destination = agent.destination.map(|goal| goal.with_x(-goal.x));
        }
    }
}

fn announce(mut ready: MessageReader<NavmeshReady>) {
    for message in ready.read() {
        info!("baked {} tiles", message.changed_tiles);
    }
}
