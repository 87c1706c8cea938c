//! Where meshes come from, and when they are baked again.

use std::sync::{Arc, Barrier};

use bevy_asset::RenderAssetUsages;
use bevy_math::bounding::Aabb3d;
use bevy_mesh::PrimitiveTopology;
use bevy_tasks::AsyncComputeTaskPool;

use crate::game::*;

fn is_clear(game: &mut Game) -> bool {
    game.ask(|query| query.trace(WEST, EAST, None)).unwrap() == NavmeshTrace::Reached
}

#[test]
fn only_touched_tiles_are_baked_again_and_only_once_things_rest() {
    let (mut game, _) = Game::with_floor();
    let place = |z: f32| Transform::from_xyz(9.0, 1.0, z);
    let chest = game.spawn_mesh(Cuboid::from_length(2.0), (place(0.0), NavmeshSource::SOLID));
    for frame in 0..30u8 {
        game.insert(chest, place(f32::from(frame) * 0.2));
        assert!(game.frame::<NavmeshReady>().is_empty());
    }
    // The floor has six tiles by two, and the chest ends in the middle of one.
    assert_eq!(game.wait_for::<NavmeshReady>().changed_tiles, 1);

    game.spawn_mesh(Cuboid::from_length(5.0), ());
    for _ in 0..100 {
        game.insert(chest, game.get::<Transform>(chest));
        assert!(game.frame::<NavmeshReady>().is_empty());
    }
    assert!(is_clear(&mut game));
}

#[test]
fn geometry_that_never_rests_is_baked_all_the_same() {
    let (mut game, _) = Game::with_floor();
    let (wall, mut z) = (game.spawn_wall(0.0), 0.0);
    game.wait_until(|game| {
        z = 1.0 - z;
        game.insert(wall, Transform::from_xyz(0.0, 1.5, z));
        game.frame::<NavmeshReady>().pop()
    });
    assert!(!is_clear(&mut game));
}

#[test]
fn frames_and_queries_go_on_while_a_bake_waits_for_the_pool() {
    let (mut game, _) = Game::with_floor();
    let pool = AsyncComputeTaskPool::get();
    let gate = Arc::new(Barrier::new(pool.thread_num() + 1));
    for gate in std::iter::repeat_n(gate.clone(), pool.thread_num()) {
        pool.spawn(async move { [gate.wait(), gate.wait()] }).detach();
    }
    gate.wait();
    game.spawn_wall(0.0);
    let went_on = (0..60).all(|_| game.frame::<NavmeshReady>().is_empty() && is_clear(&mut game));
    gate.wait();
    game.wait_for::<NavmeshReady>();
    assert!(went_on && !is_clear(&mut game));
}

#[test]
fn children_edited_assets_and_despawns_are_followed() {
    let (mut game, _) = Game::with_floor();
    let root = game.spawn((NavmeshSource::SOLID, Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0))));
    let block = game.spawn_mesh(Cuboid::new(12.0, 6.0, 8.0), ChildOf(root));
    game.wait_for::<NavmeshReady>();
    let ground =
        |game: &mut Game, y| game.ask(move |q| q.project_point(Vec3::Y * y, None)).unwrap();
    assert!(ground(&mut game, 0.0).is_none() && ground(&mut game, 3.0).is_some());

    let Mesh3d(handle) = game.get(block);
    let lifted = Mesh::from(Cuboid::new(12.0, 6.0, 8.0)).translated_by(Vec3::Y * 9.0);
    game.0.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, lifted).unwrap();
    game.wait_for::<NavmeshReady>();
    assert!(is_clear(&mut game) && ground(&mut game, 12.0).is_some());

    game.0.world_mut().despawn(root);
    game.wait_for::<NavmeshReady>();
    assert!(ground(&mut game, 12.0).is_none());
}

