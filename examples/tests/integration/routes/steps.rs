//! What is a step, a slope and a wall.

use std::sync::Arc;

use waymark_dynamic::colliders::BoxCollider;

use super::*;

/// One sheet, 6 deep, through these x and y.
fn sheet(profile: &[[f32; 2]]) -> TriMesh {
    let strip = |level: Level, ends: &[[f32; 2]]| {
        let ([x0, y0], [x1, y1]) = (ends[0], ends[1]);
        level.face(&[[x0, y0, 0.0], [x0, y0, 6.0], [x1, y1, 6.0], [x1, y1, 0.0]])
    };
    profile.windows(2).fold(Level::new(), strip).build()
}

/// Whether a sheet can be walked from end to end, on which all routes must agree.
#[track_caller]
fn is_passable(profile: &[[f32; 2]], agent: AgentProfile) -> bool {
    let ([x0, y0], [x1, y1]) = (profile[0], profile[profile.len() - 1]);
    let answers = by_every_route(&sheet(profile), agent).map(|(route, mesh)| {
        let ends = [[x0 + 1.5, y0, 3.0], [x1 - 1.5, y1, 3.0]];
        assert!(ends.iter().all(|&end| ground_at(&mesh, end).is_some()), "{route}");
        (route, way(&mesh, ends[0], ends[1]).is_some())
    });
    assert!(answers.iter().all(|answer| answer.1 == answers[0].1), "{answers:?}");
    answers[0].1
}

#[test]
fn a_step_within_the_climb_is_taken_from_any_height() {
    for base in [0.0, 0.03, 0.1, 0.19, -5.37] {
        let step = |rise: f32| [[0.0, base], [6.0, base], [6.0, base + rise], [12.0, base + rise]];
        let climbs =
            [0.85, 0.9, 0.95, 1.21].map(|rise| is_passable(&step(rise), AgentProfile::default()));
        assert!(matches!(climbs, [true, true, _, false]), "from {base}: {climbs:?}");
    }
}

#[test]
fn a_steep_face_is_a_step_while_it_is_lower_than_the_climb() {
    for degrees in [46f32, 60.0, 80.0] {
        for x in [3.0, 4.73, 6.33] {
            let run = |rise: f32| rise / degrees.to_radians().tan();
            let bank = |rise| [[0.0, 0.0], [x, 0.0], [x + run(rise), rise], [12.0, rise]];
            let gutter = |depth| {
                let middle = x + run(depth);
                [[0.0, 0.0], [x, 0.0], [middle, -depth], [middle + run(depth), 0.0], [12.0, 0.0]]
            };
            assert!(is_passable(&bank(0.45), human()), "{degrees} degrees at {x}");
            assert!(is_passable(&gutter(0.2), human()), "{degrees} degrees at {x}");
            assert!(!is_passable(&bank(1.3), human()), "{degrees} degrees at {x}");
        }
    }
}

#[test]
fn a_steep_bank_a_cell_and_a_half_above_the_climb_is_a_wall_wherever_it_starts() {
    for degrees in [48f32, 56.0, 63.0] {
        for x in [4.5, 4.56, 4.62, 4.68, 4.74] {
            let bank =
                [[0.0, 0.0], [x, 0.0], [x + 1.2 / degrees.to_radians().tan(), 1.2], [12.0, 1.2]];
            assert!(!is_passable(&bank, AgentProfile::default()), "{degrees} degrees at {x}");
        }
    }
}

#[test]
fn tiles_join_on_level_ground_for_an_agent_that_climbs_nothing() {
    for y in [0.2, 0.6, 1.0, 1.4, 2.6] {
        let level =
            Level::new().floor([0.0; 2], [40.0, 10.0], y).floor([0.0, 12.0], [8.0, 18.0], -1.0);
        for (route, mesh) in
            by_every_route(&level.build(), AgentProfile::default().with_max_climb(0.0))
        {
            assert!(way(&mesh, [2.0, y, 5.0], [38.0, y, 5.0]).is_some(), "{route} at {y}");
        }
    }
}

