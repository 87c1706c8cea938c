//! Open floor is on the mesh, and has the area that was marked.

use landmark::{ConvexVolume, Partition, RecastBuilder, RecastConfig, WALKABLE_AREA};
use recast_test_levels::{Random, Scene};

use crate::geometry::{Ground, seeds};

const PARTITIONS: [Partition; 3] = [Partition::Watershed, Partition::Monotone, Partition::Layers];

#[rustfmt::skip]
const PILLARS: [[u8; 2]; 25] = [
    [26, 7], [7, 24], [7, 15], [27, 27], [27, 22], [23, 13], [21, 21], [4, 26], [15, 18], [17, 9], [27, 14], [21, 4], [10, 5],
    [8, 8], [23, 22], [26, 24], [3, 7], [20, 8], [21, 20], [9, 20], [16, 4], [5, 11], [26, 9], [9, 13], [2, 24],
];

/// The points of a 30 x 30 floor that are well clear of its pillars and its rim, but off the mesh.
fn holes(pillars: &[[f32; 2]], config: RecastConfig) -> Vec<[f32; 2]> {
    let floor = Scene::new().floor([0.0; 2], [30.0; 2], 0.0);
    let level = pillars
        .iter()
        .fold(floor, |scene, &[x, z]| scene.cuboid([x, 0.0, z], [x + 0.5, 1.5, z + 0.5]));
    let clearance = 1.5 + config.walkable_radius as f32 * config.cs;
    let ground = Ground::baked(&level.build(), config);
    let points = (0..60 * 60).map(|i| [(i % 60) as f32 * 0.5, (i / 60) as f32 * 0.5]);
    let is_open = |&[x, z]: &[f32; 2]| {
        x.min(z).min(30.0 - x).min(30.0 - z) >= clearance
            && pillars.iter().all(|[px, pz]| (x - px - 0.25).hypot(z - pz - 0.25) >= clearance)
    };
    points.filter(is_open).filter(|&[x, z]| !ground.covers(x, z)).collect()
}

#[test]
fn pillars_leave_no_hole_where_recast_does() {
    let (pillars, config) = (
        PILLARS.map(|pillar| pillar.map(f32::from)),
        RecastConfig::default().with_walkable_radius(0),
    );
    assert!(holes(&pillars, config.clone().with_compat(true)).contains(&[16.0, 7.0]));
    assert_eq!(holes(&pillars, config), [[0.0; 2]; 0]);
}

#[test]
fn random_pillars_leave_no_hole() {
    let mut failures = Vec::new();
    for seed in seeds(300) {
        let mut random = Random::new(seed);
        let (count, step) = (5 + random.below(70), [1.0, 1.0, 0.1][random.below(3)]);
        let mut place = || (random.range(1.0, 28.0) / step).floor() * step;
        let pillars: Vec<[f32; 2]> = (0..count).map(|_| [place(), place()]).collect();
        let config = RecastConfig {
            walkable_radius: [0, 0, 1, 2][random.below(4)],
            partition: [Partition::Watershed, PARTITIONS[random.below(3)]][random.below(2)],
            tile_size: [0, 0, 32, 48][random.below(4)],
            // Small pockets between pillars are meant to go; this test is about the rest.
            min_region_area: [0, 8][random.below(2)],
            ..RecastConfig::default()
        };
        let holes = holes(&pillars, config.clone());
        failures.extend(holes.first().map(|hole| {
            (seed, *hole, holes.len(), config.partition, config.tile_size, config.walkable_radius)
        }));
    }
    assert!(failures.is_empty(), "{} scenes have holes: {failures:?}", failures.len());
}

