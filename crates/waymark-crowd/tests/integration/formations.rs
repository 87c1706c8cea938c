use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene, mesh_path};
use waymark::{NavMesh, OffMeshConnection, PolyFlags, QueryFilter};
use waymark_crowd::{
    AgentId, AgentParams, AvoidanceMethod, Crowd, CrowdAgent, CrowdConfig, CrowdEventKind,
    Formation, FormationShape, MoveState, Vec3,
};

use crate::support::*;

fn muster(crowd: &mut Crowd, formation: &Formation, count: usize) -> Vec<AgentId> {
    let enlist = |i: usize| {
        let id = stand(crowd, at(10.0 - (i / 3) as f32 * 2.0, 15.0 + [0.0, 2.0, -2.0][i % 3]));
        crowd.assign_formation(id, formation).map(|()| id).unwrap()
    };
    (0..count).map(enlist).collect()
}

/// Facing +x, right is +z.
#[track_caller]
fn assert_shape(crowd: &Crowd, members: &[AgentId], slots: &[Vec3], tolerance: f32) {
    for (&id, &slot) in members[1..].iter().zip(slots) {
        assert_at(crowd, id, position(crowd, members[0]) + slot, tolerance);
    }
}

fn shapes() -> [(FormationShape, [Vec3; 4]); 5] {
    let step = 2.0_f32.sqrt();
    let custom = vec![[3.0, 1.0], [-3.0, 1.0], [1.0, -3.0], [-1.0, -3.0]];
    [
        (FormationShape::Line, [2.0, -2.0, 4.0, -4.0].map(|z| at(0.0, z))),
        (FormationShape::Column, [2.0, 4.0, 6.0, 8.0].map(|x| at(-x, 0.0))),
        (FormationShape::Wedge, [1.0, -1.0, 2.0, -2.0_f32].map(|z| at(-z.abs(), z) * step)),
        (FormationShape::Circle, [at(0.0, 2.0), at(2.0, 0.0), at(0.0, -2.0), at(-2.0, 0.0)]),
        (
            FormationShape::Custom(custom),
            [at(1.0, 3.0), at(1.0, -3.0), at(-3.0, 1.0), at(-3.0, -1.0)],
        ),
    ]
}

#[test]
fn each_shape_is_kept_on_the_march_and_at_the_goal() {
    for (shape, slots) in shapes() {
        for mut crowd in with_each_method(empty_crowd(&bake(floor(60.0, 30.0), 32))) {
            let formation = Formation::new().with_shape(shape.clone());
            let members = muster(&mut crowd, &formation, 5);
            crowd.move_formation_to(&formation, at(52.0, 15.0)).unwrap();
            assert_eq!(run(&mut crowd, 11.0), []);
            assert_shape(&crowd, &members, &slots, 0.5);
            assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Arrived; 5]);
            assert_at(&crowd, members[0], at(52.0, 15.0), 0.2);
            assert_shape(&crowd, &members, &slots, 0.3);
        }
    }
}

#[test]
fn each_shape_squeezes_through_a_door_and_forms_again() {
    for (shape, slots) in shapes() {
        for mut crowd in with_each_method(empty_crowd(&bake(two_rooms(2.4), 32))) {
            let formation = Formation::new().with_shape(shape.clone());
            let members = muster(&mut crowd, &formation, 5);
            crowd.move_to(members[0], at(52.0, 15.0)).unwrap();
            // A leader who waits for stragglers still makes a metre a second.
            assert!(run_until_all_arrive(&mut crowd, 45.0) < 0.15);
            assert_shape(&crowd, &members, &slots, 0.7);
        }
    }
}

#[test]
fn the_next_in_line_leads_when_the_leader_is_removed() {
    let (mut crowd, formation) = (empty_crowd(&bake(floor(60.0, 30.0), 32)), Formation::new());
    let members = muster(&mut crowd, &formation, 4);
    crowd.move_formation_to(&formation, at(50.0, 15.0)).unwrap();
    run(&mut crowd, 4.0);
    crowd.remove_agent(members[0]).unwrap();
    crowd.move_to(members[3], at(5.0, 5.0)).unwrap();
    assert_eq!(crowd.formation_members(&formation), &members[1..3]);
    run_until_all_arrive(&mut crowd, 20.0);
    assert_at(&crowd, members[1], at(50.0, 15.0), 0.2);
    assert_at(&crowd, members[2], at(50.0, 17.0), 0.5);
    assert_at(&crowd, members[3], at(5.0, 5.0), 0.2);
}

