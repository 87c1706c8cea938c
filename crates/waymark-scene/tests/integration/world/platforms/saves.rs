//! Saves in the middle of a crossing, and any number of threads.

use super::*;

/// Both ways at once, over a ferry that turns and cannot take them all. Some have other business.
fn rush_hour() -> (Harbour, Vec<(AgentId, Vec3)>) {
    let mut harbour = Harbour::with(ferry().with_capacity(7));
    harbour.services[0].spin = 360.0;
    let mut travellers = harbour.send_many(6, at(12.0, 3.0), at(64.0, 3.0));
    travellers.extend(harbour.send_many(3, at(56.0, 3.0), at(3.0, 3.0)));
    travellers.push((harbour.send("ogre", at(16.0, 17.0), at(56.0, 17.0)), at(56.0, 17.0)));
    harbour.send("human", at(60.0, 12.0), at(24.0, 11.8));
    let hunter = harbour.world.add_agent("human", at(3.0, 18.0)).unwrap();
    harbour.world.crowd_mut().chase(hunter, travellers[0].0).unwrap();
    (harbour, travellers)
}

fn resumed(harbour: &Harbour, world: World) -> Harbour {
    Harbour { services: harbour.services.clone(), frame: harbour.frame, ..Harbour::around(world) }
}

#[test]
fn a_save_at_any_frame_goes_on_bit_for_bit() {
    let (mut harbour, travellers) = rush_hour();
    let mut copies: Vec<Harbour> = Vec::new();
    for frame in 0..700 {
        match frame {
            230 => harbour.world.crowd_mut().move_to(travellers[1].0, at(3.0, 15.0)).unwrap(),
            300 => _ = harbour.world.add(Obstacle::cylinder(at(54.0, 9.0), 1.0, 2.0)).unwrap(),
            660 => {
                let ferry = harbour.take_the_helm().platform;
                harbour.world.remove(ferry).unwrap();
            }
            _ => {}
        }
        if [230, 300, 660].contains(&frame) {
            copies.clear();
        }
        // Each copy runs beside it for eight frames, and the first for as long as it can.
        if copies.len() > 8 {
            copies.remove(1);
        }
        copies.push(resumed(
            &harbour,
            World::from_bytes(&harbour.world.to_bytes().unwrap()).unwrap(),
        ));
        harbour.step();
        let hash = harbour.world.crowd().state_hash();
        for copy in &mut copies {
            copy.step();
            assert_eq!(copy.world.crowd().state_hash(), hash, "in frame {frame}");
            assert!(copy.world.events().eq(harbour.world.events()), "in frame {frame}");
        }
    }
}

/// The level of [`rush_hour`], as one that a game would load its progress onto.
fn with_progress(bytes: &[u8]) -> World {
    let mut world = World::new();
    world.load_progress(bytes).unwrap();
    world
}

#[test]
fn progress_keeps_riders_aboard_and_their_orders() {
    let (mut harbour, travellers) = rush_hour();
    for _ in 0..6 {
        harbour.run(2.9);
        let mut loaded =
            resumed(&harbour, with_progress(&harbour.world.progress_to_bytes().unwrap()));
        for agent in
            harbour.world.crowd().agents().filter(|it| it.get_state() == AgentState::Walking)
        {
            assert!(loaded.agent(agent.id()).get_pos().distance(agent.get_pos()) < 1e-3);
            assert_eq!(loaded.agent(agent.id()).platform(), agent.platform());
        }
        loaded.assert_all_arrive(&travellers, 120.0);
    }
}

/// They are what [`rush_hour`] saved in version 2 after 10 seconds, and are never written again.
#[test]
fn the_samples_of_version_2_load() {
    let (harbour, travellers) = rush_hour();
    for world in [
        World::from_bytes(include_bytes!("../../../samples/world-v2.bin")).unwrap(),
        with_progress(include_bytes!("../../../samples/progress-v2.bin")),
    ] {
        let mut loaded = Harbour { frame: 200, ..resumed(&harbour, world) };
        assert_eq!(loaded.world.platform_status(loaded.ferry()).unwrap().riders, 7);
        loaded.assert_all_arrive(&travellers, 120.0);
    }
}

#[test]
fn only_a_world_with_platforms_needs_version_2() {
    let version = |world: &World| world.to_bytes().unwrap()[4];
    assert_eq!([version(&yard(10.0, 10.0)), version(&Harbour::new().world)], [1, 2]);
}

#[test]
fn any_number_of_threads_gives_the_same_frames() {
    let play = || {
        let (mut harbour, _) = rush_hour();
        // A crowd takes a second thread only when it is large.
        harbour.world.add(Geometry::cuboid([0.0, -1.0, 30.0], [60.0, 0.0, 60.0])).unwrap();
        harbour.world.update().unwrap();
        for index in 0..560_u16 {
            let spot = at(2.0 + 2.0 * f32::from(index % 28), 32.0 + 1.3 * f32::from(index / 28));
            harbour.world.add_agent("human", spot).unwrap();
        }
        let service = harbour.take_the_helm();
        for frame in 0..500_u16 {
            harbour
                .world
                .set_transform(service.platform, service.pose_at(f32::from(frame) * DT))
                .unwrap();
            harbour.world.step(DT).unwrap();
        }
        harbour.world.crowd().state_hash()
    };
    let [one, three] = [1, 3].map(|count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(play)
    });
    assert_eq!(one, three);
}
