//! Small levels whose links can be worked out by hand, each at several angles and in small tiles.

use landmark::Precision;
use recast_test_levels::Scene;
use waymark::LinkKind::{self, Climb, Drop, Jump};

use super::oracle::Oracle;
use super::*;

const RADIUS: f32 = 0.6;

/// A slab 20 wide whose edge is at x = 0 and y = 0, and another across a gap and lower by `fall`.
fn two_slabs(gap: f32, fall: f32) -> Scene {
    let near = Scene::new().cuboid([-8.0, -12.0, 0.0], [0.0, 0.0, 20.0]);
    near.cuboid([gap, -12.0, 0.0], [gap + 8.0, -fall, 20.0])
}

/// Checks that each way of placing the level gives links of these kinds, directions and widths.
#[track_caller]
fn assert_links(scene: &Scene, agent: AgentProfile, expected: &[(LinkKind, bool, f32)]) {
    for (radians, tile_size) in
        [(0.0, 0), (0.0, 24), (0.4, 24), (std::f32::consts::FRAC_PI_4, 32), (2.0, 24), (4.4, 0)]
    {
        let level = Scene::new().place(scene.clone(), radians, [3.3, 1.07, -7.9]).build();
        let mesh = bake(&level, agent, tile_size);
        let describe =
            |link: &OffMeshConnection| (link.kind, link.bidirectional, link.spans[0].length());
        let mut found: Vec<_> = links_of(&mesh).iter().map(describe).collect();
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let agrees = |(a, b): (&(_, _, f32), &(_, _, f32))| {
            (a.0, a.1) == (b.0, b.1) && (a.2 - b.2).abs() < 0.2
        };
        let is_same = found.len() == expected.len() && found.iter().zip(expected).all(agrees);
        assert!(
            is_same,
            "turned by {radians} in tiles of {tile_size}: {found:?}, not {expected:?}"
        );
        assert_eq!(Oracle::new(&level, agent).faults(&mesh), [""; 0]);
    }
}

const WHOLE: f32 = 20.0 - 2.0 * RADIUS;

#[test]
fn a_straight_gap_has_one_link_up_to_the_jump_distance_between_the_real_edges() {
    for gap in [0.7, 1.5, 2.98, 3.0] {
        assert_links(&two_slabs(gap, 0.0), athlete(), &[(Jump, true, WHOLE)]);
    }
    assert_links(&two_slabs(3.03, 0.0), athlete(), &[]);
    assert_links(&two_slabs(1.5, 0.0), athlete().with_jump_distance(0.0), &[]);
}

#[test]
fn a_ledge_is_climbed_both_ways_or_dropped_from_one_way_by_its_height() {
    assert_links(&two_slabs(0.0, 0.8), athlete(), &[]);
    assert_links(&two_slabs(0.0, 1.2), athlete(), &[(Climb, true, WHOLE)]);
    assert_links(&two_slabs(0.0, 1.5), athlete(), &[(Climb, true, WHOLE)]);
    assert_links(&two_slabs(0.0, 1.53), athlete(), &[(Drop, false, WHOLE)]);
    assert_links(&two_slabs(0.0, 4.0), athlete(), &[(Drop, false, WHOLE)]);
    assert_links(&two_slabs(0.0, 4.03), athlete(), &[]);
    assert_links(&two_slabs(0.0, 1.2), athlete().with_climb_height(0.0), &[(Drop, false, WHOLE)]);
    assert_links(&two_slabs(0.2, 3.0), athlete().with_jump_distance(0.0), &[(Drop, false, WHOLE)]);
    assert_links(&two_slabs(0.0, 1.2), AgentProfile::default().with_jump_distance(3.0), &[]);

    let mesh = bake(&two_slabs(0.0, 3.0).build(), athlete(), 24);
    let (mut query, top, bottom) =
        (NavMeshQuery::new(&mesh), Vec3::new(-4.0, 0.0, 3.0), Vec3::new(4.0, -3.0, 3.0));
    assert!((shortest_way(&mut query, top, bottom).unwrap() - 8.0).abs() < 0.01);
    assert_eq!(shortest_way(&mut query, bottom, top), None);
}

#[test]
fn a_jump_to_other_heights_keeps_both_limits() {
    assert_links(&two_slabs(2.5, 0.8), athlete(), &[(Jump, true, WHOLE)]);
    assert_links(&two_slabs(2.5, 1.4), athlete(), &[(Jump, true, WHOLE)]);
    assert_links(&two_slabs(2.5, 3.5), athlete(), &[(Jump, false, WHOLE)]);
    assert_links(&two_slabs(2.5, 4.5), athlete(), &[]);
    assert_links(&two_slabs(3.5, 3.5), athlete(), &[]);
}