#[test]
fn equal_formations_are_different_groups_and_a_changed_clone_is_the_same() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 30.0), 32));
    let [first, second] = [Formation::new(), Formation::new()];
    let members = muster(&mut crowd, &first, 3);
    crowd.assign_formation(members[2], &second).unwrap();
    crowd.assign_formation(members[0], &first.clone().with_spacing(6.0)).unwrap();
    run(&mut crowd, 6.0);
    assert_eq!(crowd.formation_members(&first), &members[..2]);
    assert!((gap(position(&crowd, members[0]), position(&crowd, members[1])) - 6.0).abs() < 0.2);
    assert_eq!(state(&crowd, members[2]), MoveState::Idle);
}

#[test]
fn a_squad_crosses_a_town_together() {
    for [from, to] in trips(small_town(), 8, 50.0) {
        let mut crowd = empty_crowd(small_town());
        let formation = Formation::new().with_shape(FormationShape::Wedge);
        for _ in 0..7 {
            let id = stand(&mut crowd, from);
            crowd.assign_formation(id, &formation).unwrap();
        }
        crowd.move_formation_to(&formation, to).unwrap();
        run_until_all_arrive(&mut crowd, 120.0);
        assert!(crowd.agents().all(|agent| agent.get_pos().distance(to) < 10.0));
    }
}

/// The default agent's.
const RADIUS: f32 = 0.6;

/// Each kind of shape, for up to 50 members. The custom one is a block seven wide.
fn large_shapes() -> [FormationShape; 5] {
    use FormationShape::{Circle, Column, Custom, Line, Wedge};
    let block = (4..53).map(|i| [(i % 7 - 3) as f32 * 3.0, (i / 7) as f32 * -3.0]);
    [Line, Wedge, Circle, Column, Custom(block.collect())]
}

/// A formation whose members start at random within 3 of `center`.
fn scatter(
    crowd: &mut Crowd,
    shape: FormationShape,
    count: usize,
    center: Vec3,
    seed: u64,
) -> Formation {
    let (formation, mut random) = (Formation::new().with_shape(shape), Random::new(seed));
    while crowd.formation_members(&formation).len() < count {
        let start = center + at(random.range(-3.0, 3.0), random.range(-3.0, 3.0));
        if let Ok(id) = crowd.add_agent(start, AgentParams::default()) {
            crowd.assign_formation(id, &formation).unwrap();
        }
    }
    formation
}

/// Runs until all have stood still for two seconds, and checks that each has a place of its own and
/// stands in it. One at rest may have been pushed by its radius.
#[track_caller]
fn form_up(crowd: &mut Crowd, seconds: f32, dt: f32) {
    let is_still = |agent: &CrowdAgent| {
        agent.get_vel().length() < 0.01
            && matches!(agent.move_state(), MoveState::Arrived | MoveState::Idle)
    };
    let (mut time, mut still_for) = (0.0, 0.0);
    while still_for < 2.0 {
        crowd.update(dt).unwrap();
        (time, still_for) =
            (time + dt, if crowd.agents().all(is_still) { still_for + dt } else { 0.0 });
        let restless = crowd.agents().filter(|agent| !is_still(agent));
        let restless = restless.map(|agent| (agent.get_pos(), agent.target(), agent.move_state()));
        assert!(time < seconds, "{:.1?}", restless.collect::<Vec<_>>());
    }
    let places: Vec<_> =
        crowd.agents().filter_map(|agent| Some((agent, agent.target()?))).collect();
    for (index, &(agent, place)) in places.iter().enumerate() {
        let radius = agent.params().radius;
        assert_at(crowd, agent.id(), place, radius + 0.01);
        for &(other, other_place) in &places[..index] {
            // The leader stops within its arrival radius of its target.
            let room = radius + other.params().radius - other.params().arrival_radius;
            assert!(place.distance(other_place) >= room, "{place} and {other_place}");
        }
    }
    assert!(overlap(crowd) < 0.05);
    assert_on_mesh(crowd);
}