#[test]
fn marked_areas_survive_every_partition() {
    let level = Scene::new().floor([0.0; 2], [30.0; 2], 0.0).build();
    let square = |min: f32, max: f32, area| {
        ConvexVolume::new(
            [[min, 0.0, min], [min, 0.0, max], [max, 0.0, max], [max, 0.0, min]],
            -1.0,
            1.0,
            area,
        )
        .unwrap()
    };
    // The second is smaller than `min_region_area`, but no island.
    let volumes = [square(10.0, 20.0, 5), square(24.0, 25.5, 7)];
    for partition in PARTITIONS {
        let builder = RecastBuilder::new(RecastConfig::default().with_partition(partition));
        let (mesh, _) =
            builder.build_mesh_with_volumes(&level.vertices, &level.indices, &volumes).unwrap();
        let ground = Ground::of([&mesh]);
        let areas = [[15.0, 15.1], [24.7, 24.8], [5.0, 5.1]]
            .map(|[x, z]| ground.at(x, z).next().map(|(_, area)| area));
        assert_eq!(areas, [Some(5), Some(7), Some(WALKABLE_AREA)], "{partition:?}");
    }
}

#[test]
fn a_catwalk_two_cells_wide_is_kept() {
    let level = Scene::new().floor([0.0; 2], [30.0, 1.2], 0.0).build();
    assert!(
        Ground::baked(&level, RecastConfig::default().with_walkable_radius(0)).covers(15.0, 0.6)
    );
}

#[test]
fn a_radius_of_over_127_cells_is_kept() {
    let level = Scene::new().floor([0.0; 2], [90.0; 2], 0.0).build();
    let ground = Ground::baked(&level, RecastConfig::default().with_walkable_radius(130));
    assert!(ground.covers(45.0, 45.0) && !ground.covers(38.0, 45.0));
}

#[test]
fn a_tower_has_all_its_floors() {
    let tower = (0..70)
        .fold(Scene::new(), |scene, floor| scene.floor([0.0; 2], [6.0; 2], floor as f32 * 3.0));
    assert_eq!(Ground::baked(&tower.build(), RecastConfig::default()).at(3.0, 3.1).count(), 70);
}

#[test]
fn an_agent_over_255_cells_tall_can_walk() {
    let level = Scene::new().floor([0.0; 2], [10.0; 2], 0.0).build();
    let config = RecastConfig::default().with_cell_height(0.005).with_walkable_height(400);
    assert!(Ground::baked(&level, config).covers(5.0, 5.0));
}

#[test]
fn a_thin_obstacle_in_open_floor_stays_off_the_mesh() {
    let level = Scene::new()
        .floor([0.0; 2], [30.0; 2], 0.0)
        .wall([13.0, 0.0, 15.1], [16.0, 0.0, 15.1], 3.0)
        .build();
    for partition in PARTITIONS {
        let ground = Ground::baked(
            &level,
            RecastConfig::default().with_walkable_radius(0).with_partition(partition),
        );
        let blocked = (0..30).any(|step| !ground.covers(14.5, 15.0 + step as f32 * 0.01));
        assert!(blocked && ground.covers(14.5, 14.0), "{partition:?}");
    }
}

#[test]
fn a_spiral_ramp_is_walkable_on_every_turn() {
    const STEPS: usize = 48;
    for (inner, outer) in [(1.0, 5.0), (2.0, 6.0), (3.0, 6.5), (4.0, 7.0), (3.0, 12.0)] {
        let point = |step: f32, radius: f32| {
            let (sin, cos) = (step / STEPS as f32 * std::f32::consts::TAU).sin_cos();
            [radius * sin, step / STEPS as f32 * 3.0, radius * cos]
        };
        let tread = |step: f32| {
            [
                point(step, inner),
                point(step, outer),
                point(step + 1.0, outer),
                point(step + 1.0, inner),
            ]
        };
        let level = (0..3 * STEPS)
            .fold(Scene::new(), |scene, step| scene.face(&tread(step as f32)))
            .build();
        let ground = Ground::baked(&level, RecastConfig::default());
        for [x, _, z] in (8..STEPS - 8).map(|step| point(step as f32 + 0.37, (inner + outer) / 2.0))
        {
            assert_eq!(ground.at(x, z).count(), 3, "radii {inner} and {outer}, at {x} {z}");
        }
    }
}
