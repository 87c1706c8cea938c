//! Whatever a game does in whichever order, saves go on alike and everybody can still get anywhere.

use recast_test_levels::Random;

use super::super::damage::signed;
use super::super::game::seeds;
use super::*;

/// On a quay, or on the deck where that is now.
fn any_point(harbour: &Harbour, random: &mut Random) -> Vec3 {
    let mut within = |size: f32| size * (random.below(201) as f32 / 100.0 - 1.0);
    let (offset, side) = (at(within(1.0), within(1.0)), within(1.5));
    match side {
        ..-0.5 => at(10.0, 10.0) + offset * 8.0,
        0.5.. => at(60.0, 10.0) + offset * 8.0,
        _ => harbour.pose(harbour.ferry()).apply(offset * (HALF_DECK - 1.1)),
    }
}

/// Makes one call at random. One that is refused changes nothing, and is as good as any.
fn meddle(harbour: &mut Harbour, formation: &Formation, mut random: Random) {
    let ids = Vec::from_iter(harbour.world.crowd().agents().map(CrowdAgent::id));
    let [id, other] = [(); 2].map(|()| ids[random.below(ids.len())]);
    let [point, second] = [(); 2].map(|()| any_point(harbour, &mut random));
    let profile = if random.chance(0.2) { "ogre" } else { "human" };
    let params = harbour.world.agent_params(profile).unwrap();
    let formation = harbour.world.crowd().formation_of(other).unwrap_or(formation.clone());
    let crowd = harbour.world.crowd_mut();
    _ = match random.below(20) {
        0 => crowd.teleport_agent(id, point),
        1 => crowd.chase(id, other),
        2 => crowd.surround(id, other, 2.0),
        3 => crowd.surround(id, point, 1.5),
        4 => crowd.patrol(id, [point, second]),
        5 => crowd.flee(id, point, 30.0),
        6 => crowd.request_move_velocity(id, (point - second).normalize_or_zero()),
        7 => crowd.add_impulse(id, (point - second).normalize_or_zero().with_y(1.0) * 2.0),
        8 => crowd.set_paused(id, random.chance(0.3)),
        9 => crowd.set_far(id, random.chance(0.5)),
        10 => crowd.set_agent_params(id, params),
        11 | 12 => crowd.assign_formation(id, &formation),
        13 => crowd.remove_agent(id).and_then(|()| crowd.add_agent(point, params).map(drop)),
        14 => crowd.finish_link(id),
        _ => crowd.move_to(id, point),
    };
}

fn sail(harbour: &mut Harbour) {
    harbour.frame += 1;
    let pose = harbour.services[0].pose_at(harbour.frame as f32 * DT);
    harbour.world.set_transform(harbour.ferry(), pose).unwrap();
    harbour.world.step(DT).unwrap();
}

#[test]
fn any_calls_leave_a_world_that_saves_and_works() {
    for seed in seeds(6) {
        println!("seed {seed}");
        let (mut harbour, mut random) = (Harbour::new(), Random::new(seed));
        harbour.services[0] =
            Service { dwell: 4.0, travel: 2.0, spin: 360.0, ..harbour.services[0].clone() };
        harbour.send_many(12, at(10.0, 3.0), at(56.0, 3.0));
        for _ in 0..40 {
            let world = World::from_bytes(&harbour.world.to_bytes().unwrap()).unwrap();
            let mut copy = Harbour {
                services: harbour.services.clone(),
                frame: harbour.frame,
                ..Harbour::around(world)
            };
            for _ in 0..25 {
                let call = random.chance(0.15).then(|| random.next_u64());
                for one in [&mut harbour, &mut copy] {
                    call.inspect(|&seed| meddle(one, &Formation::new(), Random::new(seed)));
                    sail(one);
                }
                assert_eq!(copy.world.crowd().state_hash(), harbour.world.crowd().state_hash());
                assert!(copy.world.events().eq(harbour.world.events()));
            }
        }
        // Those who were thrown into the water stay there.
        let standing = harbour.world.crowd().agents().filter(|agent| agent.is_active());
        let travellers = Vec::from_iter(standing.zip(0_u8..).map(|(agent, index)| {
            (
                agent.id(),
                at(3.0 + 50.0 * f32::from(index % 2), 2.0)
                    + at(f32::from(index / 6), f32::from(index % 6)) * 3.0,
            )
        }));
        for &(id, goal) in &travellers {
            let crowd = harbour.world.crowd_mut();
            crowd
                .leave_formation(id)
                .and(crowd.set_paused(id, false))
                .and(crowd.move_to(id, goal))
                .unwrap();
        }
        (0..60).for_each(|_| sail(&mut harbour));
        let afloat = travellers.into_iter().filter(|&(id, _)| harbour.agent(id).is_active());
        let travellers = Vec::from_iter(afloat);
        harbour.assert_all_arrive(&travellers, 150.0);
    }
}

#[test]
fn other_numbers_in_a_save_never_panic() {
    let (whole, mut loaded) = (include_bytes!("../../../samples/world-v2.bin"), 0);
    let text = whole[12..].iter().position(|byte| !(b' '..=b'~').contains(byte)).unwrap() + 12;
    // From the platform on, so that no wall becomes kilometres long.
    let first = whole.windows(8).position(|word| word == b"platform").unwrap();
    let digits = Vec::from_iter((first..text).filter(|&place| whole[place].is_ascii_digit()));
    for seed in seeds(100) {
        let (mut random, mut changed) = (Random::new(seed), whole.to_vec());
        for _ in 0..=random.below(3) {
            changed[digits[random.below(digits.len())]] = b'0' + random.below(10) as u8;
        }
        if let Ok(mut world) = World::from_bytes(&signed(changed)) {
            loaded += 1;
            run(&mut world, 1);
            world.navigator().items().into_iter().for_each(|item| world.remove(item).unwrap());
            _ = world.update();
            world.step(FRAME).and_then(|()| world.to_bytes()).unwrap();
        }
    }
    assert!(loaded > 15, "{loaded}");
}