#[track_caller]
fn assert_all(crowd: &Crowd, holds: impl Fn(Vec3) -> bool) {
    let strays: Vec<_> = crowd.agents().map(CrowdAgent::get_pos).filter(|&at| !holds(at)).collect();
    assert!(strays.is_empty(), "{strays:.1?}");
}

#[test]
fn fifty_cross_the_ravine_of_the_village_and_form_up() {
    use AvoidanceMethod::{GridSampling, Orca, Sampling};
    let village = std::fs::read_to_string(mesh_path("village.obj")).unwrap();
    let mesh = bake_mesh(&TriMesh::from_obj_str(&village).unwrap(), 0);
    for (row, shape) in large_shapes().into_iter().enumerate() {
        for (column, method) in [Sampling, Orca, GridSampling].into_iter().enumerate() {
            let mut crowd = empty_crowd(&mesh);
            crowd.set_config(CrowdConfig::default().with_avoidance(method)).unwrap();
            let seed = (3 * row + column) as u64;
            let formation = scatter(&mut crowd, shape.clone(), 50, at(28.0, 30.0), seed);
            crowd.move_formation_to(&formation, at(72.0, 38.0)).unwrap();
            form_up(&mut crowd, 120.0, if row == column { DT } else { 0.05 });
            // The ravine runs from (42, 0) to (53, 55).
            assert_all(&crowd, |at| at.x > 42.0 + 0.2 * at.z);
            assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
        }
    }
}

#[test]
fn a_line_wider_than_the_yard_spans_it_and_the_rest_gather_round_the_leader() {
    let mut crowd = empty_crowd(&bake(floor(40.0, 40.0), 0));
    let formation = Formation::new();
    let members: Vec<_> = (0..50)
        .map(|i| {
            stand(
                &mut crowd,
                at(
                    12.0 - (i / 9) as f32 * 2.0,
                    20.0 + [0, 2, -2, 4, -4, 6, -6, 8, -8][i % 9] as f32,
                ),
            )
        })
        .collect();
    members.iter().for_each(|&id| crowd.assign_formation(id, &formation).unwrap());
    crowd.move_formation_to(&formation, at(30.0, 20.0)).unwrap();
    form_up(&mut crowd, 60.0, 0.05);
    // Nine fit on each side, and a tenth may stand at the wall. Half a disc of radius 10 has room
    // for 39 squares of 2 by 2.
    for (follower, &id) in members[1..].iter().enumerate() {
        let distance = gap(position(&crowd, id), at(30.0, 20.0));
        match follower / 2 + 1 {
            rank @ ..10 => assert!((distance - 2.0 * rank as f32).abs() < RADIUS + 0.1),
            10 => {}
            _ => assert!(distance < 10.0 + RADIUS, "{distance}"),
        }
    }
}

/// A room at x 30..40 and z 10..20, with a door to the west.
fn small_room() -> Scene {
    floor(40.0, 30.0)
        .cuboid([29.0, 0.0, 0.0], [30.0, 1.5, 13.8])
        .cuboid([29.0, 0.0, 16.2], [30.0, 1.5, 30.0])
        .cuboid([30.0, 0.0, 0.0], [40.0, 1.5, 10.0])
        .cuboid([30.0, 0.0, 20.0], [40.0, 1.5, 30.0])
}

#[test]
fn a_group_that_has_room_in_a_small_room_is_not_left_outside() {
    let mesh = bake(small_room(), 0);
    for shape in large_shapes() {
        let mut crowd = empty_crowd(&mesh);
        let formation = scatter(&mut crowd, shape, 16, at(15.0, 15.0), 1);
        crowd.move_formation_to(&formation, at(35.0, 15.0)).unwrap();
        form_up(&mut crowd, 60.0, 0.05);
        assert_all(&crowd, |at| at.x > 29.0);
    }
}

