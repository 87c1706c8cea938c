//! What dodging has to mind: walls, dear ground and those who have gathered.

use landmark::{AgentProfile, ConvexVolume, RecastBuilder, RecastConfig};
use recast_test_levels::Random;
use waymark::NavMesh;
use waymark_crowd::{AgentParams, Crowd, CrowdEventKind, MoveState, Vec3};

use crate::support::*;

fn human() -> AgentParams {
    AgentParams::builder().radius(0.4).height(1.8).build().unwrap()
}

fn bake_for_humans(level: recast_test_levels::Scene) -> NavMesh {
    let (level, profile) =
        (level.build(), AgentProfile::default().with_radius(0.4).with_cell_size(0.1));
    NavMesh::bake(
        &RecastBuilder::new(RecastConfig::for_agent(profile)),
        &level.vertices,
        &level.indices,
    )
    .unwrap()
}

#[test]
fn no_meeting_at_the_end_of_a_wall_takes_twice_as_long_as_most() {
    let mesh = bake_for_humans(floor(20.0, 13.0).cuboid([9.85, 0.0, 0.0], [10.15, 3.0, 10.0]));
    for empty in with_each_method(empty_crowd(&mesh)) {
        let mut random = Random::new(3);
        let mut meet = |_| {
            let mut near = |x: f32| at(x + random.range(-0.5, 0.5), random.range(6.0, 8.0));
            let (mut crowd, mut steps) = (empty.clone(), 0);
            send_with(&mut crowd, near(7.0), near(13.0), human());
            send_with(&mut crowd, near(13.0), near(7.0), human());
            while steps < 3_000
                && crowd.agents().any(|agent| gap(agent.get_pos(), agent.target().unwrap()) > 0.4)
            {
                crowd.update(DT).unwrap();
                steps += 1;
            }
            steps
        };
        let mut steps: Vec<_> = (0..300).map(&mut meet).collect();
        steps.sort_unstable();
        assert!(steps[299] < 2 * steps[150], "{} and {}", steps[299], steps[150]);
    }
}

#[test]
fn those_who_gather_round_somebody_who_sways_stand_still() {
    for mut crowd in with_each_method(empty_crowd(&bake_for_humans(floor(50.0, 50.0)))) {
        let idol = crowd.add_agent(at(25.0, 25.0), human().with_pinned(true)).unwrap();
        let start = |i: usize| {
            at(25.0, 25.0) + at((i as f32).cos(), (i as f32).sin()) * (8.0 + 0.15 * i as f32)
        };
        let fans: Vec<_> = (0..75).map(|i| crowd.add_agent(start(i), human()).unwrap()).collect();
        let mut time = 0.0_f32;
        let mut sway = |crowd: &mut Crowd| {
            time += DT;
            let place = crowd.move_agent(idol, at(25.0 + 0.05 * (4.0 * time).sin(), 25.0)).unwrap();
            fans.iter().for_each(|&fan| crowd.move_to(fan, place).unwrap());
        };
        assert_eq!(watch(&mut crowd, 25.0, &mut sway), [CrowdEventKind::Arrived; 75]);
        let before: Vec<_> = fans.iter().map(|&fan| position(&crowd, fan)).collect();
        assert_eq!(watch(&mut crowd, 5.0, &mut sway), []);
        for (&fan, before) in fans.iter().zip(before) {
            assert_eq!(state(&crowd, fan), MoveState::Arrived);
            assert_at(&crowd, fan, before, 0.02);
        }
    }
}

#[test]
fn nobody_swerves_for_those_behind_a_wall() {
    let mesh = bake_for_humans(floor(40.0, 10.0).cuboid([0.0, 0.0, 4.95], [40.0, 3.0, 5.05]));
    for mut crowd in with_each_method(empty_crowd(&mesh)) {
        for i in 0..15 {
            crowd.add_agent(at(5.0 + 2.0 * i as f32, 5.5), human()).unwrap();
        }
        let id = send_with(&mut crowd, at(2.0, 4.45), at(38.0, 4.45), human());
        let lane = position(&crowd, id).z;
        let events =
            watch(&mut crowd, 12.0, |crowd| assert!((position(crowd, id).z - lane).abs() < 1e-3));
        assert_eq!(events, [CrowdEventKind::Arrived]);
    }
}