#[test]
fn agents_keep_their_radius_from_a_blocked_volume() {
    let level = floor(40.0, 20.0).build();
    for (gap, is_open) in [(0.6, false), (2.4, true)] {
        let volumes = [[-1.0, 9.6], [9.6 + gap, 21.0]].map(|[from, to]| {
            let outline = [[18.0, 0.0, from], [18.0, 0.0, to], [22.0, 0.0, to], [22.0, 0.0, from]];
            landmark::ConvexVolume::new(outline, -1.0, 1.0, 0).unwrap()
        });
        let builder = RecastBuilder::default().with_volumes(&volumes);
        let baked = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
        let cache = TileCacheBuilder::default().with_volumes(&volumes);
        let cache = cache.build(&level.vertices, &level.indices).unwrap();
        for mesh in [&baked, cache.nav_mesh()] {
            assert_eq!(way(mesh, [3.0, 0.0, 10.0], [37.0, 0.0, 10.0]).is_some(), is_open);
        }
    }
}

#[test]
fn a_floor_of_bevelled_slabs_has_no_holes() {
    let mut level = Level::new();
    for [x, z] in (0..16).map(|at| [at % 4, at / 4].map(|index| 2.0 * index as f32)) {
        let ring = |inset: f32, y| {
            let (near, far) = (inset, 2.0 - inset);
            [[near, near], [near, far], [far, far], [far, near]].map(|[dx, dz]| [x + dx, y, z + dz])
        };
        level = level.prism(&ring(0.0, -0.1), &ring(0.099_99, 0.0));
    }
    let level = level.build();
    for cell in [0.133, 0.1, 0.05] {
        for (route, mesh) in
            by_every_route(&level, human().with_cell_size(cell).with_cell_height(0.05))
        {
            // Right across the places where four slabs meet.
            let length = way(&mesh, [1.0, 0.0, 1.0], [7.0, 0.0, 7.0]);
            assert!(length.is_some_and(|length| length < 8.49), "{route}, {cell}: {length:?}");
        }
    }
}

#[test]
fn a_floor_that_is_upside_down_is_no_step() {
    let level = floor(6.0, 6.0).floor([9.0, 0.0], [15.0, 6.0], 0.0);
    let level =
        level.face(&[[6.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 6.0], [6.0, 0.0, 6.0]]).build();
    for (route, mesh) in by_every_route(&level, AgentProfile::default()) {
        assert_eq!(way(&mesh, [3.0, 0.0, 3.0], [12.0, 0.0, 3.0]), None, "{route}");
    }
}

#[test]
fn a_low_collider_is_a_step_wherever_it_lies_unless_it_only_blocks() {
    let mut world = dynamic(&floor(10.0, 4.0).build(), human());
    for offset in 0..40 {
        for (area, is_step) in [(63, true), (0, false)] {
            let centre = [5.0 + 0.025 * offset as f32, 0.125, 2.0];
            let kerb = world
                .add_collider(Arc::new(BoxCollider::new(centre, [0.3, 0.125, 3.0], area, 0.1)))
                .unwrap();
            world.update().unwrap();
            assert_eq!(
                way(world.nav_mesh(), [1.0, 0.0, 2.0], [9.0, 0.0, 2.0]).is_some(),
                is_step,
                "{centre:?}"
            );
            world.remove_collider(kerb).unwrap();
        }
    }
}

#[test]
fn the_climb_does_not_limit_a_smooth_slope() {
    let ramp = |rise: f32| [[0.0, 0.0], [4.0, 0.0], [14.0, rise], [18.0, rise]];
    for climb in [0.5, 0.2, 0.0] {
        let agent = AgentProfile::default().with_max_climb(climb);
        assert!([1.0, 7.0, 9.9].into_iter().all(|rise| is_passable(&ramp(rise), agent)), "{climb}");
        assert!(!is_passable(&ramp(10.5), agent), "{climb}");
        assert!(is_passable(&ramp(26.0), agent.with_max_slope(70.0)), "{climb}");
    }
}

#[test]
fn a_steep_slope_limit_does_not_raise_the_climb() {
    let step = [[0.0, 0.0], [6.0, 0.0], [6.0, 0.8], [12.0, 0.8]];
    assert!(!is_passable(&step, AgentProfile::default().with_max_climb(0.4).with_max_slope(75.0)));
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn the_bevelled_floor_of_a_real_level_is_open() {
    let level = real_level("proto-level.glb");
    for (cs, ch) in [(0.133, 0.05), (0.1, 0.05), (0.1, 0.1)] {
        let mesh =
            bake(&level, RecastConfig::for_agent(human().with_cell_size(cs).with_cell_height(ch)));
        // Over a dozen slabs each way, clear of the buildings.
        let length = way(&mesh, [-48.0, 0.0, -4.0], [-30.0, 0.0, 44.0]);
        assert!(length.is_some_and(|length| length < 18f32.hypot(48.0) + 0.01), "{cs}: {length:?}");
    }
}