#[test]
fn a_group_that_halts_in_a_passage_for_one_stands_in_file() {
    let level = floor(60.0, 20.0).cuboid([15.0, 0.0, 0.0], [60.0, 1.5, 8.8]);
    let mesh = bake(level.cuboid([15.0, 0.0, 11.2], [60.0, 1.5, 20.0]), 0);
    for (shape, seed) in
        large_shapes().into_iter().flat_map(|shape| [(shape.clone(), 1), (shape, 2)])
    {
        let mut crowd = empty_crowd(&mesh);
        let formation = scatter(&mut crowd, shape, 12, at(7.0, 10.0), seed);
        crowd.move_formation_to(&formation, at(48.0, 10.0)).unwrap();
        form_up(&mut crowd, 60.0, 0.05);
        // Eleven at their spacing, and one gap of twice that.
        assert_all(&crowd, |at| (at.x - 48.0).abs() < 24.0 + RADIUS);
    }
}

#[test]
fn a_column_halts_along_its_trail_round_a_corner() {
    let mut crowd =
        empty_crowd(&bake(floor(40.0, 40.0).cuboid([0.0, 0.0, 10.0], [30.0, 1.5, 40.0]), 0));
    let formation = scatter(&mut crowd, FormationShape::Column, 10, at(8.0, 5.0), 1);
    crowd.move_formation_to(&formation, at(32.0, 19.0)).unwrap();
    form_up(&mut crowd, 40.0, 0.05);
    let file: Vec<_> = crowd.agents().map(CrowdAgent::get_pos).collect();
    // Across a right angle, 2 along the trail is 1.41 in a straight line.
    assert!(file.windows(2).all(|pair| (1.3..2.2).contains(&gap(pair[0], pair[1]))), "{file:.1?}");
    assert!(file[9].x < 25.0 && file[9].z < 10.0);
}

#[test]
fn a_column_follows_over_a_link_and_those_without_room_say_so() {
    for (island, has_room) in [(12.0, true), (3.0, false)] {
        let mut mesh =
            bake(floor(20.0, 20.0).floor([24.0, 8.0], [25.0 + island, 9.0 + island], 0.0), 0);
        mesh.add_off_mesh_connections([OffMeshConnection::new(at(19.0, 10.0), at(25.2, 10.0))])
            .unwrap();
        let mut crowd = empty_crowd(&mesh);
        let formation = scatter(&mut crowd, FormationShape::Column, 12, at(6.0, 10.0), 1);
        crowd.move_formation_to(&formation, at(26.5, 10.0)).unwrap();
        let events = run(&mut crowd, 40.0);
        let left_out = crowd.agents().filter(|agent| agent.target().is_none()).count();
        assert_eq!(left_out == 0, has_room);
        assert_eq!(
            events.iter().filter(|&&kind| kind == CrowdEventKind::Unreachable).count(),
            left_out
        );
        for agent in
            crowd.agents().filter(|agent| has_room || agent.move_state() == MoveState::Arrived)
        {
            assert!(agent.get_pos().x > 24.0);
        }
    }
}

#[test]
fn a_changed_mesh_moves_a_halted_group_only_if_its_places_change() {
    let (yard, open) = (bake(floor(30.0, 12.0), 32), bake(floor(30.0, 40.0), 32));
    let mut crowd = empty_crowd(&yard);
    let formation = scatter(&mut crowd, FormationShape::Line, 12, at(6.0, 6.0), 1);
    crowd.move_formation_to(&formation, at(24.0, 6.0)).unwrap();
    form_up(&mut crowd, 40.0, 0.05);
    let before: Vec<_> = crowd.agents().map(CrowdAgent::get_pos).collect();
    crowd.set_nav_mesh(&bake(floor(30.0, 12.0), 32));
    assert_eq!(run(&mut crowd, 3.0), []);
    assert!(crowd.agents().zip(&before).all(|(agent, &was)| gap(agent.get_pos(), was) <= RADIUS));

    crowd.set_nav_mesh(&open);
    form_up(&mut crowd, 30.0, 0.05);
    // The last follower is the sixth on the right.
    let last = crowd.agents().last().unwrap().get_pos();
    assert!((gap(last, at(24.0, 6.0)) - 12.0).abs() < RADIUS + 0.1, "{last}");
}