#[test]
fn nobody_dodges_into_dear_ground_while_there_is_room() {
    let outline = [at(22.0, 10.0), at(22.0, 30.0), at(38.0, 30.0), at(38.0, 10.0)];
    let swamp = ConvexVolume::new(outline, -1.0, 1.0, 1).unwrap();
    let (builder, level) = (
        RecastBuilder::new(RecastConfig::default()).with_volumes(&[swamp]),
        floor(60.0, 40.0).build(),
    );
    let mut mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    mesh.set_area_cost(1, 100.0).unwrap();
    for count in [2, 30] {
        let place = |i: usize| {
            let inward = 1.5 * (i / 2 / 5) as f32;
            at(
                if i.is_multiple_of(2) { 5.0 + inward } else { 55.0 - inward },
                21.0 + 1.5 * (i / 2 % 5) as f32,
            )
        };
        let swaps: Vec<_> = (0..count).map(|i| [place(i), place(i ^ 1)]).collect();
        for mut crowd in with_each_method(crowd_on(&mesh, &swaps)) {
            watch(&mut crowd, 45.0, |crowd| {
                // The bake moves the swamp's edge by up to a cell.
                let is_wet =
                    |here: Vec3| (22.3..37.7).contains(&here.x) && (10.3..29.7).contains(&here.z);
                assert!(!crowd.agents().any(|agent| is_wet(agent.get_pos())));
            });
            assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
        }
    }
}

#[test]
fn standing_agents_of_high_priority_are_walked_round_but_hold_no_passage_shut() {
    let passage = floor(60.0, 30.0).cuboid([24.0, 0.0, 0.0], [36.0, 3.0, 13.9]);
    let mesh = bake(passage.cuboid([24.0, 0.0, 16.1], [36.0, 3.0, 30.0]), 32);
    let king = AgentParams::default().with_priority(9);
    for (kings, have_goals) in [(1, false), (1, true), (3, false), (3, true)] {
        for mut crowd in with_each_method(empty_crowd(&mesh)) {
            let in_the_open = crowd.add_agent(at(15.0, 15.0), king).unwrap();
            for place in (0..kings).map(|i| at(28.0 + 1.5 * i as f32, 15.0)) {
                let id = crowd.add_agent(place, king).unwrap();
                have_goals.then(|| crowd.move_to(id, place).unwrap());
            }
            let walker = send(&mut crowd, at(5.0, 15.0), at(50.0, 15.0));
            run_until_at_rest(&mut crowd, 60.0);
            assert_at(&crowd, in_the_open, at(15.0, 15.0), 0.01);
            assert_at(&crowd, walker, at(50.0, 15.0), 0.2);
        }
    }
}

#[test]
fn those_who_have_gathered_below_a_goal_are_not_at_it() {
    for (width, count) in [(2.1, 4), (3.3, 12), (4.5, 12)] {
        let (mut mesh, z) =
            (bake(floor(40.0, width).floor([0.0, 0.0], [40.0, width], 5.0), 32), width / 2.0);
        mesh.add_off_mesh_connection(waymark::OffMeshConnection::new(at(38.0, z), [37.0, 5.0, z]))
            .unwrap();
        let below: Vec<_> =
            (0..count).map(|i| [at(8.0 + 2.0 * i as f32, z), at(20.0, z)]).collect();
        let mut crowd = crowd_on(&mesh, &below);
        run_until_at_rest(&mut crowd, 30.0);
        let id = send(&mut crowd, at(2.0, z), Vec3::new(20.0, 5.0, z));
        run_until_at_rest(&mut crowd, 120.0);
        assert_at(&crowd, id, Vec3::new(20.0, 5.0, z), 0.2);
    }
}

#[test]
fn a_heap_of_agents_on_one_spot_spreads_out() {
    let mut crowd = empty_crowd(&bake(floor(80.0, 80.0), 0));
    for _ in 0..400 {
        stand(&mut crowd, at(40.0, 40.0));
    }
    run(&mut crowd, 20.0);
    assert!(overlap(&crowd) < 0.05, "{}", overlap(&crowd));
    // Packed tightly, they would reach 12.6 from the middle.
    assert!(crowd.agents().all(|agent| gap(agent.get_pos(), at(40.0, 40.0)) < 25.0));
}