#[test]
fn a_strip_without_indices_is_ground_and_lines_and_broken_meshes_are_left_out() {
    let mesh = |topology, y: f32| {
        let corners = vec![[-15.0, y, -5.0], [-15.0, y, 5.0], [15.0, y, -5.0], [15.0, y, 5.0]];
        Mesh::new(topology, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
    };
    let mut game = Game::new();
    game.spawn_mesh(mesh(PrimitiveTopology::TriangleStrip, 0.0), NavmeshSource::default());
    game.spawn_mesh(mesh(PrimitiveTopology::LineStrip, 1.0), NavmeshSource::default());
    game.spawn_mesh(mesh(PrimitiveTopology::TriangleStrip, f32::NAN), NavmeshSource::default());
    game.spawn(NavmeshSettings::default());
    game.wait_for::<NavmeshReady>();
    assert_eq!(game.path(WEST, EAST, None).unwrap().points, [WEST, EAST]);
}

#[test]
fn another_backend_replaces_the_built_in_one() {
    #[derive(Component)]
    struct Platform(f32);
    fn platforms(
        all: Query<(Entity, &Platform, &GlobalTransform)>,
        mut level: ResMut<NavmeshGeometry>,
    ) {
        for (entity, &Platform(half), transform) in &all {
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
            let corners = corners.map(|[x, z]| Vec3::new(x, 0.0, z) * half);
            level.add(entity, &NavmeshShape::new(corners, [[0, 1, 2], [0, 2, 3]]), transform);
        }
    }
    let mut game = Game::new();
    game.0.set_navmesh_backend(platforms);
    game.spawn((Platform(15.0), Transform::default()));
    game.spawn_wall(0.0);
    game.spawn(NavmeshSettings::default());
    game.wait_for::<NavmeshReady>();
    assert!((0..100).all(|_| game.frame::<NavmeshReady>().is_empty()) && is_clear(&mut game));
}

#[test]
fn bounds_join_and_bad_or_empty_ones_say_why_and_spoil_no_other() {
    let (mut game, navmesh) = Game::with_floor();
    let around = |x: f32| NavmeshSettings {
        bounds: Some(Aabb3d::new(Vec3::X * x, Vec3::splat(12.0))),
        ..Default::default()
    };
    game.insert(navmesh, around(-12.0));
    let bad = game.spawn(NavmeshSettings { agent_radius: f32::NAN, ..Default::default() });
    let failure = game.wait_for::<NavmeshFailed>();
    assert!(failure.navmesh == bad && failure.reason.contains("radius"), "{failure:?}");
    assert_eq!(game.path(WEST, EAST, None).unwrap().status, PathStatus::NoPath);

    assert!((0..100).all(|_| game.frame::<NavmeshFailed>().is_empty()));
    game.insert(bad, around(500.0));
    assert!(game.wait_for::<NavmeshFailed>().reason.contains("no geometry"));
    game.insert(bad, around(12.0));
    game.wait_until(|game| {
        game.frame::<NavmeshReady>().into_iter().find(|ready| ready.navmesh == bad)
    });
    assert_eq!(game.path(WEST, EAST, Some(navmesh)).unwrap().points, [WEST, EAST]);
}

#[test]
fn a_baked_artifact_loads_as_an_asset_with_its_links() {
    let mut game = Game::new();
    let handle = game.0.world().resource::<AssetServer>().load("human-v1.nav");
    let navmesh = game.spawn(NavmeshHandle(handle));
    assert_eq!(game.wait_for::<NavmeshReady>().navmesh, navmesh);
    let (start, goal) = (Vec3::new(3.0, 0.0, 5.0), Vec3::new(57.0, 0.0, 5.0));
    assert_eq!(game.path(start, goal, Some(navmesh)).unwrap().links, ["zipline"]);

    let agent = game.spawn((NavmeshAgent::going_to(goal), Transform::from_translation(start)));
    game.walk_until(agent, AgentState::OnLink);
    game.walk_until(agent, AgentState::Arrived);
    assert!(matches!(NavmeshAsset::from_bytes(b"WNAV"), Err(NavmeshError::Invalid(_))));
}