#[test]
fn followers_keep_up_with_a_leader_that_the_game_moves() {
    let (mut crowd, formation) = (empty_crowd(&bake(floor(60.0, 30.0), 32)), Formation::new());
    let members = muster(&mut crowd, &formation, 5);
    crowd.set_agent_params(members[0], AgentParams::default().with_pinned(true)).unwrap();
    for frame in 0..1_000 {
        // The game's physics runs at half the rate of the crowd.
        crowd.move_agent(members[0], at(10.0 + (frame / 2) as f32 * 0.06, 15.0)).unwrap();
        crowd.update(DT).unwrap();
        assert!(crowd.events().iter().all(|event| event.kind != CrowdEventKind::Arrived));
    }
    form_up(&mut crowd, 10.0, DT);
    assert_shape(&crowd, &members, &shapes()[0].1, 0.2);
    crowd.teleport_agent(members[0], at(20.0, 8.0)).unwrap();
    form_up(&mut crowd, 20.0, DT);
    assert_shape(&crowd, &members, &shapes()[0].1, 0.2);
}

/// Meshes whose tiles differ, so that a handle of one names other ground in the other.
fn mouse_and_ogre(level: Scene) -> (Crowd, [AgentParams; 2]) {
    let level = level.build();
    let [small, large] = [(0.2, 24), (1.2, 40)].map(|(radius, tile_size)| {
        let profile = AgentProfile::default().with_radius(radius).with_cell_size(0.2);
        let builder =
            RecastBuilder::new(RecastConfig { tile_size, ..RecastConfig::for_agent(profile) });
        NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
    });
    let mut crowd = empty_crowd(&small);
    let ogre = AgentParams::builder().radius(1.2).mesh(crowd.add_nav_mesh(&large));
    (crowd, [AgentParams::builder().radius(0.2), ogre].map(|builder| builder.build().unwrap()))
}

#[test]
fn members_on_different_meshes_march_together_and_hand_over_the_lead() {
    let (empty, sizes) = mouse_and_ogre(two_rooms(5.0));
    for (first, loses_leader) in [(0, false), (1, false), (0, true), (1, true)] {
        let (mut crowd, formation) = (empty.clone(), Formation::new().with_spacing(3.0));
        for (rank, z) in [15.0, 18.0, 12.0, 21.0, 9.0].into_iter().enumerate() {
            let id = crowd.add_agent(at(8.0, z), sizes[(first + rank) % 2]).unwrap();
            crowd.assign_formation(id, &formation).unwrap();
        }
        crowd.move_formation_to(&formation, at(52.0, 15.0)).unwrap();
        let slots = [3.0, -3.0, 6.0, -6.0].map(|z| at(0.0, z));
        run(&mut crowd, 4.0);
        assert_shape(&crowd, crowd.formation_members(&formation), &slots, 0.5);
        if loses_leader {
            crowd.remove_agent(crowd.formation_members(&formation)[0]).unwrap();
        }
        form_up(&mut crowd, 60.0, 0.05);
        let members = crowd.formation_members(&formation);
        assert_at(&crowd, members[0], at(52.0, 15.0), 0.3);
        // An heir may come from the side of the door, 3 off in 21, which turns a wing of 6 by 0.9.
        assert_shape(&crowd, members, &slots, 1.0);
    }
}

#[test]
fn a_follower_too_large_for_the_door_has_not_arrived_and_holds_nobody_up() {
    let (mut crowd, [mouse, ogre]) = mouse_and_ogre(two_rooms(1.5));
    let formation = Formation::new().with_shape(FormationShape::Column);
    let members = [(mouse, 20.0), (mouse, 17.0), (ogre, 14.0)]
        .map(|(params, x)| crowd.add_agent(at(x, 15.0), params).unwrap());
    members.iter().for_each(|&id| crowd.assign_formation(id, &formation).unwrap());
    crowd.move_formation_to(&formation, at(55.0, 15.0)).unwrap();
    // 35 at 0.8 of 3.5 takes 12.5 seconds.
    run(&mut crowd, 16.0);
    let states = members.map(|id| state(&crowd, id));
    assert_eq!(states, [MoveState::Arrived, MoveState::Arrived, MoveState::Unreachable]);
    assert!((26.0..29.0).contains(&position(&crowd, members[2]).x));
}

