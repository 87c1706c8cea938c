//! Agents on a deck that moves and turns.

use super::*;

/// A raft without docks, far from any ground.
fn raft() -> (World, ItemId) {
    let mut world = yard(10.0, 10.0);
    let raft = Platform::new("raft", deck(at(8.0, 8.0)))
        .with_obstacle(Obstacle::new(at(-1.0, 4.0), [1.0, 2.0, 6.0]))
        .with_transform(voyage(0));
    let raft = world.add(raft).unwrap();
    world.update().unwrap();
    (world, raft)
}

/// 30 units a second along a wide circle, spinning, rolling and heaving.
fn voyage(frame: u32) -> Transform {
    let time = frame as f32 * FRAME;
    let (sin, cos) = (0.1 * time).sin_cos();
    let translation = Vec3::new(1000.0 + 300.0 * sin, (2.0 * time).sin(), 300.0 * cos);
    let angles = Vec3::new(6.0 * time.sin(), 100.0 * time, 4.0 * (1.3 * time).sin());
    Transform { translation, rotation: Rotation::Degrees(angles) }
}

#[test]
fn one_who_stands_does_not_drift() {
    let (mut world, raft) = raft();
    let spot = at(6.5, -6.5);
    let sailor = world.add_agent("human", voyage(0).apply(spot)).unwrap();
    assert_eq!(world.platform_of(sailor), Some(raft));
    for frame in 1..=10_000 {
        world.set_transform(raft, voyage(frame)).unwrap();
        world.step(FRAME).unwrap();
        let (agent, [before, now]) =
            (world.crowd().get_agent(sailor).unwrap(), [frame - 1, frame].map(voyage));
        // Floats are 1e-4 apart out there.
        assert!(agent.get_pos().distance(now.apply(spot)) < 1e-3, "in frame {frame}");
        let velocity = (now.apply(spot) - before.apply(spot)).with_y(0.0) / FRAME;
        assert!(agent.get_vel().distance(velocity) < 0.05, "in frame {frame}");
        assert_eq!(agent.walking_velocity(), Vec3::ZERO);
        let bow = (now.apply(Vec3::Z * 100.0) - now.translation).with_y(0.0).normalize();
        assert!(agent.facing().distance(bow) < 0.02, "in frame {frame}");
        assert_eq!(world.crowd().agents_near(now.apply(spot), 0.1).unwrap(), [sailor]);
    }
}

#[test]
fn moving_it_changes_no_mesh_and_no_route() {
    let (mut world, raft) = raft();
    let goal = at(5.0, 5.0);
    let sailor = world.add_agent("human", voyage(0).apply(at(-5.0, 5.0))).unwrap();
    world.crowd_mut().move_to(sailor, voyage(0).apply(goal)).unwrap();
    let meshes = |world: &World| {
        let ground = world.navigator().profile("human").unwrap().nav_mesh().clone();
        [ground, world.navigator().deck(raft, "human").unwrap()]
    };
    let before = meshes(&world);
    for frame in 1..=400 {
        // Any handle can move it.
        world.navigator().clone().set_transform(raft, voyage(frame)).unwrap();
        assert!(world.navigator().is_up_to_date());
        world.step(FRAME).unwrap();
        assert!(world.events().all(|event| matches!(event, WorldEvent::Crowd(_))));
        let agent = world.crowd().get_agent(sailor).unwrap();
        assert!(agent.target().unwrap().distance(voyage(frame).apply(goal)) < 1e-3);
        // The obstacle's middle is a unit from its sides, and the agent keeps its radius from those.
        assert!(agent.get_pos().distance(voyage(frame).apply(at(0.0, 5.0))) > 1.39);
    }
    assert!(before.iter().zip(meshes(&world)).all(|(before, now)| before.is_same_snapshot(&now)));
    assert_eq!(world.crowd().routes_planned(), 1);
    assert!(position(&world, sailor).distance(voyage(400).apply(goal)) < 0.1);
}