#[test]
fn a_balcony_a_cornice_and_a_steep_bank_are_dropped_from() {
    let ground = Scene::new().floor([-8.0, 0.0], [9.0, 20.0], -3.0);
    let rooms = |scene: Scene| {
        [0.0, 20.0].iter().fold(scene, |scene, &z| scene.wall([-8.0, -3.0, z], [9.0, -3.0, z], 9.0))
    };
    let balcony = rooms(ground.cuboid([-8.0, -0.2, 0.0], [0.0, 0.0, 20.0]));
    assert_links(&balcony, athlete(), &[(Drop, false, WHOLE)]);
    let cornice = two_slabs(0.0, 3.9).cuboid([0.0, -1.4, 0.0], [0.4, -1.2, 20.0]);
    assert_links(&cornice, athlete(), &[(Drop, false, WHOLE)]);
    let bank = two_slabs(2.0, 3.0).ramp([2.0, -3.0, 10.0], [0.0, 0.0, 10.0], 20.0);
    assert_links(&bank, athlete().with_jump_distance(0.0), &[(Drop, false, WHOLE)]);
}

#[test]
fn no_link_passes_a_fence_a_wire_or_a_low_lintel() {
    for (gap, fall) in [(2.5, 0.0), (0.0, 1.4), (0.0, 3.0), (2.5, 3.0)] {
        let across = |x: f32, [bottom, top]: [f32; 2], thickness: f32| {
            two_slabs(gap, fall).cuboid([x - thickness, bottom, -2.0], [x, top, 22.0])
        };
        assert_links(&across(0.0, [0.0, 1.1], 0.05), athlete(), &[]);
        assert_links(&across(0.3, [1.3, 1.302], 0.002), athlete(), &[]);
        assert_links(&across(0.5, [1.85, 9.0], 0.3), athlete(), &[]);
    }
    // The feet clear a step, but not a fence of that height in the middle of the gap.
    assert_links(&two_slabs(3.0, 0.0).cuboid([1.5, -5.0, -2.0], [1.55, 0.7, 22.0]), athlete(), &[]);
    let ceiling = |y: f32| two_slabs(2.5, 0.0).cuboid([0.5, y, -2.0], [1.5, 9.0, 22.0]);
    assert_links(&ceiling(2.3), athlete(), &[]);
    assert_links(&ceiling(2.55), athlete(), &[(Jump, true, WHOLE)]);
}

#[test]
fn the_narrowest_opening_in_a_fence_gets_a_link_and_a_post_splits_one() {
    let fenced = |opening: f32| {
        let scene = two_slabs(2.5, 0.0).cuboid([1.2, -5.0, -2.0], [1.3, 9.0, 7.0]);
        scene.cuboid([1.2, -5.0, 7.0 + opening], [1.3, 9.0, 22.0])
    };
    assert_links(&fenced(1.22), athlete(), &[(Jump, true, 0.02)]);
    assert_links(&fenced(1.15), athlete(), &[]);
    let post = two_slabs(2.5, 0.0).cuboid([1.2, -5.0, 7.0], [1.3, 9.0, 7.1]);
    assert_links(
        &post,
        athlete(),
        &[(Jump, true, 7.0 - 2.0 * RADIUS), (Jump, true, 12.9 - 2.0 * RADIUS)],
    );
}

#[test]
fn ground_off_a_corner_and_edges_at_an_angle_are_reached() {
    let near = Scene::new().cuboid([-8.0, -12.0, -8.0], [0.0, 0.0, 0.0]);
    let diagonal = |offset: f32| near.clone().cuboid([offset, -12.0, offset], [9.0, 0.0, 9.0]);
    assert_links(&diagonal(2.1), athlete(), &[(Jump, true, 0.0)]);
    assert_links(&diagonal(2.2), athlete(), &[]);
    for radians in [0.1, 0.5, 0.8, 1.3] {
        let far = Scene::new().cuboid([0.0, -12.0, 0.0], [8.0, 0.0, 8.0]);
        for (distance, is_joined) in [(2.8, true), (3.1, false)] {
            let level = near.clone().place(far.clone(), radians, [distance, 0.0, -4.0]).build();
            let mesh = bake(&level, athlete(), 24);
            assert_eq!(!links_of(&mesh).is_empty(), is_joined, "{distance} away at {radians}");
            assert_eq!(Oracle::new(&level, athlete()).faults(&mesh), [""; 0]);
        }
    }
}

#[test]
fn a_small_pit_is_walked_round_and_a_trench_is_jumped() {
    let around = |length: f32| {
        let sides = two_slabs(2.0, 0.0).cuboid([0.0, -12.0, 0.0], [2.0, 0.0, 10.0 - length / 2.0]);
        sides.cuboid([0.0, -12.0, 10.0 + length / 2.0], [2.0, 0.0, 20.0])
    };
    assert_links(&around(2.5), athlete(), &[]);
    let links = links_of(&bake(&around(12.0).build(), athlete(), 24));
    assert!(matches!(links[..], [link] if link.spans[0].length() >= 11.7), "{links:?}");
}