#[test]
fn a_follower_gets_a_place_on_ground_that_its_own_filter_admits() {
    let mut mesh = bake(floor(60.0, 30.0), 16);
    let (query, all) = (waymark::NavMeshQuery::new(&mesh), QueryFilter::default());
    let pond = query.query_polygons(at(50.0, 15.0), [1.0; 3], &all).unwrap();
    pond.iter().for_each(|&poly| mesh.set_poly_flags(poly, PolyFlags::SWIM).unwrap());
    let (mut crowd, formation) = (empty_crowd(&mesh), Formation::new());
    let dry = crowd.add_filter(all.with_include_flags(PolyFlags::WALK)).unwrap();
    let members = muster(&mut crowd, &formation, 5);
    for &id in &members[1..] {
        crowd.set_agent_params(id, AgentParams::default().with_filter(dry)).unwrap();
    }
    crowd.move_formation_to(&formation, at(50.0, 15.0)).unwrap();
    form_up(&mut crowd, 40.0, 0.05);
    assert!(crowd.agents().skip(1).all(|agent| !pond.contains(&agent.corridor().first_poly())));
    // The pond is at most two tiles of 4.8 each way.
    assert_all(&crowd, |here| gap(here, at(50.0, 15.0)) < 9.6);
}

#[test]
fn any_order_of_joining_and_leaving_keeps_the_order_of_the_rest() {
    let (mut crowd, mut random) = (empty_crowd(&bake(floor(20.0, 20.0), 0)), Random::new(1));
    let ids: Vec<_> = (0..60).map(|_| stand(&mut crowd, at(10.0, 10.0))).collect();
    let formations: Vec<_> = (1..=12).map(|i| Formation::new().with_spacing(i as f32)).collect();
    let mut expected = vec![Vec::new(); formations.len()];
    for _ in 0..5_000 {
        // The first few formations are large, and the last ones often empty.
        let (id, choice) = (ids[random.below(ids.len())], random.below(12).min(random.below(12)));
        if random.chance(0.3) {
            crowd.leave_formation(id).unwrap();
            expected.iter_mut().for_each(|members| members.retain(|&member| member != id));
            assert!(crowd.formation_of(id).is_none());
        } else {
            crowd.assign_formation(id, &formations[choice]).unwrap();
            if !expected[choice].contains(&id) {
                expected.iter_mut().for_each(|members| members.retain(|&member| member != id));
                expected[choice].push(id);
            }
            assert_eq!(crowd.formation_members(&crowd.formation_of(id).unwrap()), expected[choice]);
        }
        assert!(
            formations
                .iter()
                .zip(&expected)
                .all(|(one, members)| crowd.formation_members(one) == members)
        );
    }
}

#[test]
fn ten_times_the_members_take_about_ten_times_the_memory_to_assign() {
    let mesh = bake(floor(20.0, 20.0), 0);
    let [few, many] = [1_000, 10_000].map(|count| {
        let mut crowd = empty_crowd(&mesh);
        let ids: Vec<_> = (0..count).map(|_| stand(&mut crowd, at(10.0, 10.0))).collect();
        let formation = Formation::new().with_shape(FormationShape::Custom(vec![[1.0; 2]; count]));
        let assign = || ids.iter().for_each(|&id| crowd.assign_formation(id, &formation).unwrap());
        allocation_counter::measure(assign).bytes_total
    });
    // A list that doubles may have up to twice the room that it needs.
    assert!(many <= 20 * few, "{many} against {few}");
}

#[test]
fn neither_a_steady_march_nor_a_halt_allocates() {
    let (mut crowd, formation) = (empty_crowd(&bake(floor(60.0, 30.0), 0)), Formation::new());
    muster(&mut crowd, &formation, 9);
    crowd.move_formation_to(&formation, at(52.0, 15.0)).unwrap();
    for seconds in [8.0, 20.0] {
        run(&mut crowd, seconds);
        let steps = || (0..300).for_each(|_| crowd.update(DT).unwrap());
        assert_eq!(allocation_counter::measure(steps).count_total, 0);
    }
}