#[test]
fn all_sizes_avoid_each_other_on_it_and_ignore_those_on_other_decks() {
    let (mut world, raft) = raft();
    // These two have the same coordinates as those who cross the raft, each in its own frame.
    let twin =
        Platform::new("twin", deck(at(8.0, 8.0))).with_transform(Transform::at(at(-50.0, 0.0)));
    world.add(twin).unwrap();
    world.update().unwrap();
    let bystanders =
        [at(-50.0, 0.0), at(1.0, 1.0)].map(|at| (world.add_agent("human", at).unwrap(), at));
    let ends =
        [at(6.0, 0.0), at(4.0, -4.0), at(-6.0, 0.0), at(-4.0, 4.0), at(4.0, 2.5), at(-4.0, -2.5)];
    let crew = Vec::from_iter(ends.into_iter().enumerate().map(|(index, end)| {
        let id = world
            .add_agent(if index == 0 { "ogre" } else { "human" }, voyage(0).apply(end))
            .unwrap();
        world.crowd_mut().move_to(id, voyage(0).apply(-end)).unwrap();
        (id, -end)
    }));
    for frame in 1..=900 {
        world.set_transform(raft, voyage(frame)).unwrap();
        world.step(FRAME).unwrap();
        let agents = Vec::from_iter(world.crowd().agents());
        for (a, b) in
            agents.iter().enumerate().flat_map(|(at, a)| agents[..at].iter().map(move |b| (a, b)))
        {
            assert!(
                a.get_pos().distance(b.get_pos()) > 0.85 * (a.params().radius + b.params().radius)
            );
        }
    }
    for (id, end) in crew {
        assert!(position(&world, id).distance(voyage(900).apply(end)) < 1.0);
    }
    assert!(bystanders.iter().all(|&(id, at)| position(&world, id).distance(at) < 1e-4));
}

#[test]
fn velocities_facings_and_blows_are_given_in_the_world() {
    let (mut world, raft) = raft();
    let turned = |frame: u32| Transform::at(at(100.0, 0.0)).with_yaw(90.0 + 0.2 * frame as f32);
    world.set_transform(raft, turned(0)).unwrap();
    let [walker, watcher, victim] = [at(96.0, 0.0), at(100.0, 4.0), at(100.0, -4.0)]
        .map(|at| world.add_agent("human", at).unwrap());
    let ashore = world.add_agent("human", at(5.0, 5.0)).unwrap();
    let crowd = world.crowd_mut();
    crowd.request_move_velocity(walker, Vec3::X).unwrap();
    crowd.look_at(watcher, ashore).unwrap();
    crowd.look_at(ashore, watcher).unwrap();
    crowd.set_facing(victim, Vec3::NEG_X).unwrap();
    assert!(crowd.get_agent(victim).unwrap().facing().distance(Vec3::NEG_X) < 1e-5);
    crowd.add_impulse(victim, Vec3::X * 4.0).unwrap();
    for frame in 1..=120 {
        world.set_transform(raft, turned(frame)).unwrap();
        world.step(FRAME).unwrap();
    }
    let agent = |id| world.crowd().get_agent(id).unwrap();
    assert!(agent(walker).walking_velocity().distance(Vec3::X) < 0.05);
    let bearing = (at(5.0, 5.0) - agent(watcher).get_pos()).normalize();
    assert!(agent(watcher).facing().distance(bearing) < 0.05);
    assert!(agent(ashore).facing().distance(-bearing) < 0.05);
    // It slides v² / 2a, and the deck has turned 24 degrees since.
    let expected = Transform::at(at(100.0, 0.0)).with_yaw(24.0).apply(at(1.0, -4.0));
    assert!(agent(victim).get_pos().distance(expected) < 0.1, "{}", agent(victim).get_pos());
}

#[test]
fn the_debug_drawing_has_the_deck_where_it_is() {
    let mut harbour = Harbour::new();
    let (ferry, pose) = (harbour.ferry(), Transform::at([35.0, 1.0, 30.0]).with_yaw(90.0));
    harbour.world.set_transform(ferry, pose).unwrap();
    let mut of_navigator = DebugDraw::new();
    harbour.world.navigator().draw_platforms("human", &mut of_navigator).unwrap();
    for draw in [of_navigator, DebugDraw::of(harbour.world.crowd())] {
        let corners = draw.triangles().iter().flat_map(|triangle| triangle.corners);
        let (min, max) = landmark_common::geometry::bounds(corners).unwrap();
        let half = at(HALF_DECK.z - 0.4, HALF_DECK.x - 0.4);
        assert!(
            min.distance(pose.translation - half) < 0.05
                && max.distance(pose.translation + half) < 0.05
        );
        for dock in super::ferry().docks {
            let ends = (dock.on_ground, dock.pose.apply(dock.on_deck));
            assert!(draw.lines().iter().any(|line| (line.start, line.end) == ends));
        }
    }
}