#[test]
fn floor_that_only_lacks_a_mesh_is_no_gap() {
    let (level, agent) = (Scene::new().floor([-8.0, 0.0], [14.0, 20.0], 0.0).build(), athlete());
    for width in [0.5, 2.0, 3.0, 4.2] {
        let outline =
            [[0.0, -1.0], [0.0, 21.0], [width, 21.0], [width, -1.0]].map(|[x, z]| [x, 0.0, z]);
        let strip = [landmark::ConvexVolume::new(outline.map(Vec3::from), -1.0, 3.0, 0).unwrap()];
        let builder = RecastBuilder::new(RecastConfig::for_agent(agent)).with_volumes(&strip);
        let mut mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
        assert_eq!(mesh.summary().islands, 2);
        mesh.generate_links(&agent, &level.vertices, &level.indices).unwrap();
        assert_eq!(links_of(&mesh), [], "over {width}");
    }
}

#[test]
fn stepping_stones_too_small_for_a_walker_are_kept() {
    let stone = |scene: Scene, x: f32| scene.cuboid([x, -12.0, 9.0], [x + 1.6, 0.0, 10.6]);
    let level = [2.0, 5.6].into_iter().fold(two_slabs(9.2, 0.0), stone).build();
    let mesh = bake(&level, athlete(), 24);
    let way = shortest_way(
        &mut NavMeshQuery::new(&mesh),
        Vec3::new(-4.0, 0.0, 9.8),
        Vec3::new(13.0, 0.0, 9.8),
    );
    assert!((way.unwrap() - 17.0).abs() < 0.05);
}

#[test]
fn a_round_tower_gets_a_few_links_all_the_way_round() {
    let ring = |y: f32| {
        Vec::from_iter((0..96).map(|at| {
            let (sin, cos) = (at as f32 * std::f32::consts::TAU / 96.0).sin_cos();
            [8.0 * sin, y, 8.0 * cos]
        }))
    };
    let level =
        Scene::new().floor([-15.0; 2], [15.0; 2], 0.0).prism(&ring(0.0), &ring(3.0)).build();
    let mesh = bake(&level, athlete(), 32);
    assert!(links_of(&mesh).len() <= 24, "{}", links_of(&mesh).len());
    let mut query = NavMeshQuery::new(&mesh);
    for rim in ring(3.0).into_iter().map(Vec3::from) {
        let way = shortest_way(&mut query, (rim * 0.8).with_y(3.0), (rim * 1.3).with_y(0.0));
        assert!(way.is_some_and(|way| way < 12.0), "{way:?} at {rim}");
    }
}

#[test]
fn any_size_of_agent_and_a_voxel_mesh_get_them_too() {
    let agents = [
        athlete().with_precision(Precision::Voxel),
        athlete().with_radius(0.0),
        athlete().with_max_climb(0.0),
        AgentProfile::sized(0.15, 0.8).with_jump_distance(3.0).with_drop_height(4.0),
        AgentProfile::sized(2.0, 6.0).with_jump_distance(3.0).with_drop_height(4.0),
    ];
    for agent in agents {
        for (gap, fall, is_joined) in
            [(2.9, 0.0, true), (3.1, 0.0, false), (0.0, 3.9, true), (0.0, 4.1, false)]
        {
            let mesh = bake(&two_slabs(gap, fall).build(), agent, 0);
            let ends = [Vec3::new(-4.0, 0.0, 10.0), Vec3::new(gap + 4.0, -fall, 10.0)];
            let way = shortest_way(&mut NavMeshQuery::new(&mesh), ends[0], ends[1]);
            assert_eq!(way.is_some(), is_joined, "gap {gap} and fall {fall} for {agent:?}");
        }
    }
}

#[test]
fn bad_settings_and_indices_are_refused_and_a_second_call_replaces_the_first() {
    let level = two_slabs(2.0, 0.0).build();
    let mut mesh = bake(&level, athlete(), 0);
    let before = links_of(&mesh);
    for distance in [-1.0, f32::NAN, f32::INFINITY, 1e6] {
        let error = mesh.generate_links(
            &athlete().with_jump_distance(distance),
            &level.vertices,
            &level.indices,
        );
        assert!(error.unwrap_err().to_string().contains("jump distance"));
    }
    assert!(mesh.generate_links(&athlete(), &level.vertices, &[0, 1, 999]).is_err());
    mesh.generate_links(&athlete(), &level.vertices, &level.indices).unwrap();
    assert_eq!(links_of(&mesh), before);
    mesh.generate_links(&AgentProfile::default(), &level.vertices, &level.indices).unwrap();
    assert_eq!(links_of(&mesh), []);
}
